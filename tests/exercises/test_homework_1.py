"""Homework 1's judges, on answers written as students write them and apart from the judges' own."""

import functools
import itertools
import math
import re
import sys
import tracemalloc
from fractions import Fraction

import numpy as np
import pytest
import sympy as sp
from scipy.special import comb, factorial

from kernel_lib import feature_maps
from kernel_lib.exercises import check

both = pytest.mark.parametrize("id", ["HW1-a", "HW1-b"])


def each(table):
    return pytest.mark.parametrize("name", table)


def indices(d, order):
    return [
        np.bincount(np.array(picks, int), minlength=d)
        for j in range(order + 1)
        for picks in itertools.combinations_with_replacement(range(d), j)
    ]


def weighted(weight):
    return lambda x, s, N: np.array([np.prod(x**nu) * weight(nu, s) for nu in indices(len(x), N)])


def usual(nu, s):
    return 1 / (s ** nu.sum() * math.sqrt(factorial(nu).prod()))


psi = weighted(usual)


def psi_1d(x, s, N):
    return [(x / s) ** j / math.sqrt(math.factorial(j)) for j in range(N + 1)]


def answer(id, psi):
    """ψ for HW1-a, and the φ made from it for HW1-b."""
    if id == "HW1-a":
        return psi
    return lambda x, s, N: np.exp(-(x @ x) / (2 * s**2)) * np.asarray(psi(x, s, N))


phi = answer("HW1-b", psi)


def rotated(u):
    return np.linalg.qr(np.random.default_rng(0).normal(size=(len(u), len(u))))[0] @ u


def tensor_powers(x, s, N, divisor=lambda j: math.sqrt(math.factorial(j))):
    powers = [functools.reduce(np.kron, [x / s] * j, np.ones(1)) for j in range(N + 1)]
    return np.concatenate([power / divisor(j) for j, power in enumerate(powers)])


def uncancelled(nu, s):
    j = nu.sum()
    return math.sqrt(factorial(j) / factorial(nu).prod()) / math.sqrt(s ** (2 * j) * factorial(j))


def product_of_1d(x, s, N, one=psi_1d):
    return functools.reduce(np.kron, [np.array(one(xi, s, N)) for xi in x])


EXACT = {
    "usual": psi,
    "another ordering": lambda *a: psi(*a)[::-1],
    "sign flips": lambda *a: [(-1) ** i * f for i, f in enumerate(psi(*a))],
    "features rotated across degrees": lambda *a: rotated(psi(*a)),
    "input rotated": lambda x, s, N: psi(rotated(x), s, N),
    "uncancelled": weighted(uncancelled),
    "tensor powers": tensor_powers,
    "padded": lambda *a: [*psi(*a), 0],
    "split in two": lambda *a: np.repeat(psi(*a), 2) / math.sqrt(2),
}
WITH_MORE = {
    "each power up to N": product_of_1d,
    "a further order": lambda x, s, N: psi(x, s, N + 1),
    "a further order, rotated": lambda x, s, N: rotated(psi(x, s, N + 1)),
}


@both
@each(EXACT)
def test_any_form_of_the_right_kernel_is_correct(id, name):
    verdict = check(id, answer(id, EXACT[name]))
    assert (verdict.status, verdict.message) == ("correct", "")


@both
@each(WITH_MORE)
def test_further_terms_of_the_series_are_correct_with_a_remark(id, name):
    verdict = check(id, answer(id, WITH_MORE[name]))
    assert verdict.status == "correct"
    assert "higher degree" in verdict.message


def test_the_library_is_correct():
    assert check("HW1-b", lambda x, s, N: feature_maps.rbf_features([x], s, N))


def with_math(x, s, N):
    front = math.exp(-sum(xi * xi for xi in x) / (2 * s * s))
    return tuple(
        front * math.prod(psi_1d(x[i], s, N)[n] for i, n in enumerate(nu))
        for nu in indices(len(x), N)
    )


