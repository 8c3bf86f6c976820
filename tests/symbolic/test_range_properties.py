"""Random hypotheses over ranges, and random programmes, against brute force at small sizes.

A proof is held to just the conditions that its line shows. A refusal is always allowed.
"""

import operator
import random
import re
from collections import Counter, defaultdict
from fractions import Fraction
from itertools import product
from math import prod

import pytest
import sympy as sp

from kernel_lib.symbolic import (
    FalseStatement,
    Program,
    certify,
    factors,
    integers,
    prove,
    refute,
    relation,
    terms,
)

n, m, i, j, l = integers("n m i j l")
a, b, c, A = map(sp.IndexedBase, "abcA")
t = sp.Symbol("t")
HOLDS = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le}
HOLDS |= {"=": operator.eq, "!=": operator.ne}
RANGES = [(1, n)] * 5 + [(2, n), (1, n - 1), (1, n + 1), (2, n + 1), (0, n - 1), (1, m), (1, 2)]
RANGES += [(m + 1, n), (n, n), (n + 1, n), (n + 1, n + m), (3, n)]
SIZES = [{n: x, m: y, l: z} for x, y, z in product(range(1, 5), range(1, 5), range(1, 7))]
HALVES = [Fraction(v, 2) for v in range(-5, 6)]


def value(e, at, data):
    """By loops. A sum that runs backwards counts negatively, as in SymPy."""
    e = sp.S(e)
    if e.is_Rational:
        return e.p if e.q == 1 else Fraction(e.p, e.q)
    if isinstance(e, sp.Indexed):
        return data[e.base.name, *[value(s, at, data) for s in e.indices]]
    if e.is_Symbol:
        return at[e] if e in at else data[e.name,]
    if isinstance(e, sp.Sum):
        *inside, (index, *ends) = e.limits
        first, last = (value(end, at, data) for end in ends)
        body = sp.Sum(e.function, *inside) if inside else e.function
        steps = [(1, v) for v in range(first, last + 1)] + [(-1, v) for v in range(last + 1, first)]
        return sum(way * value(body, at | {index: v}, data) for way, v in steps)
    parts = [value(part, at, data) for part in e.args]
    join = {"Add": sum, "Terms": sum, "Mul": prod, "Factors": prod, "Pow": lambda p: p[0] ** p[1]}
    return (join | {"Abs": lambda p: abs(p[0])})[type(e).__name__](parts)


def points(each, at):
    if not each:
        yield at
        return
    index, first, last = each[-1]
    for v in range(value(first, at, {}), value(last, at, {}) + 1):
        yield from points(each[:-1], at | {index: v})


def shown_conditions(proof):
    """Whether some sizes and indices meet the ranges that the line puts after "with"."""
    found = re.findall(r"\$([^$]+) \\le (\w) \\le ([^$]+)\$", proof.covers.split("; given")[0])
    names = {s.name: s for s in (n, m, i, j, l)}
    limits = [[sp.sympify(part, names) for part in limit] for limit in found]
    return lambda at: all(value(x, at, {}) <= at[s] <= value(y, at, {}) for x, s, y in limits)


def limits_for(rng, family):
    if family != A:
        return [(i, *rng.choice(RANGES))]
    inner = rng.choice([(1, n), (1, n), (i + 1, n), (i, n), (1, i), (1, i - 1), (2, n)])
    return [(j, *inner), (i, *rng.choice([(1, n), (1, n), (2, n), (1, n - 1)]))]


def piece(rng, families, shape=lambda e: e, free=(l, l, n, 1)):
    """One entry of a family, or a sum of entries, perhaps with a shifted subscript."""
    family = rng.choice(families)
    is_summed = rng.random() < 0.7
    own = [i, j] if is_summed else [rng.choice(free), rng.choice(free)]
    own[0] += rng.choice([0, 0, 0, 0, 1, -1])
    entry = shape(A[tuple(own[:: rng.choice([1, 1, 1, -1])])] if family == A else family[own[0]])
    return sp.Sum(entry, *limits_for(rng, family)) if is_summed else entry


def verdict(check, *sides, **options):
    try:
        return "proved", check(*sides, **options)
    except FalseStatement as error:
        assert "has a fault" not in str(error)
        return "false", None
    except ValueError:
        return "refused", None


