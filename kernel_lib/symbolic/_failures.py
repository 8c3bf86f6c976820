"""The two ways in which a well-formed statement can fail its check."""


class FalseStatement(ValueError):
    """lhs ≠ rhs. The message gives a witness, and the value of each side there.

    Examples
    --------
    >>> from kernel_lib.symbolic import FalseStatement, prove
    >>> try:
    ...     prove(18, 4)
    ... except FalseStatement as error:
    ...     print(error)
    The two sides differ: the left side is $18$ and the right $4$.
    """


class Undecided(ValueError):
    """Neither a proof nor a counterexample was found. The statement may be true or false.

    Examples
    --------
    >>> from kernel_lib.symbolic import Undecided, refute
    >>> try:
    ...     refute(4, 4)
    ... except Undecided as error:
    ...     print(error)
    No counterexample: the sides agree wherever they were tried.
    """
