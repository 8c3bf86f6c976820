"""The intercept b, which the dual does not give."""

import numpy as np

from kernel_lib._arrays import Array
from kernel_lib.dual.problem import Problem


def intercept(problem: Problem, K_beta: Array) -> float:
    """The b with the least loss for this w, or the midpoint if a whole interval ties.

    The loss is a weighted sum of hinges in b, some of which fall and some rise. It is least at
    the corner past which the rising hinges outweigh the falling ones. At the optimum this is the
    b of the KKT conditions, and it needs no free support vector.
    """
    falling, rising = np.flatnonzero(problem.upper > 0), np.flatnonzero(problem.lower < 0)
    rows = np.concatenate([falling, rising])
    rises = np.arange(len(rows)) >= len(falling)
    # A hinge has its corner at b = (y ± ε) − Kβ. Subtracting would round away a Kβ much smaller
    # than y, so keep both terms: Kβ breaks ties in the sort, and is subtracted last.
    edges, fitted = problem.y[rows] + problem.epsilon * (2 * rises - 1), K_beta[rows]
    order = np.lexsort((-fitted, edges - fitted))
    weights, rises = problem.weights[rows[order]], rises[order]
    up = np.cumsum(weights * rises)  # the two slopes just past each corner
    down = np.append(np.cumsum((weights * ~rises)[:0:-1])[::-1], 0.0)
    # Weights that tie on paper, such as 0.1 + 0.2 and 0.3, must tie here too.
    corners = order[[np.argmax(up >= down * (1 - 1e-11)), np.argmax(up > down * (1 + 1e-11))]]
    return float(edges[corners].mean() - fitted[corners].mean())
