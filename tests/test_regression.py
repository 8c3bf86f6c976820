import re
import warnings
from itertools import product

import mpmath as mp
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist
from sklearn import kernel_ridge
from sklearn.linear_model import Ridge

from kernel_lib import (
    RBF,
    Custom,
    Exp,
    KernelRidge,
    KernelWarning,
    Linear,
    Normalized,
    Polynomial,
    Sigmoid,
)
from tests.exact import exact_gram

pytestmark = pytest.mark.filterwarnings("error")
KERNELS = [
    RBF(1.5),
    Linear(),
    Polynomial(3, 0.5),
    RBF() + Linear(),
    2 * Linear() + Normalized(Polynomial(2, 1.0)) * Linear(),
    Custom(np.dot),
]


def problem(n=40, d=3, seed=0):
    """Inputs on a binary grid, so that shifting and scaling them is exact."""
    random = np.random.default_rng(seed)
    X, new = np.split(np.round(64 * random.normal(size=(n + 5, d))) / 64, [n])
    return X, np.sin(X[:, 0]) + 2 + 0.1 * random.normal(size=n), new


def exact_fit(kernel, X, y, lam, intercept, weights=None):
    """The fitted values at 300 digits, with λ = 0 as a limit."""
    n = len(X)
    with mp.workdps(300):
        K = mp.matrix(exact_gram(kernel, X).tolist())
        A = mp.ones(n + 1) if intercept else mp.eye(n + 1)
        ridge = mp.diag(list(1 / weights)) if weights is not None else mp.eye(n)
        A[:n, :n], A[n, n] = K + mp.mpf(lam or 1e-120) * ridge, int(not intercept)
        solution = mp.lu_solve(A, [*y, 0])
        return np.array([float(f + solution[n]) for f in K * solution[:n, 0]])


@pytest.mark.parametrize("kernel", KERNELS, ids=repr)
@pytest.mark.parametrize("n", [6, 250])
def test_agrees_with_scikit_learn(kernel, n):
    X, y, new = problem(n)
    X[1] = X[0]
    ours = KernelRidge(kernel, lam=0.3, fit_intercept=False).fit(X, y)
    peer = kernel_ridge.KernelRidge(alpha=0.3, kernel="precomputed").fit(kernel(X), y)
    assert_allclose(ours.dual_coef_, peer.dual_coef_, atol=1e-9, strict=True)
    assert_allclose(ours.predict(new), peer.predict(kernel(new, X)), atol=1e-9, strict=True)
    assert ours.intercept_ == 0


@pytest.mark.parametrize("kernel", KERNELS, ids=repr)
def test_the_intercept_meets_the_optimality_conditions(kernel):
    X, y, new = problem()
    X[1] = X[0]
    model = KernelRidge(kernel, lam=0.3, fit_intercept=True).fit(X, y)
    alpha, b = model.dual_coef_, model.intercept_
    assert_allclose(kernel(X) @ alpha + 0.3 * alpha + b, y, atol=1e-9)
    assert abs(alpha.sum()) < 1e-10
    assert_allclose(model.predict(new), kernel(new, X) @ alpha + b, atol=1e-9)


@pytest.mark.parametrize("kernel", KERNELS, ids=repr)
@pytest.mark.parametrize("scale", [1e-150, 1e150])
def test_row_order_and_the_units_of_y_change_nothing(kernel, scale):
    X, y, new = problem()
    model = KernelRidge(kernel, lam=0.1, fit_intercept=True)
    f, order = model.fit(X, y).predict(new), np.random.default_rng(1).permutation(len(X))
    both = model.fit(X[order], np.column_stack([y * scale, 1e6 - y])[order]).predict(new)
    assert_allclose(both, np.column_stack([f * scale, 1e6 - f]), rtol=1e-9)


@pytest.mark.parametrize("kernel", [RBF(), Linear(), 3 * Polynomial(1, 2.0)], ids=repr)
@pytest.mark.parametrize("offset", [1.76e9, 1e13])
def test_a_shift_of_the_inputs_changes_only_the_intercept(kernel, offset):
    X, y, new = problem()
    model = KernelRidge(kernel, lam=0.1, fit_intercept=True)
    f = model.fit(X, y).predict(new)
    assert_allclose(model.fit(X + offset, y).predict(new + offset), f, atol=1e-10)