def substitution_trial(seed):
    rng = random.Random(seed)
    # In this order each value needs only those before it.
    rules = [(t, c[1] + 1, []), (b[i], rng.choice([c[i], t, i * c[i + 1]]), limits_for(rng, b))]
    rules += [(a[i], rng.choice([0, b[i], 2 * b[i + 1] + t]), limits_for(rng, a))]
    rules += [(A[i, j], rng.choice([0, a[i] * b[j], c[j]]), limits_for(rng, A))]
    for _, _, each in rules:  # widen some, or few statements would be true
        each[:] = [rng.choice([limit, (limit[0], 1, n + 2)]) for limit in each]
    shape = rng.choice([lambda e: e, lambda e: e**2])
    lhs = rhs = terms(*[piece(rng, [a, a, b, A], shape) for _ in range(rng.choice([1, 1, 2]))], t)
    used = []
    for variable, given, each in rules[::-1]:  # the right side pays no heed to any range
        uses = [e for e in rhs.atoms(sp.Indexed) if variable != t and e.base == variable.base]
        put = {e: sp.S(given).xreplace(dict(zip((i, j), e.indices, strict=False))) for e in uses}
        if uses or variable == t:
            used.insert(0, (variable, given, each))
            rhs = rhs.xreplace(put or {t: given})
    given = [relation(variable, "=", e, each=each) for variable, e, each in used]
    found, proof = verdict(prove, lhs, rhs, given=rng.sample(given, len(given)))
    assert verdict(prove, lhs, rhs, given=given)[0] == found, (seed, "the order matters")

    def holds(at):
        data = defaultdict(lambda: Fraction(rng.randint(-99, 99), 7))
        for variable, e, each in used:
            for p in points(each, at):
                subscripts = [p[s] for s in getattr(variable, "indices", ())]
                data[str(variable)[0], *subscripts] = value(e, p, data)
        return value(lhs, at, data) == value(rhs, at, data)

    if found == "proved":
        covered = list(filter(shown_conditions(proof), SIZES))
        assert covered and all(map(holds, covered)), (seed, lhs, rhs, proof)
    assert found != "false" or not all(map(holds, SIZES)), (seed, lhs, rhs, given)
    return found


def certificate_trial(seed):
    rng = random.Random(seed)
    families = rng.choice([[a], [a], [a, b], [A]])
    bounds = []
    for family in families + rng.choices(families, k=rng.choice([0, 1, 1])):
        sign = rng.choice([">=", ">=", ">=", ">", ">", "=", "<=", "<"])
        if family != A and rng.random() < 0.2:
            bounds.append((family[rng.choice([1, l, n])], sign, []))
        else:
            entry = A[i, j] if family == A else family[i + rng.choice([0, 0, 0, 1])]
            bounds.append((entry, sign, limits_for(rng, family)))
    given = [relation(e, sign, 0, each=each) for e, sign, each in bounds]
    order = [(rng.choice([l, m]), rng.choice(["<=", ">"]), n)] * (rng.random() < 0.2)
    given += [relation(*parts) for parts in order]
    each = [(l, *rng.choice(RANGES))] * (rng.random() < 0.4)
    each *= not any(e.has(l) for e, *_ in bounds + order)  # or there would be two things called l
    shape = rng.choice([lambda e: e] * 3 + [lambda e: e**2, lambda e: e**3])
    parts = [piece(rng, families, shape) for _ in range(rng.choice([1, 1, 2]))]
    e, sign = rng.choice([terms, factors])(*parts), rng.choice([">=", ">=", ">=", ">", "=", "<="])
    found, proof = verdict(certify, e, sign, 0, given=given, each=each)
    assert found != "false"
    if found == "proved":
        examples = 0
        for at in filter(shown_conditions(proof), SIZES + [s | {l: 0} for s in SIZES] * bool(each)):
            if each and "\\le l" not in proof.covers and at not in points(each, at):
                assert each[0][1] == 1 and each[0][2] in (n, m)  # only that goes without saying
                continue
            allowed = defaultdict(lambda: HALVES)
            for entry, its_sign, limits in bounds:
                for p in points(limits, at):
                    key = (entry.base.name, *[value(s, p, {}) for s in entry.indices])
                    allowed[key] = [v for v in allowed[key] if HOLDS[its_sign](v, 0)]
            if all(allowed.values()) and all(HOLDS[s](at[x], at[y]) for x, s, y in order):
                examples += 1
                data = defaultdict(lambda: rng.choice(HALVES))
                data |= {key: rng.choice(values) for key, values in allowed.items()}
                assert HOLDS[sign](value(e, at, data), 0), (seed, e, proof, at)
        assert examples, (seed, e, proof, "nothing meets its conditions")
    return found


