"""The glossary's terms, their anchors, and the names by which a search finds them."""

import re
from dataclasses import dataclass
from typing import Any

from docutils import nodes

from book._tools.notebooks import file_of

PAGE = "book/appendix/glossary"


@dataclass(frozen=True)
class Term:
    term: str
    also: list[str]
    link: str  # to the passage that defines it

    @property
    def anchor(self) -> str:
        return nodes.make_id(self.term)


def definitions() -> list[Term]:
    found = re.findall(r"^(.+)\n: (.+)\]\((.+)\)\.$", file_of(PAGE).read_text("utf-8"), re.M)
    return [Term(term, re.findall(r"\*(.+?)\*", text), link) for term, text, link in found]


def for_search() -> dict[str, list[str]]:
    return {entry.anchor: [entry.term, *entry.also] for entry in definitions()}


def add_anchors(app: Any, doctree: nodes.document) -> None:
    if app.env.docname == PAGE:
        for term, entry in zip(doctree.findall(nodes.term), definitions(), strict=True):
            term["ids"].append(entry.anchor)
