import shutil
import signal

import pytest

from tests import published
from tests.node import run_node
from tests.reader import browser, site, visit  # noqa: F401 (fixtures)


@pytest.fixture(scope="session")
def reference_data():
    """Reads a data set with published figures by its name."""
    if not published.FOLDER:
        pytest.skip("no reference data: set KERNEL_LIB_REFERENCE_DATA, as docs/testing.md says")
    return published.read


@pytest.fixture
def ctrl_c():
    """A function that presses Ctrl-C, even in a background job, which would ignore it."""
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield lambda *_: signal.raise_signal(signal.SIGINT)
    signal.signal(signal.SIGINT, previous)


@pytest.fixture(scope="session")
def node():
    if not shutil.which("node"):
        pytest.skip("Node.js is not installed, so the pages' scripts go untested")
    return run_node
