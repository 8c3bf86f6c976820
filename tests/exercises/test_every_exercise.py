"""What holds for every exercise. Each chapter's own judges are tested beside this file."""

import pytest

from kernel_lib import exercises
from kernel_lib.exercises._chapters import EXERCISES
from kernel_lib.exercises._judges.numbers import Numbers
from kernel_lib.exercises._judges.reading import leaves
from tests.answers import as_typed
from tests.pages.solutions import printed_solutions, with_code_above

ALL = list(EXERCISES.values())
every_exercise = pytest.mark.parametrize("exercise", ALL, ids=lambda e: e.id)


@every_exercise
def test_the_printed_solution_is_correct(exercise):
    # Not exercise.answer, which most judges would only compare with itself.
    work, check = printed_solutions()[exercise.id].rsplit("exercises.check", 1)
    names = with_code_above(exercise.id)
    exec(work, names)
    verdict = eval(f"exercises.check{check}", names)
    assert (verdict.id, verdict.status) == (exercise.id, "correct"), verdict


@every_exercise
def test_a_blank_is_not_attempted(exercise):
    assert exercises.check(exercise.id, ...).status == "not attempted"


@every_exercise
def test_each_known_mistake_gets_its_own_reply(exercise):
    assert exercise.mistakes
    for mistake in exercise.mistakes:
        verdict = exercises.check(exercise.id, as_typed(exercise, mistake))
        assert verdict.status == "wrong"
        assert mistake.reply in verdict.message


@every_exercise
def test_there_are_two_or_more_hints_in_plain_text(exercise):
    assert len(set(exercise.hints)) >= 2
    for text in [*exercise.hints, *(mistake.reply for mistake in exercise.mistakes)]:
        assert "$" not in text and "\\" not in text


@every_exercise
@pytest.mark.parametrize(
    "nonsense",
    [None, "<b>x</b>", float("nan"), 3j, [], {"a": 1}, object(), lambda *_: 1 / 0, lambda *_: 3j],
    ids=lambda value: type(value).__name__,
)
def test_nonsense_is_wrong_and_never_raises(exercise, nonsense):
    verdict = exercises.check(exercise.id, nonsense)
    assert verdict.status == "wrong"
    assert verdict.message
    assert "<b>x" not in verdict._repr_html_()


@pytest.mark.parametrize("exercise", [e for e in ALL if isinstance(e, Numbers)], ids=lambda e: e.id)
def test_three_significant_figures_are_enough(exercise):
    digits = 17 if exercise.exact else 3
    rounded = [float(f"{float(x):.{digits}g}") for x in leaves(exercise.answer)]
    assert exercises.check(exercise.id, rounded).status == "correct"
