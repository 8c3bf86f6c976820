"""Which names each cell of a notebook binds and needs, and the rules that they must obey."""

import ast
import dis
from collections import defaultdict
from dataclasses import dataclass, field
from types import CodeType

from book._tools import notebooks
from tests.pages.solutions import folded_solutions


@dataclass
class Cell:
    number: int
    source: str
    tags: set
    binds: set = field(default_factory=set)
    needs: set = field(default_factory=set)  # from other cells
    captures: set = field(default_factory=set)  # what its functions look up when they are called

    @property
    def visible(self):
        return not self.tags & notebooks.HIDDEN_SOURCE

    def nodes(self, *kinds):
        return [node for node in ast.walk(ast.parse(self.source)) if isinstance(node, kinds)]

    def loop_variables(self):
        targets = [name for loop in self.nodes(ast.For) for name in ast.walk(loop.target)]
        return {name.id for name in targets if isinstance(name, ast.Name)}

    def imports(self):
        return {(name.asname or name.name).split(".")[0] for name in self.nodes(ast.alias)}


def looked_up(code):
    for step in dis.get_instructions(code):
        if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
            yield step.argval
        elif isinstance(step.argval, CodeType):
            yield from looked_up(step.argval)


def analysed(number, source, tags):
    cell = Cell(number, source, set(tags))
    for step in dis.get_instructions(compile(source, f"cell {number}", "exec")):
        if step.opname in ("STORE_NAME", "DELETE_NAME"):
            cell.binds.add(step.argval)
        elif step.opname == "LOAD_NAME":
            cell.needs |= {step.argval} - cell.binds
        elif isinstance(step.argval, CodeType):
            if step.argval.co_name.endswith(("comp>", "expr>")):  # these run at once
                cell.needs |= set(looked_up(step.argval)) - cell.binds
            else:
                cell.captures |= set(looked_up(step.argval))
    cell.needs |= cell.captures - cell.binds
    return cell


def code_cells(notebook):
    return [
        analysed(number, cell.source, cell.metadata.get("tags", []))
        for number, cell in enumerate(notebook.cells)
        if cell.cell_type == "code"
    ]


def downstream(cells, changed):
    """The cell ``changed``, and every later one whose result can depend on it."""
    found, stale = [changed], set(changed.binds)
    for cell in cells:
        if cell.number > changed.number and cell.needs & stale:
            found.append(cell)
            stale |= cell.binds
    return found


def faults(notebook):
    cells, solutions = code_cells(notebook), folded_solutions(notebook)
    for cell in cells:
        if "answer" in cell.tags:  # a student may paste the printed solution here
            solution = solutions.get(notebooks.exercise_id(cell.source), "")
            cell.binds |= analysed(cell.number, solution, []).binds
    binders = defaultdict(list)
    for cell in cells:
        for name in cell.binds:
            binders[name].append(cell)

    # Scratch names, such as ax, are exempt: no reader sees them, and no other cell reads them.
    needed = set().union(*(cell.needs for cell in cells))
    lasting = needed.union(
        *(cell.captures for cell in cells if cell.binds & needed),
        *(c.binds - c.loop_variables() for c in cells if c.visible and "answer" not in c.tags),
    )
    for name in sorted(lasting - {"_"}):
        found = binders[name]
        if len(found) > 1 and not all(name in cell.imports() for cell in found):
            yield f"{name} is bound in " + " and ".join(f"cell {cell.number}" for cell in found)

    for cell in cells:
        for name in sorted(name for name in cell.needs if len(binders[name]) == 1):
            (source,) = binders[name]
            if source.number >= cell.number:
                yield f"cell {cell.number} needs {name} before cell {source.number} binds it"
            elif cell.visible and not source.visible and "setup" not in source.tags:
                yield f"cell {cell.number} needs {name}, which cell {source.number} hides"
        if any(not (cell.visible and node.msg) for node in cell.nodes(ast.Assert)):
            yield f"cell {cell.number} has an assert: use as_in_text, or confirm"
