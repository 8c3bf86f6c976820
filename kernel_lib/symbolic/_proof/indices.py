"""Where sizes and indices lie, and so whether a hypothesis with a range reaches a subscript."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import sympy as sp

from kernel_lib.symbolic._notation import nodes
from kernel_lib.symbolic._notation.nodes import Expr, free
from kernel_lib.symbolic._notation.relations import ALLOWS, Link, substitute
from kernel_lib.symbolic._proof.linear import contradictory
from kernel_lib.symbolic._proof.normal import Range
from kernel_lib.symbolic._proof.terms import fresh

Ranges = dict[Expr, Range]  # of the bound indices in scope, outermost first


def enter(limits: Any, ranges: Ranges) -> tuple[dict[Expr, Expr], Ranges]:
    """New names for bound indices, so that a fact about one i says nothing of a summed i."""
    names: dict[Expr, Expr] = {}
    for index, *ends in reversed(limits):
        first, last = (substitute(end, names) for end in ends)
        name = "{" * (len(ranges) + 2) + index.name + "}" * (len(ranges) + 2)  # prints as before
        names[index] = sp.Symbol(name, **fresh(first).assumptions0)
        ranges = ranges | {names[index]: (first, last)}
    return names, ranges


def as_limits(ranges: Ranges) -> tuple[Expr, ...]:
    return tuple(sp.Tuple(index, *ends) for index, ends in ranges.items())


def sizes_in(e: Expr) -> frozenset[Expr]:
    """The symbols that say how long a sum or a vector is."""
    parts = list(nodes.walk(e))
    ends = [end for part in parts for _, *both in nodes.limits_of(part) for end in both]
    return free(e) & free(sp.Tuple(*ends, *[p.args[1] for p in parts if type(p) is nodes.Vector]))


@dataclass
class Indices:
    """A free index may be taken to lie in a range, which the check's line then shows.

    Nothing is ever assumed of a size or a bound index, nor anything that cannot hold.
    """

    assumable: frozenset[Expr] = frozenset()
    values: dict[Expr, Expr] = field(default_factory=dict)  # of the listed sizes
    known: list[Link] = field(default_factory=list)
    assumed: list[Expr] = field(default_factory=list)  # as limits

    def can_hold(self, ranges: Ranges, limits: Sequence[Expr] = (), *more: Link) -> bool:
        every = (*as_limits(ranges), *self.assumed, *limits)
        links = [*self.known, *more, *[(gap, ALLOWS[">="]) for gap in _gaps(every)]]
        return not contradictory((nodes.unnamed(e).xreplace(self.values), s) for e, s in links)

    def shows(self, e: Expr, ranges: Ranges) -> bool:
        """Whether the whole number e is surely ≥ 0."""
        if e.is_Number or e.has(sp.oo, -sp.oo):
            return bool(e.is_extended_nonnegative)
        if e in _gaps(as_limits(ranges)):
            return True
        return not self.can_hold(ranges, (), (e, ALLOWS["<"]))

    def needs(self, limits: Sequence[Expr], ranges: Ranges) -> list[Expr] | None:
        """What to assume so that each (subscript, first, last) holds; None if nothing will do."""
        if not all(i.is_integer or i.is_Symbol for i in (nodes.unnamed(l[0]) for l in limits)):
            return None
        needed = [l for l in limits if not all(self.shows(gap, ranges) for gap in _gaps((l,)))]
        if not all(l[0] in self.assumable and not free(l) & ranges.keys() for l in needed):
            return None
        return needed if not needed or self.can_hold(ranges, needed) else None


@lru_cache(maxsize=4096)
def _gaps(limits: tuple[Expr, ...]) -> list[Expr]:
    return [gap for i, first, last in limits for gap in (i - first, last - i) if gap is not sp.oo]
