"""A student's folder: what make lab and make corrected do to its files, and say of them.

released_copies.zip holds Homework 1 as make lab of 0.1.0 (unstamped/) and of 0.5.0 (stamp-1/) gave
it, then worked in, beside the files that make corrected of 0.5.0 made from it. In both, HW1-d was
answered in the -corrected file, and HW1-c was put right in the plain one on the next day.
"""

import json
import os
import re
import socket
import subprocess
import time
from itertools import count
from pathlib import Path
from zipfile import ZipFile

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_output

from book._tools import notebooks
from book._tools.author import runs
from book._tools.students import edition, stamps, work_copies
from kernel_lib import exercises

HOMEWORK = "book/homework/homework-1"
UP_TO_DATE = "Your notebooks are up to date.\n"


@pytest.fixture
def work(tmp_path, monkeypatch):
    monkeypatch.setattr(edition, "PAGES", [HOMEWORK])
    monkeypatch.setenv("JUPYTER_RUNTIME_DIR", str(tmp_path))
    work_copies.update(tmp_path / "my work")
    return tmp_path / "my work"


@pytest.fixture
def homework(work):
    return work / edition.file_name(HOMEWORK)


@pytest.fixture
def news(work, capsys):
    def news(**options):
        capsys.readouterr()
        all_is_well = work_copies.update(work, **options)
        said = capsys.readouterr().out
        assert all_is_well != bool(re.search("out of date|Left", said))
        return said

    return news


@pytest.fixture
def correct_the_book(monkeypatch):
    def correct(change=lambda cells: cells[0].update(source="# Corrected")):
        def read(path):
            change((notebook := before(path)).cells)
            return notebook

        before = edition.read
        monkeypatch.setattr(edition, "read", read)

    return correct


def edit(path, change):
    notebook = notebooks.read(path)
    change(notebook.cells)
    nbformat.write(notebook, path)


def cell_of(cells, id):
    return next(c for c in cells if "answer" in c.metadata.get("tags", []) and id in c.source)


def text_of(path):
    return "\n".join(cell.source for cell in notebooks.read(path).cells)


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*.ipynb")}


def run_all(cells):
    for cell in cells:
        if cell.cell_type == "code":
            cell.update(execution_count=7, outputs=[new_output("stream", text="ran")])
    cells.append(new_code_cell(""))  # as Shift-Enter on the last cell does


def answer(cells):
    cell_of(cells, "HW1-d").source = 'exercises.check("HW1-d", 17)  # my σ'


def unpack(release, homework, names=None):
    """Put the recorded files in place with their times, perhaps under other endings."""
    homework.unlink()
    with ZipFile(Path(__file__).with_name("released_copies.zip")) as archive:
        for entry in archive.infolist():
            folder, ending = re.fullmatch(r"(.+)/homework-1(.*)\.ipynb", entry.filename).groups()
            if folder == release and (not names or ending in names):
                path = homework.with_stem(homework.stem + (names[ending] if names else ending))
                path.write_bytes(archive.read(entry))
                os.utime(path, (time.mktime((*entry.date_time, 0, 0, 0)),) * 2)


def assert_has_the_recorded_work(homework):
    cells, text = notebooks.read(homework).cells, text_of(homework)
    assert "math.comb" in cell_of(cells, "HW1-c").source
    for line in "def psi(", "def bang_of", "Ask on Monday", "Too many for", "by bisection":
        assert text.count(line) == 1, line
    assert [path.name for path in homework.parent.glob("*.ipynb")] == [homework.name]


def test_a_copy_that_was_only_run_follows_corrections(work, homework, news, correct_the_book):
    edit(homework, run_all)
    ran = homework.read_bytes()
    assert news() == UP_TO_DATE and homework.read_bytes() == ran
    correct_the_book()
    assert "had not edited: 1" in news()
    assert homework.read_text("utf-8") == edition.text(HOMEWORK)
    assert list(files_in(work / "earlier").values()) == [ran]


def test_an_edited_copy_says_that_it_is_out_of_date_until_it_is_renewed(
    homework, news, correct_the_book
):
    edit(homework, answer)
    mine = notebooks.read(homework)
    assert news() == news(correct=True) == UP_TO_DATE
    correct_the_book()
    assert news() == news() and "homework-1.ipynb is out of date" in news()
    flagged = notebooks.read(homework)
    assert "make corrected" in flagged.cells.pop(1).source and flagged == mine
    assert news(correct=True).startswith("Renewed")
    assert "out of date" not in text_of(homework) and "# my σ" in text_of(homework)
    assert news() == UP_TO_DATE


