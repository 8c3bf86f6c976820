"""Where kernel fuzzy c-means works, and where it starts."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.utils import check_random_state
from tqdm import tqdm

from kernel_lib._arrays import as_points, in_blocks
from kernel_lib._errors import require
from kernel_lib._estimators.data import TrainingSet
from kernel_lib._estimators.definiteness import CLUSTERS, REMEDY, check_gram
from kernel_lib._estimators.diagnostics import refuse_large_gram, warn_if_degenerate
from kernel_lib._numerics.prototypes import (
    FeatureSpace,
    GramSpace,
    InputSpace,
    Space,
    State,
    shares,
)
from kernel_lib._numerics.structure import structure


def make_space(model: Any, data: TrainingSet) -> Space:
    """Check the model's parameters against the data, and set up the space that it asks for."""
    require("tol", model.tol, lambda tol: tol >= 0, "a number ≥ 0")
    for name in ("n_clusters", "n_init", "max_iter"):
        require(name, getattr(model, name), lambda n: n >= 1 and n % 1 == 0, "a whole number ≥ 1")
    if model.prototypes not in ("input", "feature"):
        raise ValueError(f'prototypes must be "input" or "feature", not {model.prototypes!r}.')
    if isinstance(model.init, str) and model.init not in ("k-means++", "random"):
        raise ValueError(f'init must be "k-means++", "random" or an array, not {model.init!r}.')
    kernel, X, q, allowed = data.kernel, data.given, int(model.n_clusters), model.allow_indefinite
    if len(np.unique(X[: 10 * q], axis=0)) < q and (count := len(np.unique(X, axis=0))) < q:
        raise ValueError(
            f"n_clusters={q} needs as many distinct points, but X has {count} "
            f"(n_samples={len(X)}). Ask for fewer clusters."
        )
    space: Space
    if model.prototypes == "input":
        space = InputSpace(kernel, X)
    else:
        refuse_large_gram(len(X), model.max_rows, 2, 'Use prototypes="input" or a sample of rows')
        if not structure(kernel).known:
            check_gram(kernel, in_blocks(kernel.against(data.X), data.X), CLUSTERS, allowed)
        space = GramSpace(kernel, data.X, X) if data.precomputed else FeatureSpace(kernel, X)
        if space.P.min() < -CLUSTERS and not allowed:
            raise ValueError(
                f"There are negative squared distances under {kernel}, so it is not positive "
                f"semidefinite. {REMEDY}"
            )
    warn_if_degenerate(kernel, data.X)
    return space


def starts(model: Any, data: TrainingSet, space: Space, bar: tqdm) -> Iterator[State]:
    q, count, random = int(model.n_clusters), int(model.n_init), model.random_state
    if not isinstance(model.init, str):
        yield _given_start(model.init, q, data, space)
        return
    random = check_random_state(random)
    for number in range(1, count + 1):
        bar.set_description(f"Start {number}/{count}")
        if model.init == "random":
            rows = random.permutation(np.unique(data.given, axis=0, return_index=True)[1])[:q]
        else:
            rows = _spread_out_rows(space, q, random)
        # A prototype on a point gives it u = 1, which for a large m pins it there. So the
        # first step shares the points out crisply.
        state = space.start(data.X[rows])
        log_U = np.where(state.ranking == state.ranking.min(axis=0), 0.0, -np.inf)
        yield space.means(shares(log_U + space.log_k(state)), state)


def _given_start(init: Any, q: int, data: TrainingSet, space: Space) -> State:
    if data.precomputed:
        raise ValueError('A precomputed kernel has no points to start at. Use init="k-means++".')
    points, shape = as_points(init, "init"), (q, data.X.shape[1])
    if points.shape != shape:
        raise ValueError(
            f"init must have the shape {shape}, one prototype to a row, not {points.shape}."
        )
    return space.start(points)._replace(leaders=cdist(points, points, "hamming").argmin(axis=1))


def _spread_out_rows(space: Space, q: int, random: np.random.RandomState) -> list[int]:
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
