"""Tell a function that works a count out from one that lists the things and counts them."""

import sys
import tracemalloc
from types import FrameType
from typing import Any

from kernel_lib.exercises._judges.reading import run

# To list takes a step or some bytes for each thing, and there are 184,756 at the last size.
# The sizes rise slowly, so that no way of listing can fill the memory before it is noticed.
_SIZES, _STEPS, _BYTES = range(3, 11), 20_000, 1_000_000


class _TooManySteps(BaseException):
    pass


def lists_them(function: Any) -> bool:
    """Whether a function of (d, N) takes more steps or memory than any formula would."""
    was_tracing = tracemalloc.is_tracing()
    tracemalloc.start()
    try:
        return any(_bytes_used(function, size) > _BYTES for size in _SIZES)
    except _TooManySteps:
        return True
    finally:
        if not was_tracing:
            tracemalloc.stop()


def _bytes_used(function: Any, size: int) -> int:
    steps = 0

    def step(frame: FrameType, event: str, argument: Any) -> Any:
        nonlocal steps
        if str(frame.f_globals.get("__name__")).startswith(("sympy", "mpmath")):
            return None  # SymPy takes many steps over any formula
        if (steps := steps + 1) > _STEPS:
            raise _TooManySteps
        return step

    tracemalloc.reset_peak()
    debugger, (before, _) = sys.gettrace(), tracemalloc.get_traced_memory()
    sys.settrace(step)
    try:
        run(function, {"d": size, "N": size})
    finally:
        sys.settrace(debugger)
    return tracemalloc.get_traced_memory()[1] - before
