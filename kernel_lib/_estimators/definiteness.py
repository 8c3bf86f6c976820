"""Whether a kernel is symmetric and positive semidefinite. A user's own only claims to be."""

import numpy as np
from scipy.linalg import lapack

from kernel_lib._arrays import Array, blocks
from kernel_lib._numerics.threads import one_thread_if_small
from kernel_lib.kernels import Kernel

# K is refused if it has an eigenvalue below −tolerance times its greatest. SVC and SVR need the
# smallest tolerance, since their certificate assumes that no eigenvalue is negative.
MACHINES, RIDGE, CLUSTERS, FLOAT32 = 1e-11, 1e-8, 1e-6, 1e-5
REMEDY = "Use another kernel, or allow_indefinite=True."


def sample(X: Array, most: int) -> Array:
    """Up to ``most`` rows, evenly spaced."""
    return X[np.linspace(0, len(X) - 1, min(len(X), most)).astype(np.intp)]


def check_batches(kernel: Kernel, X: Array) -> None:
    """Refuse a function whose value for a pair depends on the other rows that it is given."""
    K = kernel(X)
    for rows, columns in [np.s_[-1:, :], np.s_[: len(X) // 3 + 1, len(X) // 2 :]]:
        if np.abs(kernel(X[rows], X[columns]) - K[rows, columns]).max() > FLOAT32 * np.abs(K).max():
            raise ValueError(
                f"{kernel} gives the same two points different values, depending on the other "
                "rows. Work out any width or mean once, from the training data, outside it."
            )


def check_gram(kernel: Kernel, K: Array, tolerance: float, allow_indefinite: bool) -> bool:
    """Whether K is semidefinite. Refuse it if not, unless that is allowed."""
    with np.errstate(over="ignore"):
        # Values that all fit in float32 were probably computed with half the digits.
        if (K[:64].astype(np.float32) == K[:64]).all():
            tolerance = FLOAT32
    # Shrink the long feature vectors to the median length, or one would hide every fault in the
    # rest. That keeps the signs of the eigenvalues.
    diagonal = np.abs(K.diagonal())
    typical = np.quantile(diagonal[diagonal > 0], 0.5, method="lower") if diagonal.any() else 1.0
    lengths = np.sqrt(np.maximum(diagonal, typical))
    A = K / lengths
    A /= lengths[:, None]
    skew = max(np.abs(A[rows] - A[:, rows].T).max() for rows in blocks(len(A), len(A)))
    if skew > max(tolerance, 1e-9) * max(A.max(), -A.min()):
        raise ValueError(
            f"The Gram matrix of {kernel} is not symmetric. Make k(x, z) equal k(z, x)."
        )
    with one_thread_if_small(len(A)):
        size = np.linalg.norm(A)  # size²/n is near the greatest eigenvalue, and not above it
        A.flat[:: len(A) + 1] += tolerance * np.clip(size**2 / len(A), 1, len(A))
        # Cholesky succeeds just when no eigenvalue is negative, and far sooner than finding them.
        failed_at = lapack.dpotrf(A.T, overwrite_a=True, clean=False)[1]
    if failed_at and not allow_indefinite:
        raise ValueError(
            f"The Gram matrix of {kernel} is not positive semidefinite: it has a negative "
            f"eigenvalue. {REMEDY} If the values were rounded, keep more digits."
        )
    return not failed_at
