"""Exercises whose answer is a finite feature map, judged by the kernel that it gives."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import sympy as sp
from sympy.matrices.expressions.matexpr import MatrixElement

from kernel_lib._arrays import Array
from kernel_lib.exercises._judges import typed
from kernel_lib.exercises._judges.exercise import Exercise, Nearly, Unreadable, Wrong, ours, showing
from kernel_lib.exercises._judges.formula import Expression
from kernel_lib.exercises._judges.reading import brief, call, leaves, real

_EXACT, _THREE_FIGURES, _CLOSE = 1e-9, 0.0101, 0.04


@dataclass(kw_only=True)
class FeatureMap(Exercise):
    """A function of one point, whose features must give ``gram`` on ``points``.

    Put the simplest points first, so that a wrong answer is shown a pair that is easy by hand.
    """

    points: Sequence[Any]
    gram: Array

    def judge(self, given: Any) -> str | None:
        K = _gram(given, self.points)
        errors = _errors(K, self.gram)
        if errors.max() <= _EXACT:
            return None
        if errors.max() <= _THREE_FIGURES:
            return "Your features give the kernel to within 1%, as rounded decimals would."
        for mistake in self.mistakes:
            with ours():
                mistaken = _gram(mistake.answer, self.points)
            if _errors(K, mistaken).max() <= _THREE_FIGURES:
                raise Wrong(mistake.reply)
        j, i = np.argwhere(np.tril(errors > _THREE_FIGURES))[0]
        example = (
            f"For x = {brief(self.points[i])} and z = {brief(self.points[j])} your features have "
            f"the inner product {K[i, j] + 0.0:.6g}, but the kernel is {self.gram[i, j]:.6g}."
        )
        if errors.max() <= _CLOSE:
            raise Nearly(f"Give more digits, or exact roots. {example}")
        raise Wrong(example)


class PlaneMap(FeatureMap):
    """A map of the plane, which may also be a list of formulas in the two coordinates."""

    def judge(self, given: Any) -> str | None:
        if isinstance(given, sp.Lambda) or (callable(given) and not isinstance(given, sp.Basic)):
            return super().judge(given)
        entries = list(leaves(typed.split(given) if isinstance(given, str) else given))
        if not any(isinstance(entry, str) for entry in entries):
            return super().judge(_from_expressions(entries))
        features = [Expression(entry, ["x1", "x2"]) for entry in entries]
        reading = f"Read as ({', '.join(map(str, features))})."
        with showing(reading):
            remark = super().judge(lambda x: [f({"x1": x[0], "x2": x[1]}) for f in features])
        return f"{remark or ''} {reading}".strip()


def _gram(phi: Any, points: Sequence[Any]) -> Array:
    """The inner products of the features that the function phi gives to the points."""
    rows = [call(phi, {"x": x}).ravel() for x in points]
    for x, row in zip(points, rows, strict=True):
        if len(row) != len(rows[0]):
            raise Wrong(
                f"φ(x) has length {len(rows[0])} at x = {brief(points[0])} and {len(row)} at "
                f"x = {brief(x)}. Every point needs the same number of features."
            )
    with np.errstate(all="ignore"):
        return np.array(rows) @ np.array(rows).T


def _errors(K: Array, wanted: Array) -> Array:
    """Errors as a share of ‖φ(x)‖‖φ(z)‖, which is the scale on which rounding acts."""
    lengths = np.sqrt(np.diag(wanted))
    gaps = np.fmin(np.abs(K - wanted), 1e100)  # an overflow or a NaN is just a large gap
    return gaps / (np.outer(lengths, lengths) + _EXACT)  # a mistaken φ(x) can be 0


def _from_expressions(answer: Any) -> Callable[[Array], Any]:
    """A list of SymPy expressions in two coordinates, under any names, as a function."""
    features = sp.Tuple(
        *(e if isinstance(e, sp.Expr) else real(e, "Your answer contains") for e in leaves(answer))
    )
    subscripted = features.atoms(sp.Indexed, MatrixElement)
    plain = features.xreplace(dict.fromkeys(subscripted, 1)).free_symbols
    names = sorted({str(symbol) for symbol in subscripted | plain})
    if not names:
        raise Unreadable(
            "Hand in a function of one point, without calling it, or a list of SymPy "
            "expressions in x1 and x2."
        )
    if len(names) > 2:
        raise Wrong(
            f"Your features use the symbols {', '.join(names)}. They may depend only on the two "
            "coordinates of one point: leave out z, and put in the value of any constant."
        )

    def phi(x: Array) -> Any:
        return features.xreplace({s: sp.Float(x[names.index(str(s))]) for s in subscripted | plain})

    return phi
