"""Settings that belong to the whole process, changed so that fits may run in several threads."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from threading import Lock, RLock

import scipy.linalg  # noqa: F401 (its BLAS must be loaded before the controller looks for it)
from threadpoolctl import ThreadpoolController

# scikit-learn's validation changes the warning filters and puts them back. Two threads that did
# so at once could each put back the other's change.
validating = RLock()

_controller = cache(ThreadpoolController)
_limiting = Lock()


@contextmanager
def one_thread_if_small(rows: int) -> Iterator[None]:
    """Hold BLAS to one thread, unless another fit is doing so and will put the number back.

    Below about a thousand rows, threads spend longer waiting for each other than they save. If
    another program holds a core, that makes a fit ten times slower.
    """
    if rows > 1500 or not _limiting.acquire(blocking=False):
        yield
        return
    try:
        with _controller().limit(limits=1, user_api="blas"):
            yield
    finally:
        _limiting.release()
