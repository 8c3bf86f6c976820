"""The judges of the chapter "Feature maps": other right forms, and other wrong ones."""

import math
from fractions import Fraction

import numpy as np
import pytest
import sympy as sp

from kernel_lib import RBF, Polynomial, exercises, feature_maps, geometry

x1, x2, z1, c = sp.symbols("x1 x2 z1 c")
ROOT2 = math.sqrt(2)
ROTATION = np.linalg.qr(np.random.default_rng(0).normal(size=(8, 6)))[0]


def compact(x, root=ROOT2):
    return [x[0] ** 2, x[1] ** 2, root * x[0] * x[1], root * x[0], root * x[1], 1]


QUADRATIC_MAPS = {
    "math": compact,
    "numpy, ordered": lambda x: np.r_[np.outer(x, x).ravel(), np.sqrt(2) * x, 1],
    "outer product": lambda x: np.outer([*x, 1], [*x, 1]),
    "sympy function": lambda x: sp.Matrix(compact(x, sp.sqrt(2))),
    "generator": lambda x: (-feature for feature in reversed(compact(x))),
    "rotated and padded": lambda x: ROTATION @ compact(x),
    "library": lambda x: feature_maps.polynomial_features([x]),
    "expressions": compact([x1, x2], sp.sqrt(2)),
    "float weights": tuple(compact([x1, x2])),
    "matrix": sp.Matrix(compact(sp.symbols("u v", real=True), sp.sqrt(2))),
    "array": np.array(compact(sp.symbols("x_1 x_2"))),
    "indexed": compact([sp.IndexedBase("x")[1], sp.IndexedBase("x")[2]]),
    "matrix symbol": compact(sp.MatrixSymbol("x", 2, 1)),
    "fraction": [*compact([x1, x2])[:5], Fraction(3, 5), Fraction(4, 5)],
}


@pytest.mark.parametrize("phi", QUADRATIC_MAPS.values(), ids=QUADRATIC_MAPS)
def test_any_map_with_the_quadratic_kernel_is_correct(phi):
    verdict = exercises.check("FM-a", phi)
    assert (verdict.status, verdict.message) == ("correct", "")


def test_a_root_needs_three_figures():
    assert "rounded" in exercises.check("FM-a", compact([x1, x2], 1.41)).message
    assert exercises.check("FM-a", lambda x: compact(x, 1.41))
    assert "more digits" in exercises.check("FM-a", lambda x: compact(x, 1.4)).message


@pytest.mark.parametrize(
    ("phi", "reply"),
    [
        (lambda x: np.r_[ROOT2 * np.outer(x, x).ravel(), ROOT2 * x, 1], "extra (xᵀz)²"),
        ([1, ROOT2 * x1, ROOT2 * x2, x1**2, x1 * x2, x2**2], "short by x₁x₂z₁z₂"),
        (compact([x1, x2], 2), "become a 4"),
        ([*compact([x1, x2]), ROOT2 * x2 * x1], "twice too large"),
        (lambda x: compact(np.abs(x)), "[-1, 2]"),
        (lambda x: [*compact(x), 0.5], "inner product 1.25, but the kernel is 1."),
        ([x1**2, ROOT2 * x1, 1], "z = [0, 1]"),
        (lambda x: [f for f in compact(x) if f], "same number of features"),
        (lambda x: [1e200, -1e200 * x[0]], "inner product inf"),
        ([x1 * z1, x2], "leave out z"),
        ([*compact([x1, x2])[:5], c], "symbols c, x1, x2"),
        ([sp.I * x1, x2], "complex"),
        ([1 / x1, x2], "division by zero"),
        (compact([1.0, 2.0]), "without calling it"),
        (["x1**2", "x2**2"], "Read as (x1^2, x2^2)"),
        (lambda x: [x[1], x[2]], "IndexError"),
    ],
)
def test_a_wrong_quadratic_map_is_told_why(phi, reply):
    verdict = exercises.check("FM-a", phi)
    assert verdict.status == "wrong"
    assert reply in verdict.message


@pytest.mark.parametrize("blank", [lambda x: ..., lambda x: [x[0] ** 2, ...], [x1**2, ...]])
def test_an_unfinished_map_is_not_attempted(blank):
    assert exercises.check("FM-a", blank).status == "not attempted"


def test_the_fewest_features_is_the_rank_of_a_large_gram_matrix():
    X = np.random.default_rng(0).normal(size=(80, 4))
    assert exercises.check("FM-b", np.linalg.matrix_rank(Polynomial(3, 1.0)(X)))


def test_a_vector_is_accepted_exactly_when_its_quadratic_form_is_negative():
    K = (np.outer([0, 1], [0, 1]) - 1) ** 2
    for a in np.mgrid[-3:4, -3:4].reshape(2, -1).T:
        verdict = exercises.check("FM-c", a)
        assert bool(verdict) == (a @ K @ a < 0)
        assert ("strictly" in verdict.message) == (a @ K @ a == 0)
    assert "aᵀKa = 3" in exercises.check("FM-c", [3, -1]).message


def test_the_gaussian_answers_agree_with_the_library():
    assert exercises.check("FM-d", RBF(3.0)([[1, 2]], [[4, 6]]))
    assert exercises.check("FM-e", lambda X, Z, sigma: RBF(sigma)(X, Z))
    assert not exercises.check("FM-e", lambda X, Z, sigma: RBF(sigma)(Z, X))


def test_the_yes_and_no_answers_agree_with_gram_matrices():
    x = np.linspace(-2, 2, 9)[:, None]
    z = x.T
    grams = [
        3 + x * z * np.exp(-((x - z) ** 2)),
        (x - z) ** 2,
        (x * z) ** 2 - x * z,
        np.cos(x - z),
        np.exp((x - z) ** 2),
    ]
    assert exercises.check("FM-f", ["yes" if geometry.is_psd(K) else "no" for K in grams])


def test_the_series_agrees_with_a_long_partial_sum():
    s, t = sp.symbols("s t")
    assert exercises.check("FM-g", sum((j + 1) * (s * t) ** j for j in range(100)))
    assert not exercises.check("FM-g", 1 + 2 * s * t + 3 * (s * t) ** 2)


def test_any_map_with_the_minimum_kernel_is_correct():
    values, vectors = np.linalg.eigh(np.minimum.outer(range(1, 7), range(1, 7)))
    assert exercises.check("FM-h", lambda x: vectors[x - 1] * np.sqrt(values))
    assert exercises.check("FM-h", lambda x: np.arange(10) < x)
    assert "same number" in exercises.check("FM-h", lambda x: [1] * x).message
    assert "x = 1 and z = 2" in exercises.check("FM-h", lambda x: [x]).message


def test_a_series_is_no_closed_form_until_it_is_added_up():
    s, t, j = sp.symbols("s t j")
    series = sp.Sum((j + 1) * (s * t) ** j, (j, 0, sp.oo))
    verdict = exercises.check("FM-g", series)
    assert verdict.status == "wrong"
    assert "right series" in verdict.message
    assert exercises.check("FM-g", series.doit())
