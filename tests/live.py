"""The live figures under Node, and set-ups for them: seeded random ones, and awkward ones."""

from functools import cache
from types import SimpleNamespace
from urllib.parse import urlencode

import numpy as np

from book._tools import notebooks
from book._tools.site import pdf
from book._tools.site.live_figures import figure_names

NAMES = figure_names()


@cache
def in_the_book():
    """Each live figure's page, and the query that it starts from, by its name."""
    return {
        figure["data-figure"]: (page, figure["data-start"])
        for page in notebooks.pages()
        for figure in pdf.built(page).select("figure.live")
    }


class Live:
    """One figure. A set-up is its rows, and a dictionary of its settings."""

    def __init__(self, node, name):
        self.node, self.name = node, name
        about = node("live.mjs", name=name, queries=[], Z=[])["about"]
        self.palette, self.most, figure = about["palette"], about["most"], about["figure"]
        self.columns, self.controls = figure["columns"].split(), figure["controls"]
        self.handles = len(figure.get("handles", []))
        self.low, self.high = np.transpose([figure["view"]["x"], figure["view"]["y"]])
        Z = np.random.default_rng(0).uniform(self.low, self.high, (25, 2))
        self.Z = Z[:, :1] if self.columns == ["x", "y"] else Z

    def query(self, rows, settings):
        columns = np.reshape(rows, (-1, len(self.columns))).T
        texts = ["_".join(f"{value:g}" for value in column) for column in columns]
        return urlencode(settings | dict(zip(self.columns, texts, strict=True)) | {"n": len(rows)})

    def opened(self, queries, Z=None):
        Z = np.asarray(self.Z if Z is None else Z).tolist()
        found = self.node("live.mjs", name=self.name, queries=queries, Z=Z)["opened"]
        return [SimpleNamespace(**{k: _read(v) for k, v in one.items()}) for one in found]

    def solved(self, set_ups, Z=None):
        return self.opened([self.query(*set_up) for set_up in set_ups], Z)

    def any_settings(self, random):
        def any_of(control):
            values = control.get("stops") or control.get("options") or [0, 1, 3, "Infinity"]
            return values[random.integers(len(values))]

        return {control["name"]: any_of(control) for control in self.controls}

    def rows_at(self, shares, random):
        """Places are given as shares of the view. Both classes occur, at random."""
        places = self.low + np.clip(shares, 0, 1) * (self.high - self.low)
        labels = random.permutation(np.resize([-1, 1], len(places)))
        rows = np.column_stack([places, labels])[:, : len(self.columns)]
        handles = random.uniform(self.low, self.high, (self.handles, 2))
        return np.array([*handles, *rows]).reshape(-1, len(self.columns))

    def set_ups(self, count, seed=0):
        """Each of the layouts in turn, with settings at random."""
        random = np.random.default_rng(seed)
        for at in range(count):
            n = random.choice([2, 3, 5, 10, 20, 60, self.most])
            rows = self.rows_at(LAYOUTS[at % len(LAYOUTS)](random, n), random)
            if len(self.columns) == 3 and random.random() < 0.5:  # classes that can be parted
                rows[np.argsort(rows[:, 0]), 2] = np.sort(rows[:, 2])
            yield rows, self.any_settings(random)


def run_copy(code, **space):
    """Runs what "Copy as Python" gave, as a cell. Returns its picture and its names."""
    *lines, last = code.strip().split("\n")
    exec("\n".join(lines), space)
    return eval(last, space), space


def _read(value):
    return np.inf if value == "Infinity" else np.array(value) if isinstance(value, list) else value


LAYOUTS = [
    lambda random, n: random.random((n, 2)),
    lambda random, n: random.normal(0.5, 0.15, (n, 2)),
    lambda random, n: random.integers(0, 5, (n, 2)) / 4,  # a lattice: ties, and coincident points
    lambda random, n: random.random((n, 1)) * [1, 1],  # on a slanting line
    lambda random, n: random.random((n, 2)) * [0, 1] + [0.5, 0],  # one above another
    lambda random, n: random.random((n, 2)) * [1, 0] + [0, 0.5],  # level
    lambda random, n: random.normal(0.9, 0.002, (n, 2)),  # nearly coincident
    lambda random, n: random.integers(0, 2, (n, 2)),  # in the corners
]
