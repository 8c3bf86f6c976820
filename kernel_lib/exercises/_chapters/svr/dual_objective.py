"""Exercises whose answer is the objective of a dual of support vector regression."""

import inspect
import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import sympy as sp

from kernel_lib.exercises._judges.exercise import Exercise, Unreadable, Wrong
from kernel_lib.exercises._judges.reading import describe, leaves, real, returned

# What a student's dual objective is called with: symbols for three points.
y, alpha, alpha_star, xi, xi_star, eta, eta_star = (
    sp.symarray(name, 3)
    for name in ("y", "alpha", "alpha_star", "xi", "xi_star", "eta", "eta_star")
)
K = sp.symarray("K", (3, 3))
epsilon, b, C = sp.symbols("epsilon b C")
beta = alpha - alpha_star
_ARGUMENTS = {
    "y": y,
    "K": K,
    "alpha": alpha,
    "alpha_star": alpha_star,
    "beta": beta,
    "xi": xi,
    "xi_star": xi_star,
    "eta": eta,
    "eta_star": eta_star,
    "b": b,
    "C": C,
    "epsilon": epsilon,
}

Case = dict[str, Any]  # a value for each argument

B_TERM = "All is right but the term in b. Collect the coefficient of b again, with its sign."
_SMALL_CASE = {
    "alpha": [1, 0, 2],
    "alpha_star": [0, 3, 0],
    "y": [1, 2, 4],
    "K": [[2, 1, 0], [1, 2, 1], [0, 1, 2]],
    "epsilon": 2,
    "C": 5,
}


@dataclass(kw_only=True)
class DualObjective(Exercise):
    """A SymPy expression, or a function that builds one, with or without the term −bΣβᵢ.

    Forms are compared by their values at seeded points, so any rearrangement passes.
    """

    slack_reply: str

    def judge(self, given: Any) -> str | None:
        formula, with_b = _read(given), self.answer - b * sum(beta)
        general, one_sided = _cases(one_sided=False), _cases(one_sided=True)
        if _agree(formula, self.answer, general):
            return None
        if _agree(formula, with_b, general):
            return "The term in b vanishes under the dual's constraint Σβᵢ = 0."
        if _agree(formula, self.answer, one_sided) or _agree(formula, with_b, one_sided):
            return (
                "Your form takes one of αᵢ and αᵢ* to be 0 for each i. That can always be "
                "arranged at the optimum, so the maximum is the same."
            )
        for name, reply in (("xi", self.slack_reply), ("eta", "An η is left. Eliminate it too.")):
            moved = [{**case, name: 7, f"{name}_star": 9} for case in general[:4]]
            if not np.allclose(values_at(formula, general[:4]), values_at(formula, moved)):
                raise Wrong(reply)
        without_b = [{**case, "b": 0} for case in one_sided]
        if _agree(formula, self.answer, without_b):
            raise Wrong(B_TERM)
        for mistake in self.mistakes:
            if _agree(formula, mistake.answer, without_b):
                raise Wrong(mistake.reply)
        raise Wrong(self._locate(formula, without_b) + self._witness(formula))

    def _locate(self, formula: Any, cases: Sequence[Case]) -> str:
        """Name the first kind of term that is off, by switching on one kind at a time."""
        for on, kind in (("", "none of y, ε and K"), ("y", "y"), ("epsilon", "ε"), ("K", "K")):
            off = {name: 0 for name in ("y", "epsilon", "K") if name != on}
            if not _agree(formula, self.answer, [case | off for case in cases]):
                return f"Look again at the terms that contain {kind}."
        return "One of your terms mixes y, ε and K, which enter the Lagrangian separately."

    def _witness(self, formula: Any) -> str:
        if _agree(formula, self.answer, [_SMALL_CASE]):
            return ""
        (value,) = values_at(formula, [_SMALL_CASE])
        return f" At {describe(_SMALL_CASE)} your formula gives {value:.6g}, which is not right."


def _read(given: Any) -> Any:
    if inspect.isfunction(given):
        names = list(inspect.signature(given).parameters)
        if set(names) - set(_ARGUMENTS):
            raise Wrong(f"Your function's arguments must be among {', '.join(_ARGUMENTS)}.")
        arguments = {name: _ARGUMENTS[name] for name in names}
        try:
            given = returned(given, arguments)
        except Wrong as wrong:  # a list of every symbol would bury the cause
            raise Wrong(str(wrong).replace(f"For {describe(arguments)} your", "Your")) from None
    entries = list(leaves(given))
    if len(entries) != 1 or not isinstance(entries[0], sp.Expr):
        raise Unreadable(
            "Give one SymPy expression. Use @ for a product of vectors or matrices, and sum(...) "
            "to add up entries."
        )
    if strangers := sorted({s.name for s in entries[0].free_symbols} - set(_by_symbol({}))):
        raise Wrong(f"Use only the arguments {', '.join(_ARGUMENTS)}, not {strangers[0]}.")
    return entries[0]


def _cases(one_sided: bool) -> list[Case]:
    """If ``one_sided``, αᵢαᵢ* = 0 for each i, as at an optimum."""
    rng, cases = np.random.default_rng(0), []
    patterns = np.array([[1, 0, 1], [0, 1, 1], [0, 0, 1], [1, 0, 0]])
    # With large multipliers the dual is negative, and with small ones it takes the sign of yᵀβ.
    for above, size in itertools.product(patterns, (12, 0.02, 0.05)):
        case = {name: rng.uniform(0.5, 2, np.shape(value)) for name, value in _ARGUMENTS.items()}
        case["alpha"] *= size
        case["alpha_star"] *= size
        case["y"] *= rng.choice([-8, -1, 1, 8], 3)
        case["C"] *= rng.choice([0.1, 1, 20])
        case["epsilon"] *= rng.choice([0.1, 1, 20])
        case["b"] *= rng.choice([-1, 1])
        case["K"] *= rng.choice([-3, -1, 1, 3], (3, 3))
        case["K"] = case["K"] @ case["K"].T
        if one_sided:
            case["alpha"] *= above
            case["alpha_star"] *= 1 - above
        if size == 0.02:
            case["y"] = np.copysign(case["y"], case["alpha"] - case["alpha_star"]) * 100
        cases.append(case)
    return cases


def _by_symbol(case: Case) -> dict[str, float]:
    """The value of each symbol, by name. What the case leaves out is 0."""
    case = case | {"beta": np.subtract(case.get("alpha", 0), case.get("alpha_star", 0))}
    families = _ARGUMENTS | {"beta": sp.symarray("beta", 3)}
    return {
        symbol.name: float(value)
        for name, symbols in families.items()
        for symbol, value in np.broadcast(symbols, case.get(name, 0))
    }


def values_at(formula: Any, cases: Sequence[Case]) -> list[float]:
    return [
        real(
            formula.xreplace({s: sp.Float(at[s.name]) for s in formula.free_symbols}).doit(),
            "Your formula can give",
        )
        for at in map(_by_symbol, cases)
    ]


def _agree(first: Any, second: Any, cases: Sequence[Case]) -> bool:
    pairs = ((values_at(first, [case]), values_at(second, [case])) for case in cases)
    return all(np.allclose(*pair, rtol=1e-9, atol=1e-9) for pair in pairs)
