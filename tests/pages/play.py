"""Play with a notebook as a student would: run its cells again, and change its parameters.

To see what some changes show: python -m tests.pages.play NOTEBOOK "C = 10" [--pictures DIR]
"""

import argparse
import ast
import base64
import builtins
import contextlib
import io
import re
import traceback
import warnings
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image

from book._tools import notebooks
from tests.pages import names

INVITATION = re.compile(r"^:::\{admonition\} Try it in Jupyter\n(.*?)^:::$", re.S | re.M)


@dataclass
class Parameter:
    """A line of a visible cell that gives a name to a number: ``m = 2.0  # above 1``."""

    cell: names.Cell
    name: str
    number: ast.expr

    def set_to(self, value, source):
        lines, at = source.encode().split(b"\n"), self.number
        line = lines[at.lineno - 1]
        lines[at.lineno - 1] = line[: at.col_offset] + b"%r" % value + line[at.end_col_offset :]
        return b"\n".join(lines).decode()

    def half_and_double(self):
        """Where half would break a bound that the line states, go halfway to that bound."""
        value = ast.literal_eval(self.number)
        line = self.cell.source.splitlines()[self.number.lineno - 1]
        half = (value // 2 or value) if isinstance(value, int) else value / 2
        if (bound := re.search(r"#.*\babove (\d+)", line)) and half <= int(bound[1]):
            half = type(value)((value + int(bound[1])) / 2 + isinstance(value, int) / 2)
        return sorted({half, 2 * value} - {value})


def parameters(cells):
    found = {}
    for cell in cells:
        if not cell.visible or "answer" in cell.tags:
            continue
        for line in ast.parse(cell.source).body:
            if isinstance(line, ast.Assign):
                sides = (getattr(side, "elts", [side]) for side in (line.targets[0], line.value))
                for name, number in zip(*sides, strict=False):
                    single = isinstance(name, ast.Name) and (
                        isinstance(line.targets[0], ast.Tuple) or number is line.value
                    )
                    if single and re.fullmatch(r"-?\d[\d.e+-]*", ast.unparse(number)):
                        found[name.id] = Parameter(cell, name.id, number)
    return found


def invitations(notebook):
    """For each "Try it" box, the settings that it names."""
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    boxes = [re.findall(r"`(\w+) = (-?[\d.e+-]+)`", box) for box in INVITATION.findall(prose)]
    return [[(name, ast.literal_eval(value)) for name, value in box] for box in boxes]


def execute(source, namespace):
    """What a cell shows, as text and HTML. A warning of Python's or NumPy's is an error."""
    shown, printed, tree = [], io.StringIO(), ast.parse(source)
    last = tree.body.pop().value if isinstance(tree.body[-1], ast.Expr) else None
    with (
        mock.patch.object(builtins, "display", lambda *them: shown.extend(them), create=True),
        contextlib.redirect_stdout(printed),
        warnings.catch_warnings(record=True) as caught,
    ):
        warnings.simplefilter("always")
        exec(compile(tree, "cell", "exec"), namespace)
        value = last and eval(compile(ast.Expression(last), "cell", "eval"), namespace)
        if value is not None:
            shown.append(value)
    for warning in caught:
        if warning.category.__name__ in ("RuntimeWarning", "UserWarning"):
            raise warning.message
    warned = [(f"Warning: {warning.message}", "") for warning in caught]
    return joined(printed.getvalue(), [*map(appearance, shown), *warned])


def appearance(thing):
    return repr(thing), getattr(thing, "_repr_html_", str)() or ""


def joined(printed, displayed):
    lines = [printed, *(text for text, _ in displayed)]
    return "\n".join(filter(None, lines)), "".join(html for _, html in displayed)


def but_for_pixels(shown):
    return shown[0], re.sub(r'base64,[^"]*', "", shown[1])


class Session:
    """A notebook after Run All, with the names that it left and what each cell showed."""

    def __init__(self, notebook, namespace, shown):
        self.notebook, self.cells = notebook, names.code_cells(notebook)
        self.parameters, self.namespace = parameters(self.cells), namespace
        self.shown = dict(zip([cell.number for cell in self.cells], shown, strict=True))

    @classmethod
    def run(cls, notebook):
        namespace = {"__name__": "__main__"}
        shown = [execute(cell.source, namespace) for cell in notebooks.code_of(notebook)]
        return cls(notebook, namespace, shown)

    def faults_on_running_again(self):
        """From the foot upwards, so that each cell meets all that the later ones leave behind."""
        for cell in reversed(self.cells):
            for name in cell.needs:
                if isinstance(self.namespace.get(name), np.random.Generator):
                    yield f"cell {cell.number} draws from another cell's generator, {name}"
            with mock.patch.dict(self.namespace):
                try:
                    again = execute(cell.source, self.namespace)
                    if but_for_pixels(again) != but_for_pixels(self.shown[cell.number]):
                        yield f"cell {cell.number} shows something else when it is run again"
                except Exception as error:
                    yield f"cell {cell.number}, run again, raises {described(error)}"

    def changed(self, settings):
        """Each cell that these settings affect, and what it now shows."""
        sources, affected = {}, {}
        for name, value in sorted(settings, key=lambda s: -self.parameters[s[0]].number.col_offset):
            cell = self.parameters[name].cell
            before = sources.get(cell.number, cell.source)
            sources[cell.number] = self.parameters[name].set_to(value, before)
            affected |= {later.number: later.source for later in names.downstream(self.cells, cell)}
        with mock.patch.dict(self.namespace):
            for number, source in sorted((affected | sources).items()):
                try:
                    yield number, execute(source, self.namespace)
                except Exception as error:
                    raise AssertionError(f"cell {number} raises {described(error)}") from error

    def settings_to_try(self):
        halved = [(p.name, v) for p in self.parameters.values() for v in p.half_and_double()]
        return list(dict.fromkeys(halved + sum(invitations(self.notebook), [])))

    def faults_on_setting(self, name, value):
        try:
            for number, (text, _) in self.changed([(name, value)]):
                if re.search(r"\bnan\b", text) and "nan" not in self.shown[number][0]:
                    yield f"{name} = {value}: cell {number} shows nan"
        except AssertionError as error:
            yield f"{name} = {value}: {error}"


def described(error):
    lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == "cell"]
    return f"{type(error).__name__} (lines {lines}): {error}"


