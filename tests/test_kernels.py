import dataclasses
import pickle

import numpy as np
import pytest
import sympy as sp
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import pairwise

from kernel_lib import RBF, Custom, Exp, Linear, Normalized, Polynomial, Sigmoid


def squared_dot(x, z):
    return np.dot(x, z) ** 2


def dots(X, Z):
    return X @ Z.T


def rbf(X, Z, sigma):
    return pairwise.rbf_kernel(X, Z, gamma=1 / (2 * sigma**2))


def poly(X, Z, degree, c):
    return pairwise.polynomial_kernel(X, Z, degree=degree, gamma=1, coef0=c)


# Each kernel, beside the same matrix from scikit-learn.
KERNELS = {
    Linear(): pairwise.linear_kernel,
    Polynomial(3, 0.5): lambda X, Z: poly(X, Z, 3, 0.5),
    Polynomial(2, 0.0): lambda X, Z: poly(X, Z, 2, 0),
    RBF(1.7): lambda X, Z: rbf(X, Z, 1.7),
    Sigmoid(0.3, -0.2): lambda X, Z: pairwise.sigmoid_kernel(X, Z, gamma=0.3, coef0=-0.2),
    Custom(squared_dot): lambda X, Z: poly(X, Z, 2, 0),
    Normalized(Linear()): pairwise.cosine_similarity,
    Normalized(3 * RBF(2.0)): lambda X, Z: rbf(X, Z, 2.0),
    Custom(dots, vectorized=True): lambda X, Z: X @ Z.T,
    (Linear() + 0.5) ** 3: lambda X, Z: poly(X, Z, 3, 0.5),
    1 + (2 * RBF(2.0)) ** 2: lambda X, Z: 1 + 4 * rbf(X, Z, 2**0.5),
    Exp(RBF(1.5)): lambda X, Z: np.exp(rbf(X, Z, 1.5)),
    2.5 * RBF(0.8): lambda X, Z: 2.5 * rbf(X, Z, 0.8),
    RBF(1.5) + Linear(): lambda X, Z: rbf(X, Z, 1.5) + X @ Z.T,
    RBF(1.5) * Polynomial(2, 1.0): lambda X, Z: rbf(X, Z, 1.5) * poly(X, Z, 2, 1),
    (Linear() + 2 * RBF(3.0)) * Normalized(Polynomial(2, 0.0)): lambda X, Z: (
        (X @ Z.T + 2 * rbf(X, Z, 3.0)) * pairwise.cosine_similarity(X, Z) ** 2
    ),
}
every_kernel = pytest.mark.parametrize("kernel", KERNELS, ids=repr)


@every_kernel
@pytest.mark.parametrize("n", [1, 7, 220])  # large jobs take their distances from a product
def test_contract(kernel, n):
    random = np.random.default_rng(n)
    X, Z = random.normal(size=(n, 3)), random.normal(size=(n + 2, 3))
    before, K = X.copy(), kernel(X)
    close = {"rtol": 1e-11, "atol": 1e-12 * np.abs(K).max(), "strict": True}

    assert_allclose(K, KERNELS[kernel](X, X), **close)
    assert_allclose(kernel(X, Z), KERNELS[kernel](X, Z), **close)
    assert_allclose(K, K.T, **close)
    assert_allclose(kernel(Z, X), kernel(X, Z).T, **close)
    assert_allclose(kernel.diag(X), K.diagonal(), **close)
    assert_allclose(kernel(X[:1], X[:5]), K[:1, :5], **close)
    assert_array_equal(X, before)
    if kernel.is_psd:
        assert np.linalg.eigvalsh(K)[0] >= -1e-13 * n * K.max()


@every_kernel
def test_the_symbolic_formula_gives_the_same_numbers(kernel):
    x, z = sp.symbols("x:3", real=True), sp.symbols("z:3", real=True)
    a, b = np.random.default_rng(1).normal(size=(2, 3))
    value = kernel.expr(x, z).subs(dict(zip(x + z, [*a, *b], strict=True)))
    assert float(value) == pytest.approx(kernel([a], [b]).item(), rel=1e-12)


@every_kernel
@pytest.mark.parametrize("dtype", [np.uint8, np.int16, np.float16, np.float32, bool])
def test_narrow_types_are_widened_first(kernel, dtype):
    X = np.array([[250, 181, 3], [251, 180, 0], [0, 255, 255]]).astype(dtype)
    assert_array_equal(kernel(X), kernel(X.astype(float)), strict=True)
    assert_array_equal(kernel.diag(X), kernel.diag(X.astype(float)), strict=True)


@every_kernel
def test_a_kernel_is_a_frozen_value(kernel):
    assert pickle.loads(pickle.dumps(kernel)) == kernel == kernel.replace(**kernel.get_params())
    for name in kernel.get_params(deep=False):
        with pytest.raises(dataclasses.FrozenInstanceError):
            setattr(kernel, name, 1)


