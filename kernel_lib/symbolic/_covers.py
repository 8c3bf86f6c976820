"""What a proof covers: its scope, and the sizes and assumptions in words."""

import re
from itertools import product
from typing import Any

import sympy as sp

from kernel_lib.checks import Scope
from kernel_lib.symbolic._notation import nodes
from kernel_lib.symbolic._notation.nodes import DIM_F, Expr, free, offset_symbol
from kernel_lib.symbolic._print.latex import latex
from kernel_lib.symbolic._print.typeset import symbol_latex
from kernel_lib.symbolic._proof.statement import Statement

AS_TYPED = "the sizes as typed"
SIGNS = {
    "positive": ">",
    "negative": "<",
    "nonnegative": r"\ge",
    "nonpositive": r"\le",
    "nonzero": r"\ne",
}
# Whatever else can be declared of a real number, the strongest first.
_KINDS = ("zero", "prime", "composite", "even", "odd", "integer", "rational", "algebraic")


def sizes_of(statement: Statement, sizes: Any) -> Any:
    """The sizes as given or, by default, as the statement shows them: a fixed one is never lost."""
    if sizes not in (None, "none"):
        return sizes
    parts, lengths = statement.parts, _lengths(statement)
    fixed = statement.has_matrix or any(
        length is not sp.oo and not free(length) for length in lengths
    )
    fixed |= any(isinstance(e, nodes.Stack) and not nodes.bound(e) for e in parts)
    if fixed and sizes == "none":
        raise ValueError('The statement has a fixed size. Say which, as in sizes="$d = 2$".')
    # a[1] and a[2], or x1 and x2, are likely to be the whole of a vector.
    numbered = any(nodes.unnamed(i).is_Integer for e in parts for i in nodes.subscripts_of(e))
    numbered |= not lengths and any(re.search(r"\d}?$", s.name) for s in free(statement.whole))
    return AS_TYPED if sizes is None and (fixed or numbered) else sizes


def scope_of(sizes: Any) -> Scope:
    return "all sizes" if sizes in (None, "none") else "these sizes"


def covers(statements: list[Statement], sizes: Any, needless: set[Expr], limits: Any = ()) -> str:
    """``needless`` holds the symbols and families whose declared sign the proof did not use."""
    statement = statements[-1]
    parts, lengths = statement.parts, _lengths(statement)
    symbols = {s for length in lengths for s in free(length)} & free(statement.whole)
    # The p of (xᵀz + c)ᵖ is a whole number too, and the proof may rest on that.
    indices = {s for e in parts for i in nodes.subscripts_of(e) for s in free(i)}
    symbols |= {s for s in free(statement.whole) - indices if s.is_integer}
    symbols -= {DIM_F, *statement.sizes, *statement.free_ranges}
    phrases = []
    if isinstance(sizes, dict):
        phrases += [f"${latex(size)} = {_values(values)}$" for size, values in sizes.items()]
    elif sizes not in (None, "none"):
        phrases.append(sizes)
    if symbols:
        phrases.append(
            "all "
            + ", ".join(f"${latex(s)}$" for s in sorted(symbols, key=lambda s: s.name.swapcase()))
        )
    if any(isinstance(e, nodes.KERNEL_NODES) for e in parts):
        phrases.append("any kernel")
    elif DIM_F in lengths:
        phrases.append("any feature space")
    if sp.oo in lengths:
        phrases.append("the whole series")
    text = "for " + listed(phrases or ["all values"])
    ranges = dict.fromkeys([*_ranges(statements), *map(between, limits)])
    if conditions := [*_declared([*statements, *[s.typed for s in statements]], needless), *ranges]:
        text += ", with " + listed(conditions)
    if any(s.divides for s in statements):
        text += ", where no denominator is 0"
    if any(s.has_poles for s in statements):
        text += ", wherever every term is defined"
    return text


def _lengths(statement: Statement) -> list[Expr]:
    lengths = []
    for e in statement.parts:
        for _, first, last in map(nodes.unnamed, nodes.limits_of(e)):
            lengths.append(last if first.is_Integer else last - first)
        if isinstance(e, nodes.Vector):
            lengths.append(nodes.unnamed(e.args[1]))
        elif isinstance(e, nodes.KERNEL_NODES):
            lengths.append(DIM_F)
    return lengths


def _declared(statements: list[Statement], needless: set[Expr]) -> list[str]:
    """What was declared of the unknowns. That sizes and indices count from 1 goes unsaid."""
    parts = [e for statement in statements for e in statement.parts]
    aliases = {found[1]: (latex(e), found[0]) for e in parts if (found := offset_symbol(e))}
    symbols = {s for st in statements for s in free(st.whole) - st.sizes.keys()}
    named = {s: aliases.get(s, (latex(s), 0)) for s in symbols if not nodes.counts(s)}
    named |= {e.base: (symbol_latex(e.base.name), 0) for e in parts if isinstance(e, sp.Indexed)}
    named |= {e: (latex(e), 0) for e in parts if isinstance(e, sp.core.function.AppliedUndef)}
    by_bound: dict[str, list[str]] = {}
    kinds = []
    for e in sorted(named.keys() - needless, key=str):
        name, offset = named[e]
        said = {"real": True} | ({"integer": True} if e in symbols and e.is_integer else {})
        if sign := next((fact for fact in SIGNS if getattr(e, f"is_{fact}")), None):
            by_bound.setdefault(f"{SIGNS[sign]} {offset}", []).append(name)
            said[sign] = True
        for holds, fact in product((True, False), _KINDS):
            if getattr(e, f"is_{fact}") is holds and fact not in sp.Dummy(**said).assumptions0:
                said[fact] = holds
                kinds.append(f"${latex(e)}$ {'not ' * (not holds)}{fact}")
    return [f"${', '.join(names)} {bound}$" for bound, names in by_bound.items()] + kinds


def _ranges(statements: list[Statement]) -> list[str]:
    found = []
    for s in statements:
        uses_range = any(d.has(sp.KroneckerDelta) for d, _ in s.differences)
        ends = sp.Tuple(*[limit[1:] for e in s.parts for limit in nodes.limits_of(e)])
        for index, ((first, last), *others) in s.free_ranges.items():
            if not others and (uses_range or index in free(ends) or last.is_Integer):
                last = next((size for size in s.sizes if s.sizes[size] == last), last)
                found.append(between((index, first, last)))
    return found


def between(limit: Any) -> str:
    index, first, last = map(latex, limit)
    return rf"${first} \le {index} \le {last}$"


def _values(values: Any) -> str:
    values = sorted(set(map(int, values)))
    if len(values) > 4 and values == list(range(values[0], values[-1] + 1)):
        return rf"{values[0]}, \dots, {values[-1]}"
    return ", ".join(map(str, values))


def listed(phrases: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(phrases[:-1]), phrases[-1]]))
