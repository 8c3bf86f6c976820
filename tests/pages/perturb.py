"""Runs inside a notebook's kernel: every proof is also tried with a wrong right side."""

import sympy as sp

from kernel_lib import symbolic
from kernel_lib.symbolic import show
from kernel_lib.symbolic._notation.vocabulary import expression
from tests.pages.trace import Trace

OPPOSITE = {"=": "!=", "!=": "=", ">=": "<", ">": "<=", "<=": ">", "<": ">="}
proved, survivors = [], []


def factor(rhs):
    return 2 * rhs if rhs != 0 * rhs else rhs + 1


def sign(rhs):
    """The sign of one term, where there are several."""
    return rhs - 2 * rhs.args[-1] if isinstance(rhs, sp.Add) else -rhs


def exponent(rhs):
    """One power goes up by one. Where there is none, the whole side is squared."""
    for power in sp.ordered(rhs.atoms(sp.Pow)):
        return rhs.xreplace({power: power.base ** (power.exp + 1)})
    return rhs**2


def changed(rhs, change):
    if callable(rhs) and not isinstance(rhs, sp.Basic):
        return lambda *sizes: changed(rhs(*sizes), change)
    if isinstance(rhs, list | tuple | sp.MatrixBase):
        return sp.Matrix(rhs).applyfunc(change)
    return change(expression(rhs))


def trials(name, args, options):
    """Each wrong form of a call, with what is wrong about it."""
    *rest, rhs = args
    for change in (factor, sign, exponent):
        if (wrong := changed(rhs, change)) != rhs:  # −0 is 0, and 1² is 1
            yield change.__name__, (*rest, wrong), options
    if name == "certify":
        yield "opposite", (args[0], OPPOSITE[args[1]], rhs), options
        assumed = [*options.get("given", ()), *options.get("when", ()), *options.get("using", ())]
        if any(not isinstance(h, sp.Basic) for h in assumed):
            yield "no hypotheses", args, options | {"given": (), "when": (), "using": ()}


def perturbed(number, name, make, args, options):
    made, rejected = make(*args, **options), 0
    if name not in ("prove", "certify"):
        return made
    for fault, wrong, settings in trials(name, args, options):
        try:
            make(*wrong, **settings)
            survivors.append((fault, show(made).latex))
        except (symbolic.FalseStatement, symbolic.Undecided):
            rejected += 1
        except ValueError:
            pass  # ill-formed, such as the square of a vector: that is no evidence
    if not rejected:
        survivors.append(("no perturbation was tried", made.latex))
    proved.append(rejected)
    return made


def start():
    """Not on import, since pytest imports this module to look for doctests."""
    return Trace(perturbed)
