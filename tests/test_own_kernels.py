"""Kernels that the library has never seen, in every function and estimator."""

import pickle
from dataclasses import dataclass

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn import kernel_ridge, svm
from sklearn.base import clone
from sklearn.datasets import load_iris
from sklearn.metrics.pairwise import laplacian_kernel
from sklearn.model_selection import GridSearchCV, KFold, cross_val_predict
from sklearn.preprocessing import scale

from kernel_lib import (
    RBF,
    SVC,
    SVR,
    Custom,
    Kernel,
    KernelFuzzyCMeans,
    KernelRidge,
    Linear,
    Normalized,
    geometry,
)

pytestmark = pytest.mark.filterwarnings("error")
X, Y = load_iris(return_X_y=True)
X, NEW = scale(X), scale(X)[::7] + 0.1
ESTIMATORS = [
    SVC(),
    SVR(),
    KernelRidge(fit_intercept=True),
    KernelFuzzyCMeans(3, m=1.3, prototypes="feature", n_init=2, random_state=0),
]
every_estimator = pytest.mark.parametrize("model", ESTIMATORS, ids=lambda m: type(m).__name__)


@dataclass(frozen=True, repr=False)
class Cauchy(Kernel):
    """Added by the recipe in CONTRIBUTING.md."""

    width: float = 1.0

    def _formula(self, pairs):
        return 1 / (1 + pairs.squared_distance(pairs.number(self.width)))


@dataclass(frozen=True, repr=False)
class Sinh(Kernel):
    """A new rule of combination, by the same recipe."""

    kernel: Kernel

    def _formula(self, pairs):
        return pairs.math.sinh(self.kernel._formula(pairs))


class Exponential(RBF):
    def _formula(self, pairs):
        return pairs.math.exp(-pairs.math.sqrt(pairs.squared_distance(pairs.number(self.sigma))))


class Warped(Linear):
    def _formula(self, pairs):
        return (1 + pairs.dot() / 4) ** 2


def cauchy(X, Z):
    return 1 / (1 + cdist(X, Z, "sqeuclidean") / 4)


# Each kernel, beside the same matrix without the library.
KERNELS = {
    Cauchy(2.0): cauchy,
    Sinh(RBF(2.0)): lambda X, Z: np.sinh(np.exp(-cdist(X, Z, "sqeuclidean") / 8)),
    Exponential(2.0): lambda X, Z: np.exp(-cdist(X, Z) / 2),
    Warped(): lambda X, Z: (1 + X @ Z.T / 4) ** 2,
    2 * Normalized(Cauchy(2.0)) ** 2 + Linear(): lambda X, Z: 2 * cauchy(X, Z) ** 2 + X @ Z.T,
    Custom(laplacian_kernel, vectorized=True): laplacian_kernel,
}
every_kernel = pytest.mark.parametrize("kernel", KERNELS, ids=repr)


def output(model, X):
    methods = ("decision_function", "predict_memberships", "predict")
    return next(getattr(model, name) for name in methods if hasattr(model, name))(X)


@every_kernel
def test_the_geometry_is_that_of_the_plain_formula(kernel):
    points = np.vstack([X, X + 1e-3])  # close pairs, and enough for a large job
    K = KERNELS[kernel](points, points)
    H = np.eye(len(K)) - 1 / len(K)
    D = K.diagonal()[:, None] + K.diagonal() - 2 * K
    assert_allclose(kernel(points), K, atol=1e-12)
    assert_allclose(geometry.squared_distances(kernel, points), D, atol=1e-11)
    assert_allclose(geometry.centered_gram(kernel, points), H @ K @ H, atol=1e-11)
    assert_allclose(geometry.squared_distances_to_centroid(kernel, points), np.diag(H @ K @ H))
    assert geometry.centroid_squared_norm(kernel, points) == pytest.approx(K.mean())


@every_kernel
@pytest.mark.parametrize(
    ("ours", "peer"),
    [
        (SVC(), svm.SVC(tol=1e-9)),
        (SVR(C=1, epsilon=0.1), svm.SVR(tol=1e-9)),
        (KernelRidge(fit_intercept=False), kernel_ridge.KernelRidge()),
    ],
)
def test_the_fit_is_scikit_learns_on_the_same_matrix(kernel, ours, peer):
    k = KERNELS[kernel]
    ours = pickle.loads(pickle.dumps(ours.set_params(kernel=kernel).fit(X, Y)))
    peer.set_params(kernel="precomputed").fit(k(X, X), Y)
    assert_allclose(output(ours, NEW), output(peer, k(NEW, X)), atol=1e-4)


@every_kernel
def test_clusters_are_a_fixed_point_of_the_plain_formulas(kernel):
    U = clone(ESTIMATORS[3]).set_params(kernel=kernel, tol=1e-14).fit(X).memberships_
    K, W = KERNELS[kernel](X, X), U**1.3 / (U**1.3).sum(axis=0)
    pull = (K.diagonal()[:, None] - 2 * K @ W + np.diag(W.T @ K @ W)) ** (-1 / 0.3)
    assert_allclose(U, pull / pull.sum(axis=1, keepdims=True), atol=1e-5)


