"""The displayed equations of the Markdown, and the checked objects that they are written from.

The first line of a display is a TeX comment that says where it comes from:

    % show(primal).        these objects of the notebook, and then a full stop
    % svm: show(dual)      in a page without code: these objects of the notebook named
    % untied: REASON       nowhere; the ledger lists it with its reason
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from book._tools.notebooks import notebooks, plain_pages

DISPLAY = re.compile(r"^\$\$\n(.*?)\n\$\$(?: \((.+?)\))?$", re.S | re.M)
_TIE = re.compile(r"% (?:([\w-]+): )?show\((.+)\)([.,;]?)\n?")


@dataclass(frozen=True)
class Display:
    page: Path
    heading: str
    box: str  # the classes of the admonition that it stands in
    tex: str

    @property
    def tie(self) -> re.Match[str] | None:
        """The notebook if it is another, the arguments of ``show``, and the punctuation."""
        return _TIE.match(self.tex)

    @property
    def excuse(self) -> str:
        return "".join(re.findall(r"\A% untied: (.+)", self.tex))


def prose(page: Path) -> str:
    if page.suffix == ".md":
        return page.read_text("utf-8")
    return _prose_in(page.read_bytes())


@cache  # each link to a section asks for its page
def _prose_in(notebook: bytes) -> str:
    cells = json.loads(notebook)["cells"]
    return "\n\n".join("".join(c["source"]) for c in cells if c["cell_type"] == "markdown")


def headings(text: str) -> list[str]:
    return re.findall(r"^#{1,3} (.+)", re.sub(r"```.*?```", "", text, flags=re.S), re.M)


def labels(text: str) -> list[str]:
    return re.findall(r"^\$\$ \((.+)\)$", text, re.M)


def displays(page: Path) -> Iterator[Display]:
    text = prose(page)
    if re.search(r"\$\$|\{math\}|^\\\[|^\\begin", DISPLAY.sub("", text), re.M):
        raise ValueError(f"In {page.name}, put each display between two lines that are just $$.")
    for found in DISPLAY.finditer(text):
        before = text[: found.start()]
        fence = re.findall(r"^:{3,}.*(?:\n:class: (.*))?", before, re.M) or [""]
        yield Display(page, headings(before)[-1], fence[-1], found[1])


def tied_to(notebook: Path) -> list[Display]:
    """The displays that are written from this notebook's objects."""
    found = [d for page in [notebook, *plain_pages()] for d in displays(page)]
    return [d for d in found if d.tie and (d.tie[1] or d.page.stem) == notebook.stem]


def all_displays() -> list[Display]:
    return [d for page in [*notebooks(), *plain_pages()] for d in displays(page)]


def printer(tied: list[Display]) -> NotebookNode:
    """A cell which, run after the notebook, prints the TeX of each display."""
    calls = "".join(f"    show({d.tie[2]}).latex,\n" for d in tied if d.tie)
    return new_code_cell(
        f"import json\nfrom kernel_lib.symbolic import show\nprint(json.dumps([\n{calls}]))"
    )


def corrected(tied: list[Display], printed: list[str]) -> dict[str, str]:
    """For each display that differs from its objects, what it should be."""
    should_be = {}
    for display, tex in zip(tied, printed, strict=True):
        assert display.tie
        # The punctuation ends the last row, and each row gets a line of the Markdown.
        tex = re.sub(
            r"( \\end\{(aligned|gathered|cases)\})*$", rf"{display.tie[3]}\g<0>", tex, count=1
        )
        tex = re.sub(r"(?<=\\\\) |(?<=\{aligned\}) (?!\\\\)| (?=\\end\{aligned\})", "\n", tex)
        should_be[display.tex] = f"{display.tie[0].strip()}\n{tex}"
    return {old: new for old, new in should_be.items() if old != new}


def rewrite(text: str, corrections: dict[str, str]) -> str:
    return DISPLAY.sub(lambda d: d[0].replace(d[1], corrections.get(d[1], d[1]), 1), text)
