"""A cell that runs again need not prove the very same statement again. Proofs are the slow part."""

from dataclasses import fields, is_dataclass

import sympy as sp

from kernel_lib import symbolic


def start():
    for name in "prove", "certify", "refute":
        setattr(symbolic, name, recalling(getattr(symbolic, name)))
    symbolic.Program.solve = recalling(symbolic.Program.solve)


def recalling(check):
    known = {}

    def call(*args, **options):
        key = value_of([args, options])
        if key not in known:
            known[key] = check(*args, **options)
        return known[key]

    return call


def value_of(thing):
    """Equal only for things that are the same now, and that nothing can change later."""
    if isinstance(thing, sp.Basic | str | int | float | None):
        return type(thing), thing
    if isinstance(thing, sp.MatrixBase):
        return sp.ImmutableMatrix(thing)
    if isinstance(thing, dict):
        return dict, value_of(list(thing.items()))
    if isinstance(thing, list | tuple):
        return type(thing), *map(value_of, thing)
    if is_dataclass(thing):
        return type(thing), *(value_of(getattr(thing, field.name)) for field in fields(thing))
    return object()  # such as a function, which may read names that have changed
