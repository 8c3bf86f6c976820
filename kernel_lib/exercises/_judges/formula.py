"""Exercises whose answer is a formula: a SymPy expression, or a string."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import numpy as np
import sympy as sp
from numpy.typing import NDArray
from sympy.core.function import AppliedUndef

from kernel_lib._arrays import Array
from kernel_lib.exercises._judges import typed
from kernel_lib.exercises._judges.exercise import (
    NEAR,
    Exercise,
    Nearly,
    Unreadable,
    Wrong,
    ours,
    showing,
)
from kernel_lib.exercises._judges.reading import describe, leaves, real

_ROUNDING = 0.01  # the most, as a share of the answer, that rounded decimals may excuse


class Expression:
    """A student's formula in symbols that are matched by name, whatever their assumptions."""

    def __init__(self, given: Any, names: Sequence[str]) -> None:
        advice = f"Give one formula in {', '.join(names)}, as a SymPy expression or a string."
        only = f"Give a formula in {', '.join(names)}, and use no other letter."
        entries = list(leaves(given))
        if len(entries) != 1 or not isinstance(entries[0], sp.Expr | int | float | str):
            raise Unreadable(advice)
        (given,) = entries
        self.formula: Any
        if isinstance(given, str):
            self.formula = typed.parse(given, names, only)
            self.reading = f"Read as {typed.as_text(self.formula)}."
            self.decimals = {number for number in typed.numbers(self.formula) if "." in number}
            return
        self.formula, self.reading = sp.S(given), ""
        self._names = {s: typed.symbol_meant(str(s), names) for s in self.formula.free_symbols}
        strangers = [str(s) for s, name in self._names.items() if not name]
        strangers += [f"{f.func}(…)" for f in self.formula.atoms(AppliedUndef)]
        if strangers:
            raise Wrong(f"Use only the symbols {', '.join(names)}, not {min(strangers)}.")
        if self.formula.has(sp.oo):  # a series is far quicker to add up once than at each case
            self.formula = self.formula.doit()
        self.decimals = {repr(abs(float(number))) for number in self.formula.atoms(sp.Float)}

    def __str__(self) -> str:
        return typed.as_text(self.formula) if self.reading else str(self.formula)

    def __call__(self, case: Mapping[str, Any], moved: Mapping[str, float] = {}) -> float:
        """The value at ``case``, with some decimals ``moved`` to other values."""
        subject = f"At {describe(dict(case))} your formula"
        if self.reading:
            try:
                return typed.value(self.formula, {**case, **moved})
            except Unreadable:
                raise Wrong(f"{subject} has no value, or is too large.") from None
        floats = {x: moved.get(repr(abs(float(x))), abs(x)) for x in self.formula.atoms(sp.Float)}
        formula = self.formula.xreplace({x: sp.sign(x) * size for x, size in floats.items()})
        value = formula.subs({s: case[str(name)] for s, name in self._names.items()}).doit()
        return real(value, f"{subject} gives")

    def values(self, cases: Sequence[Mapping[str, Any]]) -> tuple[Array, Array]:
        """The value at each case, and how far the rounding of its decimals could have moved it.

        A decimal of three or more figures may be rounded in its last. A shorter one is exact.
        """
        values = np.array([self(case) for case in cases])
        slack = np.zeros(len(cases))
        for text in self.decimals:
            _, digits, exponent = Decimal(text).normalize().as_tuple()
            if len(digits) >= 3:
                moved = {text: float(text) + 0.51 * 10.0 ** int(exponent)}
                slack += np.abs([self(case, moved) for case in cases] - values)
        return values, slack


@dataclass(kw_only=True)
class Formula(Exercise):
    """A formula, compared at ``cases``."""

    cases: Sequence[dict[str, Any]]

    def judge(self, given: Any) -> str | None:
        formula, right = Expression(given, list(self.cases[0])), self._values(self.answer)
        with showing(formula.reading):
            got, slack = formula.values(self.cases)
            if (agree := _agree(got, right, slack)).all():
                return formula.reading
            complaint = Nearly if np.allclose(got, right, rtol=NEAR, atol=0) else Wrong
            for mistake in self.mistakes:
                if _agree(got, self._values(mistake.answer), slack).all():
                    raise complaint(mistake.reply)
            i = int(agree.argmin())
            exact = complaint is Nearly and formula.decimals
            advice = "Use exact fractions." if exact else "Work that case by hand and compare."
            raise complaint(
                f"At {describe(self.cases[i])} your formula gives {got[i]:.6g}, which is not "
                f"right. {advice}{self._left_out(formula, got)}"
            )

    def _left_out(self, formula: Expression, got: Array) -> str:
        """In a notebook, a name such as lam may hold one of the chapter's numbers."""
        names = list(self.cases[0])
        for name in names:
            with suppress(Wrong):
                fixed = [formula({**case, name: self.cases[0][name]}) for case in self.cases]
                if np.array_equal(fixed, got):
                    return (
                        f" It does not depend on {name}. The symbols to use are "
                        f"{', '.join(names)}: any other name stands for a fixed number."
                    )
        return ""

    def _values(self, formula: Any) -> Array:
        with ours():
            expression = Expression(formula, list(self.cases[0]))
            return np.array([expression(case) for case in self.cases])


def _agree(got: Array, wanted: Array, slack: Array) -> NDArray[np.bool_]:
    """The slack is capped, since a decimal beside a pole or in a difference can give any value."""
    size = np.abs(wanted)
    return np.abs(got - wanted) <= np.minimum(slack, _ROUNDING * size) + 1e-9 * size + 1e-12


class ClosedForm(Formula):
    """A formula that may not be left as a series."""

    def judge(self, given: Any) -> str | None:
        remark = super().judge(given)
        formulas = [entry for entry in leaves(given) if isinstance(entry, sp.Expr)]
        # SymPy's own answer is a Piecewise that keeps the series where it diverges.
        if any(e.has(sp.Sum) and not e.has(sp.Piecewise) for e in formulas):
            raise Wrong("That is the right series. Now add it up, to a formula with no sum in it.")
        return remark
