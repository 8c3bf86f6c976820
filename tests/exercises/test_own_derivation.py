"""The exercises that the prover judges, with answers that are not the book's own."""

import pytest
from sympy import IndexedBase, Rational, Sum, Symbol

from kernel_lib.exercises import check
from kernel_lib.exercises._chapters.own_derivation import derivation
from kernel_lib.symbolic import K, Undecided, array, define, derivative, integers, k, norm2, phi

n, i, j, l, h = integers("n i j l h")
a, x, y, own_K = map(IndexedBase, "axyK")
C, lam = Symbol("C", positive=True), Symbol("lambda", positive=True)
Kn, an, yn = array(K, n, n), array(a, n), array(y, n)


def over(term, *indices):
    return Sum(term, *[(index, 1, n) for index in indices])


@pytest.mark.parametrize(
    ("id", "answer"),
    [
        ("OWN-a", over(K[i, i] + K[j, j] - 2 * K[j, i], i, j)),
        ("OWN-a", 2 * over(n * k(x[h], x[h]) - over(K[h, l], l), h)),
        ("OWN-b", 2 * (Kn @ Kn @ an)[l] - 2 * (Kn @ yn)[l] + 2 * lam * a[l]),
        ("OWN-b", 2 * (over(K[l, h] * (over(K[h, i] * a[i], i) - y[h]), h) + lam * a[l])),
        ("OWN-a", 2 * Sum(K[i, i] + K[j, j] - 2 * K[i, j], (j, i + 1, n), (i, 1, n))),
        ("OWN-b", 2 * (Kn @ Kn @ an)[l] - 2 * (Kn @ yn)[l] + 2 * Symbol("lam") * a[l]),
        ("OWN-c", over((C - a[j]) * a[j], j)),
        ("OWN-c", [Sum(a[i] * (C - a[i]), (i, 1, n - 1)), a[n] * (C - a[n])]),
        ("OWN-c", [Rational(1, 2) * over(a[i] * (C - a[i]), i)] * 2),
    ],
)
def test_any_right_form_is_correct(id, answer):
    assert check(id, answer).status == "correct"


@pytest.mark.parametrize(
    ("id", "answer", "reply"),
    [
        ("OWN-a", over(norm2(phi(x[j]) - phi(x[i])), i, j), "still has φ"),
        ("OWN-a", define("D", over(norm2(phi(x[j]) - phi(x[i])), i, j)), "still has φ"),
        ("OWN-a", 2 * over(own_K[i, i] - own_K[i, j], i, j), "import K"),
        ("OWN-a", K[i, i] + K[j, j] - 2 * K[i, j], "Sum over it"),
        ("OWN-a", 2 * over(K[j, j], j) - 2 * over(K[j, h], h, j), "sum over j repeats it"),
        ("OWN-a", over(K[i, j], i, j), "the left side is"),
        ("OWN-a", Sum(K[i, i], (i, 0, n - 1)), "from 1 to n"),
        ("OWN-a", 0.5 * over(K[i, j], i, j), "Rational"),
        ("OWN-a", "2*n*trace(K)", "SymPy expression"),
        ("OWN-b", derivative(over(a[i] ** 2, i), a[l]), "still has a derivative"),
        ("OWN-b", Symbol("mu") * a[l], "depends on mu"),
        ("OWN-b", Symbol("mu") * a[l], "may be used are K[…], a[…], l, lam, n, y[…]"),
        ("OWN-b", IndexedBase("alpha")[l], "no alpha[…]. The names that may be used"),
        ("OWN-b", 2 * (Kn @ Kn @ an)[l] - 2 * (Kn @ yn)[l] + 2 * lam * abs(a[l]), "differ"),
        ("OWN-a", 2 * over(K[i, i] - abs(K[i, j]), i, j), "differ"),
        ("OWN-a", 2 * n * Sum(K[i + 1, i + 1], (i, 0, n - 1)) - over(K[i, j], i, j), "twice"),
        ("OWN-c", [Sum(a[i] * (C - a[i]), (i, 2, n))], "do not add up"),
        ("OWN-c", [C * over(a[i], i), -over(a[i] ** 2, i)], "Factorise"),
        ("OWN-c", [over((C - a[i]) ** 2, i)], "do not add up"),
        ("OWN-c", [a[i] * (C - a[i])], "Sum over it"),
    ],
)
def test_a_wrong_answer_is_told_why_in_plain_text(id, answer, reply):
    verdict = check(id, answer)
    assert verdict.status == "wrong"
    assert reply in verdict.message
    assert not set(verdict.message) & set("$\\{}")


def test_a_certificate_that_the_prover_cannot_follow_is_not_wrong():
    # These add up, and neither is negative. But C may be 0.
    by = [over(a[i] ** 2 * (C - a[i]), i) / C, over(a[i] * (C - a[i]) ** 2, i) / C]
    assert check("OWN-c", by).heading == "could not check that"


def test_an_identity_that_the_prover_cannot_decide_is_not_wrong(monkeypatch):
    def gives_up(*sides):
        raise Undecided("No proof and no counterexample was found.")

    monkeypatch.setattr(derivation, "prove", gives_up)
    verdict = check("OWN-a", 2 * over(K[i, i] - K[i, j], i, j))
    assert (verdict.status, verdict.heading) == ("not attempted", "could not check that")
