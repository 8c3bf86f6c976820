"""What SVR and SVC share: set up the dual, solve it, and judge the model that comes back."""

import math
import warnings
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted, validate_data
from tqdm import tqdm

from kernel_lib._arrays import Array
from kernel_lib._estimator import (
    KernelEstimator,
    predict_in_blocks,
    refuse_large_gram,
)
from kernel_lib._pairs import AllPairs, Pairs
from kernel_lib.dual import reference, smo, working_set
from kernel_lib.dual.certificate import Certificate, certify
from kernel_lib.dual.gram import CachedGram, Gram, WholeGram
from kernel_lib.dual.intercept import intercept
from kernel_lib.dual.problem import Problem
from kernel_lib.kernels import RBF, Custom, Kernel, Linear, Polynomial, _Product, _Scaled, _Sum

SOLVERS = {"auto": working_set.solve, "smo": smo.solve, "cvxpy": reference.solve}
WHOLE_ROWS = 1500  # up to here, computing all of K is quicker than choosing rows


class Solution(NamedTuple):
    beta: Array
    b: float
    certificate: Certificate
    steps: int


class SupportVectorMachine(KernelEstimator):
    C: float
    solver: str
    tol: float
    max_iter: int | None
    max_rows: int
    verbose: bool
    dual_coef_: Array
    intercept_: Any

    def _prepare(self, X: Array, C: float) -> Array:
        """Check the parameters, choose the kernel and origin to work with, and move X there."""
        self._check_kernel()
        self._require("tol", lambda tol: 0 < tol < 1, "between 0 and 1")
        self._require("max_rows", lambda n: n >= 1, "at least 1")
        if self.max_iter is not None:
            self._require("max_iter", lambda n: 1 <= n < math.inf, "at least 1, or None")
        if self.solver not in list(SOLVERS):
            raise ValueError(f"solver must be one of {list(SOLVERS)}, not {self.solver!r}.")
        self.__dict__.pop("dual_coef_", None)  # an interrupted refit must leave no model
        centred = None if is_stationary(self.kernel) else centred_form(self.kernel)
        self._kernel = centred or self.kernel
        self._origin = np.median(X, axis=0) if centred else np.zeros(X.shape[1])
        X = X - self._origin if centred else X
        has_distances = any(isinstance(leaf, RBF) for leaf in self.kernel._leaves())
        if has_distances and C * len(X) * float(self._kernel.diag(X).max()) > 1e7:
            self._kernel = Precise(self._kernel)
        return X

    def _gram(self, X: Array) -> Gram:
        kernel = self._kernel
        if self.solver == "cvxpy":
            refuse_large_gram(len(X), self.max_rows, 12, 'Use solver="auto"')
        if len(X) <= WHOLE_ROWS:
            return WholeGram(kernel(X))
        against = kernel._against(X)
        return CachedGram(lambda i: against(X[i]), lambda i: kernel(X[i]), kernel.diag(X))

    def _is_convex(self, K: Gram) -> bool:
        """Whether K is PSD. A Custom kernel only claims to be, so test the claim."""
        convex = self.kernel.is_psd
        if any(isinstance(leaf, Custom) for leaf in self.kernel._leaves()):
            n = len(K.diagonal)
            sample = K.block(np.linspace(0, n - 1, n if n <= WHOLE_ROWS else 500).astype(np.intp))
            if np.abs(sample - sample.T).max() > 1e-9 * np.abs(sample).max():
                raise ValueError(f"{self.kernel} is not symmetric. Make k(x, z) equal k(z, x).")
            least, greatest = np.linalg.eigvalsh(sample)[[0, -1]]
            convex = convex and least >= -1e-11 * greatest
            if not (convex or self.allow_indefinite):
                raise ValueError(
                    f"{self.kernel} is not positive semidefinite: its Gram matrix has the "
                    f"eigenvalue {least:.3g}. Use another kernel, or allow_indefinite=True."
                )
        if not convex and (self.solver == "cvxpy" or math.isinf(self.C)):
            raise ValueError(
                f'{self.kernel} is not positive semidefinite. Use solver="auto" and a finite C.'
            )
        return convex

    def _solve(self, problem: Problem, bar: tqdm) -> Solution:
        """Find β and b, certify them from the data, and warn unless they can be trusted."""
        beta, steps = np.zeros(len(problem.y)), 0
        limit = int(self.max_iter or max(100_000, 100 * len(beta)))
        with np.errstate(over="ignore", invalid="ignore"):  # an overflow shows in the certificate
            for batch in SOLVERS[self.solver](problem, beta, self.tol, limit):
                steps += batch
                bar.update(batch)
            beta = problem.settled(beta)
            K_beta = problem.K.times(beta)
            b = intercept(problem, K_beta)
            solution = Solution(beta, b, certify(problem, beta, K_beta, b), steps)
            drift = abs(beta.sum() * problem.K.diagonal.max())  # Σβ = 0 holds only to rounding
        gap, rounding = solution.certificate.gap, max(problem.rounding(beta), drift)

        if problem.is_unbounded(beta):
            raise ValueError(
                f"The classes are not separable with {self.kernel}: no hyperplane parts them by "
                "a margin that can be told from rounding error. Use a finite C. (If they should "
                "be separable, centre and scale the inputs.)"
            )
        if math.isinf(self.C) and math.isinf(gap):
            raise ValueError(
                f"No hyperplane was found in {steps:,} steps, so the classes may not be separable "
                f'with {self.kernel}. Use a finite C, solver="auto" or a larger max_iter.'
            )
        violation = problem.violation(beta, problem.y - K_beta)
        short = gap > self.tol if problem.convex else violation > self.tol
        if not rounding <= 10 * self.tol:
            cause = (
                f"Rounding error may move the fitted values by {rounding:.1g} times the targets' "
                "spread, so neither the fit nor its certificate can be trusted to "
                f"tol={self.tol:g}. Centre and scale the inputs, lower C, or raise tol."
            )
        elif steps >= limit and (short or violation > self.tol):
            cause = (
                f"The solver stopped after {limit:,} steps, short of tol={self.tol:g}. Scale the "
                'inputs, lower C, or raise max_iter; solver="auto" copes best.'
            )
        elif short:
            cause = (
                f"Rounding error stopped the solver short of tol={self.tol:g}. Centre and scale "
                'the inputs, lower C, or raise tol; solver="auto" copes best.'
            )
        else:
            return solution
        warnings.warn(f"{cause} The relative duality gap is {gap:.2g}.", ConvergenceWarning, 3)
        return solution

    def _store(self, support: Any, vectors: Array, beta: Array, b: Any) -> None:
        """Keep the model. ``b`` is its intercept about the origin that it was fitted at."""
        self.support_, self.support_vectors_, self.dual_coef_ = support, vectors, beta
        self._intercept = self.intercept_ = b
        if self._origin.any():  # f(0) is the same, whichever origin it is computed about
            zero = np.zeros((1, len(self._origin)))
            at_zero = predict_in_blocks(self._kernel, zero, self.support_vectors_, beta.T)
            self.intercept_ = (self._evaluate(zero) - at_zero)[0]
        if beta.ndim == 1:
            self.intercept_ = float(self.intercept_)

    def _evaluate(self, X: Array) -> Array:
        Z = self.support_vectors_
        if self._origin.any():
            X, Z = X - self._origin, Z - self._origin
        return predict_in_blocks(self._kernel, X, Z, self.dual_coef_.T) + self._intercept

    def _decision(self, X: Any) -> Array:
        check_is_fitted(self, "dual_coef_")
        return self._evaluate(validate_data(self, X, dtype=np.float64, reset=False))

    def _progress(self) -> tqdm:
        return tqdm(desc=type(self).__name__, unit=" steps", disable=not self.verbose)


