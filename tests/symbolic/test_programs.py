"""Programmes, substitutions and matrix notation, against values worked by hand."""

import numpy as np
import pytest
import sympy as sp
from sympy import Sum

from kernel_lib.symbolic import (
    FalseStatement,
    K,
    Program,
    array,
    define,
    derivative,
    inner,
    integers,
    k,
    norm2,
    phi,
    prove,
    refute,
    relation,
    show,
    terms,
    vector,
)

n, i, j = integers("n i j")
a, x, y = map(sp.IndexedBase, "axy")
b, s, t = sp.symbols("b s t")
positive = sp.Symbol("p", positive=True)
w, each = vector("w"), (i, 1, n)
margins = relation(y[i] * (inner(w, phi(x[i])) + b), ">=", 1, each=each)
HARD = Program("the primal", "minimise", norm2(w) / 2, [w, b], [margins])
# The boundary is at 2, and the margin is 1.
DATA = {x: [1, 3, 4], y: [-1, 1, 1], phi: lambda x: x}


def test_a_programme_is_solved_as_it_is_stated():
    least, at = HARD.solve(DATA)
    assert np.allclose([least, *at[w], at[b]], [0.5, 1, -2], atol=1e-6)


def test_a_maximum_with_an_equation_and_a_loss_with_corners():
    fixed = Program("it", "maximise", -(s**2) - t**2, [s, t], [relation(s + t, "=", 2)])
    assert fixed.solve({})[0] == pytest.approx(-2)
    median = Program("it", "minimise", Sum(abs(y[i] - t), each), [t])
    assert median.solve({y: [0, 1, 5]}) == (pytest.approx(5), {t: pytest.approx(1, abs=1e-6)})
    assert show(median).latex.startswith(r"\min_{t} \;\; \sum")


@pytest.mark.parametrize(
    ("program", "at", "message"),
    [
        (HARD, DATA | {y: [1, -1, 1]}, "infeasible"),
        (HARD, {x: [1, 3], phi: lambda x: x}, "Give a value for"),
        (Program("it", "minimise", -(t**2), [t]), {}, "not a convex"),
        (Program("it", "minimise", t**4, [t]), {}, "not a convex"),
        (Program("it", "maximise", sp.Max(t, 0), [t]), {}, "not a convex"),
        (Program("it", "minimise", abs(t**2 - 1), [t]), {}, "not a convex"),
        (Program("it", "minimise", 10**12 * s**2 - t**2, [s, t]), {}, "not a convex"),
        (Program("it", "minimise", t, [t], [relation(t**2, "=", 1)]), {}, "not a convex"),
        (Program("it", "minimise", t**2, [t], [t > 0]), {}, "boundary"),
        (Program("it", "minimise", t**2, [t], [relation(t**2, "!=", 0)]), {}, "boundary"),
        (Program("it", "minimise", (positive + 1) ** 2, [positive]), {}, "boundary"),
        (Program("it", "minimise", (2 * n - 3) ** 2, [n]), {}, "real variable"),
        (Program("it", "minimise", t**2, [s, t]), {}, "is not in it"),
        (Program("it", "minimise", t**2, [t]), {t: 1}, "takes no value"),
        (Program("it", "minimise", terms(sp.sqrt(t)) ** 2 + t**2, [t]), {}, "not a convex"),
        (HARD, DATA | {x: [1, 3, 4, 5]}, "differ in length"),
        (HARD, DATA | {y: [1, -1], n: 3}, "no entry 3"),
        (
            Program("it", "minimise", t**2 * K[1, 2] ** 2, [t]),
            {k: sp.Max, x: [1, 2]},
            "not a kernel",
        ),
    ],
)
def test_what_cannot_be_solved_says_why(program, at, message):
    with pytest.raises(ValueError, match=message):
        program.solve(at)


@pytest.mark.parametrize(
    ("declared", "least"), [("real", 0), ("nonnegative", 4), ("nonpositive", 9), ("zero", 13)]
)
def test_a_declared_sign_is_a_constraint(declared, least):
    u = sp.IndexedBase("u", **{declared: True})
    nearest = Program("it", "minimise", Sum((u[i] - y[i]) ** 2, each), [u])
    assert nearest.solve({y: [3, -2]})[0] == pytest.approx(least, abs=1e-6)


