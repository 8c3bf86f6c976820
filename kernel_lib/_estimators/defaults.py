"""Parameters given as "scale" are taken from the data, so that no fit depends on its units."""

import math
from typing import Any

import numpy as np

from kernel_lib._arrays import Array
from kernel_lib.kernels import RBF, Kernel


def spread(X: Array, weights: Array) -> float:
    """The root of the sum of the columns' variances, or 1 if all the rows are the same."""
    X, p = X - X[weights.argmax()], weights / weights.sum()
    unit = float(np.abs(X).max()) or 1.0  # so that the squares neither overflow nor underflow
    X /= unit
    return unit * math.sqrt(np.sum(p @ (X - p @ X) ** 2)) or 1.0


def with_widths(kernel: Kernel, X: Array, weights: Array) -> Kernel:
    """The kernel, with σ² = half the sum of the columns' variances in each RBF("scale")."""
    parts = {"": kernel} | {f"{name}__": part for name, part in kernel.get_params().items()}
    unset = [f"{name}sigma" for name, k in parts.items() if isinstance(k, RBF) and k.awaits_data]
    return kernel.replace(**{name: spread(X, weights) / math.sqrt(2) for name in unset})


def or_scale(value: Any, scale: float) -> Any:
    return scale if isinstance(value, str) and value == "scale" else value
