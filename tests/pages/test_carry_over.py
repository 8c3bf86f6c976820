"""A student's work and the book's corrections, merged: case by case, and then at random."""

import re
from collections import Counter
from copy import deepcopy
from itertools import count
from random import Random

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from book._tools.students import carry_over, edition, notices, stamps, work_copies
from book._tools.students.own_work import Copy

STUB = 'def f(x):\n    return ...\n\n\ncheck("T-a", f)'
ANSWER = STUB.replace("...", "2 * x")
BOX = ":::{admonition} Exercise T-a\n:class: exercise\n\nDouble it.\n:::"


def notebook(**sources):
    """Cells by their ids. One whose id begins with "text" is Markdown."""
    cells = [
        (new_markdown_cell if id.startswith("text") else new_code_cell)(source, id=id)
        for id, source in sources.items()
    ]
    return stamped(cells)


def stamped(cells):
    for cell in cells:
        if "..." in cell.source:
            cell.metadata.tags = ["answer"]
    made = new_notebook(cells=deepcopy(cells))
    made.metadata[stamps.KEY] = stamps.stamp(made)
    return made


def copy_of(made, mine=None, name="a.ipynb", saved=0):
    if mine is not None:
        made = new_notebook(cells=notebook(**mine).cells, metadata=made.metadata)
    return Copy(name, made, stamps.origin(made, name, made), saved)


def merge(old, mine, new):
    merged = carry_over.merge([copy_of(notebook(**old), mine)], notebook(**new))
    assert not list(nbformat.validator.iter_validate(merged))
    return merged


def outline(merged):
    """The sources, with ">" for the mark of a cell that runs and "|" for one that does not."""

    def short(cell):
        if not notices.is_mark(cell):
            return cell.source
        inside = [line for line in cell.source.split("\n")[1:] if line[:1] not in ":`"]
        return (">" if cell.cell_type == "code" else "|") + "\n".join(inside)

    return [short(cell) for cell in merged.cells]


def run(merged):
    verdicts = {}
    names = {"check": lambda id, f: verdicts.update({id: f(3)})}
    for cell in merged.cells:
        if cell.cell_type == "code":
            exec(cell.source, names)
    return verdicts


def test_a_note_in_a_box_stays_there_or_follows_the_box():
    mine = {"text": f"Intro.\n\n{BOX}".replace("it.", "it.\nAsk why."), "z": "z = 1"}
    old = {"text": f"Intro.\n\n{BOX}", "z": "z = 1"}
    assert outline(merge(old, mine, old | {"z": "z = 2"})) == [mine["text"], "z = 2"]
    moved = {"text": "Hello.", "z": "z = 1", "text_new": BOX}
    assert outline(merge(old, mine, moved)) == ["Hello.", "z = 1", BOX, "|Ask why."]
    assert outline(merge(old, mine, {"z": "z = 1"})) == ["z = 1", "|Ask why."]


def test_a_note_keeps_its_picture_and_cannot_close_its_box():
    mine = notebook(text="Old.")
    mine.cells[0].source += "\n![](attachment:a.png)\n::::"
    mine.cells[0].attachments = {"a.png": {"image/png": "AAAA"}}
    note = carry_over.merge([copy_of(mine)], notebook(text="New.")).cells[1]
    assert note.attachments == mine.cells[0].attachments and note.source.startswith(":::::{")


def test_a_cell_that_the_student_split_does_not_leave_the_old_text_behind():
    old = {"text": "The first old sentence.\n\nThe second old sentence."}
    mine = {"text_1": "The first old sentence.", "own": "x = 1"}
    mine["text_2"] = "The second old sentence.\nMine."
    assert outline(merge(old, mine, {"text": "New."})) == ["New.", "x = 1", "|Mine."]


def test_the_correction_of_an_answered_cell_stands_beside_it_until_it_is_deleted():
    new = {"a": STUB.replace("(x)", "(y)")}
    merged = merge({"stub": STUB}, {"stub": ANSWER}, new)
    both = [ANSWER, "|" + new["a"].replace("\n\n\n", "\n")]
    assert outline(merged) == both and run(merged) == {"T-a": 6}
    assert outline(carry_over.merge([copy_of(merged)], notebook(**new, z="z"))) == [*both, "z"]
    del merged.cells[1]
    assert outline(carry_over.merge([copy_of(merged)], notebook(**new, z="z"))) == [ANSWER, "z"]


