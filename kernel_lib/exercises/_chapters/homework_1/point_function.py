"""A student's function of one point, called with whichever type of x it was written for."""

import io
from collections.abc import Callable
from contextlib import nullcontext, redirect_stdout
from typing import Any

import numpy as np
import sympy as sp

from kernel_lib._arrays import Array
from kernel_lib.exercises._judges.exercise import Wrong
from kernel_lib.exercises._judges.reading import brief, describe, leaves, real, returned


class PointFunction:
    """f(x, sigma, order) as a flat array of floats, whose length does not depend on x.

    The student's code receives ``pack(x)``, with each number first passed through ``number``.
    ``name`` describes that type, unless it is the one that the exercise promises.
    """

    def __init__(
        self,
        function: Any,
        pack: Callable[[list[Any]], Any] = np.array,
        number: Callable[[float], Any] = float,
        name: str = "",
    ) -> None:
        self.function, self.pack, self.number = function, pack, number
        self.remark = f"Your function was tested with x as {name}." if name else ""
        self._values: dict[tuple[float, ...], Array] = {}
        self._first: dict[tuple[float, ...], tuple[Array, int]] = {}
        self._returns = self._line = 0

    @property
    def progress(self) -> tuple[int, int]:
        """How far the code got: the calls that returned, and the line at which one raised."""
        return self._returns, self._line

    def __call__(self, x: Array, sigma: float, order: int) -> Array:
        x = x + 0.0  # not −0
        key = (*x, sigma, order)
        if key in self._values:
            return self._values[key]
        values = self._evaluate(x, sigma, order)
        self._values[key] = values
        if len(self._values) == 1 and not np.array_equal(values, self._evaluate(x, sigma, order)):
            raise Wrong(
                f"Two calls with x = {brief(x)} returned different features. They must depend on "
                "the arguments alone: use nothing random, and no list kept from an earlier call."
            )
        other, length = self._first.setdefault((len(x), sigma, order), (x, len(values)))
        if len(values) != length:
            raise Wrong(
                f"With order = {order} your function returned {length} features for x = "
                f"{brief(other)}, but {len(values)} for x = {brief(x)}. An inner product needs "
                "the same features in the same places for every x, so keep zeros and repeats."
            )
        return values

    def _evaluate(self, x: Array, sigma: float, order: int) -> Array:
        return _numbers(self._run([self.number(xi) for xi in x], sigma, order), x, sigma, order)

    def _run(self, x: list[Any], sigma: float, order: int) -> list[Any]:
        arguments = {"x": self.pack(x), "sigma": self.number(sigma), "order": order}
        # What the code prints for a type that it was not promised would only puzzle its author.
        try:
            with redirect_stdout(io.StringIO()) if self.remark else nullcontext():
                result = returned(self.function, arguments)
        except Wrong as wrong:
            trace = wrong.__cause__ and wrong.__cause__.__traceback__
            self._line = trace.tb_next.tb_lineno if trace and trace.tb_next else 0
            raise
        self._returns += 1
        return list(leaves(result))


class Known(PointFunction):
    """A known mistake. It is our own code, so its result needs no checking."""

    def _evaluate(self, x: Array, sigma: float, order: int) -> Array:
        return self.function(x, sigma, order)


class _OnSymbols(PointFunction):
    """For code that differentiates by x or collects its powers: numbers go in afterwards."""

    def __init__(self, function: Any, pack: Callable[[list[Any]], Any]) -> None:
        super().__init__(function, pack, sp.Rational, "SymPy symbols")
        self._formulas: dict[tuple[float, ...], list[Any]] = {}

    def _evaluate(self, x: Array, sigma: float, order: int) -> Array:
        symbols, key = sp.symbols(f"x1:{len(x) + 1}", real=True), (len(x), sigma, order)
        if key not in self._formulas:
            self._formulas[key] = self._run(list(symbols), sigma, order)
        point = dict(zip(symbols, map(sp.Rational, x), strict=True))
        entries = [e.xreplace(point) if isinstance(e, sp.Expr) else e for e in self._formulas[key]]
        return _numbers(entries, x, sigma, order)


def on_numbers(function: Any, scalar: bool) -> list[PointFunction]:
    """The function with each type of x in turn. If ``scalar``, a plain number comes first."""
    numbers = [
        PointFunction(function, _only),
        PointFunction(function, _only, sp.Rational, "a SymPy fraction"),
    ]
    return numbers * scalar + [
        PointFunction(function, name="a NumPy array" if scalar else ""),
        PointFunction(function, sp.Matrix, sp.Rational, "a SymPy column"),
        PointFunction(function, np.array, sp.Rational, "an array of SymPy fractions"),
        PointFunction(function, list, name="a list"),
    ]


def on_symbols(function: Any, scalar: bool) -> list[PointFunction]:
    return [_OnSymbols(function, pack) for pack in [_only] * scalar + [sp.Matrix, list]]


def _only(x: list[Any]) -> Any:
    return x[0]


def _numbers(entries: list[Any], x: Array, sigma: float, order: int) -> Array:
    subject = f"For {describe({'x': x, 'sigma': sigma, 'order': order})} your function returned"
    values = np.array([real(entry, subject) for entry in entries])
    if (largest := np.abs(values).max(initial=0)) > 1e100:  # its square would overflow
        raise Wrong(f"{subject} a feature of size {largest:.3g}, which is far too large.")
    return values
