"""How a student's values and functions are read safely."""

import math
import numbers
import re
import traceback
import warnings
from collections.abc import Iterator
from copy import deepcopy
from itertools import islice
from typing import Any

import numpy as np
import sympy as sp

from kernel_lib._arrays import Array
from kernel_lib.exercises._judges import spelling
from kernel_lib.exercises._judges.exercise import Blank, Unreadable, Wrong

_ENDLESS = 200_000  # far more values than any answer needs


def is_blank(answer: Any) -> bool:
    return answer is ... or (isinstance(answer, str) and bool(re.match(spelling.BLANK, answer)))


def require_attempt(answer: Any) -> None:
    if is_blank(answer):
        raise Blank
    if isinstance(answer, list | tuple) and any(
        isinstance(part, str) and not is_blank(part) for part in answer
    ):
        # Like a row of answer boxes, which is begun once any of them is filled.
        answer = [part for part in answer if not isinstance(part, str)]
    if isinstance(answer, list | tuple) or (
        isinstance(answer, np.ndarray) and answer.dtype == object and answer.ndim
    ):
        for part in answer:
            if not isinstance(part, float):
                require_attempt(part)


def leaves(answer: Any) -> Iterator[Any]:
    """The entries of nested lists, tuples, arrays and SymPy matrices, row by row."""
    if isinstance(answer, set | frozenset | dict):
        kind = type(answer).__name__
        raise Unreadable(f"Give a list or a tuple, in the order asked, not a {kind}.")
    if isinstance(answer, sp.Interval):
        answer = [answer.start, answer.end]
    elif isinstance(answer, range | Iterator):
        answer = _listed(answer)
    elif hasattr(answer, "__array__"):
        answer = np.asarray(answer).tolist()
    if isinstance(answer, list | tuple | sp.Tuple):
        for part in answer:
            yield from (part,) if isinstance(part, float) else leaves(part)
    else:
        yield answer


def _listed(values: Any) -> list[Any]:
    if len(found := list(islice(values, _ENDLESS))) == _ENDLESS:
        raise Wrong("Your answer yields values without end. Stop after the last one asked for.")
    return found


def real(value: Any, subject: str) -> float:
    """One entry as a finite float. ``subject`` opens the complaint: "Your answer contains"."""
    if isinstance(value, float) and math.isfinite(value):
        return float(value)
    require_attempt(value)
    if isinstance(value, sp.Expr) and value.free_symbols:
        names = " and ".join(sorted(map(str, value.free_symbols)))
        advice = f"Only numbers may be used, so put in the value of {names}."
        raise Wrong(f"{subject} {value}, which still has a symbol in it. {advice}")
    if not isinstance(value, numbers.Number | sp.Expr):
        what = "a function" if callable(value) else brief(value)
        raise Unreadable(f"{subject} {what}, which is not a number.")
    try:
        number = complex(value)  # type: ignore[arg-type]
    except OverflowError:
        number = math.inf
    if not np.isfinite(number):
        kind = "NaN" if np.isnan(number) else "infinity"
        raise Wrong(f"{subject} {kind}. Look for a division by zero, an overflow or a bad root.")
    if number.imag:
        raise Wrong(f"{subject} complex values. Look for the root of a negative number.")
    return number.real


def returned(function: Any, arguments: dict[str, Any]) -> Any:
    """What a student's function returns for copies of the arguments, given in order."""
    if not callable(function):
        names = ", ".join(arguments)
        raise Unreadable(f"Hand in a function of ({names}) itself, without calling it.")
    try:
        with warnings.catch_warnings(action="ignore"):
            result = function(*deepcopy(list(arguments.values())))
            result = _listed(result) if isinstance(result, Iterator) else result
    except (Wrong, ModuleNotFoundError):
        raise
    except (Exception, SystemExit) as error:
        if _is_unfinished(error):
            raise Blank from None  # a ... that is still in the middle of the stub
        frames = traceback.extract_tb(error.__traceback__)[1:]
        line = f" in `{frames[0].line}`" if frames and frames[0].line else ""
        cause = f"{type(error).__name__}{line}: {error}"
        if isinstance(error, NameError):
            cause += ". It may use its own arguments, math, np, sp and whatever you have defined."
        raise Wrong(f"For {describe(arguments)} your function raised {cause}") from error
    require_attempt(result)
    if result is None:
        raise Wrong("Your function returned None. Is a return statement missing?")
    return result


def _is_unfinished(error: BaseException) -> bool:
    *_, (frame, _) = traceback.walk_tb(error.__traceback__)
    if isinstance(error, NotImplementedError):  # a stub's, and not one of SymPy's own
        return not str(frame.f_globals.get("__name__")).startswith("sympy")
    # NumPy's complaint about a bad index speaks of an ellipsis too.
    return "ellipsis" in str(error).lower() and not isinstance(error, IndexError)


def call(function: Any, arguments: dict[str, Any], shape: tuple[int, ...] | None = None) -> Array:
    """``returned``, as finite real numbers of the given shape. A row or a column is a vector."""
    result = returned(function, arguments)
    subject = f"For {describe(arguments)} your function returned"
    values = np.array([real(entry, subject) for entry in leaves(result)])
    try:
        found = np.shape(result)
    except ValueError:
        raise Wrong(f"{subject} parts of different shapes. Join them into one array.") from None
    if math.prod(found) != len(values):
        raise Unreadable(f"{subject} generators inside a list. Make each of them a list.")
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