@pytest.mark.parametrize("corrected", ["", "  # corrected"])
@pytest.mark.parametrize(
    "mine",
    [
        {"own": "def f(x):\n    return 2 * x"},
        {"own": "f = lambda x: 2 * x"},
        {"own": "def f(x):\n    return 2 * x", "stub": 'check("T-a", f)'},
        {"own": "def f(x):\n    return 2 * x", "stub": STUB},
        {"own": ANSWER},
    ],
)
def test_a_stub_never_comes_back_over_the_students_definition(mine, corrected):
    later = {"later": 'check("T-b", f)'}
    merged = merge({"stub": STUB} | later, mine | later, {"stub": STUB + corrected} | later)
    assert run(merged)["T-b"] == 6
    assert not corrected or corrected in outline(merged)[-2]


def test_a_deleted_cell_comes_back_if_nothing_replaces_it():
    old = {"text": BOX, "stub": STUB}
    assert outline(merge(old, {"own": "g = 1"}, old)) == ["g = 1", BOX, STUB]


def test_an_answer_outlives_its_exercise_and_does_not_take_anothers_cell():
    other = 'b = ...\ncheck("T-b", b)'
    merged = merge({"stub": STUB}, {"stub": ANSWER}, {"stub": other})
    assert outline(merged) == [other, ">" + ANSWER.replace("\n\n\n", "\n")]


@pytest.mark.parametrize(
    ("mine", "new", "expected"),
    [
        ("s = 5\nC = 1", "s = 1\nC = 2", ["s = 5\nC = 2"]),
        ("s = 5\nC = 1", "s = 2\nC = 1", ["s = 2\nC = 1", "|s = 5"]),
        ("s = 1\nimport re\nC = 5", "t = 2\nC = 2", ["t = 2\nC = 2", "|C = 5", ">import re"]),
        ("s = (\nC = 1", "s = 1\nC = 2", ["s = 1\nC = 2", "|s = ("]),
        ("s = 1\nC = 1\n%time s", "s = 2\nC = 1", ["s = 2\nC = 1\n%time s"]),
    ],
)
def test_changes_to_the_books_code(mine, new, expected):
    assert outline(merge({"a": "s = 1\nC = 1"}, {"a": mine}, {"a": new})) == expected


def test_a_line_added_to_a_loop_does_not_land_in_another_block():
    old, new = "for i in ():\n    pass", "def g():\n    pass  # new"
    merged = merge({"a": old}, {"a": f"{old}\n    print(i)"}, {"a": new})
    assert outline(merged) == [new, f"|{old}\n    print(i)"]


def test_an_answer_still_finds_what_the_book_has_dropped_or_moved():
    old = {"a": "from math import e, floor\nk = []\nk.append(2)\ndef twice(x): return k[0] * x"}
    old |= {"text": "Text.", "stub": STUB}
    mine = {"a": old["a"], "text": "Text.", "own": "def g(x): return floor(twice(x))"}
    mine["stub"] = STUB.replace("...", "g(x)")
    merged = merge(old, mine, {"a": "e = 5", "stub": STUB, "text": "Text.", "z": "assert e == 5"})
    assert run(merged) == {"T-a": 6}
    # The old statements go once the book has its own again.
    again = carry_over.merge([copy_of(merged)], notebook(**old))
    assert not any(map(notices.is_mark, again.cells)) and run(again) == {"T-a": 6}


def test_code_follows_all_of_a_cell_that_the_book_split():
    old = {"a": "x = 1\ny = 2", "text": "Text."}
    mine = {"a": old["a"], "own": "print(y)", "text": "Text."}
    new = {"a": "x = 1", "b": "y = 3", "text": "Text."}
    assert outline(merge(old, mine, new)) == ["x = 1", "y = 3", "print(y)", "Text."]


def test_of_two_answers_the_one_found_correct_goes_on_and_otherwise_the_later():
    book, other = notebook(stub=STUB), STUB.replace("...", "x + 2")
    copies = [copy_of(book, {"stub": ANSWER}, saved=1), copy_of(book, {"stub": other}, saved=2)]
    assert run(carry_over.merge(copies, book)) == {"T-a": 5}
    copies[0].cells[0].outputs = [new_output("stream", text="T-a: correct.")]
    merged = carry_over.merge(copies, book)
    assert run(merged) == {"T-a": 6} and "x + 2" in outline(merged)[1]


