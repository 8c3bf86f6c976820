"""``kernel="precomputed"``, as two ordinary kernels, so that no solver needs to know of it.

In a fit, a point is its row number, and the kernel looks up K. Afterwards a new point is its row
of kernel values, and a training point, still a number, picks one of them.
"""

from typing import Any

import numpy as np

from kernel_lib._arrays import Array
from kernel_lib.kernels import Custom

SHAPES = (
    'With kernel="precomputed", fit takes the square matrix k(X_train, X_train), and the other '
    "methods take k(X_new, X_train), with a column for every training row."
)


class Precomputed(Custom):
    def __repr__(self) -> str:
        return "the precomputed kernel"


def is_precomputed(kernel: Any) -> bool:
    return isinstance(kernel, str) and kernel == "precomputed"


def look_up(K: Array) -> tuple[Precomputed, Array]:
    """The kernel and the points to fit with."""
    if K.shape[0] != K.shape[1]:
        raise ValueError(f"X is {K.shape[0]} × {K.shape[1]}. {SHAPES}")
    kernel = Precomputed(lambda X, Z: K[np.ix_(row_numbers(X), row_numbers(Z))], vectorized=True)
    return kernel, np.arange(float(len(K)))[:, None]


def row_numbers(points: Array) -> Any:
    return points[:, 0].astype(np.intp)


def pick_columns(K_new: Array, Z: Array) -> Array:
    return K_new[:, row_numbers(Z)]


PICK = Precomputed(pick_columns, vectorized=True)  # the kernel to predict with
