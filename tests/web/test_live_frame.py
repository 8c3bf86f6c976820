"""What every live figure shares: its sentences, its address and its Python."""

import re

import numpy as np
import pytest
from matplotlib.colors import to_hex
from numpy.testing import assert_allclose

from kernel_lib import plots
from kernel_lib.plots import _style
from tests.live import NAMES, Live, run_copy

each_figure = pytest.mark.parametrize("name", NAMES)
RANDOM = np.random.default_rng(0)
# What the copied lines have found, under the name that the figure gives it.
FOUND = {
    "lift": {"K": "K"},
    "centroid": {"distance": "distance(Z)"},
    "fuzzy": {"G": "G", "memberships": "memberships(Z)"},
    "ridge": {"f": "model.predict(Z)"},
    "svr": {"f": "model.predict(Z)"},
    "svm": {"f": "model.decision_function(Z)"},
    "process": {"mean": "mean[::50]", "reach": "reach[::50]"},
}


@each_figure
@pytest.mark.filterwarnings("ignore::kernel_lib.KernelWarning")  # of awkward points
def test_the_copied_python_rebuilds_the_figure(node, name):
    live = Live(node, name)
    Z = np.linspace([0], [1], 5) if live.Z.shape[1] == 1 else live.Z
    copies = [scene for scene in live.solved(live.set_ups(8, seed=1), Z) if scene.python]
    assert len(copies) >= 6
    for scene in copies:
        picture, space = run_copy(scene.python, Z=Z)
        assert "<img" in picture._repr_html_()
        assert space["X"].tolist() == scene.X.tolist()
        for key, code in FOUND.get(name, {}).items():
            assert_allclose(eval(code, space), getattr(scene, key), atol=1e-3, rtol=1e-3)


@each_figure
def test_every_set_up_gets_whole_sentences_and_survives_its_address(node, name):
    live = Live(node, name)
    few = [live.rows_at(np.full((n, 2), 0.5), RANDOM) for n in (0, 1, 2, 3)]
    set_ups = [*((rows, live.any_settings(RANDOM)) for rows in few), *live.set_ups(24, seed=2)]
    scenes = live.solved(set_ups)
    assert scenes[0].words.startswith("There are no points")
    assert "Points coincide at" in scenes[2].words and "coincide" not in scenes[1].words
    for scene, again in zip(scenes, live.opened([scene.query for scene in scenes]), strict=True):
        assert (again.query, again.words) == (scene.query, scene.words)
        for words in scene.words, *scene.pointWords:
            assert words.endswith(".") and not re.search("NaN|undefined|Infinity|null", words)


@pytest.mark.parametrize(
    ("rows", "C", "kernel", "words"),
    [
        ([[0, 0, 1], [1, 1, 1]], 1, "linear", "All the points are of one class"),
        ([[0, 0, 1], [0, 0, -1]], "Infinity", "Gaussian", "The hard margin cannot be met"),
        (
            [[-1, 0, 1], [0, 0, -1], [1, 0, 1]],
            "Infinity",
            "linear",
            "The hard margin cannot be met",
        ),
        ([[0, 0, 1], [0, 0, -1]], 1, "linear", "there is no boundary"),
        ([[1, 1, 1], [-1, -1, 1], [1, -1, -1], [-1, 1, -1]], 1, "linear", "there is no boundary"),
        # The chapter works these two by hand.
        ([[1, 0, -1], [3, 0, 1]], "Infinity", "linear", "margin is 1, .* 2 free .* J = W = 0.5"),
        ([[1, 0, -1], [3, 0, 1]], 0.25, "linear", "margin is 2, .* 2 bounded.* J = W = 0.375"),
    ],
)
def test_the_svm_says_what_it_found_or_why_there_is_nothing(node, rows, C, kernel, words):
    (scene,) = Live(node, "svm").solved([(rows, {"C": C, "kernel": kernel})])
    assert re.search(words, scene.words)


def test_an_address_of_format_1_opens(node):
    query = "live=svm&v=1&C=Infinity&kernel=linear&x1=1_3&x2=0_-0.25&y=-1_1&n=2"
    (scene,) = Live(node, "svm").opened([query])
    assert (scene.rows.tolist(), scene.C, scene.query) == (
        [[1, 0, -1], [3, -0.25, 1]],
        np.inf,
        query,
    )


def test_a_bad_address_is_refused_with_its_cause_and_never_quoted(node):
    live, points = Live(node, "svm"), "x1=1_3&x2=0_0&y=-1_1&n=2"
    crowd = live.query(np.ones((live.most + 1, 3)), {})
    refusals = {
        "v=2": "another edition",
        **dict.fromkeys(["C=0", "C=-1", "C=", "C=1e300", "C=NaN", "C=<b>"], "C must be a number"),
        **dict.fromkeys(["kernel=constructor", "kernel=<b>"], "kernel must be one of"),
        **{points[:end]: "points are missing" for end in range(3, len(points))},
        **{points.replace("1_3", x1): "within the picture" for x1 in ("1_", "1_7", "1_<b>")},
        points.replace("-1_1", "0_1"): "neither",
        crowd: f"more than {live.most} points",
    }
    for cause, found in zip(refusals.values(), live.opened(list(refusals)), strict=True):
        assert cause in found.refusal and "<" not in found.refusal
    for found in Live(node, "fuzzy").opened(["sweeps=-1", "sweeps=0.5", "m=1", "x1=0&x2=0&n=1"]):
        assert found.refusal


def test_the_palette_is_the_books(node):
    def stops(ramp):
        return [to_hex(ramp.resampled(3)(at)) for at in range(3)]

    assert Live(node, "svm").palette == {
        "BLUE": plots.COLORS[0],
        "ORANGE": plots.COLORS[1],
        "INK": plots.INK,
        "GREY": plots.GREY,
        "DIVERGING": stops(_style.DIVERGING),
        "SEQUENTIAL": stops(_style.SEQUENTIAL),
    }
