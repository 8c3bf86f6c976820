"""Which tests make page and make quick run."""

import re
from pathlib import Path

from book._tools import notebooks

TESTS = Path(__file__).parent


def of_page(page):
    """Tells whether a test concerns the page. A homework and its solution go together."""
    name, own = Path(page).name.removesuffix("-solution"), notebooks.file_of(page)
    tasks = notebooks.file_of(page.removesuffix("-solution"))
    ids = notebooks.answer_cells(tasks) if tasks.suffix == ".ipynb" else []
    named = re.compile(rf"(^|[-/])({'|'.join([name, *ids])})($|-)")

    def concerns(item):
        if item.path.suffix == ".ipynb":
            return item.path == own
        if mark := item.get_closest_marker("page"):
            return not mark.args or name in mark.args
        is_named = hasattr(item, "callspec") and named.search(item.callspec.id)
        return is_named or item.path == TESTS / f"exercises/test_{name.replace('-', '_')}.py"

    return concerns


def of_library():
    """All but each page's exercises, and the prover's random trials, which take a minute."""
    pages = [of_page(page) for page in notebooks.pages()]

    def concerns(item):
        if item.path.parent.name == "exercises":
            return not any(page(item) for page in pages)
        return not item.path.match("symbolic/test_*properties.py")

    return concerns
