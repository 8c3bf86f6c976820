"""Kernel fuzzy c-means: its two steps, the loop that alternates them, and the estimator."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClusterMixin

from kernel_lib._arrays import Array, Indices, as_points
from kernel_lib._errors import require
from kernel_lib._estimators.base import KernelEstimator, all_or_nothing, progress_bar
from kernel_lib._estimators.data import new_points, unlabelled_set
from kernel_lib._estimators.diagnostics import judge_clusters
from kernel_lib._estimators.starts import make_space, starts
from kernel_lib._numerics.prototypes import InputSpace, Space, State, log_ratio, log_sum, shares
from kernel_lib.kernels import RBF, Kernel, require_kernels

__all__ = ["KernelFuzzyCMeans", "update_memberships", "update_prototypes"]

# Matrices are q × n, like uᵣᵢ on the page. Memberships travel as logarithms, because
# D^(−1/(m−1)) overflows for m near 1, and uᵐk underflows for a large m or a small σ.


@np.errstate(divide="ignore", invalid="ignore", over="ignore")
def membership_step(D: Array, m: float) -> tuple[Array, float]:
    """uᵣᵢ ∝ Dᵣᵢ^(−1/(m−1)), with each point's summing to 1. Returns log u and log J."""
    nearest = D.min(axis=0)
    log_U = log_ratio(nearest, D) / (m - 1)
    log_totals = np.log(np.exp(log_U).sum(axis=0))
    return log_U - log_totals, log_sum(np.log(nearest) - (m - 1) * log_totals)


@np.errstate(over="ignore")
def prototype_step(space: Space, old: State, log_U: Array, m: float) -> State:
    """Move to the mean of the xᵢ under weights uᵣᵢᵐ k(xᵢ, gᵣ), or of the φ(xᵢ) under uᵣᵢᵐ."""
    return space.means(shares(m * log_U + space.log_k(old)), old)


def kfcm(
    space: Space, state: State, m: float, tol: float, max_iter: int, tick: Callable[[], Any]
) -> tuple[State, list[float], bool]:
    """Alternate the two steps. Returns the prototypes, log J after each sweep, and if J settled."""
    log_U, before = membership_step(state.D, m)
    history: list[float] = []
    for _ in range(max_iter):
        moved = prototype_step(space, state, log_U, m)
        log_U, after = membership_step(moved.D, m)
        tick()
        if history and after > before:  # only rounding can raise J, so keep the last state
            return state, history, True
        history.append(after)
        if after == -np.inf or abs(before - after) <= tol:
            return moved, history, True
        state, before = moved, after
    return state, history, False


def update_memberships(D: ArrayLike, m: float) -> Array:
    """uᵣᵢ = 1 / Σₕ (Dᵣᵢ / Dₕᵢ)^(1/(m−1)), the memberships that minimise J for fixed prototypes.

    D holds squared distances, n × q like the result. A point at distance 0 from some
    prototypes is shared among those alone.

    Examples
    --------
    >>> from kernel_lib.clustering import update_memberships
    >>> update_memberships([[1, 9], [0, 16]], m=2.0)
    array([[0.9, 0.1],
           [1. , 0. ]])
    """
    D = as_points(D, "D")
    if (D < 0).any():
        raise ValueError("D has a negative entry. Pass squared distances from a valid kernel.")
    return np.exp(membership_step(D.T, _fuzzifier(m))[0]).T


def update_prototypes(kernel: Kernel, X: ArrayLike, U: ArrayLike, G: ArrayLike, m: float) -> Array:
    """gᵣ ← Σᵢ uᵣᵢᵐ k(xᵢ, gᵣ) xᵢ / Σᵢ uᵣᵢᵐ k(xᵢ, gᵣ), a step for ``RBF`` that never raises J.

    For ``Linear`` the weights are uᵣᵢᵐ alone, and one step reaches the minimum. X is n × d, the
    memberships U are n × q, and the old prototypes G are q × d like the result.

    Examples
    --------
    >>> from kernel_lib import RBF
    >>> from kernel_lib.clustering import update_prototypes
    >>> update_prototypes(RBF(sigma=1.0), [[0], [1]], U=[[1], [1]], G=[[0]], m=2.0).round(3)
    array([[0.378]])
    """
    require_kernels(kernel)
    X, U, G = as_points(X), as_points(U, "U"), as_points(G, "G")
    if U.shape != (len(X), len(G)) or G.shape[1] != X.shape[1] or (U < 0).any():
        raise ValueError(
            f"X must be n × d, U n × q with no negative entry, and G q × d. "
            f"Their shapes are {X.shape}, {U.shape} and {G.shape}."
        )
    space = InputSpace(kernel, X)
    with np.errstate(divide="ignore"):
        return space.centres(prototype_step(space, space.start(G), np.log(U.T), _fuzzifier(m)))


