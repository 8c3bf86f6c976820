"""Whether some linear inequalities can all hold, with each monomial as an unknown of its own."""

from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache

import sympy as sp

from kernel_lib.symbolic._notation.nodes import Expr
from kernel_lib.symbolic._notation.relations import ALLOWS, Link

# The weight of each unknown and of 1, and whether their sum is > 0 rather than ≥ 0.
Row = tuple[dict[Expr, Fraction], bool]

_MOST_ROWS = 2000


def contradictory(links: Iterable[Link]) -> bool:
    """True only if it is certain that no values give every expression one of its signs."""
    return _contradictory(frozenset(links))


@lru_cache(maxsize=2**14)
def _contradictory(links: frozenset[Link]) -> bool:
    unknowns = {u for e, _ in links for u in _weights(e)} - {sp.S.One}
    rows = [row for e, signs in links for row in _rows(e, signs)]
    rows += [_row(u, bool(u.is_positive)) for u in unknowns if u.is_nonnegative]
    rows += [_row(-u, bool(u.is_negative)) for u in unknowns if u.is_nonpositive]
    order = list(sp.ordered(unknowns))
    return _fails(rows, order) or any(
        all(_fails([*rows, _row(side, True)], order) for side in (e, -e))
        for e, signs in links
        if signs == ALLOWS["!="]
    )


def _rows(e: Expr, signs: frozenset[int]) -> list[Row]:
    return [_row(flip * e, 0 not in signs) for flip in (1, -1) if -flip not in signs]


def _row(e: Expr, is_strict: bool) -> Row:
    return (_weights(e - 1), False) if is_strict and e.is_integer else (_weights(e), is_strict)


def _weights(e: Expr) -> dict[Expr, Fraction]:
    terms = [term.as_coeff_Mul(rational=True) for term in sp.Add.make_args(e)]
    return {u: Fraction(weight.p, weight.q) for weight, u in terms if weight}


def _fails(rows: list[Row], unknowns: list[Expr]) -> bool:
    """Fourier–Motzkin elimination, the rarest unknown first."""
    for u in sorted(unknowns, key=lambda u: sum(u in weights for weights, _ in rows)):
        above, below = ([r for r in rows if flip * r[0].get(u, 0) > 0] for flip in (1, -1))
        rows = [row for row in rows if u not in row[0]]
        if len(above) * len(below) <= _MOST_ROWS:  # to drop rows can only miss a contradiction
            rows += [(_without(u, a, b), s or t) for a, s in above for b, t in below]
        rows = list({(frozenset(row[0].items()), row[1]): row for row in rows}.values())
    values = [(weights.get(sp.S.One, 0), is_strict) for weights, is_strict in rows]
    return any(value < 0 or (is_strict and value == 0) for value, is_strict in values)


def _without(u: Expr, a: dict[Expr, Fraction], b: dict[Expr, Fraction]) -> dict[Expr, Fraction]:
    return {v: weight for v in a | b if (weight := a.get(v, 0) / a[u] - b.get(v, 0) / b[u])}
