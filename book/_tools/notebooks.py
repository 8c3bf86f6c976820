"""Find, read, execute and tidy the notebooks."""

import re
from pathlib import Path

import nbformat
import yaml
from nbclient import NotebookClient
from nbformat import NotebookNode

ROOT = Path(__file__).parents[2]
HIDDEN_SOURCE = {"setup", "check", "figure", "folded"}
METADATA = {
    "kernelspec": {
        "display_name": "Python 3",
        "language": "python",
        "name": "python3",
    },
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


def notebooks() -> list[Path]:
    return [ROOT / "book/intro.ipynb", *sorted(ROOT.glob("book/[a-z]*/*.ipynb"))]


def pages() -> list[str]:
    """Every page of the book in order, without its suffix."""
    toc = yaml.safe_load((ROOT / "_toc.yml").read_text("utf-8"))
    return [toc["root"], *(page["file"] for part in toc["parts"] for page in part["chapters"])]


def source_of(page: str) -> Path:
    notebook = ROOT / f"{page}.ipynb"
    return notebook if notebook.exists() else ROOT / f"{page}.md"


def read(path: Path) -> NotebookNode:
    return nbformat.read(path, as_version=4)


def exercise_id(code: str) -> str:
    (id,) = set(re.findall(r'exercises\.check\(\s*"([^"]+)"', code))
    return id


def answer_cells(path: Path) -> dict[str, NotebookNode]:
    """By the id of their exercise, in the order of the page."""
    cells = [cell for cell in read(path).cells if "answer" in cell.metadata.get("tags", [])]
    return {exercise_id(cell.source): cell for cell in cells}


def execute(notebook: NotebookNode, folder: Path) -> NotebookNode:
    resources = {"metadata": {"path": folder}}
    return NotebookClient(
        notebook, timeout=300, resources=resources, coalesce_streams=True
    ).execute()


def tidy(notebook: NotebookNode) -> NotebookNode:
    """Drop whatever is large or differs from run to run, and fold code for JupyterLab."""
    notebook.metadata = nbformat.from_dict(METADATA)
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