def test_each_renewal_keeps_the_copy_in_a_folder_of_its_own(work, homework, news, correct_the_book):
    stood = []
    for day in range(3):
        edit(homework, lambda cells, day=day: cells.append(new_code_cell(f"day = {day}")))
        stood.append(homework.read_bytes())
        correct_the_book(lambda cells: cells[0].update(source=f"{cells[0].source}!"))
        news(correct=True)
    assert [data for _, data in sorted(files_in(work / "earlier").items())] == stood
    assert re.findall(r"^day = (\d)", text_of(homework), re.M) == ["0", "1", "2"]


@pytest.mark.parametrize(
    ("release", "names"),
    [
        ("unstamped", None),
        ("stamp-1", None),
        ("stamp-1", {"-corrected-2": "", "-corrected": "-corrected", "": "-corrected-7"}),
        (
            "stamp-1",
            {"-corrected-2": "-corrected-2", "-corrected": "-corrected", "": "-corrected-3"},
        ),
    ],
)
def test_the_files_of_a_release_are_gathered_into_one(work, homework, news, release, names):
    unpack(release, homework, names)
    assert "out of date" in news()
    stood = files_in(work)
    assert all(b"make corrected" in data for data in stood.values())
    news(correct=True)
    assert_has_the_recorded_work(homework)
    assert sorted(files_in(work / "earlier").values()) == sorted(stood.values())
    # Of the old book nothing is left: only the note, and the other version of HW1-c, are marked.
    today = {cell.source for cell in edition.notebook(HOMEWORK).cells}
    others = [c for c in notebooks.read(homework).cells if c.source not in today]
    assert len([c for c in others if not c.id.startswith("book-")]) == 9
    renewed = files_in(work)
    assert news() == news(correct=True) == UP_TO_DATE and files_in(work) == renewed


def test_a_released_copy_runs_and_is_judged_after_two_heavy_corrections(
    homework, news, correct_the_book
):
    def rewrite(cells):
        for cell in cells:
            cell.source += "\n\nNew text." if cell.cell_type == "markdown" else "\n# new"

    def cut_down(cells):
        """To the stubs alone, in reverse: the imports and the helpers go too."""
        cells[1:] = [c for c in cells[::-1] if "answer" in c.metadata.get("tags", [])]

    def work_on(cells):
        answer(cells)
        cells.insert(3, new_code_cell("print(never_defined)"))

    unpack("stamp-1", homework)
    correct_the_book(rewrite)
    news(correct=True)
    edit(homework, work_on)
    correct_the_book(cut_down)
    news(correct=True)
    nbformat.validate(notebook := notebooks.read(homework))
    shown = str([cell.get("outputs") for cell in runs.execute(notebook, homework.parent).cells])
    assert set(re.findall(r"HW1-(\w): correct", shown)) == set("wbcd")
    assert text_of(homework).count("Ask on Monday") == 1


def test_a_run_that_is_cut_short_at_any_step_is_finished_by_the_next(tmp_path, work, monkeypatch):
    def stopping(method, steps):
        def call(*arguments):
            if next(steps) == last:
                raise KeyboardInterrupt
            return method(*arguments)

        return call

    for last in count():
        homework = tmp_path / str(last) / edition.file_name(HOMEWORK)
        work_copies.update(folder := homework.parents[1])
        unpack("stamp-1", homework)
        stood, steps = set(files_in(folder).values()), count()
        try:
            with monkeypatch.context() as patch:
                for name in "replace", "unlink":
                    patch.setattr(Path, name, stopping(getattr(Path, name), steps))
                work_copies.update(folder, correct=True)
            break
        except KeyboardInterrupt:
            assert stood <= set(files_in(folder).values())
        assert work_copies.update(folder, correct=True)
        assert_has_the_recorded_work(homework)
    assert last == 6  # three files kept, one renewed, two removed


@pytest.mark.parametrize("tab", ["homework-1", "homework-1-corrected"])
def test_an_old_tab_that_is_saved_after_the_renewal_loses_nothing(homework, news, tab):
    unpack("stamp-1", homework)
    held = notebooks.read(homework.with_stem(tab))
    news(correct=True)
    held.cells.append(new_code_cell("typed_meanwhile = 1"))
    nbformat.write(held, homework.with_stem(tab))
    assert "out of date" in news()
    news(correct=True)
    assert_has_the_recorded_work(homework)
    assert text_of(homework).count("typed_meanwhile") == 1


