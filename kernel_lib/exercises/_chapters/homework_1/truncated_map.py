"""Exercises whose answer is a truncated feature map, judged only by the kernel that it gives.

A map is right if its kernel is the series of exp(xᵀz/σ²) up to degree ``order``, times the
Gaussian's two outer factors where those are asked for. It may also hold terms of higher degree,
so long as they are part of that series.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.polynomial import chebyshev

from kernel_lib._arrays import Array
from kernel_lib.exercises._chapters.homework_1.point_function import (
    Known,
    PointFunction,
    on_numbers,
    on_symbols,
)
from kernel_lib.exercises._judges.exercise import Exercise, Nearly, Wrong
from kernel_lib.exercises._judges.reading import brief

_RTOL = 1e-10

# In units of σ: three ordinary points, one with zero coordinates, the origin, and one far out.
_POINTS = np.array(
    [
        [0.75, -1.25, 0.5, 0.3125],
        [1.5, 0.5, -0.75, -0.375],
        [-1.8125, -0.625, -0.25, 0.875],
        [0.0, 1.75, 0.0, -0.5],
        [0.0, 0.0, 0.0, 0.0],
        [-4.5, 3.0, 2.5, 1.5],
    ]
)

# Values of s at which to sample f(s·x): Chebyshev's, rounded so that they are short fractions.
_NODES = np.round(1024 * chebyshev.chebpts2(25)) / 1024

_ONE_NUMBER = (
    "Your function returns one number. Return the list of the features: it is the inner product "
    "that adds them up."
)
_ADVICE = {
    0: "Which terms of the series about 0 are left at x = 0?",
    1: "Take order = 1, write out the inner product of your features, and watch σ and the signs.",
    2: "Write out the inner product of your features at order = 2, and compare it term by term.",
}


class Case(NamedTuple):
    d: int
    sigma: float
    order: int

    @property
    def points(self) -> Array:
        return self.sigma * _POINTS[:, : self.d]


@dataclass(kw_only=True)
class TruncatedMap(Exercise):
    """A function of (x, sigma, order). Every known mistake must show in the first of ``cases``."""

    cases: Sequence[Case]
    gaussian: bool = False

    def judge(self, given: Any) -> str | None:
        wrong: list[PointFunction] = []
        broken: list[tuple[tuple[int, int], Wrong]] = []
        for f in self._readings(given):
            try:
                self._require_use_of_order(f)
                if all(self._is_right(f, case) for case in self.cases):
                    return self._remark(f)
                # Diagnosis is slow, and most types of x give the same kernel.
                G = self._gram(f, self.cases[0])
                if not any(np.allclose(G, self._gram(g, self.cases[0])) for g in wrong):
                    wrong.append(f)
            except Wrong as complaint:
                broken.append((f.progress, complaint))
        if not wrong:
            # The type of x that the student meant is the one with which their code got furthest.
            raise max(broken, key=lambda pair: pair[0])[1]
        known = next(filter(None, map(self._known_mistake, wrong)), None)
        case = self.cases[0]
        if not known and len(wrong[0](case.points[0], case.sigma, case.order)) == 1:
            known = _ONE_NUMBER
        raise Wrong(known) if known else self._locate(wrong[0])

    def _readings(self, given: Any) -> Iterator[PointFunction]:
        scalar = all(case.d == 1 for case in self.cases)
        yield from (tried := on_numbers(given, scalar))
        # Pass symbols only to code that fails on numbers: they would hide a fault at x = 0.
        if not any(map(self._works_at_one_point, tried)):
            yield from on_symbols(given, scalar)

    def _works_at_one_point(self, f: PointFunction) -> bool:
        case = self.cases[0]
        with suppress(Wrong):
            psi = self._psi(f, case.points[:1], case)
            return math.isclose((psi**2).sum(), _series(case)[0, 0], rel_tol=0.2)
        return False

    def _require_use_of_order(self, f: PointFunction) -> None:
        case = self.cases[0]
        high, low = (f(case.points[0], case.sigma, order) for order in (case.order, 1))
        if np.array_equal(low, high):
            raise Wrong(
                f"Your function returns the same for order = 1 and order = {case.order}. "
                "It should list the features of every degree from 0 to order, and stop there."
            )

    def _is_right(self, f: PointFunction, case: Case) -> bool:
        G, truncated = self._gram(f, case), _series(case)
        if _same(G, truncated):
            return True
        # The student may have kept extra terms of the series. Then G lies between the truncated
        # kernel and the whole one: both differences are positive semidefinite.
        whole = np.exp(_exponents(case))
        return (
            _is_psd(G - truncated, truncated + np.abs(G))
            and _is_psd(whole - G, whole)
            and self._lowest_wrong_degree(f, case) is None
        )

    def _remark(self, f: PointFunction) -> str:
        remarks = [f.remark]
        if not all(_same(self._gram(f, case), _series(case)) for case in self.cases):
            remarks.append(
                "Your features also bring terms of higher degree than order. They belong to the "
                "series, so they do no harm, but you could stop sooner."
            )
        return " ".join(filter(None, remarks))

    @cached_property
    def _models(self) -> list[PointFunction]:
        return [Known(mistake.answer) for mistake in self.mistakes]

    def _known_mistake(self, f: PointFunction) -> str | None:
        case = self.cases[0]
        G, (terms, _) = self._gram(f, case), self._terms(f, case)
        for mistake, model in zip(self.mistakes, self._models, strict=True):
            # The same mistake may come with further terms, so its low degrees count as a match.
            if _same(G, self._gram(model, case)) or (
                np.allclose(terms, self._terms(model, case)[0])
                and self._lowest_wrong_degree(model, case) is not None
            ):
                return mistake.reply
        return None

    def _locate(self, f: PointFunction) -> Wrong:
        """The lowest degree that is wrong, and a pair of inputs that shows it."""
        faults = []
        for case in self.cases:
            with suppress(Wrong):  # one complaint at a time
                if not self._is_right(f, case):
                    degree = self._lowest_wrong_degree(f, case)
                    faults.append((math.inf if degree is None else degree, case))
                    if degree in (0, 1):  # the other cases are slow, and would be no simpler
                        break
        lowest, case = min(faults, key=lambda fault: fault[0])
        G, truncated = self._gram(f, case), _series(case)
        gaps = np.abs(G - truncated) / _lengths(truncated)
        near = gaps[:-1, :-1]  # easier to work by hand than the far point
        shown = near if near.max() > _RTOL else gaps
        i, j = np.unravel_index(shown.argmax(), shown.shape)
        x, z = case.points[[i, j]]
        outer = self._prefactor(case.points[[i, j]], case.sigma).prod()
        tiny = gaps[i, j] < 1e-4
        got, wanted = (f"{outer * M[i, j]:.{12 if tiny else 6}g}" for M in (G, truncated))
        example = (
            f"For x = {brief(x)}, z = {brief(z)}, sigma = {case.sigma}, order = {case.order}, your "
            f"features have the inner product {got}, but the truncated series gives {wanted}."
        )
        if tiny:
            advice = "The difference is small: look for a rounded number or single precision."
        elif self.gaussian and G.diagonal().all() and _same(_cosines(G), _cosines(truncated)):
            advice = "Your vector points the right way, so look at the factor in front of it."
        elif lowest == math.inf:
            advice = "Look for a stray term of higher degree, or for an abs, a clip or a root of x."
        else:
            advice = _ADVICE.get(int(lowest), "Write out the terms of that degree by hand.")
        if lowest == math.inf:
            where = f"No single term up to degree {case.order} is to blame."
        else:
            where = f"The lowest wrong degree is {lowest}."
        return (Nearly if gaps.max() < 1e-4 else Wrong)(f"{where} {example} {advice}")

    def _lowest_wrong_degree(self, f: PointFunction, case: Case) -> int | None:
        """The lowest degree in x, up to ``order``, at which f's kernel leaves the series."""
        terms, noise = self._terms(f, case)
        series = np.einsum("aij,ab->ijab", _summands(case)[:, :3, :3], np.eye(case.order + 1))
        off = (np.abs(terms - series) > noise).any(axis=(0, 1))
        return next((a for a in range(case.order + 1) if off[a, : a + 1].any()), None)

    def _terms(self, f: PointFunction, case: Case) -> tuple[Array, Array]:
        """Entry [i, j, a, b] is the coefficient of sᵃtᵇ in ⟨f(s·xᵢ), f(t·xⱼ)⟩. Also its error."""
        rays = [self._psi(f, np.outer(_NODES, x), case) for x in case.points[:3]]
        fits = np.linalg.solve(chebyshev.chebvander(_NODES, len(_NODES) - 1), rays)
        to_powers = _chebyshev_to_powers()[: case.order + 1]
        taylor = to_powers @ fits
        # Estimate a fit's error by its last two coefficients, plus rounding.
        sizes = np.linalg.norm(fits, axis=2)
        misfit = 3 * sizes[:, -2:].max(axis=1) + 1e-13 * sizes.sum(axis=1)
        error = np.outer(misfit, np.abs(to_powers).max(axis=1))
        size = np.linalg.norm(taylor, axis=2)
        noise = np.einsum("ia,jb->ijab", error, size + error)
        noise += np.einsum("ia,jb->ijab", size, error)
        return np.einsum("iap,jbp->ijab", taylor, taylor), noise

    def _gram(self, f: PointFunction, case: Case) -> Array:
        psi = self._psi(f, case.points, case)
        return psi @ psi.T

    def _psi(self, f: PointFunction, X: Array, case: Case) -> Array:
        """The features of each row, with the Gaussian's factor divided out."""
        features = np.array([f(x, case.sigma, case.order) for x in X])
        return features / self._prefactor(X, case.sigma)[:, None]

    def _prefactor(self, X: Array, sigma: float) -> Array:
        return np.exp(-(X**2).sum(axis=1) / (2 * sigma**2)) if self.gaussian else np.ones(len(X))


def _exponents(case: Case) -> Array:
    return case.points @ case.points.T / case.sigma**2


def _summands(case: Case) -> Array:
    return np.array([_exponents(case) ** j / math.factorial(j) for j in range(case.order + 1)])


def _series(case: Case) -> Array:
    return _summands(case).sum(axis=0)


@cache
def _chebyshev_to_powers() -> Array:
    """Column n holds the coefficients of the nth Chebyshev polynomial."""
    columns = map(chebyshev.cheb2poly, np.eye(len(_NODES)))
    return np.column_stack([np.pad(c, (0, len(_NODES) - len(c))) for c in columns])


def _lengths(G: Array) -> Array:
    """‖f(x)‖‖f(z)‖, the scale on which an inner product is rounded."""
    norms = np.sqrt(G.diagonal())
    return np.outer(norms, norms)


def _cosines(G: Array) -> Array:
    return G / _lengths(G)


def _same(G: Array, wanted: Array) -> bool:
    return bool((np.abs(G - wanted) <= _RTOL * _lengths(wanted)).all())


def _is_psd(M: Array, scale: Array) -> bool:
    return bool(np.isfinite(M).all() and np.linalg.eigvalsh(M / _lengths(scale))[0] > -_RTOL)
