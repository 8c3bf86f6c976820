import json
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from tests import published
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
    """Runs a driver, by default in web/, on some JSON, and returns the JSON that it prints."""
    if not shutil.which("node"):
        pytest.skip("Node.js is not installed, so the pages' scripts go untested")

    def node(driver, **given):
        command = ["node", Path(__file__).parent / "web" / driver]
        done = subprocess.run(
            command, input=json.dumps(given), capture_output=True, encoding="utf-8", timeout=900
        )
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return node
