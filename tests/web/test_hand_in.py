"""The downloaded homework gives the page's verdicts, whatever is wrong in another answer."""

import json
import re

import nbformat

from book._tools.author import runs
from book._tools.students import edition
from tests.pages.solutions import printed_solutions

ANSWER = """const said = (status) => status && { status, heading: status, message: "" };
for (const [id, answer, status] of steps)
  kl.standing[Array.isArray(answer) ? "setBox" : "setCode"](id, answer, said(status));
kl.withAnswers(text)"""


def hand_in(scripts, page, *steps):
    names = ["formats", "store", "standing", "hand_in"]
    notebook = nbformat.reads(scripts(names, ANSWER, text=edition.text(page), steps=steps), 4)
    nbformat.validate(notebook)
    return notebook


def answers(notebook):
    return [cell.source for cell in notebook.cells if cell.source.startswith("# Your ")]


def test_no_fault_in_one_answer_reaches_another(scripts, tmp_path):
    solutions = printed_solutions()
    notebook = hand_in(
        scripts,
        "book/homework/homework-1",
        ["HW1-w", "import math\ndef psi_1d(:"],
        ["HW1-a", f"1 / 0\n{solutions['HW1-a']}"],
        ["HW1-b", solutions["HW1-b"].split("exercises.check")[0], "correct"],
        ["HW1-c", f"{solutions['HW1-c']}\nwhile True:\n    pass"],
        ["HW1-d", 'exercises.check(\n    "HW1-d", 16\n)\ngone', "wrong"],
        ["HW1-d", ["N = 17"], "correct"],
    )
    # To save time, the book's proofs and figures are left out, and a loop is stopped sooner.
    slow = {"check", "figure"}
    notebook.cells = [c for c in notebook.cells if not slow & set(c.metadata.get("tags", []))]
    for cell in notebook.cells:
        cell.source = cell.source.replace("(get_ipython())", "(get_ipython(), 3)")
    outputs = [o for c in runs.execute(notebook, tmp_path).cells for o in c.get("outputs", [])]
    shown = "\n".join(output.get("data", {}).get("text/plain", "") for output in outputs)
    assert re.findall(r"HW1-(\w): (\w+)", shown) == [(part, "correct") for part in "bcd"]
    errors = [output.ename for output in outputs if output.output_type == "error"]
    assert errors == ["SyntaxError", "ZeroDivisionError", "KeyboardInterrupt", "NameError"]
    assert "Stopped after 3 seconds" in json.dumps(outputs)


def test_a_later_editor_is_the_answer_and_the_box_is_only_noted(scripts):
    steps = ["START-a", ["11"], "correct"], ["START-a", "inner_product = 21", "wrong"]
    (source,) = answers(hand_in(scripts, "book/intro", *steps))
    assert re.findall(r"exercises\.check.*", source) == [
        'exercises.check("START-a", inner_product)'
    ]
    assert "in the box: 11" in source.splitlines()[0]


def test_an_empty_box_does_not_move_the_next_into_its_place(scripts):
    (source,) = answers(hand_in(scripts, "book/appendix/duality", ["DUAL-c", ["", "1", ""]]))
    assert source.endswith('exercises.check("DUAL-c", [..., "1"])')


def test_with_nothing_typed_the_notebook_is_the_books(scripts):
    notebook = hand_in(scripts, "book/intro", ["START-a", [""], "not attempted"])
    assert notebook == edition.notebook("book/intro")
