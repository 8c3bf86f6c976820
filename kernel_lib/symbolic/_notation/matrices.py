"""Matrix notation at any size: βᵀKβ is printed as such, and checked as a double sum."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import sympy as sp
from sympy.core.symbol import Str

from kernel_lib.symbolic._notation import nodes
from kernel_lib.symbolic._notation.nodes import Expr
from kernel_lib.symbolic._notation.vocabulary import (
    expression,
    integers,
    refuse_matrix_symbols,
    stack,
)
from kernel_lib.symbolic._print.latex import latex
from kernel_lib.symbolic._print.typeset import brackets, symbol_latex


@dataclass(frozen=True)
class Array:
    """A matrix, a column or a row. One operation makes both its name and its entries."""

    text: str
    entry: Callable[[Any, Any], Expr]
    shape: tuple[Any, Any]  # None for the side that a column or a row lacks
    looseness: int = 0  # 0 for a letter, 1 for a product, 2 for a sum
    depth: int = 0  # of the sums in an entry, which therefore never share an index
    __iter__ = None

    @property
    def T(self) -> "Array":
        text = rf"{_operand(self, 0)}^\top"
        return Array(text, lambda i, j: self.entry(j, i), self.shape[::-1], 1, self.depth)

    def __add__(self, other: "Array", sign: int = 1) -> "Array":
        if not isinstance(other, Array) or self.shape != other.shape:
            raise ValueError("An array can only be added to one of the same shape.")
        return Array(
            f"{self.text} {'+-'[sign < 0]} {_operand(other, 1)}",
            lambda i, j: self.entry(i, j) + sign * other.entry(i, j),
            *(self.shape, 2, max(self.depth, other.depth)),
        )

    def __sub__(self, other: "Array") -> "Array":
        return self.__add__(other, -1)

    def __mul__(self, weight: Any) -> "Array":
        if isinstance(weight, Array):
            raise ValueError("Multiply two arrays with @, not *.")
        return self.__rmul__(weight)

    def __neg__(self) -> "Array":
        return -1 * self

    def __truediv__(self, number: Any) -> "Array":
        return self.__rmul__(1 / expression(number))

    def __rmul__(self, weight: Any) -> "Array":
        text = latex(nodes.Factors(expression(weight), sp.Symbol("@")))
        text = text.replace("@", _operand(self, 1))
        looseness = 2 if text.startswith("-") else 1
        return Array(
            text, lambda i, j: weight * self.entry(i, j), self.shape, looseness, self.depth
        )

    def __matmul__(self, other: "Array") -> Any:
        (rows, size), (same, columns) = self.shape, other.shape
        if size != same:
            raise ValueError(f"{self.text} and {other.text} do not fit. Is a .T missing?")
        h = integers(f"{{h}}_{self.depth + other.depth + 1}")

        def entry(i: Any, j: Any) -> Expr:
            term = self.entry(i, h) * other.entry(h, j)
            return term if size is None else sp.Sum(term, (h, 1, size))

        text = f"{_operand(self, 0)}^{{2}}" if self is other else None
        text = text or f"{_operand(self, 1)} {_operand(other, 1)}"
        result = Array(text, entry, (rows, columns), 1, self.depth + other.depth + 1)
        return result.as_expression() if result.shape == (None, None) else result

    def __getitem__(self, at: Any) -> Expr:
        at = at if isinstance(at, tuple) else (at,)
        return nodes.Written(
            Str(_operand(self, 0)), self.entry(at[0], at[-1]), sp.Tuple(), sp.Tuple(*at)
        )

    def as_expression(self) -> Expr:
        i, j = integers("{i}_0 {j}_0")
        limits = [(at, 1, n) for at, n in zip((i, j), self.shape, strict=True) if n is not None]
        body = stack((self.entry(i, j), *limits)) if limits else self.entry(i, j)
        written = nodes.Written(Str(self.text), body, sp.Tuple(), sp.Tuple())
        return nodes.Terms(written) if self.looseness == 2 else written


def _operand(a: Array, loosest: int) -> str:
    """Its text, in brackets if it binds more loosely than ``loosest``."""
    return brackets(a.text) if a.looseness > loosest else a.text


def array(family: Any, rows: Any, columns: Any = None) -> Array:
    """A family as a column or a matrix, for use with ``+``, ``-``, ``@``, ``.T`` and subscripts.

    Examples
    --------
    >>> import sympy as sp
    >>> from kernel_lib.symbolic import K, array, integers, prove
    >>> a, (n, i, j) = sp.IndexedBase("a"), integers("n i j")
    >>> form = array(a, n).T @ array(K, n, n) @ array(a, n)
    >>> prove(form, sp.Sum(a[i] * a[j] * K[i, j], (i, 1, n), (j, 1, n))).latex[:14]
    'a^\\\\top K a = \\\\'
    """
    refuse_matrix_symbols(family)
    text = symbol_latex(family.name)
    return Array(
        text,
        lambda i, j: family[i] if columns is None else family[i, j],
        (rows, columns),
        looseness=int("^" in text),
    )
