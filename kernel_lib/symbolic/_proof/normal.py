"""A normal form for sums of symbolic length. Each step is a law of finite sums.

A sum is multiplied out, each product is split into sums that share no index, and each of
those gets standard names for its indices. Such a sum is then one more unknown, equal to
another only if they look the same, and it may stand in an exponent or a denominator.
"""

from itertools import permutations

import sympy as sp

from kernel_lib.symbolic._failures import Undecided
from kernel_lib.symbolic._notation.nodes import Expr
from kernel_lib.symbolic._proof.algebra import cancels, power, product
from kernel_lib.symbolic._proof.terms import Entry, Sign, Total, fresh

Range = tuple[Expr, Expr]

_MOST_INDICES = 7


def _offsets(e: Expr, i: Expr) -> list[Expr]:
    """The whole numbers c for which i + c is a subscript in e."""
    gaps = [s - i for entry in e.atoms(Entry) for s in entry.args[1:] if s.is_Add or s == i]
    return [gap for gap in gaps if gap.is_Integer]


class NormalForm:
    """Normalises expressions whose free indices lie in the given ranges."""

    def __init__(self, ranges: dict[Expr, Range]) -> None:
        self._ranges = dict(ranges)
        self._known: dict[Expr, Expr] = {}
        self._names: dict[tuple[int, int, Range], Expr] = {}
        self._heights: dict[Expr, int] = {}

    def __call__(self, e: Expr) -> Expr:
        if e not in self._known:
            self._known[e] = result = self._normalise(e)
            if result.has(sp.nan, sp.zoo):
                raise Undecided("A term is undefined.")
        return self._known[e]

    def _normalise(self, e: Expr) -> Expr:
        if e.is_Atom:
            return e
        if isinstance(e, Total):
            return self._total(e)
        parts = [self(part) for part in e.args]
        if e.is_Mul:
            return product(parts)
        if e.is_Pow:
            return power(*parts)
        if isinstance(e, sp.exp):
            return product(sp.exp(term) for term in sp.Add.make_args(parts[0]))
        return e.func(*parts)

    def _total(self, e: Expr) -> Expr:
        summand, (index, first, last), *inside = e.args
        summand = Total(summand, *inside) if inside else summand
        first, last = self(first), self(last)
        if last is sp.oo:
            return self._series(summand, index, first)
        if (last - first).is_Integer:
            if last - first < -1:
                raise Undecided(f"A sum runs backwards, from {first} to {last}.")
            steps = range(last - first + 1)
            return sp.Add(*[self(summand.xreplace({index: first + step})) for step in steps])
        shift = min(_offsets(summand, index), default=0)
        if shift and (first + shift == 1 or (last + shift).is_Symbol):
            return self._shifted(summand, index, first, last, shift)
        if (trimmed := self._trimmed(summand, index, first, last)) is not None:
            return self(trimmed)
        i = fresh(first)
        weight, self._ranges[i] = self._rectangular(i, first, last)
        terms = sp.Add.make_args(self(weight * summand.xreplace({index: i})))
        return sp.Add(*[self._aligned(term, i) for term in terms])

    def _aligned(self, term: Expr, i: Expr) -> Expr:
        """Σ over i of one product, counted so that its lowest subscript is i itself."""
        first, last = self._ranges[i]
        if not term.has(Sign, sp.KroneckerDelta):
            if shift := min(_offsets(term, i), default=0):
                return self._shifted(term, i, first, last, shift)
            backwards = term.xreplace({i: first + last - i})
            if not _offsets(term, i) and _offsets(backwards, i):
                return self(Total(backwards, sp.Tuple(i, first, last)))
        return self._sum_term(term, i)

    def _shifted(self, summand: Expr, i: Expr, first: Expr, last: Expr, shift: Expr) -> Expr:
        j = fresh(first + shift)
        return self(
            Total(summand.xreplace({i: j - shift}), sp.Tuple(j, first + shift, last + shift))
        )

    def _trimmed(self, summand: Expr, i: Expr, first: Expr, last: Expr) -> Expr | None:
        """A sum over 0…n + 1, say, as the sum over 1…n and its end terms."""
        if not (last - first + 1).is_nonnegative or summand.has(sp.KroneckerDelta):
            return None
        offset, size = last.as_coeff_Add()
        is_size = size.is_Symbol and size.is_positive and size not in self._ranges
        # Widen the range before narrowing it, so that it is never reversed along the way.
        if first.is_Integer and (first > 1 or (first < 1 and not (is_size and offset < 0))):
            sign, end = (1, first) if first < 1 else (-1, first - 1)
            first += sign
        elif offset != 0 and is_size:
            sign, end = (1, last) if offset > 0 else (-1, last + 1)
            last -= sign
        else:
            return None
        return Total(summand, sp.Tuple(i, first, last)) + sign * summand.xreplace({i: end})

    def _rectangular(self, j: Expr, first: Expr, last: Expr) -> tuple[Expr, Range]:
        """A sum over j > i runs over all j, with the weight [i < j] = (1 + sign − δ)/2."""
        ends = first.free_symbols | last.free_symbols
        if not (outer := [i for i in sp.ordered(ends) if i in self._ranges]):
            if not (last - first + 1).is_nonnegative:
                raise Undecided(f"A sum from {first} to {last} may run backwards.")
            return sp.S.One, (first, last)
        i = outer[0]
        low, high = self._ranges[i]
        sign, delta = Sign(i, j), sp.KroneckerDelta(i, j)
        weights = {
            (i + 1, high): 1 + sign - delta,
            (i, high): 1 + sign + delta,
            (low, i - 1): 1 - sign - delta,
            (low, i): 1 - sign + delta,
        }
        if len(outer) > 1 or (first, last) not in weights:
            raise Undecided("For a triangle, sum i over 1…d and j over i + 1…d.")
        return weights[first, last] / 2, (low, high)

    def _series(self, term: Expr, j: Expr, first: Expr) -> Expr:
        """Σ a·tʲ/j! = a·eᵗ, the one series that the book needs."""
        if first.is_Integer and first >= 0:
            if first > 0:
                j, term = (new := fresh(sp.S.Zero)), term.xreplace({j: new})
            scaled = self(term * sp.factorial(j))
            a = self(scaled.xreplace({j: sp.S.Zero}))
            t = self(scaled.xreplace({j: sp.S.One}) / a) if a != 0 else a
            if cancels(scaled - self(a * t**j)):
                head = sum(t**step / sp.factorial(step) for step in range(first))
                return self(a * (sp.exp(t) - head))
        raise Undecided("Of infinite series, only the exponential series is known.")

    def _sum_term(self, term: Expr, index: Expr) -> Expr:
        """Σ over ``index`` of one product, merged with those of its sums that use the index."""
        outside, inside, indices = [], [], [index]
        for factor in sp.Mul.make_args(term):
            base, exponent = factor.as_base_exp()
            if index not in factor.free_symbols:
                outside.append(factor)
            elif isinstance(base, Total) and exponent.is_Integer and exponent > 0:
                for _ in range(exponent):  # each copy gets indices of its own
                    rename = {i: fresh(first) for i, first, _ in base.args[1:]}
                    self._ranges |= {new: self._ranges[old] for old, new in rename.items()}
                    inside.append(base.args[0].xreplace(rename))
                    indices += rename.values()
            else:
                inside.append(factor)
        return product([sp.Mul(*outside), self._connected(sp.Mul(*inside), indices)])

    def _connected(self, term: Expr, indices: list[Expr]) -> Expr:
        if term == 1:
            first, last = self._ranges[indices[0]]
            return last - first + 1
        for factor in sp.Mul.make_args(term):
            base, exponent = factor.as_base_exp()
            if isinstance(base, Sign) and exponent.is_Integer and exponent > 1:
                lower = term / base**2 * (1 - sp.KroneckerDelta(*base.args))
                return self._again(lower, indices)
            if isinstance(base, sp.KroneckerDelta) and exponent.is_positive:
                for i, value in permutations(base.args):
                    if i in indices and not value.has(i) and self._lies_in(value, self._ranges[i]):
                        rest = [other for other in indices if other != i]
                        return self._again(term.xreplace({i: value}), rest)
        return self._named(term, indices)

    def _lies_in(self, value: Expr, limits: Range) -> bool:
        low, high = self._ranges.get(value, (value, value))
        return bool((low - limits[0]).is_nonnegative and (limits[1] - high).is_nonnegative)

    def _again(self, term: Expr, indices: list[Expr]) -> Expr:
        limits = [sp.Tuple(i, *self._ranges[i]) for i in indices]
        return self(Total(term, *limits) if limits else term)

    def _named(self, term: Expr, indices: list[Expr]) -> Expr:
        """Of all ways to give the indices standard names, the one that sorts first."""
        if len(indices) > _MOST_INDICES:
            raise Undecided(f"More than {_MOST_INDICES} sums are tied together in one term.")
        # Name the indices by the depth of the sums inside, so that no inner sum shares a name.
        height = 1 + max((self._heights[t.args[1][0]] for t in term.atoms(Total)), default=0)
        ranges = sorted((self._ranges[i] for i in indices), key=sp.default_sort_key)
        names = [self._name(height, place, limits) for place, limits in enumerate(ranges)]
        if term.free_symbols & set(names):
            raise Undecided("The sums are nested too intricately.")
        forms = {
            self(term.xreplace(dict(zip(order, names, strict=True))))
            for order in permutations(indices)
            if [self._ranges[i] for i in order] == ranges
        }
        if any(-form in forms for form in forms):  # antisymmetric, so the terms cancel in pairs
            return sp.S.Zero
        best = min(forms, key=lambda form: sp.default_sort_key(form.as_coeff_Mul()[::-1]))
        weight, summand = best.as_coeff_Mul()
        return weight * Total(summand, *[sp.Tuple(i, *self._ranges[i]) for i in names])

    def _name(self, height: int, place: int, limits: Range) -> Expr:
        if (height, place, limits) not in self._names:
            name = sp.Dummy(f"s{height}_{place}", **fresh(limits[0]).assumptions0)
            self._names[height, place, limits] = name
            self._ranges[name], self._heights[name] = limits, height
        return self._names[height, place, limits]
