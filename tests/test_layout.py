"""A private name stays in its module, and no two things share a name."""

import ast
from collections import Counter
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
SOURCES = [
    path.relative_to(ROOT)
    for folder in ("kernel_lib", "book/_tools")
    for path in sorted((ROOT / folder).rglob("*.py"))
]


def private_imports(code, package):
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            for name in (alias.name for alias in node.names):
                path = ROOT.joinpath(*module.split("."), name)
                is_module = path.with_suffix(".py").exists() or any(path.glob("*.py"))
                if name.startswith("_") and not name.endswith("__") and not is_module:
                    yield f"{module}.{name}"


@pytest.mark.parametrize("path", SOURCES, ids=Path.as_posix)
def test_no_private_name_is_imported(path):
    code = (ROOT / path).read_text(encoding="utf-8")
    assert list(private_imports(code, ".".join(path.parent.parts))) == []


@pytest.mark.parametrize(
    ("code", "found"),
    [
        ("from kernel_lib.checks import Check, _LINE as LINE", ["kernel_lib.checks._LINE"]),
        ("def f():\n    from .checks import _LINE", ["kernel_lib.checks._LINE"]),
        ("from kernel_lib.exercises import _judges, _saved", []),
        ("from kernel_lib._html import inline", []),
        ("from kernel_lib import __version__", []),
    ],
)
def test_a_private_name_is_told_from_a_private_module(code, found):
    assert list(private_imports(code, "kernel_lib")) == found


def defined(kind):
    # The classes of these two have the names that old pickles give them.
    paths = [path for path in SOURCES if path.stem not in ("_fuzzy", "_machine")]
    trees = [ast.parse((ROOT / path).read_text(encoding="utf-8")) for path in paths]
    return [node.name for tree in trees for node in tree.body if isinstance(node, kind)]


def repeated(names):
    return {name for name, count in Counter(names).items() if count > 1}


def test_no_two_modules_or_classes_share_a_name():
    # A page's exercises are named after the page, as its module in the library is.
    modules = [path.stem.strip("_") for path in SOURCES if path.parent.name != "_chapters"]
    assert repeated(modules) == {"init"}
    assert repeated(defined(ast.ClassDef)) == set()


def test_no_two_functions_share_a_name():
    public = [name for name in defined(ast.FunctionDef) if not name.startswith("_")]
    assert repeated(public) == {"show"}  # plots.show and symbolic.show are both released
