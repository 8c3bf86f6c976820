import pytest
from playwright.sync_api import expect

from book._tools import notebooks

pytestmark = pytest.mark.browser
NOTEBOOKS = [page for page in notebooks.pages() if (notebooks.ROOT / f"{page}.ipynb").exists()]


def test_search_finds_the_chapter(visit):
    page = visit("book/intro")
    page.locator("button.search-button__button:visible").first.click()
    page.locator("input[type=search]:visible").fill("representer")
    page.keyboard.press("Enter")
    expect(page.locator("#search-results a[href*='chapters/regression']").first).to_be_visible()
    assert page.errors == []
    page.close()


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_without_javascript_a_slider_shows_one_frame(visit, name):
    page = visit(name, java_script_enabled=False)
    for figure in page.locator("figure:is(.kl-figure, .live):not(.kl-fold *)").all():
        expect(figure.locator(".kl-frame:visible")).to_have_count(1)
    expect(page.locator("article input:visible")).to_have_count(0)
    page.close()


def test_the_front_page_makes_its_case_in_one_screen(visit):
    page = visit("book/intro")
    for part in (".kl-lead", "figure", ".kl-promises", ".kl-start"):
        expect(page.locator(f"article {part}").first).to_be_in_viewport(ratio=1)
    page.close()


@pytest.mark.parametrize(("badge", "heading"), [("SVR-7", "Where the slacks go"), ("S25", "S25.")])
def test_a_badge_leads_to_its_entry_and_a_claim_back_to_its_derivation(visit, badge, heading):
    page = visit("book/chapters/svr")
    page.evaluate("document.querySelectorAll('article details').forEach(fold => fold.open = true)")
    page.locator("a.kl-id", has_text=badge).first.click()
    if badge.startswith("SVR"):
        page.locator("dt:has(:target) + dd + dd a").first.click()
    expect(page.get_by_role("heading", name=heading)).to_be_in_viewport()
    page.close()
