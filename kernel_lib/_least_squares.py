"""Two ways to minimise ‖y − Φw − b‖² + λ‖w‖², each with an estimate of its rounding error.

y has one column for each output, and is already centred if there is an intercept.
"""

from typing import NamedTuple

import numpy as np
from scipy import linalg
from scipy.linalg import lapack
from scipy.spatial.distance import pdist
from tqdm import tqdm

from kernel_lib._arrays import Array
from kernel_lib.feature_maps import _feature_count, _features
from kernel_lib.geometry import _blocks
from kernel_lib.kernels import RBF, Custom, Kernel, Polynomial

EPS = float(np.finfo(np.float64).eps)


class Solution(NamedTuple):
    coef: Array  # what prediction uses: w, or the part of α that K does not send to zero
    alpha: Array
    mean: Array  # of Φw over the training rows
    error: Array  # how far rounding may have moved the fitted values, in the units of y


def centre(A: Array) -> Array:
    A = A - A[0]  # first, so that a large offset cannot round the mean
    return A - A.mean(axis=0)


def fit_features(kernel: Kernel, X: Array, y: Array, lam: float, intercept: bool) -> Solution:
    """Work on Φ itself. Forming K = ΦΦᵀ would square the condition number."""
    Phi = _features(kernel, X)
    U, B = _factorise(centre(Phi) if intercept else Phi)
    rank, w, alpha = len(B), np.zeros((B.shape[1], y.shape[1])), np.zeros_like(y)
    if rank:
        # w = Qt lies in the span of the points. Sorting and pivoting spare the small features.
        order = np.argsort(-np.abs(B).max(axis=0))
        Q, R, pivots = linalg.qr(B.T[order], mode="economic", pivoting=True)
        U = U[:, pivots]
        Q2, R2 = linalg.qr(np.vstack([np.sqrt(lam) * np.eye(rank), R.T]), mode="economic")
        t = linalg.solve_triangular(R2, Q2[rank:].T @ (U.T @ y))
        w[order], alpha = Q @ t, U @ linalg.solve_triangular(R, t, check_finite=False)
    rest = y - U @ (U.T @ y)
    if lam and rank < len(y) - intercept:
        alpha += rest / lam

    error = (EPS * np.abs(Phi) @ np.abs(w)).max(axis=0)
    # A direction that rounding hid matters unless the penalty would have silenced it anyway.
    hidden = 4 * len(X) * EPS * np.abs(Phi).max()
    if rank < min(Phi.shape) and hidden >= 1e-3 * np.sqrt(lam):
        error += np.abs(rest).max(axis=0) * (_best_rank(kernel, X, intercept) > rank)
    return Solution(w, alpha, Phi.mean(axis=0) @ w, error)


def _factorise(Phi: Array) -> tuple[Array, Array]:
    """Φ = UB, with as few orthonormal columns in U as rounding allows, whatever Φ's units."""
    units = np.abs(Phi).max(axis=0)
    U, S, Vt = linalg.svd(Phi / np.where(units > 0, units, 1.0), full_matrices=False)
    kept = 4 * np.sqrt(max(Phi.shape)) * EPS * S[0] < S
    return U[:, kept], S[kept, None] * Vt[kept] * units


def _best_rank(kernel: Kernel, X: Array, intercept: bool) -> int:
    """The rank of Φ on whitened inputs, where rounding is least able to hide a direction."""
    spreads = np.ptp(X, axis=0)
    far_out = (np.abs(X[0]) > 10 * spreads)[spreads > 0].any()
    if far_out or (isinstance(kernel, Polynomial) and kernel.c > 0):
        X = np.where(spreads > 0, centre(X), X)
    if not X.any():
        return 0
    Phi = _features(kernel, _factorise(X)[0] * np.sqrt(len(X)))
    tolerance = 1e-7 * np.abs(Phi).max()
    return int(np.linalg.matrix_rank(centre(Phi) if intercept else Phi, tol=tolerance))


