"""LaTeX as the book prints it: coefficients first, sums in reading order, few brackets."""

from typing import Any

import sympy as sp
from sympy.printing.latex import LatexPrinter

from kernel_lib.symbolic._notation import nodes
from kernel_lib.symbolic._notation.nodes import DIM_F, Expr, dimension, name_of
from kernel_lib.symbolic._print.order import (
    count_shown,
    factor_order,
    is_negative,
    limit_order,
    term_order,
)
from kernel_lib.symbolic._print.typeset import brackets, symbol_latex, width

_APPLIED = (nodes.KernelValue, nodes.Phi, nodes.Inner, sp.exp, sp.factorial)
_SETTINGS = {"mat_delim": "", "mat_str": "pmatrix"}


def latex(e: Any) -> str:
    return _Printer(_SETTINGS).doprint(e)


def signed_terms(e: Any) -> list[str]:
    """Each term of e with its sign, in the order in which they are read."""
    return _Printer(_SETTINGS).terms(e)


def _is_sum(e: Expr) -> bool:
    return isinstance(e, sp.Add | nodes.Terms)


def _is_product(e: Expr) -> bool:
    return isinstance(e, sp.Mul | nodes.Factors)


def _is_root(e: Expr) -> bool:
    return bool(e.is_Pow and e.exp == sp.S.Half)


def _is_open(e: Expr) -> bool:
    """Whether e ends in an operator that would seem to take in whatever is printed next."""
    if isinstance(e, nodes.Partial):
        return isinstance(e.args[1], nodes.Vector) or not isinstance(e.args[0], nodes.Defined)
    return isinstance(e, sp.Sum) or (_is_product(e) and any(map(_is_open, e.args)))


def _is_single(e: Expr) -> bool:
    """Whether e is printed as one piece, so that it can take a power or a transpose."""
    single = isinstance(e, sp.Symbol | sp.Indexed | sp.Abs | nodes.Node) or (e.is_Integer and e > 0)
    return bool(single) and not isinstance(e, nodes.Terms | nodes.Factors | nodes.Partial)


def _one_root(factors: tuple[Expr, ...]) -> list[Expr]:
    """SymPy splits √(2c) into √2 √c. Put it together again."""
    roots = [f for f in factors if _is_root(f) and f.base.is_Atom]
    if len(roots) < 2:
        return list(factors)
    joined = sp.Pow(sp.Mul(*[root.base for root in roots]), sp.S.Half, evaluate=False)
    return [joined, *[f for f in factors if f not in roots]]


