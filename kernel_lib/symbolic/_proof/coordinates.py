"""From the book's notation to sums of real numbers. Ill-typed expressions stop here."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import sympy as sp

from kernel_lib.symbolic._notation import nodes
from kernel_lib.symbolic._notation.nodes import DIM_F, Expr, free, name_of
from kernel_lib.symbolic._proof.calculus import differentiate
from kernel_lib.symbolic._proof.terms import Entry, Point, Total, fresh

Scope = dict[Expr, Expr]

_SCALAR_FUNCTIONS = (
    *(sp.Pow, sp.exp, sp.log, sp.tanh, sp.sinh, sp.cosh, sp.sin, sp.cos),
    *(sp.Abs, sp.sign, sp.Max, sp.Min, sp.factorial, sp.binomial, sp.gamma, sp.KroneckerDelta),
    sp.core.function.AppliedUndef,
)
_PHI = sp.Dummy("phi", real=True)
# The indices of a block's entries: p0 for a vector, p0 and p1 for a matrix, and so on.
_POSITIONS = [sp.Dummy(f"p{depth}", integer=True) for depth in range(6)]
# Subscripted things and function calls. SymPy does not use the sign of an index inside these.
_SIGN_UNUSED = (
    sp.Indexed,
    nodes.Vector,
    nodes.Coordinate,
    nodes.Gram,
    sp.core.function.Application,
)


def require_declared(symbol: Expr, value: Expr, e: Expr, how: str) -> None:
    """SymPy has simplified e by the symbol's declaration, so its values must keep to that.

    A symbol from ``integers`` may still be 0 if e shows no trace of such a step: |i − 1| and
    max(i, 1) leave a bare i, and 0ⁱ leaves none at all.
    """
    may_be_zero = nodes.counts(symbol) and value.is_nonnegative
    if not (nodes.allows(symbol, value) or (may_be_zero and symbol in free(e) - _bare(e))):
        raise ValueError(f"SymPy relies on how {symbol} is declared, but {how}. {nodes.DECLARE}")


def _bare(e: Expr) -> set[Expr]:
    if isinstance(e, (sp.Symbol, *_SIGN_UNUSED)):
        return {e}
    if isinstance(e, nodes.Defined):  # its arguments were hidden from SymPy's simplifying
        return _hidden(e) if isinstance(e.args[0], nodes.Use) else _bare(e.body)
    parts = e.args[:1] if e.is_Pow or nodes.limits_of(e) else e.args
    return set().union(*map(_bare, parts)) - {index for index, *_ in nodes.limits_of(e)}


def _hidden(use: Expr) -> set[Expr]:
    """The symbols that a definition's body has from elsewhere than its arguments."""
    given, own = free(sp.Tuple(*use.args[2:])), getattr(use.args[0], "own", ())
    return {s for s in free(use.body) if s not in given or s.name in own}


@dataclass(frozen=True)
class Components:
    """A vector: for each block its entry, and the limits of the positions in that entry."""

    entries: tuple[Expr, ...]
    space: tuple[tuple[Expr, ...], ...]

    def map(self, function: Callable[[Expr], Expr]) -> "Components":
        return Components(tuple(map(function, self.entries)), self.space)


def _real(symbol: Expr) -> Expr:
    """The same symbol, known to be real."""
    if symbol.is_real is False:
        raise ValueError(f"{symbol} is not real, and every symbol here must be.")
    if symbol.is_real:
        return symbol
    return sp.Symbol(symbol.name, **{**symbol.assumptions0, "real": True})


def _label(name: str, shape: Any, assumptions: dict[str, bool]) -> Expr:
    """The shape keeps x, xᵢ and xᵢⱼ apart: they share a letter and nothing else."""
    return _real(sp.Symbol(f"{name}#{shape}", **assumptions))


