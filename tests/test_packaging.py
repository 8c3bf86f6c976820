"""Installed in a clean environment, kernel_lib runs the downloaded notebooks from an empty folder.

These tests install packages, so they need the network. The git URL gives what is committed.
"""

import ast
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
import venv
from contextlib import suppress
from pathlib import Path
from urllib.error import URLError
from urllib.request import urlopen

import pytest

from book._tools import notebooks
from book._tools.site import downloads
from kernel_lib import datasets

pytestmark = pytest.mark.packaging

SET_UP = (notebooks.ROOT / f"{downloads.SET_UP}.md").read_text("utf-8")
UNIX, WINDOWS = (block.splitlines() for block in re.findall(r"```\w+\n(.*?)```", SET_UP, re.S))
# A reader's PATH has Python, and nothing of this project's.
CLEAN = os.environ | {"PATH": f"{Path(sys.base_prefix, 'bin')}{os.pathsep}{os.defpath}"}
CLEAN.pop("PYTHONPATH", None)  # or pip may find the source tree, and install nothing


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, env=CLEAN, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def reader(tmp_path_factory):
    """The folder of a reader who has followed "Get set up" as far as its last line."""
    site, folder = tmp_path_factory.mktemp("site"), tmp_path_factory.mktemp("my notes")
    downloads.pack(site / "downloads")
    archive, wheel = (site / path for path in re.findall(r'href="\.\./\.\./(.+?)"', SET_UP))
    assert wheel.exists()
    shutil.unpack_archive(archive, folder)
    for line in UNIX[:-1]:
        run("sh", "-c", line, cwd=folder)
    yield folder
    shutil.rmtree(folder)


def test_the_lines_for_windows_differ_only_in_their_paths():
    unix = "\n".join(UNIX).replace("python3 ", "py -3.14 ")
    unix = unix.replace(".venv/bin/", ".venv\\Scripts\\")
    assert unix.splitlines() == WINDOWS


def wait_until_it_listens(url):
    """JupyterLab prints its address a moment before it takes connections."""
    for _ in range(120):
        with suppress(URLError):
            return urlopen(url, timeout=60).close()
        time.sleep(0.5)


def test_the_last_line_opens_jupyterlab_with_myst(reader):
    command = f"exec {UNIX[-1]} --no-browser --allow-root --ip=127.0.0.1"
    with subprocess.Popen(
        command, shell=True, cwd=reader, env=CLEAN, stderr=subprocess.PIPE, text=True
    ) as lab:
        try:
            lines = (re.search(r"http://127.0.0.1:\d+/lab\S*token=\w+", s) for s in lab.stderr)
            url = next(filter(None, lines))[0]
            wait_until_it_listens(url)
            page = urlopen(url, timeout=60).read().decode()
            assert "jupyterlab-myst" in page and "book-links" in page
            intro = urlopen(re.sub(r"/lab[^?]*", "/api/contents/intro.ipynb", url), timeout=60)
            assert json.load(intro)["type"] == "notebook"
        finally:
            lab.send_signal(signal.SIGTERM)


def test_a_chapter_runs_in_that_jupyter(reader):
    jupyter = [reader / ".venv/bin/python", "-m", "nbconvert", "--execute", "--to=notebook"]
    ran = run(*jupyter, "--stdout", "homework/homework-1.ipynb", cwd=reader)
    assert "HW1-d: not attempted" in ran


def test_every_notebook_links_to_the_set_up_page_in_the_zip(reader):
    for path in notebooks.notebooks():
        copy = reader / path.relative_to(notebooks.ROOT / "book")
        (link,) = re.findall(r"\[Get set up\]\((.+?)\)", notebooks.read(copy).cells[1].source)
        assert notebooks.read(copy.parent / link).cells[0].source.startswith("# Get set up")


def runs_from_an_empty_folder(python, code, folder):
    report = (
        "import kernel_lib.exercises; print(kernel_lib.exercises.progress(), kernel_lib.__file__)"
    )
    printed = run(python, "-I", "-c", "\n".join([*code, report]), cwd=folder)
    assert "site-packages" in printed.splitlines()[-1]
    assert not list(folder.iterdir())
    return printed


def code_of(path):
    return [cell.source for cell in notebooks.read(path).cells if cell.cell_type == "code"]


def test_a_reader_has_all_that_the_notebooks_import_and_load(reader, tmp_path):
    """The versions are pinned to ours, so a notebook can only fail there for want of a package."""
    nodes = ast.walk(ast.parse("\n".join(sum(map(code_of, notebooks.notebooks()), []))))
    imports = {ast.unparse(n) for n in nodes if isinstance(n, ast.Import | ast.ImportFrom)}
    data = [f"kernel_lib.datasets.{name}()" for name in datasets.__all__]
    code = [*sorted(imports), "import kernel_lib", *data]
    runs_from_an_empty_folder(reader / ".venv/bin/python", code, tmp_path)


def test_a_chapter_runs_from_an_empty_folder(reader, tmp_path):
    code = code_of(reader / "chapters/svr.ipynb")
    assert "Note: " not in runs_from_an_empty_folder(reader / ".venv/bin/python", code, tmp_path)


def test_an_install_from_git_runs_a_notebook_and_brings_no_build_tools(tmp_path, tmp_path_factory):
    env = tmp_path_factory.mktemp("git")
    venv.create(env, with_pip=True)
    # IPython stands in for the reader's own Jupyter, whose display() the notebooks call.
    run(env / "bin/pip", "install", f"git+{notebooks.ROOT.as_uri()}", "ipython", cwd=env)
    installed = run(env / "bin/pip", "list", "--format=freeze", cwd=env).lower()
    assert "scikit-learn" in installed
    assert not [name for name in ("sphinx", "jupyter", "pytest", "playwright") if name in installed]
    solution = notebooks.ROOT / "book/homework/homework-1-solution.ipynb"
    printed = runs_from_an_empty_folder(env / "bin/python", code_of(solution), tmp_path)
    assert all(f"✓ HW1-{part}" in printed for part in "abcd")
    shutil.rmtree(env)
