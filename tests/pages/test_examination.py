"""The examination of a running notebook finds each kind of fault that it is there for."""

import json

import nbformat
import sympy as sp
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from book._tools import notebooks
from book._tools.author import runs
from tests.pages import collection, recall
from tests.pages.examination import CHECKS

TEXT = """# Title

$$
% show(rho)
\\rho = t^{3}
$$

:::{admonition} Solution to START-a
```python
exercises.check("START-a", 21)
```
:::"""
CELLS = [
    "import sympy as sp\nfrom kernel_lib import exercises, symbolic\nt = sp.Symbol('t')",
    "rho = symbolic.define('rho', t**2)",
    "symbolic.certify(t**2 + 1, '>', 0, by=[t**2, 1])",
    "symbolic.certify(t**2, '>=', 0, by=[t**2], given=[symbolic.relation(t, '>=', 1)])",
    "seen = []",
    "seen.append(1)\nlen(seen)",
    "n = 2",
    "1 / (n - 1)",
]
EXPECTED = [
    "no hypotheses",
    r"\rho = t^{2}",
    "no check uses",
    "cell 6 shows something else",
    "n = 1: cell 8 raises ZeroDivisionError",
    "START-a: wrong",
]
REPORT = f"print(__import__('json').dumps([str(list(getattr(_page, c)())) for c in {CHECKS}]))"


def test_each_check_finds_its_fault(tmp_path):
    page = new_notebook(cells=[new_markdown_cell(TEXT), *map(new_code_cell, CELLS)])
    nbformat.write(page, path := tmp_path / "page.ipynb")
    start = collection.START.format(root=str(notebooks.ROOT), path=str(path), draw=False)
    run = runs.execute(new_notebook(cells=[*map(new_code_cell, [start, *CELLS, REPORT])]), tmp_path)
    for faults, expected in zip(json.loads(run.cells[-1].outputs[0].text), EXPECTED, strict=True):
        assert repr(expected)[1:-1] in faults


def test_a_proof_is_recalled_only_for_the_very_same_statement():
    calls, t = [], sp.Symbol("t")
    check, terms = recall.recalling(lambda *args, **options: calls.append(args)), [t]
    for _ in range(2):
        check(t**2, by=terms)
    assert len(calls) == 1
    terms.append(t)
    check(t**2, by=terms)
    check(sp.Symbol("t", positive=True) ** 2, by=terms)
    check(len)
    check(len)
    assert len(calls) == 5
