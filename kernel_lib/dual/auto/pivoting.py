"""A short cut for small problems: guess which coefficients are free, and mend the guess wholesale.

Go to the peak of W among the free coefficients, ignoring the box. Then hold all that have left
it, release those that would gain, and repeat. This is block principal pivoting. It usually ends
in a dozen steps where SMO takes thousands. It can cycle, so the other methods check its work.
"""

import numpy as np
from scipy.linalg.lapack import dposv

from kernel_lib._arrays import Array
from kernel_lib.dual.problem import ROUNDOFF, Problem

RELEASED = 96  # in one step; or half as many as are free, if that is more


def pivot(problem: Problem, beta: Array, r: Array, max_steps: int) -> tuple[Array, int]:
    """From a rough β and its residual r, a feasible β at or near the optimum, and the steps."""
    free, side, (rise, fall) = problem.free(beta), np.sign(beta), problem.slopes(beta, r)
    b, held, fewest, steps = (rise.max() + fall.min()) / 2, 0, len(beta), 0
    ridge, least_ridge = problem.K.diagonal.mean() * np.array([0.05, 1e-13])
    K, beta = problem.K.block(np.arange(len(beta))), beta.copy()
    spare = np.empty_like(K)  # fresh memory at each step would cost as much as the arithmetic
    for _ in range(max_steps):
        gain = np.maximum(rise - b, b - fall)
        gain[free] = 0
        new = np.flatnonzero(gain > problem.rounding(beta))
        changes, fewest = held + len(new), min(fewest, held + len(new))
        cycling = fewest < 16 and changes > 2 * fewest + 8
        if (not changes and ridge == least_ridge) or cycling or not len(free) + len(new):
            break
        if len(new) > (most := max(RELEASED, len(free) // 2)):
            new = new[np.argpartition(-gain[new], most)[:most]]
        side[new] = np.sign(np.where(beta[new] != 0, beta[new], rise[new] - b))
        free = np.concatenate([free, new])

        # While the guess is poor, a ridge keeps the step about as short as the box.
        ridge = max(gain.max() / problem.C, ridge / 4, least_ridge) if changes else least_ridge
        rows = K.take(free, axis=0, out=spare[: len(free)], mode="clip")
        H, up = rows.take(free, axis=1), side[free] > 0
        H.flat[:: len(H) + 1] += ridge
        right = np.array([(r - problem.epsilon * side)[free], np.ones(len(free))])
        _, solved, failed = dposv(H.T, right.T, lower=True, overwrite_a=True)
        if failed:
            break
        u, v = solved.T
        b = (beta.sum() + u.sum()) / v.sum()  # the one that makes Σβ = 0
        peak = beta[free] + u - b * v
        boxed = peak.clip(problem.lower[free] * ~up, problem.upper[free] * up)
        at_peak, r = r - np.array([peak - beta[free], boxed - beta[free]]) @ rows
        beta[free] = boxed
        rise, fall = problem.slopes(beta, at_peak)
        free, held, steps = free[boxed == peak], int((boxed != peak).sum()), steps + 1
    return balanced(problem, beta, r), steps


def balanced(problem: Problem, beta: Array, r: Array) -> Array:
    """Holding coefficients can leave Σβ off zero. Take the excess where it costs least."""
    (rise, fall), excess = problem.slopes(beta, r), beta.sum()
    if abs(excess) <= ROUNDOFF * np.abs(beta).sum():
        return beta
    order = np.argsort(fall if excess > 0 else -rise)
    room = np.abs((problem.lower if excess > 0 else problem.upper) - beta)[order]
    move = np.zeros_like(beta)
    move[order] = np.sign(excess) * np.clip(abs(excess) - (room.cumsum() - room), 0, room)
    return (beta - move).clip(problem.lower, problem.upper)
