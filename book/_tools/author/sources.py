"""Make NAME.ipynb from NAME.md. The last notebook supplies only cell ids and outputs."""

import copy
import os
import subprocess
import sys
from pathlib import Path

import nbformat
from jupytext.myst import MystMetadataParsingError, myst_to_notebook
from nbformat import NotebookNode

from book._tools.author import cell_ids
from book._tools.notebooks import CODE_CELL, HIDDEN_SOURCE, METADATA, code_of, read, shown


def parsed(source: Path) -> NotebookNode:
    """Each cell's metadata has the ``line`` on which it begins."""
    try:
        notebook = myst_to_notebook(source.read_text("utf-8-sig"), add_source_map=True)
    except (MystMetadataParsingError, nbformat.ValidationError) as error:
        cause = str(error).partition("\n")[0]
        raise SystemExit(f"{shown(source)}: {cause}. Write tags as :tags: [check]") from None
    for cell, line in zip(notebook.cells, notebook.metadata.source_map, strict=True):
        is_code, is_removed = (
            cell.cell_type == "code",
            "remove-cell" in cell.metadata.get("tags", []),
        )
        if CODE_CELL.search(cell.source) or (is_code and "\n```" in cell.source):
            raise SystemExit(f"{shown(source)}:{line}: a ``` below this line is never closed.")
        if is_removed and not is_code and "\n\n" in cell.source:
            raise SystemExit(
                f"{shown(source)}:{line}: all the text from here to the next cell would be "
                "left out of the page. Put a line +++ after its first paragraph."
            )
        cell.metadata.line = line
    notebook.cells = [cell for cell in notebook.cells if cell.source]  # JupyterLab adds empty ones
    return notebook


def generated(path: Path, earlier: NotebookNode) -> NotebookNode:
    """If any code has changed, every cell is marked as not run."""
    made = parsed(path.with_suffix(".md"))
    cell_ids.inherit(made.cells, earlier.cells)
    before = {cell.id: copy.deepcopy(cell) for cell in code_of(earlier)}
    # Counts other than 1 come from JupyterLab, where cells may have run in any order.
    is_run = {cell.execution_count for cell in before.values()} == {1}
    is_run &= inputs(code_of(made)) == inputs(code_of(earlier))
    for cell in code_of(made):
        if cell.id in before:
            cell.outputs, cell.execution_count = before[cell.id].outputs, 1 if is_run else None
    return tidied(made, path)


def inputs(cells: list[NotebookNode]) -> list[tuple[str, str, list[str]]]:
    return [(cell.cell_type, cell.source, cell.metadata.get("tags", [])) for cell in cells]


def tidied(notebook: NotebookNode, path: Path) -> NotebookNode:
    """Drop whatever is large or differs from run to run, and fold code for JupyterLab."""
    mark = {"generated": f"From {path.stem}.md. Edit that file, and run make page."}
    notebook.metadata = nbformat.from_dict(METADATA | mark)
    notebook.nbformat_minor = 5
    for cell in notebook.cells:
        tags = cell.metadata.get("tags", [])
        cell.metadata = nbformat.from_dict({"tags": tags} if tags else {})
        if HIDDEN_SOURCE & set(tags):
            cell.metadata["jupyter"] = {"source_hidden": True}
        if "folded" in tags:
            cell.metadata["jupyter"]["outputs_hidden"] = cell.metadata["collapsed"] = True
        # nbval needs a count, but any will do. True counts would all shift with one new cell.
        for counted in [cell, *cell.get("outputs", [])]:
            if counted.get("execution_count"):
                counted.execution_count = 1
        for output in cell.get("outputs", []):
            for kind in list(output.get("data", {})):
                if kind == "text/html" or kind.startswith("image/"):
                    del output.data[kind]
    return notebook


def bring_into_step(path: Path) -> NotebookNode:
    source = path.with_suffix(".md")
    time, earlier = source.stat().st_mtime_ns, _earlier(path)
    made = generated(path, earlier)
    typed = inputs(earlier.cells)
    is_newer = path.exists() and path.stat().st_mtime_ns > time
    if is_newer and typed != inputs(made.cells) and typed != inputs(_committed(path).cells):
        raise SystemExit(
            f"{shown(path)} is generated, but was edited after {source.name}.\n"
            f"To keep that edit: .venv/bin/jupytext --sync {shown(path)}\n"
            f"To keep {source.name} as it is: rm {shown(path)}"
        )
    store(made, path, time)
    return made


def store(notebook: NotebookNode, path: Path, time: int) -> None:
    """With its source's time, so that only an edit by hand can make it the newer."""
    text = f"{nbformat.v4.writes(notebook)}\n".encode()
    if not path.exists() or path.read_bytes() != text:
        path.write_bytes(text)
        os.utime(path, ns=(time, time))


def _earlier(path: Path) -> NotebookNode:
    """So a notebook that is deleted, or has a merge conflict, comes back with its ids."""
    try:
        return nbformat.v4.reads(path.read_text("utf-8"))
    except (FileNotFoundError, ValueError):
        return _committed(path)


def _committed(path: Path) -> NotebookNode:
    command = ["git", "show", f"HEAD:./{path.name}"]
    text = subprocess.run(command, cwd=path.parent, capture_output=True).stdout
    return nbformat.v4.reads(text.decode()) if text else nbformat.v4.new_notebook()


def format_code(path: Path) -> None:
    """Ruff reads the code cells of a notebook, but not those of its source."""
    source = path.with_suffix(".md")
    text = typed = source.read_text("utf-8")
    notebook = path.read_bytes()
    for job in ["check", "--fix-only", "--select=I"], ["format"]:
        command = [sys.executable, "-m", "ruff", *job, "--stdin-filename", str(path)]
        # It gives nothing after a syntax error, which running the cell will show.
        notebook = subprocess.run(command, input=notebook, capture_output=True).stdout or notebook
    formatted = nbformat.v4.reads(notebook.decode())
    for cell, tidy in zip(code_of(read(path)), code_of(formatted), strict=True):
        text = text.replace(f"\n{cell.source}\n```", f"\n{tidy.source}\n```")
    if text != typed:
        source.write_text(text, "utf-8")