def sympy_psi(x, s, N):
    return sp.Matrix(
        [
            sp.prod((x[i] / s) ** int(n) / sp.sqrt(sp.factorial(n)) for i, n in enumerate(nu))
            for nu in indices(len(x), N)
        ]
    )


def with_sympy(squared_norm):
    return lambda x, s, N: sp.exp(-squared_norm(x) / (2 * s**2)) * sympy_psi(x, s, N)


def by_differentiating(x, s, N):
    features = []
    for monomial in sorted(sp.itermonomials(list(x), N), key=str):
        nu = sp.Poly(monomial, *x).monoms()[0]
        root = sp.sqrt(sp.diff(monomial, *zip(x, nu, strict=True)))
        features.append(sp.exp(-x.dot(x) / (2 * s**2)) * monomial / (s ** sum(nu) * root))
    return features


def in_place(x, s, N):
    x /= s
    return phi(x, 1, N)


HABITS = {
    "math": with_math,
    "row": lambda *a: phi(*a)[None, :],
    "column": lambda *a: phi(*a)[:, None],
    "generator": lambda *a: (f for f in phi(*a)),
    "grouped in lists": lambda *a: [[phi(*a)[0]], list(phi(*a)[1:])],
    "changes x": in_place,
    "Fraction": lambda x, s, N: with_math([Fraction(xi) for xi in x], Fraction(s), N),
    "list": lambda x, s, N: with_math((x + [0.0])[:-1], s, N),
    "x.dot": with_sympy(lambda x: x.dot(x)),
    "sp.Matrix(x)": with_sympy(lambda x: sp.Matrix(x).norm() ** 2),
    "sp.Rational": with_sympy(lambda x: sum(sp.Rational(xi) ** 2 for xi in x)),
    "x.norm": with_sympy(lambda x: x.norm() ** 2),
    "x.T * x, which NumPy would misread": with_sympy(lambda x: (x.T * x)[0]),
    "x @ x, then a SymPy method": with_sympy(lambda x: (x @ x).expand()),
    "SymPy row": lambda *a: with_sympy(lambda x: x.dot(x))(*a).T,
    "needs symbols": by_differentiating,
}


@each(HABITS)
def test_numpy_math_and_sympy_habits_all_work(name):
    verdict = check("HW1-b", HABITS[name])
    assert verdict.status == "correct", verdict


SLIPS = {
    "no root": (weighted(lambda nu, s: 1 / (s ** nu.sum() * factorial(nu).prod())), "squared"),
    "|ν|! for ν!": (
        weighted(lambda nu, s: 1 / (s ** nu.sum() * math.sqrt(factorial(nu.sum())))),
        "mixed monomials weigh too little",
    ),
    "no cross terms": (
        lambda x, s, N: [1] + [f for xi in x for f in psi_1d(xi, s, N)[1:]],
        "mixes two coordinates",
    ),
    "σ to twice the power": (weighted(lambda nu, s: usual(nu, s) / s ** nu.sum()), "power of σ"),
    "2σ²": (weighted(lambda nu, s: usual(nu, s) / 2 ** (nu.sum() / 2)), "what became of the 2"),
    "no constant": (lambda *a: psi(*a)[1:], "At x = 0"),
    "one degree short": (lambda x, s, N: psi(x, s, N - 1), "one degree short"),
    "no σ": (lambda x, s, N: psi(x, 1, N), "only when σ = 1"),
    "only the length": (lambda x, s, N: psi_1d(math.hypot(*x), s, N), "only the length"),
    "loses signs": (lambda *a: abs(psi(*a)), "keep their signs"),
    "no j!": (lambda *a: tensor_powers(*a, divisor=lambda j: 1), "equal weights"),
    "top degree only": (
        lambda x, s, N: [
            np.prod(x**nu) * usual(nu, s) for nu in indices(len(x), N) if sum(nu) == N
        ],
        "only the highest",
    ),
    "σ once": (lambda x, s, N: psi(x, 1, N) / s, "the same σ"),
    "whole coefficient": (weighted(lambda nu, s: usual(nu, s) ** 2), "whole coefficient"),
    "no product": (
        lambda x, s, N: np.ravel(
            [(x / s) ** nu / factorial(nu) ** 0.5 for nu in indices(len(x), N)]
        ),
        "np.prod missing",
    ),
}


