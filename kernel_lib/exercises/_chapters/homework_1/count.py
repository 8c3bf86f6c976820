"""Exercises whose answer is a count: a function of (d, N), or a formula in d and N."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from types import FunctionType
from typing import Any

from kernel_lib.exercises._chapters.homework_1.listing import lists_them
from kernel_lib.exercises._judges.exercise import Exercise, Unreadable, Wrong, showing
from kernel_lib.exercises._judges.formula import Expression
from kernel_lib.exercises._judges.reading import call
from kernel_lib.exercises._names import global_names

LISTED = (
    "Your numbers are right, but you find them by listing the monomials, and for d = 100 and "
    "N = 5 the list is far too long. Find a closed formula, and use the list to test it."
)


@dataclass(kw_only=True)
class Count(Exercise):
    """Compared at each (d, N) in ``sizes``. A known mistake need match only at the first four."""

    sizes: Sequence[tuple[int, int]]

    def judge(self, given: Any) -> str | None:
        if callable(given):
            count, remark = _with_either_name(given)
            self._compare(lambda d, N: float(call(count, {"d": d, "N": N}, ())))
            if lists_them(count):
                raise Wrong(LISTED)
            return remark
        if isinstance(given, int | float):
            raise Unreadable(
                "Hand in a function of (d, order), or one formula in d and N, and not its value."
            )
        formula = Expression(given, ["d", "N", "order"])
        with showing(formula.reading):
            self._compare(lambda d, N: formula({"d": d, "N": N, "order": N}))
        return formula.reading

    def _compare(self, count: Callable[[int, int], float]) -> None:
        for d, N in self.sizes:
            if not math.isclose(got := count(d, N), self.answer(d, N)):
                for mistake in self.mistakes:
                    if all(math.isclose(count(*at), mistake.answer(*at)) for at in self.sizes[:4]):
                        raise Wrong(mistake.reply)
                raise Wrong(
                    f"For d = {d} and order {N} your answer gives {got:.12g}, which is not right. "
                    "List the multi-indices of that case, and count them."
                )


def _with_either_name(function: Any) -> tuple[Any, str]:
    """The homework says both N and order, so a function may take the one and use the other."""
    if not isinstance(function, FunctionType) or function.__code__.co_argcount != 2:
        return function, ""
    code = function.__code__
    strays = sorted({"N", "order"} & global_names(code, "LOAD"))
    if not strays:
        return function, ""

    def count(d: int, N: int) -> Any:
        names = function.__globals__ | dict.fromkeys(strays, N)
        return FunctionType(code, names, closure=function.__closure__)(d, N)

    taken = code.co_varnames[1]
    return count, f"Your {strays[0]} was read as the argument {taken}. Give the two one name."
