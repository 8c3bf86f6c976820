"""Inputs on which support vector solvers hang or go quietly wrong. Any unexpected warning fails."""

import warnings
from fractions import Fraction

import cvxpy as cp
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_breast_cancer
from sklearn.exceptions import ConvergenceWarning

from kernel_lib import RBF, SVC, SVR, KernelWarning, Linear, Polynomial

pytestmark = pytest.mark.filterwarnings("error")
every_solver = pytest.mark.parametrize("solver", ["auto", "smo", "cvxpy"])


def column(*values):
    return np.array(values, float)[:, None]


def noisy(n, d=2, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, d))
    return X, np.sign(X[:, 0] + rng.normal(size=n))


# Large offsets


@every_solver
@pytest.mark.parametrize("start", [0, 1.76e9, 1e15])
def test_gaussian_on_consecutive_timestamps(solver, start):
    # Alternating labels put every point on the margin, so one linear system gives β.
    t, y = np.arange(8.0), np.tile([-1.0, 1], 4)
    system = np.pad(np.exp(-(np.subtract.outer(t, t) ** 2)), (0, 1), constant_values=1)
    system[8, 8] = 0
    model = SVC(RBF(0.5**0.5), C=10.0, solver=solver).fit(column(*start + t), y)
    assert_allclose(model.dual_coef_, np.linalg.solve(system, [*y, 0])[:8], atol=1e-3)
    assert_allclose(model.decision_function(column(*start + t)), y, atol=1e-4)


@pytest.mark.parametrize("kernel", [Linear(), 3 * Linear(), Polynomial(1, 1e18)])
@pytest.mark.parametrize("start", [2e4, -1.76e9, 1e15])
def test_a_line_far_from_the_origin(kernel, start):
    X = column(*start + np.arange(6))
    model = SVC(kernel, C=10.0).fit(X, [0, 0, 0, 1, 1, 1])
    assert_allclose(model.decision_function(X), [-5, -3, -1, 1, 3, 5], atol=1e-12)
    assert model.intercept_ == pytest.approx(-2 * (start + 2.5))
    model = SVR(kernel, C=10.0, epsilon=0.5).fit(X, np.arange(6))
    assert_allclose(model.predict(X), 0.5 + 0.8 * np.arange(6), atol=1e-12)


@pytest.mark.parametrize("start", [10**k for k in range(1, 11)])
def test_a_quadratic_far_from_the_origin_is_right_or_says_so(start):
    # The middle pair are the support vectors, which gives f in exact fractions.
    x = [start + i for i in range(6)]
    g = [(x[3] * z + 1) ** 2 - (x[2] * z + 1) ** 2 for z in x]
    exact = [float(Fraction(2 * value - g[2] - g[3], g[3] - g[2])) for value in g]
    try:
        with warnings.catch_warnings(action="ignore", category=KernelWarning):
            model = SVC(Polynomial(2)).fit(column(*x), [0, 0, 0, 1, 1, 1])
    except (ConvergenceWarning, ValueError) as complaint:
        assert start > 1e5 and "Rounding error" in str(complaint)
    else:
        assert_allclose(model.decision_function(column(*x)), exact, rtol=0, atol=1e-3)


def test_targets_far_from_zero():
    X = column(0, 1, 2, 3, 4)
    model = SVR(Linear(), C=1, epsilon=0.5).fit(X, 1e15 + X[:, 0])
    assert_array_equal(model.predict(X) - 1e15, 0.5 + 0.75 * X[:, 0])


# Narrow number types