@both
@each(SLIPS)
@pytest.mark.parametrize("dress", [np.asarray, rotated], ids=["plain", "rotated"])
def test_each_slip_gets_its_own_diagnosis_and_no_other(id, name, dress):
    verdict = check(id, answer(id, lambda *a: dress(SLIPS[name][0](*a))))
    assert verdict.status == "wrong"
    assert [other for other, (_, words) in SLIPS.items() if words in verdict.message] == [name]


@both
def test_a_slip_is_recognised_in_other_forms(id):
    def no_root(x, s, N):
        return [(x / s) ** j / math.factorial(j) for j in range(N + 1)]

    for wrong, words in [
        (lambda *a: product_of_1d(*a, one=no_root), "squared"),
        (lambda *a: tensor_powers(*a, divisor=math.factorial), "squared"),
        (lambda x, s, N: [psi_1d(xi, s, N) for xi in x], "mixes two coordinates"),
    ]:
        assert words in check(id, answer(id, wrong)).message


def test_a_slip_is_recognised_in_sympy():
    assert "twice too fast" in check("HW1-b", with_sympy(lambda x: 2 * (x.T * x)[0])).message


@pytest.mark.parametrize(
    ("id", "given", "words"),
    [
        ("HW1-b", psi, "features ψ"),
        ("HW1-a", phi, "keep them for HW1-b"),
        ("HW1-b", lambda x, s, N: np.exp(-(x @ x) / s**2) * psi(x, s, N), "only its own"),
        ("HW1-b", lambda *a: phi(*a) / np.linalg.norm(phi(*a)), "rescaled"),
        ("HW1-b", lambda x, s, N: np.exp(-(x @ x) / 2) * psi(x, s, N), "factor in front"),
        ("HW1-b", lambda x, s, N: np.exp(-((x @ x) ** 0.5) / 2 / s**2) * psi(x, s, N), "square"),
        ("HW1-b", lambda x, s, N: np.exp(-x @ x / 2 * s**2) * psi(x, s, N), "Python reads"),
        ("HW1-b", lambda x, s, N: phi(x - 1, s, N), "series about 0"),
    ],
)
def test_the_factor_in_front(id, given, words):
    verdict = check(id, given)
    assert verdict.status == "wrong"
    assert words in verdict.message


def spoilt(degree, factor):
    return weighted(lambda nu, s: usual(nu, s) * (factor if nu[0] == nu.sum() == degree else 1))


@both
@pytest.mark.parametrize(
    ("degree", "factor"), [(0, 1 + 1e-6), (1, 2), (2, 1 - 1e-6), (3, 1 + 1e-6), (6, 1 + 1e-6)]
)
@pytest.mark.parametrize("further", [0, 1])
def test_one_wrong_weight_is_located_however_slight(id, degree, factor, further):
    verdict = check(id, answer(id, lambda x, s, N: spoilt(degree, factor)(x, s, N + further)))
    assert verdict.status == "wrong"
    assert f"lowest wrong degree is {degree}." in verdict.message


@both
def test_the_input_shown_really_fails(id):
    given = answer(id, spoilt(2, 3))
    pattern = r"x = \[(.*?)\], z = \[(.*?)\], sigma = (.*?), order = (\d+), .* (\S+), .* (\S+)\. "
    *points, s, N, got, wanted = re.search(pattern, check(id, given).message).groups()
    (x, z), s, N = (np.array(p.split(","), float) for p in points), float(s), int(N)
    right = answer(id, psi)
    assert float(got) == pytest.approx(given(x, s, N) @ given(z, s, N), rel=1e-5)
    assert float(wanted) == pytest.approx(right(x, s, N) @ right(z, s, N), rel=1e-5)
    assert float(got) != pytest.approx(float(wanted), rel=1e-3)