class Typist:
    """Edits cells at random. Every line that it writes holds a word that no other line has."""

    def __init__(self, word, random):
        self.words, self.random = (f"{word}{n}_" for n in count()), random

    def line(self, kind):
        word = next(self.words)
        forms = [f"{word} = 1", f"# {word}", f"print('{word}')"] if kind == "code" else [word]
        return self.random.choice(forms)

    def cell(self):
        kind, new = self.random.choice([("code", new_code_cell), ("markdown", new_markdown_cell)])
        lines = [self.line(kind) for _ in range(self.random.randint(1, 4))]
        return new("\n".join(lines), id=self.id())

    def id(self):
        return f"{self.random.getrandbits(32):x}"

    def edit(self, cells, times, spare_answers=False):
        for _ in range(times):
            at = self.random.randrange(len(cells))
            cell, lines = cells[at], cells[at].source.split("\n")
            n = self.random.randrange(len(lines))
            act = self.random.choice(["add", "type", "type", "change", "rewrite", "move", "cut"])
            act = self.random.choice(["delete", "split", "join"]) if act == "cut" else act
            if spare_answers and any("check(" in each.source for each in cells[at : at + 2]):
                act = self.random.choice(["move", "type"])
            if act == "add":
                cells.insert(at, self.cell())
            elif act == "move":
                cells.insert(self.random.randrange(len(cells)), cells.pop(at))
            elif act == "delete" and len(cells) > 1:
                del cells[at]
            elif act == "split" and n:
                cells.insert(at + 1, nbformat.from_dict(cell | {"id": self.id()}))
                cells[at + 1].source, lines = "\n".join(lines[n:]), lines[:n]
            elif act == "join" and at + 1 < len(cells):
                if cells[at + 1].cell_type == cell.cell_type:
                    lines += cells.pop(at + 1).source.split("\n")
            elif act == "rewrite":
                lines = [self.line(cell.cell_type) for _ in lines]
            elif act in ("type", "change"):
                n += act == "type" and self.random.random() < 0.5
                lines[n : n + (act == "change")] = [self.line(cell.cell_type)]
            cell.source = "\n".join(lines)


def words(word, cells):
    return Counter(re.findall(rf"{word}\d+_", "\n".join(cell.source for cell in cells)))


@pytest.mark.parametrize("seed", range(60, 120))
def test_no_line_is_lost_or_doubled_and_a_second_run_changes_nothing(seed, tmp_path, monkeypatch):
    def work_in(file):
        copy = nbformat.read(file, 4)
        student.edit(copy.cells, 12)
        nbformat.write(copy, file)
        return words("mine", copy.cells)

    random, path = Random(seed), tmp_path / "page.ipynb"
    author, student = Typist("book", random), Typist("mine", random)
    book = [author.cell() for _ in range(12)]
    book += [new_code_cell(f'a{n} = ...\ncheck("T-{n}", a{n})', id=f"stub-{n}") for n in range(3)]
    monkeypatch.setattr(edition, "PAGES", ["book/page"])
    monkeypatch.setattr(edition, "notebook", lambda page: stamped(book))
    work_copies.update(tmp_path)
    for day in range(3):
        written = work_in(path)
        if forked := day == seed % 4:  # the work goes on in two files
            (other := path.with_stem("page-corrected")).write_bytes(path.read_bytes())
            written = work_in(path) | work_in(other)
        seen = words("book", book)
        author.edit(book, 20, spare_answers=True)
        if random.random() < 0.5:
            work_copies.update(tmp_path)
        assert work_copies.update(tmp_path, correct=True)

        renewed = path.read_bytes()
        cells = nbformat.reads(renewed, 4).cells
        found = words("mine", cells)
        assert set(found) == set(written)
        # Another version of a cell may be shown whole, with the lines that the two share.
        assert forked or found == written
        assert set(words("book", book)) - set(seen) <= set(words("book", cells))
        assert len({cell.id for cell in cells}) == len(cells)
        assert work_copies.update(tmp_path, correct=True) and path.read_bytes() == renewed
