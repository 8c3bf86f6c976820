import os
import subprocess
import sys

import pytest
from pypdf import PdfReader

from book._tools import notebooks
from book._tools.site import pdf
from kernel_lib.exercises._chapters import EXERCISES

pytestmark = pytest.mark.browser

CUT_OFF = """() => [...document.querySelectorAll("mjx-math, pre, table, img, p")]
  .filter((box) => box.getBoundingClientRect().right > innerWidth + 1
    || (box.matches("pre") && box.scrollWidth > box.clientWidth + 1))
  .map((box) => box.parentElement.textContent.slice(0, 80))"""


@pytest.fixture(scope="module")
def page(browser):
    return pdf.typeset(browser)


@pytest.fixture(scope="module")
def printed(page, tmp_path_factory):
    path = tmp_path_factory.mktemp("pdf") / "book.pdf"
    pdf.print_to(page, path)
    return PdfReader(path)


@pytest.fixture(scope="module")
def texts(printed):
    return ["".join(sheet.extract_text().split()) for sheet in printed.pages]


def squeezed(text):
    return "".join(text.split())


def test_nothing_is_cut_off_or_left_as_tex(page, texts):
    assert page.evaluate(CUT_OFF) == []
    assert not [text for text in texts if "\\frac" in text or "\\(" in text]


def test_the_contents_give_the_page_on_which_each_heading_stands(page, printed, texts):
    assert texts[0].startswith("KernelMethods,Checked")
    chapters = [mark for mark in printed.outline if not isinstance(mark, list)]
    assert len(chapters) == len(notebooks.pages()) + 2  # and the hints, and the solutions
    for entry in page.locator(".kl-contents a").all():
        title, number = entry.locator("span").all_text_contents()
        assert squeezed(title) in texts[int(number) - 1]


def test_an_exercise_and_its_answers_give_each_others_pages(page, printed, texts):
    for link in page.locator(".kl-onward a").all_text_contents():
        title, number = link.split(", page ")
        assert squeezed(title) + "Back" in texts[int(number) - 1]
    for heading in page.locator(".kl-back p.rubric").all_text_contents():
        id, number = heading.split()[2], heading.split()[-1]
        assert f"Exercise{id}" in texts[int(number) - 1]


def test_pages_are_numbered(texts):
    for number, text in enumerate(texts[1:], start=2):
        assert text.startswith(str(number)) or text.endswith(str(number))


def test_every_figure_and_solution_is_there(page, printed, texts):
    pictures = sum(len(sheet.images) for sheet in printed.pages)
    assert pictures == page.locator("img:visible").count()
    stored = "".join(path.read_text("utf-8") for path in notebooks.notebooks())
    assert page.locator(".kl-frame:visible").count() == stored.count('"<Figure: ')
    for id in EXERCISES:
        assert "".join(texts).count(f'check("{id}",') >= 2  # the blank and the solution


def test_no_link_points_at_a_file(printed):
    links = [note.get_object() for sheet in printed.pages for note in sheet.get("/Annots", [])]
    assert links
    assert not [link for link in links if link.get("/A", {}).get("/URI", "").startswith("file:")]


def test_without_chromium_it_says_how_to_get_it():
    run = subprocess.run(
        [sys.executable, "-m", "book._tools.site.chromium"],
        env=os.environ | {"PATH": "", "CHROMIUM": ""},
        cwd=notebooks.ROOT,
        capture_output=True,
        text=True,
    )
    assert run.returncode == 1
    assert "apt-get install chromium" in run.stderr


def test_the_summary_takes_one_sheet(texts):
    (first,) = [n for n, text in enumerate(texts) if "SummaryThebook" in text]
    assert "GlossaryThebook" in texts[first + 1]