def test_moving_a_copy_away_gives_a_fresh_start(work, homework, news):
    unpack("stamp-1", homework)
    news(correct=True)
    homework.rename(work / "old homework.ipynb")
    assert re.fullmatch(r".*old homework.ipynb .* is not corrected.\n", news(correct=True))
    assert notebooks.read(homework).cells == edition.notebook(HOMEWORK).cells


def test_nothing_changes_under_a_running_jupyterlab(tmp_path, work, news, correct_the_book):
    correct_the_book()
    stood = files_in(work)
    with socket.create_server(("127.0.0.1", 0)) as lab:
        record = {"pid": os.getpid(), "root_dir": str(work), "hostname": "127.0.0.1"}
        record["port"] = lab.getsockname()[1]
        (tmp_path / "jpserver-1.json").write_text(json.dumps(record))
        assert "Shut Down" in news(correct=True) and files_in(work) == stood
    assert "had not edited" in news()  # its record is still there, as after a crash


@pytest.mark.parametrize("name", ["homework-1", "homework-1-corrected"])
@pytest.mark.parametrize("text", ["", "my answers", "[]", '{"cells": 3}', "later"])
def test_a_file_that_cannot_be_read_is_kept(homework, news, correct_the_book, name, text):
    why = "later version" if text == "later" else "cannot be read"
    if text == "later":
        text = homework.read_text("utf-8").replace('"format": 2', '"format": 3')
    homework.with_stem(name).write_text(text, "utf-8")
    correct_the_book()
    assert why in news() and why in news(correct=True)
    assert homework.with_stem(name).read_text("utf-8") == text


def test_progress_counts_neither_the_printed_solution_nor_earlier_copies(
    work, homework, news, monkeypatch, correct_the_book
):
    def show(id, verdict):
        output = new_output("execute_result", {"text/plain": f"{id}: {verdict}."})
        return lambda cells: cells.append(new_code_cell(f"# {id}", outputs=[output]))

    monkeypatch.setattr(edition, "PAGES", ["book/intro", HOMEWORK, f"{HOMEWORK}-solution"])
    news()
    edit(work / "intro.ipynb", show("START-a", "correct"))
    edit(homework, show("HW1-d", "correct"))
    edit(homework, show("HW1-c", "wrong"))
    edit(homework, show("HW1-b", "correct"))
    edit(homework.with_stem("homework-1-solution"), show("HW1-a", "correct"))
    correct_the_book(lambda cells: cells[-1].update(source="Corrected."))
    news(correct=True)
    edit(homework, lambda cells: cells.remove(next(c for c in cells if c.source == "# HW1-b")))
    correct_the_book(lambda cells: cells[-1].update(source="Corrected again."))
    news()
    (work / "homework/broken.ipynb").write_text("{")
    monkeypatch.setattr(exercises, "_solved", set())
    monkeypatch.chdir(homework.parent)
    assert re.findall(r"✓ (\S+)", exercises.progress()) == ["START-a", "HW1-d"]
    assert "broken.ipynb could not be read" in exercises.progress()


def test_the_stamp_keeps_its_format():
    """Students' copies hold these strings, so they may never change. The hashes are sha256sum's."""
    cell = new_code_cell("x = 1\n", id="a", metadata={"tags": ["setup", "shared"]})
    assert stamps.stamp(nbformat.v4.new_notebook(cells=[cell])) == {
        "format": 2,
        "cells": ["a|89811aa68d|setup,shared||8ff436de"],
    }


def test_only_the_targets_for_students_name_the_work_folder():
    def names_it(target):
        dry_run = ["make", "--dry-run", "--no-print-directory", target]
        commands = subprocess.check_output(dry_run, cwd=notebooks.ROOT, text=True)
        return "work" in commands.replace(str(notebooks.ROOT), "")

    listed = subprocess.check_output(["make", "-s", "help"], cwd=notebooks.ROOT, text=True)
    targets = [line.split()[1] for line in listed.splitlines()]
    assert [target for target in targets if names_it(target)] == ["lab", "corrected"]
    assert "/work/" in (notebooks.ROOT / ".gitignore").read_text().split()
