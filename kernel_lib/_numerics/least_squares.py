"""Minimise Σᵢ sᵢ(yᵢ − φ(xᵢ)ᵀw − b)² + λ‖w‖² on explicit features, and estimate the rounding.

Rows may differ hugely in weight or length. So the rank is judged with the weights left out and
the long rows shrunk, and nothing is centred on a mean, which one long row would swamp.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import linalg

from kernel_lib._arrays import Array, Indices
from kernel_lib._numerics.structure import Structure, structure
from kernel_lib.kernels import Kernel

EPS = float(np.finfo(np.float64).eps)
quietly = np.errstate(over="ignore", invalid="ignore")  # the caller looks for an overflow
_divide = partial(linalg.solve_triangular, check_finite=False)


class LeastSquares(NamedTuple):
    kernel: Kernel
    X: Array  # no two rows are the same
    Y: Array  # one column for each output
    weights: Array
    lam: float
    intercept: bool

    @property
    def has_few_features(self) -> bool:
        n, count = len(self.X), structure(self.kernel).count(self.X.shape[1])
        return count * min(n, count) <= 1e6 and n * count <= 1e8

    @property
    def root(self) -> Array:
        return np.sqrt(self.weights)[:, None]

    @property
    def level(self) -> Array:
        """A typical y for b to take up first, so that an offset cannot round the rest."""
        return np.median(self.Y, axis=0) * self.intercept


class RidgeSolution(NamedTuple):
    Z: Array | None  # the points to which ``coef`` belongs; None if it is w
    coef: Array  # what prediction uses: w, or an α with no part that K sends to zero
    b: Array
    alpha: Array
    error: Array  # how far rounding may have moved the fitted values, in the units of y


@quietly
def on_features(problem: LeastSquares) -> RidgeSolution:
    """Work on Φ itself, by orthogonal factors."""
    form, lam = structure(problem.kernel), problem.lam
    Phi = form.phi(problem.X)
    lengths = np.abs(Phi).max(axis=1, keepdims=True)
    origin = Phi[lengths.argmin()] * problem.intercept
    shrink = np.maximum(lengths / (np.median(lengths) or np.inf), 1.0)
    U, B = _factorise((Phi - origin) / shrink)
    Q, R, columns = _graded_qr(B.T)  # w = Qt lies in the span of the points
    t, b, alpha, rest = on_factors(problem, shrink * U[:, columns], R.T)
    w = Q @ t

    error = (EPS * np.abs(Phi) @ np.abs(w)).max(axis=0)
    # A direction that rounding hid matters unless the penalty would have silenced it anyway.
    hidden = 4 * len(Phi) * EPS * (problem.root * lengths).max()
    if len(B) < min(Phi.shape) and hidden >= 1e-3 * np.sqrt(lam):
        error += np.abs(rest).max(axis=0) * (_best_rank(form, problem) > len(B))
    return RidgeSolution(None, w, b - origin @ w, alpha, error)


def on_factors(problem: LeastSquares, U: Array, L: Array) -> tuple[Array, Array, Array, Array]:
    """w, b and α for Φ = UL, and the part of y that no w could fit.

    L is lower triangular. The columns of U are independent, of each other and of any intercept.
    """
    root, lam, k = problem.root, problem.lam, int(problem.intercept)
    y, size = root * (problem.Y - problem.level), k + len(L)
    Q, R, columns = _graded_qr(root * np.c_[np.ones((len(U), k)), U])
    fit = R @ linalg.block_diag(np.eye(k), L)[columns]
    Q2, R2, order = _graded_qr(np.vstack([fit, np.sqrt(lam) * np.eye(size)[k:]]))
    b, w = np.split(_divide(R2, Q2[:size].T @ (Q.T @ y))[np.argsort(order)], [k])

    alpha = Q @ _divide(R, np.vstack([0 * b, _divide(L.T, w)])[columns], trans="T")  # Φᵀα = w
    rest = y - Q @ (Q.T @ y)
    rest -= Q @ (Q.T @ rest)  # again, to remove what rounding left in the heavy rows
    if lam and size < len(y):
        alpha += rest / lam
    return w, problem.level + b.sum(axis=0), root * alpha, rest / root


def _graded_qr(A: Array) -> tuple[Array, Array, Indices]:
    """A[:, columns] = QR. Taking the largest rows and columns first keeps the small accurate."""
    rows = np.argsort(-np.abs(A).max(axis=1, initial=0))
    Q, R, columns = linalg.qr(A[rows], mode="economic", pivoting=True, check_finite=False)
    return Q[np.argsort(rows)], R, columns


def _factorise(Phi: Array) -> tuple[Array, Array]:
    """Φ = UB, with as few orthonormal columns in U as rounding allows, whatever Φ's units."""
    units = np.abs(Phi).max(axis=0)
    U, S, Vt = linalg.svd(Phi / np.where(units > 0, units, 1.0), full_matrices=False)
    kept = 4 * np.sqrt(max(Phi.shape)) * EPS * S[0] < S
    return U[:, kept], S[kept, None] * Vt[kept] * units


def _best_rank(form: Structure, problem: LeastSquares) -> int:
    """The rank of Φ on whitened inputs, where rounding is least able to hide a direction."""
    X, spreads = problem.X, np.ptp(problem.X, axis=0)
    if form.complete or (np.abs(X[0]) > 10 * spreads)[spreads > 0].any():
        X = np.where(spreads > 0, X - X[len(X) // 2], X)
    if not X.any():
        return 0
    Phi = form.phi(_factorise(X)[0] * np.sqrt(len(X)))
    centred = Phi - Phi.mean(axis=0) * problem.intercept
    return int(np.linalg.matrix_rank(centred, tol=1e-7 * np.abs(Phi).max()))
