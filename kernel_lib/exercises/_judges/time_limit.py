"""Stop a student's endless loop, on any system and in any thread."""

import ctypes
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from traceback import extract_tb

from kernel_lib.exercises._judges import reading

SECONDS = 15


class TooLong(BaseException):
    """Not an Exception, so that the student's own ``except Exception`` cannot swallow it."""


@contextmanager
def time_limit() -> Iterator[None]:
    if sys.platform == "emscripten":  # a web page has no threads, and ends its worker instead
        yield
        return
    thread = ctypes.c_ulong(threading.get_ident())
    stop = ctypes.pythonapi.PyThreadState_SetAsyncExc
    timer = threading.Timer(SECONDS, stop, [thread, ctypes.py_object(TooLong)])
    timer.start()
    try:
        yield
    finally:
        timer.cancel()


def explain(stop: BaseException) -> str | None:
    """Where the student's code was when it was stopped, or None if the checker was at work."""
    for caller, frame in pairwise(extract_tb(stop.__traceback__)):
        hands_over = caller.filename == reading.__file__ != frame.filename
        if hands_over and caller.name in (reading.returned.__name__, "_listed"):
            where = f"It had got to `{frame.line}`. " if frame.line else ""
            return f"{where}Look for a loop that never ends: the test inputs are small."
    return None
