"""The same least squares from the Gram matrix, whose diagonal and weights may be very uneven."""

import numpy as np
from scipy import linalg
from scipy.linalg import lapack

from kernel_lib._arrays import Array
from kernel_lib._numerics.least_squares import EPS, LeastSquares, RidgeSolution, on_factors, quietly
from kernel_lib._numerics.structure import structure


def cholesky(A: Array, max_condition: float) -> Array | None:
    """The lower factor, written over A. None if A is indefinite or ill-conditioned."""
    A = A.T  # LAPACK's order, with no copy
    # An uneven diagonal does Cholesky no harm, so even it out before judging the condition.
    d = np.sqrt(np.abs(A.diagonal()))[:, None] if np.ptp(A.diagonal()) else None
    if d is not None:
        d[d == 0] = 1.0
        A /= d
        A /= d.T
    norm = lapack.dlange("1", A)
    L, failed = lapack.dpotrf(A, lower=True, overwrite_a=True, clean=False)
    if failed or not lapack.dpocon(L, norm, uplo="L")[0] > 1 / max_condition:
        return None
    return L if d is None else np.multiply(L, d, out=L)


class GramSystem:
    """The problem as (K + λI)α = y, with row i multiplied by √sᵢ. It writes over the K it is given.

    y has an extra last column, √s. Since α is linear in y − b, that one gives the effect of b.
    """

    @quietly
    def __init__(self, problem: LeastSquares, K: Array) -> None:
        self.problem, self.K, self.rounding, root = problem, K, _Rounding(K), problem.root
        # With an RBF part K has no null space, so eigenvalues help only once Cholesky is hopeless.
        self.max_condition = 1e14 if structure(problem.kernel).gaussian else 1e9
        self.y = np.c_[root * (problem.Y - problem.level), root]
        if (root != 1).any():
            K *= root
            K *= root.T

    @quietly
    def solution(self, solved: Array) -> RidgeSolution:
        problem = self.problem
        alpha, per_b = np.split(problem.root * solved, [-1], axis=1)
        b = alpha.sum(axis=0) / per_b.sum() if problem.intercept else 0.0  # so that Σα = 0
        alpha = alpha - per_b * b
        return RidgeSolution(problem.X, alpha, problem.level + b, alpha, self.rounding(alpha))


@quietly
def on_eigenvectors(problem: LeastSquares, K: Array) -> RidgeSolution:
    """For a K + λI that is singular to rounding: find features that give K, and fit to those."""
    X, form, rounding = problem.X, structure(problem.kernel), _Rounding(K)
    lengths = np.maximum(rounding.lengths, np.median(rounding.lengths) or 1.0)
    shortest = rounding.lengths.argmin()
    from_origin = K[shortest] * problem.intercept  # with a b, measure from that point's φ
    K -= from_origin
    K -= (from_origin - from_origin[shortest])[:, None]
    K /= lengths
    K /= lengths.T
    values, V = linalg.eigh(K.T, overwrite_a=True, check_finite=False)
    removed = np.sum((from_origin / lengths.T / lengths[shortest]) ** 2)  # but not its rounding
    noise = 4 * np.sqrt(len(X)) * EPS * max(values[-1], removed)
    cutoff = max(noise, -2 * values[0])
    V, values = V[:, values > cutoff], values[values > cutoff]
    w, b, alpha, rest = on_factors(problem, lengths * V, np.diag(np.sqrt(values)))
    coef = V @ (w / np.sqrt(values)[:, None]) / lengths
    coef[shortest] -= coef.sum(axis=0) * problem.intercept

    # What was dropped is either K's null space, or real directions that rounding has drowned.
    null = len(values) >= form.count(X.shape[1]) - (problem.intercept and form.complete)
    if not (form.known or form.gaussian):
        # The rank is unknown. Trust a wide gap in the eigenvalues, unless the columns of X differ
        # so much in size that rounding may have hidden a small one, as a price hides a rate.
        spreads, size = np.ptp(X, axis=0), np.median(np.abs(X).max(axis=1))
        null = (values > 1e6 * noise).all() and (spreads[spreads > 0] > 1e-3 * size).all()
    drowned = (not null) * cutoff * (lengths * problem.root) ** 2
    doubt = np.minimum(drowned / max(problem.lam, 1e-300), 1.0)  # the share that λ would not stop
    error = rounding(coef) + np.abs(doubt * rest).max(axis=0)
    return RidgeSolution(X, coef, b - from_origin @ coef, alpha, error)


class _Rounding:
    """α ↦ how far errors in the entries of K may move Kα."""

    def __init__(self, K: Array) -> None:
        self.lengths = np.sqrt(np.abs(K.diagonal()))[:, None]
        self.longest = K[np.argsort(-self.lengths[:, 0])[:16]]

    def __call__(self, alpha: Array) -> Array:
        typical = np.median(self.lengths) * self.lengths.T  # |Kᵢⱼ| ≤ ‖φ(xᵢ)‖‖φ(xⱼ)‖
        terms = np.vstack([typical, self.longest])[:, :, None] * alpha
        return EPS * np.hypot.reduce(np.abs(terms), axis=1).max(axis=0)
