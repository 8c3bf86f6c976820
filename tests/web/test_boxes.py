"""The answer boxes give the verdicts, the headings and the messages of exercises.check."""

import itertools
import random

import pytest

from kernel_lib import exercises
from kernel_lib.exercises._chapters import EXERCISES, find
from kernel_lib.exercises._judges.choices import Choices
from kernel_lib.exercises._judges.numbers import Numbers
from kernel_lib.exercises._judges.reading import leaves
from tests.answers import READABLE, UNREADABLE, as_typed

BOXED = [e for e in EXERCISES.values() if isinstance(e, Numbers | Choices)]
PIECES = [*"0123456789" * 2, *"+-*/^()()  .,;!%=e½²√−π", "sqrt", "exp(", "C(", "pi", "...", "GB"]
PIECES += [*"||ˆᵐ⁻·:Cλ{}", r"\frac", "u2=", "gamma="]


def arithmetic(rng, depth=3):
    if not depth or rng.random() < 0.2:
        return rng.choice(["2", "3", "0.5", "12", "1e-2", "pi", "e", "¾", "1 1/2", "40%"])
    forms = ["{} + {}", "{}−{}", "{}*{}", "{}/{}", "({})^{}", "({})({})", "-{}", "√({})", "exp({})"]
    return rng.choice(forms).format(arithmetic(rng, depth - 1), arithmetic(rng, depth - 1))


def attempts(exercise):
    """The right answer and each known mistake at several roundings, near misses, and noise."""
    rng, size = random.Random(exercise.id), len(exercise.names)
    if isinstance(exercise, Choices):
        yield from map(list, itertools.product(exercise.options, repeat=size))
        return
    for answer in [exercise.answer, *(as_typed(exercise, m) for m in exercise.mistakes)]:
        entries = list(leaves(answer))
        yield [f"({', '.join(map(str, entries))})"]
        if entries == ["none"]:
            yield entries
            continue
        for digits in (17, 4, 3, 2, 1):
            yield [f"{float(x):.{digits}g}" for x in entries]
        for noise in (1e-3, 1e-2, 0.1, 1) * 3:
            yield [f"{float(x) + rng.choice([0, noise]) * rng.gauss(0, 1):.4g}" for x in entries]
    yield from ([text] * size for text in [*READABLE, *UNREADABLE])
    yield [f"{name} = 1" for name in reversed(exercise.names)]
    named = [
        f"{name} = {float(x)}"
        for name, x in zip(exercise.names, leaves(exercise.answer), strict=True)
    ]
    yield from (named[::-1], named[-1:], [*named, named[0]], [*named[:-1], ""], ["", *named[1:]])
    for _ in range(100):
        yield [arithmetic(rng) for _ in range(size)]
        yield ["".join([*rng.choices(PIECES, k=rng.randint(1, 7)), rng.choice("1)")])]


@pytest.mark.parametrize("exercise", BOXED, ids=lambda exercise: exercise.id)
def test_a_box_agrees_with_check(scripts, exercise):
    typed = list(attempts(exercise))
    code = "typed.map((answer) => kl.judge(table, answer))"
    said = scripts(["typed", "judge"], code, table=exercise.table, typed=typed)
    assert {"correct", "wrong"} <= {verdict["heading"] for verdict in said}
    for answer, verdict in zip(typed, said, strict=True):
        wanted = exercises.check(exercise.id, answer)
        if wanted.status == "not attempted":  # each says in its own way how to begin
            verdict["message"] = wanted.message
        assert verdict == {part: getattr(wanted, part) for part in verdict}, answer


@pytest.mark.parametrize(
    ("id", "typed", "heading"),
    [
        ("KFCM-a", [" ", ""], "not attempted"),
        ("KFCM-a", ["", "0.8, 0.2"], "could not read that"),
        ("KFCM-a", ["0.8, 0.2", ""], "correct"),
        ("KFCM-a", ["\u200b", "…"], "not attempted"),
        ("KFCM-a", ["0.8", ""], "could not read that"),
        ("PRAC-a", ["gamma = 8", r"\sigma = 5"], "correct"),
        ("PRAC-a", ["gamma = 5", r"\sigma = 8"], "could not read that"),
        ("FM-f", ["yes", "no", "", "yes", "no"], "not attempted"),
    ],
)
def test_empty_and_named_boxes(scripts, id, typed, heading):
    table, code = find(id).table, "kl.judge(table, typed).heading"
    assert scripts(["typed", "judge"], code, table=table, typed=typed) == heading
    assert exercises.check(id, typed).heading == heading
