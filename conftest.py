import gc

import pytest

import kernel_lib  # noqa: F401 (or doctest collection can import its modules twice)
from book._tools import notebooks
from book._tools.author.refresh import page_named
from tests import selection
from tests.pages.collection import ExaminedNotebook

gc.set_threshold(100_000)  # by default, a tenth of the tests' time goes on collecting garbage


def pytest_addoption(parser):
    parser.addoption("--page", type=page_named, help="only the tests that concern this page")
    parser.addoption("--quick", action="store_true", help="leave out what make quick does")


@pytest.hookimpl(wrapper=True)
def pytest_collect_file(file_path, parent):
    found = yield
    if found and file_path.suffix == ".ipynb" and file_path in notebooks.notebooks():
        return [ExaminedNotebook.from_parent(parent, path=file_path)]
    return found


def pytest_collection_modifyitems(config, items):
    if config.option.page:
        items[:] = filter(selection.of_page(config.option.page), items)
    if config.option.quick:
        items[:] = filter(selection.of_library(), items)
