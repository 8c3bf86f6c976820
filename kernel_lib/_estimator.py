"""What the four estimators share: a kernel that can be tuned, and guards on its use."""

import warnings
from collections.abc import Callable
from numbers import Real
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator

from kernel_lib._arrays import Array
from kernel_lib.geometry import median_distance
from kernel_lib.kernels import RBF, Kernel, KernelWarning, Linear


class KernelEstimator(BaseEstimator):
    kernel: Kernel
    allow_indefinite: bool

    def set_params(self, **params: Any) -> Self:
        """Set parameters. Kernels are frozen, so ``kernel__sigma`` binds a changed copy."""
        nested = [key for key in params if key.startswith("kernel__")]
        changes = {key.removeprefix("kernel__"): params.pop(key) for key in nested}
        super().set_params(**params)
        if changes:
            self.kernel = self.kernel.replace(**changes)
        return self

    def _check_kernel(self) -> None:
        if not isinstance(self.kernel, Kernel):
            raise ValueError(
                f"kernel={self.kernel!r} is not a kernel. Use one such as RBF(sigma=1.0), "
                "or wrap a function in Custom."
            )
        if not (self.kernel.is_psd or self.allow_indefinite):
            raise ValueError(
                f"{self.kernel} is not positive semidefinite, so it has no feature map and the "
                "fit may not be an optimum. Use another kernel, or allow_indefinite=True."
            )

    def _require(self, name: str, holds: Callable[[Any], bool], what: str) -> None:
        value = getattr(self, name)
        if not (isinstance(value, Real) and holds(value)):
            raise ValueError(f"{name} must be {what}, not {value!r}.")


def refuse_large_gram(n: int, max_rows: int, copies: int, alternative: str) -> None:
    """Refuse at once a job that holds ``copies`` n × n matrices, if n is past the limit."""
    if n > max_rows:
        raise ValueError(
            f"{n:,} rows need the whole {n:,} × {n:,} Gram matrix, about "
            f"{copies * 8 * n**2 / 1e9:.2g} GB of memory in all, and the limit is "
            f"max_rows={max_rows}. {alternative}, or raise max_rows."
        )


def predict_in_blocks(kernel: Kernel, X: Array, Z: Array, coef: Array) -> Array:
    """k(X, Z) @ coef, without ever holding the whole matrix."""
    if not len(Z):
        return np.zeros((len(X), *coef.shape[1:]))
    rows, size = kernel._against(Z), max(64, 2**18 // len(Z))
    return np.concatenate([rows(X[i : i + size]) @ coef for i in range(0, len(X), size)])


def warn_if_degenerate(kernel: Kernel, X: Array) -> None:
    """Warn if K is nearly the identity or nearly constant, judging by a sample of rows."""
    if len(X) < 3:
        return
    diagonal = np.abs(kernel.diag(X))
    order = np.random.default_rng(0).permutation(len(X))
    if diagonal.max() < 1e-305 and X.any():
        fault = "underflows to zero"
    elif isinstance(kernel, Linear):  # no width to get wrong, and the estimators cure an offset
        return
    else:
        # Whole rows, because a point's near neighbours would be missing from a sample of columns.
        sample = order[:64]
        K = kernel._against(X)(X[sample])
        if np.ptp(K) <= 1e-3 * np.abs(K).max():
            fault = "is nearly constant, so the kernel can hardly tell the points apart"
        elif _often_alone(K, X, sample, np.sqrt(diagonal)):
            fault = "is nearly the identity, so the model learns nothing about new points"
        else:
            return
    remedy = "Scale the inputs, for example with StandardScaler"
    if not np.ptp(X, axis=0).any():
        remedy = "Every row of X is the same: check the inputs"
    elif any(isinstance(leaf, RBF) for leaf in kernel._leaves()):
        few = X[order[:500]]
        sigma = median_distance(few if np.ptp(few, axis=0).any() else X)
        remedy += f", or try sigma={sigma:.3g}, the median distance between points"
    warnings.warn(f"The Gram matrix of {kernel} {fault}. {remedy}.", KernelWarning, stacklevel=3)


def _often_alone(K: Array, X: Array, sample: Any, lengths: Array) -> bool:
    """Whether many of the sampled points are at right angles to all others in feature space."""
    lengths = np.where(lengths > 0, lengths, 1.0)
    alone, faint = 0, min(0.1, 0.002 * len(X))  # a handful of points may well lie far apart
    for i, row in zip(sample, K, strict=True):
        cosines = np.abs(row) / lengths[i] / lengths
        if cosines.sum() < 6:
            # A few repeats of a row are no neighbours. Many make a category that recurs.
            alike = np.flatnonzero(cosines > 1 - 1e-9)
            if 0 < len(alike) <= len(X) / 4 and (X[alike] == X[i]).all():
                alone += cosines.sum() - len(alike) < faint
    return alone > 0.4 * len(sample)
