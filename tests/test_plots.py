import numpy as np
import pytest
from bs4 import BeautifulSoup
from matplotlib.colors import to_hex

from kernel_lib import SVC, Linear, datasets, plots


def line(slope):
    ax = plots.panel(size=(1.5, 1.5), ylim=(0, 3))
    plots.curve(ax, lambda X: slope * X)
    return ax


def test_a_slider_holds_a_frame_for_each_value_and_shows_one():
    html = plots.slider(line, [1, 2, 3], "s", "Lines.", "A line.", start=2)._repr_html_()
    frames = BeautifulSoup(html, "html.parser").select(".kl-frame")
    assert [frame["data-label"] for frame in frames] == ["s = 1", "s = 2", "s = 3"]
    assert ["display:none" in frame["style"] for frame in frames] == [True, True, False]
    assert len({frame.img["src"] for frame in frames}) == 3


def test_a_live_figure_is_a_still_picture_that_says_where_to_start():
    picture = plots.live(line(1), "A line.", "A line.", "svr", x=[[0.5], [1]], y=[2, -3], C=np.inf)
    figure = BeautifulSoup(picture._repr_html_(), "html.parser").select_one("figure.live#live-svr")
    assert figure["data-start"] == "x=0.5_1&y=2_-3&C=Infinity&n=2"
    assert figure.img["alt"] == "A line." and not figure.select("script, input")


def test_a_slider_refuses_a_frame_that_it_does_not_have():
    with pytest.raises(ValueError, match="no frame number 0"):
        plots.slider(line, [], "s", "Lines.", "A line.")


def test_captions_and_labels_stay_text():
    text = '"><script>x</script>'
    html = plots.slider(line, [1], text, text, text)._repr_html_()
    soup = BeautifulSoup(html, "html.parser")
    assert not soup.select("script")
    assert soup.figcaption.text == text


def test_the_boundary_and_margins_are_the_level_sets_of_f():
    ax = plots.panel(xlim=(-3, 3), ylim=(-1, 1))
    plots.boundary(ax, lambda X: 2 * X[:, 0] - 1, margins=True)
    drawn = [contour.get_paths()[0].vertices[:, 0] for contour in ax.collections[1:]]
    for x1, expected in zip(drawn, [0, 0.5, 1], strict=True):
        np.testing.assert_allclose(x1, expected, atol=1e-9)


def test_with_three_classes_each_region_has_the_colour_of_its_points():
    ax, corners = plots.panel(xlim=(-1, 5), ylim=(-1, 5)), np.array([[0, 0], [4, 0], [0, 4]])
    model = SVC(Linear()).fit(corners, ["ash", "elm", "oak"])
    plots.boundary(ax, model.decision_function, margins=True)
    for r, region in enumerate(each for each in ax.collections if each.filled):
        assert region.get_paths()[0].contains_points(corners).tolist() == list(np.arange(3) == r)
        assert to_hex(region.get_facecolor()[0]) == to_hex(plots.COLORS[r])
    assert r == 2


def test_classes_differ_by_marker_as_well_as_colour():
    ax = plots.panel()
    plots.points(ax, *datasets.blobs())
    first, second = ax.collections
    assert len(first.get_paths()[0].vertices) != len(second.get_paths()[0].vertices)
    assert (first.get_facecolor() != second.get_facecolor()).any()
