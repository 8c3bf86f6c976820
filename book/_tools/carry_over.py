"""Carry a student's work from their copy of a notebook into its corrected edition."""

import re
from collections import defaultdict
from copy import deepcopy
from uuid import uuid4

from nbformat import NotebookNode

from book._tools.edition import fingerprint


def merge(
    copy: NotebookNode, began_as: list[str], fresh: NotebookNode
) -> tuple[NotebookNode, list[str]]:
    """The fresh notebook with the student's answers, added cells and changes.

    Where both they and the book have changed a cell that is no answer, the book's version
    stands, and the first line of theirs is listed.
    """
    merged, left, added = deepcopy(fresh), [], defaultdict(list)
    taken: set[int] = set()
    at = -1
    for cell in copy.cells:
        found = _place_of(cell, fresh)
        is_theirs = cell.source.strip() and fingerprint(cell) not in began_as
        if found is None or found in taken:
            if is_theirs:
                added[at].append(NotebookNode(cell | {"id": uuid4().hex[:8]}))
            continue
        at, book = found, fresh.cells[found]
        if not is_theirs:
            continue
        taken.add(at)
        if _exercise(book) or fingerprint(book) in began_as:
            merged.cells[at] = NotebookNode(cell | {"id": book.id, "metadata": book.metadata})
        elif fingerprint(cell) != fingerprint(book):
            left.append(cell.source.strip().splitlines()[0][:60])
    cells = [[cell, *added[at]] for at, cell in enumerate(merged.cells)]
    merged.cells = [*added[-1], *(cell for group in cells for cell in group)]
    return merged, left


def _exercise(cell: NotebookNode) -> str | None:
    checked = re.search(r"""exercises\.check\(\s*["']([^"']+)""", cell.source)
    return checked[1].upper() if checked and "answer" in cell.metadata.get("tags", []) else None


def _place_of(cell: NotebookNode, fresh: NotebookNode) -> int | None:
    """Which cell of the fresh notebook stands for this one: the same exercise, id or text."""
    for key in _exercise, lambda cell: cell.get("id"), fingerprint:
        keys = [key(other) for other in fresh.cells]
        if key(cell) and key(cell) in keys:
            return keys.index(key(cell))
    return None
