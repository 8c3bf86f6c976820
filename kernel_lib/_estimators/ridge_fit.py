"""Between ``KernelRidge`` and its least-squares problem: the guards, and what it stores."""

from typing import Any

import numpy as np
from scipy.linalg import pinvh

from kernel_lib._arrays import Array, in_blocks
from kernel_lib._estimators import diagnostics
from kernel_lib._estimators.base import progress_bar
from kernel_lib._estimators.data import TrainingSet
from kernel_lib._estimators.definiteness import RIDGE, check_gram
from kernel_lib._estimators.expansion import Expansion
from kernel_lib._estimators.precomputed import PICK
from kernel_lib._numerics.gram_system import GramSystem, on_eigenvectors
from kernel_lib._numerics.least_squares import LeastSquares, RidgeSolution, quietly
from kernel_lib._numerics.structure import structure


class RidgeFit:
    """One fit. Repeated rows would make K singular, so each is fitted once, to its mean y."""

    def __init__(self, model: Any, data: TrainingSet) -> None:
        self.model, self.data, self.form = model, data, structure(data.kernel)
        intercept, Y = bool(model.fit_intercept), data.y.reshape(len(data.X), -1)
        # For a straight line with an intercept, moving the origin changes only b.
        self.origin = np.median(data.X, axis=0) * (intercept and self.form.affine)
        X, first, which = np.unique(data.X, axis=0, return_index=True, return_inverse=True)
        self.which = which.ravel()
        weights, means = np.bincount(self.which, data.weights).astype(float), Y[first]
        self.shares = (data.weights / weights[self.which])[:, None]
        np.add.at(means, self.which, self.shares * (Y - means[self.which]))
        self.scatter, lam = Y - means[self.which], float(model.lam)
        self.problem = LeastSquares(data.kernel, X - self.origin, means, weights, lam, intercept)
        # A tiny λ allows large coefficients, which would magnify the error of quick distances.
        self.precise = not self.form.known or lam < 1e-5 * weights.max()
        if not self.problem.has_few_features:
            remedy = "Use SVR or a sample of the rows"
            diagnostics.refuse_large_gram(len(X), model.max_rows, 2, remedy)
        diagnostics.warn_if_degenerate(data.kernel, data.X)

    def gram(self) -> Array:
        kernel, X = self.problem.kernel, self.problem.X
        with progress_bar(self.model, "rows of K", len(X)) as bar:
            return in_blocks(kernel.against(X, self.precise), X, bar.update)

    def system(self) -> GramSystem:
        K, allowed = self.gram(), self.model.allow_indefinite
        self.convex = self.form.known or check_gram(self.problem.kernel, K, RIDGE, allowed)
        return GramSystem(self.problem, K)

    def without_cholesky(self) -> RidgeSolution:
        K = self.gram()  # afresh, since Cholesky wrote over the first
        if self.convex:
            return on_eigenvectors(self.problem, K)
        system = GramSystem(self.problem, K)
        return system.solution(pinvh(system.K + self.problem.lam * np.eye(len(K))) @ system.y)

    @quietly
    def store(self, found: RidgeSolution) -> Expansion:
        """Set the model's fitted attributes, and return its f."""
        model, data, origin, lam = self.model, self.data, self.origin, self.problem.lam
        alpha = self.shares * found.alpha[self.which]
        alpha += data.weights[:, None] * self.scatter / (lam or np.inf)
        if not (np.isfinite(found.coef).all() and np.isfinite(alpha).all()):
            raise ValueError("The coefficients overflow. Scale X and y, or use a larger lam.")
        column = 0 if data.y.ndim == 1 else slice(None)
        kernel = PICK if data.precomputed else data.kernel
        f = Expansion(kernel, origin, found.Z, found.coef[:, column], found.b[column], self.precise)
        diagnostics.judge_ridge(data, f, found.error, lam)
        model.dual_coef_ = np.zeros((len(data.given), *data.y.shape[1:]))
        model.dual_coef_[data.rows] = alpha[:, column]
        b = f(np.zeros((1, len(origin))))[0] if origin.any() else f.b
        model.intercept_ = float(b) if data.y.ndim == 1 else b
        return f
