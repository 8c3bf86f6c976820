"""A notebook shows each verdict once, and progress() goes by the last answer."""

import os
import re

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

from book._tools import notebooks
from book._tools.author import runs
from kernel_lib import exercises

CELLS = {
    'check("START-a", 11)': ["START-a: correct"],
    'check("GEO-a", 11)\n2 + 2': ["GEO-a: correct"],
    'check("GEO-b", 0.9);': ["GEO-b: correct"],
    'check("GEO-c", 1)\ncheck("GEO-c", 52 / 9)': ["GEO-c: wrong", "GEO-c: correct"],
    'verdict = check("GEO-d", 1)': ["GEO-d: wrong"],
    'print(check("FM-b", 35))\npass': ["FM-b: correct"],
    'display(check("REG-d", 14))\npass': ["REG-d: correct"],
    'if check("SVR-a", 1):\n    pass': [],
    'check("FUN-a", 7.5)\n1 / 0': ["FUN-a: correct"],
    'check("START-a", 12)\nprint("then")': ["START-a: wrong"],
    "pass": [],
}


def ticked():
    return set(re.findall(r"✓ (\S+)", exercises.progress()))


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(exercises, "_solved", set())
    monkeypatch.setattr(exercises, "_checked_at", {})
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_each_verdict_shows_once_wherever_it_stands_and_is_counted(folder):
    cells = [new_code_cell(code, metadata={"tags": ["raises-exception"]}) for code in CELLS]
    notebook = new_notebook(cells=[new_code_cell("from kernel_lib.exercises import check"), *cells])
    runs.execute(notebook, notebooks.ROOT)
    for cell in cells:
        shown = [o.get("text") or o.get("data", {}).get("text/plain", "") for o in cell.outputs]
        assert re.findall(r"\S+-\w: \w+", "\n".join(shown)) == CELLS[cell.source]
    assert [output.output_type for output in cells[0].outputs] == ["execute_result"]
    nbformat.write(notebook, folder / "mine.ipynb")
    assert ticked() == {"GEO-a", "GEO-b", "GEO-c", "FM-b", "REG-d", "FUN-a"}


def test_outside_a_notebook_nothing_is_printed(capsys):
    exercises.check("START-a", 11)
    assert capsys.readouterr() == ("", "")


def save(path, when, *runs):
    """A notebook saved at that time, whose cells have these counts and show these verdicts."""
    cells = [
        new_code_cell(execution_count=count, outputs=[new_output("stream", text=f"GEO-a: {said}.")])
        for count, said in runs
    ]
    nbformat.write(new_notebook(cells=cells), path)
    os.utime(path, (when, when))


@pytest.mark.parametrize("later", [12, "x", ..., ""])
def test_a_later_answer_takes_the_tick_away(folder, later):
    save(folder / "saved.ipynb", 1000, (1, "correct"))
    assert ticked() == {"GEO-a"}
    exercises.check("GEO-a", 11), exercises.check("GEO-a", later)
    assert ticked() == set()
    exercises.check("GEO-a", 11)
    assert ticked() == {"GEO-a"}


@pytest.mark.parametrize(
    ("older", "newer", "counts"),
    [
        ([(1, "correct")], [(1, "nearly")], False),
        ([(1, "wrong")], [(1, "correct")], True),
        ([(1, "correct")], [(1, "not attempted")], True),
        ([], [(5, "correct"), (4, "wrong")], True),
        ([], [(5, "could not read that"), (4, "correct")], False),
    ],
)
def test_the_last_saved_answer_counts(folder, older, newer, counts):
    save(folder / "b.ipynb", 1000, *older)
    save(folder / "a.ipynb", 2000, *newer)
    assert ("GEO-a" in ticked()) is counts
