"""Every small change to a piece of code: the slips that a student might make in a solution."""

import ast

import numpy as np
import sympy as sp


def _symbolic(x):
    return isinstance(x, sp.Basic) or np.asarray(x).dtype == object


def _each(on_numbers, on_symbols):
    return lambda x: np.frompyfunc(on_symbols, 1, 1)(x) if _symbolic(x) else on_numbers(x)


# What may be done to any value. The mutants call these by name.
SPOILERS = {
    "negated": lambda x: -x,
    "unsigned": lambda x: abs(x),
    "at_least_0": _each(lambda x: np.maximum(x, 0), lambda x: sp.Max(x, 0)),
    "at_most_0": _each(lambda x: np.minimum(x, 0), lambda x: sp.Min(x, 0)),
    "at_least_1": _each(lambda x: np.maximum(x, 1), lambda x: sp.Max(x, 1)),
    "at_most_1": _each(lambda x: np.minimum(x, 1), lambda x: sp.Min(x, 1)),
    "at_most_10": _each(lambda x: np.minimum(x, 10), lambda x: sp.Min(x, 10)),
    "floored": _each(np.floor, sp.floor),
    "rounded": lambda x: np.round(x, 3),
    "squared": lambda x: x**2,
    "one_less": lambda x: x - 1,
    "in_order": np.sort,
    "backwards": lambda x: x[::-1],
    "transposed": lambda x: x.T,
    "without_first": lambda x: x[1:],
    "without_last": lambda x: x[:-1],
    "without_repeats": np.unique,
    "unit_diagonal": lambda x: x + np.diag(1 - x.diagonal()),
    "all_ones": lambda x: x * 0 + 1,
}
OPERATORS = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.MatMult: [ast.Mult],
}
METHODS = {
    "mean": ["sum", "max"],
    "sum": ["mean", "max"],
    "std": ["var"],
    "max": ["min", "mean"],
    "min": ["max", "mean"],
    "eigvalsh": ["eigvals"],
    "cos": ["sin"],
    "sin": ["cos"],
    "normal": ["uniform", "laplace"],
    "prod": ["sum"],
    "comb": ["perm"],
}


def _changes(node, names):
    if isinstance(getattr(node, "ctx", None), ast.Store):
        return
    if isinstance(node, ast.Attribute):
        yield from (ast.Attribute(node.value, other) for other in METHODS.get(node.attr, []))
    elif isinstance(node, ast.Constant) and type(node.value) is int:
        yield from (ast.Constant(node.value + step) for step in (-1, 1))
    elif isinstance(node, ast.Compare):
        for sign in (ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq):
            yield ast.Compare(node.left, [sign()], node.comparators)
    elif isinstance(node, ast.BinOp):
        yield from (node.left, node.right, ast.BinOp(node.right, node.op, node.left))
        yield from (ast.BinOp(node.left, op(), node.right) for op in OPERATORS[type(node.op)])
    elif isinstance(node, ast.Call) and node.keywords:
        yield ast.Call(node.func, node.args, node.keywords[1:])
    elif isinstance(node, ast.List):
        yield from (ast.List([e for e in node.elts if e is not out]) for out in node.elts)
    is_variable = isinstance(node, ast.Name) and node.id in names
    if is_variable:
        yield from map(ast.Name, sorted(names))
    if is_variable or isinstance(node, ast.BinOp | ast.Call | ast.Subscript):
        yield from (ast.Call(ast.Name(spoiler), [node], []) for spoiler in SPOILERS)


def mutants(code):
    """The code with one change each. It needs the names in SPOILERS to run."""
    tree = ast.parse(code)
    nodes = list(ast.walk(tree))
    names = {n.arg for n in nodes if isinstance(n, ast.arg)}
    names |= {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    found = set()
    for parent in nodes:
        for field, value in ast.iter_fields(parent):
            is_list = isinstance(value, list)
            for at, node in enumerate(value if is_list else [value]):
                for new in _changes(node, names):
                    setattr(parent, field, [*value[:at], new, *value[at + 1 :]] if is_list else new)
                    found.add(ast.unparse(tree))
            setattr(parent, field, value)
    return sorted(found - {ast.unparse(tree)})
