"""Solve the problem by any of the three methods, and certify what comes back."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from kernel_lib._arrays import Array
from kernel_lib.dual import reference, smo
from kernel_lib.dual.auto import working_set
from kernel_lib.dual.certificate import Certificate, certificate_of
from kernel_lib.dual.intercept import intercept
from kernel_lib.dual.problem import Problem

SOLVERS = {
    "auto": working_set.solve_by_blocks,
    "smo": smo.solve_by_smo,
    "cvxpy": reference.solve_by_cvxpy,
}


class Solution(NamedTuple):
    beta: Array
    b: float
    certificate: Certificate
    steps: int
    K_beta: Array


def solve(
    problem: Problem,
    solver: str = "auto",
    tol: float = 1e-4,
    max_steps: int = 100_000,
    tick: Callable[[int], Any] = lambda steps: None,
) -> Solution:
    """Find β and b. ``tick`` hears of the steps as they are taken."""
    beta, steps = np.zeros(len(problem.y)), 0
    with np.errstate(over="ignore", invalid="ignore"):  # an overflow shows in the certificate
        for better, batch in SOLVERS[solver](problem, tol, max_steps):
            beta, steps = better, steps + batch
            tick(batch)
        beta = problem.settled(beta)
        K_beta = problem.K.times(beta)  # afresh, so that the certificate owes the solver nothing
        b = intercept(problem, K_beta)
        return Solution(beta, b, certificate_of(problem, beta, K_beta, b), steps, K_beta)