@dataclass(frozen=True, repr=False)
class Precise(Kernel):
    """The same kernel, slower but with every digit of its distances, which a large β magnifies."""

    kernel: Kernel

    def _formula(self, pairs: Pairs) -> Any:
        if isinstance(pairs, AllPairs):
            pairs.reach = 16.0
        return self.kernel._formula(pairs)

    def __repr__(self) -> str:
        return repr(self.kernel)


def is_stationary(kernel: Kernel) -> bool:
    """Whether k(x, z) depends on x − z alone."""
    if isinstance(kernel, _Scaled | _Sum | _Product):
        return all(is_stationary(k) for k in vars(kernel).values() if isinstance(k, Kernel))
    return isinstance(kernel, RBF)


def centred_form(kernel: Kernel) -> Kernel | None:
    """A kernel that gives the same model about any origin, if there is one.

    A shift adds to xᵀz only terms in x alone or z alone. Since Σβ = 0, these move only b.
    """
    if isinstance(kernel, Linear) or (isinstance(kernel, Polynomial) and kernel.degree == 1):
        return Linear()
    if isinstance(kernel, _Scaled) and (part := centred_form(kernel.kernel)):
        return kernel.weight * part
    if isinstance(kernel, _Sum):
        left, right = centred_form(kernel.left), centred_form(kernel.right)
        return left + right if left and right else None
    return kernel if is_stationary(kernel) else None
