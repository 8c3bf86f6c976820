"""A whole weight is that many copies of a row, in every solver and in the certificate."""

from dataclasses import astuple

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import kernel_ridge, svm
from sklearn.base import clone
from sklearn.datasets import load_iris
from sklearn.linear_model import Ridge
from sklearn.metrics import balanced_accuracy_score

from kernel_lib import RBF, SVC, SVR, Custom, KernelRidge, Linear, Polynomial

pytestmark = pytest.mark.filterwarnings("error")
RANDOM = np.random.default_rng(3)
X, NEW = RANDOM.normal(size=(90, 3)), RANDOM.normal(size=(20, 3))
X[1] = X[0]
T = np.sin(X[:, 0]) + X[:, 1] + RANDOM.normal(size=90) / 2
COUNTS, WEIGHTS = RANDOM.integers(0, 4, 90), RANDOM.lognormal(size=90)
every_estimator = pytest.mark.parametrize("model", [SVC(), SVR(), KernelRidge()], ids=repr)


def f(model):
    return getattr(model, "decision_function", model.predict)(NEW)


@pytest.mark.parametrize("solver", ["auto", "smo", "cvxpy"])
@pytest.mark.parametrize(("kernel", "C"), [(RBF(), 3.0), (Linear(), 1.0), (RBF(), 0.003)], ids=repr)
@pytest.mark.parametrize(
    ("Machine", "y"), [(SVC, T > 0), (SVC, np.digitize(T, [-0.5, 0.5])), (SVR, T)]
)
def test_a_machine_counts_a_row_as_often_as_its_weight(Machine, y, kernel, C, solver):
    weighted = Machine(kernel, C, solver=solver, tol=1e-7).fit(X, y, COUNTS)
    repeated = Machine(kernel, C).fit(X.repeat(COUNTS, 0), y.repeat(COUNTS))
    assert_allclose(f(weighted), f(repeated), atol=1e-5)
    assert_allclose(astuple(weighted.certificate_), astuple(repeated.certificate_), 1e-6, 1e-7)
    assert COUNTS[weighted.support_].all()
    assert_array_equal(weighted.support_vectors_, X[weighted.support_])


@pytest.mark.parametrize("kernel", [RBF(), Linear(), Polynomial(), RBF() + Linear()], ids=repr)
@pytest.mark.parametrize("intercept", [False, True])
def test_ridge_counts_a_row_as_often_as_its_weight(kernel, intercept):
    model, Y = KernelRidge(kernel, 0.3, intercept), np.c_[T, T**2]
    weighted = clone(model).fit(X, Y, COUNTS)
    assert_allclose(f(weighted), f(model.fit(X.repeat(COUNTS, 0), Y.repeat(COUNTS, 0))), atol=1e-9)
    residuals = Y - weighted.predict(X)
    assert_allclose(weighted.dual_coef_, COUNTS[:, None] * residuals / 0.3, atol=1e-9)


@pytest.mark.parametrize(
    ("ours", "peer", "y"),
    [
        (SVC(RBF(), class_weight={1: 4}), svm.SVC(gamma=0.5, class_weight={1: 4}, tol=1e-9), T > 0),
        (SVR(RBF(), 1, 0.1), svm.SVR(gamma=0.5, tol=1e-9), T),
        (KernelRidge(RBF(), 1, False), kernel_ridge.KernelRidge(kernel="rbf", gamma=0.5), T),
        (KernelRidge(Linear(), fit_intercept=True), Ridge(), T),
    ],
)
def test_fractional_weights_agree_with_scikit_learn(ours, peer, y):
    assert_allclose(f(ours.fit(X, y, WEIGHTS)), f(peer.fit(X, y, WEIGHTS)), atol=1e-5)


def test_weights_agree_with_scikit_learn_when_rows_of_the_gram_matrix_come_on_demand():
    random = np.random.default_rng(0)
    X, weights = random.normal(size=(1700, 3)), random.lognormal(size=1700)
    y = X[:, 0] + random.normal(size=1700) > 0
    peer = svm.SVC(gamma=0.5, tol=1e-8).fit(X, y, weights)
    assert_allclose(f(SVC(RBF()).fit(X, y, weights)), f(peer), atol=1e-4)


def test_the_certificate_prices_each_slack_by_its_weight():
    model, y = SVC(C=2.0).fit(X, T > 0, WEIGHTS), np.sign(T)
    norm = model.dual_coef_ @ model.kernel_(model.support_vectors_) @ model.dual_coef_
    slack = np.maximum(0, 1 - y * model.decision_function(X))
    assert model.certificate_.primal == pytest.approx(norm / 2 + 2 * WEIGHTS @ slack)
    assert model.certificate_.gap < 1e-10


