import pytest
from numpy.testing import assert_allclose

from kernel_lib import RBF, Linear
from kernel_lib.dual.auto import working_set
from kernel_lib.dual.solve import solve


@pytest.mark.parametrize("task", ["svc", "svr"])
@pytest.mark.parametrize(("kernel", "C"), [(RBF(0.7), 3.0), (Linear(), 1e3)])
@pytest.mark.parametrize("max_free", [20, 1000])
def test_small_blocks_reach_the_optimum(random_problem, monkeypatch, task, kernel, C, max_free):
    monkeypatch.setattr(working_set, "NEW_ROWS", 16)
    monkeypatch.setattr(working_set, "FEW_ROWS", 16)
    monkeypatch.setattr(working_set, "MAX_FREE", max_free)
    monkeypatch.setattr(working_set, "CHEAP_FREE", max_free // 2)
    problem, rounds = random_problem(2, task, kernel, C, n=200), []
    ours = solve(problem, "auto", 1e-9, tick=rounds.append).beta
    assert len(rounds) > 5
    theirs = solve(problem, "cvxpy", 1e-9).beta
    assert_allclose(ours, theirs, atol=1e-5 * C)