def fit_gram(
    kernel: Kernel, X: Array, y: Array, lam: float, intercept: bool, psd: bool, verbose: bool
) -> tuple[Solution, Array]:
    """Work on K. Also returns the distinct rows of X, to which ``coef`` belongs."""
    # Repeated rows make K singular, so each is fitted once, to its mean y, with a weight.
    Z, which, counts = np.unique(X, axis=0, return_inverse=True, return_counts=True)
    n, which, root = len(Z), which.ravel(), np.sqrt(counts)[:, None]
    means = np.zeros((n, y.shape[1]))
    np.add.at(means, which, y / counts[which, None])

    K, rows = np.empty((n, n)), kernel._against(Z)
    with tqdm(total=n, desc="Gram matrix", unit="row", disable=not verbose) as bar:
        for block in _blocks(n, n):
            K[block] = rows(Z[block]) * root[block] * root.T
            bar.update(block.stop - block.start)
        bar.set_description("Gram matrix done, solving")
        u = root / np.sqrt(len(X))
        Ku, diagonal = K @ u, np.abs(K.diagonal())
        if intercept:
            # Centre K. That sends u to zero, so give u an eigenvalue as large as K's own.
            v = Ku - u * (u.T @ Ku + diagonal.sum()) / 2
            for block in _blocks(n, n):
                K[block] -= u[block] * v.T + v[block] * u.T
        coef, rest, doubt = _solve(kernel, Z, K, root * means, lam, psd)

    if intercept:
        coef -= u @ (u.T @ coef)
    alpha = (coef / root)[which]
    if lam:
        alpha += ((rest / root)[which] + (y - means[which])) / lam
    rounding = max(EPS * diagonal.max(), _large_job_error(kernel, Z))
    error = np.hypot.reduce(rounding * np.abs(coef), axis=0) + doubt * np.abs(rest).max(axis=0)
    return Solution(root * coef, alpha, (Ku.T @ coef)[0] / np.sqrt(len(X)), error), Z


def _large_job_error(kernel: Kernel, Z: Array) -> float:
    """How far an entry of K moves when a large job takes its distances from a matrix product."""
    if any(isinstance(leaf, Custom) for leaf in kernel._leaves()):
        return 0.0  # too slow to try
    few = Z[:8]
    many = np.resize(few, (8 + 2**18 // Z.size, Z.shape[1]))
    return float(np.abs(kernel(many, Z)[: len(few), :8] - kernel(few)).max()) / 2


def _solve(
    kernel: Kernel, Z: Array, K: Array, y: Array, lam: float, psd: bool
) -> tuple[Array, Array, float]:
    """Solve (K + λI)α = y in the least-squares sense, overwriting K.

    Also returns the part of y in directions where K is zero to rounding, and the share of that
    part which exact arithmetic might have fitted.
    """
    K, diagonal = K.T, K.diagonal().copy()  # LAPACK's order, with no copy
    norm, leaves = lapack.dlange("1", K), {type(leaf) for leaf in kernel._leaves()}
    np.fill_diagonal(K, diagonal + lam)
    L, failed = lapack.dpotrf(K, lower=True, overwrite_a=True, clean=False)
    # With an RBF part K has no null space, so eigenvalues help only once Cholesky is hopeless.
    limit = 1e-14 if RBF in leaves else 1e-9
    if not failed and lapack.dpocon(L, norm + lam, uplo="L")[0] > limit:
        return lapack.dpotrs(L, y, lower=True)[0], np.zeros_like(y), 0.0

    np.fill_diagonal(K, diagonal)  # Cholesky left the upper triangle alone
    values, V = linalg.eigh(K, lower=False, overwrite_a=True, check_finite=False)
    largest = np.abs(values).max()
    if psd and values[0] < -1e-8 * largest:
        raise ValueError(
            f"{kernel} is not positive semidefinite on these points, so it has no feature map. "
            "Use another kernel, or allow_indefinite=True."
        )
    cutoff = 4 * np.sqrt(len(K)) * EPS * largest
    kept = (np.abs(values) > cutoff) & (np.abs(values + lam) > cutoff)
    parts = V.T @ y
    alpha = V @ (parts / np.where(kept, values + lam, np.inf)[:, None])

    # What was dropped is either K's null space, or real directions that rounding has drowned.
    null = kept.sum() >= _feature_count(kernel, Z.shape[1])
    if leaves == {Custom}:  # of unknown rank: believe a wide gap, if no detail of Z is tiny
        spreads, size = np.ptp(Z, axis=0), np.abs(Z).max()
        tame = (spreads[spreads > 0] > 1e-3 * size).all() and (pdist(Z) > 1e-7 * size).all()
        null = tame and (np.abs(values[kept]) > 1e6 * cutoff).all()
    return alpha, V @ (parts * ~kept[:, None]), 0.0 if null else cutoff / lam if lam > cutoff else 1
