"""The iteration behind kernel fuzzy c-means, for prototypes in either space.

Matrices here are q × n, like uᵣᵢ on the page. Memberships travel as logarithms, because
D^(−1/(m−1)) overflows for m near 1, and uᵐ k underflows for a large m or a small σ.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.spatial.distance import cdist

from kernel_lib._arrays import Array
from kernel_lib.geometry import _frame, _weighted_distances, squared_distances
from kernel_lib.kernels import RBF, Kernel, Linear


def log_memberships(D: Array, m: float) -> tuple[Array, float]:
    """log uᵣᵢ for the memberships that minimise J at these distances, and log J there."""
    nearest = D.min(axis=0)
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        log_U = np.log(nearest / D)
        if not nearest.all():
            log_U[D == 0] = 0.0  # a point on a prototype belongs to it alone
        log_U /= m - 1
        log_totals = np.log(np.exp(log_U).sum(axis=0))
        log_U -= log_totals
        terms = np.log(nearest) - (m - 1) * log_totals  # log Σᵣ uᵣᵢᵐ Dᵣᵢ
    top = terms.max()
    return log_U, float(top + np.log(np.exp(terms - top).sum()) if top > -np.inf else top)


def _weights(log_U: Array, m: float, log_k: Array | float = 0.0) -> Array:
    """Rows proportional to uᵐ k that sum to 1, or to 0 for a cluster with no member."""
    with np.errstate(over="ignore"):
        W = m * log_U + log_k
    W -= np.nan_to_num(W.max(axis=1, keepdims=True))
    np.exp(W, out=W)
    W /= np.maximum(W.sum(axis=1, keepdims=True), 1.0)
    return W


class State(NamedTuple):
    """Prototypes, and where the points lie from them."""

    prototypes: Array  # q × d points, or q × n weights
    D: Array  # squared distances in feature space, in units of the space's ``unit``²
    ranking: Array  # least for the nearest prototype, even where D rounds to a tie


class InputSpace:
    """Prototypes gᵣ among the inputs, held in a frame that has no offset and unit spread."""

    def __init__(self, kernel: Kernel, X: Array) -> None:
        if not isinstance(kernel, RBF | Linear):
            raise ValueError(
                f"Prototypes in input space have an update for RBF and Linear only, not for "
                f'{kernel}. Use prototypes="feature", which takes any kernel.'
            )
        self.origin, self.length = _frame(X)
        self.X = self.framed(X)
        self.unit, self.gamma = self.length, 0.0
        if isinstance(kernel, RBF):
            # Beyond these limits k is a step or a parabola to the last bit.
            ratio = self.length / float(kernel.sigma)
            limited = min(max(ratio, 1e-50), 1e100)
            self.unit, self.gamma = min(ratio / limited, 1.0), limited**2 / 2

    def framed(self, X: Array) -> Array:
        return (X - self.origin) / self.length

    def locate(self, G: Array, X: Array | None = None) -> State:
        S = cdist(G, self.X if X is None else self.framed(X), "sqeuclidean")
        np.minimum(S, 1e100, out=S)
        return State(G, -2 * np.expm1(-self.gamma * S) if self.gamma else S, S)

    def from_rows(self, rows: Any) -> Array:
        return self.locate(self.X[rows]).D

    def start(self, points: Array) -> State:
        return self.locate(self.framed(points))

    def step(self, log_U: Array, m: float, state: State) -> State:
        W = _weights(log_U, m, -self.gamma * state.ranking if self.gamma else 0.0)
        return self.locate(np.where(W.any(axis=1, keepdims=True), W @ self.X, state.prototypes))

    def centres(self, G: Array) -> Array:
        return G * self.length + self.origin


class FeatureSpace:
    """Prototypes vᵣ = Σᵢ ωᵣᵢ φ(xᵢ), held as their weights ω.

    With P the squared distances between points, ‖φ(xᵢ) − vᵣ‖² = (Pωᵣ)ᵢ − ½ωᵣᵀPωᵣ. That equals
    Kᵢᵢ − 2(Kωᵣ)ᵢ + ωᵣᵀKωᵣ, but has no offset to cancel.
    """

    def __init__(self, kernel: Kernel, X: Array) -> None:
        self.kernel, self.X, self.P = kernel, X.copy(), squared_distances(kernel, X)
        self.unit = float(np.sqrt(max(self.P.max(), -self.P.min()))) or 1.0
        self.P /= self.unit**2
        self.spreads = np.zeros((0, 1))

    def locate(self, W: Array, X: Array | None = None) -> State:
        if X is None:
            means = W @ self.P
            self.spreads = (means * W).sum(axis=1, keepdims=True) / 2
        else:
            means = _weighted_distances(self.kernel, X, self.X, W.T).T / self.unit**2
        D = means - self.spreads
        return State(W, np.maximum(D, 0.0), D)

    def from_rows(self, rows: Any) -> Array:
        return np.maximum(self.P[rows], 0.0)

    def start(self, points: ArrayLike) -> State:
        D = np.maximum(squared_distances(self.kernel, points, self.X), 0.0) / self.unit**2
        return State(np.full_like(D, 1 / len(self.X)), D, D)

    def step(self, log_U: Array, m: float, state: State) -> State:
        W = _weights(log_U, m)
        return self.locate(np.where(W.any(axis=1, keepdims=True), W, state.prototypes))

    def centres(self, W: Array) -> Array:
        return self.X[0] + W @ (self.X - self.X[0])


Space = InputSpace | FeatureSpace


def spread_out_rows(space: Space, q: int, random: np.random.RandomState) -> list[int]:
    """Greedy k-means++ by distances in feature space, so an outlier is no likelier than k says."""
    n = len(space.X)
    rows = [random.randint(n)]
    nearest = space.from_rows(rows)[0]
    while len(rows) < q:
        chances = nearest / nearest.sum() if nearest.any() else None
        candidates = random.choice(n, size=2 + int(np.log(q)), p=chances)
        options = np.minimum(nearest, space.from_rows(candidates))
        best = options.sum(axis=1).argmin()
        rows, nearest = [*rows, candidates[best]], options[best]
    return rows


class Run(NamedTuple):
    state: State
    log_J: list[float]  # after each sweep
    converged: bool


def descend(
    space: Space,
    state: State,
    m: float,
    tol: float,
    max_iter: int,
    twins: NDArray[np.intp] | slice,
    tick: Callable[[], Any],
) -> Run:
    """Alternate the two steps until J falls by no more than ``tol`` times itself.

    Prototype r copies ``twins[r]``, the first that started where it did. Equal prototypes stay
    equal on paper, but some BLAS builds round equal rows apart, and the gap can grow.
    """
    log_U, before = log_memberships(state.D, m)
    history: list[float] = []
    for _ in range(max_iter):
        moved = State(*(rows[twins] for rows in space.step(log_U, m, state)))
        log_U, after = log_memberships(moved.D, m)
        tick()
        if history and after > before:  # rounding has the last word: keep the better state
            return Run(state, history, True)
        history.append(after)
        if after == -np.inf or abs(before - after) <= tol:
            return Run(moved, history, True)
        state, before = moved, after
    return Run(state, history, False)
