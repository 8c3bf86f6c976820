"""With nothing set, a fit is a fair one, and the same in any units."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import svm
from sklearn.base import clone
from sklearn.datasets import load_diabetes, load_wine
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import ShuffleSplit, cross_val_score
from sklearn.preprocessing import scale

from kernel_lib import RBF, SVC, SVR, KernelFuzzyCMeans, KernelRidge, Linear

pytestmark = pytest.mark.filterwarnings("error")
RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(60, 3)) + 4 * (np.arange(60) % 2)[:, None]
T = np.sin(X[:, 0]) + RANDOM.normal(size=60) / 5
ESTIMATORS = [SVC(), SVR(), KernelRidge(), KernelFuzzyCMeans(random_state=0)]
every_estimator = pytest.mark.parametrize("model", ESTIMATORS, ids=lambda m: type(m).__name__)


def output(model, X):
    methods = ("decision_function", "predict_memberships", "predict")
    return next(getattr(model, name) for name in methods if hasattr(model, name))(X)


def test_the_rule_on_two_points():
    # The columns' variances are 9 and 16, and that of y is 25.
    model = SVR().fit([[0, 0], [6, 8]], [10, 20])
    assert (model.kernel_.sigma**2, model.C_, model.epsilon_) == pytest.approx((12.5, 5, 0.5))
    assert (model.kernel, model.C, model.epsilon) == (RBF("scale"), "scale", "scale")


def test_on_standardised_inputs_the_width_is_scikit_learns():
    ours, peer = SVC().fit(scale(X), T > 0), svm.SVC(tol=1e-9).fit(scale(X), T > 0)
    assert_allclose(output(ours, scale(X)), output(peer, scale(X)), atol=1e-5)


@every_estimator
@pytest.mark.parametrize(("unit", "origin"), [(1e-170, 0), (1e170, 0), (1e3, [5e6, -4e5, 0])])
def test_the_units_of_x_do_not_matter(model, unit, origin):
    moved = unit * X + origin
    expected = output(clone(model).fit(X, T > 0), X)
    assert_allclose(output(clone(model).fit(moved, T > 0), moved), expected, atol=1e-6)


@pytest.mark.parametrize("Model", [SVR, KernelRidge])
@pytest.mark.parametrize(("unit", "origin"), [(1e-100, 0), (1e100, 0), (-1e-3, 1e3)])
def test_the_units_of_y_do_not_matter(Model, unit, origin):
    found = Model().fit(X, unit * T + origin).predict(X)
    assert_allclose((found - origin) / unit, Model().fit(X, T).predict(X), atol=1e-6)


def test_weights_count_as_repeats_in_the_rule():
    counts = np.arange(60) % 4
    model = SVR().fit(X, T, counts)
    assert model.kernel_.sigma**2 == pytest.approx(X.repeat(counts, 0).var(axis=0).sum() / 2)
    assert pytest.approx(T.repeat(counts).std()) == model.C_


@pytest.mark.parametrize("Model", [SVR, KernelRidge])
def test_constant_targets_and_a_single_row_are_fitted(Model):
    assert_allclose(Model().fit(X, np.full(60, 0.1)).predict(X + 1), 0.1)
    assert_allclose(Model().fit(X[:1], [7.0]).predict(X), 7)


def test_a_width_inside_a_composite_is_set_and_a_given_one_is_kept():
    used = SVC(2 * RBF("scale") * RBF(3.0) + Linear()).fit([[0], [2]], [0, 1]).kernel_
    assert_allclose(used(X), (2 * RBF(0.5**0.5) * RBF(3.0) + Linear())(X))


@every_estimator
def test_each_fit_takes_its_own_width_and_a_stored_model_keeps_it(model):
    model = clone(model).fit(X, T > 0)
    first = pickle.loads(pickle.dumps(model)).kernel_.sigma
    assert model.fit(10 * X, T > 0).kernel_.sigma == pytest.approx(10 * first)
    assert model.set_params(kernel__sigma=20.0).fit(10 * X, T > 0).kernel_ == RBF(20.0)


def test_outside_an_estimator_there_is_no_width_to_take():
    assert RBF().sigma == 1
    with pytest.raises(ValueError, match="kernel_"):
        RBF("scale")(X)
    with pytest.raises(ValueError, match='"scale"'):
        RBF("auto")


@pytest.mark.parametrize(
    ("model", "baseline", "load"),
    [
        (SVC(), LogisticRegression(), load_wine),
        (SVR(), LinearRegression(), load_diabetes),
        (KernelRidge(), LinearRegression(), load_diabetes),
    ],
)
def test_a_first_fit_is_near_a_linear_model_on_data_that_suit_one(model, baseline, load):
    X, y = load(return_X_y=True)
    splits = ShuffleSplit(10, test_size=0.25, random_state=0)
    ours, theirs = (cross_val_score(m, scale(X), y, cv=splits).mean() for m in (model, baseline))
    assert ours > theirs - 0.05
