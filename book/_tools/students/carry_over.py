"""Carry a student's work from their copies of a notebook into its new edition."""

import re
from collections import defaultdict
from copy import deepcopy
from itertools import groupby

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from book._tools.students import cell_code, notices, running_order, stamps
from book._tools.students.own_work import Copy, Edition, Work, edits
from book._tools.students.running_order import Placed

GO_ON = "raises-exception"  # with this tag, an error in a cell does not stop Run All Cells


def merge(copies: list[Copy], fresh: NotebookNode) -> NotebookNode:
    """The fresh notebook, with every line that the student wrote in any of the copies."""
    merged = deepcopy(fresh)
    book = Edition(merged)
    in_place, beside = _share_out([each for copy in copies for each in book.work_in(copy)], book)
    deleted = {at: old for copy in copies for at, old in book.deleted_in(copy).items()}
    earlier_ids = {cell.id for copy in copies for cell in copy.cells}
    own = [cell for placed in beside.values() for cell, _ in placed]
    cells = list(beside[-1])
    for at, cell in enumerate(book.cells):
        # Where a cell of theirs stands for the book's, they may not have seen what that says now.
        now, unseen = stamps.fingerprint(cell), False
        if at in in_place:
            cells.append(in_place[at])
            old = in_place[at][1].original
            unseen = bool(old and old.exercise and old.fingerprint != now)
        elif at in deleted and _is_replaced(cell, own):
            unseen = deleted[at].fingerprint != now
        elif _would_hide(cell, [above for above, work in cells if work and work.home is None]):
            unseen = True
        else:
            cells += [(cell, None), *beside[at]]
            continue
        if unseen or notices.books_version_id(cell) in earlier_ids:
            cells.append((notices.books_version(cell), None))
        cells += beside[at]
    merged.cells = _finished(running_order.arrange(cells), {cell.id for cell in book.cells})
    return merged


def _share_out(
    work: list[Work], book: Edition
) -> tuple[dict[int, tuple[NotebookNode, Work]], dict[int, list[Placed]]]:
    """The cells that take the place of one of the book's, and those that follow one."""
    in_place = {}
    beside: dict[int, list[Placed]] = defaultdict(list)
    groups = _versions(work)
    # The notes of an earlier renewal, which may hold lines that another file brings again.
    notes = [best for best, *_ in groups if not best.original and notices.is_mark(best.cell)]
    for versions in groups:
        best, first = versions[0], 1
        if not best.original:
            beside[best.after].append((deepcopy(best.cell), best))
        elif best.home is None and best.is_answer:
            beside[best.after].append((notices.code(notices.NO_EXERCISE, best.cell.source), best))
        elif best.home is not None and (cell := _in_place(best, book.cells[best.home])):
            in_place[best.home] = cell, best
        else:
            first = 0
        for rank in range(first, len(versions)):
            for at, cell in _set_beside(versions[rank], versions[:rank], notes, book):
                beside[at].append((cell, versions[rank]))
    return in_place, beside


def _versions(work: list[Work]) -> list[list[Work]]:
    """Group what is one cell in several copies, with the version to go on with first."""
    groups = [[each] for each in work if each.copy is work[0].copy]
    for copy, found in groupby(work[len(groups) :], key=lambda each: each.copy):
        more = list(found)
        for alike in _is_identical, _is_akin:
            for each in list(more):
                for group in groups:
                    if group[-1].copy is not copy and any(alike(each, other) for other in group):
                        group.append(each)
                        more.remove(each)
                        break
        groups += [[each] for each in more]
    return [sorted(group, key=lambda each: _merit(each, group), reverse=True) for group in groups]


def _is_identical(one: Work, other: Work) -> bool:
    if one.home is not None or other.home is not None:
        return one.home == other.home
    return stamps.fingerprint(one.cell) == stamps.fingerprint(other.cell)


def _is_akin(one: Work, other: Work) -> bool:
    if one.home is not None or other.home is not None:
        return False
    if one.cell.id == other.cell.id:
        return True
    if one.cell.cell_type != other.cell.cell_type:
        return False
    if cell_code.functions(one.cell) & cell_code.functions(other.cell):
        return True
    return 2 * len(one.lines & other.lines) > min(len(one.lines), len(other.lines))


def _merit(work: Work, versions: list[Work]) -> tuple[bool, bool, bool, float]:
    """A version that was found correct, or else the fuller, or else the one that appeared last.

    A file's time alone would mislead, since the latest file may have been made from a stale one.
    """
    same = [other for other in versions if other.lines == work.lines]
    outputs = [str(other.cell.get("outputs")) for other in same]
    return (
        stamps.fingerprint(work.cell) not in work.copy.taken_in,
        any(re.search(r"\w: correct\.", shown) for shown in outputs),
        not any(work.lines < other.lines for other in versions),
        min(other.copy.saved for other in same),
    )


