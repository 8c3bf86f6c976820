"""The judge of random Fourier features, which give the Gaussian kernel only roughly."""

from typing import Any

import numpy as np

from kernel_lib.exercises._judges.exercise import Wrong
from kernel_lib.exercises._judges.reading import brief, call
from kernel_lib.kernels import RBF

_TOLERANCE = 0.08  # at least six standard deviations of a mean over 5,000 waves
_POINTS = np.array([[0, 0, 0], [1, 0, 0.5], [0.3, -1, 1], [-1, 0.5, 0], [2, 1, -1]])
_CASES = [
    (_POINTS, 2.0),
    (_POINTS[:, :2] / 3, 0.5),
    (25 * _POINTS + [-270, 260, 0], 20.0),  # with pairs far apart, where only normal waves cancel
    (np.arange(-4, 4)[:, None] / 20, 0.05),
]

WAVES_CHANGE = (
    "The same points got other features in a second call, so training and test rows would not "
    "match. Draw the same waves every time: make a seeded generator inside the function."
)
WAVES_LENGTH = (
    "A point's features should have squared length near k(x, x) = 1, and yours do not. The inner "
    "product must be a mean over the waves, and its two sides share that division."
)
WAVES_HALF = (
    "The squared lengths of your features differ from point to point, but k(x, x) is always 1. "
    "Expand the cosine of a difference: it has two terms."
)
WAVES_WIDTH = (
    "Your features give a Gaussian kernel of another width. The standard deviation of θ is 1/σ: "
    "a wide kernel is made of slow waves."
)


def judge_fourier(given: Any) -> None:
    """Judge features by their kernel, taking its two sides from separate calls."""
    for X, width in _CASES:
        whole, part = (call(given, {"X": rows, "sigma": width}) for rows in (X, X[1:]))
        if whole.ndim != 2 or len(whole) != len(X) or part.shape != whole[1:].shape:
            raise Wrong(
                f"For {len(X)} points your function returned shape {whole.shape}, and for "
                f"{len(X) - 1} shape {part.shape}. Give each point a row of one fixed length."
            )
        if not np.allclose(whole[1:], part, atol=1e-6 * np.abs(whole).max()):
            raise Wrong(WAVES_CHANGE)
        K = whole @ whole.T
        error = np.abs(K - RBF(width)(X))
        if error.max() <= _TOLERANCE:
            continue
        if np.ptp(K.diagonal()) > 2 * _TOLERANCE * K.diagonal().max():
            raise Wrong(WAVES_HALF)
        if error.diagonal().max() > _TOLERANCE:
            raise Wrong(WAVES_LENGTH)
        for other in (1 / width, width**2, np.sqrt(width), 1.0):
            if np.abs(K - RBF(other)(X)).max() <= _TOLERANCE / 2:
                raise Wrong(WAVES_WIDTH)
        i, j = np.unravel_index(error.argmax(), error.shape)
        raise Wrong(
            f"With sigma = {width:g}, the features of {brief(X[i])} and {brief(X[j])} have inner "
            f"product {K[i, j]:.3f}, but the kernel is {RBF(width)(X)[i, j]:.3f}."
        )