def test_only_a_subclass_that_keeps_the_gaussians_formula_gets_its_update():
    class Wide(RBF): ...

    wide, plain = (KernelFuzzyCMeans(3, k(3.0), random_state=0).fit(X) for k in (Wide, RBF))
    assert_array_equal(wide.memberships_, plain.memberships_)
    with pytest.raises(ValueError, match='prototypes="feature"'):
        KernelFuzzyCMeans(3, Exponential(3.0)).fit(X)


@every_estimator
def test_a_precomputed_matrix_gives_the_model_of_its_kernel(model):
    k, folds = RBF(2.0), KFold(3, shuffle=True, random_state=0)
    direct, given = (clone(model).set_params(kernel=kernel) for kernel in (k, "precomputed"))
    assert_allclose(
        cross_val_predict(given, k(X), Y, cv=folds), cross_val_predict(direct, X, Y, cv=folds), 1e-7
    )
    stored = pickle.dumps(given.fit(k(X), Y))
    assert len(stored) < k(X).nbytes / 5
    found = output(pickle.loads(stored), k(NEW, X))
    assert_allclose(found, output(direct.fit(X, Y), NEW), atol=1e-7)
    assert np.isfinite(GridSearchCV(given, {"max_rows": [200]}, cv=folds).fit(k(X), Y).best_score_)


@pytest.mark.parametrize("model", ESTIMATORS[:3], ids=repr)
def test_a_precomputed_matrix_keeps_its_columns_when_rows_have_no_weight(model):
    k, weights = Linear() + RBF(), np.arange(150) % 3
    given = clone(model).set_params(kernel="precomputed").fit(k(X), Y, weights)
    direct = clone(model).set_params(kernel=k).fit(X, Y, weights)
    assert_allclose(output(given, k(NEW, X)), output(direct, NEW), atol=1e-7)


def test_the_pairwise_models_of_a_precomputed_fit_read_the_same_columns():
    given, direct = SVC("precomputed").fit(RBF()(X), Y), SVC(RBF()).fit(X, Y)
    for ours, theirs in zip(given.estimators_, direct.estimators_, strict=True):
        assert_allclose(output(ours, RBF()(NEW, X)), output(theirs, NEW), atol=1e-7)


@every_estimator
def test_a_singular_matrix_in_single_precision_is_still_a_kernel(model):
    K, model = X.astype(np.float32) @ X.astype(np.float32).T, clone(model)
    found = output(model.set_params(kernel="precomputed").fit(K, Y), K)
    assert_allclose(found, output(model.set_params(kernel=Linear()).fit(X, Y), X), atol=1e-2)


@every_estimator
def test_a_precomputed_matrix_of_the_wrong_shape_is_explained(model):
    model = clone(model).set_params(kernel="precomputed")
    with pytest.raises(ValueError, match="150 × 4.*square"):
        model.fit(X, Y)
    with pytest.raises(ValueError, match=r"k\(X_new, X_train\)"):
        model.fit(RBF(2.0)(X), Y).predict(RBF(2.0)(NEW))
    with pytest.raises(ValueError, match="no parameters"):
        model.set_params(kernel__sigma=2)


def test_new_memberships_are_refused_where_the_diagonal_is_unknown():
    given = clone(ESTIMATORS[3]).set_params(kernel="precomputed").fit(X @ X.T)
    direct = clone(ESTIMATORS[3]).set_params(kernel=Linear()).fit(X)
    assert_array_equal(given.predict(NEW @ X.T), direct.predict(NEW))
    assert given.score(X @ X.T) == pytest.approx(-direct.objective_)
    with pytest.raises(ValueError, match=r"need k\(x, x\)"):
        given.predict_memberships(NEW @ X.T)


def test_a_vectorized_function_is_called_for_blocks_and_not_for_pairs():
    calls = []
    SVC(Custom(lambda X, Z: calls.append(1) or cauchy(X, Z), vectorized=True)).fit(X, Y)
    assert len(calls) < 20


@pytest.mark.parametrize(
    ("kernel", "remedy"),
    [
        (Custom(laplacian_kernel), "use Custom.f, vectorized=True"),
        (Custom(lambda X, Z: X[:, 0] @ Z[:, 0]), "use Custom.f, vectorized=True"),
        (Custom(lambda x, z: x @ z, vectorized=True), "leave out vectorized"),
        (Custom(lambda x, z: np.sum(x * z), vectorized=True), "leave out vectorized"),
    ],
)
def test_a_function_of_the_other_form_is_told_so(kernel, remedy):
    with pytest.raises(ValueError, match=remedy):
        kernel(X)
