"""From a page's text to its notebook, as an author meets it."""

import difflib
import os
import subprocess

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from book._tools import notebooks
from book._tools.author import cell_ids, runs, sources
from book._tools.author.refresh import page_named, refresh

SETUP = "from kernel_lib.symbolic import define\nimport sympy as sp\n\nt = sp.Symbol('t')"


def code(source):
    return f"```{{code-cell}} ipython3\n{source}\n```"


class Page:
    def __init__(self, folder, capsys):
        self.source, self.path, self.capsys = folder / "page.md", folder / "page.ipynb", capsys

    def write(self, *cells):
        self.source.write_text("\n\n".join(["# Title", *cells]) + "\n", "utf-8")

    def refresh(self, *cells, store=False):
        """Whether the notebook was run."""
        if cells:
            self.write(*cells)
        refresh([self.path], store)
        return "Running page" in self.capsys.readouterr().out

    def results(self):
        cells = notebooks.code_of(notebooks.read(self.path))
        return [output.data["text/plain"] for cell in cells for output in cell.outputs]

    def commit(self):
        who = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
        for command in ["init"], ["add", "page.ipynb"], [*who, "commit", "-m", "Add a page"]:
            subprocess.run(["git", *command], cwd=self.path.parent, check=True, capture_output=True)


@pytest.fixture
def page(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(runs, "CACHE", tmp_path / "runs")
    return Page(tmp_path, capsys)


def test_prose_runs_nothing_and_a_new_cell_changes_no_other(page):
    sums = [code(f"{number} + 1") for number in range(20)]
    assert page.refresh("Tetx.", *sums)
    assert not page.refresh("Text.", *sums)
    before = page.path.read_text()
    assert "Text." in before and page.results() == [str(number + 1) for number in range(20)]
    assert page.refresh("Text.", code("a = 1"), *sums)
    changes = [
        line[0] for line in difflib.ndiff(*map(str.splitlines, (before, page.path.read_text())))
    ]
    assert "-" not in changes and changes.count("+") <= 10


def test_a_run_lasts_until_a_module_that_it_used_changes(page, monkeypatch):
    assert page.refresh(code('from kernel_lib import exercises\n\nexercises.hint("GEO-a")'))
    digests, chapters = runs._digests(), "kernel_lib.exercises._chapters"
    for unused in "kernel_lib.svm", f"{chapters}.svm", f"{chapters}.svr.dual_objective":
        assert unused in digests
        monkeypatch.setattr(runs, "_digests", lambda: digests | {unused: "changed"})  # noqa: B023
        assert not page.refresh()
    used = runs.executed(page.path).metadata.used
    assert {"constraints", "kernel_lib.kernels", f"{chapters}.distances"} <= set(used)
    monkeypatch.setattr(runs, "_digests", lambda: digests | {f"{chapters}.distances": "changed"})
    assert page.refresh()


def test_a_preview_leaves_a_changed_result_for_nbval_to_find(page):
    page.refresh(code("6 * 7"), code(""))
    page.path.write_text(page.path.read_text().replace('"42"', '"41"'))
    page.refresh("More prose.", code("6 * 7"))
    assert page.results() == ["41"]
    page.refresh(store=True)
    assert page.results() == ["42"]


def test_the_source_gets_its_equation_from_the_object_and_its_code_formatted(page):
    display = "$$\n% show(rho),\n{}\n$$ (label)"
    page.refresh(display.format("?"), code(f"{SETUP}\nrho=define('rho',t**2)"))
    for text in page.source.read_text(), notebooks.read(page.path).cells[0].source:
        assert display.format(r"\rho = t^{2},") in text
    assert 'rho = define("rho", t**2)\n```' in page.source.read_text()
    assert "ipython3\nimport sympy" in page.source.read_text()
    assert sources.generated(page.path, stored := notebooks.read(page.path)) == stored


@pytest.mark.parametrize("slip", ["1 / 0", "1 /"])
def test_a_cell_that_fails_is_named_by_its_line(page, slip):
    with pytest.raises(
        SystemExit, match=r"(?s)(ZeroDivision|Syntax)Error.*page.md:7: this cell failed"
    ):
        page.refresh(code("1"), code(slip))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (code(":tags: check\n\n1"), r"page.md: .*:tags: \[check\]"),
        (code(":tags: [check\n\n1"), r"page.md: .*line 3"),
        (f"```python\nx = 1\n\n{code('1')}", "page.md:.*never closed"),
        (f"```{{code-cell}}\nx = 1\n\nText.\n\n{code('1')}", "page.md:3.*never closed"),
        ("```{code-cell}\nx = 1\n\n```python\nx\n```", "page.md:3.*never closed"),
        ('+++ {"tags": ["remove-cell"]}\n\nA note.\n\nProse.', r"page.md:3: .*line \+\+\+"),
    ],
)
def test_a_slip_in_the_markup_is_named(page, text, message):
    with pytest.raises(SystemExit, match=message):
        page.refresh(text)


