"""The exact value of an expression at one example. It uses none of the prover's algebra."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import sympy as sp

from kernel_lib.symbolic._notation import nodes
from kernel_lib.symbolic._notation.nodes import DIM_F, Expr, name_of
from kernel_lib.symbolic._proof.statement import Rule
from kernel_lib.symbolic._witness.example import Example, Key, Unusable, identity
from kernel_lib.symbolic._witness.features import Features

Scope = dict[Expr, Expr]

_JUMPS = (sp.sign, sp.KroneckerDelta, sp.Pow, sp.log, sp.Max, sp.Min)


class Combination(dict[Any, Expr]):
    """A vector, as the weights of unit vectors (keyed by number) or of φ(x) (keyed by x)."""

    def map(self, function: Callable[[Expr], Expr]) -> "Combination":
        return Combination({key: function(weight) for key, weight in self.items()})


def add_up(terms: list[Any]) -> Any:
    if not any(isinstance(term, Combination) for term in terms):
        return sp.Add(*terms)
    total: Any = Counter()
    for term in terms:
        for key, weight in (term or {}).items():
            total[key] += weight
    return Combination(total)


class Evaluator:
    """Unrolls every sum, and takes each unknown from a rule or else from the example."""

    def __init__(
        self, statement: Expr, example: Example, features: Features, rules: Sequence[Rule] = ()
    ) -> None:
        self._data_point, self._example = nodes.data_point(statement), example
        self._features, self._rules = features, rules
        self._some_point = next(_points(statement, self._data_point), sp.S.One)
        self._moving: dict[Any, Expr] = {}  # the unknowns that a derivative is varying
        self._known: dict[Any, Any] = {}
        self.steps_left = float("inf")

    def __call__(self, e: Expr, scope: Scope) -> Any:
        indices = [item for item in scope.items() if item[0] in nodes.free(e)]
        if (key := (e, *indices, *self._moving.items())) not in self._known:
            self._known[key] = self._value(e, scope)
        return self._known[key]

    def _value(self, e: Expr, scope: Scope) -> Any:
        self.steps_left -= 1
        if self.steps_left < 0:
            raise Unusable("the example is too long")
        if isinstance(e, sp.Symbol) and e in scope:
            return scope[e]
        if isinstance(e, sp.Symbol | sp.Indexed | nodes.Coordinate):
            return self._unknown(self._key(e, scope))
        if e.is_Atom:
            return e
        if isinstance(e, nodes.Node) and not isinstance(e, nodes.Terms | nodes.Factors):
            return self._notation(e, scope)
        if isinstance(e, sp.Sum):
            if e.limits[-1][2] is sp.oo:
                return self._series(e, scope)
            return add_up([self(e.function, inner) for inner in self.scopes(e.limits, scope)])
        if isinstance(e, sp.core.function.AppliedUndef):
            raise Unusable(f"{e.func} has no definition to evaluate")
        parts = [self(part, scope) for part in e.args]
        if e.is_Add or isinstance(e, nodes.Terms):
            return add_up(parts)
        if vectors := [part for part in parts if isinstance(part, Combination)]:
            weight = sp.Mul(*[part for part in parts if not isinstance(part, Combination)])
            return vectors[0].map(lambda entry: weight * entry)
        if e.is_Pow and parts[1].is_Rational and abs(parts[1]) > 10_000:
            raise Unusable("a power is too large")
        # SymPy guesses the sign of a 0 that it cannot see, such as log 6 − log 2 − log 3.
        if isinstance(e, _JUMPS) and not (e.is_Pow and parts[1].is_Integer and parts[1] >= 0):
            gaps = [parts[0] - parts[1]] if isinstance(e, sp.KroneckerDelta) else parts
            if any(g.is_number and g.has(sp.Add) and not nonzero(g) for g in gaps):
                raise Unusable("a term cannot be told from 0")
        return _defined(sp.Mul(*parts) if isinstance(e, nodes.Factors) else e.func(*parts))

    def inner(self, u: Any, v: Any) -> Expr:
        pairs = [(x, z, a * b) for x, a in (u or {}).items() for z, b in (v or {}).items()]
        return sp.Add(
            *[
                weight
                * (int(x == z) if isinstance(x, int) else _defined(self._features.kernel(x, z)))
                for x, z, weight in pairs
            ]
        )

    def _notation(self, e: Expr, scope: Scope) -> Any:
        match e:
            case nodes.Defined():
                return self(e.body, scope)
            case nodes.Vector():
                return Combination(enumerate(map(self._unknown, self._keys(e, scope))))
            case nodes.Stack():
                blocks = [(b.args[0], self.scopes(b.args[1:], scope)) for b in e.args]
                return Combination(enumerate(self(f, s) for f, scopes in blocks for s in scopes))
            case nodes.Phi():
                x = self(e.args[0], scope)
                point = tuple(x.values()) if isinstance(x, Combination) else (x,)
                return Combination(self._features.of(point)).map(_defined)
            case nodes.Gram():
                return self(nodes.KernelValue(*map(self._data_point, e.args)), scope)
            case nodes.KernelValue():
                return self.inner(*[self(nodes.Phi(x), scope) for x in e.args])
            case nodes.Norm2():
                return self.inner(u := self(e.args[0], scope), u)
            case nodes.Inner():
                return self.inner(*[self(u, scope) for u in e.args])
        of, by = e.args
        if isinstance(by, nodes.Vector):
            return Combination(enumerate(self._slope(of, c, scope) for c in self._keys(by, scope)))
        return self._slope(of, self._key(by, scope), scope)

    def _key(self, e: Expr, scope: Scope) -> Key:
        if isinstance(e, nodes.Coordinate):
            keys, position = self._keys(e.args[0], scope), self(e.args[1], scope)
            if not 1 <= position <= len(keys):
                raise Unusable(f"there is no coordinate {position}")
            return keys[position - 1]
        if isinstance(e, sp.Indexed):
            return (e.base, *[self(i, scope) for i in e.indices])
        return (e,)

    def _keys(self, vector: Expr, scope: Scope) -> list[Key]:
        _, size, *subscripts = vector.args
        size = self._features.count(self._point_size()) if size == DIM_F else self(size, scope)
        label = (sp.IndexedBase if subscripts else sp.Symbol)(name_of(vector))
        stem = (label, *[self(i, scope) for i in subscripts])
        return [(*stem, sp.Integer(position)) for position in range(1, size + 1)]

    def _point_size(self) -> int:
        if isinstance(self._some_point, nodes.Stack):
            return len(self._some_point.args)
        return int(self(nodes.dimension(self._some_point) or sp.S.One, {}))

    def _unknown(self, key: Key) -> Expr:
        if key in self._moving:
            return self._moving[key]
        for variable, value, each in self._rules:
            indices, is_vector = nodes.subscripts_of(variable), isinstance(variable, nodes.Vector)
            if identity(variable) == identity(key[0]) and len(key) == 1 + len(indices) + is_vector:
                scope = dict(zip(indices, key[1:], strict=False))
                if not all(i.is_Integer for i in key[1:]):
                    raise Unusable(f"a subscript of {key[0]} is not a known whole number")
                if all(self(a, scope) <= scope[i] <= self(b, scope) for i, a, b in each):
                    before, self._moving = self._moving, {}
                    found = self(value, scope)
                    self._moving = before
                    entry = (found or {}).get(int(key[-1]) - 1, sp.S.Zero) if is_vector else found
                    return self._example.settle(key, entry)
        return self._example.value(key)

    def scopes(self, limits: Any, scope: Scope) -> Iterator[Scope]:
        if not limits:
            yield scope
            return
        index, first, last = limits[-1]
        first, last = self(first, scope), self(last, scope)
        if not (first.is_Integer and last.is_Integer) or last < first - 1:
            raise Unusable(f"a sum runs from {first} to {last}")
        for value in range(first, last + 1):
            yield from self.scopes(limits[:-1], {**scope, index: sp.Integer(value)})

    def _slope(self, of: Expr, key: Key, scope: Scope) -> Expr:
        value, before = self._unknown(key), self._moving
        t = sp.Dummy(real=True)
        self._moving = {**before, key: t}
        curve = self(of, scope)
        self._moving = before
        if any(kink.subs(t, value) == 0 for kink in curve.atoms(sp.Abs) if kink.has(t)):
            raise Unusable("there is no derivative at a kink")  # √(t²) has become |t|
        return _defined(curve.diff(t).subs(t, value))

    def _series(self, e: Expr, scope: Scope) -> Expr:
        *inside, (index, first, _) = e.limits
        j = sp.Dummy(integer=True, nonnegative=self(first, scope).is_nonnegative or None)
        term = self(sp.Sum(e.function, *inside) if inside else e.function, {**scope, index: j})
        if not isinstance(term, Combination):
            total = sp.Sum(sp.powsimp(term), (j, self(first, scope), sp.oo)).doit()
            if not total.has(sp.Sum):
                return _defined(total)
        raise Unusable("a series has no known sum")


def _points(statement: Expr, data_point: Any) -> Iterator[Expr]:
    for e in nodes.walk(statement):
        if isinstance(e, nodes.KERNEL_NODES):
            yield data_point(e.args[0]) if isinstance(e, nodes.Gram) else e.args[0]


def _defined(value: Expr) -> Expr:
    if value.has(sp.nan, sp.zoo, sp.oo, -sp.oo) or (value.is_number and not _is_real(value)):
        raise Unusable("a term is undefined or not real")
    return value


def nonzero(number: Expr) -> bool:
    """True only if it is certain: a rational, or a number with 30 digits that can be trusted."""
    if number.is_Rational or not number.is_number:
        return bool(number.is_Rational and number != 0)
    try:
        rough, fine = (number.evalf(digits, strict=True) for digits in (30, 60))
    except sp.PrecisionExhausted:
        return False
    return bool(fine.is_Float and fine != 0 and abs(rough / fine - 1) < 1e-20)


def _is_real(number: Expr) -> bool:
    return bool(number.is_real or (number.is_real is None and number.evalf().is_real))
