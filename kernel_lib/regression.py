"""Kernel least squares and kernel ridge regression."""

import warnings
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import MultiOutputMixin, RegressorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from kernel_lib._arrays import Array, as_points
from kernel_lib._estimator import (
    KernelEstimator,
    predict_in_blocks,
    refuse_large_gram,
    warn_if_degenerate,
)
from kernel_lib._least_squares import EPS, centre, fit_features, fit_gram
from kernel_lib.feature_maps import _feature_count, _features
from kernel_lib.geometry import _blocks
from kernel_lib.kernels import RBF, Kernel, KernelWarning, Linear, Polynomial, _Scaled, _Sum

__all__ = ["KernelRidge"]


class KernelRidge(MultiOutputMixin, RegressorMixin, KernelEstimator):
    """f(x) = Σᵢ αᵢ k(xᵢ, x) + b, minimising Σᵢ (yᵢ − f(xᵢ))² + λ‖w‖².

    Without an intercept, α = (K + λI)⁻¹y. A ``KernelWarning`` says when rounding may have moved
    the fit by more than 10⁻⁵ of the range of y.

    Parameters
    ----------
    kernel : Kernel
        One that is built from ``Linear`` and ``Polynomial``, with up to about 1,000 features,
        is fitted through them. That keeps twice the digits and needs no Gram matrix.
    lam : float
        The penalty λ ≥ 0. Zero is plain least squares, with α = K⁺y.
    fit_intercept : bool
        Whether to fit b, which is not penalised.
    max_rows : int
        The most rows for which to form the n × n Gram matrix.
    allow_indefinite : bool
        Whether to accept a kernel with no feature map. α then solves (K + λI)α = y, but
        minimises nothing.
    verbose : bool
        Show a bar as K is filled in. The solve that follows is one LAPACK call, which reports
        no progress; Ctrl-C takes effect when that call returns.

    Attributes
    ----------
    dual_coef_ : ndarray of the shape of y
        α, one coefficient for each training row.
    intercept_ : float, or ndarray with one entry for each column of y
        b, which is 0 without ``fit_intercept``.

    Examples
    --------
    >>> from kernel_lib import KernelRidge, Linear
    >>> model = KernelRidge(Linear(), lam=5.0).fit([[1], [2]], [2, 4])
    >>> model.dual_coef_.round(3), model.predict([[3]]).round(3)
    (array([0.2, 0.4]), array([3.]))
    """

    def __init__(
        self,
        kernel: Kernel = RBF(),  # noqa: B008 (kernels are frozen)
        lam: float = 1.0,
        fit_intercept: bool = False,
        *,
        max_rows: int = 10_000,
        allow_indefinite: bool = False,
        verbose: bool = False,
    ) -> None:
        self.kernel = kernel
        self.lam = lam
        self.fit_intercept = fit_intercept
        self.max_rows = max_rows
        self.allow_indefinite = allow_indefinite
        self.verbose = verbose

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit to the rows of X. y is a vector, or has one column for each output."""
        self._check_kernel()
        self._require("lam", lambda lam: 0 <= lam < np.inf, "a finite number ≥ 0")
        self._require("max_rows", lambda n: n >= 1, "a number ≥ 1")
        points, targets = validate_data(self, X, y, dtype=np.float64, multi_output=True)
        (n, d), kernel = points.shape, self.kernel
        Y = as_points(targets.reshape(n, -1), "y")
        lam, intercept = float(self.lam), bool(self.fit_intercept)
        count = _feature_count(kernel, d)
        explicit = count * min(n, count) <= 1e6 and n * count <= 1e8
        if not explicit:
            refuse_large_gram(n, self.max_rows, 2, "Use SVR or a sample of the rows")
        # For a straight line with an intercept, moving the origin changes only b.
        origin = points.mean(axis=0) if intercept and _is_affine(kernel) else np.zeros(d)
        warn_if_degenerate(Linear() if _is_affine(kernel) else kernel, points)

        problem = kernel, points - origin, centre(Y) if intercept else Y, lam, intercept
        with np.errstate(over="ignore", invalid="ignore"):
            if explicit:
                solution, distinct = fit_features(*problem), None
            else:
                solution, distinct = fit_gram(*problem, not self.allow_indefinite, self.verbose)
        coef, alpha, mean, error = solution
        if not (np.isfinite(coef).all() and np.isfinite(alpha).all()):
            raise ValueError("The coefficients overflow. Scale X and y, or use a larger lam.")
        self._kernel, self._origin, self._points, self._coef = kernel, origin, distinct, coef
        self._b = Y.mean(axis=0) - mean if intercept else np.zeros(Y.shape[1])
        b = self._evaluate(np.zeros((1, d)))[0] if origin.any() else self._b
        self.dual_coef_ = alpha.reshape(targets.shape)
        self.intercept_ = float(b[0]) if targets.ndim == 1 else b

        size, spread = np.abs(Y).max(axis=0), np.ptp(Y, axis=0)
        if (error > 1e-5 * np.where(spread > 0, spread, size) + 100 * EPS * size).any():
            warnings.warn(
                f"The fit is unreliable: the problem is so ill-conditioned that rounding may have "
                f"moved the fitted values by about {error.max():.1g}, and predictions elsewhere "
                f"by more. Use a larger lam than {self.lam:g}, or centre and scale the inputs.",
                KernelWarning,
                stacklevel=2,
            )
        return self

    def predict(self, X: ArrayLike) -> Array:
        """f(x) for each row of X."""
        check_is_fitted(self, "dual_coef_")
        f = self._evaluate(validate_data(self, X, dtype=np.float64, reset=False))
        return f.reshape(len(f), *self.dual_coef_.shape[1:])

    def _evaluate(self, X: Array) -> Array:
        X = X - self._origin
        if self._points is not None:
            return predict_in_blocks(self._kernel, X, self._points, self._coef) + self._b
        blocks = _blocks(len(X), len(self._coef))
        return np.vstack([_features(self._kernel, X[i]) @ self._coef for i in blocks]) + self._b


def _is_affine(kernel: Kernel) -> bool:
    """Whether the kernel is a·xᵀz + c."""
    match kernel:
        case _Scaled(_, inner):
            return _is_affine(inner)
        case _Sum(left, right):
            return _is_affine(left) and _is_affine(right)
    return isinstance(kernel, Linear) or (isinstance(kernel, Polynomial) and kernel.degree == 1)
