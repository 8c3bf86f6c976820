"""The intercept b, which the dual does not give."""

import numpy as np

from kernel_lib._arrays import Array
from kernel_lib.dual.problem import Problem


def intercept(problem: Problem, K_beta: Array) -> float:
    """The b with the least loss for this w, or the midpoint if a whole interval ties.

    The loss is a sum of hinges in b. Its slope starts at minus the number of hinges that fall,
    and grows by one at each corner, so the least loss lies between two neighbouring corners.
    At the optimum this is the b of the KKT conditions, and it needs no free support vector.
    """
    falls, rises = problem.upper > 0, problem.lower < 0
    edges = np.concatenate([problem.y[falls] - problem.epsilon, problem.y[rises] + problem.epsilon])
    fitted = np.concatenate([K_beta[falls], K_beta[rises]])
    # The two terms stay apart, so that a tiny Kβ is not lost beside y.
    corners = np.lexsort((-fitted, edges - fitted))[falls.sum() - 1 :][:2]
    return float(edges[corners].mean() - fitted[corners].mean())
