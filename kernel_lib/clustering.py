"""Kernel fuzzy c-means, and its two steps."""

import warnings
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.spatial.distance import cdist, pdist
from sklearn.base import ClusterMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data
from tqdm import tqdm

from kernel_lib._arrays import Array, as_points
from kernel_lib._estimator import KernelEstimator, refuse_large_gram, warn_if_degenerate
from kernel_lib._fuzzy import (
    FeatureSpace,
    InputSpace,
    Space,
    State,
    descend,
    log_memberships,
    spread_out_rows,
)
from kernel_lib.kernels import RBF, Kernel, KernelWarning, _require

__all__ = ["KernelFuzzyCMeans", "update_memberships", "update_prototypes"]

_FUZZIFIER = "a finite number greater than 1"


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
    _require("m", m, lambda m: m > 1, _FUZZIFIER)
    D = as_points(D, "D")
    if (D < 0).any():
        raise ValueError("D has a negative entry. Pass squared distances from a valid kernel.")
    return np.exp(log_memberships(D.T, float(m))[0]).T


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
    _require("m", m, lambda m: m > 1, _FUZZIFIER)
    X, U, G = as_points(X), as_points(U, "U"), as_points(G, "G")
    if U.shape != (len(X), len(G)) or G.shape[1] != X.shape[1] or (U < 0).any():
        raise ValueError(
            f"X must be n × d, U n × q with no negative entry, and G q × d. "
            f"Their shapes are {X.shape}, {U.shape} and {G.shape}."
        )
    space = InputSpace(kernel, X)
    with np.errstate(divide="ignore"):
        return space.centres(space.step(np.log(U.T), float(m), space.start(G)).prototypes)


