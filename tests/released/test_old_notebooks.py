"""The released notebooks, which students keep in work/, run against today's library.

They are given the defaults that they were written for, which is the changelog's upgrade step.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

from book._tools.notebooks import ROOT
from tests.released import record

pytestmark = pytest.mark.packaging  # they take minutes
WITHOUT_PIXELS = "from tests.pages.play import without_pixels as _; _ = _().start()"
OLD_DEFAULTS = """
import functools, kernel_lib
kernel_lib.KernelRidge = functools.partial(kernel_lib.KernelRidge, fit_intercept=False)
kernel_lib.SVR = functools.partial(kernel_lib.SVR, C=1, epsilon=0.1)
"""


def released(path):
    if shutil.which("git"):
        command = ["git", "show", f"{record.COMMIT}:{path}"]
        if (shown := subprocess.run(command, cwd=ROOT, capture_output=True)).returncode == 0:
            return nbformat.reads(shown.stdout.decode(), as_version=4)
    pytest.skip(f"the released commit {record.COMMIT} is not in this copy's git history")


@pytest.mark.parametrize("path", record.read("names")["notebooks"], ids=lambda p: Path(p).stem)
def test_a_released_notebook_runs(path, tmp_path):
    code = [cell.source for cell in released(path).cells if cell.cell_type == "code"]
    script = "\n".join([WITHOUT_PIXELS, OLD_DEFAULTS, *code, "print(kernel_lib.__file__)"])
    settings = os.environ | {"PYTHONPATH": str(ROOT), "MPLBACKEND": "Agg"}
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, env=settings, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert Path(done.stdout.splitlines()[-1]).is_relative_to(ROOT)
