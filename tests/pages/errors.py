"""Wrong signs, factors and exponents, put where a reader would see them."""

from dataclasses import replace

import sympy as sp

from kernel_lib.symbolic._notation import nodes
from kernel_lib.symbolic._notation.vocabulary import expression, is_function

SUMS = (sp.Add, nodes.Terms)


def inside(e, in_sum):
    """Each way to spoil one part of e. ``in_sum`` is false while that could only rescale e."""
    if e.is_Pow and in_sum:
        yield e.base ** (e.exp + 1)
    if e.is_Atom or isinstance(e, nodes.Defined | sp.Indexed | nodes.Vector | nodes.Coordinate):
        return
    if isinstance(e, nodes.Gram | nodes.KernelValue | nodes.Phi):
        return
    is_listed = isinstance(e, nodes.Block) or (isinstance(e, SUMS) and len(e.args) > 1)
    has_one_place = nodes.limits_of(e) or isinstance(e, nodes.Partial)
    for at, part in enumerate(e.args[:1] if has_one_place else e.args):
        for wrong in [2 * part, -part] * is_listed + list(inside(part, in_sum or is_listed)):
            yield e.func(*e.args[:at], wrong, *e.args[at + 1 :])


def spoilt(e, pick, beside_zero=False):
    """e with error number ``pick``. Beside a 0, a factor on the whole would be no error."""
    if is_function(e):
        return lambda *arguments: spoilt(e(*arguments), pick, beside_zero)
    if isinstance(e, sp.MatrixBase):
        wrong = sp.Matrix(e)
        wrong[pick % len(e)] = spoilt(e[pick % len(e)], pick)
        return wrong
    e = expression(e)
    options = [] if beside_zero else [2 * e, -e]
    options = [wrong for wrong in [*options, *inside(e, not beside_zero)] if wrong != e]
    if options:
        return options[pick % len(options)]
    return e + 1 if nodes.dimension(e) is None else None


def spoilt_sides(sides, pick):
    """The sides of a relation, with one error in one of them."""
    flat = [(at, place) for at, side in enumerate(sides) for place in range(len(side))]
    beside_zero = len(flat) == 2 and any(side[0] == 0 for side in sides)
    at, place = [(a, p) for a, p in flat if not (beside_zero and sides[a][p] == 0)][
        pick % (len(flat) - beside_zero)
    ]
    wrong = spoilt(sides[at][place], pick // len(flat), beside_zero)
    if wrong is None:  # a single vector, said to be 0
        raise ValueError("There is no sign, factor or exponent to get wrong.")
    side = (*sides[at][:place], wrong, *sides[at][place + 1 :])
    return (*sides[:at], side, *sides[at + 1 :])


def spoilt_relation(relation, pick):
    return replace(relation, sides=spoilt_sides(relation.sides, pick))


def spoilt_program(program, pick):
    constraints = list(program.subject_to)
    pick, at = divmod(pick, len(constraints) + 1)
    if at < len(constraints):
        constraints[at] = spoilt_relation(constraints[at], pick)
        return replace(program, subject_to=constraints)
    J = expression(program.objective)
    if type(J) is nodes.Defined and "#" not in nodes.name_of(J):
        return replace(program, objective=J.func(J.args[0], spoilt(J.body, pick), *J.args[2:]))
    return replace(program, objective=spoilt(J, pick))
