"""HW1-c in Pyodide, where its judge must still measure steps and memory."""

from tests.pages.solutions import code_above

FUNCTION = 'def count(d, {}):\n    return {}\nexercises.check("HW1-c", count)'
COMBINATIONS = "__import__('itertools').combinations(range(N + d), d)"
ANSWERS = {
    'exercises.check("HW1-c", sp.binomial(N + d, d))': "correct",
    FUNCTION.format("N", "sp.simplify(sp.binomial(N + d, d))"): "correct",
    FUNCTION.format("order", "math.comb(N + d, d)"): "correct",
    FUNCTION.format("N", "len(multi_indices(d, N))"): "wrong",
    FUNCTION.format("N", f"len(list({COMBINATIONS}))"): "wrong",
}


def test_a_formula_in_d_and_n_is_judged_and_a_list_is_refused(in_worker):
    above = code_above()["HW1-c"]
    checks = 'exercises.check("HW1-c", count)'
    jobs = [{"id": "HW1-c", "code": code, "checks": checks, "above": above} for code in ANSWERS]
    verdicts = in_worker(jobs)
    assert [verdict["status"] for verdict in verdicts] == list(ANSWERS.values())
    assert all("closed formula" in verdict["message"] for verdict in verdicts[-2:])
