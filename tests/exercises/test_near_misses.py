"""Functions written in another way than the book's: the right ones, and those that nearly are."""

import itertools

import numpy as np
import pytest
from scipy.linalg import cho_factor, cho_solve
from scipy.spatial.distance import cdist
from sklearn.decomposition import KernelPCA
from sklearn.kernel_ridge import KernelRidge
from sklearn.preprocessing import KernelCenterer, StandardScaler

from kernel_lib.exercises import check


def features(K):
    values, vectors = np.linalg.eigh(K)
    return vectors * np.sqrt(values.clip(0))


def centred(K):
    H = np.eye(len(K)) - 1 / len(K)
    return H @ K @ H


def gap_of_features(K_xx, K_xz, K_zz):
    F, n = features(np.block([[K_xx, K_xz], [K_xz.T, K_zz]])), len(K_xx)
    return np.sum((F[:n].mean(axis=0) - F[n:].mean(axis=0)) ** 2)


def from_the_others(K):
    F = features(K)
    return [np.sum((F[i] - np.delete(F, i, 0).mean(axis=0)) ** 2) for i in range(len(K))]


def ridge(K, y, lam, weights=None):
    return KernelRidge(alpha=lam, kernel="precomputed").fit(K, y, sample_weight=weights)


def refitted(K, y, lam):
    for i, rest in enumerate(~np.eye(len(K), dtype=bool)):
        yield y[i] - ridge(K[rest][:, rest], y[rest], lam).predict(K[[i]][:, rest])[0]


def left_by_pca(K, q):
    scores = KernelPCA(q, kernel="precomputed").fit_transform(K)
    return (np.trace(centred(K)) - np.sum(scores**2)) / len(K)


def by_cholesky(K, k_x, k_z, k_xz, lam):
    return k_xz - k_z @ cho_solve(cho_factor(K + lam * np.eye(len(K))), k_x)


def with_phases(X, sigma):
    rng = np.random.default_rng(7)
    angles = X @ rng.normal(size=(X.shape[1], 5000)) / sigma + rng.uniform(0, 2 * np.pi, 5000)
    return np.cos(angles) / 50


def waves_of(draw):
    def fourier(X, sigma):
        angles = X @ draw(np.random.default_rng(0), (X.shape[1], 5000)) / sigma
        return np.hstack([np.cos(angles), np.sin(angles)]) / np.sqrt(5000)

    return fourier


def unit(K):
    return K / np.sqrt(np.outer(K.diagonal(), K.diagonal()))


