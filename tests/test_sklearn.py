"""The four estimators inside scikit-learn's machinery."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import svm
from sklearn.base import clone, is_regressor
from sklearn.datasets import load_iris
from sklearn.metrics import adjusted_rand_score
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from kernel_lib import RBF, SVC, SVR, KernelFuzzyCMeans, KernelRidge, KernelWarning, Linear

IRIS = load_iris(as_frame=True)
X, SPECIES = IRIS.data, IRIS.target_names[IRIS.target]
ESTIMATORS = [SVC(), SVR(), KernelRidge(), KernelFuzzyCMeans(3, n_init=2, random_state=0)]
every_estimator = pytest.mark.parametrize("model", ESTIMATORS, ids=lambda m: type(m).__name__)


def target(model):
    return IRIS.target if is_regressor(model) else SPECIES


def scoring(model):
    return "adjusted_rand_score" if isinstance(model, KernelFuzzyCMeans) else None


# The checks fit small sets of noise, on which the warnings are deserved.
@pytest.mark.filterwarnings("ignore::kernel_lib.KernelWarning")
@parametrize_with_checks(
    [
        SVC(),
        SVC(class_weight="balanced"),
        SVR(),
        KernelRidge(),
        KernelRidge(Linear(), fit_intercept=True),
        KernelFuzzyCMeans(),
        KernelFuzzyCMeans(prototypes="feature", n_init=2),
    ]
)
def test_check_estimator(estimator, check):
    check(estimator)


@every_estimator
def test_a_pipeline_learns_iris_and_survives_pickling(model):
    pipeline = make_pipeline(StandardScaler(), clone(model).set_params(kernel__sigma=2.0))
    predicted = pipeline.fit(X, target(model)).predict(X)
    if scoring(model):
        assert adjusted_rand_score(SPECIES, predicted) > 0.6
    else:
        assert pipeline.score(X, target(model)) > 0.9
    assert_array_equal(pickle.loads(pickle.dumps(pipeline)).predict(X), predicted)


@every_estimator
def test_a_data_frame_is_its_values_and_swapped_columns_are_refused(model):
    on_frame, on_array = (clone(model).fit(data, target(model)) for data in (X, X.to_numpy()))
    assert_array_equal(on_frame.predict(X), on_array.predict(X.to_numpy()))
    with pytest.raises(ValueError, match="same order"):
        on_frame.predict(X[X.columns[::-1]])


def test_string_labels_come_back():
    assert SVC().fit(X, SPECIES).predict(X[::50]).tolist() == ["setosa", "versicolor", "virginica"]


@every_estimator
@pytest.mark.filterwarnings("ignore::kernel_lib.KernelWarning")
def test_a_parallel_search_over_sigma_scores_each_sigma(model):
    sigmas = [0.15, 0.6, 8.0]
    options = {"cv": KFold(3, shuffle=True, random_state=0), "scoring": scoring(model)}
    search = GridSearchCV(model, {"kernel__sigma": sigmas}, n_jobs=2, **options)
    scores = search.fit(X, target(model)).cv_results_["mean_test_score"]
    one_by_one = [clone(model).set_params(kernel=RBF(sigma)) for sigma in sigmas]
    expected = [cross_val_score(each, X, target(model), **options).mean() for each in one_by_one]
    assert len(set(scores)) == 3
    assert_allclose(scores, expected, rtol=1e-4)
    assert search.best_estimator_.kernel == RBF(sigmas[scores.argmax()])
    assert model.kernel == RBF("scale")


@every_estimator
def test_a_fitted_model_ignores_later_changes(model):
    data = X.to_numpy().copy()
    fitted = clone(model).fit(data, target(model))
    before = fitted.predict(X.to_numpy())
    data[:] = 0
    assert_array_equal(fitted.set_params(kernel__sigma=0.01).predict(X.to_numpy()), before)


@every_estimator
@pytest.mark.parametrize(("sigma", "fault"), [(1e-3, "identity"), (1e4, "constant")])
def test_a_degenerate_gram_matrix_warns(model, sigma, fault):
    with pytest.warns(KernelWarning) as caught:
        clone(model).set_params(kernel__sigma=sigma).fit(X, target(model))
    assert any(fault in str(w.message) and "try sigma=" in str(w.message) for w in caught)


@every_estimator
def test_narrow_types_give_the_same_model(model):
    pixels = np.round(X.to_numpy() * 30).astype(np.uint8)
    model = clone(model).set_params(kernel__sigma=30.0)
    narrow, wide = (clone(model).fit(data, target(model)) for data in (pixels, pixels / 1))
    assert_array_equal(narrow.predict(pixels), wide.predict(pixels / 1))


@every_estimator
def test_a_kernel_named_by_a_string_is_refused(model):
    with pytest.raises(ValueError, match="RBF"):
        clone(model).set_params(kernel="rbf").fit(X, target(model))


def test_the_differences_that_the_api_reference_lists():
    y, weights = IRIS.target.to_numpy(), 1.0 + (IRIS.target == 1)
    ours, peer = SVC(Linear()).fit(X, y), svm.SVC(kernel="linear", tol=1e-9).fit(X, y)
    assert_allclose(ours.intercept_, -peer.intercept_, atol=1e-3)
    assert_allclose(ours.coef_, -peer.coef_, atol=1e-3)
    assert (len(ours.dual_coef_), len(peer.dual_coef_)) == (3, 2)
    ours.fit(X, y == 1), peer.fit(X, y == 1)
    assert (ours.dual_coef_.ndim, peer.dual_coef_.ndim) == (1, 2)
    assert_array_equal(ours.support_, np.sort(peer.support_))
    assert not np.array_equal(ours.support_, peer.support_)
    assert_allclose(peer.set_params(class_weight="balanced").fit(X, y, weights).class_weight_, 1)