def reindexing_trial(seed):
    """A sum against the same one counted differently, or against a near miss of that."""
    rng = random.Random(seed)
    family = rng.choice([a, a, A])
    *inner, (_, first, last) = limits = limits_for(rng, family)
    body = A[i, j] if family == A else a[i] * rng.choice([1, i, b[i + 1], a[i - 1], b[n + 1 - i]])
    lhs, shift, slip = sp.Sum(body, *limits), rng.choice([-2, -1, 1, 2]), rng.choice([0, 0, 1])
    body = sp.Sum(body, *inner) if inner else body
    h = sp.Symbol("h", integer=True)
    rhs = rng.choice(
        [
            sp.Sum(body.xreplace({i: h + shift}), (h, first - shift, last - shift + slip)),
            sp.Sum(body.xreplace({i: first + last + slip - h}), (h, first, last)),
            body.xreplace({i: first}) + sp.Sum(body, (i, first + 1 - slip, last)),
        ]
    )
    found, _ = verdict(prove, lhs, rhs)
    data = defaultdict(lambda: rng.randint(1, 10**6))
    holds = all(value(lhs, at, data) == value(rhs, at, data) for at in SIZES[::6])
    assert found != ("false" if holds else "proved"), (seed, lhs, rhs)
    assert not holds or verdict(refute, lhs, rhs)[0] == "refused", (seed, lhs, rhs)
    return found


DECLARED = {"real": lambda v: True, "integer": lambda v: abs(v - round(v)) < 1e-6}
DECLARED |= {"nonnegative": lambda v: v >= -1e-6, "nonpositive": lambda v: v <= 1e-6}
DECLARED |= {"positive": lambda v: v > 1e-6, "negative": lambda v: v < -1e-6}
DECLARED |= {"nonzero": lambda v: abs(v) > 1e-6}


def programme_trial(seed):
    """The answer is feasible, has the value that is reported, and beats a grid."""
    rng = random.Random(seed)
    declared, size = rng.choice(["real", "nonnegative", *DECLARED]), rng.choice([1, 2, 2])
    u, targets = sp.IndexedBase("u", **{declared: True}), rng.choices(range(-2, 3), k=size)
    cost = sp.Sum(rng.choice([(u[i] - b[i]) ** 2, abs(u[i] - b[i])]), (i, 1, n))
    cost += rng.choice([0, 1, 1, -1]) * (u[1] - u[n] + 1) ** 2
    rows = []
    for _ in range(rng.choice([0, 1, 1, 2])):
        each = [(i, *rng.choice([(1, n), (2, n), (1, n - 1)]))]
        e, each = rng.choice([(u[i], each), (u[i] ** 2, each), (sp.Sum(u[i], (i, 1, n)), [])])
        rows.append((e, rng.choice(list(HOLDS)), rng.randint(-1, 2), each))
    way, sense = rng.choice([(1, "minimise"), (-1, "maximise")])
    constraints = [relation(e, sign, bound, each=each) for e, sign, bound, each in rows]

    def judged(point):
        data = {("u", p): v for p, v in enumerate(point, 1)}
        data |= {("b", p): v for p, v in enumerate(targets, 1)}
        is_feasible = all(map(DECLARED[declared], point))
        for e, sign, bound, each in rows:
            gaps = [value(e, p, data) - bound for p in points(each, {n: size})]
            is_feasible &= all(HOLDS[sign](gap * (abs(gap) > 1e-6), 0) for gap in gaps)
        return is_feasible, value(cost, {n: size}, data)

    grid = map(judged, product([v / 2 for v in range(-6, 7)], repeat=size))
    rivals = [cost for is_feasible, cost in grid if is_feasible]
    try:
        best, at = Program("it", sense, way * cost, [u], constraints).solve({b: targets})
    except ValueError as error:
        assert not (rivals and "infeasible" in str(error)), seed
        return "refused"
    assert judged(at[u]) == (True, pytest.approx(way * best, abs=1e-5)), seed
    assert all(way * best <= rival + 1e-5 for rival in rivals), seed
    return "solved"


@pytest.mark.parametrize(
    ("trial", "count", "least"),
    [
        (substitution_trial, 50, {"proved": 5, "false": 5}),
        (certificate_trial, 150, {"proved": 20}),
        (reindexing_trial, 25, {"proved": 8, "false": 3}),
        (programme_trial, 60, {"solved": 15}),
    ],
)
def test_no_verdict_disagrees_with_brute_force(trial, count, least):
    assert Counter(map(trial, range(count))) >= Counter(least)  # refusing everything would not do
