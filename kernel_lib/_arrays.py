"""Points as arrays, with NumPy alone: the book's web pages have no scikit-learn."""

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]
Indices = NDArray[np.intp]

BLOCK = 2**16  # entries of a matrix to work on at once: few enough to stay in the cache


def dense(X: Any) -> Any:
    """A sparse matrix, such as a one-hot encoder gives, with its zeros filled in."""
    if not hasattr(X, "toarray"):
        return X
    if (size := 8 * math.prod(X.shape) / 1e9) > 2:
        raise ValueError(
            f"This sparse matrix would take {size:.3g} GB as an array, and the limit is 2. Keep "
            'fewer columns, or pass its Gram matrix with kernel="precomputed".'
        )
    return X.toarray()


def as_points(X: ArrayLike, name: str = "X") -> Array:
    """X as finite float64 rows: narrow types would overflow or round when squared."""
    if np.iscomplexobj(X := dense(X)):
        raise ValueError(f"Complex data not supported: {name} must hold real numbers.")
    try:
        points = np.asarray(X, dtype=np.float64)
    except TypeError as error:  # such as pandas' NA
        raise ValueError(f"{name} must hold numbers, with no NaN or NA: {error}") from error
    if points.ndim != 2:
        raise ValueError(
            f"Expected a 2D array with one point to a row, but {name} has shape {points.shape}. "
            "Use reshape(-1, 1) for one feature, or reshape(1, -1) for one point."
        )
    if not points.size:
        n, d = points.shape
        raise ValueError(f"{name} has {n} sample(s) and {d} feature(s). Give at least one of each.")
    if not np.isfinite(points).all():
        kind = "NaN" if np.isnan(points).any() else "infinity"
        raise ValueError(f"Input {name} contains {kind}. Drop those rows, or fill in the values.")
    return points


def two_sets(X: ArrayLike, Z: ArrayLike | None) -> tuple[Array, Array]:
    """X and Z as points with the same features. Z defaults to X."""
    X = as_points(X)
    Z = X if Z is None else as_points(Z, "Z")
    if X.shape[1] != Z.shape[1]:
        raise ValueError(
            f"X has {X.shape[1]} columns and Z has {Z.shape[1]}. "
            "Give both the same features, one point to a row."
        )
    return X, Z


def blocks(rows: int, width: int, least: int = 16) -> Iterator[slice]:
    """Slices that take a matrix about ``BLOCK`` entries at a time."""
    size = max(least, BLOCK // max(width, 1))
    return (slice(start, min(start + size, rows)) for start in range(0, rows, size))


def frame(X: Array) -> tuple[Array, float]:
    """An origin among the points, and a power of two near their spread, to measure them by."""
    origin = np.median(X[:: 1 + len(X) // 500], axis=0)
    return origin, float(np.ldexp(0.5, np.frexp(np.abs(X - origin).max())[1]))


def in_blocks(
    function: Callable[[Array], Array],
    X: Array,
    tick: Callable[[int], object] = lambda rows: None,
    least: int = 32,
) -> Array:
    """The square matrix function(X). Small temporaries make this quicker than one call."""
    out = np.empty((len(X), len(X)))
    for rows in blocks(len(X), len(X), least):
        out[rows] = function(X[rows])
        tick(rows.stop - rows.start)
    return out
