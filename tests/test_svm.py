from itertools import combinations

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import svm
from sklearn.datasets import load_breast_cancer, load_digits, load_iris, make_moons
from sklearn.preprocessing import scale

from kernel_lib import RBF, SVC, Linear, Polynomial

SOLVERS = ["auto", "smo", "cvxpy"]
MOONS = make_moons(120, noise=0.3, random_state=0)


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize(
    ("kernel", "settings"),
    [
        (RBF(0.5), {"gamma": 2}),
        (Linear(), {"kernel": "linear"}),
        (Polynomial(3, 1.0), {"kernel": "poly", "degree": 3, "gamma": 1, "coef0": 1}),
    ],
)
def test_it_agrees_with_scikit_learn(solver, kernel, settings):
    X, y = MOONS
    ours = SVC(kernel, C=2.0, solver=solver).fit(X, y)
    peer = svm.SVC(C=2.0, tol=1e-9, **settings).fit(X, y)
    assert_allclose(ours.decision_function(X + 0.1), peer.decision_function(X + 0.1), atol=1e-3)
    assert_array_equal(ours.support_, np.sort(peer.support_))
    assert ours.intercept_ == pytest.approx(peer.intercept_[0], abs=1e-3)


def test_it_agrees_with_scikit_learn_when_rows_of_the_gram_matrix_come_on_demand():
    X, y = make_moons(2500, noise=0.3, random_state=0)
    ours, peer = SVC(RBF(0.5)).fit(X, y), svm.SVC(gamma=2, tol=1e-7).fit(X, y)
    assert_allclose(ours.decision_function(X), peer.decision_function(X), atol=1e-4)


@pytest.mark.parametrize("kernel", [RBF(), Linear(), Polynomial(1, 5.0), 2 * Linear() + RBF()])
def test_the_attributes_are_the_model(kernel):
    X, y = MOONS[0] + 3, MOONS[1]
    model = SVC(kernel).fit(X, y)
    f = kernel(X, X[model.support_]) @ model.dual_coef_ + model.intercept_
    assert_allclose(model.decision_function(X), f, atol=1e-10)
    assert_array_equal(model.support_vectors_, X[model.support_])
    assert_array_equal(np.sign(model.dual_coef_), 2 * y[model.support_] - 1)
    assert type(model.intercept_) is float


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("max_iter", [5, None])
def test_the_certificate_is_that_of_the_returned_model(max_iter):
    X, y = MOONS
    model = SVC(RBF(), C=3.0, max_iter=max_iter).fit(X, y)
    beta = model.dual_coef_
    half_norm = beta @ RBF()(model.support_vectors_) @ beta / 2
    primal = half_norm + 3 * np.maximum(0, 1 - (2 * y - 1) * model.decision_function(X)).sum()
    dual = np.abs(beta).sum() - half_norm
    found = model.certificate_
    assert (found.primal, found.dual) == pytest.approx((primal, dual), rel=1e-12)
    assert found.gap == pytest.approx(1 - dual / primal, abs=1e-12)


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("tol", [1e-4, 1e-8])
def test_the_gap_meets_tol(solver, tol):
    X, y = load_breast_cancer(return_X_y=True)
    assert SVC(RBF(4.0), solver=solver, tol=tol).fit(scale(X[::2]), y[::2]).certificate_.gap <= tol


def test_a_point_on_the_margin_need_not_be_a_support_vector():
    model = SVC(Linear(), C=np.inf).fit([[0, 0], [2, 0], [2, 1]], [-1, 1, 1])
    assert_array_equal(model.support_, [0, 1])
    assert_allclose(model.dual_coef_, [-0.5, 0.5])


@pytest.mark.parametrize(("load", "sigma"), [(load_iris, 1.0), (load_digits, 25.0)])
def test_many_classes_vote_as_in_scikit_learn(load, sigma):
    X, y = load(return_X_y=True)
    ours = SVC(RBF(sigma)).fit(X[::2], y[::2])
    peer = svm.SVC(gamma=0.5 / sigma**2, tol=1e-8, break_ties=True).fit(X[::2], y[::2])
    assert_allclose(ours.decision_function(X[1::2]), peer.decision_function(X[1::2]), atol=1e-4)
    assert_array_equal(ours.predict(X[1::2]), peer.predict(X[1::2]))


@pytest.mark.parametrize("kernel", [RBF(), Linear()])
def test_each_pairwise_model_is_the_fit_to_its_two_classes(kernel):
    X, y = load_iris(return_X_y=True)
    y = np.array(["c", "a", "b"])[y]
    model = SVC(kernel).fit(X, y)
    for pair, member in zip(combinations("abc", 2), model.estimators_, strict=True):
        alone = SVC(kernel).fit(X[np.isin(y, pair)], y[np.isin(y, pair)])
        assert tuple(member.classes_) == pair
        assert_allclose(member.decision_function(X), alone.decision_function(X), atol=1e-9)
        assert_array_equal(member.support_vectors_, X[member.support_])
        assert member.intercept_ == pytest.approx(alone.intercept_)
        assert member.certificate_.dual == pytest.approx(alone.certificate_.dual)
    certificates = [member.certificate_ for member in model.estimators_]
    assert model.certificate_.primal == pytest.approx(sum(c.primal for c in certificates))
    assert model.certificate_.gap == max(c.gap for c in certificates)


def test_words_for_labels_come_back_as_words():
    model = SVC(Linear()).fit([[-2], [-1], [1], [2]], ["oak", "oak", "ash", "ash"])
    assert model.predict([[-3], [3]]).tolist() == ["oak", "ash"]


def test_one_class_is_refused():
    with pytest.raises(ValueError, match="two classes"):
        SVC().fit([[0], [1]], [7, 7])
