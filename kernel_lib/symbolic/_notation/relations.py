"""Equations and inequalities, as hypotheses, constraints and conclusions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, product
from typing import Any

import sympy as sp

from kernel_lib.symbolic._notation import nodes
from kernel_lib.symbolic._notation.nodes import Expr, bound, free, limits_of
from kernel_lib.symbolic._notation.vocabulary import expression

Signs = frozenset[int]  # those of −1, 0 and 1 that a number may have
Link = tuple[Expr, Signs]  # an expression, and the signs that it may have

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

    def links(self) -> Iterator[Link]:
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
        Several go innermost first, as for ``sympy.Sum``: ``[(j, i + 1, n), (i, 1, n)]``.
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
    return Relation(tuple(sides), signs, _limits(each), cites)


def _limits(each: Any) -> tuple[Expr, ...]:
    typed = [each] if each and not isinstance(each[0], tuple | list | sp.Tuple) else each
    limits = tuple(sp.Tuple(*limit) for limit in typed)
    for depth, limit in enumerate(limits):
        if len(limit) != 3 or not isinstance(limit[0], sp.Symbol):
            raise ValueError("`each` takes an index and its two ends, as in each=(i, 1, n).")
        if limit[0] in free(sp.Tuple(*limit[1:], *limits[depth + 1 :])):
            raise ValueError(
                f"In `each`, {limit[0]} is in its own limits or in later ones. The innermost "
                "index comes first: [(j, i + 1, n), (i, 1, n)]."
            )
    return limits


def hypotheses(typed: Sequence[Any]) -> list[Any]:
    """SymPy's own t >= 0 is a relation too, unless a declaration has already made it True."""
    if any(h is sp.false or h is False for h in typed):
        raise ValueError(
            "A hypothesis is False as typed: it contradicts a declaration, or it has == or != in "
            'it. Write an equation as relation(t, "=", 1).'
        )
    return [
        relation(h.lhs, h.rel_op.replace("==", "="), h.rhs) if isinstance(h, sp.Rel) else h
        for h in typed
        if h is not sp.true
    ]


def summed(e: Expr, each: Sequence[Expr]) -> Expr:
    """e with a sum where it says "for each", which binds those indices in the same way."""
    return sp.Sum(nodes.Terms(e), *each) if each else e


def is_plain(each: Sequence[Expr]) -> bool:
    """Whether every index runs from 1 to a size, which goes without saying."""
    indices = [limit[0] for limit in each]
    return all(first == 1 and last.is_Symbol and last not in indices for _, first, last in each)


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
