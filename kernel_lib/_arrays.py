"""Points as arrays, with NumPy alone: the book's web pages have no scikit-learn."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]


def as_points(X: ArrayLike, name: str = "X") -> Array:
    """X as finite float64 rows: narrow types would overflow or round when squared."""
    if hasattr(X, "toarray"):
        raise TypeError(f"Sparse data was passed for {name}. Make it dense with {name}.toarray().")
    if np.iscomplexobj(X):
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
