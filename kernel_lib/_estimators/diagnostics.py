"""Warnings and refusals about a Gram matrix or a finished fit."""

import math

import numpy as np
from scipy.spatial.distance import pdist
from sklearn.exceptions import ConvergenceWarning

from kernel_lib._arrays import Array
from kernel_lib._errors import warn
from kernel_lib._estimators.data import TrainingSet
from kernel_lib._estimators.expansion import Expansion
from kernel_lib._numerics.structure import structure
from kernel_lib.dual.intercept import intercept
from kernel_lib.dual.problem import ROUNDOFF, Problem
from kernel_lib.dual.solve import Solution
from kernel_lib.geometry import median_distance
from kernel_lib.kernels import Kernel, KernelWarning, Linear

RUINED = "Rounding error has made the fit worse than a constant."


def refuse_large_gram(n: int, max_rows: int, copies: int, alternative: str) -> None:
    """Refuse at once a job that holds ``copies`` n × n matrices, if n is past the limit."""
    if n > max_rows:
        raise ValueError(
            f"{n:,} rows need the whole {n:,} × {n:,} Gram matrix, about "
            f"{copies * 8 * n**2 / 1e9:.2g} GB of memory in all, and the limit is "
            f"max_rows={max_rows}. {alternative}, or raise max_rows."
        )


def warn_if_degenerate(kernel: Kernel, X: Array) -> None:
    """Warn if K is nearly the identity or nearly constant, judging by a sample of rows."""
    order = np.random.default_rng(0).permutation(len(X))
    # Try a few columns first. They may miss a point's neighbours, so try all before warning.
    if len(X) < 3 or not (_fault(kernel, X[order[:256]]) and (fault := _fault(kernel, X[order]))):
        return
    remedy = "Scale the inputs, for example with StandardScaler"
    if not np.ptp(X, axis=0).any():
        remedy = "Every row of X is the same: check the inputs"
    elif structure(kernel).gaussian:
        few = X[order[:500]]
        sigma = median_distance(few if np.ptp(few, axis=0).any() else X)
        remedy += f", or try sigma={sigma:.3g}, the median distance between points"
    warn(f"The Gram matrix of {kernel} {fault}. {remedy}.", KernelWarning)


def _fault(kernel: Kernel, X: Array) -> str | None:
    """What is wrong with the first 64 rows of K, if anything."""
    affine = structure(kernel).affine
    diagonal = (Linear() if affine else kernel).diag(X)
    if np.abs(diagonal).max() < 1e-305 and X.any():
        return "underflows to zero"
    if affine:  # it has no width, and the estimators centre X for it
        return None
    K = kernel.against(X)(X[:64])
    if np.ptp(K) <= 1e-3 * np.abs(K).max():
        return "is nearly constant, so the kernel can hardly tell the points apart"
    # A constant added to every entry tells no points apart, so take it out. A few points can be
    # all equally alike by design, as in XOR.
    floor = max(K.min(), 0.0) if len(X) > 8 else 0.0
    K, lengths = K - floor, np.sqrt(np.abs(diagonal - floor))
    # Count the points that are at right angles to all others in feature space.
    lengths[lengths == 0] = 1.0
    cosines = np.abs(K) / lengths[:64, None] / lengths
    totals, alike = cosines.sum(axis=1), cosines > 1 - 1e-9
    faint = min(0.1, 0.002 * len(X))  # a handful of points may well lie far apart
    # Up to five copies of a row count as one point. More than that count as its neighbours.
    repeats = alike.sum(axis=1)
    alone = (totals < 6) & (totals - repeats < faint) & (repeats > 0) & (repeats <= len(X) / 4)
    if sum((X[alike[i]] == X[i]).all() for i in np.flatnonzero(alone)) > 0.4 * len(K):
        return "is nearly the identity, so the model learns nothing about new points"
    return None


