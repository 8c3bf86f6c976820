"""Seeded properties: a change to the problem changes the model only as the mathematics says."""

import cvxpy as cp
import numpy as np
import pytest
from numpy.testing import assert_allclose

from kernel_lib import RBF, SVC, SVR, Linear, Polynomial
from kernel_lib.feature_maps import polynomial_features

pytestmark = [
    pytest.mark.filterwarnings("error"),
    pytest.mark.parametrize("Machine", [SVC, SVR]),
    pytest.mark.parametrize("seed", range(6)),
]


def draw(Machine, seed):
    """Points on a binary grid, so that shifts are exact, with some repeated; targets; and C."""
    rng = np.random.default_rng(seed)
    X = np.round(16 * rng.normal(size=(rng.integers(20, 120), rng.integers(1, 4)))) / 16
    y = X[:, 0] + rng.normal(size=len(X)) / 2
    return X, np.sign(y) if Machine is SVC else y, 10.0 ** (seed - 2)


def f(model, X, y):
    return getattr(model.fit(X, y), "decision_function", model.predict)(X)


def test_row_order_does_not_matter(Machine, seed):
    X, y, C = draw(Machine, seed)
    order, model = np.random.default_rng(seed).permutation(len(X)), Machine(C=C)
    assert_allclose(f(model, X[order], y[order]), f(model, X, y)[order], atol=1e-7)


@pytest.mark.parametrize("kernel", [RBF(), Linear(), RBF() * RBF(2.0) + 0.5 * Linear()])
def test_a_shift_of_the_inputs_does_not_matter(Machine, seed, kernel):
    X, y, C = draw(Machine, seed)
    model = Machine(kernel, C=C)
    assert_allclose(f(model, X + 2.0**40, y), f(model, X, y), atol=1e-7)


def test_negated_targets_negate_the_model(Machine, seed):
    X, y, C = draw(Machine, seed)
    assert_allclose(f(Machine(C=C), X, -y), -f(Machine(C=C), X, y), atol=1e-7)


@pytest.mark.parametrize("s", [1e-40, 7.0, 1e40])
def test_a_rescaled_problem_has_the_same_model(Machine, seed, s):
    X, y, C = draw(Machine, seed)
    gaussian, linear = f(Machine(RBF(), C=C), X, y), f(Machine(Linear(), C=C), X, y)
    assert_allclose(f(Machine(RBF(s), C=C), s * X, y), gaussian, atol=1e-7)
    assert_allclose(f(Machine(s * RBF(), C=C / s), X, y), gaussian, atol=1e-7)
    assert_allclose(f(Machine(Linear(), C=C / s**2), s * X, y), linear, atol=1e-7)
    if Machine is SVR:
        assert_allclose(f(SVR(RBF(), s * C, s * y.std() / 10), X, s * y) / s, gaussian, atol=1e-7)


def test_the_optimum_is_that_of_the_primal_in_explicit_features(Machine, seed):
    X, y, C = draw(Machine, seed)
    features = polynomial_features(X, 2, 1.0)
    w = cp.Variable(features.shape[1])
    fitted = features @ w + cp.Variable()
    excess = 1 - cp.multiply(y, fitted) if Machine is SVC else cp.abs(y - fitted) - y.std() / 10
    primal = cp.Problem(cp.Minimize(cp.sum_squares(w) / 2 + C * cp.sum(cp.pos(excess))))
    best = primal.solve(cp.CLARABEL)
    found = Machine(Polynomial(2, 1.0), C=C).fit(X, y).certificate_
    assert (found.primal, found.dual) == pytest.approx((best, best), rel=1e-6)
