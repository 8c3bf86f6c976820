import re

import numpy as np
import pytest
from scipy.spatial.distance import pdist
from sklearn.datasets import load_breast_cancer, load_diabetes, load_iris, load_wine
from sklearn.preprocessing import scale

from kernel_lib import RBF, Exp, KernelWarning, Linear, Normalized, Polynomial
from kernel_lib._estimators.diagnostics import warn_if_degenerate

pytestmark = pytest.mark.filterwarnings("error")
CLOUD = np.random.default_rng(0).normal(size=(200, 3))


@pytest.mark.parametrize(
    ("kernel", "X", "fault"),
    [
        (RBF(0.01), CLOUD, "identity"),
        (5 * RBF() * Polynomial(), 1000 * CLOUD, "identity"),
        (RBF(), np.repeat(1000 * CLOUD, 2, axis=0), "identity"),
        (RBF(), load_wine().data, "identity"),
        (Exp(RBF(0.01)), CLOUD, "identity"),
        ((RBF(0.01) + 1) ** 2, CLOUD, "identity"),
        (RBF(1e3), CLOUD, "constant"),
        (RBF(), 1e-150 * CLOUD, "constant"),
        (Polynomial(), 1e-4 * CLOUD, "constant"),
        (Normalized(Linear()), CLOUD + 1e4, "constant"),
        (RBF(), np.ones((9, 2)), "Every row"),
        (Linear(), 1e-170 * CLOUD, "underflows"),
    ],
)
def test_a_degenerate_gram_matrix_warns(kernel, X, fault):
    with pytest.warns(KernelWarning, match=fault):
        warn_if_degenerate(kernel, X)


def test_the_suggested_sigma_is_the_median_distance():
    with pytest.warns(KernelWarning, match="Scale the inputs") as caught:
        warn_if_degenerate(RBF(), 1e4 * CLOUD)
    sigma = float(re.search(r"try sigma=(\S+),", str(caught[0].message))[1])
    assert sigma == pytest.approx(np.median(pdist(1e4 * CLOUD)), rel=0.01)


def test_unscaled_svmguide1_warns(reference_data):
    X = reference_data("svmguide1_train")[:, :-1]
    with pytest.warns(KernelWarning, match="identity"):
        warn_if_degenerate(RBF(2**0.5), X)


@pytest.mark.parametrize(
    ("kernel", "X"),
    [
        *[(RBF(), scale(load().data)) for load in (load_iris, load_wine, load_breast_cancer)],
        (RBF(), load_diabetes().data),
        (RBF(), np.arange(50_000.0)[:, None]),  # a sample of columns would miss every neighbour
        (RBF(), np.array([[0.0], [9.0]])),
        (RBF(), np.repeat(9 * np.eye(8), 20, axis=0)),  # categories
        (Linear(), CLOUD + 1e9),
        (Polynomial(), CLOUD),
        (Exp(RBF()), CLOUD),
        (Polynomial(), np.array([[1.0, 1], [1, -1], [-1, 1], [-1, -1]])),  # K = 8I + 1
    ],
)
def test_ordinary_data_raises_no_alarm(kernel, X):
    warn_if_degenerate(kernel, X)  # any warning is an error here
