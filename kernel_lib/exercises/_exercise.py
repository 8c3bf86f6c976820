"""What every exercise has, and how a student's values and functions are read safely."""

import numbers
import re
import traceback
import warnings
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np
import sympy as sp

from kernel_lib._arrays import Array


class Wrong(Exception):
    """The answer is wrong; the message tells the student why."""


class Blank(Exception):
    """The answer is still ``...``."""


@dataclass(frozen=True)
class Mistake:
    """A wrong answer that students give, and the reply to it.

    In a ``Numbers`` exercise, ``when`` widens it to every answer that meets the conditions.
    """

    answer: Any
    reply: str
    when: Sequence[Any] = ()


@dataclass(frozen=True, kw_only=True)
class Exercise:
    id: str
    answer: Any
    hints: Sequence[str]
    mistakes: Sequence[Mistake] = ()

    def judge(self, given: Any) -> str | None:
        """Raise ``Wrong``, or return an optional remark on a correct answer."""
        raise NotImplementedError


def require_attempt(answer: Any) -> None:
    if answer is ... or (isinstance(answer, str) and answer.strip() in ("", "...")):
        raise Blank
    if isinstance(answer, list | tuple) or (
        isinstance(answer, np.ndarray) and answer.dtype == object and answer.ndim
    ):
        for part in answer:
            require_attempt(part)


def leaves(answer: Any) -> Iterator[Any]:
    """The entries of nested lists, tuples, arrays and SymPy matrices, row by row."""
    if isinstance(answer, set | frozenset | dict):
        raise Wrong(f"Give a list or a tuple, in the order asked, not a {type(answer).__name__}.")
    if isinstance(answer, sp.Interval):
        answer = [answer.start, answer.end]
    elif hasattr(answer, "__array__"):
        answer = np.asarray(answer).tolist()
    if isinstance(answer, list | tuple | range | Iterator | sp.Tuple):
        for part in answer:
            yield from leaves(part)
    else:
        yield answer


def real(value: Any, subject: str) -> float:
    """One entry as a finite float. ``subject`` opens the complaint: "Your answer contains"."""
    require_attempt(value)
    if isinstance(value, sp.Expr) and value.free_symbols:
        raise Wrong(f"{subject} {value}, which still has a symbol in it. A number is needed.")
    if not isinstance(value, numbers.Number | sp.Expr):
        what = "a function" if callable(value) else brief(value)
        raise Wrong(f"{subject} {what}, which is not a number.")
    number = complex(value)  # type: ignore[arg-type]
    if not np.isfinite(number):
        kind = "NaN" if np.isnan(number) else "infinity"
        raise Wrong(f"{subject} {kind}. Look for a division by zero, an overflow or a bad root.")
    if number.imag:
        raise Wrong(f"{subject} complex values. Look for the root of a negative number.")
    return number.real


def run(function: Any, arguments: dict[str, Any]) -> Any:
    """What a student's function returns for copies of the arguments, given in order."""
    if not callable(function):
        raise Wrong(f"Hand in a function of ({', '.join(arguments)}) itself, without calling it.")
    try:
        with warnings.catch_warnings(action="ignore"):
            result = function(*deepcopy(list(arguments.values())))
            result = list(result) if isinstance(result, Iterator) else result
    except (Exception, SystemExit) as error:
        if "ellipsis" in str(error).lower() or isinstance(error, NotImplementedError):
            raise Blank from None  # a ... that is still in the middle of the stub
        frames = traceback.extract_tb(error.__traceback__)[1:]
        line = f" in `{frames[0].line}`" if frames and frames[0].line else ""
        cause = f"{type(error).__name__}{line}: {error}"
        raise Wrong(f"For {describe(arguments)} your function raised {cause}") from None
    require_attempt(result)
    if result is None:
        raise Wrong("Your function returned None. Is a return statement missing?")
    return result


def call(function: Any, arguments: dict[str, Any], shape: tuple[int, ...] | None = None) -> Array:
    """``run``, as finite real numbers of the given shape. A row or a column is a vector."""
    result = run(function, arguments)
    subject = f"For {describe(arguments)} your function returned"
    values = np.array([real(entry, subject) for entry in leaves(result)])
    try:
        found = np.shape(result)
    except ValueError:
        raise Wrong(f"{subject} parts of different shapes. Join them into one array.") from None
    if shape is None:
        return values.reshape(found)
    if [n for n in found if n != 1] != [n for n in shape if n != 1]:
        wanted = f"shape {shape}" if shape else "one number"
        raise Wrong(f"{subject} shape {found}, but {wanted} is needed.")
    return values.reshape(shape)


def describe(arguments: dict[str, Any]) -> str:
    return ", ".join(f"{name} = {brief(value)}" for name, value in arguments.items())


def brief(value: Any) -> str:
    """A value, short enough for a message."""
    if isinstance(value, np.ndarray | np.generic):
        if value.size > 24:
            return f"an array of shape {value.shape}"
        value = value.tolist()
    if isinstance(value, list):
        return f"[{', '.join(map(brief, value))}]"
    if isinstance(value, float):
        return f"{value:.6g}"
    return re.sub(r"<function (\S+) at 0x\w+>", r"\1", repr(value))[:200]
