"""What every exercise has, and the complaints that its judge can raise."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

NEAR = 0.05  # a miss by at most this share of the answer is a near one


class Wrong(Exception):
    """The answer is wrong; the message tells the student why."""

    heading = "wrong"


class Nearly(Wrong):
    heading = "nearly"


class Unreadable(Wrong):
    heading = "could not read that"


class Blank(Exception):
    """The answer is still ``...``."""


class Undecidable(Exception):
    """The answer was shown to be neither right nor wrong; the message says what to try."""


@contextmanager
def ours() -> Iterator[None]:
    """Around the book's own answers, whose failure must not pass for the student's."""
    try:
        yield
    except (Wrong, Blank) as complaint:
        raise RuntimeError("one of the book's own answers failed") from complaint


@contextmanager
def showing(reading: str) -> Iterator[None]:
    """End any complaint with how the answer was read."""
    try:
        yield
    except Wrong as wrong:
        raise type(wrong)(f"{wrong} {reading}".strip()) from None


@dataclass(frozen=True)
class Mistake:
    """A wrong answer that students give, and the reply to it.

    In a ``Numbers`` exercise, ``when`` widens it to every answer that meets the conditions.
    """

    answer: Any
    reply: str
    when: Sequence[Any] = ()


@dataclass
class Exercise:
    id: str
    _: KW_ONLY
    answer: Any
    hints: list[str] = field(default_factory=list)
    mistakes: list[Mistake] = field(default_factory=list)

    def hint(self, text: str) -> None:
        """Add a hint, which gives away a little more than the last."""
        self.hints.append(text)

    def mistake(self, answer: Any, reply: str, when: Sequence[Any] = ()) -> None:
        """Add a known mistake. An answer that matches several gets the reply of the first."""
        self.mistakes.append(Mistake(answer, reply, when))

    def judge(self, given: Any) -> str | None:
        """Raise ``Wrong``, or return an optional remark on a correct answer."""
        raise NotImplementedError


@dataclass(kw_only=True)
class Judged(Exercise):
    """``test`` checks the defining property: it raises ``Wrong``, or returns an optional remark."""

    test: Callable[[Any], str | None]

    def judge(self, given: Any) -> str | None:
        return self.test(given)
