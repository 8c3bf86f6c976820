import numpy as np
import pytest
from numpy.testing import assert_allclose

from kernel_lib import RBF, Linear
from kernel_lib.dual.auto.active_set import Face, active_set_steps
from kernel_lib.dual.solve import solve


def test_the_updated_factor_solves_the_same_system_as_a_fresh_solve(random_problem):
    K, rng = random_problem(0, "svr", RBF(0.5)).K.K, np.random.default_rng(0)
    face = Face(K, np.arange(8))
    for i in range(8, 60):
        face.release(i)
        face.hold(rng.integers(9))
        slope, ones = rng.normal(size=8), np.ones((8, 1))
        system = np.block([[K[np.ix_(face.rows, face.rows)], ones], [ones.T, 0]])
        assert_allclose(face.newton(slope), np.linalg.solve(system, [*slope, 0])[:8], atol=1e-10)


@pytest.mark.parametrize("task", ["svc", "svr"])
@pytest.mark.parametrize(("kernel", "C"), [(RBF(), 0.01), (RBF(), 10.0), (Linear(), 1e4)])
def test_it_reaches_the_optimum_unaided(random_problem, task, kernel, C):
    problem, ours = random_problem(1, task, kernel, C), np.zeros(60)
    assert active_set_steps(problem, ours, problem.y.copy(), 1e-10, 2000) < 2000
    theirs = solve(problem, "cvxpy", 1e-9).beta
    assert_allclose(ours, theirs, atol=1e-6 * C)
