"""The palette, and empty panels in the book's style."""

from typing import Any

import matplotlib as mpl
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

# Okabe and Ito's palette, which colour-blind readers can tell apart.
COLORS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#D55E00", "#56B4E9")
MARKERS = ("o", "^", "s", "D", "v", "P")
INK, GREY = "#1c2430", "#7a828c"
DIVERGING = LinearSegmentedColormap.from_list("two classes", ["#a6cfea", "#ffffff", "#f8dca6"])
SEQUENTIAL = LinearSegmentedColormap.from_list("amount", ["#ffffff", "#bfe3d6", "#2a9d7c"])

STYLE: dict[Any, Any] = {
    "axes.prop_cycle": f"cycler(color={list(COLORS)})",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "axes.labelcolor": INK,
    "axes.titlesize": 11.5,
    "font.size": 10.5,
    "legend.fontsize": 9.5,
    "legend.edgecolor": "none",
    "legend.framealpha": 0.85,
    "legend.handletextpad": 0.4,
    "lines.linewidth": 2,
    "text.color": INK,
    "xtick.color": GREY,
    "ytick.color": GREY,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
}


def panel(size: tuple[float, float] = (5.2, 3.4), **options: Any) -> Any:
    """One empty ``Axes``, ``size`` inches large. Options go to Matplotlib's ``add_subplot``.

    This also makes the book's style Matplotlib's default, so that whatever is drawn next matches.

    Examples
    --------
    >>> from kernel_lib.plots import panel
    >>> panel(xlabel="$x$", ylabel="$y$").get_xlabel()
    '$x$'
    """
    mpl.rcParams.update(STYLE)
    return Figure(figsize=size, layout="constrained").add_subplot(**options)


def panels(count: int, size: tuple[float, float] | None = None, **options: Any) -> list[Any]:
    """Several empty ``Axes``. Each is its own picture, so that they stack on a phone.

    Examples
    --------
    >>> from kernel_lib.plots import panels
    >>> left, right = panels(2, xlim=(0, 5))
    >>> left.get_xlim() == right.get_xlim()
    True
    """
    size = size or ((3.0, 2.9) if count % 3 == 0 else (3.8, 3.2))
    return [panel(size, **options) for _ in range(count)]