def test_weights_that_tie_on_paper_give_the_middle_intercept():
    # All three are at their caps, so w = 0.3·3 − 0.2·1 = 0.7 C, and −1 ≤ b ≤ 1 − 3w.
    model = SVC(Linear(), C=0.01).fit([[0], [1], [3]], [0, 0, 1], [0.1, 0.2, 0.3])
    assert model.intercept_ == pytest.approx(-3 * 0.007 / 2)


@every_estimator
@pytest.mark.parametrize("scale", [1e-12, 1e12])
def test_only_the_weights_over_the_penalty_matter(model, scale):
    y, scaled = T > 0, {"lam": scale} if isinstance(model, KernelRidge) else {"C": 1 / scale}
    model = SVR(C=1.0) if isinstance(model, SVR) else model
    other = clone(model).set_params(**scaled).fit(X, y, WEIGHTS * scale)
    assert_allclose(f(other), f(clone(model).fit(X, y, WEIGHTS)), atol=1e-8)


@every_estimator
def test_a_weight_near_zero_is_nearly_a_dropped_row(model):
    faint = clone(model).fit(X, T > 0, COUNTS + 1e-30)
    assert_allclose(f(faint), f(clone(model).fit(X, T > 0, COUNTS)), atol=1e-8)


def test_balanced_weights_find_a_rare_class_that_no_C_can():
    random = np.random.default_rng(1)
    y, truth = np.arange(800) < 40, np.arange(4000) < 2000
    X, new = (random.normal(size=(len(t), 2)) + t[:, None] for t in (y, truth))
    for C in (0.01, 1, 100):
        assert not SVC(Linear(), C).fit(X, y).predict(new).any()
    found = SVC(Linear(), class_weight="balanced").fit(X, y).predict(new)
    assert balanced_accuracy_score(truth, found) == pytest.approx(0.76, abs=0.02)  # Φ(√2/2)


def test_balanced_counts_weighted_rows():
    y, model = np.digitize(T, [-1, 0, 1]), SVC(class_weight="balanced")
    weighted = clone(model).fit(X, y, COUNTS)
    assert_allclose(f(weighted), f(model.fit(X.repeat(COUNTS, 0), y.repeat(COUNTS))), atol=1e-8)


@pytest.mark.parametrize("kernel", [RBF(), Linear(), Custom(RBF(), vectorized=True)], ids=repr)
@pytest.mark.parametrize("gone", [[0], [1], [3], [0, 2]])
def test_a_class_without_weight_keeps_its_column_and_never_wins(kernel, gone):
    y = np.digitize(T, [-1, 0, 1])
    kept = ~np.isin(y, gone)
    model = SVC(kernel).fit(X, y, kept)
    assert model.classes_.tolist() == [0, 1, 2, 3]
    assert_array_equal(model.predict(X), SVC(kernel).fit(X[kept], y[kept]).predict(X))
    assert f(model)[:, gone].max() < np.delete(f(model), gone, axis=1).min()
    pairs = [pair for pair in model.estimators_ if np.isin(pair.classes_, gone).sum() == 1]
    assert pairs and not np.isin([pair.predict(NEW) for pair in pairs], gone).any()


@every_estimator
@pytest.mark.parametrize(
    ("weights", "cause"),
    [
        (np.r_[-1, WEIGHTS[1:]], "negative"),
        (np.r_[np.nan, WEIGHTS[1:]], "NaN"),
        (np.r_[np.inf, WEIGHTS[1:]], "finite"),
        (pd.array([None, *COUNTS[1:]], "Int64"), "missing"),
        (0 * WEIGHTS, "zero everywhere"),
        (WEIGHTS[1:], "each of 90 rows"),
    ],
)
def test_bad_weights_are_refused(model, weights, cause):
    with pytest.raises(ValueError, match=f"sample_weight.*{cause}"):
        model.fit(X, T > 0, weights)


@pytest.mark.parametrize(
    ("class_weight", "cause"),
    [
        ("balance", '"balanced" or a dict'),
        ({"Setosa": 2}, "names .'Setosa'., but the labels are .'setosa'"),
        ({"setosa": -1}, "negative"),
        ({"setosa": 0, "virginica": 0}, "only one class whose weight"),
    ],
)
def test_bad_class_weights_are_refused(class_weight, cause):
    iris = load_iris()
    with pytest.raises(ValueError, match=cause):
        SVC(class_weight=class_weight).fit(iris.data, iris.target_names[iris.target])