@pytest.mark.parametrize("dtype", [np.uint8, np.int16, np.float16, np.float32])
def test_narrow_types_give_the_model_of_their_values(dtype):
    rng = np.random.default_rng(0)
    X, y = rng.integers(256, size=(30, 3)).astype(float), rng.integers(256, size=30).astype(float)
    for model, target in [(SVR(RBF(80.0), C=50.0), y), (SVC(Polynomial(2), C=1e-7), y // 128)]:
        expected = model.fit(X, target).predict(X), model.dual_coef_
        model.fit(X.astype(dtype), target.astype(dtype))
        assert_array_equal(model.predict(X.astype(dtype)), expected[0])
        assert_array_equal(model.dual_coef_, expected[1])


# Extreme scales


@pytest.mark.parametrize("solver", ["auto", "cvxpy"])
@pytest.mark.parametrize("step", [10, 1e3, 1e5])
def test_alternating_labels_far_apart(solver, step):
    # The inner pair are at C, and the outer pair on the margin.
    X = step * column(0, 1, 2, 3)
    model = SVC(Linear(), solver=solver).fit(X, [0, 1, 0, 1])
    assert_allclose(model.decision_function(X), [-1, -1 / 3, 1 / 3, 1], atol=1e-4)


@pytest.mark.parametrize(("step", "C"), [(1e8, 1.0), (1e100, 1.0), (1.0, 1e18), (1.0, 1e308)])
def test_a_scale_that_double_precision_cannot_hold_says_so(step, C):
    with pytest.raises(
        (ConvergenceWarning, ValueError), match="Rounding error.*scale the inputs, lower C"
    ):
        SVC(Linear(), C=C).fit(step * column(0, 1, 2, 3), [0, 1, 0, 1])


@every_solver
def test_a_gram_matrix_of_rank_one_with_large_entries(solver):
    x = np.arange(-49_500.0, 50_000, 1000)
    model = SVC(Linear(), solver=solver).fit(column(*x), x > 0)
    assert_allclose(model.decision_function(column(*x)), x / 500, atol=1e-6)


@pytest.mark.parametrize("C", [1e9, 1e18, 1e300])
def test_a_huge_C_on_separable_data_is_the_hard_margin(C):
    X = 0.7 * column(-3, -1, 1, 5)
    assert_allclose(SVC(Linear(), C=C).fit(X, [0, 0, 1, 1]).decision_function(X), [-3, -1, 1, 5])


def test_a_tiny_model_keeps_its_sign():
    # Every multiplier is C, so w = Σyᵢxᵢ, and the boundary is midway between the outer points.
    X = 1e-30 * column(0, 1, 3, 4)
    f = SVC(Linear()).fit(X, [0, 0, 1, 1]).decision_function(X)
    assert_allclose(f, 6e-30 * (X[:, 0] - 2e-30))


@every_solver
@pytest.mark.parametrize(("unit", "C"), [(1e-4, 1.0), (1e-100, 1e-99), (1e100, 1e101)])
def test_the_flattest_line_in_the_tube_at_any_scale(solver, unit, C):
    X = column(0, 1, 2, 3, 4)
    model = SVR(Linear(), C=C, epsilon=unit / 10, solver=solver).fit(X, unit * X[:, 0])
    assert_allclose(model.predict(X) / unit, 0.1 + 0.95 * X[:, 0], atol=1e-6)


def test_one_wild_target_does_not_loosen_the_fit():
    X, y = noisy(80)
    mild, wild = (SVR(RBF(), 1, 0.1).fit(X, [top, *y[1:]]).predict(X) for top in (100, 1e15))
    assert_allclose(wild, mild, atol=1e-9)  # outside the tube, only the side matters


def test_unscaled_breast_cancer_matches_the_primal():
    X, y = load_breast_cancer(return_X_y=True)
    w, b = cp.Variable(30), cp.Variable()
    loss = cp.sum(cp.pos(1 - cp.multiply(2 * y - 1, X @ w + b)))
    best = cp.Problem(cp.Minimize(cp.sum_squares(w) / 2 + loss)).solve(cp.CLARABEL)
    model = SVC(Linear()).fit(X, y)
    assert model.certificate_.primal == pytest.approx(best, rel=1e-6)
    assert_allclose(model.decision_function(X), X @ w.value + b.value, atol=1e-3)


# Inseparable data, narrow margins and duplicates


@every_solver
def test_a_point_between_two_of_the_other_class_has_no_hard_margin(solver):
    with pytest.raises(ValueError, match="not (be )?separable.*finite C"):
        SVC(Linear(), C=np.inf, solver=solver, max_iter=1000).fit(column(0, 1, 2), [0, 1, 0])


@pytest.mark.parametrize("kernel", [Linear(), Polynomial(3), RBF()])
def test_thousands_of_overlapping_points_have_no_hard_margin(kernel):
    with pytest.raises(ValueError, match="not separable"):
        SVC(kernel, C=np.inf).fit(*noisy(3000))


@every_solver
@pytest.mark.parametrize("kernel", [Linear(), RBF(0.5**0.5)])
def test_one_point_with_both_labels_has_no_hard_margin(solver, kernel):
    with pytest.raises(ValueError, match="not (be )?separable"):
        SVC(kernel, C=np.inf, solver=solver, max_iter=1000).fit(column(-2, 0, 0, 2), [0, 0, 1, 1])


@pytest.mark.parametrize(("d", "sigma"), [(2, 0.1), (10, 0.8), (200, 5.0)])
def test_rounding_in_the_distances_does_not_part_twins(d, sigma):
    X = noisy(500, d)[0]
    with pytest.raises(ValueError, match="not separable"):
        SVC(RBF(sigma), C=np.inf).fit([*X, X[0]], [*(X[:, 0] > 0), X[0, 0] <= 0])


@pytest.mark.parametrize("Machine", [SVC, SVR])
def test_large_coefficients_do_not_magnify_rounding_in_the_distances(Machine):
    # Pairs with opposite labels, 1e-4 apart, on a wide grid. Each pair is a problem of its own,
    # with β = ±1 / (1 − k). Distances from a matrix product would put β out by 1e-5 of itself.
    grid = 8.0 * np.indices((6, 6, 6)).reshape(3, -1).T + 0.1
    X, y = np.vstack([grid, grid + [1e-4, 0, 0]]), np.repeat([-1.0, 1], 216)
    gaps = np.tile(X[216:, 0] - X[:216, 0], 2)
    model = Machine(RBF(), C=1e9, tol=1e-3, **({"epsilon": 0} if Machine is SVR else {})).fit(X, y)
    assert_allclose(model.dual_coef_, y / -np.expm1(-(gaps**2) / 2), rtol=1e-6)
    assert_allclose(getattr(model, "decision_function", model.predict)(X), y, atol=1e-6)


@every_solver
@pytest.mark.parametrize("unit", [1e-4, 1e-100, 1e100])
def test_a_margin_of_any_width_is_found(solver, unit):
    X = unit * column(-3, -1, 1, 5)
    model = SVC(Linear(), C=np.inf, solver=solver).fit(X, [0, 0, 1, 1])
    assert_allclose(model.decision_function(X), [-3, -1, 1, 5], atol=1e-6)


def test_a_thin_slot_between_thousands_of_points_is_found():
    X = noisy(3000)[0]
    X[:, 0] += 1e-5 * np.sign(X[:, 0])
    X[:4] = [[1e-5, 1], [1e-5, -1], [-1e-5, 1], [-1e-5, -1]]
    f = SVC(Linear(), C=np.inf).fit(X, X[:, 0] > 0).decision_function(X)
    assert_allclose(f, 1e5 * X[:, 0], rtol=1e-4)


@every_solver
def test_opposite_twins_cancel_under_a_soft_margin(solver):
    X = column(-2, 0, 0, 2)
    model = SVC(Linear(), solver=solver).fit(X, [0, 0, 1, 1])
    assert_allclose(model.dual_coef_, [-1 / 8, -1, 1, 1 / 8], atol=1e-9)
    assert_allclose(model.decision_function(X), X[:, 0] / 2, atol=1e-9)


@pytest.mark.parametrize("Machine", [SVC, SVR])
@pytest.mark.parametrize("kernel", [Linear(), RBF()])
def test_repeating_every_row_multiplies_C(Machine, kernel):
    X, y = noisy(50)
    once = Machine(kernel, C=50.0).fit(X, y)
    repeated = Machine(kernel, C=10.0).fit(X.repeat(5, axis=0), y.repeat(5))
    assert repeated.certificate_.primal == pytest.approx(once.certificate_.primal, rel=1e-10)
    assert repeated.intercept_ == pytest.approx(once.intercept_, abs=1e-8)


# No free support vector


@every_solver
def test_every_multiplier_at_C_gives_the_middle_intercept(solver):
    # w = C Σyᵢxᵢ = 0.09, and every point stays within the margin for −1 ≤ b ≤ 1 − 0.63.
    model = SVC(Linear(), C=0.01, solver=solver).fit(column(0, 1, 3, 7), [0, 0, 1, 1])
    assert_array_equal(model.dual_coef_, [-0.01, -0.01, 0.01, 0.01])
    assert model.intercept_ == pytest.approx((-1 + 0.37) / 2, abs=1e-12)


@every_solver
@pytest.mark.parametrize("y", [[0.6, 0.7, 0.6, 1.4], [1, 1, 1, 1]])
def test_targets_inside_the_tube_give_their_midrange(solver, y):
    model = SVR(RBF(), C=1, epsilon=0.5, solver=solver).fit(column(0, 1, 2, 3), y)
    assert model.support_.size == model.certificate_.gap == 0
    assert_allclose(model.predict(column(-9, 1)), 1, atol=1e-12)
