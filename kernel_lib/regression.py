"""Kernel ridge regression: one linear solve, and the estimator around it."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import cho_solve
from sklearn.base import MultiOutputMixin, RegressorMixin
from sklearn.utils.validation import check_is_fitted

from kernel_lib._arrays import Array
from kernel_lib._errors import require
from kernel_lib._estimators.base import KernelEstimator, all_or_nothing
from kernel_lib._estimators.data import new_points, regression_set
from kernel_lib._estimators.ridge_fit import RidgeFit
from kernel_lib._numerics.gram_system import cholesky
from kernel_lib._numerics.least_squares import on_features
from kernel_lib.kernels import RBF, Kernel

__all__ = ["KernelRidge"]


def ridge(
    K: Array, y: Array, lam: float, max_condition: float = 1e14, overwrite: bool = False
) -> Array | None:
    """α = (K + λI)⁻¹y, or None if K + λI is too near singular for that to mean anything."""
    A = K if overwrite else K.copy()
    A[np.diag_indices_from(A)] += lam
    L = cholesky(A, max_condition)  # A = LLᵀ, so that two triangular solves give α
    return None if L is None else cho_solve((L, True), y, check_finite=False)


class KernelRidge(MultiOutputMixin, RegressorMixin, KernelEstimator):
    """f(x) = Σᵢ αᵢ k(xᵢ, x) + b, minimising Σᵢ sᵢ(yᵢ − f(xᵢ))² + λ‖w‖² for row weights sᵢ.

    Without an intercept or weights, α = (K + λI)⁻¹y. A ``KernelWarning`` says when rounding may
    have moved the fit by more than 10⁻⁵ of the range of y.

    Parameters
    ----------
    kernel : Kernel or "precomputed"
        One that is built from ``Linear`` and ``Polynomial``, with up to about 1,000 features,
        is fitted through them. That keeps twice the digits and needs no Gram matrix. With
        "precomputed", X is the matrix k(X, X_train).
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
    kernel_ : Kernel or "precomputed"
        The kernel that was used, with a number for any width that was "scale".
    dual_coef_ : ndarray of the shape of y
        α, one coefficient for each training row.
    coef_ : ndarray
        w, with the kernel ``Linear()``. If y has columns, one row for each.
    intercept_ : float, or ndarray with one entry for each column of y
        b, which is 0 without ``fit_intercept``.

    Examples
    --------
    >>> from kernel_lib import KernelRidge, Linear
    >>> model = KernelRidge(Linear(), lam=5.0, fit_intercept=False).fit([[1], [2]], [2, 4])
    >>> model.dual_coef_.round(3), model.predict([[3]]).round(3)
    (array([0.2, 0.4]), array([3.]))
    """

    def __init__(
        self,
        kernel: Kernel | str = RBF("scale"),  # noqa: B008 (kernels are frozen)
        lam: float = 1.0,
        fit_intercept: bool = True,
        *,
        max_rows: int = 10_000,
        allow_indefinite: bool = False,
        verbose: bool = False,
    ) -> None:
        self.kernel, self.lam, self.fit_intercept = kernel, lam, fit_intercept
        self.max_rows, self.allow_indefinite, self.verbose = max_rows, allow_indefinite, verbose

    @all_or_nothing
    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Fit to the rows of X. y is a vector, or has one column for each output.

        A row of weight 2 counts as two copies of itself, and one of weight 0 is left out.
        """
        require("lam", self.lam, lambda lam: 0 <= lam < np.inf, "a finite number ≥ 0")
        fit = RidgeFit(self, regression_set(self, X, y, sample_weight))
        if fit.problem.has_few_features:  # solve for w, since K would square the condition number
            found = on_features(fit.problem)
        else:
            system = fit.system()  # K and y, with the weights multiplied in
            alpha = ridge(system.K, system.y, fit.problem.lam, system.max_condition, overwrite=True)
            found = fit.without_cholesky() if alpha is None else system.solution(alpha)
        self._f = fit.store(found)
        return self

    def predict(self, X: ArrayLike) -> Array:
        """f(x) for each row of X."""
        X = new_points(self, X)
        return self._f(X)

    @property
    def coef_(self) -> Array:
        check_is_fitted(self)
        return self._f.w()
