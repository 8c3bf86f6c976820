"""The proof that a fit is optimal: a primal value and a dual value that meet."""

import math
from dataclasses import dataclass

import numpy as np

from kernel_lib._arrays import Array
from kernel_lib.dual.intercept import intercept
from kernel_lib.dual.problem import Problem


@dataclass(frozen=True)
class Certificate:
    """dual ≤ the optimum ≤ primal, and gap = (primal − dual) / primal."""

    primal: float
    dual: float
    gap: float


def certificate_of(problem: Problem, beta: Array, K_beta: Array, b: float) -> Certificate:
    """Evaluate both objectives at the model f = Kβ + b."""
    if not problem.convex:  # without a feature map there is no primal
        return Certificate(math.nan, math.nan, math.nan)
    half_norm = float(beta @ K_beta) / 2
    dual = float(problem.y @ beta - problem.epsilon * np.abs(beta).sum()) - half_norm
    slack = problem.slack(problem.y - K_beta - b)
    if math.isinf(problem.C):  # f / min yᵢf(xᵢ) meets every constraint
        margin = 1 - float(slack.max())
        primal = half_norm / margin**2 if margin > 0 else math.inf
    else:
        # A row has slack only if |βᵢ| = Cᵢ. Where Cᵢ is above every |β|, a tiny slack is therefore
        # rounding error. Drop it, or a huge C would multiply it into a gap.
        slack[(np.abs(beta).max() < problem.prices) & (slack <= 4 * problem.rounding(beta))] = 0
        primal = half_norm + float(problem.prices @ slack)
    if primal == dual or not math.isfinite(primal):
        return Certificate(primal, dual, 0.0 if primal == dual else math.inf)
    return Certificate(primal, dual, abs(primal - dual) / max(abs(primal), abs(dual)))


def is_solved(problem: Problem, beta: Array, r: Array, tol: float) -> bool:
    """Whether a solver may stop. A small gap alone would pin f down only to about √tol."""
    violation, noise = problem.violation(beta, r), problem.rounding(beta)
    if not violation > noise / 32 or problem.is_unbounded(beta):  # no step can do better
        return True
    if violation > max(tol, noise):
        return False
    K_beta = problem.y - r
    return not certificate_of(problem, beta, K_beta, intercept(problem, K_beta)).gap > tol / 2
