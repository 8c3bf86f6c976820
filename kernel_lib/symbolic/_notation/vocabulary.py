"""What an author types: φ, k, K, vectors, inner products, definitions and derivatives."""

from collections.abc import Callable
from functools import partial
from numbers import Number
from typing import Any

import sympy as sp
from sympy.core.symbol import Str

from kernel_lib.symbolic._notation import nodes
from kernel_lib.symbolic._notation.nodes import DIM_F, Expr, bound, free, name_of, walk

_LABELS = (sp.Symbol, sp.IndexedBase, Str)  # what names a symbol, a family or a vector
_FROM_ZERO = {"integer": True, "nonnegative": True}


class Family:
    """Expressions picked out by subscripts, as in ``x[i]`` and ``D[r, i]``."""

    __iter__ = None

    def __init__(self, name: str, member: Callable[..., Expr]) -> None:
        self.name, self._member = name, member

    def __getitem__(self, subscripts: Any) -> Expr:
        subscripts = subscripts if isinstance(subscripts, tuple) else (subscripts,)
        return self._member(*map(expression, subscripts))

    def __repr__(self) -> str:
        return self.name


class Definition(Family):
    """A named formula, used with subscripts as in ``e[i]`` or with arguments as in ``f(x)``."""

    def __init__(self, name: str, formula: Callable[..., Any]) -> None:
        super().__init__(name, self._subscripted)
        self._formula = formula

    def __call__(self, *arguments: Any) -> Expr:
        return self._use(self._formula, (), arguments)

    def _subscripted(self, *subscripts: Expr) -> Any:
        if not is_function(self._formula(*subscripts)):
            return self._use(self._formula, subscripts, ())
        count = len(subscripts)  # ψⱼ(x): the formula for a subscript is itself a function
        return lambda *arguments: self._use(
            lambda *given: self._formula(*given[:count])(*given[count:]), subscripts, arguments
        )

    def _use(self, formula: Any, subscripts: tuple[Any, ...], arguments: tuple[Any, ...]) -> Expr:
        shown = [sp.Tuple(*map(expression, part)) for part in (subscripts, arguments)]
        given, whole = subscripts + arguments, sp.Tuple(*shown)
        own = self._own(formula, given, whole)
        # The formula sees stand-ins for the caller's indices, so its own sums cannot bind them.
        sizes = {part.args[1] for part in walk(whole) if isinstance(part, nodes.Vector)}
        indices = [s for s in free(whole) if (s.is_integer and s not in sizes) or s in bound(own)]
        facts = {i: _FROM_ZERO if nodes.counts(i) else i.assumptions0 for i in sp.ordered(indices)}
        hide = {i: sp.Dummy(i.name, **facts[i]) for i in facts}
        body = expression(formula(*_renamed(given, hide)))
        _refuse_hidden_zero(self.name, own, body, shown[0] + shown[1])
        for index in [i for i in hide if i in bound(body)]:
            if index in free(body):
                raise ValueError(f"In {self.name}, {index} is both summed and free. Rename one.")
            taken = {s.name for s in sp.Tuple(body, *shown).atoms(sp.Symbol)}
            primes = [index.name + "'" * count for count in range(1, len(taken) + 1)]
            spare = next(c for c in [*"jlhst" * nodes.counts(index), *primes] if c not in taken)
            body = _renamed(body, {index: sp.Symbol(spare, **index.assumptions0)})
        for index, stand_in in hide.items():
            # SymPy turns |i − 1| into i − 1 for a positive i, but i may later be summed from 0.
            # Where that would happen, wrap the index in Terms, which has no known sign.
            twin = sp.Dummy(**index.assumptions0)
            is_kept = body.xreplace({stand_in: twin}).xreplace({twin: stand_in}) == body
            body = body.xreplace({stand_in: index if is_kept else nodes.Terms(index)})
        name = nodes.Use(self.name)
        name.use, name.given = partial(self._use, formula), (subscripts, arguments)
        name.own = tuple(sorted(s.name for s in free(own) & free(whole)))
        return nodes.Defined(name, body, *shown)

    def _own(self, formula: Any, given: tuple[Any, ...], whole: Expr) -> Expr:
        """The formula, called with a prime on each symbol of its arguments.

        A symbol with no prime in the result was written in the formula itself.
        """
        primed = {e: type(e)(e.name + "'", **e.assumptions0) for e in whole.atoms(*_LABELS)}
        primed.pop(DIM_F, None)
        for renamed in ([sp.Dummy() if isinstance(a, Number) else a for a in given], given):
            try:
                own = expression(formula(*_renamed(renamed, primed)))
            except Exception:  # a formula that looks an argument up in a list needs the real one
                continue
            for of, wrt in (part.args for part in own.atoms(nodes.Partial)):
                by = next(e for e in sp.preorder_traversal(wrt) if isinstance(e, _LABELS))
                if by in primed and of.has(primed[by]):
                    raise ValueError(
                        f"{self.name} differentiates by its argument {by}. Rename one."
                    )
            return own
        summed = bound(expression(formula(*given)))  # fall back on the indices that it sums
        return nodes.Block(sp.S.One, *[sp.Tuple(i, 1, 1) for i in summed])


