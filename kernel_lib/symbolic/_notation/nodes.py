"""The book's notation as SymPy nodes. They hold what was typed and compute nothing."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import sympy as sp
from sympy.core.symbol import Str

Expr = Any  # SymPy ships without type annotations

# Finitely many vectors span a finite-dimensional space, so a proof for every value of this
# symbol covers infinite-dimensional feature spaces too.
DIM_F = sp.Dummy("F", integer=True, positive=True)
DECLARE = "Declare only what holds, as in Symbol('j', integer=True, nonnegative=True)."


class Node(sp.Expr):
    is_commutative = True
    is_number = False
    _iterable = False
    __iter__ = None  # a subscript must not make a node look like an endless sequence

    def _latex(self, printer: Any) -> str:
        from kernel_lib.symbolic._print.latex import latex  # that module imports this one

        method = getattr(printer, f"_print_{type(self).__name__}", latex)
        return method(self)


class Vector(Node):
    """Vector(name, dimension, *subscripts): w, or the point xᵢ."""

    def __getitem__(self, position: Any) -> Expr:
        return Coordinate(self, sp.S(position))


class Coordinate(Node):
    """Coordinate(vector, position)."""


class Block(Node):
    """Block(entry, *limits): the part of a stack that has one entry for each index."""


class Stack(Node):
    """Stack(*blocks): a vector written out."""


class Phi(Node):
    """Phi(point)."""


class KernelValue(Node):
    """KernelValue(point, point)."""


class Gram(Node):
    """Gram(i, j): k(xᵢ, xⱼ)."""


class Inner(Node):
    """Inner(u, v)."""


class Norm2(Node):
    """Norm2(u)."""


class Partial(Node):
    """Partial(expression, variable)."""


class Terms(Node):
    """Terms(*terms): a sum that keeps its typed order."""


class Factors(Node):
    """Factors(*factors): a product that keeps its typed order."""


class Defined(Node):
    """Defined(name, body, subscripts, arguments): printed as its name, meaning its body."""

    @property
    def body(self) -> Expr:
        return self.args[1]


class Written(Defined):
    """A Defined whose name is a formula in matrix notation, made together with its body."""


class Use(Str):
    """The name of a definition at one use, and how that use was made."""

    use: Any = None  # use(*given) makes it again
    given: Any = ()
    own: tuple[str, ...] = ()  # symbols in the arguments that the formula also has in its own text

    def _hashable_content(self) -> tuple[str, ...]:
        return self.name, *self.own


KERNEL_NODES = (Phi, KernelValue, Gram)  # what stands for an unspecified φ or k


def name_of(e: Expr) -> str:
    """The name of a symbol, a family, a member of a family, a vector or a definition."""
    if isinstance(e, sp.Indexed):
        return e.base.name
    return e.args[0].name if isinstance(e, Vector | Defined) else e.name


def limits_of(e: Expr) -> tuple[Expr, ...]:
    """The (index, first, last) that e binds, innermost first as in SymPy."""
    if isinstance(e, sp.Sum):
        return e.limits
    return e.args[1:] if isinstance(e, Block) else ()


def walk(e: Expr, bodies: bool = True) -> Iterator[Expr]:
    """Every part of e, the bodies of definitions by default, but not the labels of families."""
    yield e
    parts = e.args[2:] if isinstance(e, Defined) and not bodies else e.args
    for part in e.indices if isinstance(e, sp.Indexed) else parts:
        if not isinstance(part, Str):
            yield from walk(part, bodies)


@lru_cache(maxsize=2**14)
def unnamed(e: Expr) -> Expr:
    """e with its definitions written out and its terms collected."""
    e = e.replace(lambda part: isinstance(part, Defined), lambda part: part.body)
    return e.replace(Terms, sp.Add).replace(Factors, sp.Mul)


def allows(label: Expr, value: Expr) -> bool:
    """Whether the value is known to be all that was declared of the symbol or family."""
    facts = label.assumptions0.items()
    return bool(value.is_real) and all(getattr(value, f"is_{f}") == holds for f, holds in facts)


def counts(symbol: Expr) -> bool:
    """Whether the symbol is declared as ``integers`` declares it."""
    return symbol.assumptions0 == DIM_F.assumptions0


@lru_cache(maxsize=2**14)
def free(e: Expr) -> frozenset[Expr]:
    """The symbols of e that no sum in e binds."""
    if e.is_Symbol and not isinstance(e, sp.Indexed):
        return frozenset([e])
    if limits := limits_of(e):
        found = free(e.args[0])
        for index, *ends in limits:
            found = (found - {index}).union(*map(free, ends))
        return found
    return frozenset().union(*map(free, e.indices if isinstance(e, sp.Indexed) else e.args))


def bound(e: Expr) -> set[Expr]:
    """The indices that are summed somewhere in e."""
    return {limit[0] for part in walk(e) for limit in limits_of(part)}


def dimension(e: Expr) -> Expr | None:
    """The dimension of a well-formed vector expression; None for a scalar, 0 for a stack."""
    if isinstance(e, Vector):
        return e.args[1]
    if isinstance(e, Phi):
        return DIM_F
    if isinstance(e, Stack):
        return sp.S.Zero
    if isinstance(e, Defined | Partial):
        return dimension(e.args[1])
    if isinstance(e, sp.Add | sp.Mul | sp.Sum | Terms | Factors):
        return next((dim for part in e.args if (dim := dimension(part)) is not None), None)
    return None


def subscripts_of(e: Expr) -> tuple[Expr, ...]:
    if isinstance(e, sp.Indexed | Coordinate):
        return e.args[1:]
    if isinstance(e, Vector):
        return e.args[2:]
    return e.args if isinstance(e, Gram) else ()


@lru_cache(maxsize=2**14)
def free_subscripts(e: Expr) -> frozenset[Expr]:
    """The subscripts in e, such as i, i + 1 and 1, that no sum in e runs over."""
    return frozenset(i for part in walk(e) for i in subscripts_of(part) if free(i) <= free(e))


def offset_symbol(e: Any) -> tuple[Expr, Expr] | None:
    """(1, s) for a definition such as m := 1 + s, which is how m > 1 is declared."""
    if isinstance(e, Defined) and not any(e.args[2:]):
        offset, symbol = e.body.as_coeff_Add()
        if offset != 0 and isinstance(symbol, sp.Symbol) and symbol.is_nonnegative:
            return offset, symbol
    return None


def data_point(statement: Expr) -> Any:
    """i ↦ xᵢ, for the family x that the statement uses. K[i, j] is made from it."""
    for part in walk(statement):
        if isinstance(part, Vector) and name_of(part) == "x" and len(part.args) == 3:
            return lambda i, x=part: Vector(*x.args[:2], i)
        if isinstance(part, sp.Indexed) and name_of(part) == "x":
            return lambda i, x=part: x.base[i]
    return lambda i: sp.IndexedBase("x")[i]
