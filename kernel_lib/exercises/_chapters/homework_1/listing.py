"""Tell a function that works a count out from one that lists the things and counts them."""

import sys
import time
import tracemalloc
from types import FrameType
from typing import Any

from kernel_lib.exercises._judges.reading import returned

# To list takes a step or some bytes for each thing, and there are 184,756 at the last size.
# The sizes rise slowly, so that no way of listing can run away before it is noticed.
_SIZES = [(d, N) for d in range(3, 11) for N in (d - 1, d)]
_STEPS, _BYTES = 20_000, 1_000_000


class _TooManySteps(BaseException):
    pass


def lists_them(function: Any) -> bool:
    """Whether a function of (d, N) takes more steps, memory or time than any formula would."""
    was_tracing = tracemalloc.is_tracing()
    tracemalloc.start()
    try:
        seconds = []
        for d, N in _SIZES:
            start = time.process_time()
            used = _bytes_used(function, d, N)
            seconds.append(time.process_time() - start)
            # A chain of iterators can list with no step of Python and no memory.
            if used > _BYTES or seconds[-1] > 0.5 + 100 * min(seconds):
                return True
        return False
    except _TooManySteps:
        return True
    finally:
        if not was_tracing:
            tracemalloc.stop()


def _bytes_used(function: Any, d: int, N: int) -> int:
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
        returned(function, {"d": d, "N": N})
    finally:
        sys.settrace(debugger)
    return tracemalloc.get_traced_memory()[1] - before
