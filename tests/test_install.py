"""The install is reproducible: all is declared, all is pinned, and other Pythons are refused."""

import ast
import re
import runpy
import subprocess
import sys
import tomllib
from importlib import metadata

import pytest
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from book._tools.notebooks import ROOT
from book._tools.students import supported


def listed(name):
    lines = re.findall(r"^\w.*", (ROOT / name).read_text(), re.M)
    wanted = [r for r in map(Requirement, lines) if not r.marker or r.marker.evaluate()]
    return {canonicalize_name(r.name): r for r in wanted}


def with_dependencies(requirements):
    found, waiting = set(), [*requirements]
    while waiting:
        wanted = waiting.pop()
        for key in {(canonicalize_name(wanted.name), e) for e in ("", *wanted.extras)} - found:
            found.add(key)
            needed = map(Requirement, metadata.requires(wanted.name) or [])
            waiting += [r for r in needed if not r.marker or r.marker.evaluate({"extra": key[1]})]
    return {name for name, _ in found}


def test_every_package_that_is_installed_for_the_book_is_pinned_at_its_version():
    pins = listed("constraints.txt")
    needed = with_dependencies(listed("requirements.txt").values())
    assert len(needed) > 150
    assert {name: str(pins[name].specifier) for name in needed & pins.keys()} == {
        name: f"=={metadata.version(name)}" for name in needed
    }, "run make pins"


def test_all_that_the_books_tools_import_is_declared():
    imported = set()
    for path in ROOT.glob("book/_tools/**/*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                imported.add(getattr(node, "module", node.names[0].name).split(".")[0])
    others = imported - sys.stdlib_module_names - {"book", "kernel_lib"}
    providers = metadata.packages_distributions()
    assert {canonicalize_name(providers[m][0]) for m in others} <= set(listed("requirements.txt"))


def test_the_package_and_the_book_support_the_same_pythons():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    allowed = SpecifierSet(project["requires-python"]).filter(f"3.{i}" for i in range(30))
    assert tuple(allowed) == supported.VERSIONS


def test_on_windows_the_set_up_page_names_a_supported_python():
    page = (ROOT / "book/appendix/set-up.md").read_text("utf-8")
    assert re.findall(r"^py (\S+)", page, re.M) == [f"-{supported.VERSIONS[-1]}"]


@pytest.mark.parametrize("version", [(3, 10, 9), (3, 15, 0)])
def test_another_python_is_refused_with_the_remedy(monkeypatch, version):
    monkeypatch.setattr(sys, "version_info", version)
    with pytest.raises(SystemExit, match=rf"(?s)Python 3\.{version[1]},.*PYTHON=python3"):
        runpy.run_path(supported.__file__, run_name="__main__")


def test_no_make_target_lets_the_shell_split_the_folders_name():
    makefile = (ROOT / "Makefile").read_text()
    targets = re.findall(r"^([a-z-]+):.*## ", makefile, re.M)
    dry_run = ["make", "--dry-run", "--always-make", "--no-print-directory", *targets]
    commands = subprocess.check_output([*dry_run, "CURDIR=/a b"], cwd=ROOT, text=True)
    assert "/a b" in commands and "/a b" not in re.sub(r'".*?"', "", commands)
