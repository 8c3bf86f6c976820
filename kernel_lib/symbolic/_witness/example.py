"""One example: a value for each unknown, given by the author or drawn when first asked for."""

import random
from collections import defaultdict
from fractions import Fraction
from typing import Any

import numpy as np
import sympy as sp

from kernel_lib.symbolic._notation import nodes
from kernel_lib.symbolic._notation.nodes import Expr, allows, name_of, offset_symbol
from kernel_lib.symbolic._notation.vocabulary import Family
from kernel_lib.symbolic._print.latex import latex
from kernel_lib.symbolic._print.typeset import symbol_latex

Key = tuple[Any, ...]  # (symbol,), (vector's symbol, position) or (family, *subscripts)

_SMALL = [sp.Integer(v) for v in (1, 2, 3)]
_WIDE = [sp.Integer(v) for v in range(-3, 6)] + [sp.Rational(v, 2) for v in (-1, 1, 3)]
# Edge cases, tried first, as attempts −6 to −1. Each lists the integers and the reals to draw from.
EDGES: list[tuple[list[int], list[int]]] = [([3], [-2, -1, 0, 1, 2, 3]), ([-2, -1], [-3, -2])]
EDGES += [([2], [-1, 0, 1]), ([2, 3], [-5, -3, -2, 2, 3, 7]), ([1], [0]), ([0], [-3, -2, 2, 3])]


class Unusable(Exception):
    """The statement has no value at this example."""


def exact(value: Any) -> Any:
    """A number as SymPy holds it, or nested lists of such."""
    if isinstance(value, sp.MatrixBase):
        value = list(value) if 1 in value.shape else value.tolist()
    if isinstance(value, list | tuple | range | np.ndarray):
        return [exact(entry) for entry in value]
    if not isinstance(value, int | np.integer | Fraction | sp.Expr) or sp.S(value).has(sp.Float):
        raise ValueError(f"{value!r} is not exact. Use an integer or sympy.Rational.")
    return sp.S(value)


def identity(e: Any) -> tuple[str, bool]:
    """A name, and whether it is a family's: the point x is not the data x₁, x₂, …."""
    is_member = isinstance(e, nodes.Vector) and len(e.args) > 2
    return name_of(e), is_member or isinstance(e, sp.Indexed | sp.IndexedBase | Family)


