"""Which tests make page and make quick run."""

import re
from pathlib import Path

from book._tools import notebooks

TESTS = Path(__file__).parent


def of_page(page):
    """A test for whether a test concerns the page. A homework and its solution go together."""
    name = Path(page).name.removesuffix("-solution")
    path = notebooks.file_of(page.removesuffix("-solution"))
    ids = notebooks.answer_cells(path) if path.suffix == ".ipynb" else []
    named = re.compile(rf"(^|[-/])({'|'.join([name, *ids])})($|-)")

    def concerns(item):
        if item.path.suffix == ".ipynb":
            return item.path == notebooks.file_of(page)
        if item.path == TESTS / f"exercises/test_{name.replace('-', '_')}.py":
            return True
        if mark := item.get_closest_marker("page"):
            return not mark.args or name in mark.args
        is_of_the_book = item.path.parent.name in ("pages", "exercises", "web")
        return is_of_the_book and hasattr(item, "callspec") and bool(named.search(item.callspec.id))

    return concerns


def of_library():
    """All but the tests of the book's pages, their exercises and their scripts."""
    pages = [of_page(page) for page in notebooks.pages()]

    def concerns(item):
        return item.path.parent.name not in ("pages", "web") and not any(p(item) for p in pages)

    return concerns
