from dataclasses import astuple

import numpy as np
import pytest

from kernel_lib.dual.certificate import certificate_of, is_solved
from kernel_lib.dual.gram import WholeGram
from kernel_lib.dual.problem import Problem


def values(problem, beta, b):
    return astuple(certificate_of(problem, np.array(beta), problem.K.K @ beta, b))


def test_the_values_meet_at_the_optimum(svr_by_hand):
    assert values(svr_by_hand, [-0.25, 0.25], 1.0) == (5 / 8, 5 / 8, 0)


def test_a_poor_beta_or_a_poor_intercept_opens_the_gap(svr_by_hand):
    assert values(svr_by_hand, [-0.125, 0.125], 1.0) == pytest.approx((21 / 32, 11 / 32, 10 / 21))
    assert values(svr_by_hand, [-0.25, 0.25], 3.0) == pytest.approx((7 / 8, 5 / 8, 2 / 7))


def test_a_hard_margin_is_priced_at_a_feasible_model():
    x = np.array([-1.0, 1])
    problem = Problem(WholeGram(np.outer(x, x)), x, np.array([-np.inf, 0]), np.array([0, np.inf]))
    assert values(problem, [-0.25, 0.25], 0.0) == (1 / 2, 3 / 8, 1 / 4)  # w = ½ must be doubled
    assert values(problem, [-0.25, 0.25], 0.6) == (np.inf, 3 / 8, np.inf)  # a point is misplaced


def test_only_the_optimum_counts_as_solved(svr_by_hand):
    for t, solved in [(0.0, False), (0.24, False), (0.25, True)]:
        beta = np.array([-t, t])
        assert is_solved(svr_by_hand, beta, svr_by_hand.y - svr_by_hand.K.K @ beta, 1e-4) is solved