@pytest.mark.parametrize("constraint", [t < 3, sp.Ne(t, 3), sp.Ne(t, -3), sp.Ne(t**2, 4)])
def test_a_strict_constraint_that_the_best_point_clears_changes_nothing(constraint):
    _, at = Program("it", "minimise", (t - 1) ** 2, [t], [constraint]).solve({})
    assert at[t] == pytest.approx(1)


def test_an_equation_between_vectors_holds_in_each_entry():
    fixed = Program("it", "minimise", norm2(w), [w], [relation(w, "=", phi(t))])
    assert fixed.solve({t: 2, phi: lambda t: [t, t**2]})[0] == pytest.approx(20)


def test_not_equal_has_no_multiplier():
    with pytest.raises(ValueError, match="no multiplier"):
        Program("it", "minimise", t**2, [t], [relation(t, "!=", 3)]).lagrangian(s)


def test_the_lagrangian_fines_a_broken_constraint():
    best = relation(w, "=", Sum(a[i] * y[i] * phi(x[i]), each))
    quadratic = Sum(a[i] * a[j] * y[i] * y[j] * K[i, j], each, (j, 1, n))
    W = Sum(a[i], each) - quadratic / 2 - b * Sum(a[i] * y[i], each)
    assert "given $w = " in prove(HARD.lagrangian(a[i]), W, given=[best]).covers
    with pytest.raises(FalseStatement):
        prove(HARD.lagrangian(a[i]), W)
    capped = Program("it", "maximise", t, [t], [relation(t, "<=", 3)])
    assert show(capped.lagrangian(s)).latex == "t + s (3 - t)"


def test_a_substituted_family_is_not_captured():
    means = relation(a[i], "=", Sum(y[i, j], (j, 1, n)), each=each)
    assert prove(Sum(a[j], (j, 1, n)), Sum(y[i, j], each, (j, 1, n)), given=[means])
    with pytest.raises(FalseStatement):
        prove(Sum(a[j], (j, 1, n)), n * Sum(y[j, j], (j, 1, n)), given=[means])


@pytest.mark.parametrize(
    ("lhs", "given", "message"),
    [
        (derivative(t**2, t), relation(t, "=", 0), "differentiated"),
        (terms(t), relation(t, "=", t**2), "own value"),
        (terms(t), relation(t, ">=", 0), "use certify"),
        (terms(t), relation(s, "=", 0), "not in the statement"),
        (Sum(a[i], each), relation(a[i], "=", 0), "for each"),
        (terms(t), define("t", 0), "just as the sides use"),
    ],
)
def test_an_unsafe_substitution_is_refused(lhs, given, message):
    with pytest.raises(ValueError, match=message):
        prove(lhs, 0, given=[given], sizes="none")


A, COLUMN, TARGETS = array(sp.IndexedBase("A"), n, n), array(a, n), array(y, n)


@pytest.mark.parametrize(
    ("product", "tex", "value"),
    [
        (TARGETS.T @ A @ COLUMN, r"y^\top A a", 3 * 5 + 4 * 11),
        (TARGETS.T @ A.T @ COLUMN, r"y^\top A^\top a", 3 * 7 + 4 * 10),
        (TARGETS.T @ (A @ A @ COLUMN), r"y^\top A^{2} a", 3 * 27 + 4 * 59),
        (COLUMN.T @ (TARGETS - (COLUMN - 2 * TARGETS)), r"a^\top \bigl(y - (a - 2 y)\bigr)", 28),
    ],
)
def test_matrix_notation_means_what_it_prints(product, tex, value):
    at = {sp.IndexedBase("A"): [[1, 2], [3, 4]], a: [1, 2], y: [3, 4]}
    at = {family: values for family, values in at.items() if product.has(family)}
    assert show(product).latex == tex
    assert f"the left side is ${value}$" in refute(product, 0, at=at).covers


def test_a_sum_of_arrays_keeps_its_brackets_as_a_factor():
    assert show(-(TARGETS - COLUMN).as_expression()).latex == "-(y - a)"
    assert show((A @ COLUMN)[i].xreplace({i: j})).latex == "(A a)_{j}"