class KernelFuzzyCMeans(ClusterMixin, KernelEstimator):
    """Minimise J = Σᵣ Σᵢ uᵣᵢᵐ ‖φ(xᵢ) − vᵣ‖² over q prototypes vᵣ and memberships that sum to 1.

    A ``KernelWarning`` says when the memberships collapse towards 1/q or prototypes coincide.

    Parameters
    ----------
    n_clusters : int
        q, at most the number of distinct points.
    kernel : Kernel or "precomputed"
        ``Linear()`` gives ordinary fuzzy c-means. With "precomputed", X is the matrix
        k(X, X_train). Memberships of new points need k(x, x) too, so it must then be constant.
    m : float
        The fuzzifier, above 1. Memberships harden as it falls to 1.
    prototypes : "input" or "feature"
        With "input", vᵣ = φ(gᵣ) for a point gᵣ. The kernel must be ``RBF`` or ``Linear``, and
        the clusters are convex. With "feature", vᵣ is a weighted mean of the φ(xᵢ). Any kernel
        serves and clusters can curve, but the fit holds an n × n matrix.
    init : "k-means++", "random" or array of shape (q, d)
        Start from rows that are spread out, from rows taken at random, or from these points.
    n_init : int
        How many starts to try, keeping the lowest J. An array is tried once.
    tol : float
        Stop when a sweep lowers J by no more than this fraction of J.
    max_iter : int
        The most sweeps from one start. Reaching it gives a ``ConvergenceWarning``.
    random_state : int, RandomState or None
        Seeds the starts.
    max_rows : int
        The most rows for which ``prototypes="feature"`` forms its matrix.
    allow_indefinite : bool
        Whether to accept a kernel with no feature map. Negative "squared distances" then count
        as 0, and the result need not be a minimum.
    verbose : bool
        Show the start, and a count of sweeps. Ctrl-C stops the fit within a sweep.

    Attributes
    ----------
    kernel_ : Kernel or "precomputed"
        The kernel that was used, with a number for any width that was "scale".
    memberships_ : ndarray of shape (n, q)
        One row for each point, which sums to 1.
    labels_ : ndarray of shape (n,)
        The nearest prototype to each point.
    cluster_centers_ : ndarray of shape (q, d)
        The points gᵣ. A prototype in feature space is in general φ of no point; there this is
        the mean of the inputs under the same weights, a summary that prediction does not use.
    objective_ : float
        J for the best start.
    objective_history_ : ndarray
        J after each sweep from that start.
    n_iter_ : int
        The number of those sweeps.

    Examples
    --------
    >>> from kernel_lib import RBF, KernelFuzzyCMeans
    >>> model = KernelFuzzyCMeans(kernel=RBF(sigma=2.0), init=[[0], [9]])
    >>> model.fit([[0], [1], [8], [9]]).labels_
    array([0, 0, 1, 1])
    >>> model.cluster_centers_.round(2)
    array([[0.5],
           [8.5]])
    """

    def __init__(
        self,
        n_clusters: int = 2,
        kernel: Kernel | str = RBF("scale"),  # noqa: B008 (kernels are frozen)
        m: float = 2.0,
        prototypes: str = "input",
        init: str | ArrayLike = "k-means++",
        n_init: int = 10,
        tol: float = 1e-10,
        max_iter: int = 1000,
        random_state: Any = None,
        *,
        max_rows: int = 10_000,
        allow_indefinite: bool = False,
        verbose: bool = False,
    ) -> None:
        self.n_clusters, self.kernel, self.m, self.prototypes = n_clusters, kernel, m, prototypes
        self.init, self.n_init, self.random_state = init, n_init, random_state
        self.tol, self.max_iter, self.max_rows = tol, max_iter, max_rows
        self.allow_indefinite, self.verbose = allow_indefinite, verbose

    @all_or_nothing
    def fit(self, X: ArrayLike, y: None = None) -> Self:
        """Cluster the rows of X. y is ignored."""
        m, data = _fuzzifier(self.m), unlabelled_set(self, X)
        space = make_space(self, data)
        with progress_bar(self, "sweeps") as bar:
            tries = starts(self, data, space, bar)
            runs = (kfcm(space, s, m, self.tol, int(self.max_iter), bar.update) for s in tries)
            best, log_J, settled = min(runs, key=lambda run: run[1][-1])  # the lowest final J
        self._prototypes, self._m = space.fitted(best), m
        self.memberships_ = np.exp(membership_step(best.D, m)[0]).T
        self.labels_, self.cluster_centers_ = best.ranking.argmin(axis=0), space.centres(best)
        self.objective_history_ = np.exp(log_J) * space.unit * space.unit
        self.objective_, self.n_iter_ = float(self.objective_history_[-1]), len(log_J)
        judge_clusters(self.memberships_, m, settled, self.max_iter)
        return self

    def predict(self, X: ArrayLike) -> Indices:
        """The nearest prototype to each row of X."""
        X = new_points(self, X)
        return self._prototypes.nearest(X)

    def predict_memberships(self, X: ArrayLike) -> Array:
        """The membership of each row of X in each cluster, n × q."""
        X = new_points(self, X)
        return np.exp(membership_step(self._prototypes.locate(X).D, self._m)[0]).T

    def score(self, X: ArrayLike, y: None = None) -> float:
        """−J on the rows of X, so that a higher score is a closer fit.

        J shrinks as m, σ or the number of clusters grows, whether or not the clusters are better.
        To choose those, give the search a ``scoring`` of your own.
        """
        X = new_points(self, X)
        _, log_J = membership_step(self._prototypes.locate(X).D, self._m)
        return -float(np.exp(log_J) * self._prototypes.unit * self._prototypes.unit)


def _fuzzifier(m: float) -> float:
    require("m", m, lambda m: 1 < m < np.inf, "a finite number greater than 1")
    return float(m)
