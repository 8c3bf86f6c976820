"""What one estimator refuses or protects, all do."""

import warnings

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.base import clone
from sklearn.datasets import make_blobs
from sklearn.exceptions import NotFittedError
from sklearn.feature_selection import RFE
from sklearn.linear_model import Ridge
from sklearn.preprocessing import OneHotEncoder

from kernel_lib import (
    RBF,
    SVC,
    SVR,
    Custom,
    KernelFuzzyCMeans,
    KernelRidge,
    KernelWarning,
    Linear,
    Polynomial,
)

pytestmark = pytest.mark.filterwarnings("error")
X, Y = make_blobs(40, centers=[[0, 3], [3, 0]], cluster_std=0.6, random_state=0)
ESTIMATORS = [SVC(), SVR(), KernelRidge(), KernelFuzzyCMeans(prototypes="feature", random_state=0)]
every_estimator = pytest.mark.parametrize("model", ESTIMATORS, ids=lambda m: type(m).__name__)
supervised = pytest.mark.parametrize("model", ESTIMATORS[:3], ids=repr)


@every_estimator
@pytest.mark.parametrize("fault", ["refused", "interrupted", "warned"])
def test_a_fit_that_fails_leaves_the_old_model_whole_or_none(model, fault, ctrl_c):
    kernel, error = {
        "refused": ("rbf", ValueError),
        "interrupted": (Custom(ctrl_c), KeyboardInterrupt),
        "warned": (RBF(1e-4), KernelWarning),
    }[fault]
    fitted, fresh = clone(model).fit(X, Y), clone(model)
    before, answers = dict(vars(fitted)), fitted.predict(X)
    for each in (fitted, fresh):
        with pytest.raises(error):
            each.set_params(kernel=kernel).fit(pd.DataFrame(np.c_[X, X], columns=[*"abcd"]), Y + 7)
    assert {name for name, value in vars(fitted).items() if value is not before[name]} == {"kernel"}
    assert_array_equal(fitted.predict(X), answers)
    with pytest.raises(NotFittedError):
        fresh.predict(X)


def cosine(X, Z):
    X /= np.linalg.norm(X, axis=-1, keepdims=True)
    Z /= np.linalg.norm(Z, axis=-1, keepdims=True)
    return X @ Z.T


@every_estimator
@pytest.mark.parametrize(
    "kernel", [Custom(cosine), Custom(cosine, vectorized=True), "precomputed", RBF(2.0), Linear()]
)
def test_the_callers_arrays_are_neither_changed_nor_kept(model, kernel):
    given = {"X": RBF(2.0)(X) if kernel == "precomputed" else X, "y": Y / 1}
    if not isinstance(model, KernelFuzzyCMeans):
        given["sample_weight"] = 1.0 + Y
    copies = {name: array.copy() for name, array in given.items()}
    model = clone(model).set_params(kernel=kernel).fit(**copies)
    answers = model.predict(copies["X"])
    for name, array in copies.items():
        assert_array_equal(array, given[name])
        array[:] = 0
    assert_array_equal(model.predict(given["X"]), answers)


@every_estimator
@pytest.mark.parametrize("form", ["points", "matrices", "precomputed"])
@pytest.mark.parametrize(
    ("k", "cause"),
    [
        (lambda X, Z: RBF(2.0)(X, Z) + X[:, :1] / 20, "not symmetric"),
        (lambda X, Z: RBF(2.0)(X, Z) - RBF(0.5)(X, Z) / 20, "not positive semidefinite"),
    ],
)
def test_what_is_no_kernel_is_refused(model, form, k, cause):
    kernel, data = {
        "points": (Custom(lambda x, z: k(x[None], z[None])), X),
        "matrices": (Custom(k, vectorized=True), X),
        "precomputed": ("precomputed", k(X, X)),
    }[form]
    with pytest.raises(ValueError, match=cause):
        clone(model).set_params(kernel=kernel).fit(data, Y)


def test_one_wrong_entry_in_a_large_matrix_is_found():
    K = RBF(9.0)(np.arange(1600.0)[:, None])
    K[15, 1599] = 0.5  # a row that an even sample leaves out
    with pytest.raises(ValueError, match="not symmetric"):
        SVR("precomputed").fit(K, K[0])


@every_estimator
@pytest.mark.parametrize("form", ["matrices", "precomputed"])
def test_one_impossible_pair_in_a_large_matrix_is_found(model, form):
    def k(X, Z):  # rows 15 and 46, which no even sample takes, are too alike
        pair = (X == 15) & (Z.T == 46) | (X == 46) & (Z.T == 15)
        return np.where(pair, 1.5, RBF(2.0)(X, Z))

    x, exact = np.arange(1600.0)[:, None], form == "precomputed"
    model = clone(model).set_params(kernel=form if exact else Custom(k, vectorized=True))
    with pytest.raises(ValueError, match="not positive semidefinite"):
        model.fit(k(x, x) if exact else x, np.arange(1600) % 3)


@every_estimator
def test_one_long_feature_vector_hides_no_negative_eigenvalue(model):
    K = RBF(2.0)(X) - RBF(0.5)(X) / 20
    K[0, 0] = 1e16
    with pytest.raises(ValueError, match="not positive semidefinite"):
        clone(model).set_params(kernel="precomputed").fit(K, Y)


