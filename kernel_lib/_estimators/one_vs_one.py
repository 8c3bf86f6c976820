"""More than two classes: one machine for each pair of classes, and a vote."""

from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import astuple
from functools import lru_cache
from itertools import combinations
from typing import Any

import numpy as np

from kernel_lib._arrays import Array, Indices
from kernel_lib._estimators.expansion import Expansion
from kernel_lib._estimators.support_vectors import WHOLE_ROWS, Machine, Trainer, set_attributes
from kernel_lib.dual.certificate import Certificate
from kernel_lib.dual.gram import Gram, WholeGram
from kernel_lib.dual.problem import Problem

Record = tuple[Certificate, int]  # of one pair: its certificate and its steps


def one_vs_one(
    trainer: Trainer, dual: Callable[[Gram, Array, Array], Problem], q: int, C: Array
) -> tuple[Machine, list[Record]]:
    machines, supports = [], []
    for rows, sign, K in _pairs(trainer, q):
        if K is None:  # a class has no weight, so a constant in favour of the other costs nothing
            side = float(np.sign(sign.sum()))
            machines.append(Machine(rows[:0], sign[:0], side, Certificate(0.0, 0.0, 0.0), 0))
        else:
            machines.append(trainer.solve(dual(K, sign, C[rows])))
        supports.append(rows[machines[-1].support])
    # Every machine goes on the union of the support vectors, so that one block of K serves all.
    support = np.unique(np.concatenate(supports))
    beta = np.zeros((len(machines), len(support)))
    for row, rows, machine in zip(beta, supports, machines, strict=True):
        row[np.searchsorted(support, rows)] = machine.beta
    primals, duals, gaps = np.array([astuple(machine.certificate) for machine in machines]).T
    total = Certificate(float(primals.sum()), float(duals.sum()), float(gaps.max()))
    b, steps = np.array([machine.b for machine in machines]), sum(m.steps for m in machines)
    return Machine(support, beta, b, total, steps), [(m.certificate, m.steps) for m in machines]


def votes(f: Array, classes: int) -> Array:
    """Each class's votes, from each pair's f. Ties are broken by f itself."""
    first, second = np.eye(classes)[np.array(np.triu_indices(classes, 1))]
    won, lead = (f > 0) @ second + (f <= 0) @ first, f @ (second - first)
    return won + lead / (3 * (1 + np.abs(lead)))


def members(model: Any, f: Expansion, records: list[Record]) -> Iterator[tuple[Any, Expansion]]:
    """A copy of the model for each pair, with that pair's attributes, and its f."""
    pairs = combinations(range(len(model.classes_)), 2)
    for pair, beta, b, record in zip(pairs, model.dual_coef_, f.b, records, strict=True):
        member, kept, vectors = copy(model), beta != 0, model.support_vectors_
        own = f._replace(Z=np.asarray(f.Z)[kept], coef=beta[kept], b=b)
        found = Machine(model.support_[kept], beta[kept], b, *record)
        set_attributes(member, found, vectors[kept] if vectors.size else vectors, own)
        member.classes_ = model.classes_[list(pair)]
        yield member, own


def _pairs(trainer: Trainer, q: int) -> Iterator[tuple[Indices, Array, Gram | None]]:
    """For each pair of classes: its rows, their labels as ±1, and their Gram matrix."""
    labels = trainer.data.y
    classes = [np.flatnonzero(labels == c) for c in range(q)]
    points = [trainer.X[rows] for rows in classes]
    against = lru_cache(16)(lambda c: trainer.kernel.against(points[c], trainer.precise))
    within = lru_cache(16)(lambda c: against(c)(points[c]))  # shared between pairs
    scratch = np.empty(min(len(labels), WHOLE_ROWS) ** 2)  # each pair's K overwrites the last
    for a, b in combinations(range(q), 2):
        rows = np.concatenate([classes[a], classes[b]])
        sign = np.where(labels[rows] == b, 1.0, -1.0)
        if not (len(classes[a]) and len(classes[b])):
            yield rows, sign, None
        elif len(rows) > WHOLE_ROWS or trainer.K is not None or trainer.model.solver == "cvxpy":
            yield rows, sign, trainer.gram(rows)
        else:
            K, n = scratch[: len(rows) ** 2].reshape(len(rows), -1), len(classes[a])
            across = against(b)(points[a])
            K[:n, :n], K[:n, n:], K[n:, :n], K[n:, n:] = within(a), across, across.T, within(b)
            yield rows, sign, WholeGram(K)
