"""What a student is told about an answer."""

from dataclasses import dataclass, field
from html import escape
from traceback import TracebackException
from typing import Literal

from kernel_lib.exercises import _cell


@dataclass(frozen=True, repr=False)
class Verdict:
    """What ``check`` made of an answer.

    Attributes
    ----------
    id : str
        The exercise.
    status : str
        "correct", "wrong" or "not attempted". The last also covers an answer that could not be
        checked, through a missing module or a fault in the checker.
    message : str
        What is wrong, or a remark on a correct answer.
    heading : str
        What is shown before the message: the status, "nearly", "too slow", "could not read that"
        or "could not check that".
    """

    id: str
    status: Literal["correct", "wrong", "not attempted"]
    message: str
    heading: str = ""
    error: TracebackException | None = field(default=None, compare=False)  # the page prints it

    def __post_init__(self) -> None:
        object.__setattr__(self, "heading", self.heading or self.status)

    def __repr__(self) -> str:
        _cell.seen(self)
        return f"{self.id}: {self.heading}. {self.message}".strip()

    def __bool__(self) -> bool:
        _cell.seen(self)  # code that asks `if check(...)` has its own use for the verdict
        return self.status == "correct"

    def _repr_html_(self) -> str:
        colours = {"correct": "#009E73", "wrong": "#D55E00", "nearly": "#E69F00"}
        return (
            '<div class="kl-verdict" style="border-left:4px solid '
            f'{colours.get(self.heading, "#7a828c")};padding:.3em .7em">'
            f"<b>{self.id}: {self.heading}.</b> {escape(self.message)}</div>"
        )
