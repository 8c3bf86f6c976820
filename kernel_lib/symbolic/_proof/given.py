"""The substitutions that ``prove`` is given. Each acts only inside its range, in any order."""

from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import combinations
from typing import Any

import sympy as sp
from sympy.core.symbol import Str

from kernel_lib.symbolic._notation import nodes
from kernel_lib.symbolic._notation.nodes import Expr, free, name_of, subscripts_of, walk
from kernel_lib.symbolic._notation.relations import Relation, minus, substitute, summed
from kernel_lib.symbolic._proof.indices import Indices, Ranges, enter, sizes_in
from kernel_lib.symbolic._proof.statement import Rule, Statement, refuse_namesakes

Name = tuple[str, int]  # of a variable, with the number of its subscripts


def substituted(typed: Statement, given: Sequence[Any]) -> Statement:
    """The statement with the given values put in, wherever it is sure that they apply."""
    rules = [_rule(h) for h in dict.fromkeys(given) if isinstance(h, Relation)]
    whole = sp.Tuple(typed.whole, *[rule.value for rule in rules])
    for definition in (h for h in given if not isinstance(h, Relation)):
        if not isinstance(definition, nodes.Defined) or definition not in walk(whole):
            raise ValueError("`given` takes relations, and definitions just as the sides use them.")
    if not rules:
        return typed
    _refuse_unsafe(rules, whole)
    stated = [summed(minus(variable, value), each) for variable, value, each in rules]
    for equation in stated:  # which refuses one that is ill-formed
        Statement(equation, 0, typed.sizes, is_shown=False)
    context = sp.Tuple(typed.whole, *stated)
    refuse_namesakes(list(walk(context)))
    indices = Indices(free(context) - sizes_in(context) - typed.sizes.keys(), typed.sizes)
    _refuse_overlaps(rules, indices)
    put = _Substitution(rules, indices)
    lhs, rhs = (put(sp.S(side), {}) for side in (typed.lhs, typed.rhs))
    result = Statement(lhs, rhs, typed.sizes, is_shown=False)
    result.typed, result.rules, result.limits = typed, rules, indices.assumed
    result.free_ranges = {
        i: found
        for i, found in result.free_ranges.items()
        if i in indices.assumable and indices.can_hold({}, [sp.Tuple(i, *r) for r in found])
    }
    return result


class _Substitution:
    def __init__(self, rules: list[Rule], indices: Indices) -> None:
        self._rules, self._indices = rules, indices

    def __call__(self, e: Expr, ranges: Ranges) -> Expr:
        if not any(_name(rule.variable) in _names(e) for rule in self._rules):
            return e
        if limits := nodes.limits_of(e):
            if (parts := self._split(e, ranges)) is not None:
                return self(parts, ranges)
            # New indices cannot capture what a value brings with it.
            outer = limits[-1:] if isinstance(e, sp.Sum) else limits
            body = e.func(e.args[0], *limits[:-1]) if len(outer) < len(limits) else e.args[0]
            names, inside = enter(outer, ranges)
            renamed = [sp.Tuple(names[i], *inside[names[i]]) for i, *_ in outer]
            return e.func(self(substitute(body, names), inside), *renamed)
        for rule in (rules := self._about(e)):
            at = dict(zip(subscripts_of(rule.variable), subscripts_of(e), strict=True))
            needed = self._indices.needs([substitute(limit, at) for limit in rule.each], ranges)
            if needed == [] or (needed and len(rules) == 1):
                self._indices.assumed += needed
                value = self(substitute(rule.value, at), ranges)
                if value == 0 and isinstance(e, nodes.Vector):
                    value = nodes.Factors(value, e)  # still a vector, even in a sum
                # Keep the value under the variable's name, or SymPy could cancel it with a 0 below.
                return nodes.Defined(Str(name_of(e)), value, sp.Tuple(*at.values()), sp.Tuple())
        return e if _name(e) else e.func(*[self(part, ranges) for part in e.args])

    def _about(self, e: Expr) -> list[Rule]:
        return [
            r for r in self._rules if type(e) is type(r.variable) and _name(e) == _name(r.variable)
        ]

    def _split(self, e: Expr, ranges: Ranges) -> Expr | None:
        """A sum with one end term apart, if a rule's range stops just short of that end."""
        *inner, (i, first, last) = nodes.limits_of(e)
        if not isinstance(e, sp.Sum) or not self._indices.shows(last - first, ranges):
            return None
        body = sp.Sum(e.function, *inner) if inner else e.function
        for use in walk(body):
            for rule in self._about(use):
                at = dict(zip(subscripts_of(rule.variable), subscripts_of(use), strict=True))
                for subscript, low, high in (substitute(limit, at) for limit in rule.each):
                    if (subscript - low).xreplace({i: first}) == -1 and subscript.has(i):
                        return nodes.Terms(
                            substitute(body, {i: first}), sp.Sum(body, (i, first + 1, last))
                        )
                    if (subscript - high).xreplace({i: last}) == 1 and subscript.has(i):
                        return nodes.Terms(
                            sp.Sum(body, (i, first, last - 1)), substitute(body, {i: last})
                        )
        return None


def _rule(given: Relation) -> Rule:
    (variable, *more), (value, *others) = given.sides[0], given.sides[-1]
    if given.signs != ("=",) or more or others or not _name(variable) or variable.is_integer:
        raise ValueError("prove can only be given a variable's value. For the rest, use certify.")
    indices = subscripts_of(variable)
    if set(indices) != {limit[0] for limit in given.each} or len(set(indices)) < len(indices):
        raise ValueError("Give a family's value for each of its subscripts, as in each=(i, 1, n).")
    return Rule(variable, value, given.each)


def _name(e: Expr) -> Name | None:
    is_variable = isinstance(e, sp.Symbol | sp.Indexed | nodes.Vector)
    return (name_of(e), len(subscripts_of(e))) if is_variable else None


def _names(e: Expr) -> set[Name | None]:
    return {("x", 1) if isinstance(part, nodes.Gram) else _name(part) for part in walk(e)}


def _refuse_unsafe(rules: list[Rule], whole: Expr) -> None:
    opaque = sp.Tuple(*[p for p in walk(whole) if isinstance(p, nodes.Partial | nodes.Coordinate)])
    uses: dict[Any, set[Any]] = {}
    for variable, value, _ in rules:
        if _name(variable) not in _names(whole):
            raise ValueError(f"{variable} is in `given` but not in the statement.")
        if variable in nodes.bound(whole) or _name(variable) in map(_name, walk(opaque)):
            raise ValueError(
                f"{name_of(variable)} is summed, differentiated or taken apart, so it cannot be "
                "replaced. Use certify."
            )
        uses.setdefault(_name(variable), set()).update(_names(value))
    try:
        TopologicalSorter(uses).prepare()
    except CycleError as cycle:
        raise ValueError(
            f"By `given`, {min(cycle.args[1])[0]} is in its own value, so it cannot be replaced. "
            "Leave out an equation, or use certify."
        ) from None


def _refuse_overlaps(rules: list[Rule], indices: Indices) -> None:
    for pair in combinations(rules, 2):
        if _name(pair[0].variable) == _name(pair[1].variable):
            point = [sp.Dummy(integer=True) for _ in pair[0].each]
            limits = [
                substitute(limit, dict(zip(subscripts_of(rule.variable), point, strict=True)))
                for rule in pair
                for limit in rule.each
            ]
            if indices.can_hold({}, limits):
                raise ValueError(
                    f"{name_of(pair[0].variable)} is given two values, which may contradict one "
                    "another. Keep one, or give them ranges that do not overlap."
                )
