"""The stored notebooks are complete, so that nbval really compares them."""

import re
import subprocess
import sys
from unittest.mock import Mock

import nbformat
import pytest
from docutils import nodes
from nbformat.v4 import new_code_cell, new_notebook, new_output

from book._tools import notebooks
from book._tools.author import runs, sources
from book._tools.site import extension
from kernel_lib.checks import RECORD
from kernel_lib.exercises import _chapters
from kernel_lib.exercises._chapters import EXERCISES
from tests.pages.collection import with_lines

PATHS = notebooks.notebooks()
CHAPTERS = [path for path in PATHS if path.parent.name == "chapters" and path.stem != "where-next"]


def each(paths):
    return pytest.mark.parametrize("path", paths, ids=lambda path: path.stem)


def faults(notebook):
    """Whatever would make nbval pass a cell without comparing it, or accept a failure."""
    for cell in notebook.cells:
        if cell.cell_type != "code":
            continue
        if cell.execution_count is None:
            yield "not executed"
        if any(o.output_type == "error" or o.get("name") == "stderr" for o in cell.outputs):
            yield "error output"
        if any(o.get("data", {}).get("text/plain", "").startswith("Note: ") for o in cell.outputs):
            yield "a note"
        tags = " ".join(cell.metadata.get("tags", []))
        if re.search(r"nbval|raises-exception|skip-execution", f"{cell.source} {tags}", re.I):
            yield "comparison skipped"
        if re.search(r"PYTEST_VALIDATE_IGNORE_OUTPUT", cell.source):
            yield "comparison skipped"


@each(PATHS)
def test_every_cell_ran_cleanly_and_is_compared(path):
    assert not list(faults(notebooks.read(path)))


@pytest.mark.parametrize(
    ("spoilt", "fault"),
    [
        ({"execution_count": None}, "not executed"),
        ({"outputs": [new_output("error", ename="E", evalue="", traceback=[])]}, "error output"),
        ({"outputs": [new_output("stream", name="stderr", text="Warning")]}, "error output"),
        ({"source": "# NBVAL_IGNORE_OUTPUT"}, "comparison skipped"),
        ({"metadata": {"tags": ["nbval-skip"]}}, "comparison skipped"),
    ],
)
def test_a_spoilt_cell_is_noticed(spoilt, fault):
    cell = new_code_cell(**{"source": "1", "execution_count": 1, **spoilt})
    assert list(faults(new_notebook(cells=[cell]))) == [fault]


@pytest.mark.page
def test_every_notebook_is_in_step_with_its_source():
    stored = {path: notebooks.read(path) for path in PATHS}
    behind = [path.stem for path in PATHS if sources.generated(path, stored[path]) != stored[path]]
    assert behind == [], "Edit the .md file, never the notebook, and run make page or make preview."


@pytest.mark.page
def test_every_source_is_in_the_book_and_every_notebook_and_claim_has_a_source():
    files = [
        f for f in notebooks.ROOT.glob("book/[a-z]*/*") if f.suffix in (".md", ".ipynb", ".toml")
    ]
    stems = {f"book/{file.parent.name}/{file.name.partition('.')[0]}" for file in files}
    assert stems <= set(notebooks.pages()), "Add it to _toc.yml."
    assert {file for file in files if file.suffix == ".ipynb"} <= set(PATHS)


@pytest.mark.page
def test_every_exercise_has_one_answer_cell_and_it_is_not_attempted():
    cells = [cell for path in PATHS for cell in notebooks.read(path).cells]
    said = [
        c.outputs[-1].data["text/plain"] for c in cells if "answer" in c.metadata.get("tags", [])
    ]
    assert sorted(text.split(".")[0] for text in said) == sorted(
        f"{id}: not attempted" for id in EXERCISES
    )


@each(PATHS)
def test_a_notebooks_exercises_are_defined_under_its_name(path):
    defined = _chapters.CHAPTERS.get(path.stem.replace("-", "_"), [])
    assert {exercise.id for exercise in defined} == set(notebooks.answer_cells(path))


@each(CHAPTERS)
def test_a_chapter_has_exercises_a_figure_to_move_and_puzzles(path):
    text = "\n".join(cell.source for cell in notebooks.read(path).cells)
    assert notebooks.answer_cells(path)
    assert "plots.slider(" in text or "plots.live(" in text
    assert "{admonition} Spot the slip" in text


@each(CHAPTERS)
def test_a_chapter_states_its_algorithm(path):
    assert any(":class: algorithm" in cell.source for cell in notebooks.read(path).cells)


def test_prose_that_does_not_fit_stops_no_student_but_fails_nbval_and_the_build(tmp_path):
    guard = "from kernel_lib.checks import as_in_text\nas_in_text('22 are zero', 25 == 22)\n1"
    stored = new_output("execute_result", {"text/plain": "1"}, execution_count=1)
    notebook = new_notebook(cells=[new_code_cell(guard, execution_count=1, outputs=[stored])])
    nbformat.write(sources.tidied(notebook, path := tmp_path / "guard.ipynb"), path)
    command = [sys.executable, "-m", "pytest", "--nbval"]
    assert b"1 failed" in subprocess.run(command, cwd=tmp_path, capture_output=True).stdout

    note, result = runs.execute(notebook, tmp_path).cells[0].outputs
    assert note.data["text/plain"].endswith("other values, for which 22 are zero.")
    assert result.data["text/plain"] == "1"
    assert list(faults(notebook)) == ["a note"]
    with pytest.raises(ValueError, match="shows a note.*22 are zero"):
        extension.refuse_notes(Mock(), nodes.container("", extension.html(note.data["text/html"])))


def shows_a_check(cell):
    return any(RECORD in output.get("data", {}) for output in cell.get("outputs", []))


@each(PATHS)
def test_neighbouring_checks_share_a_line(path):
    cells = notebooks.read(path).cells
    hidden = [shows_a_check(cell) and "check" in cell.metadata.get("tags", []) for cell in cells]
    folded = ["folded" in cell.metadata.get("tags", []) for cell in cells]
    apart = [
        with_lines(f"cell {at}", path)
        for at in range(1, len(cells))
        if hidden[at - 1] and hidden[at] and folded[at - 1] == folded[at]
    ]
    assert apart == [], "Join each to the cell above it, and end that with in_a_row(...)."


@each(CHAPTERS)
def test_a_chapter_opens_with_what_it_needs_and_gives_and_how_long_it_takes(path):
    opener = notebooks.read(path).cells[2].source
    assert re.findall(r"^- \*\*(.+?)\*\*", opener, re.M) == [
        "You need",
        "You will learn",
        "It takes",
    ]
