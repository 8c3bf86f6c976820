"""See that a student's code still finds its names, when the book's cells have moved or gone."""

import ast
import builtins
import re
from copy import copy as shallow_copy

from nbformat import NotebookNode

from book._tools.students import cell_code, notices
from book._tools.students.cell_code import CellStatement
from book._tools.students.own_work import Work

Placed = tuple[NotebookNode, Work | None]  # a cell, and the student's work that is in it


def arrange(cells: list[Placed]) -> list[Placed]:
    """Before a student's cell goes whatever stood above it and defined a name that it now lacks.

    A cell of theirs moves up. Of a cell of the book's, the old statement is put back.
    """
    waiting, bound = dict(enumerate(cells)), set(dir(builtins))
    done: list[Placed] = []

    def place(at: int) -> None:
        cell, work = waiting.pop(at)
        if work:
            old = [text for name in sorted(cell_code.needs(cell)) for text in supply(name, work)]
            done.extend([(notices.old_definitions("\n".join(old)), work)] if old else [])
        done.append((cell, work))
        bound.update(cell_code.binds(cell))

    def supply(name: str, work: Work) -> list[str]:
        above = work.copy.cells[: work.position + 1]
        source = next((cell for cell in reversed(above) if name in cell_code.binds(cell)), None)
        if name in bound or source is None:
            return []
        for at, (cell, other) in waiting.items():
            if other and name in cell_code.binds(cell) and _can_move(cell, other):
                place(at)
                return []
        making = _making(name, source)
        names = {name}.union(*(s.binds for s in making if not s.imports))
        if names & bound:  # the book's own cells may depend on those
            return []
        bound.update(names)
        reads = sorted({read for statement in making for read in statement.reads})
        first = [text for read in reads for text in supply(read, work)]
        return first + [_import_of(name, s) if s.imports else s.text for s in making]

    while waiting:
        place(next(iter(waiting)))
    return done


def _can_move(cell: NotebookNode, work: Work) -> bool:
    return work.is_answer or work.home is None or notices.is_mark(cell)


def _making(name: str, cell: NotebookNode) -> list[CellStatement]:
    """What binds the name, and what goes on to change it, such as model.fit(X, y)."""
    every = cell_code.statements(cell)
    if imports := [s for s in every if s.imports and name in s.binds]:
        return imports[-1:]
    return [s for s in every if name in s.binds or re.match(rf"{name}[.[]", s.text)]


def _import_of(name: str, statement: CellStatement) -> str:
    node = shallow_copy(statement.node)
    assert isinstance(node, ast.Import | ast.ImportFrom)
    node.names = [each for each in node.names if (each.asname or each.name).split(".")[0] == name]
    return ast.unparse(node)
