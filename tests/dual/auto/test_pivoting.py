import numpy as np
import pytest
from numpy.testing import assert_allclose

from kernel_lib import RBF, Linear
from kernel_lib.dual.auto.pivoting import pivot
from kernel_lib.dual.smo import smo_steps
from kernel_lib.dual.solve import solve


def pivoted(problem, max_steps):
    beta, r = np.zeros(len(problem.y)), problem.y.copy()
    smo_steps(problem, beta, r, 0.0, 30)
    return pivot(problem, beta, r, max_steps)


@pytest.mark.parametrize("task", ["svc", "svr"])
@pytest.mark.parametrize("C", [1.0, 100.0])
def test_a_few_pivots_reach_the_optimum(random_problem, task, C):
    problem = random_problem(0, task, RBF(1.0), C, n=150)
    beta, steps = pivoted(problem, 30)
    assert steps < 20
    assert_allclose(beta, solve(problem, "cvxpy", 1e-9).beta, atol=1e-5 * C)


@pytest.mark.parametrize("task", ["svc", "svr"])
@pytest.mark.parametrize("max_steps", [1, 3, 30])
def test_wherever_it_stops_beta_is_feasible(random_problem, task, max_steps):
    problem = random_problem(0, task, Linear(), 100.0, n=150)  # low rank makes it cycle
    beta, _ = pivoted(problem, max_steps)
    assert abs(beta.sum()) < 1e-10
    assert np.all((problem.lower <= beta) & (beta <= problem.upper))
