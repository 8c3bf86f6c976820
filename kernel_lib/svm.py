"""The support vector classifier."""

from collections.abc import Iterator
from copy import copy
from dataclasses import astuple
from functools import lru_cache
from itertools import combinations
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import validate_data

from kernel_lib._arrays import Array
from kernel_lib._estimator import warn_if_degenerate
from kernel_lib._machine import WHOLE_ROWS, SupportVectorMachine
from kernel_lib.dual.certificate import Certificate
from kernel_lib.dual.gram import Gram, Indices, WholeGram
from kernel_lib.dual.problem import Problem
from kernel_lib.kernels import RBF, Kernel

__all__ = ["SVC"]


class SVC(ClassifierMixin, SupportVectorMachine):
    """Minimise ½‖w‖² + C Σᵢ max(0, 1 − yᵢf(xᵢ)), where f(x) = Σᵢ αᵢ k(xᵢ, x) + b.

    The larger of two labels is y = +1. With more classes, a model is fitted to each pair of
    them and the models vote.

    Parameters
    ----------
    kernel : Kernel
        The kernel k.
    C : float
        The price of each unit of slack. ``float("inf")`` is the hard margin, which raises
        ``ValueError`` if the classes are not separable.
    solver : {"auto", "smo", "cvxpy"}
        ``"auto"`` solves for blocks of coefficients, and is the quickest and most accurate.
        ``"smo"`` is the plain two-at-a-time loop, and ``"cvxpy"`` the reference.
    tol : float
        The relative duality gap to reach. A fit that misses it gives a ``ConvergenceWarning``.
    max_iter : int or None
        The most steps for one model. None allows 100 for each row, and at least 100,000.
    max_rows : int
        The most rows for ``solver="cvxpy"``, which needs the whole Gram matrix.
    allow_indefinite : bool
        Accept a kernel that is not positive semidefinite. The certificate is then all NaN.
    verbose : bool
        Show a progress bar.

    Attributes
    ----------
    classes_ : ndarray
        The labels, sorted.
    support_ : ndarray
        The training rows with αᵢ ≠ 0, in increasing order.
    support_vectors_ : ndarray
        Those rows of X.
    dual_coef_ : ndarray
        αᵢ = aᵢyᵢ on ``support_``. With more than two classes, one row for each pair.
    intercept_ : float
        This is b. Where a whole interval is optimal, its midpoint. With more classes, one for
        each pair.
    certificate_ : Certificate
        ``primal``, ``dual`` and their relative ``gap``, worked out from the model and the data.
        With more classes, the totals and the largest gap.
    n_iter_ : int
        The solver's steps.
    estimators_ : list of SVC
        The two-class models, for the pairs of classes (0, 1), (0, 2), …, (1, 2), ….
        Their ``support_`` counts rows of the whole training set.

    Examples
    --------
    >>> from kernel_lib import SVC, Linear
    >>> model = SVC(Linear(), C=float("inf")).fit([[0], [1], [3]], ["no", "no", "yes"])
    >>> model.support_, model.dual_coef_, model.intercept_
    (array([1, 2]), array([-0.5,  0.5]), -2.0)
    >>> model.predict([[2.5]]).tolist()
    ['yes']
    """

    def __init__(
        self,
        kernel: Kernel = RBF(),  # noqa: B008 (kernels are frozen)
        C: float = 1.0,
        solver: str = "auto",
        tol: float = 1e-4,
        max_iter: int | None = None,
        *,
        max_rows: int = 2000,
        allow_indefinite: bool = False,
        verbose: bool = False,
    ) -> None:
        self.kernel, self.C = kernel, C
        self.solver, self.tol, self.max_iter, self.max_rows = solver, tol, max_iter, max_rows
        self.allow_indefinite, self.verbose = allow_indefinite, verbose

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Solve the dual for the points X, one to a row, and the labels y."""
        self._require("C", lambda C: C > 0, "a positive number, or inf for a hard margin")
        points, y = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(y)
        self.classes_, labels = np.unique(y, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError("y has only one class. At least two classes are needed.")
        centred = self._prepare(points, float(self.C))
        warn_if_degenerate(self._kernel, centred)

        solutions, supports = [], []
        with self._progress() as bar:
            for rows, sign, K in self._pairs(centred, labels):
                box = float(self.C) * sign
                lower, upper = np.minimum(box, 0), np.maximum(box, 0)
                found = self._solve(Problem(K, sign, lower, upper, convex=self._is_convex(K)), bar)
                solutions.append(found._replace(beta=found.beta[found.beta != 0]))
                supports.append(rows[found.beta != 0])

        # Every model goes on the union of the support vectors, so that one block of K serves all.
        support = np.unique(np.concatenate(supports))
        beta = np.zeros((len(solutions), len(support)))
        for row, rows, found in zip(beta, supports, solutions, strict=True):
            row[np.searchsorted(support, rows)] = found.beta
        b = np.array([found.b for found in solutions])
        which = 0 if len(solutions) == 1 else slice(None)
        self._store(support, points[support], beta[which], b[which])
        self._solutions, self.n_iter_ = solutions, sum(found.steps for found in solutions)
        primal, dual, gap = np.array([astuple(found.certificate) for found in solutions]).T
        self.certificate_ = Certificate(float(primal.sum()), float(dual.sum()), float(gap.max()))
        return self

    @property
    def estimators_(self) -> list[Self]:
        # Made on request: each holds its own copy of its support vectors.
        models, pairs = [], combinations(range(len(self.classes_)), 2)
        for pair, beta, found in zip(
            pairs, np.atleast_2d(self.dual_coef_), self._solutions, strict=True
        ):
            model, kept = copy(self), beta != 0
            model._store(self.support_[kept], self.support_vectors_[kept], beta[kept], found.b)
            model.classes_, model._solutions = self.classes_[list(pair)], [found]
            model.certificate_, model.n_iter_ = found.certificate, found.steps
            models.append(model)
        return models

    def decision_function(self, X: ArrayLike) -> Array:
        """f(x) for each row of X. With more classes, each class's votes, with ties broken by f."""
        f = self._decision(X)
        if f.ndim == 1:
            return f
        first, second = np.eye(len(self.classes_))[np.array(np.triu_indices(len(self.classes_), 1))]
        votes, lead = (f > 0) @ second + (f <= 0) @ first, f @ (second - first)
        return votes + lead / (3 * (1 + np.abs(lead)))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The label for each row of X."""
        f = self.decision_function(X)
        return self.classes_[(f > 0).astype(int) if f.ndim == 1 else f.argmax(axis=1)]

    def _pairs(self, X: Array, labels: Indices) -> Iterator[tuple[Indices, Array, Gram]]:
        """For each pair of classes: its rows, their labels as ±1, and their Gram matrix."""
        members = [np.flatnonzero(labels == c) for c in range(len(self.classes_))]
        points = [X[rows] for rows in members]
        against = lru_cache(16)(lambda c: self._kernel._against(points[c]))
        within = lru_cache(16)(lambda c: against(c)(points[c]))  # shared between pairs
        scratch = np.empty(min(len(X), WHOLE_ROWS) ** 2)  # each pair's K overwrites the last
        for a, b in combinations(range(len(members)), 2):
            rows = np.concatenate([members[a], members[b]])
            sign = np.where(labels[rows] == b, 1.0, -1.0)
            if len(rows) > WHOLE_ROWS or self.solver == "cvxpy":
                yield rows, sign, self._gram(X[rows])
            else:
                K, n = scratch[: len(rows) ** 2].reshape(len(rows), -1), len(members[a])
                across = against(b)(points[a])
                K[:n, :n], K[:n, n:], K[n:, :n], K[n:, n:] = within(a), across, across.T, within(b)
                yield rows, sign, WholeGram(K)
