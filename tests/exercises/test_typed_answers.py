"""Strings are read as a student means them, or refused by cause. Nothing in them is run."""

import math
import re
from itertools import count

import numpy as np
import pytest
import sympy as sp

from kernel_lib.exercises import check
from kernel_lib.exercises._chapters import EXERCISES, find
from kernel_lib.exercises._judges import time_limit
from kernel_lib.exercises._judges import typed as grammar
from kernel_lib.exercises._judges.exercise import Judged, Mistake
from kernel_lib.exercises._judges.formula import Formula
from kernel_lib.exercises._judges.function import Function
from kernel_lib.exercises._judges.numbers import Numbers
from kernel_lib.exercises._judges.reading import leaves
from tests.answers import READABLE, UNREADABLE

NUMBERS = [e for e in EXERCISES.values() if isinstance(e, Numbers)]
FORMULAS = [e for e in EXERCISES.values() if isinstance(e, Formula)]


@pytest.mark.parametrize(("typed", "meant"), READABLE.items())
def test_a_number_is_read_as_it_was_meant_and_so_is_what_is_shown(typed, meant):
    tree = grammar.parse(typed)
    assert grammar.value(tree, {}) == pytest.approx(meant, rel=1e-14)
    assert grammar.value(grammar.parse(grammar.as_text(tree)), {}) == pytest.approx(
        meant, rel=1e-14
    )


@pytest.mark.parametrize(("typed", "cause"), UNREADABLE.items(), ids=lambda text: text[:20])
def test_what_cannot_be_read_is_told_why_and_not_called_wrong(typed, cause):
    verdict = check("GEO-c", typed)
    assert repr(verdict).startswith("GEO-c: could not read that.")
    assert cause in verdict.message
    assert verdict.status == "wrong"


@pytest.mark.parametrize(
    ("id", "typed"),
    [
        ("FM-b", "C(7,3)"),
        ("FM-b", "35 features"),
        *(
            ("FM-c", text)
            for text in ["(1, -1)", "1,-1", "[1;–1]", "a = (sqrt(2), -1).", "(1), (-1)"]
        ),
        *(("KFCM-a", text) for text in ["0.8,0.2", "u1=4/5, u_2=1/5", ["80%", 0.2]]),
        ("KFCM-d", ["⅓", "0.33...", "33.3 %"]),
        ("PRAC-c", ["7.2GB", "0.12 gigabytes"]),
        *(("FM-f", words) for words in ["Yes no no yes no.", np.array([1, 0, 0, 1, 0], bool)]),
        ("SVM-c", "['0', 'anything', 'c', 'C']"),
        *(("FM-g", text) for text in ["1/(1-s*t)**2", "k(s,t) = (1 − st)⁻²"]),
        *(("DUAL-b", text) for text in ["4α − 2.5α²", r"W = 4\alpha - \frac{5}{2}\alpha^2"]),
        ("REG-e", "n y_mean/(n + λ)"),
        *(("REG-e", text) for text in [r"\frac{n\bar{y}}{n + \lambda}", "nȳ/(n+lambda)"]),
        *(("FUN-d", text) for text in ["1 - n/(n + 𝜆)", "lam/(lam + n)"]),
        ("FUN-d", 1 / (1 + sp.Symbol("n") / sp.Symbol("lambda"))),
        *(("SVM-g", text) for text in ["(n₊ − n₋)/(n₊ + n₋)", r"\frac{n_+ - n_{-}}{n_+ + n_-}"]),
        *(("KFCM-f", text) for text in ["uᵐ·k²", "(k uᵐᐟ²)²", "|u|^m k k"]),
        ("SHAPE-f", r"(1 - s)\left(\frac1n + \frac1T\right)"),
        *(("PRAC-g", text) for text in ["1/(1 - 2.718^(-δ²/(2σ²)))", "1/(1 − exp(−½(δ/σ)²))"]),
        ("DUAL-b", r"4\alpha - 2\frac{1}{2}\alpha^2"),
        ("FM-a", "1, √2 x_1, √2 x_{2}, x_1^2, √2 x_1 x_2, x_2^2"),
        *(("PRAC-a", text) for text in ["sigma=5, gamma=8", "γ = 8; σ = 5"]),
        ("DUAL-a", "upper: 6.25, lower: 3.75"),
        ("SVM-h", "-a^2/(4C)"),
        ("PRAC-g", "1/(1 - sp.exp(-delta**2/(2*sigma**2)))"),
        *(("HW1-c", text) for text in ["C(N+d, d)", "(n+d)!/(n! d!)", "math.comb(order+d, d)"]),
        ("FM-a", "(1, √2 x1, √2 x2, x1², √2 x₁x₂, x2^2)"),
    ],
    ids=repr,
)
def test_right_answers_as_typed(id, typed):
    assert check(id, typed).status == "correct"