def _refuse_hidden_zero(name: str, own: Expr, body: Expr, given: Expr) -> None:
    """For a positive j, SymPy turns 0ʲ into 0. Refuse a sum from 0 that may have lost a j so."""
    for j, first, _ in (limit for e in walk(sp.Tuple(own, body)) for limit in nodes.limits_of(e)):
        is_safe = first.has(sp.Dummy) or nodes.unnamed(first).is_positive
        is_whole = own.count(j) == body.count(j) and len(set(given)) == len(given)
        if j.is_positive and not (is_safe or is_whole):
            raise ValueError(f"{name} sums a positive index from {first}. {nodes.DECLARE}")


def _renamed(e: Any, rule: dict[Any, Any]) -> Any:
    """Lists are renamed too, and the family x stays when the symbol x changes."""
    if isinstance(e, list | tuple):
        return type(e)(_renamed(part, rule) for part in e)
    families = {base: base for base in e.atoms(sp.IndexedBase)} if hasattr(e, "atoms") else None
    return e if families is None else e.xreplace(families | rule)


def is_function(value: Any) -> bool:
    return callable(value) and not isinstance(value, sp.Basic)


def refuse_matrix_symbols(value: Any) -> None:
    """SymPy rewrites them as they are typed, and knows nothing of their entries."""
    if isinstance(value, sp.Basic | sp.MatrixBase) and (found := value.atoms(sp.MatrixSymbol)):
        matrix = min(found, key=str)
        family = "K" if matrix.name == "K" else f'IndexedBase("{matrix}")'
        shape = ", ".join(map(str, matrix.shape[: 1 if matrix.shape[1] == 1 else 2]))
        raise ValueError(
            f"{matrix} is a MatrixSymbol, which the prover does not read. Write it as "
            f"array({family}, {shape}), and multiply with @."
            + " An inverse would be taken on trust: multiply through by the matrix instead."
            * value.has(sp.Inverse)
        )


def expression(value: Any) -> Expr:
    """A number, a SymPy expression or a list of coordinates, as one expression."""
    if isinstance(value, sp.MatrixBase) and 1 not in value.shape:
        raise ValueError("A matrix cannot go here. Use its entries, or one of its columns.")
    if isinstance(value, list | tuple | sp.MatrixBase):
        return stack(*[expression(entry) for entry in value])
    if hasattr(value, "as_expression"):  # an array
        return value.as_expression()
    if isinstance(value, Family | sp.IndexedBase):
        raise ValueError(f"{value} is a family. Pick one member, as in x[i] or K[i, j].")
    try:
        e = sp.sympify(value, strict=True)
    except sp.SympifyError:
        e = None
    if not isinstance(e, sp.Expr):
        raise ValueError(f"{value!r} is not a number or a SymPy expression.")
    refuse_matrix_symbols(e)
    return e


def integers(names: str) -> Any:
    """Symbols for whole numbers from 1 upwards: sizes and indices.

    Examples
    --------
    >>> from kernel_lib.symbolic import integers
    >>> n, i, j = integers("n i j")
    >>> n.is_integer, n.is_positive
    (True, True)
    """
    return sp.symbols(names, integer=True, positive=True)


