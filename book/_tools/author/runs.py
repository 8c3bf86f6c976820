"""Run a notebook, and keep the run, pictures and all, until its code or its library changes."""

import hashlib
import json
import re
import time
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook

from book._tools.author import equations, sources
from book._tools.notebooks import METADATA, ROOT, code_of, read, shown

CACHE = ROOT / "_build/runs"
LIBRARY = ROOT / "kernel_lib"
# With this file among them, a run that was kept in another format is never used.
ALWAYS_USED = [ROOT / "constraints.txt", Path(__file__)]
MODULES = "import sys\nprint(*[name for name in sys.modules if name.startswith('kernel_lib')])"


def executed(path: Path) -> NotebookNode:
    """The notebook with all its outputs.

    Its metadata has the TeX of its tied ``displays``, and the digest of each file that it ``used``.
    """
    notebook = read(path)
    cells = [new_code_cell(cell.source) for cell in code_of(notebook)]
    cells += [equations.printer(equations.tied_to(path)), new_code_cell(MODULES)]
    kept = CACHE / path.name
    if not (kept.exists() and _is_current(run := read(kept), cells)):
        run = _run(path, cells)
        CACHE.mkdir(parents=True, exist_ok=True)
        (draft := kept.with_suffix(".draft")).write_text(nbformat.v4.writes(run), "utf-8")
        draft.replace(kept)
    *ran, printer, _ = run.cells
    for cell, done in zip(code_of(notebook), ran, strict=True):
        cell.outputs, cell.execution_count = done.outputs, done.execution_count
    notebook.metadata.update(used=run.metadata.used, displays=json.loads(printer.outputs[0].text))
    return notebook


def forget(path: Path) -> None:
    (CACHE / path.name).unlink(missing_ok=True)


def _is_current(run: NotebookNode, cells: list[NotebookNode]) -> bool:
    same_code = [cell.source for cell in run.cells] == [cell.source for cell in cells]
    return same_code and run.metadata.used.items() <= _digests().items()


def _digests() -> dict[str, str]:
    files = [*ALWAYS_USED, *LIBRARY.rglob("*.py")]
    return {_name(file): hashlib.sha256(file.read_bytes()).hexdigest() for file in files}


def _name(file: Path) -> str:
    """For a module, the name that it is imported by."""
    return ".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")


def _run(path: Path, cells: list[NotebookNode]) -> NotebookNode:
    print(f"Running {path.stem}", end="", flush=True)
    start, digests = time.perf_counter(), _digests()
    run = new_notebook(cells=cells, metadata=METADATA)
    try:
        execute(run, path.parent)
    except CellExecutionError as error:
        raise SystemExit(f"\n{error}\n{_failure(path, run)}") from None
    print(f": {time.perf_counter() - start:.0f} s", flush=True)
    modules = set(run.cells[-1].outputs[0].text.split())
    modules -= _other_pages_exercises(modules, "\n".join(cell.source for cell in cells))
    used = [*map(_name, ALWAYS_USED), *sorted(modules)]
    run.metadata.used = {name: digests[name] for name in used}
    return run


def execute(notebook: NotebookNode, folder: Path) -> NotebookNode:
    client = NotebookClient(notebook, timeout=300, coalesce_streams=True, record_timing=False)
    client.extra_arguments = ["--log-level=ERROR"]  # of the kernel itself, and not of the cells
    return client.execute(cwd=folder)


def _other_pages_exercises(modules: set[str], code: str) -> set[str]:
    """Every page imports all exercises, but each matters only to the pages that name it."""
    others = set()
    for module in modules:
        if page := re.match(r"kernel_lib\.exercises\._chapters\.(\w+)", module):
            chapter = LIBRARY / "exercises/_chapters" / page[1]
            file = chapter / "__init__.py" if chapter.is_dir() else chapter.with_suffix(".py")
            ids = re.findall(r'"[A-Z][A-Z0-9]*-\w+"', file.read_text("utf-8"))
            others |= set() if any(id in code for id in ids) else {module}
    return others


def _failure(path: Path, run: NotebookNode) -> str:
    failed = max(at for at, cell in enumerate(run.cells) if cell.execution_count)
    source = path.with_suffix(".md")
    lines = [cell.metadata.line for cell in code_of(sources.parsed(source))]
    if failed < len(lines):
        return f"{shown(source)}:{lines[failed]}: this cell failed."
    return f"{shown(source)}: an equation's '% show(…)' failed."
