"""Lengths, distances and centroids in feature space, from the kernel alone."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import pdist
from sklearn.utils import check_array

from kernel_lib._arrays import Array, as_points, blocks, frame, two_sets
from kernel_lib._numerics.distances import mend_cancellation
from kernel_lib._numerics.structure import structure
from kernel_lib._numerics.threads import validating
from kernel_lib.kernels import Kernel, require_kernels

__all__ = [
    "centered_gram",
    "centroid_squared_norm",
    "is_psd",
    "median_distance",
    "squared_distances",
    "squared_distances_to_centroid",
]


def distance_blocks(kernel: Kernel, X: Array, Z: Array) -> Iterator[Array]:
    """‖φ(x) − φ(z)‖² = k(x, x) + k(z, z) − 2k(x, z), for a block of the rows of X at a time."""
    require_kernels(kernel)
    k_xx, k_zz, k_xz = kernel.diag(X), kernel.diag(Z), kernel.against(Z)
    if max(np.abs(k_xx).max(), np.abs(k_zz).max()) > 4e307:
        raise ValueError(f"Squared distances overflow with {kernel}. Scale the inputs.")
    for rows in blocks(len(X), len(Z)):
        lengths = k_xx[rows, None] + k_zz
        D = lengths - 2 * k_xz(X[rows])
        yield mend_cancellation(D, lengths, kernel, X[rows], Z)


def squared_distances(kernel: Kernel, X: ArrayLike, Z: ArrayLike | None = None) -> Array:
    """‖φ(xᵢ) − φ(zⱼ)‖² = k(xᵢ, xᵢ) + k(zⱼ, zⱼ) − 2k(xᵢ, zⱼ), as a matrix. Z defaults to X.

    Where that formula cancels, the entry is worked out again from x − z, so close points and
    large offsets keep their digits. ``Sigmoid`` and kernels of your own get the formula as it
    stands, which can be negative if they have no feature map.

    Examples
    --------
    >>> from kernel_lib.geometry import squared_distances
    >>> from kernel_lib import Polynomial
    >>> squared_distances(Polynomial(degree=2, c=1.0), [[1], [2]])
    array([[ 0., 11.],
           [11.,  0.]])
    """
    D = np.concatenate(list(distance_blocks(kernel, *two_sets(X, Z))))
    return np.minimum(D, D.T) if Z is None else D  # symmetric to the last bit


def centroid_squared_norm(kernel: Kernel, X: ArrayLike) -> float:
    """‖μ‖² = (1/n²) Σᵢ Σⱼ k(xᵢ, xⱼ), the mean entry of the Gram matrix.

    Examples
    --------
    >>> from kernel_lib.geometry import centroid_squared_norm
    >>> from kernel_lib import Linear
    >>> centroid_squared_norm(Linear(), [[1], [3]])
    4.0
    """
    require_kernels(kernel)
    X = as_points(X)
    rows, n = kernel.against(X), len(X)
    mean = sum(float((rows(X[block]) / n**2).sum()) for block in blocks(n, n))
    return max(mean, 0.0) if structure(kernel).known else mean


def squared_distances_to_centroid(
    kernel: Kernel, X: ArrayLike, Z: ArrayLike | None = None
) -> Array:
    """‖φ(z) − μ‖² = k(z, z) − (2/n) Σᵢ k(z, xᵢ) + ‖μ‖², for each row z of Z (by default, X).

    μ is the centroid of X. The value is computed as the mean squared distance from z to the
    xᵢ, less half the mean among the xᵢ: the same number, with no offset to cancel.

    Examples
    --------
    >>> from kernel_lib.geometry import squared_distances_to_centroid
    >>> from kernel_lib import Linear
    >>> squared_distances_to_centroid(Linear(), [[1], [3]], [[2], [5]])
    array([0., 9.])
    """
    X, points = two_sets(X, Z)
    weights = np.full(len(X), 1 / len(X))
    within = mean_distances(kernel, X, X, weights)
    across = within if Z is None else mean_distances(kernel, points, X, weights)
    D = across - within @ weights / 2
    return np.maximum(D, 0.0) if structure(kernel).known else D


def mean_distances(kernel: Kernel, Z: Array, X: Array, weights: Array) -> Array:
    """squared_distances(kernel, Z, X) @ weights, without ever holding the whole matrix."""
    return np.concatenate([D @ weights for D in distance_blocks(kernel, Z, X)])


def centered_gram(kernel: Kernel, X: ArrayLike) -> Array:
    """⟨φ(xᵢ) − μ, φ(xⱼ) − μ⟩, the Gram matrix after moving the centroid μ to the origin.

    This is HKH with H = I − 𝟙𝟙ᵀ/n. It is computed as −½HDH from the squared distances D.

    Examples
    --------
    >>> from kernel_lib.geometry import centered_gram
    >>> from kernel_lib import Linear
    >>> centered_gram(Linear(), [[1e9], [1e9 + 2]])
    array([[ 1., -1.],
           [-1.,  1.]])
    """
    D = squared_distances(kernel, X)
    means = (D / len(D)).sum(axis=0)
    return (means[:, None] + means - D - (means / len(D)).sum()) / 2


def is_psd(K: ArrayLike) -> bool:
    """Whether K is symmetric and aᵀKa ≥ 0 for every a, up to rounding.

    Rounding means 10⁻¹³ n times the largest entry, or more if K has a narrower type.

    Examples
    --------
    >>> from kernel_lib.geometry import is_psd
    >>> is_psd([[1, 1], [1, 1]]), is_psd([[1, 1], [1, 0]]), is_psd([[1, 1], [0, 1]])
    (True, False, False)
    """
    with validating:
        A = check_array(K, dtype=[np.float64, np.float32, np.float16], input_name="K")
    n, columns = A.shape
    if n != columns:
        raise ValueError(f"K must be square, not {n} × {columns}. Pass a Gram matrix, k(X).")
    tolerance = n * max(1e-13, float(np.finfo(A.dtype).eps))
    A = A.astype(np.float64) / (float(np.abs(A).max()) or 1.0)
    return bool(np.abs(A - A.T).max() <= tolerance and np.linalg.eigvalsh(A)[0] >= -tolerance)


def median_distance(X: ArrayLike) -> float:
    """The median of ‖xᵢ − xⱼ‖ over pairs i < j: a first guess at σ.

    If most pairs coincide, it is the median over those that do not. Past 2,000 rows it is
    estimated from a fixed random sample of 2,000.

    Examples
    --------
    >>> from kernel_lib.geometry import median_distance
    >>> median_distance([[0], [1], [3]])
    2.0
    """
    X = as_points(X)
    if not np.ptp(X, axis=0).any():
        raise ValueError("X has only one distinct point, so no distance. Give two or more.")
    sample = X[np.random.default_rng(0).permutation(len(X))[:2000]]
    if not np.ptp(sample, axis=0).any():
        return median_distance(np.unique(X, axis=0))
    origin, unit = frame(sample)
    distances = pdist((sample - origin) / unit)
    return unit * float(np.median(distances) or np.median(distances[distances > 0]))
