"""Each answer under "Predict, then try" is what its live figure does, from the book's own start."""

from urllib.parse import parse_qsl

import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.live import NAMES, Live, in_the_book
from tests.site.test_files import built

pytestmark = pytest.mark.site


@pytest.fixture
def starting(node):
    """The figure's first scene, and a function that gives it with other rows or settings."""

    def starting(name, Z=None):
        live, query = Live(node, name), in_the_book()[name][1]
        (first,) = live.opened([query], Z)
        settings = {
            key: value for key, value in parse_qsl(query) if key not in [*live.columns, "n"]
        }
        assert set(settings) == {control["name"] for control in live.controls}
        return first, lambda rows=first.rows, **new: live.solved([(rows, settings | new)], Z)[0]

    return starting


def moved(rows, at, *place):
    rows = rows.astype(float)
    rows[at, :2] = place
    return rows


@pytest.mark.parametrize("name", NAMES)
def test_a_figure_starts_with_an_answer_and_has_two_or_three_things_to_predict(starting, name):
    assert starting(name)[0].python
    box = built(in_the_book()[name][0]).find(id=f"live-{name}").find_next(class_="admonition")
    questions = [summary.get_text() for summary in box.select("details > summary")]
    assert "predict" in box["class"] and len(questions) in (2, 3)
    assert all(question.endswith("?") for question in questions)


def test_lift(starting):
    first, changed = starting("lift")
    assert "height 4 has every triangle above it" in first.words
    K = changed(moved(first.rows, 4, 0, 0)).K
    assert not K[4].any() and not K[:, 4].any()
    others = np.ix_(*[np.arange(10) != 4] * 2)
    assert_allclose(K[others], first.K[others])
    assert changed([*first.rows, [0.4, 0.6, 1]]).words.startswith("No level plane")


def test_centroid(starting):
    first, changed = starting(
        "centroid", Z=[[0, 0], [1.5, 0], [3, 0], [-3, 0], [6, 4.5], [6, -4.5]]
    )
    assert first.distance[2] < first.distance[1] < first.distance[0]
    assert changed(sigma=3).distance.argmin() == 0
    _, _, gap, far_side, corner, other = changed(moved(first.rows, 0, 6, 4.5)).distance
    assert gap > first.distance[2] + 0.1 and corner < other - 0.1
    assert abs(far_side - first.distance[3]) < 0.02
    assert_allclose(changed([[-3, 0]]).distance[[3, 4]], [0, 2], atol=1e-9)


def test_fuzzy(starting):
    first, changed = starting("fuzzy")
    assert first.settled and first.G[:, 0].prod() < -3
    for across in -3, 3:
        rows = [*first.rows, *([across + step, 5.8] for step in (-0.5, 0, 0.5))]
        assert abs(changed(rows).G - first.G).max() < 0.02
        assert (changed(rows, sigma=20).G - changed(sigma=20).G)[:, 1].max() > 0.4
    assert (changed(sigma=0.5).G[:, 0] < 0).all()
    assert changed(moved(first.rows, 1, 3, 2), sigma=0.5).G[:, 0].prod() < -3


def test_ridge(starting):
    first, changed = starting("ridge", Z=(np.arange(14)[:, None] + 0.5) / 14)
    before = changed(lam=1).alpha
    for at, (x, y) in enumerate(first.rows):
        growth = changed(moved(first.rows, at, x, y + 1), lam=1).alpha - before
        assert growth[at] > 0 and (growth[abs(np.arange(15) - at) == 1] < 0).all()
    strained = changed(lam=1e-6)
    assert abs(strained.alpha).max() > 1000 > 3 > abs(strained.f).max()
    assert abs(changed(sigma=0.01).f).max() < 0.01


def test_svr(starting):
    first, changed = starting("svr")
    for at in 8, 27, 28:  # the chapter's outliers
        rows = moved(first.rows, at, *first.X[at], 2.5 * np.sign(first.beta[at]))
        assert_allclose(changed(rows).f, first.f, atol=1e-7)
    assert_allclose(changed(first.rows[first.beta != 0]).f, first.f, atol=1e-7)
    tubes = [changed(epsilon=epsilon) for epsilon in (0.15, 0.3, 0.5, 0.8, 1.2)]
    assert (np.diff([np.count_nonzero(tube.beta) for tube in tubes]) < 0).all()
    assert (np.diff([np.ptp(tube.f) for tube in tubes]) < 0).all() and np.ptp(tubes[-1].f) == 0


def test_svm(starting):
    first, changed = starting("svm")
    assert set(first.kinds) == {"none", "free", "bounded"}
    assert_allclose(changed(first.rows[first.a > 0]).f, first.f, atol=1e-7)
    for at in np.flatnonzero(first.kinds == "bounded"):
        assert changed(moved(first.rows, at, -4 * first.y[at], 0)).a[at] == first.C
    rows = [*first.rows, [*first.X[first.y > 0].mean(axis=0), -1]]
    for points, expected in (first.rows, [False, True, True]), (rows, [False, False, True]):
        kernels = "linear", "quadratic", "Gaussian"
        assert [bool(changed(points, C="Infinity", kernel=k).python) for k in kernels] == expected


def test_process(starting):
    first, changed = starting("process", Z=[[0.75], [0.7], [0.8], [0.25]])
    shrunk = changed([*first.rows, [0.75, -1]]).reach / first.reach
    assert (shrunk[:3] < 0.6).all() and shrunk[3] > 0.99
    raised = changed(moved(first.rows, 6, 0.25, 3))
    assert first.X[6] == 0.25 and raised.mean[3] > first.mean[3] + 0.5
    assert_allclose(raised.reach, first.reach)
    assert changed(lam=1e-4).reach[3] < 0.03 and abs(changed(lam=1e-4).mean).max() > 3
