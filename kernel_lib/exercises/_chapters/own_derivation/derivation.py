"""Exercises that the prover judges: one side of an identity, or a certificate."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import sympy as sp

from kernel_lib.exercises._judges import typed
from kernel_lib.exercises._judges.exercise import Exercise, Undecidable, Unreadable, Wrong
from kernel_lib.exercises._judges.reading import brief, leaves
from kernel_lib.symbolic import FalseStatement, Undecided, certify, prove, terms
from kernel_lib.symbolic._notation import nodes
from kernel_lib.symbolic._notation.vocabulary import expression

# A verdict is plain text, and the prover writes TeX.
_PLAIN = {
    r"\\sum_\{\w+=1\}\^\{\w+\}": "Σ",
    r"\\t?frac\{(\w+)\}\{(\w+)\}": r"\1/\2",
    r"\\varphi": "φ",
    r"\\lambda": "λ",
    r"_\{(\w+)\}": r"[\1]",
    r"\\(left|right|[Bb]ig+[lr]?|,)|[\\${}]": "",
}
_UNDECIDED = "The prover could neither prove your answer nor refute it, so it may well be right."


def _plain(complaint: Exception) -> str:
    text = str(complaint)
    for tex, plain in _PLAIN.items():
        text = re.sub(tex, plain, text)
    return text


def _read(given: Any, statement: Any) -> list[Any]:
    """The student's expressions, with their symbols matched by name to the statement's."""
    ours = {s.name: s for s in nodes.free(statement)}
    found = []
    for entry in leaves(given):
        try:
            e = expression(entry)
        except ValueError:
            advice = "Hand in a SymPy expression, written with the names of this page"
            raise Unreadable(f"{advice}, and not {brief(entry)}.") from None
        meant = {s: typed.symbol_meant(s.name, list(ours)) for s in sorted(nodes.free(e), key=str)}
        if strangers := [s for s, name in meant.items() if not name]:
            s = strangers[0]
            remedy = f"Sum over it: ({s}, 1, n)." if s.is_integer else _names_of(statement)
            raise Wrong(f"Your answer depends on {s}, and the question does not. {remedy}")
        # A family named K gets the prover's own advice.
        if families := _families(e) - _families(statement) - {"K"}:
            raise Wrong(f"The question has no {min(families)}[…]. {_names_of(statement)}")
        found.append(e.xreplace({s: ours[name] for s, name in meant.items()}))
    return found


def _families(e: Any) -> set[str]:
    return {str(part.base) for part in nodes.walk(e) if isinstance(part, sp.Indexed)}


def _names_of(statement: Any) -> str:
    names = {s.name.replace("lambda", "lam") for s in nodes.free(statement)}
    names |= {f"{family}[…]" for family in _families(statement)}
    names |= {"K[…]" for e in nodes.walk(statement) if isinstance(e, nodes.KERNEL_NODES)}
    return f"The names that may be used are {', '.join(sorted(names))}."


def _differ(a: Any, b: Any) -> bool:
    """Whether there is a counterexample to a = b."""
    with suppress(ValueError):
        try:
            prove(terms(a, -b), 0)
        except FalseStatement:
            return True
    return False


def _counts_from_zero(e: Any) -> bool:
    limits = (limit for part in nodes.walk(e) for limit in nodes.limits_of(part))
    return any(first == 0 and not e.has(index + 1) for index, first, _ in limits)


def _hides_its_sign(term: Any) -> bool:
    """Whether a term is a negative one, or a difference that has not been factorised."""
    while isinstance(term, sp.Sum):
        term = term.function
    return any(part.as_coeff_Mul()[0] < 0 for part in sp.Add.make_args(term))


def _equal(a: Any, b: Any) -> bool:
    with suppress(ValueError):
        return bool(prove(terms(a, -b), 0))
    return False


@dataclass(kw_only=True)
class Derivation(Exercise):
    """An expression that equals ``lhs``, and has none of the notation that is ``worked_out``."""

    lhs: Any
    worked_out: tuple[type, ...]
    unfinished: str

    def judge(self, given: Any) -> None:
        rhs, *more = _read(given, self.lhs) or [None]
        if rhs is None or more:
            raise Unreadable("Hand in one expression: the right side.")
        if rhs.has(*self.worked_out):
            raise Wrong(self.unfinished)
        try:
            prove(self.lhs, rhs)
        except Undecided:
            raise Undecidable(
                f"{_UNDECIDED} Write each sum from 1 to n, with plain subscripts."
            ) from None
        except ValueError as complaint:
            if _counts_from_zero(rhs):
                reply = "Here indices run from 1 to n, and not from 0."
            elif isinstance(complaint, FalseStatement):
                reply = next((m.reply for m in self.mistakes if _equal(rhs, m.answer)), "")
            else:
                raise Unreadable(_plain(complaint)) from None
            raise Wrong(f"{reply} {_plain(complaint)}".strip()) from None


@dataclass(kw_only=True)
class Inequality(Exercise):
    """Terms that show larger ≥ smaller, under the hypotheses ``given``."""

    larger: Any
    smaller: Any
    given: Sequence[Any]

    def judge(self, given: Any) -> None:
        by = _read(given, sp.Tuple(self.larger, self.smaller))
        if not by:
            raise Unreadable("Hand in a list of one or more terms.")
        try:
            certify(self.larger, ">=", self.smaller, by=by, given=self.given)
        except ValueError as complaint:
            total = sp.Add(*by)
            if isinstance(complaint, Undecided) and not (
                _differ(total, self.larger - self.smaller) or any(map(_hides_its_sign, by))
            ):
                raise Undecidable(f"{_UNDECIDED} {_plain(complaint)}") from None
            replies = (m.reply for m in self.mistakes if _equal(total, sp.Add(*m.answer)))
            reply = next(replies, "") if isinstance(complaint, Undecided | FalseStatement) else ""
            raise Wrong(reply or _plain(complaint)) from None
