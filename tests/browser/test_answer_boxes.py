"""The boxes as a reader uses them. tests/web compares their verdicts with those of Python."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser

REFUSE_STORAGE = "Storage.prototype.setItem = () => { throw new Error('refused') }"


def test_a_box_takes_numbers_as_people_type_them_and_nothing_as_code(visit):
    page = visit("book/chapters/distances")
    form = page.get_by_label("Your answer to GEO-b")
    replies = {"0,9": "Could not read that.", "": "Not attempted.", "−0.9": "Wrong."}
    replies |= {"<img src=x onerror=alert(1)>": "means nothing", "0.89": "Nearly."}
    replies |= {"9/sqrt(100)": "Correct. Read as 9/sqrt(100) = 0.9."}
    for typed, reply in replies.items():
        form.locator("input").fill(typed)
        form.locator("input").press("Enter")
        expect(form.locator("output")).to_contain_text(reply)
        expect(form.locator("output :not(b)")).to_have_count(0)
    page.reload()
    expect(form.locator("input")).to_have_value("9/sqrt(100)")
    expect(form.locator("output")).to_contain_text("Correct.")
    assert page.errors == []
    page.close()


def test_choices_are_judged_even_if_the_browser_will_not_keep_them(visit):
    page = visit("book/chapters/feature-maps")
    page.evaluate(f"() => {{ {REFUSE_STORAGE} }}")
    form = page.get_by_label("Your answer to FM-f")
    rows = form.get_by_role("radiogroup").all()
    for row, word in zip(rows, ["yes", "no", "no", "yes", "no"], strict=True):
        row.get_by_label(word).check()
    form.get_by_role("button", name="Check").click()
    expect(form.locator("output")).to_contain_text("Correct.")
    expect(form.get_by_text("will not keep")).to_be_visible()
    assert page.errors == []
    page.close()
