"""What pytest collects from a notebook of the book: nbval's cells, and then the examination."""

import re
from collections import defaultdict

from nbformat.v4 import new_code_cell
from nbval.plugin import IPyNbCell, IPyNbFile

from book._tools.author import sources
from book._tools.notebooks import ROOT
from tests.pages.examination import CHECKS

START = """import gc as _gc, sys as _sys
_gc.set_threshold(100_000)  # as in conftest.py
_sys.path.insert(0, {root!r})
_sys.modules["rfc3987_syntax"] = None  # optional for nbformat, and takes seconds to import
from tests.pages.examination import Examination as _Examination
_page = _Examination({path!r}, get_ipython(), {draw})"""


class ExaminedNotebook(IPyNbFile):
    def collect(self):
        # Stored notebooks hold no HTML, so nbval compares the text, TeX and records beside it.
        self.skip_compare += ("text/html",)
        draw = not self.config.option.page  # make page has just drawn the figures, in its refresh
        yield self.step("start", START.format(root=str(ROOT), path=str(self.path), draw=draw))
        yield from super().collect()
        for name in CHECKS:
            yield self.step(name, f"_page.check({name!r})")

    def step(self, name, code):
        """A cell that is not in the notebook. It fails by raising."""
        cell, options = new_code_cell(code), defaultdict(bool)
        return Step.from_parent(self, name=name, cell_num=0, cell=cell, options=options)


class Step(IPyNbCell):
    def reportinfo(self):
        return self.path, 0, f"{self.path.stem}: {self.name}"

    def repr_failure(self, excinfo):
        if traceback := getattr(excinfo.value, "inner_traceback", None):
            plain = re.sub(r"\x1b\[[\d;]*m", "", traceback)
            return with_lines(plain.rpartition("\nAssertionError: \n")[2], self.path)
        return super().repr_failure(excinfo)


def with_lines(fault, notebook):
    """An author knows a cell by its line in the source, and not by its number."""
    source = notebook.with_suffix(".md")
    lines = [cell.metadata.line for cell in sources.parsed(source).cells]
    return re.sub(r"\bcell (\d+)", lambda n: f"the cell at {source.name}:{lines[int(n[1])]}", fault)