@pytest.mark.parametrize("scale", [1e-150, 1e150])
def test_a_rescaled_problem_gives_the_same_fit(scale):
    X, y, new = problem()
    line = KernelRidge(Linear(), lam=2 * scale**2, fit_intercept=True).fit(X * scale, y)
    assert_allclose(line.predict(new * scale), Ridge(alpha=2).fit(X, y).predict(new))
    curve = KernelRidge(scale * RBF(scale), lam=scale, fit_intercept=False).fit(X * scale, y)
    peer = kernel_ridge.KernelRidge(kernel="rbf", gamma=0.5).fit(X, y)
    assert_allclose(curve.predict(new * scale), peer.predict(new))


@pytest.mark.parametrize("kernel", [RBF(), Polynomial(2, 1.0)], ids=repr)
@pytest.mark.parametrize("lam", [0, 1e-300, 1e-14])
def test_a_repeated_input_is_fitted_to_its_mean(kernel, lam):
    X = [[0], [1], [2], [2]]
    assert_allclose(KernelRidge(kernel, lam).fit(X, [1, -1, 2, 4]).predict(X), [1, -1, 3, 3])


@pytest.mark.parametrize("kernel", [Linear(), Polynomial(2, 1.0), Custom(np.dot)], ids=repr)
def test_a_singular_gram_matrix_gives_the_pseudo_inverse(kernel):
    X, y, new = problem(d=2)
    X, new = np.column_stack([X, 3 * X[:, 0]]), np.column_stack([new, new[:, 1]])
    alpha = np.linalg.pinv(kernel(X), rcond=1e-10) @ y
    model = KernelRidge(kernel, lam=0, fit_intercept=False).fit(X, y)
    assert_allclose(model.dual_coef_, alpha, atol=1e-10)
    assert_allclose(model.predict(new), kernel(new, X) @ alpha, atol=1e-9)


@pytest.mark.parametrize(("kernel", "intercept"), [(Polynomial(1, 1.0), False), (Linear(), True)])
def test_longley_matches_the_certified_fit(reference_data, kernel, intercept):
    table = reference_data("longley")
    X, y = table[:, :-1], table[:, -1]
    slopes = [15.0618722713733, -0.035819179292591, -2.02022980381683]  # NIST StRD
    slopes += [-1.03322686717359, -0.0511041056535807, 1829.15146461355]
    model = KernelRidge(kernel, lam=0, fit_intercept=intercept).fit(X, y)
    assert_allclose(model.predict(X), X @ slopes - 3482258.63459582, rtol=0, atol=1e-6)


@pytest.mark.parametrize("kernel", KERNELS, ids=repr)
def test_a_constant_costs_nothing_with_an_intercept(kernel):
    model = KernelRidge(kernel, fit_intercept=True).fit([[0], [1], [2], [3]], [350] * 4)
    assert_allclose(model.predict([[1.5], [50]]), 350, rtol=1e-14)


@pytest.mark.parametrize(
    ("distort", "floor"),
    [
        (lambda X: X + 2000, 30),
        (lambda X: X + 2**30, 12),
        (lambda X: X * 2.0**40, 23),
        (lambda X: X * [2.0**-20, 2.0**20], 20),
        (lambda X: np.vstack([X[1:], X[-1] + 2.0**-30]), 22),
    ],
    ids=["years", "timestamps", "huge", "mixed units", "near twins"],
)
def test_each_fit_is_right_or_says_so_and_many_are_right_and_quiet(distort, floor):
    X, y, _ = problem(n=12, d=2)
    X, quiet = distort(X), 0
    for kernel, lam, intercept in product(KERNELS, [0, 1e-12, 1.0], [False, True]):
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The Gram matrix")
            try:
                fitted = KernelRidge(kernel, lam, intercept).fit(X, y).predict(X)
            except (KernelWarning, ValueError) as complaint:
                assert re.search("unreliable|worse than a constant", str(complaint))
                continue
        assert_allclose(fitted, exact_fit(kernel, X, y, lam, intercept), atol=1e-4, rtol=0)
        quiet += 1
    assert quiet >= floor  # of 36


@pytest.mark.parametrize("intercept", [False, True])
@pytest.mark.parametrize(
    ("kernel", "stretch", "lam"),
    [
        (RBF(1.5), 1, 1.0),
        (Exp(Linear()), 8, 1.0),
        (Linear(), 1e9, 0.0),
        (Polynomial(3), 1e3, 1e-6),
        (RBF(2.0) * Polynomial(4), 1e3, 1.0),
        (Custom(np.dot), 1e8, 1.0),
        (Custom(np.dot), 1e9, 0.0),
    ],
    ids=repr,
)
@pytest.mark.parametrize("heavy", [[], [3], [3, 4, 5, 6, 7]], ids=len)
def test_one_long_row_or_a_few_heavy_ones_spoil_no_other(kernel, stretch, lam, intercept, heavy):
    X, y, _ = problem(n=12, d=2)
    X[0], weights = [0.6 * stretch, 0.8 * stretch], np.ones(12)
    weights[heavy] = 1e16
    model = KernelRidge(kernel, lam, intercept).fit(X, y, weights)
    assert_allclose(model.predict(X), exact_fit(kernel, X, y, lam, intercept, weights), atol=1e-5)


