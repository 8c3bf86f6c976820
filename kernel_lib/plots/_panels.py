"""Panels as self-contained HTML, which needs neither a running kernel nor the network."""

import base64
import io
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any
from urllib.parse import urlencode

import numpy as np
from matplotlib.axes import Axes

from kernel_lib._html import folded_with_its_cell, inline

Panels = Axes | Sequence[Axes]

# Scripts and styles are inline because JupyterLab loads none of the book's files.
_ON_INPUT = (
    "const frames=this.closest('figure').querySelectorAll('.kl-frame');"
    "frames.forEach((frame,i)=>{frame.style.display=i==this.value?'flex':'none'});"
    "const label=frames[this.value].dataset.label;"
    "this.nextElementSibling.textContent=label;this.setAttribute('aria-valuetext',label)"
)
_STILL = '<p class="kl-still" style="font-size:.8rem">In the web book, you can move the points.</p>'
_PIXELS_PER_INCH = 96  # on the page; pictures are drawn at 170 for sharp screens and print


@dataclass(frozen=True, repr=False)
class Picture:
    body: str
    caption: str
    attributes: str = 'class="kl-figure"'

    def __repr__(self) -> str:
        return f"<Figure: {self.caption}>"

    def _repr_html_(self) -> str:
        caption = f'<figcaption style="font-size:.88rem">{inline(self.caption)}</figcaption>'
        figure = f'<figure {self.attributes} style="margin:0">{self.body}{caption}</figure>'
        return folded_with_its_cell(figure)


def show(axes: Panels, caption: str, alt: str) -> Picture:
    """Panels with a caption, and alternative text that says what they show.

    Examples
    --------
    >>> from kernel_lib import plots
    >>> ax = plots.panel(xlabel="$x$", ylabel="$x^2$")
    >>> plots.curve(ax, lambda X: X**2)
    >>> plots.show(ax, "The square.", alt="A curve that rises ever faster from 0 to 1.")
    <Figure: The square.>
    """
    return Picture(_frame(axes, alt), caption)


def live(axes: Panels, caption: str, alt: str, name: str, **start: Any) -> Picture:
    """As ``show``, but the web book replaces the panels by its live figure of this name.

    ``start`` has that figure's first settings, and an array for each coordinate of its points.

    Examples
    --------
    >>> from kernel_lib import plots
    >>> ax = plots.panel()
    >>> plots.points(ax, [[0, 1], [2, 3]])
    >>> plots.live(ax, "A pair.", "Two points.", "centroid", x1=[0, 2], x2=[1, 3], sigma=1)
    <Figure: A pair.>
    """
    columns = {key: np.ravel(values) for key, values in start.items() if np.ndim(values)}
    texts = {key: "_".join(f"{v:g}" for v in column) for key, column in columns.items()}
    query = urlencode(start | texts | {"n": max(map(len, columns.values()))})
    name, query = escape(name), escape(query.replace("=inf", "=Infinity"))
    attributes = f'class="live" id="live-{name}" data-figure="{name}" data-start="{query}"'
    return Picture(_frame(axes, alt) + _STILL, caption, attributes)


def slider(
    draw: Callable[[Any], Panels],
    values: Iterable[Any],
    label: str | Callable[[Any], str],
    caption: str,
    alt: str,
    start: int | None = None,
) -> Picture:
    """A figure with a slider over the frames ``draw(value)``, all drawn in advance.

    ``label`` is the slider's name in plain text, or a function from a value to its label.
    Frame number ``start`` (by default the middle one) shows first, and alone in print.

    Examples
    --------
    >>> from kernel_lib import plots
    >>> def draw(p):
    ...     ax = plots.panel(xlabel="$x$", ylabel="$x^p$")
    ...     plots.curve(ax, lambda X: X**p)
    ...     return ax
    >>> plots.slider(draw, [1, 2, 3], "p", "Powers.", alt="The curve sags as p grows.")
    <Figure: Powers.>
    """
    values = list(values)
    start = len(values) // 2 if start is None else start
    if not 0 <= start < len(values):
        raise ValueError(f"There are {len(values)} values, so there is no frame number {start}.")
    labels = [label(value) if callable(label) else f"{label} = {value:g}" for value in values]
    frames = "".join(
        _frame(draw(value), f"{alt} Shown: {text}.", text, visible=i == start)
        for i, (value, text) in enumerate(zip(values, labels, strict=True))
    )
    name, first = "Frame" if callable(label) else escape(label), escape(labels[start])
    control = (
        '<div class="kl-slider" style="display:flex;flex-wrap:wrap;gap:0 1em;align-items:center">'
        f'<input type="range" min="0" max="{len(values) - 1}" value="{start}" autocomplete="off" '
        f'aria-label="{name}" aria-valuetext="{first}" oninput="{_ON_INPUT}" '
        # Otherwise JupyterLab takes the arrow keys for itself.
        'data-lm-suppress-shortcuts="true" onkeydown="event.stopPropagation()" '
        f'style="flex:0 1 18em;height:2.2em"><span>{first}</span></div>'
    )
    return Picture(frames + control, caption)


def _frame(axes: Panels, alt: str, label: str = "", visible: bool = True) -> str:
    figures = [ax.get_figure() for ax in ([axes] if isinstance(axes, Axes) else axes)]
    images = "".join(
        _image(figure, f"Panel {i + 1} of the figure just described." if i else alt)
        for i, figure in enumerate(dict.fromkeys(figures))
    )
    return (
        f'<div class="kl-frame" data-label="{escape(label)}" '
        f'style="display:{"flex" if visible else "none"};flex-wrap:wrap;justify-content:center;'
        f'align-items:center;background:#fff">{images}</div>'
    )


def _image(figure: Any, alt: str) -> str:
    webp = io.BytesIO()
    figure.savefig(webp, format="webp", dpi=170, facecolor="white", pil_kwargs={"quality": 82})
    width, height = (round(_PIXELS_PER_INCH * inches) for inches in figure.get_size_inches())
    # A panel shrinks by up to a quarter to stay in its row, and wraps to the next after that.
    return (
        f'<img alt="{escape(alt)}" width="{width}" height="{height}" style="height:auto;'
        f'min-width:0;flex:1 1 {0.75 * width:.0f}px;max-width:min(100%,{1.1 * width:.0f}px)" '
        f'src="data:image/webp;base64,{base64.b64encode(webp.getvalue()).decode()}">'
    )