def _in_place(work: Work, book: NotebookNode) -> NotebookNode | None:
    """The student's cell as it can stand for the book's, if it can."""
    assert work.original
    cell = deepcopy(work.cell)
    if not work.is_answer and work.original.fingerprint != stamps.fingerprint(book):
        if not (cell.cell_type == book.cell_type == "code" and (both := _both_edits(work, book))):
            return None
        cell.update(source=both, outputs=[], execution_count=None)
    cell.id = book.id
    cell.metadata["tags"] = list(book.metadata.get("tags", []))
    return cell


def _both_edits(work: Work, book: NotebookNode) -> str:
    """The book's code with the student's edits, unless the two have touched the same lines."""
    assert work.original
    base, mine = work.original.lines, stamps.lines(work.cell)
    books, merged = edits(base, stamps.line_prints(book)), stamps.lines(book)
    for old, new in reversed(edits(base, stamps.line_prints(work.cell))):
        written = mine[new.start : new.stop]
        # Next to an edit of the book's, an indented line may no longer be in its block.
        reach = "".join(written).startswith(" ")
        if any(old.start - reach < run.stop and run.start < old.stop + reach for run, _ in books):
            return ""
        shift = sum(len(now) - len(run) for run, now in books if run.stop <= old.start)
        merged[old.start + shift : old.stop + shift] = written
    both = "\n".join(merged)
    return both if cell_code.statements(new_code_cell(both)) else ""


def _set_beside(
    work: Work, better: list[Work], notes: list[Work], book: Edition
) -> list[tuple[int, NotebookNode]]:
    """Marked cells for the lines that have no other place, each with the cell that it follows."""
    kept = {line for other in better + notes if other.copy is not work.copy for line in other.lines}
    if work.lines <= kept:
        return []
    why = notices.REWRITTEN if work.home is not None else notices.REMOVED
    why = notices.OTHER_VERSION.format(work.copy.name) if better else why
    after = better[0].after if better and not work.original else work.after
    lines = stamps.lines(work.cell)
    if work.is_answer:
        return [(after, notices.quoted(why, "\n".join(lines), work.cell))]
    new = [at for at in work.theirs if lines[at].strip() not in kept]
    if work.cell.cell_type == "code":
        cells = [*book.cells, *(other.cell for other in better)]
        taken = {name for cell in cells for name in cell_code.binds(cell)}
        return [(after, cell) for cell in _code_beside(work.cell, set(new), taken, why)]
    made = []
    for at, run in groupby(new, key=lambda at: work.theirs[at] if work.original else after):
        numbers = list(run)
        text = "".join("\n" * (n - 1 not in numbers) + f"{lines[n]}\n" for n in numbers)
        if text.strip():
            made.append(
                (at, notices.quoted(why, re.sub(r"\n{3,}", "\n\n", text).strip("\n"), work.cell))
            )
    return made


def _code_beside(
    cell: NotebookNode, theirs: set[int], taken: set[str], why: str
) -> list[NotebookNode]:
    """Whole statements of theirs go on running, unless they would rebind a name that is taken."""
    lines, start = stamps.lines(cell), 0
    run: list[str] = []
    shown: list[str] = []
    for stop, group in groupby(cell_code.statements(cell), key=lambda each: each.lines.stop):
        statements = list(group)  # several, if parted by semicolons
        span, start = range(start, stop), stop  # with the comments above
        own = all(at in theirs or not lines[at].strip() for s in statements for at in s.lines)
        harmless = all(s.imports or not s.binds & taken for s in statements)
        if any(at in theirs and lines[at].strip() for at in span):
            (run if own and harmless else shown).extend(lines[at] for at in span)
    shown += [line for at, line in enumerate(lines) if at >= start and at in theirs]
    to_run, to_show = ("\n".join(part).strip("\n") for part in (run, shown))
    made = [notices.quoted(why, to_show, cell)] if to_show.strip() else []
    return made + [notices.code(why.replace("`", ""), to_run)] * bool(to_run)


def _is_replaced(deleted: NotebookNode, own: list[NotebookNode]) -> bool:
    """Whether the student defines for themselves what a cell that they deleted defined."""
    names = {name for s in cell_code.statements(deleted) if not s.imports for name in s.binds}
    theirs = {name for cell in own for name in cell_code.binds(cell)}
    is_stub = stamps.Original.of(deleted).exercise
    return bool(names & theirs) and (bool(is_stub) or cell_code.binds(deleted) <= theirs)


def _would_hide(stub: NotebookNode, above: list[NotebookNode]) -> bool:
    """Whether an unanswered stub would take the place of an answer in a cell above it."""
    exercise = stamps.Original.of(stub).exercise
    return bool(exercise) and any(
        cell_code.functions(stub) & cell_code.functions(cell)
        or (exercise in stamps.checked(cell) and _is_replaced(stub, [cell]))
        for cell in above
    )


def _finished(cells: list[Placed], book_ids: set[str]) -> list[NotebookNode]:
    ids = set(book_ids)
    for cell, work in cells:
        if not work:
            continue
        if cell.cell_type == "code":
            cell.metadata["tags"] = list(dict.fromkeys([*cell.metadata.get("tags", []), GO_ON]))
        if not (work.home is not None and cell.id in book_ids):
            while cell.id in ids:
                cell.id = stamps.digest(cell.id)
            ids.add(cell.id)
    return [cell for cell, _ in cells]