class _Printer(LatexPrinter):
    def terms(self, e: Expr) -> list[str]:
        if isinstance(e, sp.MatAdd):
            return [" + ".join(map(self._print, e.args))]
        if not _is_sum(e):
            return [self._print(e)]
        first, *rest = term_order(e.args, self._print) if e.is_Add else e.args
        return self.terms(first) + [text for term in rest for text in self._signed(term)]

    def _signed(self, term: Expr) -> list[str]:
        first, *rest = self.terms(term)
        return [f"- {first[1:]}" if first.startswith("-") else f"+ {first}", *rest]

    def _print_Add(self, e: Expr, order: Any = None) -> str:
        return " ".join(self.terms(e))

    _print_Terms = _print_Add

    def _print_Factors(self, e: Expr) -> str:
        first, *rest = e.args
        if is_negative(first) and rest:
            kept = [-first] * (first != -1) + rest
            return "-" + self._product(kept, as_typed=True)
        if rest and all(f.is_Mul and sp.denom(f) == 1 for f in e.args):  # the grouping is the point
            return "".join(f"({self._print(f)})" for f in e.args)
        return self._product(list(e.args), as_typed=True)

    def _print_Mul(self, e: Expr) -> str:
        if is_negative(e):
            return "-" + self._factor(-e, True)
        above, below = [], []
        for factor in _one_root(sp.Mul.make_args(e)):
            if factor.is_Rational:
                above += [sp.Integer(factor.p)] * (factor.p != 1)
                below += [sp.Integer(factor.q)] * (factor.q != 1)
            elif factor.is_Pow and is_negative(factor.exp) and not factor.exp.has(sp.Pow):
                below.append(factor.base**-factor.exp)
            else:
                above.append(factor)
        if not below:
            return self._product(above)
        # Sums and vectors stand after the fraction, unless it is a ratio of like things.
        numeric = all(f.is_Integer for f in below)
        heavy = (sp.Sum, nodes.Phi, sp.exp, nodes.Partial)
        likes = (sp.Sum, sp.exp, nodes.KernelValue, nodes.Gram, nodes.Norm2)
        is_ratio = any(count_shown(f, likes) for f in below)
        after = [f for f in above if count_shown(f, heavy) or dimension(f) is not None]
        if is_ratio:
            after = []
        elif numeric or after:
            plain = (sp.Indexed, nodes.Node, sp.Sum, sp.exp)
            after = [f for f in above if count_shown(f, plain)]
        top = [f for f in above if f not in after]
        small = numeric and after and all(f.is_Integer for f in top)
        fraction = rf"\{'t' * bool(small)}frac{{{self._whole(top)}}}{{{self._whole(below)}}}"
        return f"{fraction} {self._product(after)}" if after else fraction

    def _whole(self, factors: list[Expr]) -> str:
        return self._print(factors[0]) if len(factors) == 1 else self._product(factors) or "1"

    def _product(self, factors: list[Expr], as_typed: bool = False) -> str:
        factors = factors if as_typed else factor_order(factors, self._print)
        sums = sum(isinstance(f, sp.Sum) for f in factors)
        text = ""
        for place, f in enumerate(factors, 1):
            part = self._factor(f, place == len(factors) and sums < 2)
            is_applied = count_shown(f, _APPLIED) or (
                count_shown(f, nodes.Defined) and "(" in part[1:]
            )
            wide = is_applied and not (_is_sum(f) or isinstance(f, sp.Sum) or text.isdigit())
            wide = wide or (place > 1 and _is_root(factors[place - 2]))
            gap = r" \cdot " if part[0].isdigit() or f.is_Rational else r"\, " if wide else " "
            text += gap + part if text else part
        return text

    def _factor(self, e: Expr, is_last: bool) -> str:
        text = self._print(e)
        loose = _is_sum(e) or text.startswith("-") or (_is_open(e) and not is_last)
        return brackets(text) if loose else text

    def _print_Rational(self, e: Expr) -> str:
        return str(e.p) if e.q == 1 else rf"{'-' * (e.p < 0)}\tfrac{{{abs(e.p)}}}{{{e.q}}}"

    def _print_Pow(self, e: Expr) -> str:
        if e.exp.is_Rational and e.exp < 0:
            return rf"\frac{{1}}{{{self._print(e.base**-e.exp)}}}"
        if e.exp == sp.S.Half:
            if isinstance(e.base, nodes.Norm2):
                return self._print(e.base).removesuffix("^{2}")
            return rf"\sqrt{{{self._print(e.base)}}}"
        base = self._print(e.base)
        if (
            not _is_single(e.base)
            or r"\top" in base
            or ("^" in base and not base.endswith((")", "rangle")))
        ):
            base = brackets(base)
        return f"{base}^{{{self._inline(e.exp)}}}"

    def _inline(self, e: Expr) -> str:
        """A fraction with a slash, for an exponent."""
        top, bottom = sp.fraction(e)
        if bottom == 1 or e.is_Add:
            return self._print(e)
        sign, top = ("-", -top) if is_negative(top) else ("", top)
        under = self._print(bottom)
        under = f"({under})" if _is_sum(bottom) or _is_product(bottom) else under
        return f"{sign}{self._factor(top, False)}/{under}"

    def _print_exp(self, e: Expr, exp: Any = None) -> str:
        inline = self._inline(e.args[0])
        if width(inline) <= 12 and "frac" not in inline and r"\sum" not in inline:
            return f"e^{{{inline}}}"
        return r"\exp" + brackets(self._print(e.args[0]))

    def _print_Abs(self, e: Expr, exp: Any = None) -> str:
        return brackets(self._print(e.args[0]), r"\lvert", r"\rvert")

    def _print_Max(self, e: Expr, exp: Any = None) -> str:
        options = sorted(e.args, key=lambda a: (not a.is_number, self._print(a)))
        return rf"\{type(e).__name__.lower()}" + brackets(", ".join(map(self._print, options)))

    _print_Min = _print_Max

    def _print_Sum(self, e: Expr) -> str:
        signs = "".join(
            rf"\sum_{{{self._print(i)}={self._print(first)}}}^{{{self._print(last)}}}"
            for i, first, last in limit_order(e.limits)
        )
        return f"{signs} {self._factor(e.function, True)}"

    def _print_Symbol(self, e: Expr, style: str = "plain") -> str:
        return symbol_latex(e.name)

    _print_Dummy = _print_Symbol

    def _named(self, name: str, subscripts: Any) -> str:
        return symbol_latex(name, map(self._print, subscripts))

    def _print_Indexed(self, e: Expr) -> str:
        return self._named(name_of(e), e.indices)

    def _print_Vector(self, e: Expr) -> str:
        return self._named(name_of(e), e.args[2:])

    def _print_Coordinate(self, e: Expr) -> str:
        return self._named(name_of(e.args[0]), (*e.args[0].args[2:], e.args[1]))

    def _print_Gram(self, e: Expr) -> str:
        return self._named("K", e.args)

    def _call(self, name: str, arguments: Any) -> str:
        text = ", ".join(map(self._print, arguments))
        return name + (brackets(text) if r"\sum" in text or r"\frac" in text else f"({text})")

    def _print_Phi(self, e: Expr) -> str:
        return self._call(r"\varphi", e.args)

    def _print_KernelValue(self, e: Expr) -> str:
        return self._call("k", e.args)

    def _print_Defined(self, e: Expr) -> str:
        name = self._named(name_of(e), e.args[2])
        if "#" not in name:
            return self._call(name, e.args[3]) if e.args[3] else name
        for number, argument in enumerate(e.args[3], 1):
            name = name.replace(f"{{#{number}}}", f"{{{self._print(argument)}}}")
            name = name.replace(f"#{number}", self._factor(argument, True))
        return name

    def _print_Written(self, e: Expr) -> str:
        return self._named(name_of(e), e.args[3]) if e.args[3] else name_of(e)

    def _print_Stack(self, e: Expr) -> str:
        return brackets(r",\; ".join(map(self._print, e.args)))

    def _print_Block(self, e: Expr) -> str:
        entry, *limits = e.args
        if not limits:
            return self._print(entry)
        ranges = [f"{self._print(i)}" for i, _, _ in limit_order(limits)]
        (j, first, last), (i, *_) = limits[0], limits[-1]
        if len(limits) == 2 and (first - i in (0, 1) or last - i in (0, -1)):
            sign = "<" if first - i == 1 or last - i == -1 else r"\le"
            low, high = (i, j) if first.has(i) else (j, i)
            ranges = [f"{self._print(low)} {sign} {self._print(high)}"]
        elif any(limit[1] != 1 or not limit[2].is_Symbol for limit in limits):
            ranges = [
                rf"{self._print(a)} \le {self._print(i)} \le {self._print(b)}"
                for i, a, b in limit_order(limits)
            ]
        return f"[{self._print(entry)}]_{{{','.join(ranges)}}}"

    def _print_Inner(self, e: Expr) -> str:
        if dimension(e.args[0]) in (DIM_F, 0):
            return brackets(", ".join(map(self._print, e.args)), r"\langle", r"\rangle")
        u, v = (self._print(a) for a in e.args)
        u = u if _is_single(e.args[0]) and "^" not in u else brackets(u)
        return rf"{u}^\top {v if _is_single(e.args[1]) else brackets(v)}"

    def _print_Norm2(self, e: Expr) -> str:
        return brackets(self._print(e.args[0]), r"\|", r"\|") + "^{2}"

    def _print_Partial(self, e: Expr) -> str:
        of, by = e.args
        is_name = isinstance(of, nodes.Defined)
        text = self._factor(of, True) if not _is_product(of) else brackets(self._print(of))
        if isinstance(by, nodes.Vector):
            return rf"\nabla_{{{self._print(by)}}} {text}"
        if is_name:
            return rf"\frac{{\partial {text}}}{{\partial {self._print(by)}}}"
        return rf"\frac{{\partial}}{{\partial {self._print(by)}}} {text}"
