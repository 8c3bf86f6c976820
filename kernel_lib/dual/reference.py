"""The reference solver: the problem as printed, handed to cvxpy."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from kernel_lib._arrays import Array
from kernel_lib.dual.certificate import is_solved
from kernel_lib.dual.problem import ROUNDOFF, Problem


def solve_by_cvxpy(problem: Problem, tol: float, max_steps: int) -> Iterator[tuple[Array, int]]:
    """After each attempt, yield the best β so far and the attempt's interior-point steps."""
    # Clarabel is sensitive to the unit of β. A narrow margin wants 1/K, a soft one wants C.
    # Asked for too many digits, it may overshoot and give none.
    natural = 1 / (float(problem.K.diagonal.mean()) or 1.0)
    box, least = problem.C if np.isfinite(problem.C) else natural, np.inf
    units = dict.fromkeys([min(box, natural), box, min(box, 1e4 * natural)])
    best = np.zeros(len(problem.y))
    for unit, accuracy in product(units, [1e-13, 1e-10]):
        found, steps = maximise(problem, unit, accuracy, min(max_steps, 200))
        if found is None:
            continue
        r = problem.y - problem.K.times(found)
        if problem.violation(found, r) < least:
            best, least = found, problem.violation(found, r)
        yield best, steps
        if is_solved(problem, found, r, tol):
            return
    if np.isinf(least):
        raise ValueError('cvxpy could not solve this. Scale the inputs, or use solver="auto".')


def maximise(
    problem: Problem, unit: float, accuracy: float, max_steps: int
) -> tuple[Array | None, int]:
    """Solve for v = β / unit."""
    import cvxpy as cp  # here, so that importing kernel_lib stays quick

    K = problem.K.block(np.arange(len(problem.y)))
    lower, upper = problem.lower / unit, problem.upper / unit
    below, above = np.isfinite(lower), np.isfinite(upper)

    v = cp.Variable(len(K))
    W = problem.y @ v - cp.quad_form(v, cp.psd_wrap(unit * (K + K.T) / 2)) / 2
    if problem.epsilon:
        W -= problem.epsilon * cp.norm1(v)
    constraints = [cp.sum(v) == 0, v[below] >= lower[below], v[above] <= upper[above]]
    programme = cp.Problem(cp.Maximize(W), constraints)

    # programme.solve(), step by step. That would warn of an inaccurate answer, which the
    # certificate judges, and no warning can be silenced in one thread alone.
    options = dict.fromkeys(["tol_gap_abs", "tol_gap_rel", "tol_feas"], accuracy)
    options["max_iter"] = max_steps
    data, chain, inverse = programme.get_problem_data(cp.CLARABEL, solver_opts=options)
    found = chain.invert(chain.solve_via_data(programme, data, solver_opts=options), inverse)
    if np.isinf(problem.C) and found.status in (cp.UNBOUNDED, cp.UNBOUNDED_INACCURATE):
        raise ValueError(
            "The classes are not separable: cvxpy finds the dual unbounded. Use a finite C."
        )
    if v.id not in found.primal_vars:
        return None, 0
    return snap(problem, unit * found.primal_vars[v.id]), int(found.attr["num_iters"])


def snap(problem: Problem, beta: Array) -> Array:
    """An interior-point method only nears the bounds. Land on them, and restore Σβ = 0."""
    if problem.violation(np.zeros_like(beta), problem.y) <= ROUNDOFF:
        return np.zeros_like(beta)
    beta = np.clip(beta, problem.lower, problem.upper)
    bound = problem.nearest_bound(beta)
    beta = np.where(np.abs(beta - bound) <= 1e-7 * np.abs(beta).max(), bound, beta)
    free = problem.free(beta)
    room = np.minimum(np.abs(beta[free]), problem.prices[free] - np.abs(beta[free]))
    beta[free] -= beta.sum() * (room / room.sum())
    return np.clip(beta, problem.lower, problem.upper)
