"""Sums of products of powers: the part of the normal form that knows nothing of Σ."""

from collections.abc import Iterable

import sympy as sp

from kernel_lib.symbolic._failures import Undecided
from kernel_lib.symbolic._notation.nodes import Expr

_MOST_TERMS = 200_000


def product(factors: Iterable[Expr]) -> Expr:
    """Multiply out expressions that are themselves multiplied out."""
    result = sp.S.One
    for factor in factors:
        left, right = sp.Add.make_args(result), sp.Add.make_args(factor)
        if len(left) * len(right) > _MOST_TERMS:
            raise Undecided("The expansion is too long. Use smaller sizes.")
        result = sp.Add(*[_tidy(a * b) for a in left for b in right])
    return result


def _tidy(term: Expr) -> Expr:
    """√s · √s has become s, which may be a sum that is still to be multiplied out."""
    whole, rest = [], []
    for factor in sp.Mul.make_args(term):
        base, exponent = factor.as_base_exp()
        if base.is_Add and exponent.is_Rational and exponent >= 1:
            whole += [base] * int(exponent)
            factor = base ** (exponent - int(exponent))
        rest.append(factor)
    return product([sp.Mul(*rest), *whole]) if whole else term


def power(base: Expr, exponent: Expr) -> Expr:
    """base ** exponent, split into factors only where that is valid for real numbers."""
    if exponent.is_Integer and exponent >= 0:
        return product([base] * int(exponent))
    if base == 0 and not exponent.is_nonnegative:
        raise ValueError("The statement divides by zero.")
    parts, rest = [], []
    for factor in _factors(base):
        root, inner = factor.as_base_exp()
        if exponent.is_integer or root.is_extended_nonnegative:
            parts.append(_simple_power(root, product([inner, exponent])))
        elif factor.is_extended_nonnegative:
            parts.append(factor**exponent)
        else:
            rest.append(factor)
    return product([*parts, product(map(_tidy, rest)) ** exponent])


def _simple_power(base: Expr, exponent: Expr) -> Expr:
    """A factor for each term of the exponent: uᵐ⁻¹ is uᵐ · u⁻¹ if u is not 0."""
    if base.is_Rational and base > 0 and not exponent.is_Rational:
        primes = sp.factorrat(base).items()
        return sp.Mul(*[p ** (k * t) for p, k in primes for t in sp.Add.make_args(exponent)])
    terms = sp.Add.make_args(exponent)
    if base.is_zero is False or all(term.is_nonnegative for term in terms):
        if any(p.exp.is_negative and p.base.is_Add for p in exponent.atoms(sp.Pow)):
            terms = sp.Add.make_args(_partial_fractions(exponent))
        return _tidy(sp.Mul(*[base**term for term in terms]))
    return _tidy(base**exponent)


def _partial_fractions(exponent: Expr) -> Expr:
    symbols = exponent.free_symbols
    if len(symbols) == 1 and all(
        part.is_Atom or part.is_Add or part.is_Mul or (part.is_Pow and part.exp.is_Integer)
        for part in sp.preorder_traversal(exponent)
    ):
        return sp.apart(exponent)
    return exponent


def _factors(e: Expr) -> list[Expr]:
    """Factorise e as a rational function of whatever in it is not a sum or a product."""
    if not e.is_Add:
        return list(sp.Mul.make_args(e))
    terms = [[_whole_power(f) for f in sp.Mul.make_args(term)] for term in e.args]
    bases = sp.ordered({base for term in terms for base, _ in term if not base.is_Rational})
    mask = {base: sp.Symbol(f"g{number:04}") for number, base in enumerate(bases)}
    masked = sp.Add(
        *[sp.Mul(*[(b if b.is_Rational else mask[b]) ** k for b, k in term]) for term in terms]
    )
    unmask = {symbol: base for base, symbol in mask.items()}
    factors = []
    for factor in sp.Mul.make_args(sp.factor(masked)):
        base, exponent = factor.as_base_exp()
        base = sp.Add(*map(_tidy, sp.Add.make_args(base.xreplace(unmask))))
        factors += sp.Mul.make_args(base**exponent)
    return factors


def _whole_power(factor: Expr) -> tuple[Expr, int]:
    base, exponent = factor.as_base_exp()
    weight, rest = exponent.as_coeff_Mul()
    return (base**rest, int(weight)) if weight.is_Integer else (factor, 1)


def cancels(e: Expr) -> bool:
    """Whether e is 0 once it is put over a common denominator."""
    while e != 0:
        factors = [f.as_base_exp() for term in sp.Add.make_args(e) for f in sp.Mul.make_args(term)]
        below = [(b, k) for b, k in factors if b.is_Add and k.is_Rational and k < 0]
        if not below:
            return False
        base, exponent = max(below, key=lambda f: (sp.count_ops(f[0]), -f[1], f[0].sort_key()))
        # Factor by factor, or SymPy would multiply the sum out before it could cancel.
        e = sp.Add(*[_times(term, base, -exponent) for term in sp.Add.make_args(e)])
    return True


def _times(term: Expr, base: Expr, exponent: Expr) -> Expr:
    rest = []
    for factor in sp.Mul.make_args(term):
        if factor.is_Pow and factor.base == base and factor.exp.is_Rational:
            exponent += factor.exp
        else:
            rest.append(factor)
    return product([sp.Mul(*rest), _tidy(base**exponent)])