@pytest.mark.parametrize(
    ("id", "typed", "said"),
    [
        ("FM-d", "e^-25/18", "wrong.*Read as \\(e\\^\\(-25\\)\\)/18 = 7.71552e-13"),
        ("GEO-c", "5 7/9", "correct. Read as 5 \\+ 7/9 = 5.77778.$"),
        ("GEO-c", "5.78", "correct.$"),
        ("KFCM-a", "0,8", "could not read.*comma"),
        ("KFCM-a", "0,8; 0,2", "could not read.*comma"),
        ("KFCM-a", ["u2=0.8", "u1=0.2"], "could not read.*u₂ in the place of u₁"),
        ("PRAC-a", r"\gamma ≈ 5, \sigma ≈ 8", "could not read.*γ in the place of σ"),
        ("REG-c", "alpha_{2} = 9/8, a[1] = -3/8", "could not read.*α₂ in the place of α₁"),
        ("DUAL-a", "upper = 3.75, lower = 6.25", "could not read.*upper bound in the place"),
        ("SVR-e", "C, 0, -C, C, -C", "could not read.*“C”.*names that may be used"),
        ("SVR-e", [sp.Symbol("C"), 0, -3, 3, -3], "wrong.*put in the value of C"),
        ("SVR-e", [1, 0, -1, 1, -1], "wrong.*the name C holds"),
        ("SVM-d", [10, 10, 1 / 4, -5 / 4, -1 / 4], "wrong.*the name C holds"),
        ("FUN-d", "q/(n + q)", "could not read.*“q”.*formula in n, penalty"),
        ("FUN-d", 0.1 / (sp.Symbol("n") + 0.1), "wrong.*not depend on penalty.*are n, penalty"),
        ("GEO-e", sp.Function("f")(sp.Symbol("n")), "wrong. Use only the symbols n, s, not f"),
        ("SVR-b", sp.Symbol("lam"), "wrong. Use only the arguments y, K, alpha.*not lam"),
        ("GEO-g", lambda K: K * lam, "wrong.*NameError.*may use its own arguments"),  # noqa: F821
        ("GEO-g", lambda K: K[0.5], "wrong.*IndexError"),
        ("KFCM-d", [0.33, 1 / 3, 1 / 3], "nearly.*Look again at u₁.$"),
        ("PRAC-b", [0.931, 0.59], "nearly. A faulty part"),
        ("PRAC-c", ["7.2 GB", "120 MB"], "could not read.*“mb”"),
        ("FM-g", "1/(1-xz)^2", "could not read.*“xz”.*formula in s, t"),
        ("FM-g", "1/(1-st)", "wrong.*without its weights.*Read as 1/\\(1 - s\\*t\\).$"),
        ("FM-g", "s^9^9^9", "wrong.*too large"),
        ("DUAL-b", "4.016α − 2.51α²", "nearly.*exact fractions"),
        ("DUAL-b", 4.002 * sp.Symbol("alpha") - 2.5 * sp.Symbol("alpha") ** 2, "nearly"),
        ("HW1-w", lambda x, sigma, order: x + order, "wrong.*Return the list"),
    ],
    ids=str,
)
def test_replies(id, typed, said):
    assert re.match(f"{id}: {said}", repr(check(id, typed)))


