"""Every released name, parameter, exercise id, make target and page is still there."""

import pkgutil
import subprocess
import sys

import pytest

from book._tools.notebooks import ROOT, pages
from kernel_lib import exercises
from tests.released import record

NAMES, SIGNATURES = record.read("names"), record.read("signatures")
# CHANGELOG.md has the upgrade step for each.
NEW_DEFAULTS = {
    **{(model, "kernel"): "RBF(sigma='scale')" for model in ("SVC", "SVR", "KernelRidge")},
    ("KernelFuzzyCMeans", "kernel"): "RBF(sigma='scale')",
    ("KernelRidge", "fit_intercept"): "True",
    ("SVR", "C"): "'scale'",
    ("SVR", "epsilon"): "'scale'",
}


@pytest.mark.parametrize("name", SIGNATURES)
def test_a_released_call_still_works(name):
    short, today = name.removeprefix("kernel_lib."), record.parameters(pkgutil.resolve_name(name))
    released = [[p, kind, NEW_DEFAULTS.get((short, p), was)] for p, kind, was in SIGNATURES[name]]
    assert [p for p in today if p in released] == released
    positional = [p for p in released if "POSITIONAL" in p[1]]
    assert today[: len(positional)] == positional
    added = [p for p in today if p not in released]
    assert all(default is not None or kind.startswith("VAR") for _, kind, default in added)


def test_the_package_alone_gives_all_that_the_api_reference_lists():
    # In a new process, since importing a submodule anywhere makes it an attribute.
    code = "; ".join(["import kernel_lib", *SIGNATURES])
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True)


def test_the_exercise_ids():
    for id in NAMES["exercises"]:
        assert exercises.check(id, ...).id == id


def test_the_page_addresses():
    assert set(NAMES["pages"]) <= set(pages())


def test_the_make_targets():
    assert set(NAMES["make"]) <= set(record.make_targets(ROOT))
