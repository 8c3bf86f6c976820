"""The printed solutions. examination.py pastes each into its notebook."""

import math

import pytest
from scipy.stats import poisson

from kernel_lib import exercises
from kernel_lib.exercises._chapters import EXERCISES
from tests.pages.solutions import printed_solutions


@pytest.mark.page
def test_every_exercise_has_a_printed_solution():
    remedy = 'Give each a fold titled "Solution to ID", or a cell in its homework\'s solution page.'
    assert set(printed_solutions()) == set(EXERCISES), remedy


@pytest.mark.page("homework-1")
@pytest.mark.parametrize("radius", [0.1, 2, 12.0, 30])
def test_the_homeworks_least_order_follows_a_changed_radius(radius):
    names = {"math": math, "exercises": exercises}
    exec(printed_solutions()["HW1-d"], names)
    assert names["least_order"](radius) == poisson.isf(1e-6, radius**2)
