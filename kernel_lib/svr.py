"""Support vector regression."""

import math
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import RegressorMixin
from sklearn.utils import check_array
from sklearn.utils.validation import validate_data

from kernel_lib._arrays import Array
from kernel_lib._estimator import warn_if_degenerate
from kernel_lib._machine import SupportVectorMachine
from kernel_lib.dual.certificate import Certificate
from kernel_lib.dual.problem import Problem
from kernel_lib.kernels import RBF, Kernel

__all__ = ["SVR"]


class SVR(RegressorMixin, SupportVectorMachine):
    """Minimise ½‖w‖² + C Σᵢ max(0, ∣yᵢ − f(xᵢ)∣ − ε), where f(x) = Σᵢ βᵢ k(xᵢ, x) + b.

    Parameters
    ----------
    kernel : Kernel
        The kernel k.
    C : float
        The price of each unit of error outside the tube. Positive and finite.
    epsilon : float
        The tube's half-width ε, in the units of y.
    solver, tol, max_iter, max_rows, allow_indefinite, verbose
        As for ``SVC``.

    Attributes
    ----------
    support_ : ndarray
        The training rows with βᵢ ≠ 0, in increasing order.
    support_vectors_ : ndarray
        Those rows of X.
    dual_coef_ : ndarray
        βᵢ = αᵢ − αᵢ* on ``support_``.
    intercept_ : float
        This is b. Where a whole interval is optimal, its midpoint.
    certificate_ : Certificate
        ``primal``, ``dual`` and their relative ``gap``, worked out from the model and the data.
    n_iter_ : int
        The solver's steps.

    Examples
    --------
    >>> from kernel_lib import SVR, Linear
    >>> model = SVR(Linear(), C=10.0, epsilon=0.5).fit([[1], [3]], [0, 4])
    >>> model.predict([[1], [2], [3]])
    array([0.5, 2. , 3.5])
    >>> model.certificate_.gap < 1e-8
    True
    """

    def __init__(
        self,
        kernel: Kernel = RBF(),  # noqa: B008 (kernels are frozen)
        C: float = 1.0,
        epsilon: float = 0.1,
        solver: str = "auto",
        tol: float = 1e-4,
        max_iter: int | None = None,
        *,
        max_rows: int = 2000,
        allow_indefinite: bool = False,
        verbose: bool = False,
    ) -> None:
        self.kernel, self.C, self.epsilon = kernel, C, epsilon
        self.solver, self.tol, self.max_iter, self.max_rows = solver, tol, max_iter, max_rows
        self.allow_indefinite, self.verbose = allow_indefinite, verbose

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Solve the dual for the points X, one to a row, and the targets y."""
        self._require("C", lambda C: 0 < C < math.inf, "a positive, finite number")
        self._require("epsilon", lambda e: 0 <= e < math.inf, "a finite number ≥ 0")
        points, y = validate_data(self, X, y, dtype=np.float64)
        targets = check_array(y, dtype=np.float64, ensure_2d=False, input_name="y")

        # Shifting y moves only b, and scaling y, ε and C together scales f.
        middle, unit = middle_and_unit(targets)
        box = np.full(len(targets), float(self.C) / unit)
        if not 1e-300 < box[0] < 1e300:
            raise ValueError(f"C={self.C:g} is out of all proportion to y. Scale y, or change C.")
        epsilon = float(self.epsilon) / unit
        centred = self._prepare(points, float(box[0]))
        warn_if_degenerate(self._kernel, centred)
        K = self._gram(centred)
        problem = Problem(K, (targets - middle) / unit, -box, box, epsilon, self._is_convex(K))
        with self._progress() as bar:
            beta, b, found, self.n_iter_ = self._solve(problem, bar)

        primal, dual = found.primal * unit * unit, found.dual * unit * unit
        self.certificate_ = Certificate(primal, dual, found.gap)
        support = np.flatnonzero(beta)
        self._store(support, points[support], unit * beta[support], middle + unit * b)
        return self

    def predict(self, X: ArrayLike) -> Array:
        """f(x) for each row of X."""
        return self._decision(X)


def middle_and_unit(y: Array) -> tuple[float, float]:
    """The median, and a typical distance from it as a power of two, which divides exactly."""
    middle = float(np.median(y))
    distances = np.abs(y - middle)
    typical = np.quantile(distances[distances > 0], 0.5, method="lower") if distances.any() else 1
    return middle, math.ldexp(0.5, math.frexp(typical)[1])
