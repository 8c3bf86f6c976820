"""The judges of the SVR chapter and the duality primer, and their answers found another way."""

import cvxpy as cp
import numpy as np
import pytest
import sympy as sp

from kernel_lib import exercises
from kernel_lib.exercises._chapters import find, svr
from kernel_lib.exercises._chapters.svr.dual_objective import values_at


def dual(y, K, alpha, alpha_star, beta, epsilon):
    return y @ beta - epsilon * sum(alpha + alpha_star) - beta @ K @ beta / 2


def with_b(y, K, alpha, alpha_star, beta, epsilon, b):
    return dual(y, K, alpha, alpha_star, beta, epsilon) - b * sum(beta)


def in_sums(y, K, alpha, alpha_star, epsilon):
    linear = sum((y[i] - epsilon) * alpha[i] - (y[i] + epsilon) * alpha_star[i] for i in range(3))
    differences = [alpha[i] - alpha_star[i] for i in range(3)]
    pairs = [(i, j) for i in range(3) for j in range(3)]
    return linear - 0.5 * sum(differences[i] * differences[j] * K[i, j] for i, j in pairs)


def upper_triangle(y, K, alpha, alpha_star, beta, epsilon):
    return dual(y, np.triu(K) + np.triu(K, 1).T, alpha, alpha_star, beta, epsilon)


def with_matrices(y, K, alpha, alpha_star, epsilon):
    beta, ones = sp.Matrix(alpha - alpha_star), sp.ones(1, 3)
    tube = epsilon * ones * sp.Matrix(alpha + alpha_star)
    return sp.Matrix(y).T * beta - tube - beta.T * sp.Matrix(K) * beta / 2


def without_stars(y, K, alpha, beta, epsilon):
    return y @ beta - epsilon * np.sum(2 * alpha - beta) - beta.T @ K @ beta / 2


def in_beta_alone(y, K, beta, epsilon):
    return y @ beta - epsilon * sum(abs(beta)) - beta @ K @ beta / 2


@pytest.mark.parametrize(
    "form", [dual, with_b, in_sums, upper_triangle, with_matrices, without_stars, in_beta_alone]
)
def test_any_form_of_the_dual_is_correct(form):
    assert exercises.check("SVR-b", form).status == "correct"
    assert exercises.check("SVR-g", form).status == "wrong"


def test_an_expression_in_the_students_own_symbols_is_correct():
    y, alpha, beta = (sp.symarray(name, 3, real=True) for name in ("y", "alpha", "beta"))
    formula = without_stars(y, sp.symarray("K", (3, 3)), alpha, beta, sp.Symbol("epsilon"))
    assert exercises.check("SVR-b", sp.expand(formula)).status == "correct"


def test_a_form_that_holds_only_at_the_optimum_gets_a_remark():
    assert "one of αᵢ and αᵢ*" in exercises.check("SVR-b", in_beta_alone).message
    assert not exercises.check("SVR-b", dual).message


@pytest.mark.parametrize(
    ("form", "reply"),
    [
        (lambda y, K, beta, epsilon: y @ beta - epsilon * sum(beta) - beta @ K @ beta / 2, "+ε"),
        (lambda K, beta, b: svr.W + beta @ K @ beta - b * sum(beta), "constraints too"),
        (lambda C, xi_star: svr.W + C * sum(xi_star), "slack ξ survives"),
        (lambda eta: svr.W - sum(eta), "An η is left"),
        (lambda b, alpha: svr.W - b * sum(alpha), "term in b"),
        (lambda y, K, beta: y @ beta - beta @ K @ beta / 2, "contain ε"),
        (lambda y, alpha_star: svr.W + y @ alpha_star, "contain y"),
        # At the small case W = 3 − 12 − 10/2 = −14.
        (lambda K, beta: svr.W + beta @ K @ beta / 4, "gives -11.5"),
        (lambda y, beta: y * beta, "one SymPy expression"),
        (lambda w: w, "must be among"),
        (lambda y: y[3], "Your function raised IndexError"),
        (lambda y: None, "return statement"),
        (lambda y: y[0] * sp.Symbol("t"), "not t"),
    ],
)
def test_a_wrong_dual_is_told_its_cause(form, reply):
    verdict = exercises.check("SVR-b", form)
    assert verdict.status == "wrong"
    assert reply in verdict.message


