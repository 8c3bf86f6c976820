"""The default solver: solve for a block of coefficients at a time.

Each round takes the free coefficients and the worst violators, improves them on their own small
Gram matrix, then updates every residual from one block of rows of K. SMO does the rough work.
The active-set method finishes it exactly, and takes over wherever SMO crawls. A small problem
is first tried by pivoting, which usually leaves them nothing to do.
"""

from collections.abc import Iterator

import numpy as np

from kernel_lib._arrays import Array, Indices
from kernel_lib.dual.auto.active_set import active_set_steps
from kernel_lib.dual.auto.pivoting import pivot
from kernel_lib.dual.certificate import is_solved
from kernel_lib.dual.problem import Problem
from kernel_lib.dual.smo import smo_steps

NEW_ROWS = 256
FEW_ROWS = 1200  # up to here it is quicker to work on all rows than on a copy of some
MAX_FREE = 2500  # in one working set, whose Gram matrix is held whole
CHEAP_FREE = 500  # up to here an exact finish costs less than the last digits by SMO


def solve_by_blocks(problem: Problem, tol: float, max_steps: int) -> Iterator[tuple[Array, int]]:
    """Start from zero, and yield each better β with the number of steps that it took."""
    beta, r, steps = head_start(problem, max_steps)
    max_steps, crawling, stalls = max_steps - steps, False, 0
    yield beta, steps
    while max_steps > 0 and stalls < 4:
        violation, n_free = problem.violation(beta, r), len(problem.free(beta))
        cheap = problem.convex and n_free <= CHEAP_FREE
        inexact = violation > problem.rounding(beta)
        worth_finishing = cheap and inexact and violation > 1e-12 and not problem.is_unbounded(beta)
        if not worth_finishing and is_solved(problem, beta, r, tol):
            return

        rows = np.arange(len(beta)) if len(beta) <= FEW_ROWS else working_set(problem, beta, r)
        part, new, budget = problem.restricted(rows), beta[rows], min(max_steps, 4 * len(rows))
        if (cheap and violation < 0.2) or (crawling and n_free <= MAX_FREE):
            target = min(problem.rounding(beta), violation / 8)
            steps = active_set_steps(part, new, r[rows], target, budget)
        else:
            steps = smo_steps(part, new, r[rows], violation / 5, budget)
            crawling |= problem.convex and steps == budget

        old, old_r, beta = beta, r, beta.copy()
        beta[rows] = np.clip(new, part.lower, part.upper)
        r = r - problem.K.times(beta - old)
        gain = problem.gain(old, old_r, beta, r)
        if not (inexact and gain > 0):  # recompute r, since updates gather rounding error
            r, stalls = problem.y - problem.K.times(beta), stalls + 1
        max_steps -= max(steps, 1)
        yield beta, steps


def head_start(problem: Problem, max_steps: int) -> tuple[Array, Array, int]:
    """β, r and the steps taken: a few of SMO, to find the likely support vectors, then pivots."""
    n, reach = len(problem.y), problem.C * float(problem.K.diagonal.mean())
    beta, r = np.zeros(n), problem.y.copy()
    # Pivots are as long as the box, so they lose digits where it is huge.
    if not (problem.convex and 50 <= n <= FEW_ROWS and 1e-8 < reach < 1e6 and max_steps > n):
        return beta, r, 0
    steps = smo_steps(problem, beta, r, problem.violation(beta, r) / 5, n // 4)
    new, pivots = pivot(problem, beta, r, 30)
    new_r = problem.y - problem.K.times(new)
    if problem.gain(beta, r, new, new_r) > 0:
        beta, r = new, new_r
    return beta, r, steps + pivots


def working_set(problem: Problem, beta: Array, r: Array) -> Indices:
    """The free rows, those that most want to rise or to fall, and a spread of the others."""
    rise, fall = problem.slopes(beta, r)
    free = problem.free(beta)
    if len(free) > MAX_FREE:  # keep those that disagree most about b
        free = free[np.argsort(rise[free])[np.r_[: MAX_FREE // 2, -MAX_FREE // 2 : 0]]]
    half = min(max(NEW_ROWS, len(free) // 2), 2 * NEW_ROWS) // 2
    if len(beta) <= len(free) + 2 * half:
        return np.arange(len(beta))
    chosen = np.zeros(len(beta), bool)
    chosen[free] = True
    b = rise[free].mean() if len(free) else (rise.max() + fall.min()) / 2
    for gain in (rise - b, b - fall):
        gain[free] = -np.inf
        chosen[np.argpartition(-gain, half)[:half]] = True
        # The worst violators lie close together, and alone they would make f swing about.
        violators = np.flatnonzero(gain > 0)
        chosen[violators[:: 1 + len(violators) // half]] = True
    return np.flatnonzero(chosen)
