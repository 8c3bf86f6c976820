"""Tell a student's work from the book's in their copy, and find its place in a new edition."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from typing import Any

from nbformat import NotebookNode

from book._tools.students import cell_code, notices, stamps
from book._tools.students.stamps import Original


@dataclass(frozen=True, eq=False)
class Copy:
    name: str
    notebook: NotebookNode
    began_as: list[Original]
    saved: float  # the file's time
    taken_in: frozenset[str] = frozenset()  # cells that an earlier renewal has dealt with

    @cached_property
    def cells(self) -> list[NotebookNode]:
        """Empty cells do not count, since Shift-Enter on the last cell adds one."""
        return [
            c for c in self.notebook.cells if c.source.strip() and not notices.is_out_of_date(c)
        ]

    @cached_property
    def fingerprints(self) -> list[str]:
        return [stamps.fingerprint(cell) for cell in self.cells]

    @property
    def is_edited(self) -> bool:
        return self.fingerprints != [cell.fingerprint for cell in self.began_as]

    @cached_property
    def originals(self) -> dict[int, Original]:
        """By position. Pasting, splitting or joining gives a cell a new id."""
        found = _pair(
            [Original.of(cell) for cell in self.cells],
            self.began_as,
            [lambda cell: cell.id, lambda cell: cell.fingerprint, lambda cell: cell.exercise],
        )
        originals = {at: self.began_as[other] for at, other in found.items()}
        for at, cell in enumerate(self.cells):
            if added := notices.original(cell):
                originals[at] = added
        for stub in self.began_as:  # deleted, and answered in a cell of their own
            if stub.exercise and stub not in originals.values():
                own = [at for at in range(len(self.cells)) if at not in originals]
                checks = [at for at in own if stub.exercise in stamps.checked(self.cells[at])]
                originals |= dict.fromkeys(checks[-1:], stub)
        return originals


@dataclass(eq=False)
class Work:
    """A cell that a student has added or changed."""

    copy: Copy
    position: int
    original: Original | None  # if it began as a cell of the book
    home: int | None  # the cell of the new edition that stands for the original
    theirs: dict[int, int]  # for each line that they wrote, the new cell that it should follow
    after: int  # the same for the cell as a whole

    @property
    def cell(self) -> NotebookNode:
        return self.copy.cells[self.position]

    @property
    def is_answer(self) -> bool:
        return bool(self.original and self.original.exercise)

    @property
    def lines(self) -> set[str]:
        every = stamps.lines(self.cell)
        return {every[at].strip() for at in self.theirs} - {""}


class Edition:
    """A new edition of a notebook, in which to look for the cells and lines of an old one."""

    def __init__(self, notebook: NotebookNode) -> None:
        self.cells: list[NotebookNode] = notebook.cells
        self.originals = [Original.of(cell) for cell in self.cells]
        counts = Counter(line for cell in self.originals for line in cell.lines)
        self.lines = {
            line: at
            for at, cell in enumerate(self.originals)
            for line in cell.lines
            if counts[line] == 1 and self.cells[at].cell_type == "markdown"
        }

    def homes(self, copy: Copy) -> dict[Original, int]:
        keys: list[Callable[[Original], Any]] = [
            lambda cell: cell.exercise,
            lambda cell: not cell.exercise and (cell.id, cell.fingerprint),
            lambda cell: not cell.exercise and cell.fingerprint,
            lambda cell: not cell.exercise and cell.id,
        ]
        found = _pair(copy.began_as, self.originals, keys)
        return {copy.began_as[at]: home for at, home in found.items()}

    def deleted_in(self, copy: Copy) -> dict[int, Original]:
        present = set(copy.originals.values())
        return {home: old for old, home in self.homes(copy).items() if old not in present}

    def work_in(self, copy: Copy) -> list[Work]:
        homes, pieces = self.homes(copy), _pieces(copy)
        split = {original for original, _ in pieces.values()}
        found, after = [], -1
        for at, cell in enumerate(copy.cells):
            original = copy.originals.get(at)
            original, base = pieces.get(at, (original, original.lines if original else ()))
            home = homes.get(original) if original else None
            if home is not None:
                after = home
            elif original:
                after = max(after, 0)  # the title stays first
            else:
                after = self._past_definitions(cell, after, set(homes.values()))
            prints, theirs = stamps.line_prints(cell), {}
            written = _written(base, prints)
            for number, line in enumerate(prints):
                if number in written:
                    theirs[number] = after
                elif line in self.lines and self.lines[line] + 1 != home:  # or it is the heading
                    after = self.lines[line]
            if not original or original.fingerprint != copy.fingerprints[at]:
                found.append(
                    Work(copy, at, original, None if original in split else home, theirs, after)
                )
        return found

    def _past_definitions(self, cell: NotebookNode, after: int, old: set[int]) -> int:
        """Where the book has split a cell, code that followed it may need its later parts."""
        for at in range(after + 1, len(self.cells)):
            if at in old:
                break
            if cell_code.binds(self.cells[at]) & cell_code.needs(cell):
                after = at
        return after


def edits(base: Sequence[str], new: Sequence[str]) -> list[tuple[range, range]]:
    """Each run of the base's lines that was replaced, and the run that replaced it."""
    codes = SequenceMatcher(None, base, new, autojunk=False).get_opcodes()
    return [(range(i, j), range(k, l)) for kind, i, j, k, l in codes if kind != "equal"]


def _written(base: Sequence[str], new: Sequence[str]) -> set[int]:
    return {at for _, run in edits(base, new) for at in run}


def _pieces(copy: Copy) -> dict[int, tuple[Original, Sequence[str]]]:
    """The new cells that a student made by splitting the book's, and the lines they came from."""
    left = {old: set(stamps.line_prints(copy.cells[at])) for at, old in copy.originals.items()}
    lost = [
        (old, line)
        for old in copy.began_as
        for line in old.lines
        if not old.exercise and line not in left.get(old, ())
    ]
    base = [line for _, line in lost]
    pieces: dict[int, tuple[Original, Sequence[str]]] = {}
    for at, cell in enumerate(copy.cells):
        if at in copy.originals or notices.is_mark(cell):
            continue
        prints, sizes = stamps.line_prints(cell), [len(line) for line in stamps.lines(cell)]
        books = set(range(len(prints))) - _written(base, prints)
        if 2 * sum(sizes[number] for number in books) > sum(sizes):
            longest = prints[max(books, key=sizes.__getitem__)]
            pieces[at] = lost[base.index(longest)][0], base
    return pieces


def _pair(
    these: list[Original], those: list[Original], keys: list[Callable[[Original], Any]]
) -> dict[int, int]:
    """Pair off positions, by each key in turn."""
    pairs: dict[int, int] = {}
    for key in keys:
        taken = set(pairs.values())
        free = {key(cell): at for at, cell in reversed(list(enumerate(those))) if at not in taken}
        for at, cell in enumerate(these):
            if at not in pairs and key(cell) and key(cell) in free:
                pairs[at] = free.pop(key(cell))
    return pairs
