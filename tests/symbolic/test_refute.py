"""Witnesses: their values, worked by hand, and what may not count as one."""

import pytest
import sympy as sp
from sympy import (
    Abs,
    IndexedBase,
    Rational,
    Sum,
    Symbol,
    sqrt,
)

from kernel_lib import RBF, Linear, Polynomial
from kernel_lib.symbolic import (
    K,
    Undecided,
    define,
    derivative,
    inner,
    integers,
    k,
    norm2,
    phi,
    refute,
    vectors,
)

n, d, q, N, i, j, l, r, h = integers("n d q N i j l r h")
a, y, x = IndexedBase("a"), IndexedBase("y"), IndexedBase("x")
b, t = sp.symbols("b t")

mu = define("mu", Sum(phi(x[i]), (i, 1, n)) / n)
total = Sum(K[i, j], (i, 1, n), (j, 1, n))


def test_a_pinned_witness_gives_both_values():
    check = refute(norm2(mu), total / 2, at={k: Linear(), x: [1, 2, 3]}, slip="half")
    assert (check.scope, check.slip) == ("refuted", "half")
    assert check.covers.endswith("$x = (1, 2, 3)$, the left side is $4$ and the right $18$")


def test_a_kernel_a_function_and_a_feature_map_agree():
    ways = [
        {k: Polynomial(2, 1)},
        {k: lambda x, z: (x * z + 1) ** 2},
        {phi: lambda x: [x**2, sqrt(2) * x, 1]},
    ]
    for way in ways:
        check = refute(norm2(phi(b) - phi(t)), 2 - 2 * k(b, t), at={b: 1, t: 2, **way})
        assert check.covers.endswith("the left side is $11$ and the right $-16$")


def test_points_of_the_plane_and_an_irrational_value():
    points = vectors("x", d)
    mean = Sum(phi(points[i]), (i, 1, n)) / n
    check = refute(norm2(mean), 1, at={k: RBF(1), points: [[0, 0], [1, 1]]})
    assert "0.68394" in check.covers  # (1 + 1/e)/2


def test_a_point_and_a_family_may_share_a_letter():
    point = Symbol("x")
    check = refute(inner(mu, phi(point)), 0, at={k: Linear(), x: [1, 3], point: 5})
    assert "$x = 5$, $x_{1} = 1$, $x_{2} = 3$, the left side is $10$" in check.covers


def test_a_witness_respects_what_was_declared():
    c, m = Symbol("c", nonnegative=True), define("m", 1 + Symbol("s", positive=True))
    with pytest.raises(Undecided):
        refute(define("r", Abs(define("v", c))), c)
    with pytest.raises(ValueError, match="declared"):
        refute(c, 2 * c, at={c: -1})
    with pytest.raises(ValueError, match="declared"):
        refute(m, 2, at={m: Rational(1, 2)})
    assert refute(m, 2, at={m: 3}).covers.startswith("at $m = 3$")


def test_a_free_index_stays_inside_its_range():
    slope = derivative(Sum(a[i] ** 2, (i, 1, n)), a[l])
    with pytest.raises(Undecided, match="outside its range"):
        refute(slope, 2 * a[l], at={n: 2, l: 3})


@pytest.mark.parametrize(
    "lhs, rhs, at",
    [
        (4, 4, None),
        (sqrt(3 + 2 * sqrt(2)), 1 + sqrt(2), None),
        (t**2, t, {t: 1}),
        (1 / t, 0, {t: 0}),
        (sqrt(t), 1, {t: -1}),
        (sp.Function("f")(t), 0, None),
    ],
)
def test_equal_or_undefined_sides_are_no_witness(lhs, rhs, at):
    with pytest.raises(Undecided):
        refute(lhs, rhs, at=at)


@pytest.mark.parametrize(
    "at, message",
    [
        ({y: [1, 2]}, "not in the statement"),
        ({x: [0.5, 1]}, "not exact"),
        ({x[1]: 2}, "whole families"),
        ({k: lambda x, z: x, x: [1, 2]}, "not symmetric"),
        ({k: Linear(), phi: lambda x: x}, "not both"),
    ],
)
def test_a_bad_example_is_refused(at, message):
    with pytest.raises(ValueError, match=message):
        refute(norm2(mu), total, at=at)


@pytest.mark.parametrize(
    "kernel",
    [
        lambda x, z: (x - z) ** 2,  # no entry is negative
        lambda x, z: 1 + (x - z) ** 2 / sp.Integer(10) ** 30,
        lambda x, z: sp.exp(90 * (x + z - 2)) * (1 - 2 * (x - 2) * (z - 2)),  # K₁₁ = −1, K₂₂ = e¹⁸⁰
    ],
)
def test_a_function_that_is_no_kernel_is_no_witness(kernel):
    with pytest.raises(Undecided, match="not a kernel"):
        refute(K[1, 2], 7, at={k: kernel, x: [1, 2]})


def test_a_given_size_is_one_of_those_listed():
    sides = Sum(a[i], (i, 1, n)), 0
    assert "$n = 3$" in refute(*sides, at={n: 3}, sizes={n: [2, 3]}).covers
    with pytest.raises(ValueError, match="not among"):
        refute(*sides, at={n: 4}, sizes={n: [2, 3]})
