"""How the library refuses a parameter, and how it warns."""

import inspect
import warnings
from collections.abc import Callable
from numbers import Real
from typing import Any

_OURS = ("kernel_lib.", "numpy.")  # np.errstate, as a decorator, stands between our own calls


def require(name: str, value: Any, holds: Callable[[Any], Any], what: str) -> None:
    """Refuse a parameter unless it is a real number for which ``holds``."""
    is_number = isinstance(value, Real) or getattr(value, "is_real", False)
    if not (is_number and holds(value)):
        raise ValueError(f"{name} must be {what}, not {value!r}.")


def warn(message: str, category: type[Warning]) -> None:
    """Warn at the caller's own line, however deep in the library the cause was found."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").startswith(_OURS):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)
