"""Equations and inequalities, as hypotheses, constraints and conclusions."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, product
from typing import Any

import sympy as sp

from kernel_lib.symbolic._notation import nodes
from kernel_lib.symbolic._notation.nodes import Expr, bound, free, limits_of, name_of, walk
from kernel_lib.symbolic._notation.typed import define, expression

Signs = frozenset[int]  # those of −1, 0 and 1 that a number may have

# The signs of lhs − rhs that each relation allows.
ALLOWS = {
    sign: frozenset(signs)
    for sign, signs in zip(
        ["=", "!=", ">", ">=", "<", "<="], [{0}, {-1, 1}, {1}, {0, 1}, {-1}, {-1, 0}], strict=True
    )
}


@dataclass(frozen=True)
class Relation:
    """a ≤ b ≤ c, say, for each index in the limits ``each``. A side may list several things."""

    sides: tuple[tuple[Expr, ...], ...]
    signs: tuple[str, ...]
    each: tuple[Expr, ...] = ()
    cites: str = ""

    def links(self) -> Iterator[tuple[Expr, Signs]]:
        """Each comparison, as the larger side less the smaller, and the signs that it allows."""
        for (lefts, rights), sign in zip(pairwise(self.sides), self.signs, strict=True):
            for a, b in product(lefts, rights):
                larger, smaller = (b, a) if "<" in sign else (a, b)
                yield minus(larger, smaller), ALLOWS[sign.replace("<", ">")]


def relation(*parts: Any, each: Any = (), cites: str = "") -> Relation:
    """0 ≤ aᵢ ≤ C: a hypothesis, a substitution or a constraint.

    Parameters
    ----------
    *parts
        Sides, with one of ``"="``, ``"!="``, ``"<"``, ``"<="``, ``">"`` and ``">="`` between
        each two. A tuple of sides says the same of each.
    each : tuple, or list of tuples
        Limits such as ``(i, 1, n)``, if it holds for each i. Otherwise it speaks of one i.
    cites : str
        The result that it is taken from. A proof that uses it is labelled *cited*.

    Examples
    --------
    >>> import sympy as sp
    >>> from kernel_lib.symbolic import integers, relation, show
    >>> a, (n, i) = sp.IndexedBase("a"), integers("n i")
    >>> show(relation(0, "<=", a[i], "<", 1, each=(i, 1, n)))
    0 \\le a_{i} < 1
    """
    signs = parts[1::2]
    if not signs or len(parts) % 2 == 0 or not all(str(sign) in ALLOWS for sign in signs):
        raise ValueError(f"Put one of {', '.join(ALLOWS)} in quotes between each two sides.")
    sides = [tuple(map(expression, s if isinstance(s, tuple) else [s])) for s in parts[::2]]
    if set(signs) - {"=", "!="} and any(nodes.dimension(e) is not None for s in sides for e in s):
        raise ValueError("Vectors have no order. Compare their norm2, or their entries.")
    limits = [each] if each and isinstance(each, tuple) else each
    return Relation(tuple(sides), signs, tuple(sp.Tuple(*limit) for limit in limits), cites)


def minus(a: Expr, b: Expr) -> Expr:
    """a − b, with the terms of each as they were typed."""
    negated = [-term for term in (b.args if isinstance(b, nodes.Terms) else [b])]
    return a if b == 0 else nodes.Terms(*[a][: a != 0], *negated)


def substitute(e: Expr, values: dict[Expr, Expr]) -> Expr:
    """e with values for its free indices. A sum that would capture one gets a new index."""
    values = {old: new for old, new in values.items() if old != new and old in free(e)}
    if not values or e in values:
        return values.get(e, e)
    for index, *_ in limits_of(e):
        if index in values or index in free(sp.Tuple(*values.values())):
            spare = sp.Symbol(f"{index.name}'{len(bound(e))}", **index.assumptions0)
            limits = [l.xreplace({index: spare}) for l in limits_of(e)]
            e = e.func(substitute(e.args[0], {index: spare}), *limits)
    return e.func(*[substitute(part, values) for part in e.args])


def apply(rule: Relation, e: Expr) -> Expr:
    """e with a variable replaced by what the equation ``rule`` says that it is."""
    (variable, *more), (value, *others) = rule.sides[0], rule.sides[-1]
    indices = nodes.subscripts_of(variable)
    is_variable = isinstance(variable, sp.Symbol | sp.Indexed | nodes.Vector)
    if rule.signs != ("=",) or more or others or not is_variable or variable.is_integer:
        raise ValueError("prove can only be given a variable's value. For the rest, use certify.")
    if set(indices) != {limit[0] for limit in rule.each} or len(set(indices)) < len(indices):
        raise ValueError("Give a family's value for each of its subscripts, as in each=(i, 1, n).")

    def uses(e: Expr) -> list[Expr]:
        alike = [p for p in walk(e) if type(p) is type(variable)]
        alike = [p for p in alike if len(nodes.subscripts_of(p)) == len(indices)]
        return [p for p in alike if name_of(p) == name_of(variable)]

    opaque = [p for p in walk(e) if isinstance(p, nodes.Partial | nodes.Coordinate)]
    if variable in bound(e) or any(map(uses, [value, *opaque])):
        raise ValueError(
            f"{name_of(variable)} is summed, differentiated, taken apart or in its own value, so "
            "it cannot be replaced. Use certify."
        )
    family = define(
        name_of(variable), lambda *at: substitute(value, dict(zip(indices, at, strict=True)))
    )
    return e.xreplace({use: family[nodes.subscripts_of(use)] for use in uses(e)})