@pytest.mark.parametrize("exercise", [e for e in NUMBERS if not e.accept], ids=lambda e: e.id)
def test_a_nearer_answer_never_gets_a_worse_reply(exercise):
    right, ranks = np.array(list(leaves(exercise.answer)), float), ["correct", "nearly", "wrong"]
    for i, entry in enumerate(right):
        tried = entry + np.outer([-1, 1], np.geomspace(1e-5, 1, 40)).ravel() * (abs(entry) or 1)
        tried = {float(f"{x:.{digits}g}") for x in tried for digits in (1, 2, 3, 6)}
        said = [
            ranks.index(check(exercise.id, [*right[:i], x, *right[i + 1 :]]).heading)
            for x in sorted(tried, key=lambda x: abs(x - entry))
        ]
        assert said == sorted(said)
        assert set(said) >= {2} | ({1} if not exercise.exact else set())


@pytest.mark.parametrize("exercise", FORMULAS, ids=lambda e: e.id)
@pytest.mark.parametrize(
    "form",
    [
        "1/(1.001 - 1)",
        "({})/(1.01 - 1.005)",
        "{} + 1000.5 - 1000.2",
        "({})*1.001^100",
        "{}+.999^999",
    ],
)
def test_a_decimal_that_is_very_sensitive_excuses_nothing(exercise, form):
    text = form.format(exercise.answer)
    names = {name: sp.Symbol(name) for name in exercise.cases[0]}
    assert check(exercise.id, text).status == "wrong"
    assert check(exercise.id, sp.sympify(text, names, evaluate=False)).status == "wrong"


@pytest.mark.parametrize("id", ["SVR-b", "SVR-g"])
@pytest.mark.parametrize("spoil", [lambda W: -abs(W), abs, lambda W: sp.Min(W, 0)])
def test_a_dual_is_tried_at_both_signs(id, spoil):
    assert check(id, spoil(find(id).answer)).status == "wrong"


def spin(*_):
    while True:
        try:  # noqa: SIM105
            math.sqrt(2)
        except Exception:
            pass


@pytest.mark.parametrize(
    ("id", "answer", "reply"),
    [
        ("FM-e", spin, "stopped after 0.5 seconds"),
        ("HW1-a", spin, "never ends"),
        ("GEO-a", (i for i in count() if i < 0), "never ends"),
        ("FM-e", lambda *_: count(), "without end"),
        ("FM-e", lambda *_: [count()], "without end"),
        ("GEO-a", range(10**9), "without end"),
    ],
)
def test_what_never_ends_gets_a_verdict(monkeypatch, id, answer, reply):
    monkeypatch.setattr(time_limit, "SECONDS", 0.5 if "without" not in reply else 15)
    verdict = check(id, answer)
    assert verdict.status == "wrong"
    assert reply in verdict.message


def test_an_interrupt_is_explained(ctrl_c):
    with pytest.raises(KeyboardInterrupt, match="stopped the check of FM-e.*loop that never ends"):
        check("FM-e", ctrl_c)


def needs_a_module(*_):
    import a_module_that_nobody_has  # noqa: F401


@pytest.mark.parametrize(
    ("exercise", "answer", "cause"),
    [
        (Judged(id="x", answer=1, hints=[], test=needs_a_module), 1, "a_module_that_nobody_has"),
        (Judged(id="x", answer=1, hints=[], test=lambda given: [][given]), 1, "IndexError"),
        (Judged(id="x", answer=1, hints=[], test=spin), 1, "The check was stopped"),
        (Function(id="x", answer=abs, hints=[], cases=[{"t": 1}]), needs_a_module, "not installed"),
        (Function(id="x", answer=len, hints=[], cases=[{"t": 1}]), abs, "own answers"),
        (
            Function(id="x", answer=abs, hints=[], cases=[{"t": 1}], mistakes=[Mistake(len, "")]),
            math.exp,
            "own answers",
        ),
    ],
)
def test_a_fault_of_ours_or_a_missing_module_is_not_a_wrong_answer(
    monkeypatch, exercise, answer, cause
):
    monkeypatch.setitem(EXERCISES, "x", exercise)
    monkeypatch.setattr(time_limit, "SECONDS", 1)
    verdict = check("x", answer)
    assert (verdict.status, verdict.heading) == ("not attempted", "could not check that")
    assert cause in verdict.message