def endless(x, s, N):
    yield from itertools.repeat(1.0)


SHUFFLER = np.random.default_rng(0)
WRONG = {
    "ignores order": (lambda x, s, N: psi(x, s, 3), "same for order = 1"),
    "ignores order, generously": (lambda x, s, N: psi(x, s, 12), "same for order = 1"),
    "stops at 4": (lambda x, s, N: psi(x, s, min(N, 4)), "degree is 5"),
    "stops at 8": (lambda x, s, N: psi(x, s, min(N, 8)), "degree is 9"),
    "two coordinates only": (lambda x, s, N: psi(x[:2], s, N), "degree is 1"),
    "one σ only": (lambda x, s, N: psi(x, 1.5, N), "degree is 1"),
    "wrong where a coordinate is 0": (lambda x, s, N: psi(x + (x == 0), s, N), "degree is 0"),
    "wrong at order 0": (lambda x, s, N: psi(x, s, N) if N else [0], "degree is 0"),
    "clips far points": (lambda x, s, N: psi(np.clip(x, -3 * s, 3 * s), s, N), "No single term"),
    "a stray term": (lambda x, s, N: [*psi(x, s, N), 9 * x[0] ** (N + 1)], "No single term"),
    "single precision": (lambda *a: psi(*a).astype(np.float32), "single precision"),
    "drops zeros": (lambda *a: [f for f in psi(*a) if f != 0], "same places for every x"),
    "random": (lambda *a: SHUFFLER.permutation(psi(*a)), "different features"),
    "NaN at 0": (lambda x, s, N: psi(x * x / x, s, N), "NaN"),
    "complex": (lambda *a: psi(*a) * 1j, "complex"),
    "raises": (lambda x, s, N: psi(x[[0, 1]], s, N + [0][len(x) - 2]), "IndexError"),
    "huge": (lambda *a: psi(*a) * 1e200, "far too large"),
}


@both
@each(WRONG)
@pytest.mark.filterwarnings("error")
def test_other_wrong_answers_are_told_why(id, name):
    given, words = WRONG[name]
    verdict = check(id, answer(id, given))
    assert verdict.status == "wrong"
    assert words in verdict.message


@both
def test_what_is_no_feature_map(id):
    assert "without end" in check(id, endless).message
    assert "without calling it" in check(id, [1.0, 2.0]).message
    assert "return statement" in check(id, lambda x, s, N: None).message
    assert "TypeError" in check(id, lambda x, z, s, N: [1]).message


def test_symbols_do_not_excuse_a_fault_at_zero():
    def special(x, s, N):
        return sympy_psi(x, s, N) * (0 if any(xi == 0 for xi in x) else 1)

    assert check("HW1-a", special).status == "wrong"


def test_the_error_shown_is_the_students_and_not_our_choice_of_type():
    def typo(x, s, N):
        length = x.norm()
        return sp.epx(-length)

    assert "epx" in check("HW1-b", typo).message


@pytest.mark.parametrize("id", ["HW1-w", "HW1-a", "HW1-b", "HW1-c"])
def test_stubs_are_not_attempted(id):
    def stub(*_):
        return ...

    for given in stub, lambda *_: [1, ...], lambda *_: np.exp(-1.0) * stub():
        assert check(id, given).status == "not attempted"


def taylor_series(x, s, N):
    series = sp.exp(x / s).series(x, 0, N + 1).removeO()
    return [series.coeff(x, j) * x**j * sp.sqrt(sp.factorial(j)) for j in range(N + 1)]


@pytest.mark.parametrize(
    "given",
    [
        psi_1d,
        psi,
        sympy_psi,
        taylor_series,
        lambda x, s, N: (x / s) ** np.arange(N + 1) / np.sqrt(factorial(np.arange(N + 1))),
        lambda x, s, N: psi_1d(x[0], s, N + 1),
    ],
)
def test_the_warm_up_takes_a_number_or_a_vector(given):
    assert check("HW1-w", given).status == "correct"


