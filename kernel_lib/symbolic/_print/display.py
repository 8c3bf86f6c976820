"""``show``: definitions, relations, programmes and proved results as one displayed formula."""

from dataclasses import dataclass
from typing import Any

import sympy as sp

from kernel_lib.symbolic._notation import nodes
from kernel_lib.symbolic._notation.relations import Relation
from kernel_lib.symbolic._notation.vocabulary import expression
from kernel_lib.symbolic._print.latex import latex
from kernel_lib.symbolic._print.layout import LINE, aligned, chain, equation, lines_of, sides_of
from kernel_lib.symbolic._print.typeset import symbol_latex, width

_ROW = 44  # visible characters in a row of short formulas, which must fit a phone


@dataclass(frozen=True, repr=False)
class Shown:
    latex: str

    def __repr__(self) -> str:
        return self.latex

    def _repr_latex_(self) -> str:
        return f"$${self.latex}$$"


def show(*expressions: Any) -> Shown:
    """μ = (1/n) Σ φ(xᵢ): display definitions, relations, programmes or what was proved.

    Nothing is checked. Proofs that run on from one another make a chain, and proofs of one
    value under different conditions a formula by cases.

    Examples
    --------
    >>> import sympy as sp
    >>> from kernel_lib.symbolic import define, show
    >>> show(define("rho", sp.Symbol("t") ** 2))
    \\rho = t^{2}
    """
    things = [result for e in expressions for result in getattr(e, "results", [e])]
    parts = _cases(things) or [*map(_formula, chained(things))]
    if width("".join(parts)) + 4 * len(parts) <= LINE or len(parts) == 1:
        return Shown(r", \qquad ".join(parts))
    rows = lines_of(parts, _ROW, r", \qquad ")
    return Shown(r"\begin{gathered} " + r", \\ ".join(rows) + r" \end{gathered}")


def _condition(result: Any) -> str:
    return r"\text{if } " + r",\ ".join(map(chain, result.when))


def _cases(results: list[Any]) -> list[str]:
    if len(results) < 2 or not all(getattr(result, "when", ()) for result in results):
        return []
    (left,) = results[0].conclusion.sides[0]
    if any((r.conclusion.sides[0], r.conclusion.signs) != ((left,), ("=",)) for r in results):
        return []
    rows = r", \\ ".join(f"{latex(*r.conclusion.sides[1])} & {_condition(r)}" for r in results)
    return [rf"{latex(left)} = \begin{{cases}} {rows} \end{{cases}}"]


def chained(things: Any) -> list[Any]:
    """a ≤ b and b < c become a ≤ b < c. A result with no condition becomes its conclusion."""
    found: list[Any] = []
    for thing in things:
        is_plain = hasattr(thing, "conclusion") and not thing.when
        link, last = thing.conclusion if is_plain else thing, found[-1] if found else None
        if isinstance(last, nodes.Defined) and is_plain and link.sides[0] == (last.body,):
            last = Relation(((last,), (last.body,)), ("=",))
        if is_plain and isinstance(last, Relation) and last.sides[-1] == link.sides[0] != (0,):
            found[-1] = Relation(last.sides + link.sides[1:], last.signs + link.signs)
        else:
            found.append(link)
    return found


def _formula(e: Any) -> str:
    if hasattr(e, "conclusion"):
        return rf"{chain(e.conclusion)} \quad {_condition(e)}"
    if hasattr(e, "subject_to"):
        return _program(e)
    if isinstance(e, Relation):
        return chain(e)
    e = e if isinstance(e, sp.Basic | sp.MatrixBase) else expression(e)
    return equation(e, e.body, "=") if _is_name(e) else latex(e)


def _is_name(e: Any) -> bool:
    """Whether e is a definition to spell out, and no piece of notation such as Kα or min."""
    return type(e) is nodes.Defined and "#" not in nodes.name_of(e)


def _program(program: Any) -> str:
    J = expression(program.objective)
    goal = " ".join(sum(sides_of(J), [])) if _is_name(J) else latex(J)
    if not program.subject_to:
        over = r",\, ".join(symbol_latex(nodes.name_of(x)) for x in program.over)
        return rf"\{program.sense[:3]}_{{{over}}} \;\; {goal}"
    rows = r", \\ & ".join(lines_of([*map(chain, program.subject_to)], _ROW + 6, r", \quad "))
    return aligned(
        [rf"\text{{{program.sense}}} \quad & {goal}", rf"\text{{subject to}} \quad & {rows}"]
    )
