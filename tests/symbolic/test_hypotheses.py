"""A hypothesis holds in its range and nowhere else, and hypotheses must be able to hold."""

from itertools import permutations

import pytest
import sympy as sp
from sympy import Sum

from kernel_lib.symbolic import (
    FalseStatement,
    K,
    Undecided,
    certify,
    define,
    derivative,
    inner,
    integers,
    norm2,
    phi,
    prove,
    refute,
    relation,
    terms,
    together,
    vector,
    vectors,
)

n, m, i, j, l = integers("n m i j l")
a, b, x, A = map(sp.IndexedBase, "abxA")
r, s, t = sp.symbols("r s t")
c = sp.Symbol("c", positive=True)
UPPER, SQUARE = [(j, i + 1, n), (i, 1, n)], [(j, 1, n), (i, 1, n)]


def over(term, first=1, last=n):
    return Sum(term, (i, first, last))


def each(e, sign, first=1, last=n, bound=0):
    return relation(e, sign, bound, each=(i, first, last))


def equal(*pairs):
    return [relation(variable, "=", value) for variable, value in pairs]


# prove


@pytest.mark.parametrize(
    ("lhs", "given"),
    [
        (over(a[i]), each(a[i], "=", last=n - 1)),
        (over(a[i]), each(a[i], "=", last=m)),
        (over(a[i]), each(a[i], "=", n + 1, n)),
        (over(a[i + 1]), each(a[i], "=")),
        (over(define("f", lambda i: a[i - 1])[i]), each(a[i], "=")),
        (a[n], each(a[i], "=", last=n - 1)),
        (a[2], each(a[i], "=")),
        (Sum(A[i, j], *SQUARE), relation(A[i, j], "=", 0, each=UPPER)),
        (Sum(A[j, i], *UPPER), relation(A[i, j], "=", 0, each=UPPER)),
        (Sum(a[j], (j, 1, n)), each(a[i], "=", last=j)),
        (norm2(over(vectors("v")[i])), each(vectors("v")[i], "=", 2)),
    ],
)
def test_a_value_is_not_used_beyond_its_range(lhs, given):
    with pytest.raises(FalseStatement, match=r"^The two sides differ(?!.*fault)"):
        prove(lhs, 0, given=[given])


@pytest.mark.parametrize(
    ("lhs", "rhs", "given"),
    [
        (over(a[i]), a[1], [each(a[i], "=", 2)]),
        (over(a[i], last=n + 1), n + a[n + 1], [each(a[i], "=", bound=1)]),
        (over(a[i + 1], last=n - 1), 0, [each(a[i], "=")]),
        (Sum(A[i, j], *UPPER), 0, [relation(A[i, j], "=", 0, each=UPPER)]),
        (over(a[i]), n, [each(a[i], "=", 1, 1, 1), each(a[i], "=", 2, n, 1)]),
        (over(s * b[i]), a[i] * Sum(b[j], (j, 1, n)), equal((s, a[i]))),
    ],
)
def test_a_value_is_used_inside_its_range(lhs, rhs, given):
    assert prove(lhs, rhs, given=given)


def test_listed_sizes_reach_the_range():
    given = [each(a[i], "=")]
    assert prove(a[2] + over(a[i]), 0, given=given, sizes={n: [2, 3]})
    with pytest.raises(FalseStatement):
        prove(a[2] + over(a[i]), 0, given=given, sizes={n: [1, 2]})


def test_the_line_of_an_identity_shows_its_conditions():
    covers = prove(a[l], 0, given=[each(a[i], "=", 2)]).covers
    assert covers.endswith(r"with $2 \le l \le n$; given $a_{i} = 0$ for $2 \le i \le n$")
    assert "c > 0" in prove(define("L", abs(c)), t, given=equal((c, t))).covers
    assert "no denominator is 0" in prove(s / t, 1, given=equal((s, r), (t, r))).covers


@pytest.mark.parametrize("given", list(permutations(equal((r, 2 * s), (s, t + 1), (t, 3)))))
def test_a_chain_of_values_works_in_any_order(given):
    assert prove(r + t, 11, given=given)
    with pytest.raises(FalseStatement, match=r"\$r = 8\$, \$s = 4\$, \$t = 3\$"):
        prove(r + t, 12, given=given)


