"""The rules that let a student play. examination.py runs each page's cells again, and changed."""

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from book._tools import notebooks
from tests.pages import names, play
from tests.pages.collection import with_lines
from tests.pages.test_notebooks import CHAPTERS, PATHS, each


def notebook_of(*cells):
    """Each cell is its source, or its tag and its source."""
    tagged = [([], cell) if isinstance(cell, str) else ([cell[0]], cell[1]) for cell in cells]
    return new_notebook(cells=[new_code_cell(s, metadata={"tags": tags}) for tags, s in tagged])


@each(PATHS)
def test_a_name_keeps_one_meaning_and_no_assert_can_stop_a_student(path):
    assert [with_lines(fault, path) for fault in names.faults(notebooks.read(path))] == []


@each(CHAPTERS)
def test_a_chapter_invites_two_or_three_changes_to_its_parameters(path):
    notebook = notebooks.read(path)
    invited, offered = play.invitations(notebook), play.parameters(names.code_cells(notebook))
    assert len(invited) in (2, 3)
    assert all(box and {name for name, _ in box} <= set(offered) for box in invited)


@pytest.mark.parametrize(
    ("cells", "fault"),
    [
        (["k = 1", "print(k)", "k = 2"], "k is bound in cell 0 and cell 2"),
        (["k = 1", ("figure", "for k in 1, 2: pass")], "k is bound in cell 0 and cell 1"),
        ([("check", "k = 1"), "print(k)"], "cell 1 needs k, which cell 0 hides"),
        (["print(k)", "k = 1"], "cell 0 needs k before cell 1"),
        ([("figure", "k = 1\nf = lambda: k"), ("figure", "k = 2\nf()")], "k is bound"),
        ([("figure", "assert True")], "has an assert"),
    ],
)
def test_a_breach_of_the_rules_on_names_is_noticed(cells, fault):
    (found,) = names.faults(notebook_of(*cells))
    assert fault in found


def test_a_cell_that_changes_anothers_object_is_noticed():
    session = play.Session.run(notebook_of("y = [1]", "y.append(2)\nprint(y)"))
    assert list(session.faults_on_running_again()) == [
        "cell 1 shows something else when it is run again"
    ]


def test_a_change_reaches_all_that_depends_on_it_and_a_hidden_copy_is_noticed():
    check = "from kernel_lib.checks import confirm\nconfirm('Twice σ', double() == 2 * 1.5)"
    cells = "σ, m = 1.5, 2  # above 1", "double = lambda: 2 * σ", "other = 3", ("check", check)
    session = play.Session.run(notebook := notebook_of(*cells))
    notebook.cells.append(new_markdown_cell(":::{admonition} Try it in Jupyter\n`other = 9`\n:::"))
    assert session.settings_to_try()[-3:] == [("other", 1), ("other", 6), ("other", 9)]
    assert [number for number, _ in session.changed([("m", 4)])] == [0, 1, 3]
    (fault,) = session.faults_on_setting("σ", 3.0)
    assert "cell 3 raises" in fault and "False in 1 of 1" in fault
