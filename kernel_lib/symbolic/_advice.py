"""Advice for a statement that fails because a symbol only looks like the book's."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import sympy as sp

from kernel_lib.symbolic._notation import nodes
from kernel_lib.symbolic._notation.vocabulary import expression

# What a letter usually stands for, and how the prover's own is used.
_OURS = {
    "K": ("the Gram matrix", "K", "K[i, j]"),
    "k": ("a kernel", "k", "k(x, z)"),
    **dict.fromkeys(["phi", "varphi", "φ"], ("a feature map", "phi", "phi(x)")),
}


def advice(*sides: Any) -> str:
    """What the author may have meant, or nothing."""
    parts: list[Any] = []
    for side in sides:
        with suppress(ValueError):  # a matrix or a function of the sizes, which has no such letter
            parts += nodes.walk(expression(side))
    own = [e.base.name for e in parts if isinstance(e, sp.Indexed) and len(e.indices) == 2]
    own += [e.name for e in parts if isinstance(e, sp.core.function.AppliedUndef)]
    for name in own:
        if ours := _OURS.get(name.lstrip("\\")):
            meaning, imported, use = ours
            return (
                f"Your own {name} stands for any numbers at all. If you mean {meaning}, do not "
                f"declare it: import {imported} from kernel_lib.symbolic, and write {use}."
            )
    points = [p for e in parts if isinstance(e, nodes.Phi | nodes.KernelValue) for p in e.args]
    families = {nodes.name_of(p) for p in points if isinstance(p, sp.Indexed | nodes.Vector)}
    if families and "x" not in families and any(isinstance(e, nodes.Gram) for e in parts):
        return f"K[i, j] is k(x[i], x[j]), for points named x, and yours are named {min(families)}."
    return ""


@contextmanager
def advising(*sides: Any) -> Iterator[None]:
    """End any complaint about these sides with the advice."""
    try:
        yield
    except ValueError as complaint:
        if said := advice(*sides):
            complaint.args = (f"{complaint} {said}",)
        raise
