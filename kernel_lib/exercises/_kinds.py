"""Exercises whose answer is a function, a formula, some words, or anything with its own judge."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import sympy as sp

from kernel_lib._arrays import Array
from kernel_lib.exercises._exercise import Exercise, Wrong, brief, call, describe, leaves, real


@dataclass(frozen=True, kw_only=True)
class Judged(Exercise):
    """``test`` checks the defining property: it raises ``Wrong``, or returns an optional remark."""

    test: Callable[[Any], str | None]

    def judge(self, given: Any) -> str | None:
        return self.test(given)


@dataclass(frozen=True, kw_only=True)
class Function(Exercise):
    """A function that must agree with ``answer`` on every case. Put the smallest case first."""

    cases: Sequence[dict[str, Any]]
    rtol: float = 1e-6

    def judge(self, given: Any) -> str | None:
        right = [call(self.answer, case) for case in self.cases]
        pairs = list(zip(self.cases, right, strict=True))
        got = [call(given, case, values.shape) for case, values in pairs]
        failures = [i for i, values in enumerate(right) if not self._same(got[i], values)]
        if not failures:
            return None
        for mistake in self.mistakes:
            theirs = (call(mistake.answer, case, values.shape) for case, values in pairs)
            if all(map(self._same, got, theirs)):
                raise Wrong(mistake.reply)
        case, values = self.cases[failures[0]], got[failures[0]]
        raise Wrong(
            f"For {describe(case)} your function returned {brief(values)}, which is not right. "
            "Work that case by hand and compare, step by step."
        )

    def _same(self, got: Array, wanted: Array) -> bool:
        floor = self.rtol * (np.abs(wanted).max(initial=0) or 1) / 100
        return np.allclose(got, wanted, rtol=self.rtol, atol=floor)


@dataclass(frozen=True, kw_only=True)
class Formula(Exercise):
    """A SymPy expression, compared at ``cases``. Symbols match by name, whatever they assume."""

    cases: Sequence[dict[str, Any]]

    def judge(self, given: Any) -> str | None:
        names = ", ".join(self.cases[0])
        entries = list(leaves(given))
        if len(entries) != 1 or not isinstance(entries[0], sp.Expr | int | float):
            raise Wrong(f"Give one SymPy expression in the symbols {names}.")
        got, right = self._values(entries[0]), self._values(self.answer)
        if (agree := np.isclose(got, right, rtol=self._rtol(entries[0]), atol=1e-12)).all():
            return None
        for mistake in self.mistakes:
            if np.allclose(got, self._values(mistake.answer), rtol=self._rtol(entries[0])):
                raise Wrong(mistake.reply)
        i = int(agree.argmin())
        raise Wrong(
            f"At {describe(self.cases[i])} your formula gives {got[i]:.6g}, which is not right. "
            "Work that case by hand and compare."
        )

    def _rtol(self, formula: Any) -> float:
        return 5e-3 if sp.sympify(formula).has(sp.Float) else 1e-9  # decimals may be rounded

    def _values(self, formula: Any) -> list[float]:
        formula = sp.sympify(formula)
        if strangers := sorted({s.name for s in formula.free_symbols} - set(self.cases[0])):
            raise Wrong(f"Use only the symbols {', '.join(self.cases[0])}, not {strangers[0]}.")
        return [
            real(
                formula.subs({s: case[s.name] for s in formula.free_symbols}).doit(),
                f"At {describe(case)} your formula gives",
            )
            for case in self.cases
        ]


@dataclass(frozen=True, kw_only=True)
class Choices(Exercise):
    """One word from ``options`` for each part. In a mistake, None stands for any word."""

    options: Sequence[str]

    def judge(self, given: Any) -> str | None:
        entries = re.split(r"\s*[,;]\s*", given) if isinstance(given, str) else leaves(given)
        words = [str(entry).strip().lower() for entry in entries]
        right = [word.lower() for word in self.answer]
        if len(words) != len(right) or set(words) - {option.lower() for option in self.options}:
            raise Wrong(f"Give a list of {len(right)} words, each one of {list(self.options)}.")
        if words == right:
            return None
        for mistake in self.mistakes:
            if all(m is None or m.lower() == w for m, w in zip(mistake.answer, words, strict=True)):
                raise Wrong(mistake.reply)
        first = next(i for i, word in enumerate(words) if word != right[i])
        raise Wrong(f"Look again at entry {first + 1}." if len(right) > 1 else "Not that one.")