def without_pixels():
    """Figures are built, but not turned into pictures, which takes most of a chapter's time."""
    return mock.patch("matplotlib.figure.Figure.savefig")


def in_few_pixels():
    """Figures are laid out and drawn, so a bad label still fails, but small and not encoded."""

    def draw(figure, *_, **__):
        figure.set_dpi(40)
        FigureCanvasAgg(figure).draw()

    return mock.patch("matplotlib.figure.Figure.savefig", draw)


def show_changes(session, settings, folder):
    for number, (text, html) in session.changed(settings):
        if text != session.shown[number][0] or "<Figure" in text:
            print(f"[{number}] {text}")
        frames = [f for f in html.split('class="kl-frame"')[1:] if "display:flex" in f[:200]]
        for i, picture in enumerate(re.findall(r"base64,([^\"]+)", "".join(frames))):
            folder.mkdir(parents=True, exist_ok=True)
            Image.open(io.BytesIO(base64.b64decode(picture))).save(folder / f"{number}-{i}.png")


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("notebook", type=lambda name: notebooks.read(Path(name)))
    parser.add_argument("changes", nargs="+", help='each as "C = 10" or "C = 10; sigma = 2"')
    parser.add_argument("--pictures", type=Path)
    options = parser.parse_intermixed_args()
    print("Parameters:", *parameters(names.code_cells(options.notebook)))
    with without_pixels():
        session = Session.run(options.notebook)
    for i, change in enumerate(options.changes):
        print(f"=== {change}")
        settings = [(n, ast.literal_eval(v)) for n, v in re.findall(r"(\w+) *= *([^;]+)", change)]
        with contextlib.nullcontext() if options.pictures else without_pixels():
            show_changes(session, settings, options.pictures and options.pictures / str(i))


if __name__ == "__main__":
    main()
