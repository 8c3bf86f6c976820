"""A primal or a dual as one object: it is typeset, gives its Lagrangian, and is solved."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import sympy as sp

from kernel_lib.symbolic._notation import nodes
from kernel_lib.symbolic._notation.nodes import Expr
from kernel_lib.symbolic._notation.relations import Relation
from kernel_lib.symbolic._notation.typed import expression, k, phi
from kernel_lib.symbolic._witness.evaluate import Evaluator
from kernel_lib.symbolic._witness.example import Example, identity
from kernel_lib.symbolic._witness.features import Features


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
        The variables: symbols, vectors and families.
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

    def lagrangian(self, *multipliers: Any) -> Expr:
        """The objective, fined by a multiplier for each constraint h ≥ 0 or h = 0, in order."""
        links = [list(constraint.links()) for constraint in self.subject_to]
        if len(multipliers) != (count := sum(map(len, links))):
            raise ValueError(f"Give one multiplier for each of the {count} constraints.")
        prices, J = map(expression, multipliers), expression(self.objective)
        parts = [J.body if isinstance(J, nodes.Defined) else J]
        for constraint, found in zip(self.subject_to, links, strict=True):
            fines = [nodes.Factors(next(prices), h) for h, _ in found]
            fine = fines[0] if len(fines) == 1 else nodes.Terms(*fines)
            fine = sp.Sum(fine, *constraint.each) if constraint.each else fine
            parts.append(-fine if self.sense == "minimise" else fine)
        return nodes.Terms(*parts)

    def solve(self, at: dict[Any, Any]) -> tuple[float, dict[Any, Any]]:
        """The best value and each variable there, for a few exact data, given as for ``refute``."""
        import cvxpy as cp

        J = expression(self.objective)
        rows = [(h, s, c.each) for c in self.subject_to for h, s in c.links()]
        whole = sp.Tuple(J, *[sp.Sum(nodes.Terms(h), *each) for h, _, each in rows if each])
        whole += sp.Tuple(*[h for h, _, each in rows if not each])
        data = _Data(whole, {key: v for key, v in at.items() if key not in (k, phi)}, self.over)
        evaluate = Evaluator(whole, data, Features(data, at.get(k), at.get(phi), degree=1))
        J = evaluate(J, {})
        found = [(evaluate(h, i), s) for h, s, each in rows for i in evaluate.scopes(each, {})]
        keys = sorted(data.unknowns, key=lambda key: (identity(key[0]), key[1:]))
        symbols, v = [data.unknowns[key] for key in keys], cp.Variable(len(keys))
        sense = 1 if self.sense == "minimise" else -1
        sides = [(_convex(-h, symbols, v), signs) for h, signs in found]
        constraints = [h == 0 if signs == {0} else h <= 0 for h, signs in sides]
        problem = cp.Problem(cp.Minimize(_convex(sense * J, symbols, v)), constraints)
        problem.solve(solver=cp.CLARABEL)
        if problem.status != cp.OPTIMAL:
            raise ValueError(f"With these data, {self.name} is {problem.status}.")
        best = {
            x: np.array(v.value)[[identity(key[0]) == identity(x) for key in keys]]
            for x in self.over
        }
        best |= {x: best[x].item() for x in self.over if isinstance(x, sp.Symbol)}
        return sense * float(problem.value), best


class _Data(Example):
    """The given values, and a new symbol for each entry of a variable."""

    def __init__(self, whole: Expr, at: dict[Any, Any], over: list[Any]) -> None:
        super().__init__(whole, {}, at, attempt=0)
        self._over, self.unknowns = set(map(identity, over)), dict[Any, Expr]()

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
        Q = np.zeros((len(symbols) + 1,) * 2)  # the last row and column are for the number 1
        for powers, weight in polynomial.terms():
            i, j = [*np.repeat(range(len(symbols)), powers), -1, -1][:2]
            Q[i, j] = weight
        H, line = Q[:-1, :-1] + Q[:-1, :-1].T, Q[:-1, -1] @ v + Q[-1, -1]
        if np.linalg.eigvalsh(H)[0] >= -1e-10 * abs(H).max():
            return line + cp.quad_form(v, cp.psd_wrap(H)) / 2 if H.any() else line
    raise ValueError("This is not a convex quadratic programme, so it cannot be solved here.")
