"""The order in which terms, factors and sums are printed. SymPy forgets the typed one."""

import re
from collections.abc import Callable, Sequence
from typing import Any

import sympy as sp

from kernel_lib.symbolic._notation import nodes
from kernel_lib.symbolic._notation.nodes import Expr, dimension, free

_LAYOUT = {r"\left", r"\right", r"\bigl", r"\bigr", r"\Bigl", r"\Bigr", r"\frac", r"\tfrac"}
_COORDINATES = (sp.Symbol, nodes.Coordinate)
_PRODUCTS = (nodes.KernelValue, nodes.Gram, nodes.Inner, nodes.Norm2)


def count_shown(e: Expr, kinds: Any) -> int:
    """How many parts of these kinds the reader sees in e; a definition hides its body."""
    count = (len(e.limits) if isinstance(e, sp.Sum) else 1) if isinstance(e, kinds) else 0
    parts = e.args[2:] if isinstance(e, nodes.Defined) else e.args
    return count + sum(count_shown(part, kinds) for part in parts)


def is_negative(term: Expr) -> bool:
    return bool(term.as_coeff_Mul()[0].is_negative)


def _degree(e: Expr, kinds: Any) -> int:
    if isinstance(e, kinds):
        return 1
    if isinstance(e, sp.Indexed | nodes.Node):
        return 0
    if e.is_Pow and e.exp.is_Integer:
        return max(int(e.exp), 0) * _degree(e.base, kinds)
    if isinstance(e, sp.Sum):
        return _degree(e.function, kinds)
    degrees = [_degree(part, kinds) for part in e.args]
    return sum(degrees) if e.is_Mul else max(degrees, default=0)


def _alphabetical(text: str, first: str = "") -> tuple[Any, ...]:
    """Capitals come after small letters, and α* just after α."""
    words = re.findall(r"\\[A-Za-z]+|[A-Za-z]|\d+", text)
    words = [word.lstrip("\\") for word in words if word not in _LAYOUT]
    return [(word != first, word[0].isupper(), word) for word in words], text.count("*")


def _monomial(term: Expr, text: Callable[[Expr], str]) -> list[Any]:
    """Sorts x₁² before x₁x₂ before x₂²."""
    parts = [f for f in sp.Mul.make_args(term) if not f.is_number]
    powers = [f.args if f.is_Pow and f.exp.is_Rational else (f, 1) for f in parts]
    return sorted((_alphabetical(text(base), first="x"), -exponent) for base, exponent in powers)


def term_order(terms: Sequence[Expr], text: Callable[[Expr], str]) -> list[Expr]:
    """Fewer sums first, then plus before minus; constants last, and a plus sign in the lead."""
    if len(terms) == 1:
        return list(terms)
    has_products = any(count_shown(term, (sp.Sum, *_PRODUCTS)) for term in terms)

    # x² − 2xz + z² goes by its powers, whatever the signs.
    is_polynomial = not has_products and any(_degree(term, _COORDINATES) > 1 for term in terms)

    def key(term: Expr) -> tuple[Any, ...]:
        is_constant = not count_shown(term, (sp.Sum, sp.Indexed, nodes.Node))
        return (
            term.is_number or (is_constant and has_products),
            count_shown(term, sp.Sum),
            is_negative(term) and not is_polynomial,
            -_degree(term, _PRODUCTS),
            -_degree(term, _COORDINATES) if is_polynomial else 0,
            isinstance(term, nodes.Defined) and bool(term.args[2]),
            _degree(term, (sp.Indexed, nodes.Defined)) > 0,
            _monomial(term, text),
            text(term).count("-"),
            text(term),
        )

    ordered = sorted(terms, key=key)
    lead = next((term for term in ordered if not is_negative(term)), ordered[0])
    return [lead] + [term for term in ordered if term is not lead]


def factor_order(factors: Sequence[Expr], text: Callable[[Expr], str]) -> list[Expr]:
    """Numbers, parameters, coefficients, brackets, kernel values, vectors, and sums last."""

    def rank(factor: Expr) -> int:
        base = factor.base if factor.is_Pow else factor
        if isinstance(base, nodes.Defined) and base.args[3]:
            return 5 if dimension(base) is None else 7
        is_joined_root = base.is_Mul and all(part.is_Atom for part in base.args)
        tests = [
            factor.is_Rational,
            (factor.is_number and not isinstance(base, sp.exp)) or is_joined_root,
            isinstance(base, sp.Symbol) or (isinstance(base, nodes.Defined) and not base.args[2]),
            isinstance(base, sp.Indexed | nodes.Coordinate | nodes.Defined),
            base.is_Add or base.is_Mul,
        ]
        if isinstance(factor, sp.Sum):
            return 8
        if dimension(base) is not None:
            return 7
        return next((place for place, holds in enumerate(tests) if holds), 5)

    return sorted(
        factors, key=lambda f: (rank(f), _alphabetical(text(f.base if f.is_Pow else f)), text(f))
    )


def limit_order(limits: Sequence[Any]) -> list[Any]:
    """Sums as typed, with i before j; but outermost first if one range depends on another."""
    indices = [limit[0] for limit in limits]
    ends = set().union(*[free(end) for limit in limits for end in limit[1:]])
    if ends & set(indices) or len(set(indices)) < len(indices):
        return list(reversed(limits))
    if {index.name for index in indices} <= set("ijl"):
        return sorted(limits, key=lambda limit: limit[0].name)
    return list(limits)
