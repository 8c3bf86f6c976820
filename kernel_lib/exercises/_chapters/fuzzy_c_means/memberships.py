"""The judge of a function that turns squared distances into fuzzy memberships."""

from typing import Any

import numpy as np

from kernel_lib._arrays import Array
from kernel_lib.exercises._judges.exercise import Wrong
from kernel_lib.exercises._judges.reading import brief, describe, returned

# One row for each point. None is square, so that rows cannot pass for columns.
_ORDINARY = (
    [[1.0, 4.0], [9.0, 1.0], [2.0, 3.0]],
    [[0.2, 1.0, 1.8, 0.5], [7.0, 3.0, 3.0, 40.0]],
    [[1e-9, 3e-9, 2e-9], [5e8, 1e8, 2e8]],
)
_WITH_ZEROS = (
    [[0.0, 1.0], [0.5, 0.0], [1.0, 1.5]],
    [[0.0, 0.001, 0.0], [1.0, 1.5, 0.9]],
    [[0.0, 0.0, 0.0], [1.0, 0.0, 1.5]],
)
# At m = 1.001, D^(−1/(m−1)) underflows in the first row and overflows in the second.
_NEAR_TIES = [[4.0, 4.002, 9.0], [0.3, 0.1001, 0.1]]

AT_ZERO = (
    "A distance of 0 needs a rule of its own, or the formula divides by zero and gives NaN. "
    "Find the rows that contain a zero, and treat them apart."
)
NEAR_ONE = (
    "Near m = 1 the exponent is huge, so powers of D overflow or underflow, and ∞/∞ and 0/0 are "
    "NaN. Work with logarithms or ratios, scaled so that the largest term of each row is 1."
)
BY_COLUMN = (
    "Your columns sum to 1, so each cluster is shared among the points. It is each point that "
    "must be shared out, and here a point is a row: D is n × q."
)
ONLY_AT_TWO = (
    "That is right at m = 2 only, where m − 1 equals its own reciprocal. Which of the two is the "
    "exponent, and does your function use m?"
)
SQUARED_TWICE = "You have used the exponent 2/(m − 1), but D is squared already."
UPSIDE_DOWN = "The farthest prototype gets the largest share. Check the sign of your exponent."
TRANSPOSED = "Your result is q × n. Return it n × q like D, with one row for each point."
LEAK = (
    "A point that sits on a prototype should give nothing to clusters at a positive distance. "
    "Padding D with a small number leaves them a little; treat the zeros apart instead."
)


def inverse_shares(D: Any, exponent: float) -> Array:
    """Rows proportional to D^(−exponent), or shared equally among their zeros."""
    D = np.asarray(D, dtype=float)
    ratios = np.divide(D.min(axis=1, keepdims=True), D, out=np.ones_like(D), where=D > 0)
    weights = ratios**exponent
    return weights / weights.sum(axis=1, keepdims=True)


def memberships(D: Any, m: float) -> Array:
    return inverse_shares(D, 1 / (m - 1))


def _same(U: Array, wanted: Array | float) -> bool:
    return np.allclose(U, wanted, rtol=0, atol=1e-6)


def _try(function: Any, rows: Any, m: float, advice: str = "") -> tuple[Array, str]:
    """What the function returns, NaN included, and a sentence that reports it."""
    D = np.array(rows)
    case = {"D": D, "m": m}
    try:
        U = np.asarray(returned(function, case))
    except Wrong as wrong:
        raise Wrong(f"{advice} {wrong}".strip()) from None
    report = f"For {describe(case)} your function returned"
    if U.shape == D.T.shape:
        raise Wrong(f"{TRANSPOSED} {report} shape {U.shape}.")
    if np.iscomplexobj(U):
        raise Wrong(f"{report} complex values. Look for a power of a negative number.")
    if U.shape != D.shape:
        raise Wrong(f"{report} shape {U.shape}, but shape {D.shape} is needed.")
    U = U.astype(float)
    return U, f"{report} {brief(U)}."


def _judge_formula(function: Any, rows: Any, m: float) -> None:
    U, report = _try(function, rows, m)
    if _same(U, memberships(rows, m)):
        return
    if not np.isfinite(U).all():
        reply = "There is a NaN or an infinity, although every distance is positive."
    elif _same(U.sum(axis=0), 1) and not _same(U.sum(axis=1), 1):
        reply = BY_COLUMN
    elif not _same(U.sum(axis=1), 1):
        reply = "The memberships of a point, which are one row, must sum to 1."
    elif (U.argmax(axis=1) == np.argmax(rows, axis=1)).all():
        reply = UPSIDE_DOWN
    elif _same(U, inverse_shares(rows, 2 / (m - 1))):
        reply = SQUARED_TWICE
    elif _same(U, inverse_shares(rows, m - 1)) or _same(U, inverse_shares(rows, 1)):
        reply = ONLY_AT_TWO
    elif np.min(rows) < 1e-6:
        reply = "Only ratios of distances should matter. Is a small number added to D?"
    else:
        reply = "That is not right. Work the first row by hand and compare."
    raise Wrong(f"{reply} {report}")


def _judge_zeros(function: Any, rows: Any, m: float) -> None:
    U, report = _try(function, rows, m, AT_ZERO)
    zero = np.array(rows) == 0
    sitting = zero.any(axis=1)
    if not _same(U[sitting].sum(axis=1), 1) or (U < 0).any():
        why = "Those rows too must be shares, none negative, that sum to 1."
        raise Wrong(f"{AT_ZERO} {why} {report}")
    if U[sitting[:, None] & ~zero].max() > 1e-12:
        raise Wrong(f"{LEAK} {report}")
    if not _same(U[~sitting], memberships(rows, m)[~sitting]):
        raise Wrong(f"A zero in one row must not change the other rows. {report}")


def judge_memberships(function: Any) -> None:
    for m in (1.5, 3.0, 2.0, 4 / 3, 25.0):
        for rows in _ORDINARY:
            _judge_formula(function, rows, m)
    for m in (3.0, 1.5):
        for rows in _WITH_ZEROS:
            _judge_zeros(function, rows, m)
    U, report = _try(function, _NEAR_TIES, 1.001, NEAR_ONE)
    if not _same(U.sum(axis=1), 1):
        raise Wrong(f"{NEAR_ONE} {report}")
    if not _same(U, memberships(_NEAR_TIES, 1.001)):
        why = "Even this near m = 1 the formula holds, and a near tie is still shared."
        raise Wrong(f"{why} Do not round or clip; rescale each row. {report}")
    _judge_zeros(function, _WITH_ZEROS[1], 1.001)
