"""Whether a small symmetric matrix of exact numbers is positive semidefinite."""

import sympy as sp

from kernel_lib.symbolic._notation.nodes import Expr


def is_semidefinite(matrix: Expr) -> bool:
    """To 50 digits of each diagonal entry, so that a large one cannot hide a negative one."""
    rows = (matrix + sp.diag(*matrix.diagonal()) / 10**50).evalf(60).tolist()
    while rows:  # Gaussian elimination
        (pivot, *top), *rest = rows
        if pivot < 0 or (not pivot and any(top)):
            return False
        rows = [
            [e - a * b / (pivot or 1) for e, b in zip(row, top, strict=True)] for a, *row in rest
        ]
    return True
