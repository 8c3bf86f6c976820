"""A primal or a dual as one object: it is typeset, gives its Lagrangian, and is solved."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import sympy as sp

from kernel_lib.symbolic._notation import nodes
from kernel_lib.symbolic._notation.nodes import Expr
from kernel_lib.symbolic._notation.relations import ALLOWS, Link, Relation, hypotheses, summed
from kernel_lib.symbolic._notation.vocabulary import expression, k, phi
from kernel_lib.symbolic._witness.definite import is_semidefinite
from kernel_lib.symbolic._witness.evaluate import Combination, Evaluator
from kernel_lib.symbolic._witness.example import Example, Unusable, identity
from kernel_lib.symbolic._witness.features import Features

_CLEAR = 1e-3  # a solver that is good to 1e-8 in a square is good to only 1e-4 in its root
_NOT_CONVEX = "This is not a convex quadratic programme, so it cannot be solved here."


@dataclass(frozen=True, eq=False)
class Program:
    """Minimise or maximise an objective. ``show`` displays it, and ``certify`` can be given it.

    Parameters
    ----------
    name : str
        What a check's line calls it, such as "the primal".
    sense : "minimise" or "maximise"
    objective : expression
    over : list
        The variables: symbols, vectors and families. A declared sign is a constraint too.
    subject_to : list of relations

    Examples
    --------
    >>> import sympy as sp
    >>> from kernel_lib.symbolic import Program, relation, show
    >>> w, alpha = sp.symbols("w alpha")
    >>> primal = Program("the primal", "minimise", w**2, [w], [relation(w, ">=", 3)])
    >>> show(primal.lagrangian(alpha))
    w^{2} - \\alpha (w - 3)
    >>> round(primal.solve({})[0], 4)
    9.0
    """

    name: str
    sense: str
    objective: Any
    over: list[Any]
    subject_to: list[Relation] | tuple[()] = ()

    def __post_init__(self) -> None:
        if self.sense not in ("minimise", "maximise"):
            raise ValueError('The sense must be "minimise" or "maximise".')
        object.__setattr__(self, "subject_to", hypotheses(self.subject_to))

    def lagrangian(self, *multipliers: Any) -> Expr:
        """The objective, fined by a multiplier for each constraint h ≥ 0 or h = 0, in order."""
        links = [list(constraint.links()) for constraint in self.subject_to]
        if len(multipliers) != (count := sum(map(len, links))):
            raise ValueError(f"Give one multiplier for each of the {count} constraints.")
        if any("!=" in constraint.signs for constraint in self.subject_to):
            raise ValueError("A constraint with != has no multiplier. Leave it out.")
        prices, J = map(expression, multipliers), expression(self.objective)
        parts = [J.body if isinstance(J, nodes.Defined) else J]
        for constraint, found in zip(self.subject_to, links, strict=True):
            fines = [nodes.Factors(next(prices), h) for h, _ in found]
            fine = fines[0] if len(fines) == 1 else nodes.Terms(*fines)
            fine = sp.Sum(fine, *constraint.each) if constraint.each else fine
            parts.append(-fine if self.sense == "minimise" else fine)
        return nodes.Terms(*parts)

    def solve(self, at: dict[Any, Any]) -> tuple[float, dict[Any, Any]]:
        """The best value and each variable there, for a few exact data, given as for ``refute``.

        It must be a convex quadratic programme in real variables. A constraint with ``<``, ``>``
        or ``!=`` is allowed only if the best point is clear of its boundary.
        """
        import cvxpy as cp

        try:
            J, links, unknowns = self._unrolled(at)
        except Unusable as reason:
            raise ValueError(f"With these data, {self.name} has no value: {reason}.") from None
        keys = sorted(unknowns, key=lambda key: (identity(key[0]), key[1:]))
        symbols, v = [unknowns[key] for key in keys], cp.Variable(len(keys))
        sense = 1 if self.sense == "minimise" else -1
        sides = [(_convex(-h, symbols, v), signs) for h, signs in links if -1 not in signs]
        constraints = [h == 0 if signs == {0} else h <= 0 for h, signs in sides]
        problem = cp.Problem(cp.Minimize(_convex(sense * J, symbols, v)), constraints)
        if not problem.is_dcp():
            raise ValueError(_NOT_CONVEX)
        problem.solve(solver=cp.CLARABEL)
        if problem.status != cp.OPTIMAL:
            raise ValueError(f"With these data, {self.name} is {problem.status}.")
        point = dict(zip(symbols, map(sp.Float, np.array(v.value)), strict=True))
        if not all(_is_clear(h, point) for h, signs in links if 0 not in signs):
            raise ValueError(
                f"The best point of {self.name} is on a boundary that <, >, != or a declaration "
                "rules out, so there may be none. Use <= and >=, and declare nonnegative."
            )
        best = {
            x: np.array(v.value)[[identity(key[0]) == identity(x) for key in keys]]
            for x in self.over
        }
        best |= {x: best[x].item() for x in self.over if isinstance(x, sp.Symbol)}
        return sense * float(problem.value), best

    def _unrolled(self, at: dict[Any, Any]) -> tuple[Expr, list[Link], dict[Any, Expr]]:
        """The objective and every constraint at these data, and the symbol for each unknown."""
        J = expression(self.objective)
        rows = [(h, s, c.each) for c in self.subject_to for h, s in c.links()]
        whole = sp.Tuple(J, *[summed(h, each) for h, _, each in rows])
        data = _Data(whole, {key: v for key, v in at.items() if key not in (k, phi)}, self.over)
        features = Features(data, at.get(k), at.get(phi), degree=1)
        evaluate = Evaluator(whole, data, features)
        J, links = evaluate(J, {}), []
        for h, signs, each in rows:
            for value in (evaluate(h, scope) for scope in evaluate.scopes(each, {})):
                is_vector = isinstance(value, Combination)
                if is_vector and (signs != {0} or k in at):
                    raise ValueError("A constraint on vectors must be an equation, with phi given.")
                links += [(entry, signs) for entry in (value.values() if is_vector else [value])]
        features.require_kernel()
        for x in self.over:
            if not (own := [key for key in data.unknowns if identity(key[0]) == identity(x)]):
                raise ValueError(
                    f"{nodes.name_of(x)} is a variable of {self.name}, but is not in it."
                )
            for key in own:
                labels = {key[0], x} if isinstance(x, sp.Symbol | sp.IndexedBase) else {key[0]}
                links += [link for label in labels for link in _declared(label, data.unknowns[key])]
        return J, links, data.unknowns


def _declared(label: Expr, unknown: Expr) -> Iterator[Link]:
    """The constraint that a declaration makes. SymPy may already have relied on it."""
    real = sp.Dummy(**{"real": True} | label.assumptions0)
    facts = {fact: getattr(real, f"is_{fact}") for fact in ("negative", "zero", "positive")}
    if real.assumptions0 != sp.Dummy(real=True, **facts).assumptions0:
        raise ValueError(f"{label} must be a real variable. Declare nothing of it but a sign.")
    signs = frozenset(s for s, holds in enumerate(facts.values(), -1) if holds is not False)
    if signs in (ALLOWS["<"], ALLOWS["<="]):
        yield -unknown, frozenset(-s for s in signs)
    elif len(signs) < 3:
        yield unknown, signs


def _is_clear(h: Expr, point: dict[Expr, Expr]) -> bool:
    """Whether h keeps its sign, and is not 0, when any one unknown moves a little."""
    steps = {x: _CLEAR * max(1, abs(point[x])) for x in h.free_symbols}
    moved = [point | {x: point[x] + way * step} for x, step in steps.items() for way in (1, -1)]
    here, *near = (h.xreplace(at) for at in [point, *moved])
    return all(e.is_real and abs(e - here) < abs(here) / 2 for e in (here, *near))


class _Data(Example):
    """The given values, and a new symbol for each entry of a variable."""

    def __init__(self, whole: Expr, at: dict[Any, Any], over: list[Any]) -> None:
        super().__init__(whole, {}, at, attempt=0)
        self._over, self.unknowns = set(map(identity, over)), dict[Any, Expr]()
        if both := self._over & set(map(identity, at)):
            raise ValueError(f"{min(both)[0]} is a variable, so it takes no value.")
        for size, lengths in self._lengths.items():
            if len(lengths) > 1 and size not in at:
                raise ValueError(f"The lists differ in length. Mend them, or give {size} a value.")
        # SymPy would turn (√t)² into t, and so forget that t ≥ 0.
        for e in nodes.walk(whole):
            if isinstance(e, sp.log) or (
                e.is_Pow and not (e.exp.is_integer and e.exp.is_nonnegative)
            ):
                inside = [
                    p for p in nodes.walk(e) if isinstance(p, sp.Symbol | sp.Indexed | nodes.Vector)
                ]
                if self._over & set(map(identity, inside)):
                    raise ValueError(_NOT_CONVEX)

    def value(self, key: Any) -> Expr:
        if identity(key[0]) in self._over:
            return self.unknowns.setdefault(key, sp.Dummy(real=True))
        value = super().value(key)
        if self.has_drawn:
            raise ValueError(f"Give a value for {key[0]}, or list it as a variable.")
        return value


def _convex(e: Expr, symbols: list[Expr], v: Any) -> Any:
    """A convex quadratic in the symbols, or a sum of maxima of such, as cvxpy writes it."""
    import cvxpy as cp

    if e.has(sp.Max, sp.Abs):
        weight, rest = e.as_independent(*symbols, as_Add=False)
        parts = [_convex(part, symbols, v) for part in rest.args]
        join: Any = {sp.Max: cp.maximum, sp.Abs: cp.abs, sp.Add: lambda *terms: sum(terms)}
        if rest.func in join and weight > 0:
            return float(weight) * join[rest.func](*parts)
    elif (polynomial := e.as_poly(*symbols)) is not None and polynomial.total_degree() <= 2:
        Q = sp.zeros(len(symbols) + 1)  # the last row and column are for the number 1
        for powers, weight in polynomial.terms():
            i, j = [*np.repeat(range(len(symbols)), powers), -1, -1][:2]
            Q[i, j] = weight
        exact, Q = Q[:-1, :-1] + Q[:-1, :-1].T, np.array(Q, dtype=float)
        H, line = np.array(exact, dtype=float), Q[:-1, -1] @ v + Q[-1, -1]
        if not H.any():
            return line
        if is_semidefinite(exact):
            return line + cp.quad_form(v, cp.psd_wrap(H)) / 2
    raise ValueError(_NOT_CONVEX)
