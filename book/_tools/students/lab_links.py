"""Links that JupyterLab can follow to their place in a notebook.

It cannot find a heading or an equation that jupyterlab-myst draws, but it finds a cell by its id.
So each such place begins a cell, whose id is the place's anchor in the web page.
"""

import posixpath
import re
from collections.abc import Iterator

from myst_parser.mdit_to_docutils.base import default_slugify
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from book._tools.author import equations
from book._tools.notebooks import file_of
from book._tools.site import ledger

LONGEST_ID = 64


def slug(heading: str) -> str:
    return default_slugify(re.sub(r"\$.*?\$", "", heading))


def cell_id(anchor: str) -> str:
    return re.sub(r"[^a-zA-Z0-9_-]", "_", anchor)[:LONGEST_ID]


def paragraphs(text: str) -> Iterator[str]:
    """The paragraphs, with each box, listing and display whole."""
    block: list[str] = []
    fence = ""
    for line in text.split("\n"):
        if fence:
            fence = "" if re.fullmatch(rf"{re.escape(fence)}( \(.+\))?", line) else fence
        elif opening := re.match(r":{3,}|`{3,}|\$\$$", line):
            fence = opening[0]
        if line or fence:
            block.append(line)
        elif block:
            yield "\n".join(block)
            block = []
    if block:
        yield "\n".join(block)


def anchors(block: str) -> list[str]:
    """Of a section, of labelled equations, or of the ledger's entries."""
    if heading := re.match(r"#{1,3} (.+)", block):
        return [slug(heading[1])]
    labels = equations.labels(block)
    return [f"equation-{label}" for label in labels] + re.findall(r'\A<span id="(.+?)">', block)


def cut(cells: list[NotebookNode]) -> tuple[list[NotebookNode], dict[str, str]]:
    """The cells, cut at every anchor, and the id of the cell in which each anchor then is."""
    made = []
    places: dict[str, str] = {}
    for cell in cells:
        if cell.cell_type != "markdown":
            made.append(cell)
            continue
        pieces: list[tuple[str, list[str]]] = []
        for at, block in enumerate(paragraphs(cell.source)):
            # Of two sections with one heading, a link means the first.
            if new := [anchor for anchor in anchors(block) if anchor not in places]:
                places |= dict.fromkeys(new, cell_id(new[0]))
                pieces.append((cell_id(new[0]), []))
            elif at == 0 or (at == 1 and made and cell.id not in dict(pieces)):
                # Below the title, the cell's own id lives on, for a student's notes to follow.
                pieces.append((cell.id, []))
            pieces[-1][1].append(block)
        made += [
            new_markdown_cell("\n\n".join(text), id=id, metadata=cell.metadata)
            for id, text in pieces
        ]
    return made, places


def to_sections(text: str, page: str) -> str:
    """Each link also names its section, for a Jupyter that opens the notebook at its top."""

    def link(found: re.Match[str]) -> str:
        words, file, anchor = found[1], found[2] or posixpath.basename(page), found[3]
        made = f"[{words}]({file}.ipynb#cell-id={cell_id(anchor)})"
        if slug(words) in anchor.lower():
            return made
        target = file_of(posixpath.normpath(posixpath.join(page, "..", file)))
        named = [
            each for each in equations.headings(equations.prose(target)) if slug(each) == anchor
        ]
        return made + "".join(f" (under “{heading}”)" for heading in named[:1])

    return re.sub(r"\[([^][]+)\]\((?:([\w./-]+)\.ipynb)?#([\w-]+)\)", link, text)


def to_equations(text: str, page: str, labels: list[str], places: dict[str, str]) -> str:
    def link(found: re.Match[str]) -> str:
        place = places[f"equation-{found[1]}"]
        return f"[({labels.index(found[1]) + 1})]({posixpath.basename(page)}.ipynb#cell-id={place})"

    return re.sub(r"\{eq\}`(.+?)`", link, text)


def to_claims(text: str) -> str:
    """Link each claim's id to its entry, or to the fold that hides the entry."""
    claims = ledger.claims()

    def link(found: re.Match[str]) -> str:
        claim = claims[found[0]]
        return f"[{found[0]}](claims.md#{slug(claim.topic) if claim.warning else found[0]})"

    return re.sub(r"\b[A-Z]+-\d+", link, text)
