"""An equation at one choice of sizes: checked for form, and written in coordinates."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import permutations
from typing import Any, NamedTuple

import sympy as sp

from kernel_lib.symbolic._notation import nodes
from kernel_lib.symbolic._notation.nodes import Expr, free, name_of, walk
from kernel_lib.symbolic._notation.vocabulary import expression, is_function, refuse_matrix_symbols
from kernel_lib.symbolic._print.latex import latex
from kernel_lib.symbolic._print.typeset import symbol_latex
from kernel_lib.symbolic._proof.coordinates import Coordinates, require_declared
from kernel_lib.symbolic._proof.normal import NormalForm, Range
from kernel_lib.symbolic._proof.terms import Entry, Total

_LETTERS: dict[type, str] = {nodes.Gram: "K", nodes.KernelValue: "k", nodes.Phi: r"\varphi"}


class Rule(NamedTuple):
    """variable = value, for each of the variable's subscripts that lies in the limits."""

    variable: Expr
    value: Expr
    each: tuple[Expr, ...]


class Statement:
    """lhs = rhs, where the symbols in ``sizes`` have the values given there."""

    def __init__(self, lhs: Any, rhs: Any, sizes: dict[Expr, Expr], is_shown: bool = True) -> None:
        self.lhs, self.rhs = (_side(side, sizes) for side in (lhs, rhs))
        self.sizes = sizes
        # For the search for a counterexample: the statement before any substitution, the
        # substitutions themselves, and the known limits of its indices.
        self.typed, self.rules, self.limits = self, list[Rule](), list[Expr]()
        self.has_matrix = any(_is_matrix(side) for side in (self.lhs, self.rhs))
        self.pairs = _pairs(self.lhs, self.rhs)
        self.whole = sp.Tuple(*[side for _, *sides in self.pairs for side in sides])
        self.parts = list(walk(self.whole))
        _refuse_inexact(self.parts)
        refuse_namesakes(self.parts)
        if is_shown:
            _refuse_lookalikes(self.whole)
        for size in sp.ordered(sizes.keys() & free(self.whole)):
            require_declared(size, sizes[size], self.whole, f"it is listed as {sizes[size]}")
        coordinates = Coordinates(self.whole)
        self.differences = [
            difference
            for _, left, right in self.pairs
            for difference in coordinates.differences(left, right, sizes)
        ]
        self.divides, self._radicands = coordinates.divides, coordinates.radicands
        self.has_poles, self.free_ranges = coordinates.has_poles, self._free_ranges()

    def _free_ranges(self) -> dict[Expr, list[Range]]:
        """A free index lies in the range of the sums that run over the same subscript."""
        indices = {i for i in free(self.whole) if i.is_integer and i not in self.sizes}
        terms = sp.Tuple(*[difference for difference, _ in self.differences])
        limits = [limit for total in terms.atoms(Total) for limit in total.args[1:]]
        limits += [limit for _, space in self.differences for limit in space]
        summed = {limit[0] for limit in limits}
        ranges = {i: (a, b) for i, a, b in limits if not (a + b).free_symbols & summed}
        ranges = {i: ends for i, ends in ranges.items() if not sp.Tuple(*ends).has(nodes.DIM_F)}
        indices -= {s for ends in ranges.values() for s in sp.Tuple(*ends).free_symbols}
        slots = defaultdict(set)
        for entry in terms.atoms(Entry):
            for place, subscript in enumerate(entry.args[1:]):
                slots[entry.args[0], place].add(subscript)
        # ∂/∂aₗ leaves a δ that pairs l with a summed subscript, such as i + 1, so l takes that
        # range. In a triangular sum the inner limits vary, and l takes the widest.
        deltas = [set(delta.args) for delta in terms.atoms(sp.KroneckerDelta)]
        rows = {i: _widest(a, b, ranges) for i, a, b in limits if (a + b).free_symbols & summed}
        rows = {i: ends for i, ends in rows.items() if not sp.Tuple(*ends).free_symbols & summed}
        found: dict[Expr, set[Range]] = defaultdict(set)
        for groups, known in ((deltas, ranges), (deltas, rows), (list(slots.values()), ranges)):
            settled = set(found)
            for pair in (pair for group in groups for pair in permutations(group, 2)):
                (offset, l), (other, i) = (subscript.as_coeff_Add() for subscript in pair)
                if l in indices - settled and i in known and (groups is deltas or pair == (l, i)):
                    first, last = (end + other - offset for end in known[i])
                    least = 1 if l.is_positive else 0 if l.is_nonnegative else first
                    first = sp.Max(first, least)  # SymPy has relied on l's own sign
                    if last is not sp.oo and not (last - first).is_negative:
                        found[l].add((first, last))
        return {l: sorted(found[l], key=sp.default_sort_key) for l in sp.ordered(found)}

    def doubtful(self) -> list[Expr]:
        """What is under a root, a real power or a logarithm, and is not known to be ≥ 0."""
        signed = [e for _, e in self._radicands if e.is_extended_nonnegative]
        normal = NormalForm({})  # to see that ΣΣαᵢαⱼKᵢⱼ is a ‖w‖² met elsewhere, and so ≥ 0
        return [
            typed
            for typed, e in self._radicands
            if e not in signed
            and not normal(e).is_extended_nonnegative
            and all(normal(e - known) != 0 for known in signed)
        ]

    def cases(self) -> Iterator[tuple[Expr, dict[Expr, Range]]]:
        """Each difference that must vanish, with the ranges of its free indices."""
        settings: list[dict[Expr, Expr]] = [{}]
        ranges = {}
        for index, ((first, last), *others) in self.free_ranges.items():
            if others:  # summed over two ranges: assume neither
                continue
            if first.is_Integer and last.is_Integer:
                values = sp.Range(first, last + 1)
                settings = [{**at, index: value} for at in settings for value in values] or [{}]
            else:
                ranges[index] = (first, last)
        for difference, space in self.differences:
            for at in settings:
                yield difference.xreplace(at), ranges | {p: (a, b) for p, a, b in space}


