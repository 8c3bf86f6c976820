"""A reader changes the first cell of "In practice", and runs on to the held-out score."""

import io
import re

import numpy as np
import pandas as pd
import pytest

from book._tools import notebooks
from tests.pages import play

pytestmark = pytest.mark.page("in-practice")
NOTEBOOK = notebooks.read(notebooks.ROOT / "book/chapters/in-practice.ipynb")
CODE = [cell.source for cell in NOTEBOOK.cells if cell.cell_type == "code"]


def run(saved, until, options=(), **settings):
    names = {}
    with play.without_pixels():
        for source in CODE:
            exec(source, names)
            if source.startswith("path = "):
                file = io.BytesIO(saved if isinstance(saved, bytes) else saved.encode())
                names |= settings | {"path": file, "options": names["options"] | dict(options)}
            if until in source:
                return names


def read(saved, classes=("None", "mâle"), **options):
    settings = {"inputs": ["a", "b"], "target": "y", "classes": classes}
    return run(saved, "table = read_table", options, **settings)["table"]


@pytest.mark.parametrize(
    ("saved", "options"),
    [
        ("a,b,y\n1.5,2000,None\n3,4,mâle\n", {}),
        ("a;b;y\r\n1.5;2000;None\r\n3;4;mâle\r\n", {}),
        ("a\tb\ty\n1.5\t2000\tNone\n3\t4\tmâle\n", {}),
        (" a, b ,y \n1.5, 2000, None\n3 ,4,mâle\N{NO-BREAK SPACE}\n", {}),
        ("a,b,y\n1.5,2000,None,\n3,4,mâle,\n", {}),
        ("a,b,y\n1.5,2000,None\n3,4,mâle\n".encode("utf-8-sig"), {}),
        ("a;b;y\n1,5;2.000;None\n3;4;mâle\n", {"decimal": ","}),
        ("a,b,y\n1.5,2000,None\n3,4,mâle\n".encode("cp1252"), {"encoding": "cp1252"}),
        ("A title\na;b;y\n1.5;2000;None\n3;4;mâle\n", {"skiprows": 1}),
    ],
)
def test_the_reader_gives_the_values_in_the_file(saved, options):
    assert read(saved, **options).to_numpy().tolist() == [[1.5, 2000, "None"], [3, 4, "mâle"]]


def test_a_padded_gap_is_missing():
    assert read("a,b,y\n1,NA ,None\n1,2, \n").isna().sum().tolist() == [0, 1, 1]


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        ("a,c,y\n1,2,None\n", r"No \{'b'\} in \['a', 'c', 'y'\]"),
        ("a;b;y\n1;2,5;None\n", "'b' holds the text '2,5'.*decimal"),
        ("a,b,y\n1,2,None\n?,3,None\n", r"'a' holds the text '\?'.*na_values"),
        ("a,b,y\n1,2,None\n1,2,Mâle\n", "'y' holds {'Mâle'}"),
        ("a,b,y\n1,2,None\n1,2,5,None\n", "line 3.*stray separator"),
        ("y,a,b\nNone,1,2,5\n", "stray separator"),
        ('a,b,y\n1,2,"None\n3,4,None\n', "or quote"),
        ("", "Could not split"),
    ],
)
def test_the_reader_stops_and_names_the_cause(saved, message):
    with pytest.raises(ValueError, match=message):
        read(saved)


@pytest.mark.parametrize("classes", [None, [0, 1], [0, 1, 2]], ids=str)
def test_semicolons_a_category_and_any_target_get_to_a_score(classes, capsys):
    random = np.random.default_rng(0)
    town, area = random.integers(12, size=100), random.uniform(20, 200, 100)
    rent = 8 * area + 600 * (town % 2) + random.normal(0, 20, 100)
    target = pd.qcut(rent, len(classes), labels=False) if classes else rent
    table = pd.DataFrame({"area": area, "town": [f"town {t}" for t in town], "rent": target})
    table.loc[0, "town"] = "seen once"
    settings = {"inputs": ["area", "town"], "categories": ["town"], "target": "rent"}
    saved = table.to_csv(sep=";", decimal=",", index=False)
    run(saved, '"Gaussian SVM": search', {"decimal": ","}, classes=classes, **settings)
    constant, _, gaussian = map(float, re.findall(r"(\S+) ±", capsys.readouterr().out))
    assert gaussian > constant + 0.3 if classes else gaussian < constant / 3