def test_a_quintic_in_calendar_years_says_that_rounding_hid_a_direction():
    X, y = np.arange(1990.0, 2010)[:, None], problem(20)[1]
    with pytest.warns(KernelWarning, match="unreliable"):
        KernelRidge(Polynomial(5), 0).fit(X, y)


@pytest.mark.parametrize("kernel", [(Linear() + 1) ** 3, (2 * Linear() + 3) ** 3], ids=repr)
def test_a_cubic_built_by_the_operators_is_as_accurate(kernel):
    X, y = np.arange(1990.0, 2010)[:, None], problem(20)[1]
    cubic = np.polynomial.Polynomial.fit(X[:, 0], y, 3)
    assert_allclose(KernelRidge(kernel, 0).fit(X, y).predict(X), cubic(X[:, 0]), atol=1e-6)


def test_a_cubic_in_calendar_years_is_right_without_a_warning():
    X, y = np.arange(1990.0, 2010)[:, None], problem(20)[1]
    cubic = np.polynomial.Polynomial.fit(X[:, 0], y, 3)
    assert_allclose(KernelRidge(Polynomial(3), 0).fit(X, y).predict(X), cubic(X[:, 0]), atol=1e-6)


def test_interpolation_warns_only_when_rounding_spoils_it():
    X, y = np.linspace(0, 1, 60)[:, None], problem(60)[1]
    assert_allclose(KernelRidge(RBF(0.3), 0).fit(X[::6], y[::6]).predict(X[::6]), y[::6], atol=1e-7)
    with pytest.warns(KernelWarning, match="unreliable.*larger lam"):
        KernelRidge(RBF(0.3), 0).fit(X, y)


def test_a_tiny_penalty_is_not_spoilt_by_the_coarser_distances_of_a_large_job():
    X, y, _ = problem(450, d=2)
    X = 0.3 * X + 29 * np.sign(X)  # four tight groups, each far from the mean
    K = np.exp(-cdist(X, X, "sqeuclidean") / 2)
    expected = y - 1e-8 * np.linalg.solve(K + 1e-8 * np.eye(450), y)
    assert_allclose(KernelRidge(RBF(), 1e-8, False).fit(X, y).predict(X), expected, atol=1e-5)


def test_an_indefinite_kernel_needs_permission():
    X, y, _ = problem()
    for kernel in (Sigmoid(), Custom(lambda x, z: np.tanh(x @ z))):
        with pytest.raises(ValueError, match="allow_indefinite"):
            KernelRidge(kernel, lam=0.1).fit(X, y)
    model = KernelRidge(Sigmoid(), 0.1, False, allow_indefinite=True).fit(X, y)
    assert_allclose(model.dual_coef_, np.linalg.solve(Sigmoid()(X) + 0.1 * np.eye(40), y))


def test_a_small_column_that_rounding_hides_from_a_users_kernel_is_warned_of():
    random = np.random.default_rng(0)
    price, rate = random.lognormal(18, 1, 200), random.random(200)
    with pytest.warns(KernelWarning, match="unreliable") as caught:
        KernelRidge(Custom(np.dot)).fit(np.c_[price, rate], 10 * rate)
    assert caught[0].filename == __file__


def test_too_many_rows_are_refused_unless_no_gram_matrix_is_needed():
    X, y, new = problem(n=50_000)
    with pytest.raises(ValueError, match=r"40 GB.*max_rows=10000.*SVR"):
        KernelRidge().fit(X, y)
    peer = Ridge().fit(X, y)
    assert_allclose(KernelRidge(Linear()).fit(X, y).predict(new), peer.predict(new))


@pytest.mark.parametrize("lam", [-1, np.nan, np.inf, "1"])
def test_a_bad_penalty_is_refused(lam):
    with pytest.raises(ValueError, match="lam must"):
        KernelRidge(lam=lam).fit([[0], [1]], [0, 1])


@pytest.mark.parametrize("verbose", [False, True])
def test_verbose_shows_a_bar(capsys, verbose):
    KernelRidge(verbose=verbose).fit(*problem()[:2])
    assert ("40/40" in capsys.readouterr().err) == verbose
