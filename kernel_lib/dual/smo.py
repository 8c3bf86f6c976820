"""Sequential minimal optimisation: improve two coefficients at a time."""

from collections.abc import Iterator

import numpy as np

from kernel_lib._arrays import Array
from kernel_lib.dual.certificate import is_solved
from kernel_lib.dual.problem import ROUNDOFF, Problem


def solve_by_smo(problem: Problem, tol: float, max_steps: int) -> Iterator[tuple[Array, int]]:
    """Start from zero, and yield each better β with the number of steps that it took."""
    beta, r = np.zeros(len(problem.y)), problem.y.copy()
    while max_steps > 0 and not is_solved(problem, beta, r, tol):
        target = problem.violation(beta, r) / 2
        steps = smo_steps(problem, beta, r, target, min(max_steps, 1000))
        max_steps -= max(steps, 1)
        yield beta.copy(), steps


def smo_steps(problem: Problem, beta: Array, r: Array, target: float, max_steps: int) -> int:
    """Move weight from βⱼ to βᵢ, which keeps Σβ = 0, until no pair gains more than ``target``."""
    K, lower, upper, epsilon = problem.K, problem.lower, problem.upper, problem.epsilon
    rise, fall = problem.slopes(beta, np.zeros_like(r))  # the slopes less r: only two change a step
    flat = max(ROUNDOFF * np.abs(K.diagonal).max(), 1e-290)  # between equal points it is 0
    for step in range(max_steps):
        i = (r + rise).argmax()
        gain = r[i] + rise[i] - (r + fall)
        if gain[gain.argmax()] <= target:
            return step

        # A move of t adds gain·t − curvature·t²/2 to W. Take the partner with the highest peak.
        K_i = K.row(int(i))
        curvature = np.maximum(K_i[i] + K.diagonal - 2 * K_i, flat)
        j = (gain / np.sqrt(curvature)).argmax()

        # Stop at the peak, at the box, or at zero, where |β| has its corner.
        ceiling = 0.0 if beta[i] < 0 else upper[i]
        floor = 0.0 if beta[j] > 0 else lower[j]
        t = min(gain[j] / curvature[j], ceiling - beta[i], beta[j] - floor)
        beta[i] = ceiling if t == ceiling - beta[i] else beta[i] + t
        beta[j] = floor if t == beta[j] - floor else beta[j] - t

        r -= t * (K_i - K.row(int(j)))
        for k in (i, j):
            rise[k] = -np.inf if beta[k] >= upper[k] else epsilon if beta[k] < 0 else -epsilon
            fall[k] = np.inf if beta[k] <= lower[k] else -epsilon if beta[k] > 0 else epsilon
    return max_steps