def vector(name: str, dimension: Any = None) -> Expr:
    """w ∈ F, a vector in feature space; or x ∈ ℝᵈ, whose coordinates are ``x[i]``.

    Parameters
    ----------
    name : str
        As it is printed, in LaTeX.
    dimension : int or symbol, optional
        The dimension of an input-space vector.

    Examples
    --------
    >>> from kernel_lib.symbolic import inner, integers, show, vector
    >>> show(inner(vector("x", integers("d")), vector("z", integers("d"))))
    x^\\top z
    """
    size = DIM_F if dimension is None else expression(dimension)
    if not (size.is_integer and (size.is_positive or size.is_Dummy)):
        raise ValueError(f"The dimension {size} must be a positive integer. Use integers().")
    return nodes.Vector(Str(name), size)


def vectors(name: str, dimension: Any = None) -> Family:
    """x₁, x₂, …: a family whose members ``x[i]`` are vectors, as made by ``vector``.

    Examples
    --------
    >>> from kernel_lib.symbolic import integers, norm2, show, vectors
    >>> d, i = integers("d i")
    >>> show(norm2(vectors("x", d)[i]))
    \\|x_{i}\\|^{2}
    """
    return Family(
        name, lambda *subscripts: nodes.Vector(*vector(name, dimension).args, *subscripts)
    )


def stack(*blocks: Any) -> Expr:
    """(xᵢxⱼ for i < j; xᵢ; c): a vector written out block by block, of symbolic length.

    Parameters
    ----------
    *blocks
        Each is one entry, or a tuple of an entry and its limits, as for ``sympy.Sum``.

    Examples
    --------
    >>> from kernel_lib.symbolic import integers, norm2, prove, stack, vector
    >>> d, i = integers("d i")
    >>> x = vector("x", d)
    >>> prove(norm2(stack((x[i], (i, 1, d)), 1)), norm2(x) + 1).covers
    'for all $d$'
    """
    parts = [block if isinstance(block, tuple) else (block,) for block in blocks]
    if not parts or any(len(limit) != 3 for _, *limits in parts for limit in limits):
        raise ValueError("A stack needs blocks such as c or (x[i], (i, 1, d)).")
    return nodes.Stack(
        *[nodes.Block(expression(e), *[sp.Tuple(*l) for l in limits]) for e, *limits in parts]
    )


def phi(*point: Any) -> Expr:
    """φ(x), for any feature map. A point is a symbol, a member of a family or a vector.

    Examples
    --------
    >>> import sympy as sp
    >>> from kernel_lib.symbolic import k, norm2, phi, prove
    >>> x = sp.Symbol("x")
    >>> prove(norm2(phi(x)), k(x, x)).covers
    'for any kernel'
    """
    if len(point) != 1:
        raise ValueError(f"phi takes one point, not {len(point)}.")
    return nodes.Phi(expression(point[0]))


def k(*points: Any) -> Expr:
    """k(x, z) = ⟨φ(x), φ(z)⟩. ``K[i, j]`` is k(xᵢ, xⱼ), for the family named x.

    Examples
    --------
    >>> import sympy as sp
    >>> from kernel_lib.symbolic import K, integers, k, prove
    >>> x, (i, j) = sp.IndexedBase("x"), integers("i j")
    >>> prove(k(x[i], x[j]), K[j, i]).covers
    'for any kernel'
    """
    if len(points) != 2:
        raise ValueError(f"k takes two points, not {len(points)}.")
    return nodes.KernelValue(*map(expression, points))


def _gram_entry(*subscripts: Expr) -> Expr:
    if len(subscripts) != 2:
        raise ValueError(f"K takes two subscripts, not {len(subscripts)}.")
    return nodes.Gram(*subscripts)


K = Family("K", _gram_entry)


def inner(u: Any, v: Any) -> Expr:
    """⟨u, v⟩, which is printed uᵀv for vectors of the input space.

    Examples
    --------
    >>> import sympy as sp
    >>> from kernel_lib.symbolic import inner, phi, show, vector
    >>> show(inner(vector("w"), phi(sp.Symbol("x"))))
    \\langle w, \\varphi(x) \\rangle
    """
    return nodes.Inner(expression(u), expression(v))