@every_kernel
@pytest.mark.parametrize(
    ("X", "Z", "cause"),
    [
        ([[np.nan]], None, "NaN"),
        ([[1.0]], [[np.inf]], "infinity"),
        (np.empty((0, 2)), None, "0 sample"),
        ([1.0, 2.0], None, "2D"),
        ([[1.0]], [[1.0, 2.0]], "columns"),
    ],
)
def test_bad_points_are_refused(kernel, X, Z, cause):
    with pytest.raises(ValueError, match=cause):
        kernel(X, Z)


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (lambda: RBF(0), "sigma"),
        (lambda: RBF(-1.0), "sigma"),
        (lambda: RBF(np.nan), "sigma"),
        (lambda: RBF("1"), "sigma"),
        (lambda: Polynomial(1.5), "degree"),
        (lambda: Polynomial(0), "degree"),
        (lambda: Polynomial(2, -1), "c must"),
        (lambda: Sigmoid(np.inf), "alpha"),
        (lambda: -1 * RBF(), "weight"),
        (lambda: RBF() + "rbf", "unless it is a kernel"),
        (lambda: RBF() + -1, "no feature map"),
        (lambda: RBF() ** 0.5, "degree"),
        (lambda: Exp(2.0), "not a kernel"),
        (lambda: Normalized("rbf"), "not a kernel"),
        (lambda: Custom(3), "function"),
        (lambda: RBF().replace(gamma=1), "no parameter"),
        (lambda: Custom(np.multiply)([[1, 2]]), "one number"),
        (lambda: RBF(sp.Symbol("s"))([[1]]), "symbol"),
        (lambda: Polynomial(3)([[1e150]]), "overflows"),
        (lambda: Normalized(Linear())([[1e170]], [[1.0]]), "overflows"),
    ],
)
def test_errors_name_their_cause(build, cause):
    with pytest.raises(ValueError, match=cause):
        build()


def test_indefiniteness_spreads_through_the_algebra():
    bad = [Sigmoid(), 2 * Sigmoid(), RBF() + Sigmoid(), Normalized(Custom(np.dot, psd=False))]
    bad += [Exp(Sigmoid()), Sigmoid() + 1, Sigmoid() ** 2]
    assert not any(kernel.is_psd for kernel in bad)
    assert (2 * RBF() + Linear() * Normalized(Polynomial())).is_psd


@pytest.mark.parametrize(
    "text", ["(2 * RBF(sigma=1) + 1) ** 2", "Exp(kernel=Linear() ** 2) * (Linear() + 3)"]
)
def test_a_kernel_prints_as_it_is_typed(text):
    assert repr(eval(text)) == text


def test_replace_reaches_a_nested_parameter():
    assert (2 * RBF() + Linear()).replace(left__kernel__sigma=3) == 2 * RBF(3) + Linear()


@pytest.mark.parametrize("n", [8, 400])
@pytest.mark.parametrize("sigma", [1.0, 30.0])
def test_rbf_of_unix_times_depends_only_on_their_differences(n, sigma):
    t = np.arange(n)[:, None]
    assert_allclose(RBF(sigma)(1.76e9 + t), np.exp(-((t - t.T) ** 2) / 2 / sigma**2), atol=1e-13)


@pytest.mark.parametrize("n", [5, 300])
@pytest.mark.parametrize("scale", [1e-300, 1e-150, 1e-60, 1e60, 1e150, 1e300])
def test_rbf_is_unchanged_when_sigma_scales_with_the_points(n, scale):
    X = np.random.default_rng(2).normal(size=(n, 2))
    assert_allclose(RBF(scale)(X * scale), rbf(X, X, 1.0), atol=1e-13)


def test_polynomial_of_pixels_matches_integer_arithmetic():
    pixels = np.array([[255, 255, 255], [200, 100, 50]], np.uint8)
    assert Polynomial(2, 1.0)(pixels)[0].tolist() == [(3 * 255**2 + 1) ** 2, (255 * 350 + 1) ** 2]


@pytest.mark.parametrize("scale", [1e-150, 1.0, 1e150])
def test_normalising_a_zero_vector_gives_a_zero_row(scale):
    K = Normalized(Linear())(scale * np.array([[5, 12], [0, 0], [12, 5]]))
    assert_allclose(K, [[1, 0, 120 / 169], [0, 0, 0], [120 / 169, 0, 1]], rtol=1e-14)


def test_a_large_job_is_exact_on_groups_that_no_one_centre_suits():
    near = np.random.default_rng(0).integers(0, 6, (200, 3)).astype(float)
    K = RBF(2.0)(np.vstack([near, near + 1e9]))
    expected = np.exp(-((near[:, None] - near) ** 2).sum(axis=2) / 8)
    np.testing.assert_allclose(K, np.kron(np.eye(2), expected), rtol=0, atol=1e-14)
