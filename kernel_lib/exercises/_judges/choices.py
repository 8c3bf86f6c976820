"""Exercises whose answer is one word from a list for each part.

book/_static/exercises/judge.js gives the same verdicts from ``table``.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from kernel_lib.exercises._judges.exercise import Blank, Exercise, Unreadable, Wrong
from kernel_lib.exercises._judges.reading import is_blank, leaves


@dataclass(kw_only=True)
class Choices(Exercise):
    """One of ``options`` for each of ``names``. In a mistake, None stands for any option."""

    names: Sequence[str]
    options: Sequence[str]
    synonyms: Mapping[str, str] = field(default_factory=dict)

    @property
    def table(self) -> dict[str, Any]:
        """The first rule that matches gives the reply. The right answer has none."""
        rules = [(self.answer, None), *((m.answer, m.reply) for m in self.mistakes)]
        rules += [
            ([None] * i + [option], f"Look again at entry {i + 1}.")
            for i, right in enumerate(self.answer)
            for option in self.options
            if option != right
        ]
        return {"names": list(self.names), "options": list(self.options), "rules": rules}

    def judge(self, given: Any) -> str | None:
        known = {option.lower(): option for option in self.options} | dict(self.synonyms)
        if isinstance(given, str):
            phrases = "|".join(sorted(known, key=len, reverse=True))
            given = re.findall(rf"\b(?:{phrases})\b|\w+", given.lower())
        entries = list(leaves(given))
        if any(map(is_blank, entries)):
            raise Blank
        words = [known.get(str(entry).strip(" .").lower()) for entry in entries]
        if len(words) != len(self.names) or None in words:
            size = len(self.names)
            raise Unreadable(f"Give a list of {size} words, each one of {list(self.options)}.")
        for pattern, reply in self.table["rules"]:
            if all(wanted in (None, word) for wanted, word in zip(pattern, words, strict=False)):
                if reply:
                    raise Wrong(reply)
                break
        return None