class KernelFuzzyCMeans(ClusterMixin, KernelEstimator):
    """Minimise J = Σᵣ Σᵢ uᵣᵢᵐ ‖φ(xᵢ) − vᵣ‖² over q prototypes vᵣ and memberships that sum to 1.

    A ``KernelWarning`` says when the memberships collapse towards 1/q or prototypes coincide.

    Parameters
    ----------
    n_clusters : int
        q, at most the number of distinct points.
    kernel : Kernel
        ``Linear()`` gives ordinary fuzzy c-means.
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
        Show a bar of starts, with a count of sweeps. Ctrl-C stops the fit within a sweep.

    Attributes
    ----------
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
        kernel: Kernel = RBF(),  # noqa: B008 (kernels are frozen)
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
        self.n_clusters = n_clusters
        self.kernel = kernel
        self.m = m
        self.prototypes = prototypes
        self.init = init
        self.n_init = n_init
        self.tol = tol
        self.max_iter = max_iter
        self.random_state = random_state
        self.max_rows = max_rows
        self.allow_indefinite = allow_indefinite
        self.verbose = verbose

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        """Cluster the rows of X. y is ignored."""
        self._check_parameters()
        points = validate_data(self, X, dtype=np.float64)
        space, m = self._make_space(points), float(self.m)
        random = check_random_state(self.random_state)
        warn_if_degenerate(self.kernel, points)

        starts = range(int(self.n_init) if isinstance(self.init, str) else 1)
        with tqdm(starts, desc="Starts", disable=not self.verbose) as bar:
            sweeps = 0

            def tick() -> None:
                nonlocal sweeps
                sweeps += 1
                bar.set_postfix_str(f"{sweeps} sweeps", refresh=sweeps % 20 == 0)

            limits, twins = (self.tol, int(self.max_iter)), self._twins()
            states = (self._start(space, points, random) for _ in bar)
            runs = (descend(space, state, m, *limits, twins, tick) for state in states)
            best = min(runs, key=lambda run: run.log_J[-1])

        state = space.locate(best.state.prototypes)
        if isinstance(space, FeatureSpace):
            del space.P  # prediction needs only the points and the weights
        self._space, self._prototypes, self._m = space, state.prototypes, m
        self.memberships_ = np.exp(log_memberships(state.D, m)[0]).T
        self.labels_ = state.ranking.argmin(axis=0)
        self.cluster_centers_ = space.centres(state.prototypes)
        self.objective_history_ = np.exp(best.log_J) * space.unit * space.unit
        self.objective_, self.n_iter_ = float(self.objective_history_[-1]), len(best.log_J)
        if not best.converged:
            warnings.warn(
                f"J was still falling after max_iter={self.max_iter} sweeps. "
                "Raise max_iter or tol.",
                ConvergenceWarning,
                stacklevel=2,
            )
        self._warn_if_collapsed()
        return self

    def predict(self, X: ArrayLike) -> NDArray[np.intp]:
        """The nearest prototype to each row of X."""
        return self._locate(X).ranking.argmin(axis=0)

    def predict_memberships(self, X: ArrayLike) -> Array:
        """The membership of each row of X in each cluster, n × q."""
        return np.exp(log_memberships(self._locate(X).D, self._m)[0]).T

    def _locate(self, X: ArrayLike) -> State:
        check_is_fitted(self, "labels_")
        points = validate_data(self, X, dtype=np.float64, reset=False)
        return self._space.locate(self._prototypes, points)

    def _check_parameters(self) -> None:
        self._check_kernel()
        self._require("m", lambda m: 1 < m < np.inf, _FUZZIFIER)
        self._require("tol", lambda tol: tol >= 0, "a number ≥ 0")
        self._require("max_rows", lambda n: n >= 1, "a number ≥ 1")
        for name in ("n_clusters", "n_init", "max_iter"):
            self._require(name, lambda n: n >= 1 and n % 1 == 0, "a whole number ≥ 1")
        if self.prototypes not in ("input", "feature"):
            raise ValueError(f'prototypes must be "input" or "feature", not {self.prototypes!r}.')
        if isinstance(self.init, str) and self.init not in ("k-means++", "random"):
            raise ValueError(f'init must be "k-means++", "random" or an array, not {self.init!r}.')

    def _make_space(self, X: Array) -> Space:
        q = int(self.n_clusters)
        if len(np.unique(X[: 10 * q], axis=0)) < q and (count := len(np.unique(X, axis=0))) < q:
            raise ValueError(
                f"n_clusters={q} needs as many distinct points, but X has {count} "
                f"(n_samples={len(X)}). Ask for fewer clusters."
            )
        if self.prototypes == "input":
            return InputSpace(self.kernel, X)
        refuse_large_gram(len(X), self.max_rows, 2, 'Use prototypes="input" or a sample of rows')
        space = FeatureSpace(self.kernel, X)
        if space.P.min() < -1e-6 and not self.allow_indefinite:
            raise ValueError(
                f"{self.kernel} gives negative squared distances here, so it is not positive "
                "semidefinite. Use another kernel, or allow_indefinite=True."
            )
        return space

    def _start(self, space: Space, X: Array, random: np.random.RandomState) -> State:
        q = int(self.n_clusters)
        if not isinstance(self.init, str):
            points = as_points(self.init, "init")
            if points.shape != (q, X.shape[1]):
                raise ValueError(
                    f"init must have the shape {(q, X.shape[1])}, one prototype to a row, "
                    f"not {points.shape}."
                )
            return space.start(points)
        if self.init == "random":
            state = space.start(random.permutation(np.unique(X, axis=0))[:q])
        else:
            state = space.start(X[spread_out_rows(space, q, random)])
        # A prototype on a point gives it u = 1, which for a large m pins it there. So the
        # first step shares the points out crisply.
        crisp = state.ranking == state.ranking.min(axis=0)
        return space.step(np.where(crisp, 0.0, -np.inf), 1.0, state)

    def _twins(self) -> NDArray[np.intp] | slice:
        """For each row of ``init``, the first row that equals it."""
        if isinstance(self.init, str):
            return slice(None)
        points = as_points(self.init, "init")
        return cdist(points, points, "hamming").argmin(axis=1)

    def _warn_if_collapsed(self) -> None:
        U, q = self.memberships_, int(self.n_clusters)
        if q == 1:
            return
        if np.median(U.max(axis=1)) < 1.1 / q:
            fault = f"The memberships have collapsed: most are close to 1/{q}"
            remedy = "scale the inputs, or change the kernel's width"
        elif pdist(U.T, "braycurtis").min() < 0.01:
            fault = f"Some prototypes have collapsed together, leaving fewer than {q} clusters"
            remedy = "fewer clusters, or other starts"
        else:
            return
        warnings.warn(
            f"{fault}, so the labels mean little. Try an m between 1 and {self.m:g}, {remedy}.",
            KernelWarning,
            stacklevel=3,
        )