def test_the_stub_is_not_attempted():
    assert exercises.check("SVR-b", lambda y, K, beta: ...).status == "not attempted"


def test_the_squared_slack_dual_may_put_its_new_term_on_the_diagonal():
    def ridged(y, K, beta, epsilon, C):
        return in_beta_alone(y, K + np.eye(3) / C, beta, epsilon)

    assert exercises.check("SVR-g", ridged).status == "correct"


def minimise(cost, constraints=()):
    return cp.Problem(cp.Minimize(cost), list(constraints)).solve(solver=cp.CLARABEL)


@pytest.mark.parametrize(
    ("id", "charge"), [("SVR-b", cp.sum), ("SVR-g", lambda xi: cp.sum_squares(xi) / 2)]
)
def test_each_dual_meets_its_primal_at_the_solvers_multipliers(id, charge):
    X, y, C, epsilon = np.array([[0.0, 1], [1, 3], [2, 0]]), np.array([5.0, -4, 1]), 0.7, 0.3
    w, b = cp.Variable(2), cp.Variable()
    xi, xi_star = cp.Variable(3, nonneg=True), cp.Variable(3, nonneg=True)
    e = y - X @ w - b
    above, below = e <= epsilon + xi, -e <= epsilon + xi_star
    least = minimise(cp.sum_squares(w) / 2 + C * (charge(xi) + charge(xi_star)), [above, below])
    case = {"alpha": above.dual_value, "alpha_star": below.dual_value}
    case |= {"y": y, "K": X @ X.T, "C": C, "epsilon": epsilon}
    assert values_at(find(id).answer, [case]) == pytest.approx([least], rel=1e-6)


def test_the_two_point_answers_solve_the_primal():
    x, y = np.array([1.0, 3.0]), np.array([0.0, 4.0])
    w, b = cp.Variable(), cp.Variable()
    e = y - w * x - b
    xi = cp.Variable(2, nonneg=True)
    above, below = e <= 0.5 + xi, -e <= 0.5 + xi
    minimise(w**2 / 2 + 10 * cp.sum(xi), [above, below])
    assert exercises.check("SVR-c", [w.value, b.value, above.dual_value - below.dual_value])

    cost = w**2 / 2 + cp.sum(xi) / 4
    optimal = [above, below, cost <= minimise(cost, [above, below]) + 1e-9]
    ends = [minimise(b, optimal), -minimise(-b, optimal)]
    assert exercises.check("SVR-d", np.round(ends, 3))


@pytest.mark.parametrize("single", [0, 0.9, 2, [1.5], [0.9, 0.9]])
def test_one_optimal_intercept_is_told_that_there_are_more(single):
    assert "only one" in exercises.check("SVR-d", single).message


def test_the_interval_is_where_the_loss_is_least():
    def by_search(beta, r, C, epsilon):
        corners = np.concatenate([r - epsilon, r + epsilon])
        loss = np.maximum(0, abs(r[:, None] - corners) - epsilon).sum(axis=0)
        best = corners[np.isclose(loss, loss.min())]
        return best.min(), best.max()

    assert exercises.check("SVR-f", by_search).status == "correct"


def test_the_soft_wall_answer_solves_its_problem():
    w, xi = cp.Variable(), cp.Variable(nonneg=True)
    wall = w + xi >= 5
    minimise(w**2 / 2 + 2 * xi, [wall])
    assert exercises.check("DUAL-c", [wall.dual_value, w.value, xi.value])


def test_the_primers_dual_functions_are_least_values_of_their_lagrangians():
    w, w1, w2, alpha = sp.symbols("w w1 w2 alpha", real=True)
    assert exercises.check("DUAL-a", [sp.minimum(w**2 - 3 * (w - 2), w), 2.5**2])
    lagrangian = (w1**2 + w2**2) / 2 - alpha * (w1 + 2 * w2 - 4)
    lowest = sp.solve([lagrangian.diff(w1), lagrangian.diff(w2)], [w1, w2])
    assert exercises.check("DUAL-b", lagrangian.subs(lowest))
