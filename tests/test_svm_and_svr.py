"""What SVC and SVR share: guards, warnings, progress and interruption."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn import svm
from sklearn.datasets import make_moons
from sklearn.exceptions import ConvergenceWarning

from kernel_lib import RBF, SVC, SVR, Custom, KernelWarning, Linear, Sigmoid

X, Y = make_moons(60, noise=0.3, random_state=0)
pytestmark = pytest.mark.parametrize("Machine", [SVC, SVR])


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *[("C", value) for value in (0, -1.0, np.nan, "1")],
        *[("tol", value) for value in (0, 1, np.nan)],
        ("max_iter", 0),
        ("max_rows", 0),
        ("solver", "newton"),
    ],
)
def test_bad_parameters_are_named(Machine, name, value):
    with pytest.raises(ValueError, match=f"{name} must be"):
        Machine(**{name: value}).fit(X, Y)


@pytest.mark.parametrize(
    ("points", "y", "cause"),
    [
        (X * [1, np.nan], Y, "NaN"),
        (X, Y * np.nan, "NaN"),
        (X[:0], Y[:0], "0 sample"),
        (X, Y[1:], "inconsistent numbers"),
        (X * 1e170, Y, "overflows"),
    ],
)
def test_bad_data_is_named(Machine, points, y, cause):
    with pytest.raises(ValueError, match=cause):
        Machine(Linear()).fit(points, y)


def test_reordered_columns_are_refused(Machine):
    frame = pd.DataFrame(X, columns=["across", "up"])
    with pytest.raises(ValueError, match="same order"):
        Machine().fit(frame, Y).predict(frame[["up", "across"]])


def test_cvxpy_refuses_too_many_rows(Machine):
    with pytest.raises(ValueError, match=r'GB of memory.*max_rows=59.*solver="auto"'):
        Machine(solver="cvxpy", max_rows=59).fit(X, Y)


@pytest.mark.parametrize("solver", ["auto", "smo"])
def test_stopping_short_warns_with_the_gap(Machine, solver):
    with pytest.warns(ConvergenceWarning, match="after 3 steps.*raise max_iter.*gap is") as caught:
        model = Machine(solver=solver, max_iter=3).fit(X, Y)
    assert model.n_iter_ == 3
    assert model.certificate_.gap > 0.1
    assert caught[0].filename == __file__


@pytest.mark.parametrize(("sigma", "fault"), [(1e-4, "identity"), (1e4, "constant")])
def test_a_useless_width_warns(Machine, sigma, fault):
    with pytest.warns(KernelWarning, match=fault):
        Machine(RBF(sigma)).fit(X, Y)


@pytest.mark.parametrize("kernel", [Sigmoid(), Custom(lambda x, z: np.tanh(x @ z))])
def test_an_indefinite_kernel_is_refused_or_certifies_nothing(Machine, kernel):
    with pytest.raises(ValueError, match="not positive semidefinite"):
        Machine(kernel).fit(X, Y)
    with pytest.raises(ValueError, match="not positive semidefinite"):
        Machine(kernel, solver="cvxpy", allow_indefinite=True).fit(X, Y)
    model = Machine(kernel, C=0.1, allow_indefinite=True).fit(X, Y)
    assert np.isnan(list(vars(model.certificate_).values())).all()
    peer = getattr(svm, Machine.__name__)(kernel="sigmoid", gamma=1, C=0.1, tol=1e-8)
    peer.set_params(**({"epsilon": model.epsilon_} if Machine is SVR else {})).fit(X, Y)
    assert_allclose(model.predict(X), peer.predict(X), atol=1e-3)


def test_an_asymmetric_kernel_is_always_refused(Machine):
    with pytest.raises(ValueError, match="not symmetric"):
        Machine(RBF() + Custom(lambda x, z: x[0] * z[1]), allow_indefinite=True).fit(X, Y)


def test_a_sound_custom_kernel_is_accepted_though_singular(Machine):
    custom, linear = Machine(Custom(np.dot)).fit(X, Y), Machine(Linear()).fit(X, Y)
    assert_allclose(custom.dual_coef_, linear.dual_coef_, atol=1e-9)


def test_only_a_verbose_fit_shows_progress(Machine, capsys):
    Machine().fit(X, Y)
    assert capsys.readouterr() == ("", "")
    model = Machine(verbose=True).fit(X, Y)
    assert f"{Machine.__name__}: {model.n_iter_} steps" in capsys.readouterr().err
