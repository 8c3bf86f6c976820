"""What SVC and SVR share: K in the form that suits the solver, and the model that they store."""

import math
from dataclasses import replace
from typing import Any, NamedTuple, Self

import numpy as np
from sklearn.utils.validation import check_is_fitted

from kernel_lib._arrays import Array, Indices, in_blocks
from kernel_lib._errors import require
from kernel_lib._estimators import diagnostics
from kernel_lib._estimators.base import KernelEstimator, progress_bar
from kernel_lib._estimators.data import TrainingSet
from kernel_lib._estimators.definiteness import MACHINES, check_gram, sample
from kernel_lib._estimators.expansion import Expansion
from kernel_lib._estimators.precomputed import PICK
from kernel_lib._numerics.structure import structure
from kernel_lib._numerics.threads import one_thread_if_small
from kernel_lib.dual.certificate import Certificate
from kernel_lib.dual.gram import CachedGram, Gram, WholeGram
from kernel_lib.dual.problem import Problem
from kernel_lib.dual.solve import SOLVERS, solve

WHOLE_ROWS = 1500  # up to here, computing all of K is quicker than choosing rows
TESTED_ROWS = 10_000  # of a user's function. Past here, K does not fit in memory to be tested.
# Past this bound on Σ|βᵢ|·k(x, x), errors of 1e-12 in K could show in f. So take every digit.
PRECISE_ABOVE = 1e7


class Machine(NamedTuple):
    """A solved dual, or several on the same support vectors, with one row of β for each."""

    support: Indices
    beta: Array
    b: Any
    certificate: Certificate
    steps: int

    def rescaled(self, middle: float, unit: float) -> "Machine":
        """The machine for the targets middle + unit·y."""
        found = self.certificate
        found = Certificate(found.primal * unit * unit, found.dual * unit * unit, found.gap)
        return Machine(self.support, unit * self.beta, middle + unit * self.b, found, self.steps)


class SupportVectorMachine(KernelEstimator):
    solver: str
    tol: float
    max_iter: int | None
    _f: Expansion

    @property
    def coef_(self) -> Array:
        check_is_fitted(self)
        return self._f.w()


class Trainer:
    """One fit's kernel, points and progress bar. C holds each row's price of slack."""

    def __init__(self, model: SupportVectorMachine, data: TrainingSet, C: Array) -> None:
        require("tol", model.tol, lambda tol: 0 < tol < 1, "between 0 and 1")
        if model.max_iter is not None:
            require("max_iter", model.max_iter, lambda n: 1 <= n < math.inf, "at least 1, or None")
        if model.solver not in list(SOLVERS):
            raise ValueError(f"solver must be one of {list(SOLVERS)}, not {model.solver!r}.")
        self.model, self.data, self.form = model, data, structure(data.kernel)
        self.kernel = self.form.centred or data.kernel
        moves = self.form.centred and not self.form.stationary
        self.origin = np.median(data.X, axis=0) if moves else np.zeros(data.X.shape[1])
        self.X = data.X - self.origin if moves else data.X
        self.precise = not self.form.known or (
            self.form.gaussian
            and float(C.max()) * len(C) * float(self.kernel.diag(self.X).max()) > PRECISE_ABOVE
        )
        self.K, self.convex = (None, True) if self.form.known else self._tested_gram()
        diagnostics.warn_if_degenerate(self.kernel, self.X)

    def _tested_gram(self) -> tuple[Array | None, bool]:
        """All of K, where that can be held, and whether it is semidefinite."""
        data, kernel = self.data, self.kernel
        X = self.X if data.precomputed else sample(self.X, TESTED_ROWS)
        at_hand = data.precomputed and len(X) == len(data.given)
        K = data.given if at_hand else in_blocks(kernel.against(X, self.precise), X, least=256)
        convex = check_gram(kernel, K, MACHINES, self.model.allow_indefinite) and kernel.is_psd
        return K if len(X) == len(self.X) else None, convex

    def __enter__(self) -> Self:
        self.bar = progress_bar(self.model, "steps")
        return self

    def __exit__(self, *error: object) -> None:
        self.bar.close()

    def gram(self, rows: Indices | slice = slice(None)) -> Gram:
        X = self.X[rows]
        if self.model.solver == "cvxpy":
            diagnostics.refuse_large_gram(len(X), self.model.max_rows, 12, 'Use solver="auto"')
        if self.K is not None:
            return WholeGram(self.K if isinstance(rows, slice) else self.K[rows].take(rows, 1))
        against = self.kernel.against(X, self.precise)
        if len(X) <= WHOLE_ROWS:
            return WholeGram(in_blocks(against, X))
        return CachedGram(
            lambda i: against(X[i]),
            lambda i: self.kernel.against(X[i], self.precise)(X[i]),
            self.kernel.diag(X),
        )

    def solve(self, problem: Problem) -> Machine:
        """Solve it, and warn or refuse unless the answer can be trusted."""
        model, kernel, n = self.model, self.data.kernel, len(problem.y)
        problem = problem if self.convex else replace(problem, convex=False)
        if not problem.convex and (model.solver == "cvxpy" or math.isinf(problem.C)):
            raise ValueError(
                f'K is not positive semidefinite for {kernel}. Use solver="auto" and a finite C.'
            )
        limit = int(model.max_iter or max(100_000, 100 * n))
        with one_thread_if_small(n):
            found = solve(problem, model.solver, model.tol, limit, self.bar.update)
        diagnostics.judge_machine(problem, found, kernel, model.tol, limit)
        support = np.flatnonzero(found.beta)
        return Machine(support, found.beta[support], found.b, found.certificate, found.steps)

    def store(self, found: Machine) -> Expansion:
        """Set the model's fitted attributes, and return its f."""
        data, Z = self.data, self.X[found.support]
        kernel = PICK if data.precomputed else self.kernel
        f = Expansion(kernel, self.origin, Z, found.beta.T, found.b, self.precise)
        vectors = data.X[found.support] if self.origin.any() else Z
        vectors = np.empty((0, 0)) if data.precomputed else vectors
        set_attributes(self.model, found._replace(support=data.rows[found.support]), vectors, f)
        return f


def set_attributes(model: Any, found: Machine, vectors: Array, f: Expansion) -> None:
    model.support_, model.support_vectors_, model.dual_coef_ = found.support, vectors, found.beta
    model.certificate_, model.n_iter_, b = found.certificate, found.steps, found.b
    if f.origin.any():  # f(0) is the same, whichever origin it is computed about
        zero = np.zeros((1, len(f.origin)))
        b = (f(zero) - Expansion(f.kernel, zero[0], vectors, f.coef, 0.0, f.precise)(zero))[0]
    model.intercept_ = float(b) if found.beta.ndim == 1 else b


def middle_and_unit(y: Array) -> tuple[float, float]:
    """The median, and a typical distance from it as a power of two, which divides exactly."""
    middle = float(np.median(y))
    distances = np.abs(y - middle)
    typical = np.quantile(distances[distances > 0], 0.5, method="lower") if distances.any() else 1
    return middle, math.ldexp(0.5, math.frexp(typical)[1])
