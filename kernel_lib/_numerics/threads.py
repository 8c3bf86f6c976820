"""Settings that belong to the whole process, changed so that fits may run in several threads."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from threading import Lock, RLock

import scipy.linalg  # noqa: F401 (its BLAS must be loaded before the controller looks for it)
from threadpoolctl import ThreadpoolController

# scikit-learn's validation changes the warning filters and puts them back. Two threads that did
# so at once could each put back the other's change.
validating = RLock()

_controller = cache(ThreadpoolController)
_lock, _limit, _fits = Lock(), ExitStack(), 0


@contextmanager
def one_thread() -> Iterator[None]:
    """Hold BLAS to one thread, from the first fit that asks until the last has finished.

    Below about a thousand rows, threads spend longer waiting for each other than they save. If
    another program holds a core, that makes a fit ten times slower.
    """
    global _fits
    with _lock:
        if not _fits:
            _limit.enter_context(_controller().limit(limits=1, user_api="blas"))
        _fits += 1
    try:
        yield
    finally:
        with _lock:
            _fits -= 1
            if not _fits:
                _limit.close()