def _widest(first: Expr, last: Expr, ranges: dict[Expr, Range]) -> Range:
    """The range of j over all i, where j runs from i + 1 or up to i, say."""
    lowest, highest = ({i: ends[side] for i, ends in ranges.items()} for side in (0, 1))
    return first.xreplace(lowest), last.xreplace(highest)


def _is_matrix(side: Any) -> bool:
    return isinstance(side, sp.MatrixBase | sp.MatrixExpr)


def _side(side: Any, sizes: dict[Expr, Expr]) -> Any:
    if is_function(side):
        if not sizes:
            raise ValueError("A side that is a function needs its sizes, as in sizes={d: [1, 2]}.")
        side = side(*map(int, sizes.values()))
    refuse_matrix_symbols(side)
    return side if _is_matrix(side) else expression(side)


def _pairs(lhs: Any, rhs: Any) -> list[tuple[str, Expr, Expr]]:
    """The equations to check, each with a phrase that says where it is."""
    sides = [
        sp.Matrix(side.doit()) if isinstance(side, sp.MatrixExpr) else side for side in (lhs, rhs)
    ]
    if not (matrices := [side for side in sides if _is_matrix(side)]):
        return [("", lhs, rhs)]
    if 0 in (shape := matrices[0].shape):
        raise ValueError("An empty matrix leaves nothing to check.")
    lhs, rhs = (side if _is_matrix(side) or side != 0 else sp.zeros(*shape) for side in sides)
    if not (_is_matrix(lhs) and _is_matrix(rhs)):
        if shape == (1, 1):
            lhs, rhs = (side[0] if _is_matrix(side) else side for side in sides)
        return [("", expression(lhs), expression(rhs))]
    if lhs.shape != rhs.shape:
        raise ValueError(f"The sides have different shapes, {lhs.shape} and {rhs.shape}.")
    places = [(i, j) for i in range(lhs.rows) for j in range(lhs.cols)]
    return [(f"in entry ({i + 1}, {j + 1})", lhs[i, j], rhs[i, j]) for i, j in places]


