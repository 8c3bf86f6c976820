"""Identities in max, min and |·|, by splitting into cases."""

import sympy as sp

from kernel_lib.symbolic._notation.nodes import Expr
from kernel_lib.symbolic._notation.relations import ALLOWS, Link
from kernel_lib.symbolic._proof.algebra import cancels
from kernel_lib.symbolic._proof.linear import contradictory
from kernel_lib.symbolic._proof.normal import NormalForm
from kernel_lib.symbolic._proof.terms import Total

_KINKS = (sp.Abs, sp.Max, sp.Min)


def zero_in_every_case(e: Expr, normal: NormalForm, given: tuple[Link, ...] = ()) -> bool:
    """Whether e is 0 on each branch that the conditions on the way to it allow."""
    if cancels(e) or contradictory(given):
        return True
    summed = {limit[0] for total in e.atoms(Total) for limit in total.args[1:]}
    kinks = [f for f in sp.ordered(e.atoms(*_KINKS)) if not f.free_symbols & summed]
    if not kinks:
        # What is left may be a single point, such as t = ε = 0.
        return contradictory([*given, (e, ALLOWS["!="])])
    kink = kinks[0]  # the smallest, so it has no other inside it
    options = (kink.args[0], -kink.args[0]) if isinstance(kink, sp.Abs) else kink.args
    sign = -1 if isinstance(kink, sp.Min) else 1
    for place, chosen in enumerate(options):
        wins = [
            (normal(sign * (chosen - other)), ALLOWS[">" if at < place else ">="])
            for at, other in enumerate(options)
        ]
        if not zero_in_every_case(normal(e.xreplace({kink: chosen})), normal, (*given, *wins)):
            return False
    return True
