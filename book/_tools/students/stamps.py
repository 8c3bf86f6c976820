"""The stamp, by which a student's copy remembers the book's cells that it began with."""

import gzip
import hashlib
import json
import re
from dataclasses import dataclass
from functools import cache
from typing import Any

from nbformat import NotebookNode

from book._tools.notebooks import ROOT

KEY, FORMAT = "kernel_book", 2
# What format 2 would have recorded of the releases that had no stamp, or one of format 1.
RELEASES = ROOT / "book/_tools/students/lab/releases.json.gz"


class LaterFormat(ValueError):
    pass


def digest(text: str, digits: int = 8) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:digits]


def fingerprint(cell: NotebookNode) -> str:
    """Of what a student can type. Running a cell does not change it."""
    return digest(f"{cell.cell_type}\n{cell.source.strip()}", 10)


def lines(cell: NotebookNode) -> list[str]:
    return cell.source.strip("\n").split("\n")


def line_prints(cell: NotebookNode) -> list[str]:
    return [digest(line.rstrip()) for line in lines(cell)]


def checked(cell: NotebookNode) -> list[str]:
    """The exercises that a cell hands in."""
    calls = re.findall(r"""^[^#\n]*\bcheck\(\s*["']([\w-]+)""", cell.source, re.M)
    return [id.upper() for id in calls] if cell.cell_type == "code" else []


@dataclass(frozen=True)
class Original:
    """A cell as the book gave it."""

    id: str
    fingerprint: str
    tags: str
    exercise: str  # if it is an answer cell
    lines: tuple[str, ...]

    @classmethod
    def of(cls, cell: NotebookNode) -> "Original":
        tags = cell.metadata.get("tags", [])
        exercise = "".join(checked(cell)[:1]) * ("answer" in tags)
        return cls(cell.id, fingerprint(cell), ",".join(tags), exercise, tuple(line_prints(cell)))

    @classmethod
    def read(cls, record: str) -> "Original":
        id, fingerprint, tags, exercise, lines = record.split("|")
        return cls(id, fingerprint, tags, exercise, tuple(lines.split()))

    def record(self) -> str:
        return "|".join([self.id, self.fingerprint, self.tags, self.exercise, " ".join(self.lines)])


def stamp(notebook: NotebookNode) -> dict[str, Any]:
    return {"format": FORMAT, "cells": [Original.of(cell).record() for cell in notebook.cells]}


def origin(copy: NotebookNode, name: str, fresh: NotebookNode) -> list[Original]:
    """The cells that a copy began with. Without a stamp, those of the likeliest release."""
    found = copy.metadata.get(KEY, {"format": 0})
    if found["format"] > FORMAT:
        raise LaterFormat
    if found["format"] == FORMAT:
        return [Original.read(record) for record in found["cells"]]
    known = set(found["cells"].split() if found["format"] else map(fingerprint, copy.cells))
    editions = [*(release.get(name, []) for release in _releases()), fresh.metadata[KEY]["cells"]]
    nearest = min(
        ([Original.read(record) for record in records] for records in editions),
        key=lambda cells: len(known ^ {cell.fingerprint for cell in cells}),
    )
    if not found["format"]:
        return nearest
    # A copy made between two releases has some cells that only its own stamp vouches for.
    others = known - {cell.fingerprint for cell in nearest}
    vouched = {cell.id: Original.of(cell) for cell in copy.cells if fingerprint(cell) in others}
    return list(({cell.id: cell for cell in nearest} | vouched).values())


@cache
def _releases() -> list[dict[str, list[str]]]:
    return list(json.loads(gzip.decompress(RELEASES.read_bytes())).values())
