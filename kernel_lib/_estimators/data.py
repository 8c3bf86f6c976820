"""Read what a user passes to an estimator: points, labels or targets, and weights."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.utils import check_array
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from kernel_lib._arrays import Array, Indices, dense
from kernel_lib._errors import require
from kernel_lib._estimators import precomputed
from kernel_lib._estimators.base import KernelEstimator
from kernel_lib._estimators.defaults import with_widths
from kernel_lib._estimators.definiteness import REMEDY, check_batches, sample
from kernel_lib._numerics.structure import structure
from kernel_lib._numerics.threads import validating
from kernel_lib.kernels import Kernel

# What a gap becomes when a column is turned into text.
GAPS = {"", "nan", "NaN", "<NA>", "NaT"}


class TrainingSet(NamedTuple):
    """The rows that have weight. Nothing may write to these arrays: they can be the caller's."""

    kernel: Kernel
    X: Array  # with a precomputed kernel, row numbers
    y: Any
    weights: Array
    rows: Indices  # where these rows stand in ``given``
    given: Array  # the caller's X, whole

    @property
    def precomputed(self) -> bool:
        return isinstance(self.kernel, precomputed.Precomputed)


def unlabelled_set(model: KernelEstimator, X: Any) -> TrainingSet:
    X = _validate(model, X)
    return _training_set(model, X, np.zeros(len(X)), np.ones(len(X)))


def regression_set(model: KernelEstimator, X: Any, y: Any, sample_weight: Any) -> TrainingSet:
    _refuse_missing(y, "target")
    X, y = _validate(model, X, y=y, multi_output=model.__sklearn_tags__().target_tags.multi_output)
    try:
        with validating:
            y = check_array(y, dtype=np.float64, ensure_2d=False, input_name="y")
    except ValueError as error:
        remedy = "Drop or fill any missing targets. For labels, use SVC."
        raise ValueError(f"y must hold finite numbers ({error}). {remedy}") from error
    return _training_set(model, X, y, _weights(sample_weight, len(X), "sample_weight"))


def labelled_set(
    model: KernelEstimator, X: Any, y: Any, sample_weight: Any, class_weight: Any
) -> tuple[TrainingSet, Any]:
    """The rows, with each label as a class number, and the classes."""
    _refuse_missing(y, "label")
    X, y = _validate(model, X, y=y)
    with validating:
        check_classification_targets(y)
    classes, y = np.unique(y, return_inverse=True)
    weights = _weights(sample_weight, len(X), "sample_weight")
    weights = weights * _class_weights(class_weight, classes.tolist(), np.bincount(y, weights))[y]
    present = np.bincount(y, weights) > 0
    if present.sum() < 2:
        count = "only one class" if present.any() else "no class"
        which = "" if present.all() else " whose weight is above zero"
        raise ValueError(f"y has {count}{which}. At least two classes are needed.")
    return _training_set(model, X, y, weights), classes


def new_points(model: KernelEstimator, X: Any) -> Array:
    check_is_fitted(model)
    return _validate(model, X, reset=False)


def _training_set(model: KernelEstimator, given: Array, y: Any, weights: Array) -> TrainingSet:
    require("max_rows", model.max_rows, lambda n: n >= 1, "at least 1")
    kernel, X = model.kernel, given
    if precomputed.is_precomputed(kernel):
        kernel, X = precomputed.look_up(given)
    if not isinstance(kernel, Kernel):
        raise ValueError(
            f'kernel={kernel!r} is not a kernel. Use one such as RBF(sigma=1.0), or "precomputed". '
            "Wrap f(x, z) in Custom(f), and f(X, Z) in Custom(f, vectorized=True)."
        )
    rows = np.flatnonzero(weights)
    if len(rows) < len(X):
        X, y, weights = X[rows], y[rows], weights[rows]
    kernel = with_widths(kernel, X, weights)
    model.kernel_ = model.kernel if precomputed.is_precomputed(model.kernel) else kernel
    if not (kernel.is_psd or model.allow_indefinite):
        raise ValueError(
            f"{kernel} is not positive semidefinite, so it has no feature map and the "
            f"fit may not be an optimum. {REMEDY}"
        )
    if not structure(kernel).known:
        check_batches(kernel, sample(X, 64))
    return TrainingSet(kernel, X, y, weights, rows, given)


def _validate(model: KernelEstimator, X: Any, **options: Any) -> Any:
    """scikit-learn's validation, with our remedies added to its complaints."""
    if isinstance(X, np.ma.MaskedArray):  # else the values under the mask would count
        X = np.ma.filled(X.astype(float), np.nan)
    try:
        with validating:
            return validate_data(model, dense(X), dtype=np.float64, **options)
    except (TypeError, ValueError) as error:
        if "NAType" in str(error):
            raise ValueError("X has missing values (NA). Drop those rows, or fill them.") from error
        if "string to float" in str(error):
            remedy = 'Use OneHotEncoder, or pass the Gram matrix with kernel="precomputed".'
            raise ValueError(f"X must hold numbers ({error}). {remedy}") from error
        if "is expecting" in str(error) and precomputed.is_precomputed(model.kernel):
            raise ValueError(f"{error} {precomputed.SHAPES}") from error
        raise


def _as_given(column: Any) -> Any:
    """The entries as objects, so that no gap is turned into text. A masked one becomes NaN."""
    return np.atleast_1d(np.ma.asarray(column, dtype=object).filled(np.nan))


def _refuse_missing(y: Any, what: str) -> None:
    if y is None:  # scikit-learn has its own words for this
        return
    values = _as_given(y)
    words = {value for value in values.ravel().tolist() if isinstance(value, str)}
    missing = pd.isna(values)
    if gaps := [word for word in words if word.strip() in GAPS]:
        missing |= np.isin(values.astype(str), gaps)
    if missing.any():
        raise ValueError(
            f"y has {missing.sum()} missing {what}(s), such as NaN, None or a blank. The first is "
            f"{values[missing][0]!r}, in row {missing.nonzero()[0][0]}. Drop or fill those rows."
        )


def _weights(given: Any, n: int, name: str) -> Array:
    if given is None:
        return np.ones(n)
    values = _as_given([given] * n if np.isscalar(given) else given)
    if values.shape != (n,):
        raise ValueError(f"{name} must hold one number for each of {n} rows, not {values.shape}.")
    weights = np.asarray(pd.to_numeric(values, errors="coerce"), dtype=np.float64)
    if (bad := ~(np.isfinite(weights) & (weights >= 0))).any():
        raise ValueError(
            f"{name} must be finite and ≥ 0 (not negative, NaN or missing), not {values[bad][0]!r}."
        )
    if not weights.any():
        raise ValueError(f"{name} is zero everywhere. Give at least one a positive weight.")
    return weights


def _class_weights(given: Any, classes: list[Any], totals: Any) -> Array:
    if given is None:
        return np.ones(len(classes))
    if isinstance(given, str) and given == "balanced":  # every class gets the same total weight
        return totals.sum() / np.count_nonzero(totals) / np.where(totals > 0, totals, np.inf)
    if not isinstance(given, dict):
        raise ValueError(f'class_weight must be None, "balanced" or a dict, not {given!r}.')
    # A fold may lack a class, so a spare key is a slip only if some class has none.
    if (spare := [key for key in given if key not in classes]) and set(classes) - set(given):
        raise ValueError(f"class_weight names {spare}, but the labels are {classes}. Use those.")
    return _weights([given.get(label, 1.0) for label in classes], len(classes), "class_weight")