@pytest.mark.parametrize(
    ("lhs", "rhs", "given"),
    [
        (abs(t), c, equal((c, t))),
        (K[l, l], K[1, 1] + x[l], [each(x[i], "=")]),
        (over(a[i], last=n + m), over(a[i], n + 1, n + m), [each(a[i], "=")]),
        (
            inner(vector("w"), phi(t)) ** 2,
            abs(K[1, 1]) ** 2,
            equal((vector("w"), phi(t)), (t, x[1])),
        ),
    ],
)
def test_no_witness_breaks_a_hypothesis(lhs, rhs, given):
    try:
        prove(lhs, rhs, given=given)
    except ValueError as error:
        assert isinstance(error, Undecided)


@pytest.mark.parametrize(
    ("lhs", "given", "message"),
    [
        (s - t, equal((s, t + 1), (t, s + 1)), "own value"),
        (x[1], [each(x[i], "=", bound=K[i, i])], "own value"),
        (t, equal((t, 0), (t, 1)), "two values"),
        (a[1], [each(a[i], "="), each(a[i], "=", 1, m, 1)], "two values"),
        (c + 1, equal((c, -1)), "contradict"),
        (c + t**2, equal((c, -(t**2))), "contradict"),
        (c, equal((sp.Symbol("c"), 0)), "Two different things"),
        (t, [t == 0], "False as typed"),
    ],
)
def test_values_that_cannot_be_put_in_are_refused(lhs, given, message):
    with pytest.raises(ValueError, match=message):
        prove(lhs, 0, given=given)


@pytest.mark.parametrize("limits", [(i, n), (1, 1, n), (i, 1, i), UPPER[::-1]])
def test_a_malformed_range_is_refused(limits):
    with pytest.raises(ValueError, match="`each`"):
        relation(A[i, j], "=", 0, each=limits)


def test_a_derivative_is_by_a_coefficient_that_the_sum_holds():
    shifted = derivative(over(a[i + 1] ** 2, 0, n - 1), a[l])
    assert r"1 \le l \le n" in prove(shifted, 2 * a[l]).covers
    with pytest.raises(Undecided, match="agree"):
        refute(derivative(Sum(a[j], (j, 1, i), (i, 1, n)), a[l]), n - l + 1)


# certify

ALL_A = each(a[i], ">=")


@pytest.mark.parametrize(
    ("e", "options"),
    [
        (a[n + 1], {"given": [ALL_A]}),
        (a[l / 2], {"given": [ALL_A]}),
        (a[l], {"given": [each(a[i], ">=", n + 1, n)]}),
        (a[l], {"given": [each(a[i], ">=", 1, l - 1)]}),
        (a[l], {"given": [ALL_A, l > n]}),
        (a[l], {"given": [ALL_A], "when": [l > n]}),
        (a[l], {"given": [ALL_A], "each": (l, 1, m)}),
        (a[m] + over(b[i] ** 2, 1, m), {"given": [ALL_A]}),
        (a[l] * b[l], {"given": [ALL_A, each(b[i], ">=", n + 1, n + m)]}),
        (a[l] * b[j], {"given": [each(a[i], ">=", 1, j - 1), each(b[i], ">=", 1, l - 1)]}),
        (over(A[i, l]), {"given": [relation(A[i, j], ">=", 0, each=UPPER)]}),
        (Sum(A[i, j], *SQUARE), {"given": [relation(A[i, j], ">=", 0, each=UPPER)]}),
        (t, {"given": [each(t, ">=", 2)]}),
        (t, {"given": [relation(over(t**2, 2), "=", 0)]}),
    ],
)
def test_a_sign_is_not_used_beyond_its_range(e, options):
    with pytest.raises(Undecided):
        certify(e, ">=", 0, **options)