def norm2(u: Any) -> Expr:
    """‖u‖² = ⟨u, u⟩.

    Examples
    --------
    >>> from kernel_lib.symbolic import norm2, show, vector
    >>> show(norm2(vector("w")) / 2)
    \\tfrac{1}{2} \\|w\\|^{2}
    """
    return nodes.Norm2(expression(u))


def terms(*parts: Any) -> Expr:
    """a + b + …, printed in this order and with nothing collected.

    Examples
    --------
    >>> import sympy as sp
    >>> from kernel_lib.symbolic import show, terms
    >>> t = sp.Symbol("t")
    >>> show(terms(1, t, -t))
    1 + t - t
    """
    return nodes.Terms(*map(expression, parts or [0]))


def factors(*parts: Any) -> Expr:
    """a · b · …, printed in this order and with nothing multiplied out.

    Examples
    --------
    >>> import sympy as sp
    >>> from kernel_lib.symbolic import factors, show
    >>> show(factors(2, 1 - sp.Symbol("t")))
    2 (1 - t)
    """
    return nodes.Factors(*map(expression, parts or [1]))


def define(name: str, meaning: Any) -> Any:
    """μ := …, a name that is printed as itself and checked as what it stands for.

    Parameters
    ----------
    name : str
        As it is printed, in LaTeX. ``#1`` and ``#2`` mark where a function's arguments go,
        as in ``\\min_w #1``; a sum gets brackets there, but not at ``{#1}``.
    meaning : expression or function
        A function defines a family, to be used with subscripts (``beta[i]``) or with
        arguments (``f(x)``), or both (``psi[j](x)``) if it returns a function.
        Its own sums never capture the indices that it is given.

    Examples
    --------
    >>> import sympy as sp
    >>> from kernel_lib.symbolic import define, integers, show
    >>> a, a_star = sp.IndexedBase("alpha"), sp.IndexedBase("alpha^*")
    >>> beta = define("beta", lambda i: a[i] - a_star[i])
    >>> show(beta[integers("j")])
    \\beta_{j} = \\alpha_{j} - \\alpha_{j}^{*}
    """
    if is_function(meaning):
        return Definition(name, meaning)
    return nodes.Defined(Str(name), expression(meaning), sp.Tuple(), sp.Tuple())


def _same_family(a: Expr, b: Expr) -> bool:
    if isinstance(b, sp.Symbol):
        return bool(a == b)
    return type(a) is type(b) and a.args[0] == b.args[0] and len(a.args) == len(b.args)


def derivative(of: Any, wrt: Any) -> Expr:
    """∂f/∂b, ∂f/∂ξₗ or the gradient of f in a vector w.

    Parameters
    ----------
    of : expression
        A scalar, which must contain ``wrt``.
    wrt : symbol, member of a family, or vector
        Its subscripts must not be summed in ``of``.

    Examples
    --------
    >>> import sympy as sp
    >>> from kernel_lib.symbolic import derivative, integers, prove
    >>> a, (n, i, l) = sp.IndexedBase("a"), integers("n i l")
    >>> prove(derivative(sp.Sum(a[i] ** 2, (i, 1, n)), a[l]), 2 * a[l]).scope
    'all sizes'
    """
    of, wrt = expression(of), expression(wrt)
    variable = wrt.args[0] if isinstance(wrt, nodes.Coordinate) else wrt
    if not isinstance(variable, sp.Symbol | sp.Indexed | nodes.Vector) or variable.is_integer:
        raise ValueError(
            "Differentiate by a real symbol, a member of a family or a vector(). For an array, "
            "take one entry at a time, as in a[l]."
        )
    if summed := sorted(free(wrt) & bound(of), key=str):
        raise ValueError(f"{summed[0]} is summed in the expression. Differentiate at a new index.")
    name = name_of(variable)
    if not any(_same_family(part, variable) for part in walk(of)):
        raise ValueError(f"The expression does not contain this {name}. Is it a namesake?")
    return nodes.Partial(of, wrt)
