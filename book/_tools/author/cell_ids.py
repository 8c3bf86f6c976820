"""The text has no cell ids, so each cell takes that of the cell it was in the last notebook.

Students' copies follow a correction by these ids.
"""

import re
from difflib import SequenceMatcher
from itertools import count, product

from nbformat import NotebookNode

from book._tools.students.stamps import digest


def inherit(cells: list[NotebookNode], earlier: list[NotebookNode]) -> None:
    was = _matches(cells, earlier)
    taken = {cell.id for cell in earlier}
    for at, cell in enumerate(cells):
        if at in was:
            cell.id = earlier[was[at]].id
        else:
            ids = (digest(f"{n}{cell.source}") for n in count())
            cell.id = next(id for id in ids if id not in taken)
            taken.add(cell.id)


def _matches(new: list[NotebookNode], old: list[NotebookNode]) -> dict[int, int]:
    """First the cells left alone, then those edited or moved, then those rewritten in place."""
    a, b = ([(cell.cell_type, cell.source) for cell in cells] for cells in (new, old))
    found: dict[int, int] = {}
    rewritten: list[tuple[int, int]] = []
    for change, i, i_end, j, j_end in SequenceMatcher(None, a, b, autojunk=False).get_opcodes():
        if change == "equal":
            found |= zip(range(i, i_end), range(j, j_end), strict=True)
        else:
            rewritten += product(range(i, i_end), range(j, j_end))
    left = product(set(range(len(new))) - set(found), set(range(len(old))) - set(found.values()))
    alike = sorted((-_overlap(new[i].source, old[j].source), i, j) for i, j in left)
    for i, j in [(i, j) for score, i, j in alike if -score >= 0.4] + rewritten:
        if new[i].cell_type == old[j].cell_type and i not in found and j not in found.values():
            found[i] = j
    return found


def _overlap(a: str, b: str) -> float:
    """The share of their words that two texts have in common."""
    A, B = (set(re.findall(r"\w+", text)) for text in (a, b))
    return len(A & B) / (len(A | B) or 1)
