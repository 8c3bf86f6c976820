"""The stored format of an estimator. Format 1 has no stamp."""

from typing import Any

import numpy as np

from kernel_lib import _fuzzy, _machine
from kernel_lib._estimators.expansion import Expansion
from kernel_lib._numerics.prototypes import FeaturePrototypes, InputFrame, InputPrototypes

FORMAT = 3


def stamped(state: dict[str, Any]) -> dict[str, Any]:
    return state | {"_format": FORMAT}


def upgraded(stored: dict[str, Any]) -> dict[str, Any]:
    state = dict(stored)
    version = state.pop("_format", 1)
    if version > FORMAT:
        raise ValueError(f"A newer kernel_lib saved this model, in format {version}. Upgrade it.")
    if version == 1:
        _from_format_1(state)
    if version <= 2 and "n_features_in_" in state:
        _from_format_2(state)
    return state


def _from_format_2(state: dict[str, Any]) -> None:
    """A fitted model took nothing from the data then, so it used what it was given."""
    state["kernel_"] = state["kernel"]
    if "epsilon" in state:
        state["C_"], state["epsilon_"] = state["C"], state["epsilon"]


def _from_format_1(state: dict[str, Any]) -> None:
    if "C" in state and "epsilon" not in state:  # an SVC
        state["class_weight"] = None
    if "_intercept" in state and "dual_coef_" in state:  # a fitted SVC or SVR
        kernel, origin, Z = state.pop("_kernel"), state.pop("_origin"), state["support_vectors_"]
        precise = isinstance(kernel, _machine.Precise)
        kernel, Z = kernel.kernel if precise else kernel, Z - origin if origin.any() else Z
        b = state.pop("_intercept")
        state["_f"] = Expansion(kernel, origin, Z, state["dual_coef_"].T, b, precise)
        if solutions := state.pop("_solutions", None):
            state["_pairs"] = [(found.certificate, found.steps) for found in solutions]
    if "_coef" in state:  # a fitted KernelRidge
        kernel, origin, Z = map(state.pop, ["_kernel", "_origin", "_points"])
        coef, b = state.pop("_coef"), state.pop("_b")
        column = 0 if state["dual_coef_"].ndim == 1 else slice(None)
        state["_f"] = Expansion(kernel, origin, Z, coef[:, column], b[column])
    if old := state.pop("_space", None):  # a fitted KernelFuzzyCMeans
        V = np.asarray(state["_prototypes"])
        state["_prototypes"] = (
            InputPrototypes(InputFrame(old.origin, old.length, old.unit, old.gamma), V)
            if isinstance(old, _fuzzy.InputSpace)
            else FeaturePrototypes(old.kernel, old.X, V, old.spreads, old.unit)
        )
