"""The signs that an expression can have, read from its shape and from a list of facts."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Set
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from math import prod
from typing import Any

import sympy as sp

from kernel_lib.symbolic._failures import Undecided
from kernel_lib.symbolic._notation import nodes
from kernel_lib.symbolic._notation.nodes import Expr, free, name_of, walk
from kernel_lib.symbolic._notation.relations import ALLOWS, Link, Signs, substitute
from kernel_lib.symbolic._print.latex import latex
from kernel_lib.symbolic._proof.indices import Indices, Ranges, as_limits, enter
from kernel_lib.symbolic._signs.lemmas import equal, lemmas

ANY, ZERO, POSITIVE, NONNEGATIVE = frozenset({-1, 0, 1}), ALLOWS["="], ALLOWS[">"], ALLOWS[">="]

_DEEPEST = 3  # how deeply a fact's condition may itself rest on other facts


@dataclass(frozen=True)
class Fact:
    """e has one of these signs, for each index in ``each`` at which the provisos hold."""

    e: Expr
    signs: Signs
    each: tuple[Any, ...] = ()
    provided: tuple[Link, ...] = ()


class Facts:
    def __init__(self, indices: Indices, same: Callable[[Expr, Expr], bool] = equal) -> None:
        self._known: dict[frozenset[str], list[Fact]] = defaultdict(list)
        self.indices, self._same = indices, same
        self.lemmas: list[str] = []
        self._depth, self._seen = 0, dict[Any, Signs]()

    def add(self, fact: Fact) -> None:
        if fact not in (alike := self._known[_letters(fact.e)]):
            alike.append(fact)
            self._seen.clear()
            if _is_whole(fact.e) and not (fact.each or fact.provided):
                self.indices.known.append((fact.e, fact.signs))

    def signs(self, e: Expr, ranges: Ranges) -> Signs:
        """Every sign that cannot be ruled out. A vector is zero, non-zero or unknown."""
        if isinstance(e, nodes.Block):  # part of a vector, so it has no sign
            return self._by_shape(e, ranges)
        if (key := (e, self._depth, *ranges.items())) in self._seen:
            return self._seen[key]
        found = self._by_shape(e, ranges) & _declared(e)
        if len(found) > 1 and _is_whole(e):  # such as n − i, in a sum up to n
            found = frozenset(
                s for s in found if self.indices.can_hold(ranges, (), (e, frozenset({s})))
            )
        for fact in self._known[_letters(e)]:
            if not fact.provided or (self._depth < _DEEPEST and len(found) > 1):
                found &= self._by_fact(fact, e, ranges, found)
        if len(found) > 1 and isinstance(e, sp.Add | nodes.Terms):
            for name, signs in lemmas(e, lambda part: self.signs(part, ranges)):
                self.lemmas += [name] * (not found <= signs)
                found &= signs
        if not found:
            raise ValueError(f"The hypotheses contradict one another about ${latex(e)}$.")
        return self._seen.setdefault(key, found)

    def learn_zero(self, e: Expr, ranges: Ranges, provided: tuple[Any, ...] = ()) -> None:
        """e = 0. So is each of its terms if they have one sign, and a factor if no other is."""
        if not self.indices.can_hold(ranges):
            return
        each = as_limits(ranges)
        if (block := _entrywise(e)) is not None:
            names, inside = enter(nodes.limits_of(block), ranges)
            self.learn_zero(substitute(block.args[0], names), inside, provided)
        elif isinstance(e, nodes.Defined):
            self.learn_zero(e.body, ranges, provided)
        elif isinstance(e, nodes.Norm2) or (e.is_Pow and e.exp.is_positive):
            self.learn_zero(e.args[0], ranges, provided)
        elif isinstance(e, sp.Mul | nodes.Factors):
            for at, factor in enumerate(e.args):
                others = [(other, ALLOWS["!="]) for other in e.args[:at] + e.args[at + 1 :]]
                self.learn_zero(factor, ranges, (*provided, *others))
        elif isinstance(e, sp.Add | nodes.Terms | sp.Sum) and self._by_shape(e, ranges) != ANY:
            names, inside = enter(nodes.limits_of(e), ranges)
            for term in [substitute(e.function, names)] if names else e.args:
                self.learn_zero(term, inside, provided)
        if not e.is_number:
            self.add(Fact(e, ZERO, each, provided))

    def _by_shape(self, e: Expr, ranges: Ranges) -> Signs:
        if isinstance(e, nodes.Defined):
            return self.signs(e.body, ranges)
        if limits := nodes.limits_of(e):
            return self._of_sum(e.args[0], limits, ranges)
        if isinstance(e, sp.Indexed | nodes.Vector):
            return ANY
        parts = [self.signs(part, ranges) for part in e.args]  # which visits every denominator
        if isinstance(e, sp.Add | nodes.Terms):
            return _sum(parts)
        if isinstance(e, sp.Mul | nodes.Factors | sp.Max | sp.Min):
            combine: Any = {sp.Max: max, sp.Min: min}.get(type(e), prod)
            return frozenset(map(combine, product(*parts)))
        if e.is_Pow and 0 in parts[0] and -1 in parts[1]:
            raise Undecided(f"${latex(e.base)}$ may be 0, and is divided by. Say that it is not.")
        is_root = e.is_Pow and not e.exp.is_integer
        if (is_root and -1 in parts[0]) or (isinstance(e, sp.log) and parts[0] != POSITIVE):
            raise Undecided(f"${latex(e)}$ may not be real. Give the sign of what is inside it.")
        if isinstance(e, sp.Abs | nodes.Norm2) or (e.is_Pow and e.exp.is_Integer and e.exp.is_even):
            return frozenset(map(abs, parts[0]))
        if e.is_Pow and (e.exp.is_Integer or parts[0] <= NONNEGATIVE):
            return parts[0] if 0 not in parts[1] else parts[0] | POSITIVE  # 0⁰ = 1
        is_listed = isinstance(e, nodes.Stack | nodes.Block)
        if (isinstance(e, nodes.Inner) and ZERO in parts) or (is_listed and set(parts) == {ZERO}):
            return ZERO
        if isinstance(e, nodes.Inner | nodes.KernelValue | nodes.Gram) and len(set(e.args)) == 1:
            return NONNEGATIVE
        return POSITIVE if isinstance(e, sp.exp) else ANY

    def _of_sum(self, term: Expr, limits: Any, ranges: Ranges) -> Signs:
        if not limits:
            return self.signs(term, ranges)
        *inner, outermost = limits
        names, inside = enter([outermost], ranges)
        first, last = outermost[1:]
        is_forwards = self.indices.shows(last - first + 1, ranges)
        if not self.indices.can_hold(inside):
            return ZERO if is_forwards else ANY
        term, *inner = (substitute(e, names) for e in (term, *inner))
        each = self._of_sum(term, inner, inside)
        if not is_forwards:  # SymPy negates a sum that runs backwards
            return ANY
        return _sum([each, each]) | (set() if self.indices.shows(last - first, ranges) else ZERO)

    def _by_fact(self, fact: Fact, e: Expr, ranges: Ranges, found: Signs) -> Signs:
        """What the fact says of e, if e or −e is one of its instances."""
        for at in instances(fact, nodes.free_subscripts(e)):
            limits = [substitute(limit, at) for limit in fact.each]
            if self.indices.needs(limits, ranges) is None:
                continue
            instance = substitute(fact.e, at)
            for flip in (1, -1):
                signs = frozenset(flip * sign for sign in fact.signs)
                if found <= signs or not self._same(e, flip * instance):
                    continue  # using a needless fact would add its conditions to the claim
                holds = self._provided(fact, at, ranges)  # this may add to what is assumed
                if holds and (needed := self.indices.needs(limits, ranges)) is not None:
                    self.indices.assumed += needed
                    return signs
        return ANY

    def _provided(self, fact: Fact, at: dict[Expr, Expr], ranges: Ranges) -> bool:
        self._depth += 1
        holds = all(self.signs(substitute(e, at), ranges) <= signs for e, signs in fact.provided)
        self._depth -= 1
        return holds


def instances(fact: Fact, theirs: Set[Expr]) -> Iterator[dict[Expr, Expr]]:
    """Each choice of the fact's indices that may give it some of these subscripts."""
    ours = nodes.free_subscripts(fact.e)
    choices = []
    for index, first, _ in fact.each:
        shifts = {shift for i in ours if (shift := nodes.unnamed(i) - index).is_Integer}
        found = {nodes.unnamed(i) - shift for i in theirs for shift in shifts}
        found |= free(sp.Tuple(*theirs)) | (set() if index in free(fact.e) else {first})
        choices.append(list(sp.ordered(found)))
    indices = [limit[0] for limit in fact.each]
    return (dict(zip(indices, choice, strict=True)) for choice in product(*choices))


