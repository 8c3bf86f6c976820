"""The search for an example at which two sides differ."""

from typing import Any

import sympy as sp

from kernel_lib.symbolic._failures import Undecided
from kernel_lib.symbolic._notation.nodes import Expr
from kernel_lib.symbolic._notation.vocabulary import k, phi
from kernel_lib.symbolic._print.latex import latex
from kernel_lib.symbolic._proof.statement import Statement
from kernel_lib.symbolic._proof.terms import Entry, Total
from kernel_lib.symbolic._witness.evaluate import Combination, Evaluator, add_up, nonzero
from kernel_lib.symbolic._witness.example import EDGES, Example, Unusable
from kernel_lib.symbolic._witness.features import Features

_ATTEMPTS = 40
_EDGE_STEPS = 3000  # a count and not a time, so that every run tries the same examples


def witness(statement: Statement, at: dict[Any, Any], edges: bool = False) -> str:
    """A counterexample and the two values there, in words. Raises Undecided if none is found."""
    values = {key: value for key, value in at.items() if key not in (k, phi)}
    whole = sp.Tuple(statement.typed.whole, *[rule.value for rule in statement.rules])
    reason = ""
    count = 3 if statement.sizes else len(EDGES)  # fewer, since every listed size is tried
    for attempt in range(-count, 0) if edges else range(_ATTEMPTS):
        example = Example(whole, statement.sizes, values, attempt)
        features = Features(example, at.get(k), at.get(phi), degree=1 + attempt // 2 % 3)
        evaluate = Evaluator(whole, example, features, statement.rules)
        evaluate.steps_left = _EDGE_STEPS if edges else float("inf")
        try:
            _place_indices(statement, example, evaluate)
            for place, lhs, rhs in statement.typed.pairs:
                left, right = evaluate(lhs, {}), evaluate(rhs, {})
                if _differ(left, right, evaluate):
                    features.require_kernel()
                    for variable, _, each in statement.rules:  # all must hold, used or not
                        for scope in evaluate.scopes(each, {}):
                            evaluate(variable, scope)
                    given = ", ".join(f"${e}$" for e in features.describe() + example.describe())
                    where = " ".join(filter(None, [given and f"at {given},", place]))
                    sides = f"the left side is ${_shown(left)}$ and the right ${_shown(right)}$"
                    return f"{where} {sides}".strip()
            reason = "the sides agree wherever they were tried"
        except Unusable as problem:
            reason = reason or str(problem)
        if not (example.has_drawn or features.is_drawn):  # every attempt would be this one
            break
    raise Undecided(f"No counterexample: {reason}.")


def _place_indices(statement: Statement, example: Example, evaluate: Evaluator) -> None:
    """Give each free index a value that lies in all its ranges."""
    ranges: dict[Expr, list[Any]] = {}
    own = [(i, *ends) for i, found in statement.free_ranges.items() for ends in found]
    for index, *ends in [*statement.limits, *own]:
        ranges.setdefault(index, []).append(ends)
    for index, found in ranges.items():
        if any(end.has(Entry, Total) for ends in found for end in ends):
            raise Unusable(f"the range of {index} is not a plain size")
        firsts, lasts = ([evaluate(ends[side], {}) for ends in found] for side in (0, 1))
        if not all(end.is_Integer for end in firsts + lasts):
            raise Unusable(f"the range of {index} has no whole ends")
        example.choose(index, range(max(firsts), min(lasts) + 1))


def _differ(left: Any, right: Any, evaluate: Evaluator) -> bool:
    gap = add_up([left, right.map(lambda e: -e) if isinstance(right, Combination) else -right])
    if not isinstance(gap, Combination):
        return nonzero(gap)
    if all(isinstance(key, int) for key in gap):
        return any(map(nonzero, gap.values()))
    return nonzero(evaluate.inner(gap, gap))


def _shown(value: Any) -> str:
    if not isinstance(value, Combination):
        text = latex(value)
        if value.is_Rational and len(text) < 40:
            return text
        decimal = sp.latex(value.evalf(6))
        return rf"{text} \approx {decimal}" if len(text) < 40 else rf"\approx {decimal}"
    if all(isinstance(key, int) for key in value):
        entries = ", ".join(map(_shown, value.values()))
        return entries if len(value) == 1 else f"({entries})"
    terms = [rf"({_shown(w)})\,\varphi({', '.join(map(latex, x))})" for x, w in value.items()]
    return " + ".join(terms)