@pytest.mark.parametrize(
    ("e", "options"),
    [
        (a[1] * a[n], {"given": [ALL_A]}),
        (over(a[i + 1], 0, n - 1), {"given": [ALL_A]}),
        (over(a[i], 2, n + 1), {"given": [each(a[i + 1], ">=")]}),
        (over(a[i], 1, m), {"given": [ALL_A, m <= n]}),
        (over(terms(n, -i) * a[i]), {"given": [ALL_A]}),
        (Sum(a[i] * a[j], *UPPER), {"given": [ALL_A]}),
        (
            Sum(A[j, i], (j, 1, i - 1), (i, 1, n)),
            {"given": [relation(A[i, j], ">=", 0, each=UPPER)]},
        ),
        (over(a[i]), {"given": [ALL_A], "by": [a[1], over(a[i], 2)]}),
        (over(a[i]), {"given": [ALL_A, each(a[i], "<", n + 1, n + m)]}),
    ],
)
def test_a_sign_is_used_inside_its_range_with_no_side_condition(e, options):
    assert "with" not in certify(e, ">=", 0, **options).covers


def test_a_narrow_conclusion_says_so_and_stays_narrow():
    narrow = certify(a[i] ** 3, ">=", 0, given=[each(a[i], ">=", 2)], each=(i, 2, n))
    assert r"with $2 \le i \le n$; given" in narrow.covers
    with pytest.raises(Undecided):
        certify(over(a[i] ** 3), ">=", 0, using=[narrow])


@pytest.mark.parametrize(
    "options",
    [
        {"given": [t >= 1, t <= 0]},
        {"given": [r > s, s > t, t > r]},
        {"given": [t >= 1], "when": [2 * t < 1]},
        {"given": [s >= t, t >= s, sp.Ne(s, t)]},
        {"given": [relation(t**2, "<", 0)]},
        {"given": [relation(c, "<=", 0)]},
        {"given": [c <= 0]},
        {"given": [n > m, n < m + 1]},
        {"given": [ALL_A, relation(a[n], "<", 0)]},
        {"given": [ALL_A, each(a[i], "<", 1, m)]},
        {"given": [each(a[i], ">=", 1, n + 1), each(a[i + 1], "<")]},
        {"given": [each(a[i], ">=", bound=1), relation(over(a[i]), "=", 0)]},
        {"given": [relation(0, "<=", a[i], "<=", t, each=(i, 1, n)), t < 0]},
        {"given": [relation(over(a[i]), "=", 1), relation(Sum(a[j], (j, 1, n)), "=", 2)]},
        {"given": [relation(vector("w"), "=", 0), relation(norm2(vector("w")), "=", 1)]},
        {"given": [each(a[i], ">", 1, n + 2), each(a[i + 1], "<", 2, n + 3)]},
        {"each": (i, n + 1, n)},
        {"each": (i, 1, n), "when": [i > n]},
    ],
)
def test_hypotheses_that_cannot_hold_are_refused(options):
    with pytest.raises(ValueError, match="contradict"):
        certify(b[i] ** 2, ">=", 0, **options)


def test_a_contradiction_that_the_certificate_reveals_is_refused():
    with pytest.raises(ValueError, match="contradict"):
        certify(
            -1, ">=", 0, by=[t * (t - 2), 3 - t**2, t - 2, t - 2], given=[t > 0, t >= 2, t**2 <= 3]
        )


def test_a_named_size_is_passed_on():
    plane = certify(s**2 + t**2, ">=", 2 * s * t, by=[(s - t) ** 2], sizes="$d = 2$")
    assert certify(2 * s * t, "<=", s**2 + t**2, using=[plane]).covers == "for $d = 2$"
    assert together(certify(t**2, ">=", 0, sizes="none"), plane).scope == "these sizes"


def test_results_for_indices_in_separate_ranges_do_not_join():
    low = certify(a[l], ">=", 0, given=[ALL_A])
    high = certify(b[l], ">=", 0, given=[each(b[i], ">=", n + 1, n + m)])
    with pytest.raises(ValueError, match="contradict"):
        together(low, high)
    with pytest.raises(ValueError, match="contradict"):
        certify(a[l] + b[l], ">=", 0, using=[low, high])
