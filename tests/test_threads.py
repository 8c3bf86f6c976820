"""Fits in several threads leave the process's settings as they found them."""

import sys
import warnings
from concurrent.futures import ThreadPoolExecutor

import cvxpy  # noqa: F401 (an import may add filters of its own)
import numpy as np
import pytest
from sklearn.base import clone
from threadpoolctl import threadpool_info, threadpool_limits

from kernel_lib import SVC, SVR, KernelFuzzyCMeans, KernelRidge
from kernel_lib._numerics.threads import one_thread_if_small

X = np.random.default_rng(0).normal(size=(30, 2))


def blas():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


def test_the_limit_is_lifted_though_the_first_fit_ends_before_the_second():
    first, second = one_thread_if_small(30), one_thread_if_small(30)
    with threadpool_limits(2, "blas"):
        before = blas()
        first.__enter__(), second.__enter__()
        during = blas()
        first.__exit__(None, None, None), second.__exit__(None, None, None)
        assert (during, blas()) == ({1}, before)


@pytest.fixture
def frequent_switches():
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    yield
    sys.setswitchinterval(usual)


@pytest.mark.parametrize(
    "model", [SVC(), SVR(solver="cvxpy"), KernelRidge(), KernelFuzzyCMeans(n_init=1)], ids=repr
)
def test_fits_at_once_change_no_setting(model, frequent_switches):
    before = blas(), list(warnings.filters)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: clone(model).fit(X, X[:, 0] > 0).predict(X), range(24)))
    assert (blas(), warnings.filters) == before