class Example:
    """Attempt number ``attempt`` at a counterexample. Early attempts are small and plain."""

    def __init__(
        self, statement: Expr, sizes: dict[Expr, Expr], at: dict[Any, Any], attempt: int
    ) -> None:
        self._random, self._attempt = random.Random(attempt), attempt
        self.has_drawn = False
        self._aliases = {found[1]: e for e in nodes.walk(statement) if (found := offset_symbol(e))}
        self._values: dict[Key, Expr] = {(size,): value for size, value in sizes.items()}
        self._pinned: dict[tuple[str, bool], Any] = {}
        for key, value in at.items():
            if found := offset_symbol(key):
                self._pinned[identity(found[1])] = exact(value) - found[0]
            else:
                self._pinned[identity(key)] = exact(value)
        self._lengths: dict[Expr, set[int]] = defaultdict(set)  # what the lists say of each size
        if at:
            self._pin_lengths(statement, {}, nodes.data_point(statement))

    def _pin_lengths(self, e: Expr, ends: dict[Expr, Expr], data_point: Any) -> None:
        """A list of values also says how long the sums over it are."""
        ends = ends | {i: last for i, first, last in nodes.limits_of(e) if first == 1}
        if isinstance(e, sp.Indexed | nodes.Vector):
            sizes = [ends.get(i) for i in nodes.subscripts_of(e)]
            value = self._pinned.get(identity(e))
            for size in sizes + [e.args[1]] * isinstance(e, nodes.Vector):
                if value is None or value == []:
                    break
                value = value if isinstance(value, list) else [value]
                if isinstance(size, sp.Symbol) and size not in ends:
                    self._pinned.setdefault(identity(size), sp.Integer(len(value)))
                    self._lengths[size].add(len(value))
                value = value[0]
            return
        for part in map(data_point, e.args) if isinstance(e, nodes.Gram) else e.args:
            self._pin_lengths(part, ends, data_point)

    def value(self, key: Key) -> Expr:
        if key not in self._values:
            label, *subscripts = key
            if not all(i.is_Integer for i in subscripts):
                raise Unusable(f"a subscript of {label} is not a known whole number")
            is_pinned = identity(label) in self._pinned
            self._values[key] = self._look_up(label, subscripts) if is_pinned else self._draw(label)
        return self._values[key]

    def settle(self, key: Key, value: Expr) -> Expr:
        """Give an unknown the value that a hypothesis gives it."""
        if not allows(key[0], value):
            raise Unusable(f"the given value of {key[0]} breaks what was declared about it")
        return self._values.setdefault(key, value)

    def choose(self, index: Expr, allowed: range) -> None:
        """Give a free index a value inside its range."""
        if allowed and identity(index) not in self._pinned:
            self.has_drawn = True
            pool = allowed if self._attempt >= 0 else [allowed[-(self._attempt % 2)]]  # an end
            self._values.setdefault((index,), sp.Integer(self._random.choice(pool)))
        if (value := self.value((index,))) not in allowed or not allows(index, value):
            raise Unusable(f"{index} is outside its range")

    def _look_up(self, label: Expr, subscripts: list[Expr]) -> Expr:
        value = self._pinned[identity(label)]
        for i in subscripts:
            value = value if isinstance(value, list) else [value]
            if not 1 <= i <= len(value):
                raise Unusable(f"{label} has no entry {i}; lists are counted from 1")
            value = value[i - 1]
        if isinstance(value, list):
            raise ValueError(f"{label} is a number here. For points of ℝᵈ, use vectors(name, d).")
        if not allows(label, value):
            raise ValueError(f"The value given for {label} breaks what was declared about it.")
        return value

    def _draw(self, label: Expr) -> Expr:
        self.has_drawn = True
        if label.is_integer:  # a size or an index
            top = min(4, 2 + self._attempt // 6)
            pool = [sp.Integer(v) for v in range(-1 if self._attempt > 9 else 1, top + 1)]
        else:
            pool = _SMALL if self._attempt < 6 else _WIDE
        edge = EDGES[self._attempt][not label.is_integer] if self._attempt < 0 else []
        for values in (exact(edge), pool, _WIDE):
            if allowed := [v for v in values if allows(label, v)]:
                return self._random.choice(allowed)
        raise Unusable(f"no value was found for {label}")

    def describe(self) -> list[str]:
        """The values that were used, as equations, sizes first."""
        grouped: dict[Expr, dict[Key, Expr]] = defaultdict(dict)
        for (label, *subscripts), value in self._values.items():
            grouped[label][tuple(subscripts)] = value
        names = [label.name for label in grouped]
        found = []
        for label in sorted(grouped, key=lambda s: (not s.is_integer, identity(s))):
            values, name = grouped[label], label.name
            is_ambiguous = identity(label)[1] and names.count(name) > 1
            if alias := self._aliases.get(label):
                found.append(f"{latex(alias)} = {latex(alias.body.subs(label, values[()]))}")
            elif (whole := _nested(values)) and not is_ambiguous:
                found.append(f"{symbol_latex(name)} = {whole}")
            else:
                for i in sorted(values):
                    found.append(f"{symbol_latex(name, map(str, i))} = {latex(values[i])}")
        return found


def _nested(values: dict[Key, Expr]) -> str:
    """A family as nested tuples, or nothing unless its subscripts run from 1 without a gap."""
    if () in values:
        return latex(values[()]) if len(values) == 1 else ""
    heads = sorted({i[0] for i in values})
    rows = [_nested({i[1:]: v for i, v in values.items() if i[0] == head}) for head in heads]
    if heads != list(range(1, len(heads) + 1)) or not all(rows):
        return ""
    return rows[0] if len(rows) == 1 else f"({', '.join(rows)})"
