"""The cells that make lab and make corrected add to a copy, to say what has happened to it."""

import re

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from book._tools.students import stamps

MARK = "After a correction"  # every mark begins so, for a student to search for
OUT_OF_DATE = "out-of-date"

REWRITTEN = "you wrote this in a cell that the book has rewritten"
REMOVED = "you wrote this in a cell that the book has removed or split"
OTHER_VERSION = "another version of yours, from `{}`"
NO_EXERCISE = "your answer to an exercise that is no longer in this notebook"


def quoted(why: str, text: str, theirs: NotebookNode) -> NotebookNode:
    """Some lines of a student's cell. From now on, this is a cell of their own."""
    if theirs.cell_type == "code":
        return _box(f"{why} (not run)", _listing(text))
    made = _box(why, text)
    if theirs.get("attachments"):  # pasted pictures
        made.attachments = theirs.attachments
    return made


def code(why: str, text: str) -> NotebookNode:
    return new_code_cell(f"# {MARK}: {why}.\n{text}")


def books_version(cell: NotebookNode) -> NotebookNode:
    why = "the book's version of a cell that you wrote your own way (not run)"
    return _ours(_box(why, _listing(cell.source)), books_version_id(cell))


def books_version_id(cell: NotebookNode) -> str:
    return f"book-{stamps.digest(cell.id)}"


def old_definitions(text: str) -> NotebookNode:
    made = code("your code below needs this, which the book no longer has above it", text)
    return _ours(made, f"old-{stamps.digest(text)}")


def out_of_date() -> NotebookNode:
    text = (
        "**This copy is out of date.** Save it, choose *File → Shut Down*, and run "
        "`make corrected` in the terminal. That brings in the book's corrections, and keeps all "
        "your work."
    )
    box = f":::{{admonition}} Out of date\n:class: danger\n\n{text}\n:::"
    return _ours(new_markdown_cell(box), OUT_OF_DATE)


def original(cell: NotebookNode) -> stamps.Original | None:
    """What a cell said when it was added, unless it was added as the student's."""
    record = cell.metadata.get(stamps.KEY)
    return stamps.Original.read(record) if record else None


def is_out_of_date(cell: NotebookNode) -> bool:
    made = original(cell)
    return bool(made and made.id == OUT_OF_DATE and made.fingerprint == stamps.fingerprint(cell))


def is_mark(cell: NotebookNode) -> bool:
    return MARK in cell.source.partition("\n")[0]


def _ours(cell: NotebookNode, id: str) -> NotebookNode:
    cell.id = id
    cell.metadata[stamps.KEY] = stamps.Original.of(cell).record()
    return cell


def _box(why: str, text: str) -> NotebookNode:
    fence = _fence(":", text)
    return new_markdown_cell(
        f"{fence}{{admonition}} {MARK}: {why}\n:class: attention\n\n{text}\n\n{fence}"
    )


def _listing(code: str) -> str:
    return f"{_fence('`', code)}python\n{code}\n{_fence('`', code)}"


def _fence(sign: str, text: str) -> str:
    """Longer than any in the text, so that the text cannot close it."""
    return sign * max([3, *(len(run) + 1 for run in re.findall(f"{sign}+", text))])
