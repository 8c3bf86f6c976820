"""Exercises whose answer is a function, compared with ours on a few cases."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from kernel_lib._arrays import Array
from kernel_lib.exercises._judges.exercise import NEAR, Exercise, Nearly, Wrong, ours
from kernel_lib.exercises._judges.reading import brief, call, describe

_ASSUMPTION = (
    "It is right on a simpler case, so look for what it takes for granted: a sign, a size, an "
    "order, or a kind of point that it leaves out."
)


@dataclass(kw_only=True)
class Function(Exercise):
    """A function that must agree with ``answer`` on every case. Put the smallest case first."""

    cases: Sequence[dict[str, Any]]
    rtol: float = 1e-6

    def judge(self, given: Any) -> str | None:
        with ours():
            right = [call(self.answer, case) for case in self.cases]
        pairs = list(zip(self.cases, right, strict=True))
        got = [call(given, case, values.shape) for case, values in pairs]
        failures = [i for i, values in enumerate(right) if not _same(got[i], values, self.rtol)]
        if not failures:
            return None
        complaint = Nearly if all(_same(got[i], right[i], NEAR) for i in failures) else Wrong
        for mistake in self.mistakes:
            theirs = (call(mistake.answer, case, values.shape) for case, values in pairs)
            with ours():
                matches = all(_same(*both, self.rtol) for both in zip(got, theirs, strict=True))
            if matches:
                raise complaint(mistake.reply)
        case, values = self.cases[failures[0]], got[failures[0]]
        advice = _ASSUMPTION if failures[0] else "Work that case by hand and compare, step by step."
        raise complaint(
            f"For {describe(case)} your function returned {brief(values)}, which is not right. "
            f"{advice}"
        )


def _same(got: Array, wanted: Array, rtol: float) -> bool:
    floor = rtol * (np.abs(wanted).max(initial=0) or 1) / 100
    return np.allclose(got, wanted, rtol=rtol, atol=floor)


class Bounds(Function):
    """Adds the likely cause when a function takes the mean or the extreme of no points."""

    def judge(self, given: Any) -> str | None:
        try:
            return super().judge(given)
        except Wrong as error:
            if not any(sign in str(error) for sign in ("returned NaN", "zero-size", "empty")):
                raise
            raise Wrong(
                f"{str(error).rstrip('.')}. Does one of your masks select no points? There may "
                "be no free point, and the label decides which way each bound runs."
            ) from error
