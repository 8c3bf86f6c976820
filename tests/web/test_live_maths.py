"""The live figures' mathematics equals the library's, or the chapter's own function."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from kernel_lib import RBF, SVC, SVR, KernelRidge, Linear, Polynomial, clustering, geometry
from tests.live import Live
from tests.pages.test_printed_functions import copied, gaussian_process

# The library rightly remarks on awkward points, and on a gap that rounding keeps above our tol.
pytestmark = pytest.mark.filterwarnings(
    "ignore::kernel_lib.KernelWarning", "ignore::sklearn.exceptions.ConvergenceWarning"
)
KERNELS = {"linear": Linear(), "quadratic": Polynomial(2, 1), "Gaussian": RBF(1.5)}


def scenes(node, name, count=160):
    live = Live(node, name)
    return live.Z, live.solved(live.set_ups(count))


@pytest.mark.page("feature-maps")
def test_the_lift_and_its_gram_matrix(node):
    lift, lift_kernel = copied("feature-maps", "lift", "lift_kernel")
    for scene in scenes(node, "lift", 40)[1]:
        # Further on, the chapter appends the constant 1.
        assert_allclose(scene.Phi, lift(scene.X)[:, :3])
        assert_allclose(scene.K, lift_kernel(scene.X, scene.X) - 1, atol=1e-10)


@pytest.mark.page("distances")
def test_the_distance_to_the_centroid(node):
    Z, found = scenes(node, "centroid")
    for scene in found:
        expected = geometry.squared_distances_to_centroid(RBF(scene.sigma), scene.X, Z)
        assert_allclose(scene.distance, expected, atol=1e-12)


@pytest.mark.page("fuzzy-c-means")
def test_every_sweep_of_fuzzy_c_means(node):
    Z, found = scenes(node, "fuzzy")
    drawn = [scene for scene in found if scene.python]
    assert len(drawn) > 150
    for scene in drawn:
        kernel, X, m = RBF(scene.sigma), scene.X, scene.m
        assert scene.settled or len(scene.J) - 1 == min(scene.sweeps, 1000)
        assert_allclose(scene.path[0], scene.handles)
        for sweep, G in list(enumerate(scene.path))[:: 1 + len(scene.path) // 20]:
            U = clustering.update_memberships(D := geometry.squared_distances(kernel, X, G), m)
            assert_allclose(scene.J[sweep], (U**m * D).sum(), rtol=1e-9, atol=1e-12)
            if sweep + 1 < len(scene.path):
                moved = clustering.update_prototypes(kernel, X, U, G, m)
                assert_allclose(scene.path[sweep + 1], moved, atol=1e-8)
        for points, shares in (X, scene.U), (Z, scene.memberships):
            D = geometry.squared_distances(kernel, points, scene.G)
            assert_allclose(shares, clustering.update_memberships(D, m), atol=1e-9)
        if scene.settled:
            assert scene.J[-2] - scene.J[-1] <= 1e-10 * scene.J[-1]


@pytest.mark.page("regression")
def test_ridge_regression(node):
    Z, found = scenes(node, "ridge")
    for scene in found:
        model = KernelRidge(RBF(scene.sigma), scene.lam, fit_intercept=False).fit(scene.X, scene.y)
        assert_allclose(scene.alpha, model.dual_coef_, atol=1e-6 * abs(model.dual_coef_).max())
        assert_allclose(scene.f, model.predict(Z), atol=1e-5, rtol=1e-6)


@pytest.mark.page("function-spaces")
def test_the_gaussian_process_and_the_distribution_of_its_draws(node):
    Z, found = scenes(node, "process", 48)
    for scene in found:
        kernel, X = RBF(scene.sigma), scene.X
        mean, reach, _ = gaussian_process(kernel, X, scene.y, scene.lam, 1, Z)
        assert_allclose([scene.mean, scene.reach], [mean, reach], atol=1e-7)
        u = np.linalg.solve(kernel(X) + scene.lam * np.eye(len(X)), kernel(X, Z))
        at_zero, root = scene.draw[0], scene.draw[1:] - scene.draw[0]
        assert_allclose(at_zero, mean, atol=1e-7)
        assert_allclose(root.T @ root, kernel(Z) - kernel(Z, X) @ u, atol=1e-6)


def assert_same_machine(scene, model, f):
    """The multipliers need not be unique, so they are held to their constraints and to W."""
    assert "the duality gap has closed" in scene.words
    assert_allclose([scene.J, scene.W], model.certificate_.dual, rtol=1e-6, atol=1e-9)
    assert_allclose(scene.f, f, atol=1e-4, rtol=1e-4)
    assert abs(scene.beta.sum()) <= 1e-9 * max(1, abs(scene.beta).sum())
    assert abs(scene.beta).max() <= scene.C


@pytest.mark.page("svr")
def test_support_vector_regression(node):
    Z, found = scenes(node, "svr")
    for scene in found:
        model = SVR(RBF(0.1), C=scene.C, epsilon=scene.epsilon, tol=1e-9).fit(scene.X, scene.y)
        assert_same_machine(scene, model, model.predict(Z))
        outside = abs(scene.y - model.predict(scene.X)) - scene.epsilon
        assert (outside[scene.beta != 0] > -1e-4).all()
        assert (outside[abs(scene.beta) < scene.C] < 1e-4).all()


@pytest.mark.page("svm")
def test_the_support_vector_machine_and_its_three_kinds_of_point(node):
    live = Live(node, "svm")
    set_ups = [
        (rows, settings | {"C": C})
        for rows, settings in live.set_ups(160)
        for C in {settings["C"], "Infinity"}
    ]
    refused = 0
    for (_, settings), scene in zip(set_ups, live.solved(set_ups), strict=True):
        X, y = scene.rows[:, :2], scene.rows[:, 2]
        model = SVC(KERNELS[settings["kernel"]], C=float(settings["C"]), tol=1e-8)
        try:
            margin = (2 * model.fit(X, y).certificate_.dual) ** -0.5
        except ValueError:
            margin = 0
        if np.isinf(model.C) and margin < 0.001:
            assert scene.words.startswith("The hard margin cannot be met") and not scene.python
            refused += 1
            continue
        assert_same_machine(scene, model, model.decision_function(live.Z))
        signed = y * model.decision_function(X)
        assert (scene.beta * y >= 0).all()
        assert (signed[scene.kinds != "bounded"] > 1 - 1e-4).all()
        assert (signed[scene.kinds != "none"] < 1 + 1e-4).all()
    assert 30 < refused < 130
