import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import svm
from sklearn.datasets import load_diabetes, make_friedman1
from sklearn.preprocessing import scale

from kernel_lib import RBF, SVR, Linear, Polynomial, datasets
from kernel_lib.dual.auto.working_set import CHEAP_FREE

X, Y = make_friedman1(100, 5, noise=1.0, random_state=0)


@pytest.mark.parametrize("solver", ["auto", "smo", "cvxpy"])
@pytest.mark.parametrize("epsilon", [0.0, 1.5])
@pytest.mark.parametrize(
    ("kernel", "settings"),
    [
        (RBF(0.5), {"gamma": 2}),
        (Linear(), {"kernel": "linear"}),
        (Polynomial(2, 1.0), {"kernel": "poly", "degree": 2, "gamma": 1, "coef0": 1}),
    ],
)
def test_it_agrees_with_scikit_learn(solver, epsilon, kernel, settings):
    ours = SVR(kernel, C=5.0, epsilon=epsilon, solver=solver).fit(X, Y)
    peer = svm.SVR(C=5.0, epsilon=epsilon, tol=1e-9, **settings).fit(X, Y)
    assert_allclose(ours.predict(X + 0.05), peer.predict(X + 0.05), atol=1e-3)
    assert_array_equal(ours.support_, peer.support_)
    assert ours.intercept_ == pytest.approx(peer.intercept_[0], abs=1e-3)


@pytest.mark.parametrize("tol", [1e-4, 1e-8])
def test_it_agrees_with_scikit_learn_with_many_free_vectors(tol):
    X, y = make_friedman1(1800, 5, noise=1.0, random_state=0)
    ours = SVR(RBF(0.25), C=10.0, epsilon=0.1, tol=tol).fit(X, y)
    assert np.sum(np.abs(ours.dual_coef_) < 10) > CHEAP_FREE  # too many for the exact finish
    assert ours.certificate_.gap <= tol
    assert_allclose(
        ours.predict(X), svm.SVR(gamma=8, C=10, tol=1e-7).fit(X, y).predict(X), atol=1e-3
    )


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("max_iter", [5, None])
def test_the_certificate_is_that_of_the_returned_model(max_iter):
    X, y = load_diabetes(return_X_y=True)
    model = SVR(RBF(0.2), C=50.0, epsilon=10.0, max_iter=max_iter).fit(X, y)
    beta, f = model.dual_coef_, model.predict(X)
    assert_allclose(f, RBF(0.2)(X, model.support_vectors_) @ beta + model.intercept_)
    half_norm = beta @ RBF(0.2)(model.support_vectors_) @ beta / 2
    primal = half_norm + 50 * np.maximum(0, np.abs(y - f) - 10).sum()
    dual = y[model.support_] @ beta - 10 * np.abs(beta).sum() - half_norm
    found = model.certificate_
    assert (found.primal, found.dual) == pytest.approx((primal, dual), rel=1e-12)
    assert found.gap == pytest.approx(1 - dual / primal, abs=1e-12)


def test_the_tube_sorts_the_points():
    model = SVR(RBF(0.5), C=5.0, epsilon=1.0).fit(X, Y)
    beta, error = np.zeros(100), Y - model.predict(X)
    beta[model.support_] = model.dual_coef_
    inside, outside = np.abs(error) < 1 - 1e-9, np.abs(error) > 1 + 1e-9
    assert min(inside.sum(), outside.sum(), (~inside & ~outside).sum()) > 5
    assert_array_equal(beta[inside], 0)
    assert_array_equal(beta[outside], 5 * np.sign(error[outside]))


@pytest.mark.parametrize(
    ("name", "value"), [("C", np.inf), ("epsilon", -0.1), ("epsilon", np.nan), ("epsilon", np.inf)]
)
def test_bad_parameters_are_named(name, value):
    with pytest.raises(ValueError, match=f"{name} must be"):
        SVR(**{name: value}).fit(X, Y)


@pytest.mark.parametrize("n", range(201, 260, 8))
def test_rounding_error_makes_no_support_vector(n):
    # In grams, C = 1 puts nearly every βᵢ on the box, and the last step ends on two bounds at once.
    birds = datasets.penguins().sample(n, random_state=n)
    X = scale(birds[["bill_length_mm", "bill_depth_mm", "flipper_length_mm"]])
    y = birds["body_mass_g"].to_numpy()
    peer = svm.SVR(gamma=1 / 8, tol=1e-9).fit(X, y)
    for seed in range(10):
        order = np.random.default_rng(seed).permutation(n)
        ours = SVR(RBF(2.0), C=1, epsilon=0.1).fit(X[order], y[order])
        assert_array_equal(np.sort(order[ours.support_]), peer.support_)
