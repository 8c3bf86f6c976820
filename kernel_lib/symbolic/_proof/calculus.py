"""Derivatives of expressions in coordinates."""

import sympy as sp

from kernel_lib.symbolic._failures import Undecided
from kernel_lib.symbolic._notation.nodes import Expr
from kernel_lib.symbolic._proof.terms import Entry, Total

_SMOOTH = (sp.exp, sp.log, sp.tanh, sp.sinh, sp.cosh, sp.sin, sp.cos)


def differentiate(e: Expr, by: Expr) -> Expr:
    """∂e/∂by, with ∂aᵢ/∂aₗ = δᵢₗ. The normal form sums the deltas away."""
    label = by.args[0] if isinstance(by, Entry) else by
    if not e.has(label):
        return sp.S.Zero
    if e == by:
        return sp.S.One
    if isinstance(e, Entry):
        if e.args[0] != label:
            raise ValueError(
                "The variable is inside an unspecified φ or k, which has no known derivative. "
                "Define the kernel by its formula."
            )
        pairs = zip(e.args[1:], by.args[1:], strict=True)
        return sp.Mul(*[sp.KroneckerDelta(i, l) for i, l in pairs])
    if isinstance(e, Total) and not any(last.is_infinite for *_, last in e.args[1:]):
        return Total(differentiate(e.args[0], by), *e.args[1:])
    if e.is_Add:
        return sp.Add(*[differentiate(term, by) for term in e.args])
    if e.is_Mul:
        first, rest = e.as_two_terms()
        return differentiate(first, by) * rest + first * differentiate(rest, by)
    if e.is_Pow:
        slope = e.exp * e.base ** (e.exp - 1) * differentiate(e.base, by)
        if e.exp.has(label):
            slope += e * sp.log(e.base) * differentiate(e.exp, by)
        return slope
    if isinstance(e, _SMOOTH):
        return e.fdiff() * differentiate(e.args[0], by)
    raise Undecided(f"No derivative is taken through {type(e).__name__}, which may not be smooth.")
