"""What must hold on every page, on a desktop and on a phone."""

from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from book._tools import notebooks
from book._tools.site import pdf
from tests.site.test_in_chromium import SMALLEST_EQUATION, UNSEEN

pytestmark = pytest.mark.browser

PAGES = [*notebooks.pages(), "_modules/kernel_lib/feature_maps"]
OPEN_FOLDS = "document.querySelectorAll('article details').forEach((d) => { d.open = true })"
BAD_MATHS = """() => [...document.querySelectorAll("article .math")]
  .filter((m) => !m.querySelector("mjx-container") || m.querySelector("mjx-merror, [style*='red']"))
  .map((m) => m.textContent)"""


@pytest.fixture(
    scope="module",
    params=[(name, width) for name in PAGES for width in (1280, 375)],
    ids=lambda param: f"{Path(param[0]).name}-{param[1]}",
)
def page(request, visit):
    name, width = request.param
    page = visit(name, width, has_touch=width < 500)
    yield page
    page.close()


def test_folds_start_shut_and_unfold(page):
    assert page.locator("article details[open]:not(.kl-refuted > *)").count() == 0
    for fold in page.locator("details.solution, details.slip").all():
        expect(fold.locator("> :nth-child(2)")).to_be_hidden()
        fold.locator("> summary").click()
        expect(fold.locator("> :nth-child(2)")).to_be_visible()


def test_no_request_leaves_the_book_and_no_script_fails(page):
    assert [url for url in page.requested if not url.startswith((pdf.HTML.as_uri(), "data:"))] == []
    assert page.errors == []


def test_all_maths_is_typeset(page):
    assert page.evaluate(BAD_MATHS) == []


def test_the_page_does_not_scroll_sideways(page):
    page.evaluate(OPEN_FOLDS)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_equations_stay_legible_and_whatever_scrolls_says_so(page):
    page.evaluate(OPEN_FOLDS)
    page.wait_for_function(f"({UNSEEN})().length == 0")
    if page.locator("div.math").count():
        assert page.evaluate(SMALLEST_EQUATION) >= 0.8


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_axe_finds_nothing_serious(page, theme):
    page.evaluate(OPEN_FOLDS)
    page.evaluate(f"document.documentElement.dataset.theme = '{theme}'")
    page.wait_for_timeout(500)  # colours fade from one theme to the other
    # MathJax draws thousands of glyph elements, and hides them from screen readers itself.
    content = {"include": ["article"], "exclude": ["mjx-container > *"]}
    found = Axe().run(page, context=content).response["violations"]
    serious = [v for v in found if v["impact"] in ("serious", "critical")]
    assert [(v["id"], v["nodes"][0]["html"][:200]) for v in serious] == []


def test_sliders_change_the_picture(page):
    for figure in page.locator("figure:has(.kl-slider)").all():
        slider, picture = figure.locator("input"), figure.locator(".kl-frame:visible")
        slider.press("Home")
        first = picture.inner_html()
        slider.press("ArrowRight")
        assert slider.input_value() == "1"
        second = picture.locator("img").evaluate_all("(images) => images.map((i) => i.src)")
        assert not all(source in first for source in second)

        box = slider.bounding_box()
        press = slider.tap if page.viewport_size["width"] < 500 else slider.click
        press(position={"x": box["width"] - 3, "y": box["height"] / 2})
        assert slider.input_value() == slider.get_attribute("max")
        expect(figure.locator(".kl-slider span")).to_have_text(picture.get_attribute("data-label"))


def test_the_menu_opens(page):
    # A long menu scrolls to the page's own entry, if it has one.
    links = page.locator(".bd-sidebar-primary a.current")
    link = links.first if links.count() else page.locator(".bd-sidebar-primary a.reference").first
    if page.viewport_size["width"] < 500:
        expect(link).not_to_be_in_viewport()
        page.locator("button.primary-toggle:visible").first.click()
    expect(link).to_be_in_viewport()
    page.keyboard.press("Escape")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_entry_that_a_link_leads_to_can_be_read(visit, scheme):
    page = visit("book/appendix/api", color_scheme=scheme)
    page.goto(f"{page.url}#kernel_lib.RBF")
    found = Axe().run(page, context="dt:target", options={"runOnly": ["color-contrast"]}).response
    assert found["passes"] and not found["violations"]
    page.close()


def test_bad_tex_would_be_noticed(visit):
    page = visit("book/appendix/notation")
    for tex in (r"\(\nosuchmacro\)", r"\(\frac{1}{2\)"):
        page.locator("article").evaluate(
            "(article, tex) => article.insertAdjacentHTML('beforeend', tex)",
            f'<span class="math">{tex}</span>',
        )
    page.evaluate("MathJax.typesetPromise().then(() => {})")
    assert len(page.evaluate(BAD_MATHS)) == 2
    page.close()
