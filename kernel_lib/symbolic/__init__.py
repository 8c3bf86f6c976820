"""Proofs and refutations, in the notation that the book prints.

``prove`` writes both sides of an identity in coordinates and reduces their difference to a
normal form, by laws that hold for sums of any length. ``refute`` reads the statement in the same
way, but then unrolls the sums and evaluates both sides exactly. ``certify`` proves an inequality
by an identity whose terms have evident signs. Every symbol stands for a real number.

.. data:: K

   Kᵢⱼ = k(xᵢ, xⱼ): ``K[i, j]`` is an entry of the Gram matrix of the points named x.

   The prover knows that it is symmetric, and an inner product of features. Import it: an
   ``IndexedBase("K")`` of your own prints alike, but stands for any table of numbers.

   >>> import sympy as sp
   >>> from kernel_lib.symbolic import K, inner, integers, phi, prove
   >>> x, (i, j) = sp.IndexedBase("x"), integers("i j")
   >>> prove(inner(phi(x[i]), phi(x[j])), K[j, i]).covers
   'for any kernel'
"""

from kernel_lib.symbolic._api import prove, refute
from kernel_lib.symbolic._certify import certify, together
from kernel_lib.symbolic._failures import FalseStatement, Undecided
from kernel_lib.symbolic._notation.matrices import array
from kernel_lib.symbolic._notation.relations import relation
from kernel_lib.symbolic._notation.vocabulary import (
    K,
    define,
    derivative,
    factors,
    inner,
    integers,
    k,
    norm2,
    phi,
    stack,
    terms,
    vector,
    vectors,
)
from kernel_lib.symbolic._print.display import show
from kernel_lib.symbolic._program import Program

__all__ = [
    "FalseStatement",
    "K",
    "Program",
    "Undecided",
    "array",
    "certify",
    "define",
    "derivative",
    "factors",
    "inner",
    "integers",
    "k",
    "norm2",
    "phi",
    "prove",
    "refute",
    "relation",
    "show",
    "stack",
    "terms",
    "together",
    "vector",
    "vectors",
]