def _refuse_inexact(parts: list[Expr]) -> None:
    for part in parts:
        if part.is_Float:
            raise ValueError(
                f"{float(part):g} is a float, as 1/2 is in Python. Use sympy.Rational(1, 2), or "
                "divide last, as in t / 2."
            )
        if isinstance(part, sp.IndexedBase):
            raise ValueError(
                f"{part} is a family. Pick one member, as in {part}[i], or declare one number "
                f'with {part} = symbols("{part}").'
            )
        if part in (sp.nan, sp.zoo, sp.I):
            raise ValueError(f"The statement contains {part}, which is not a real number.")
        if sp.oo in map(abs, [a for a in part.args if a.is_Number]) and type(part) is not sp.Tuple:
            raise ValueError("∞ can only be the upper limit of a sum.")
        limits = nodes.limits_of(part)
        for depth, (index, *_) in enumerate(limits):
            if any(index in free(sp.Tuple(*limit[1:])) for limit in limits[depth:]):
                raise ValueError(
                    f"{index} is summed, and is also in the limits of that sum or an outer one. "
                    "The innermost sum comes first: (j, i + 1, d), (i, 1, d)."
                )


def refuse_namesakes(parts: list[Expr]) -> None:
    """Two things that print alike would make the display say what was not checked."""
    seen: dict[Any, Any] = {}
    for part in parts:
        if isinstance(part, sp.Indexed):
            key, meaning = (name_of(part), len(part.indices)), part.base.assumptions0
        elif isinstance(part, nodes.Vector):
            key, meaning = (name_of(part), len(part.args) - 2), part.args[1]
        elif isinstance(part, nodes.Coordinate):
            key, meaning = (name_of(part.args[0]), len(part.args[0].args) - 1), "coordinate"
        elif isinstance(part, sp.Symbol) and part != nodes.DIM_F:
            key, meaning = (part.name, 0), part
        else:
            continue
        if seen.setdefault((symbol_latex(key[0]), key[1]), meaning) != meaning:
            raise ValueError(f"Two different things are called {key[0]}. Declare it once.")


def _refuse_lookalikes(whole: Expr) -> None:
    """The same for definitions. A name that only a body uses is not displayed, so it may recur."""
    seen: dict[Any, Expr] = {}
    for e in dict.fromkeys(walk(whole, bodies=False)):
        if type(e) in _LETTERS or e.is_symbol or isinstance(e, nodes.Vector | nodes.Defined):
            name = _LETTERS.get(type(e)) or symbol_latex(name_of(e))
            slots = e.args if type(e) in _LETTERS else nodes.subscripts_of(e)
            slots = e.args[2] + e.args[3] if isinstance(e, nodes.Defined) else slots
            twin, relative = (seen.setdefault(key, e) for key in (latex(e), (name, len(slots))))
            if e != nodes.DIM_F and not (_alike(twin, e) and _one_meaning(relative, e)):
                raise ValueError(f"Two different things are called {name}. Rename one.")


def _alike(a: Expr, b: Expr) -> bool:
    return bool(a == b or nodes.unnamed(a).as_dummy() == nodes.unnamed(b).as_dummy())


def _one_meaning(a: Expr, b: Expr) -> bool:
    """Whether one name with two lists of subscripts is one thing: a's formula must give b."""
    if not all(e.args and getattr(e.args[0], "use", None) for e in (a, b)):
        return type(a) is type(b) or _alike(a, b)
    with suppress(Exception):  # it may not even take b's arguments
        use, other = a.args[0].use, b.args[0]
        return use.func == other.use.func or _alike(use(*other.given), b)
    return False