RIGHT = [
    ("FM-e", lambda X, Z, sigma: np.exp(-0.5 * cdist(X / sigma, Z / sigma) ** 2)),
    ("GEO-f", gap_of_features),
    ("GEO-g", from_the_others),
    ("REG-f", lambda K, y, w, lam: ridge(K, y, lam, w).dual_coef_),
    ("REG-f", lambda K, y, w, lam: np.linalg.inv(K * w @ K + lam * K) @ (K * w) @ y),
    ("REG-g", refitted),
    ("PRAC-d", lambda train, test: StandardScaler().fit(train).transform(test)),
    ("PRAC-d", lambda train, test: (test - train.mean(0)) / (train.std(0) + 1e-8)),
    ("PRAC-h", with_phases),
    ("PRAC-h", waves_of(lambda rng, shape: rng.standard_normal(shape))),
    ("SHAPE-c", lambda K, K_new: KernelCenterer().fit(K).transform(K_new)),
    ("SHAPE-g", left_by_pca),
    ("SHAPE-g", lambda K, q: np.linalg.svd(centred(K))[1][q:].sum() / len(K)),
    ("SHAPE-g", lambda K, q: sum(sorted(np.linalg.eigvals(centred(K)).real)[:-q]) / len(K)),
    ("FUN-g", by_cholesky),
]
WRONG = [
    ("FM-e", lambda X, Z, sigma: np.exp(-0.5 * cdist(abs(X), abs(Z)) ** 2 / sigma**2)),
    ("FM-e", lambda X, Z, sigma: np.exp(-0.5 * cdist(Z, X) ** 2 / sigma**2)),
    ("GEO-f", lambda K_xx, K_xz, K_zz: K_xx.mean() - 2 * abs(K_xz.mean()) + K_zz.mean()),
    ("GEO-g", lambda K: from_the_others(abs(K))),
    ("GEO-g", lambda K: sorted(from_the_others(K))),
    ("REG-f", lambda K, y, w, lam: np.linalg.solve(abs(K) + np.diag(lam / w), y)),
    ("REG-f", lambda K, y, w, lam: ridge(K, y, lam, w / w.mean()).dual_coef_),
    ("REG-g", lambda K, y, lam: np.abs(list(refitted(K, y, lam)))),
    ("REG-g", lambda K, y, lam: refitted(unit(K), y, lam)),
    ("PRAC-d", lambda train, test: (test - abs(train.mean(0))) / train.std(0)),
    ("PRAC-d", lambda train, test: (test - np.median(train, 0)) / train.std(0)),
    ("PRAC-d", lambda train, test: (test - train.mean(0)) / np.maximum(train.std(0), 1)),
    ("PRAC-h", waves_of(lambda rng, shape: rng.uniform(-(3**0.5), 3**0.5, shape))),
    ("PRAC-h", waves_of(lambda rng, shape: rng.choice([-1, 1], shape))),
    ("SHAPE-c", lambda K, K_new: K_new - abs(K_new.mean(1))[:, None] - K.mean(0) + K.mean()),
    ("SHAPE-g", lambda K, q: np.linalg.eig(centred(K))[0].real[q:].sum() / len(K)),
    ("SHAPE-g", lambda K, q: np.linalg.eigvalsh(centred(K))[-q - 1] / len(K)),
    (
        "SHAPE-g",
        lambda K, q: np.unique(np.linalg.eigvalsh(centred(K)).round(9))[:-q].sum() / len(K),
    ),
    ("FUN-g", lambda *case: abs(by_cholesky(*case))),
    ("FUN-g", lambda K, *rest: by_cholesky(unit(K), *rest)),
    ("FUN-g", lambda K, k_x, k_z, k_xz, lam: by_cholesky(K, k_x, k_z, abs(k_xz), lam)),
]


@pytest.mark.parametrize(("id", "answer"), RIGHT)
def test_a_right_answer_is_correct(id, answer):
    assert check(id, answer).status == "correct"


@pytest.mark.parametrize(("id", "answer"), WRONG)
def test_a_near_miss_is_wrong_by_its_values(id, answer):
    verdict = check(id, answer)
    assert verdict.status == "wrong"
    assert "raised" not in verdict.message


def svm_bounds(K, y, a, C):
    """For each kind of point, the lower and the upper bounds that it puts on b."""
    r = y - K @ (a * y)
    for label in (1, -1):
        zero, free, capped = (r[(y == label) & m] for m in (a == 0, (a > 0) & (a < C), a == C))
        yield from (pair[::label] for pair in [(zero, []), (free, free), ([], capped)])


def svr_bounds(beta, r, C, epsilon):
    yield (r - epsilon)[beta == 0], (r + epsilon)[beta == 0]
    for sign in (1, -1):
        edge = r - sign * epsilon
        free = edge[(sign * beta > 0) & (sign * beta < C)]
        yield from (pair[::sign] for pair in [(free, free), ([], edge[sign * beta == C])])


@pytest.mark.parametrize(
    ("id", "bounds", "kinds", "idle"),
    [
        ("SVM-f", svm_bounds, 6, {(0, 1), (2, 0), (3, 0), (5, 1)}),
        ("SVR-f", svr_bounds, 5, {(2, 0), (4, 1)}),
    ],
)
def test_every_bound_from_every_kind_of_point_is_needed(id, bounds, kinds, idle):
    def without(left_out):
        def interval(*case):
            low, high = (
                [
                    b
                    for k, pair in enumerate(bounds(*case))
                    if (k, end) != left_out
                    for b in pair[end]
                ]
                for end in (0, 1)
            )
            return max(low), min(high)

        return interval

    pairs = itertools.product(range(kinds), (0, 1))
    assert {pair for pair in pairs if check(id, without(pair))} == idle