def judge_machine(
    problem: Problem, found: Solution, kernel: Kernel, tol: float, limit: int
) -> None:
    """Refuse a solution that is no model at all, and warn of one that cannot be trusted."""
    beta, gap, r = found.beta, found.certificate.gap, problem.y - found.K_beta
    if problem.is_unbounded(beta):
        raise ValueError(
            f"The classes are not separable with {kernel}: no hyperplane parts them by "
            "a margin that can be told from rounding error. Use a finite C. (If they should "
            "be separable, centre and scale the inputs.)"
        )
    if math.isinf(problem.C) and math.isinf(gap):
        raise ValueError(
            f"No hyperplane was found in {found.steps:,} steps, so the classes may not be "
            f'separable with {kernel}. Use a finite C, solver="auto" or a larger max_iter.'
        )
    with np.errstate(over="ignore", invalid="ignore"):
        drift = abs(beta.sum() * problem.K.diagonal.max())  # Σβ = 0 holds only to rounding
        rounding, violation = max(problem.rounding(beta), drift), problem.violation(beta, r)
    short = gap > tol if problem.convex else violation > tol
    if not rounding <= 10 * tol:
        cause = (
            f"Rounding error may move the fitted values by {rounding:.1g} times the targets' "
            "spread, so neither the fit nor its certificate can be trusted to "
            f"tol={tol:g}. Centre and scale the inputs, lower C, or raise tol."
        )
    elif found.steps >= limit and (short or violation > tol):
        cause = (
            f"The solver stopped after {limit:,} steps, short of tol={tol:g}. Scale the "
            'inputs, lower C, or raise max_iter; solver="auto" copes best.'
        )
    elif short:
        cause = (
            f"Rounding error stopped the solver short of tol={tol:g}. Centre and scale "
            'the inputs, lower C, or raise tol; solver="auto" copes best.'
        )
    else:
        return
    # β = 0 is feasible, so the optimum has no more loss than the best constant.
    errors = r - found.b, problem.y - intercept(problem, np.zeros_like(r))
    loss, constant = (problem.weights @ problem.slack(error) for error in errors)
    if cause.startswith("Rounding") and problem.convex and not loss <= 1.01 * constant:
        raise ValueError(f"{RUINED} Centre and scale the inputs, lower C, or lower the degree.")
    warn(f"{cause} The relative duality gap is {gap:.2g}.", ConvergenceWarning)


def judge_ridge(data: TrainingSet, f: Expansion, error: Array, lam: float) -> None:
    """``error`` is how far rounding may have moved the fitted values of each output."""
    Y = data.y.reshape(len(data.y), -1)
    size, spread = np.abs(Y).max(axis=0), np.ptp(Y, axis=0)
    scale = np.where(spread > 0, spread, size)
    if not (error > 1e-5 * scale + 100 * ROUNDOFF * size).any():
        return
    remedy = f"Use a larger lam than {lam:g}, or centre and scale the inputs."
    fitted = f(data.given[data.rows]).reshape(Y.shape)
    root = np.sqrt(data.weights / data.weights.sum())[:, None]
    miss, constant = (
        np.hypot.reduce(root * np.abs(Y - guess)) for guess in (fitted, root.T**2 @ Y)
    )
    # Without an intercept even the exact fit can lose, so rounding must explain the excess.
    if ((miss > constant + 0.01 * scale) & (10 * error > miss - constant)).any():
        raise ValueError(f"{RUINED} {remedy}")
    warn(
        "The fit is unreliable: the problem is so ill-conditioned that rounding may have moved the "
        f"fitted values by about {error.max():.1g}, and predictions elsewhere by more. {remedy}",
        KernelWarning,
    )


def judge_clusters(U: Array, m: float, converged: bool, max_iter: int) -> None:
    if not converged:
        message = f"J was still falling after max_iter={max_iter} sweeps. Raise max_iter or tol."
        warn(message, ConvergenceWarning)
    if (q := U.shape[1]) == 1:
        return
    if np.median(U.max(axis=1)) < 1.1 / q:
        fault = f"The memberships have collapsed: most are close to 1/{q}"
        remedy = "scale the inputs, or change the kernel's width"
    elif pdist(U.T, "braycurtis").min() < 0.01:
        fault = f"Some prototypes have collapsed together, leaving fewer than {q} clusters"
        remedy = "fewer clusters, or other starts"
    else:
        return
    remedy = f"Try an m between 1 and {m:g}, {remedy}."
    warn(f"{fault}, so the labels mean little. {remedy}", KernelWarning)