@each(["no root", "σ to twice the power", "2σ²", "no constant", "one degree short", "no σ"])
def test_the_warm_up_names_its_slips(name):
    wrong, words = SLIPS[name]
    assert words in check("HW1-w", lambda x, s, N: wrong(np.array([x]), s, N)).message


d, N, j, order = sp.symbols("d N j order")


@pytest.mark.parametrize(
    "given",
    [
        lambda d, order: math.comb(d + order, order),
        lambda d, order: comb(d + order, d),
        lambda d, N: math.prod(range(d + 1, d + N + 1)) // math.factorial(N),
        lambda d, N: sp.simplify(sp.gamma(N + d + 1) / sp.gamma(N + 1) / sp.gamma(d + 1)),
        lambda d, order: sp.binomial(d + order, d),
        sp.binomial(N + d, N),
        sp.binomial(order + d, d),
        sp.binomial(sp.Symbol("N", integer=True) + d, d),
        sp.factorial(N + d) / (sp.factorial(N) * sp.factorial(d)),
        sp.Sum(sp.binomial(j + d - 1, j), (j, 0, N)),
    ],
)
def test_the_count_as_a_function_or_a_formula(given):
    assert check("HW1-c", given).status == "correct"


@pytest.mark.parametrize(
    "given",
    [
        lambda d, order: math.comb(N + d, d),
        lambda d, N: math.prod(order + i for i in range(1, d + 1)) / math.factorial(d),
    ],
)
def test_a_count_may_mix_the_two_names_of_the_order(given):
    verdict = check("HW1-c", given)
    assert verdict.status == "correct"
    assert "one name" in verdict.message


def one_by_one(d, N):
    return sum(one_by_one(d - 1, rest) for rest in range(N + 1)) if d else 1


@pytest.mark.parametrize(
    "given",
    [
        one_by_one,
        lambda d, N: len(indices(d, N)),
        lambda d, N: len(list(itertools.combinations_with_replacement(range(d + 1), N))),
        lambda d, N: sum(1 for _ in itertools.combinations(range(N + d), d)),
        lambda d, N: len(set(map(tuple, map(sorted, itertools.product(range(d + 1), repeat=N))))),
        lambda d, N: (np.indices([N + 1] * d).sum(axis=0) <= N).sum(),
    ],
)
def test_a_count_found_by_listing_is_refused(given):
    tracer = sys.gettrace()
    verdict = check("HW1-c", given)
    assert verdict.status == "wrong"
    assert "closed formula" in verdict.message
    assert sys.gettrace() is tracer and not tracemalloc.is_tracing()


@pytest.mark.parametrize(
    ("given", "words"),
    [
        (sp.binomial(N + d - 1, N), "exactly N"),
        (lambda d, N: comb(N + d - 1, d - 1), "exactly N"),
        ((N + 1) ** d, "their sum"),
        (sp.Sum(d**j, (j, 0, N)), "ordered products"),
        (lambda d, N: (d ** (N + 1) - 1) / (d - 1), "ordered products"),
        ((N + 1) * (N + 2) / 2, "d = 3 and order 2 your answer gives 6"),
        (lambda d, N: math.comb(d + N, d) if N else 0, "order 0"),
        (sp.binomial(j + d, d), "not j"),
        (10, "function of (d, order)"),
    ],
)
def test_wrong_counts(given, words):
    verdict = check("HW1-c", given)
    assert verdict.status == "wrong"
    assert words in verdict.message


def test_the_least_order_is_the_first_whose_features_are_good_enough():
    errors = [1 - np.sum(phi(np.array([1.8, -2.4]), 1.5, N) ** 2) for N in range(25)]
    least = next(N for N, error in enumerate(errors) if error <= 1e-6)
    assert [N for N in range(25) if check("HW1-d", N)] == [least]
    for N in range(least):
        assert f"{errors[N]:.3g}" in check("HW1-d", N).message
    assert "start at 0" in check("HW1-d", least + 1).message
    assert "bound" in check("HW1-d", least + 5).message
    assert "whole number" in check("HW1-d", least + 0.01).message