@lru_cache(maxsize=4096)
def _is_whole(e: Expr) -> bool:
    """Whether e is made of sizes and indices alone."""
    return not _letters(e) and isinstance(e, sp.Expr) and bool(nodes.unnamed(e).is_integer)


def _entrywise(e: Expr) -> Expr | None:
    """Kα − y, say, as one block whose entry is (Kα)ᵢ − yᵢ."""
    terms = [term.as_coeff_Mul() for term in sp.Add.make_args(nodes.unnamed(e))]
    if not all(isinstance(column, nodes.Stack) and len(column.args) == 1 for _, column in terms):
        return None
    limits, *others = {column.args[0].args[1:] for _, column in terms}
    entry = sp.Add(*[weight * column.args[0].args[0] for weight, column in terms])
    return None if others else nodes.Block(entry, *limits)


def _sum(terms: list[Signs]) -> Signs:
    possible = frozenset().union(*terms)
    if {-1, 1} <= possible:
        return ANY
    return possible if all(0 in term for term in terms) else possible - ZERO


@lru_cache(maxsize=4096)
def _declared(e: Expr) -> Signs:
    """What SymPy can tell from declarations alone, such as m − 1 > 0 where m := 1 + s."""
    e = nodes.unnamed(e)
    if e.has(nodes.Node, sp.Sum) or not isinstance(e, sp.Expr):
        return ANY
    possible = {-1: e.is_extended_negative, 0: e.is_zero, 1: e.is_extended_positive}
    known = e.is_extended_real
    return frozenset(sign for sign, holds in possible.items() if holds is not False or not known)


@lru_cache(maxsize=4096)
def _letters(e: Expr) -> frozenset[str]:
    """The unknowns in e. A fact is tried only on what has the same ones."""
    named = [p for p in walk(e) if isinstance(p, sp.Indexed | nodes.Vector | nodes.Gram)]
    named += [s for s in free(e) if not s.is_integer]
    return frozenset("x" if isinstance(p, nodes.Gram) else name_of(p) for p in named)