def test_a_source_saved_on_windows_gives_the_same_notebook(page):
    page.write("Text, with σ.", code("x = 1\nx"))
    plain = sources.bring_into_step(page.path)
    page.source.write_bytes(
        page.source.read_text("utf-8").replace("\n", "\r\n").encode("utf-8-sig")
    )
    assert sources.bring_into_step(page.path) == plain


def test_an_edit_to_the_notebook_is_never_written_over(page):
    page.write("Text.", code("1"))
    sources.bring_into_step(page.path)
    page.path.write_text(edited := page.path.read_text().replace("Text.", "An hour's work."))
    os.utime(page.source, (0, 0))
    with pytest.raises(SystemExit, match="is generated.*\n.*jupytext --sync"):
        sources.bring_into_step(page.path)
    assert page.path.read_text() == edited


@pytest.mark.parametrize("left", [None, "<<<<<<< HEAD\n{"], ids=["deleted", "in conflict"])
def test_a_lost_notebook_comes_back_with_its_ids(page, left):
    page.write("Text.", code("1"))
    notebook = sources.bring_into_step(page.path)
    notebook.cells[1].id = "known"
    nbformat.write(notebook, page.path)
    page.commit()
    page.path.write_text(left) if left else page.path.unlink()
    assert sources.bring_into_step(page.path).cells[1].id == "known"


@pytest.mark.parametrize(
    ("texts", "ids"),
    [
        (["New words", "The margin is wide", "x = 1", "So we stop"], "?abc"),
        (["A new remark", "The margin is very wide", "x = 2", "So we stop"], "?abc"),
        (["So we stop here", "x = 1", "The margin is wide"], "cba"),
        (["Wholly other words", "x = 1", "So we stop"], "abc"),
        (["The margin is wide", "x = 1", "x = 1", "x = 1"], "ab??"),
        (["x = 1"], "b"),
    ],
)
def test_a_cell_keeps_its_id_when_it_is_edited_or_moved(texts, ids):
    def cells(texts):
        return [(new_code_cell if "=" in text else new_markdown_cell)(text) for text in texts]

    earlier = cells(["The margin is wide", "x = 1", "So we stop"])
    for cell, id in zip(earlier, "abc", strict=True):
        cell.id = id
    cell_ids.inherit(made := cells(texts), earlier)
    assert "".join(cell.id if len(cell.id) == 1 else "?" for cell in made) == ids
    assert len({cell.id for cell in made}) == len(made)


def test_a_page_is_named_as_people_type_it():
    for name in "fuzzy-c-means", "Fuzzy_C_Means ", "book/chapters/fuzzy-c-means.md":
        assert page_named(name) == "book/chapters/fuzzy-c-means"
    with pytest.raises(SystemExit, match="no page 'smv'.*\n.*svm"):
        page_named("smv")