class Coordinates:
    """Rewrites the sides of one statement, and notes what they need in order to be defined."""

    def __init__(self, statement: Expr) -> None:
        self._data_point = nodes.data_point(statement)
        self.divides = False  # by something that may be zero
        self.has_poles = False  # a logarithm or a factorial that may have no value
        self.radicands: list[tuple[Expr, Expr]] = []  # as typed, and in coordinates

    def differences(self, lhs: Expr, rhs: Expr, scope: Scope) -> list[tuple[Expr, Any]]:
        """Each component of lhs − rhs, with the limits of the positions in it."""
        difference = self._add([self._any(lhs, scope), self._scale(-1, self._any(rhs, scope))])
        if isinstance(difference, Components):
            return list(zip(difference.entries, difference.space, strict=True))
        return [(difference, ())]

    def _any(self, e: Expr, scope: Scope) -> Any:
        if isinstance(e, sp.Indexed):
            return Entry(
                _label(e.base.name, len(e.indices), e.base.assumptions0),
                *[self._scalar(i, scope) for i in e.indices],
            )
        if isinstance(e, sp.Symbol):
            return scope[e] if e in scope else _real(e)
        if e.is_Atom:
            return e
        if isinstance(e, sp.Sum):
            return self._sum(e.function, e.limits, scope)
        if e.is_Add or isinstance(e, nodes.Terms):
            return self._add([self._any(term, scope) for term in e.args])
        if e.is_Mul or isinstance(e, nodes.Factors):
            factors = [self._any(factor, scope) for factor in e.args]
            vectors = [f for f in factors if isinstance(f, Components)]
            if len(vectors) > 1:
                raise ValueError("Two vectors are multiplied. Use inner(u, v).")
            weight = sp.Mul(*[f for f in factors if not isinstance(f, Components)])
            return self._scale(weight, vectors[0]) if vectors else weight
        if isinstance(e, nodes.Node):
            return self._notation(e, scope)
        if isinstance(e, sp.Derivative):
            raise ValueError("SymPy's Derivative is not supported in a check. Use derivative.")
        if not isinstance(e, _SCALAR_FUNCTIONS):
            raise ValueError(
                f"{type(e).__name__} is not supported in a check. Rewrite it, or use confirm."
            )
        parts = [self._scalar(part, scope) for part in e.args]
        if e.is_Pow and not (parts[1].is_nonnegative or parts[0].is_zero is False):
            self.divides = True
        if isinstance(e, sp.log | sp.gamma | sp.factorial):
            self.has_poles |= not (parts[0] + int(isinstance(e, sp.factorial))).is_positive
        is_root = e.is_Pow and not parts[1].is_integer
        if is_root or isinstance(e, sp.log):
            self.radicands.append((e.args[0], parts[0]))
        return e.func(*parts)

    def _notation(self, e: Expr, scope: Scope) -> Any:
        match e:
            case nodes.Defined():
                summed = {i for i in scope if isinstance(scope[i], sp.Dummy)}
                if caught := _hidden(e) & summed:
                    raise ValueError(
                        f"A sum captures {min(caught, key=str)}, which is hidden in {name_of(e)}. "
                        "Define it as a function of that index, or sum over another."
                    )
                return self._any(e.body, scope)
            case nodes.Vector():
                size = self._scalar(e.args[1], scope)
                limits = [(_POSITIONS[0], sp.S.One, size)]
                return _vector([(self._entry(e, _POSITIONS[0], scope), limits)])
            case nodes.Coordinate():
                return self._entry(e.args[0], self._scalar(e.args[1], scope), scope)
            case nodes.Stack():
                return _vector([self._block(block, scope) for block in e.args])
            case nodes.Phi():
                entry = Entry(_PHI, _POSITIONS[0], self._point(e.args[0], scope))
                return _vector([(entry, [(_POSITIONS[0], sp.S.One, DIM_F)])])
            case nodes.Gram():
                return self._any(nodes.KernelValue(*map(self._data_point, e.args)), scope)
            case nodes.KernelValue():
                return self._inner(nodes.Phi(e.args[0]), nodes.Phi(e.args[1]), scope)
            case nodes.Norm2():
                return self._inner(e.args[0], e.args[0], scope)
            case nodes.Inner():
                return self._inner(e.args[0], e.args[1], scope)
        if e.args[1] in scope:
            raise ValueError(f"{e.args[1]} is an index or a size. Differentiate by another symbol.")
        of, by = self._scalar(e.args[0], scope), self._any(e.args[1], scope)
        variable = by.entries[0] if isinstance(by, Components) else by
        for root in of.atoms(sp.Pow):  # √t divides by nothing, but its derivative does
            is_smooth = root.exp.is_integer or (root.exp - 1).is_nonnegative or root.base.is_nonzero
            self.divides |= not is_smooth and root.has(*variable.args[:1] or [variable])
        if isinstance(by, Components):
            return by.map(lambda entry: differentiate(of, entry))
        return differentiate(of, by)

    def _scalar(self, e: Expr, scope: Scope) -> Expr:
        if isinstance(value := self._any(e, scope), Components):
            raise ValueError(
                f"{sp.latex(e)} is a vector where a number belongs. Use norm2 or inner."
            )
        return value

    def _entry(self, vector: Expr, position: Expr, scope: Scope) -> Expr:
        subscripts = [self._scalar(i, scope) for i in vector.args[2:]]
        return Entry(
            _label(name_of(vector), (len(subscripts), "vector"), {}), *subscripts, position
        )

    def _point(self, e: Expr, scope: Scope) -> Expr:
        if nodes.dimension(e) == DIM_F:
            raise ValueError("φ and k take input points, not vectors of the feature space.")
        if not isinstance(value := self._any(e, scope), Components):
            return Point(value)
        blocks = zip(value.entries, value.space, strict=True)
        point = Point(*[sp.Tuple(entry, *limits) if limits else entry for entry, limits in blocks])
        # A point may contain other points. Mark its indices with their count, so that no inner
        # point uses the same names.
        mark = len(point.atoms(Point))
        return point.xreplace({p: sp.Symbol(f"{p.name}#{mark}", integer=True) for p in _POSITIONS})

    def _block(self, block: Expr, scope: Scope) -> tuple[Expr, list[Any]]:
        limits, rename = [], {}
        for depth, outermost in enumerate(range(len(block.args), 1, -1)):
            i, first, last = self._limit(block.args[0], block.args[1:outermost], scope)
            scope, rename[i] = {**scope, block.args[outermost - 1][0]: i}, _POSITIONS[depth]
            limits.append(tuple(part.xreplace(rename) for part in (i, first, last)))
        return self._scalar(block.args[0], scope).xreplace(rename), limits

    def _limit(self, body: Expr, limits: Any, scope: Scope) -> Expr:
        """The outermost of the limits, with a new index."""
        index, *ends = limits[-1]
        first, last = (self._scalar(end, scope) for end in ends)
        if not (first.is_integer and (last.is_integer or last is sp.oo)):
            raise ValueError(f"The limits of {index} must be integers. Declare them by integers().")
        i = fresh(first)
        require_declared(index, i, nodes.Block(body, *limits[:-1]), f"it counts up from {ends[0]}")
        return sp.Tuple(i, first, last)

    def _sum(self, summand: Expr, limits: Any, scope: Scope) -> Any:
        if not limits:
            return self._any(summand, scope)
        limit = self._limit(summand, limits, scope)
        body = self._sum(summand, limits[:-1], {**scope, limits[-1][0]: limit[0]})
        if not isinstance(body, Components):
            return Total(body, limit)
        if any(ends.has(limit[0]) for block in body.space for ends in block):
            raise ValueError("Vectors of different spaces are added or compared.")
        return body.map(lambda entry: Total(entry, limit))

    def _inner(self, left: Expr, right: Expr, scope: Scope) -> Expr:
        u, v = self._any(left, scope), self._any(right, scope)
        if all(a == 0 or isinstance(a, Components) for a in (u, v)) and 0 in (u, v):
            return sp.S.Zero  # SymPy has already turned x − x into 0
        if not (isinstance(u, Components) and isinstance(v, Components)):
            raise ValueError("inner and norm2 take vectors, such as phi(x) or vector('x', d).")
        if u.space != v.space:
            raise ValueError("An inner product needs two vectors of the same space.")
        total = sp.S.Zero
        for a, b, limits in zip(u.entries, v.entries, u.space, strict=True):
            # A square is kept as one, so that its sign is known.
            term = sp.Pow(a, 2) if left == right else a * b
            for position, first, last in reversed(limits):
                i = fresh(first)
                term = Total(term.xreplace({position: i}), sp.Tuple(i, first, last))
            total += term
        return total

    @staticmethod
    def _scale(weight: Expr, value: Any) -> Any:
        return value.map(lambda e: weight * e) if isinstance(value, Components) else weight * value

    @staticmethod
    def _add(terms: list[Any]) -> Any:
        terms = [term for term in terms if term != 0]  # 0 is also the zero vector
        if not (vectors := [term for term in terms if isinstance(term, Components)]):
            return sp.Add(*terms)
        if len(vectors) < len(terms):
            raise ValueError("A vector is added to, or compared with, a number.")
        if len({v.space for v in vectors}) > 1:
            raise ValueError("Vectors of different spaces are added or compared.")
        columns = zip(*[v.entries for v in vectors], strict=True)
        return Components(tuple(sp.Add(*column) for column in columns), vectors[0].space)


def _vector(blocks: list[tuple[Expr, list[Any]]]) -> Components:
    entries, space = zip(*[part for block in blocks for part in _unrolled(*block)], strict=True)
    return Components(entries, space)


def _unrolled(entry: Expr, limits: list[Any]) -> Iterator[tuple[Expr, tuple[Expr, ...]]]:
    """Blocks of known length become single entries, so that they match a list of coordinates."""
    if not limits or not all(end.is_Integer for end in limits[0][1:]):
        yield entry, tuple(sp.Tuple(*limit) for limit in limits)
        return
    (position, first, last), *rest = limits
    for value in range(first, last + 1):
        at = {position: sp.Integer(value)}
        yield from _unrolled(entry.xreplace(at), [sp.Tuple(*l).xreplace(at) for l in rest])
