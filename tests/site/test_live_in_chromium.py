"""The live figures as a reader uses them. One page is open at a time, from disk."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from book._tools import notebooks
from book._tools.site import pdf
from book._tools.site.in_view import words_in_view
from tests.live import NAMES, in_the_book
from tests.reader import ON_DISK
from tests.site.test_files import built, requests
from tests.site.test_first_reading import CORE

pytestmark = pytest.mark.site
CLIPBOARD = ["clipboard-read", "clipboard-write"]
PAIR = "live=svm&C=Infinity&x1=-2_2&x2=0_0&y=-1_1&n=2"


class Reader:
    def __init__(self, page, name):
        self.page, self.figure = page, page.locator(f"#live-{name}")
        self.surface = self.figure.get_by_role("application")
        self.result, self.point = self.figure.locator(".kl-said p").all()
        self.surface.evaluate("(surface) => surface.scrollIntoView({ block: 'center' })")

    def at(self, across, down):
        """Pixels, for shares of the plot inside its axes."""
        box = self.surface.bounding_box()
        width, height = box["width"] - 50, box["height"] - 44
        return box["x"] + 40 + across * width, box["y"] + 10 + down * height

    def press(self, name):
        self.figure.get_by_role("button", name=name, exact=True).click()

    def picture(self):
        return self.surface.locator("canvas").evaluate("(canvas) => canvas.toDataURL()")


@pytest.fixture
def open_figure(visit):
    opened = []

    def open_figure(name, query="", width=1280, **options):
        opened.append(visit(in_the_book()[name][0], width, query=query, **options))
        return Reader(opened[0], name)

    yield open_figure
    (page,) = opened
    page.close()
    # Each new address fetches the icon again, and a reload may cut that short.
    assert [error for error in page.errors if not error.endswith("favicon.svg")] == []
    assert [url for url in page.requested if not url.startswith((ON_DISK, "data:"))] == []


def test_the_figures_add_under_100_kb_to_the_pages_that_have_one_and_nothing_to_the_rest():
    assert sum(path.stat().st_size for path in pdf.HTML.glob("_static/live.*")) < 100_000
    loading = {p for p in notebooks.pages() if "_static/live." in " ".join(requests(built(p)))}
    assert sorted(in_the_book()) == NAMES
    assert loading == {page for page, _ in in_the_book().values()}
    assert "d3-contour" in (pdf.HTML / "_static/python/LICENCES.txt").read_text("utf-8")


@pytest.mark.parametrize("name", NAMES)
def test_a_point_is_added_dragged_and_removed_with_the_mouse(open_figure, name):
    reader = open_figure(name)
    mouse, words, picture = reader.page.mouse, reader.result.inner_text(), reader.picture()
    if in_the_book()[name][0].split("/")[-1] in CORE:
        page = BeautifulSoup(reader.page.content(), "html.parser")
        for hidden in page.select(".kl-still, .kl-how p + p"):
            hidden.extract()
        assert words_in_view(page) <= 2600

    mouse.click(*reader.at(0.35, 0.12))
    added = reader.point.inner_text()
    assert added.startswith("Point ") and reader.picture() != picture
    mouse.down()
    mouse.move(*reader.at(0.65, 0.1), steps=3)
    expect(reader.point).not_to_have_text(added)  # before the button is let go
    mouse.up()
    mouse.dblclick(*reader.at(0.65, 0.1))
    assert (reader.result.inner_text(), reader.picture()) == (words, picture)

    reader.press("Clear")
    expect(reader.result).to_contain_text("There are no points")
    reader.press("Reset")
    assert (reader.result.inner_text(), reader.picture()) == (words, picture)
    reader.page.emulate_media(media="print")
    expect(reader.surface).to_be_hidden()
    expect(reader.figure.locator("img").first).to_be_visible()


def test_the_keyboard_alone_makes_a_set_up_that_can_be_reloaded_and_copied(open_figure):
    reader = open_figure("svm", PAIR, color_scheme="dark", permissions=CLIPBOARD)
    expect(reader.result).to_contain_text("The margin is 2,")
    for key in "n", "n", "Shift+ArrowRight", "ArrowLeft", "Enter":
        reader.surface.press(key)
    expect(reader.result).to_contain_text("The margin is 2.24,")
    expect(reader.point).to_have_text(re.compile(r"Point 3, .* \(2.84, 0\): aᵢ = 0, so it is not"))
    reader.surface.press("Delete")
    reader.figure.get_by_role("slider").press("ArrowLeft")
    expect(reader.page).to_have_url(re.compile(r"svm.html\?.*C=100&.*x1=-2_2.48&.*#live-svm"))
    reader.page.reload()
    expect(reader.result).to_contain_text("The margin is 2.24,")

    reader.press("Copy as Python")
    expect(reader.figure.locator(".kl-copy")).to_contain_text("Copied")
    exec(reader.page.evaluate("navigator.clipboard.readText()"), space := {})
    assert space["model"].coef_ == pytest.approx([1 / 2.24, 0])
    audit = Axe().run(reader.page, context="#live-svm", options={"preload": False}).response
    assert audit["passes"] and audit["violations"] == []


def test_a_finger_drags_a_point_and_scrolls_from_anywhere_else(open_figure):
    reader = open_figure("svm", PAIR, 375, has_touch=True, is_mobile=True)
    page, touch = reader.page, reader.page.context.new_cdp_session(reader.page)

    def swipe(x, y):
        before = page.evaluate("scrollY")
        for step, kind in enumerate(["touchStart", *["touchMove"] * 6, "touchEnd"]):
            fingers = [{"x": x, "y": y - 10 * step}] * (kind != "touchEnd")
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
            page.wait_for_timeout(50)
        return page.evaluate("scrollY") - before

    page.touchscreen.tap(*reader.at(0.5, 0.8))
    expect(reader.result).to_contain_text("of 3 points")
    added = reader.point.inner_text()
    assert swipe(*reader.at(0.5, 0.8)) == 0 and reader.point.inner_text() != added
    assert swipe(*reader.at(0.85, 0.85)) > 20
    expect(reader.result).to_contain_text("of 3 points")
    reader.figure.get_by_role("button", name="Remove point").tap()
    expect(reader.result).to_contain_text("of 2 points")
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_a_bad_link_says_so_and_a_full_figure_takes_no_more(open_figure):
    reader = open_figure("centroid", "live=centroid&sigma=<img src=x>")
    notice = reader.figure.get_by_role("alert")
    expect(notice).to_contain_text("could not be used: sigma must be a number from 0.4 to 5")
    for _ in range(85):
        reader.surface.press("Enter")
    expect(reader.point).to_contain_text("Point 100 ")
    expect(notice).to_contain_text("at most 100 points")
