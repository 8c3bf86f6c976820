"""Anything follows from hypotheses that cannot all hold, so those are refused."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache

import sympy as sp

from kernel_lib.symbolic._failures import Undecided
from kernel_lib.symbolic._notation import nodes
from kernel_lib.symbolic._notation.nodes import Expr, free
from kernel_lib.symbolic._notation.relations import Link, Relation, substitute
from kernel_lib.symbolic._proof.indices import Indices, Ranges, as_limits, enter
from kernel_lib.symbolic._proof.linear import contradictory
from kernel_lib.symbolic._signs.facts import ANY, Fact, Facts, instances


def require_room(ranges: Ranges, indices: Indices) -> None:
    if not indices.can_hold(ranges):
        raise ValueError(
            "The ranges and the hypotheses contradict one another, so this would say nothing. "
            "Check `each`, and what is given of the sizes and indices."
        )


def require_consistent(
    relations: Sequence[Relation], local: Sequence[Link], ranges: Ranges, indices: Indices
) -> None:
    """Look for a linear contradiction. ``local`` holds for the indices in ``ranges``."""
    indices = Indices(known=[*indices.known], assumed=indices.assumed)  # a copy, to work on
    facts = Facts(indices, same=lambda a, b: nodes.unnamed(a) == nodes.unnamed(b))  # for speed
    for stated in relations:
        for e, signs in stated.links():
            facts.add(Fact(e, signs, stated.each))
    plain = [*local, *[link for r in relations if not r.each for link in r.links()]]
    for e, signs in local:
        facts.add(Fact(e, signs))
    require_room(ranges, indices)
    spans = list(dict.fromkeys(r.each for r in relations if r.each))
    # The ranges come first: aᵢ ≥ 1 makes each aᵢ positive, and then their sum too.
    for each in [*spans, ()]:
        names, inside = enter(each, ranges)
        own = [e for r in relations if r.each == each for e, _ in r.links()]
        if not each:  # two ranges that overlap do so where one of them starts
            own += [substitute(e, _start(r.each)) for r in relations for e, _ in r.links()]
        seen = [*[substitute(e, names) for e in own], *[e for e, _ in plain]]
        points = {*names.values(), *ranges}.union(*map(nodes.free_subscripts, seen))
        if indices.can_hold(inside):
            links = plain + _instances(relations, points, inside, indices)
            _examine(links, facts, inside, as_limits(inside)[len(ranges) :])


def _start(each: tuple[Expr, ...]) -> dict[Expr, Expr]:
    at: dict[Expr, Expr] = {}
    for index, first, _ in reversed(each):
        at[index] = substitute(first, at)
    return at


def _instances(
    relations: Sequence[Relation], points: set[Expr], ranges: Ranges, indices: Indices
) -> list[Link]:
    """The relations that have a range, at those of the points that surely lie in it."""
    return [
        (substitute(e, at), signs)
        for stated in relations
        if stated.each
        for e, signs in stated.links()
        for at in instances(Fact(e, signs, stated.each), points)
        if indices.needs([substitute(limit, at) for limit in stated.each], ranges) == []
    ]


def _examine(links: list[Link], facts: Facts, ranges: Ranges, each: tuple[Expr, ...]) -> None:
    """Each term is an unknown, with what signs its shape shows. Notes those that they force."""
    links = [(nodes.unnamed(e), signs) for e, signs in links]
    terms = {term.as_coeff_Mul()[1] for e, _ in links for term in sp.Add.make_args(e)}
    unknowns = list(sp.ordered(terms - {sp.S.One}))
    for u in unknowns:
        if not isinstance(u, sp.Symbol | sp.Indexed):
            with suppress(Undecided):
                links.append((u, facts.signs(u, ranges)))
    links = [(_anonymous(e), signs) for e, signs in links if signs != ANY]
    if contradictory(links):
        raise ValueError(
            "The hypotheses contradict one another, or what was declared, so anything would "
            "follow from them. Check their signs and their ranges."
        )
    for u in (
        u for u in unknowns if each and isinstance(u, sp.Indexed) and free(u) & ranges.keys()
    ):
        signs = frozenset(s for s in ANY if not contradictory([*links, (u, frozenset({s}))]))
        facts.add(Fact(u, signs, each))


@lru_cache(maxsize=4096)
def _anonymous(e: Expr) -> Expr:
    """Σᵢaᵢ and Σⱼaⱼ are one unknown."""
    return e.replace(lambda part: isinstance(part, sp.Sum), lambda part: part.as_dummy())
