import numpy as np
import pytest

from kernel_lib.checks import confirm


@pytest.mark.parametrize("holds", [False, [True, False], np.array([np.nan]) < 1])
def test_one_false_case_fails_the_check(holds):
    with pytest.raises(ValueError, match="False in 1 of"):
        confirm("a claim", holds)


@pytest.mark.parametrize("holds", [0.3, [1, 2], np.array([], bool), None, (x for x in [False])])
def test_what_is_merely_truthy_is_refused(holds):
    with pytest.raises(ValueError, match="at least one True or False"):
        confirm("a claim", holds)


def test_the_scope_says_what_kind_of_evidence_it_is():
    assert confirm("s", True).scope == "numerical"
    assert confirm("s", True, proved_in_prose=True).scope == "prose proof"
    assert confirm("s", True, slip="S1").scope == "refuted"


def test_a_statement_is_text_and_maths_but_never_markup():
    html = confirm("<i>so</i> $a<b$", True)._repr_mimebundle_()["text/html"]
    assert "&lt;i&gt;so&lt;/i&gt;" in html
    assert r'<span class="math">\(a&lt;b\)</span>' in html


def test_a_cited_result_and_a_proof_that_leans_on_one_say_so():
    assert repr(confirm("s", True, cites="a book")) == "✓ Cited, tested · s · a book"
    leaning = confirm("s", True, proved_in_prose=True, cites="a book")
    assert "tested (cited)" in repr(leaning)
    assert "Cited: a book" in leaning._repr_mimebundle_()["text/html"]


def test_a_check_beyond_its_reach_says_so_and_calls_nothing_false():
    said = confirm("K is reproduced", [False], needs={"a larger σ": False, "n > 1": True})
    assert repr(said) == "Note: Not checked with these values, since the check needs a larger σ."
    with pytest.raises(ValueError, match="False in 1 of 1"):
        confirm("K is reproduced", [False], needs={"a larger σ": True})