@every_estimator
@pytest.mark.parametrize(
    "k",
    [
        lambda X, Z: RBF(Z.std())(X, Z),
        lambda X, Z: RBF(np.vstack([X, Z]).std())(X, Z),
        lambda X, Z: (X - X.mean(axis=0)) @ (Z - Z.mean(axis=0)).T,
    ],
)
def test_a_function_that_depends_on_its_batch_is_refused(model, k):
    with pytest.raises(ValueError, match="depending on the other rows"):
        clone(model).set_params(kernel=Custom(k, vectorized=True)).fit(X, Y)


@every_estimator
def test_sparse_points_are_their_values_unless_those_would_not_fit(model):
    hot = OneHotEncoder().fit_transform(np.c_[Y, Y, Y, np.arange(40) % 3])
    expected = clone(model).fit(hot.toarray(), Y).predict(hot.toarray())
    assert_array_equal(clone(model).fit(hot, Y).predict(hot), expected)
    with pytest.raises(ValueError, match="320 GB.*precomputed"):
        clone(model).fit(sparse.csr_array((40, 10**9)), Y)


WORDS = ["ash"] * 20 + ["oak"] * 19
MISSING = {
    "None": [*Y[1:], None],
    "NaN": np.r_[Y[1:], np.nan],
    "NaN among words": [*WORDS, np.nan],
    "NaN turned into text": np.array([*WORDS, np.nan]),
    "blank": [*WORDS, " "],
    "NA": pd.array([*Y[1:], None], "Int64"),
    "NA among words": pd.Series([*WORDS, None], dtype="string"),
    "category": pd.Categorical([*WORDS, None]),
    "NaT": np.array(["2020-01-01"] * 39 + ["NaT"], "datetime64[D]"),
    "masked": np.ma.array(Y, mask=np.arange(40) == 39),
}


@supervised
@pytest.mark.parametrize("spelling", MISSING)
def test_a_missing_label_is_named_with_its_row(model, spelling):
    with pytest.raises(ValueError, match=r"1 missing.*row 39"):
        clone(model).fit(X, MISSING[spelling])


def test_a_class_may_be_called_none():
    assert SVC().fit(X, [*WORDS, "none"]).classes_.tolist() == ["ash", "none", "oak"]


@pytest.mark.parametrize("Model", [SVR, KernelRidge])
def test_a_word_among_the_targets_is_named(Model):
    with pytest.raises(ValueError, match="'N/A'.*missing targets"):
        Model().fit(X, [*Y[1:], "N/A"])


def test_a_warning_points_at_the_callers_line():
    with pytest.warns(KernelWarning) as caught:
        SVC(RBF(1e-4)).fit(X, Y)
    assert caught[0].filename == __file__


@every_estimator
@pytest.mark.parametrize(
    ("points", "cause"),
    [
        (np.array([[pd.NA, 1], *X[1:]], object), "missing"),
        (np.ma.masked_greater(X, 3), "NaN"),
        (["word"] * 40, "precomputed"),
    ],
)
def test_points_that_are_not_numbers_are_refused(model, points, cause):
    with pytest.raises(ValueError, match=cause):
        clone(model).fit(points, Y)


@pytest.mark.parametrize("Model", [SVC, SVR, KernelRidge])
def test_no_fit_that_comes_back_is_worse_than_a_constant(Model):
    x, refused = np.linspace(0, 100, 60)[:, None], 0
    y = np.sign(np.cos(x[:, 0] / 9)) if Model is SVC else np.sin(x[:, 0] / 30)
    for degree in (3, 5, 7, 9, 12):
        for offset in (0, 2000):
            # As a Custom kernel, ridge cannot escape to the explicit features.
            kernel = Custom(Polynomial(degree), vectorized=True)
            model = Model(kernel, 1e-6, True) if Model is KernelRidge else Model(kernel, C=1000.0)
            try:
                with warnings.catch_warnings(action="ignore"):
                    model.fit(x + offset, y)
            except ValueError as error:
                assert "worse than a constant" in str(error)
                refused += 1
                continue
            if Model is SVC:
                assert np.maximum(0, 1 - y * model.decision_function(x + offset)).mean() < 1.05
            else:
                assert np.abs(y - model.predict(x + offset)).mean() < 1.05 * y.std()
    assert refused or Model is KernelRidge


@supervised
def test_coef_is_the_slope_of_a_linear_model_and_of_no_other(model):
    line = clone(model).set_params(kernel=Linear()).fit(X + 50, Y)
    f = getattr(line, "decision_function", line.predict)
    assert_allclose(X @ line.coef_ + line.intercept_, f(X), atol=1e-9)
    assert RFE(line, n_features_to_select=2).fit(np.c_[X, 0 * Y], Y).support_.tolist() == [1, 1, 0]
    assert not hasattr(clone(model).fit(X, Y), "coef_")
    assert not hasattr(clone(line), "coef_")


def test_coef_has_a_row_for_each_output_or_pair():
    Y2, labels = np.c_[Y, X[:, 0] ** 2], np.digitize(X[:, 0], [0, 2])
    assert_allclose(KernelRidge(Linear(), 1, True).fit(X, Y2).coef_, Ridge().fit(X, Y2).coef_)
    model = SVC(Linear()).fit(X, labels)
    assert_allclose(model.coef_, [pair.coef_ for pair in model.estimators_], atol=1e-12)
