"""Keep a student's working copy of each notebook in work/.

It makes missing copies, and renews unedited ones. With --corrected it also renews edited ones,
with the student's work in them.
"""

import dataclasses
import os
import re
import socket
import sys
from collections.abc import Iterator
from datetime import datetime
from functools import cached_property
from itertools import count
from pathlib import Path

import nbformat
from jupyter_server.serverapp import list_running_servers
from nbformat import NotebookNode

from book._tools.notebooks import ROOT, shown
from book._tools.students import carry_over, edition, notices, stamps
from book._tools.students.own_work import Copy

EARLIER = "earlier"  # its notebooks lie too deep for exercises.progress() to count them
UP_TO_DATE = "Your notebooks are up to date."


class Damaged(Exception):
    pass


class Folder:
    """One run over a student's folder."""

    def __init__(self, work: Path, correct: bool) -> None:
        self.work, self.correct = work, correct
        self.is_open = is_open_in_jupyter(work)
        self.unedited = 0  # how many were renewed that had no work in them
        self.behind = False  # whether any is left out of date
        self.failed = False  # or cannot be read
        self.kept_any = False

    @cached_property
    def dated(self) -> Path:
        now = f"{datetime.now():%Y-%m-%d-%H%M%S}"
        folders = (self.work / EARLIER / (now + f"-{n}" * (n > 1)) for n in count(1))
        folder = next(folder for folder in folders if not folder.exists())
        folder.mkdir(parents=True)
        return folder

    def look_after(self, page: str) -> Iterator[str]:
        """Bring one notebook up to date as far as is allowed, and say what happened."""
        name, fresh = edition.file_name(page), edition.notebook(page)
        path = self.work / name
        # Those put away count too: JupyterLab can save an old tab over the copy that took them in.
        days = sorted(self.work.glob(f"{EARLIER}/*"))
        put_away = [file for day in days for file in corrected_files(day / name)]
        files = [path] * path.exists() + corrected_files(path)
        copies = {}
        for file in put_away + files:
            try:
                copies[file] = load(file, name, fresh)
            except Damaged as error:
                if file in files:
                    self.failed = True
                    yield f"Left {shown(file)} as it is: {error}"
                if file == path:
                    return
        if path not in copies:  # a fresh start, which owes nothing to what was put away
            write(gathering(fresh, {contents(copies[f]) for f in put_away if f in copies}), path)
            copies[path] = load(path, name, fresh)
        plain = copies.pop(path)
        beside = [file for file in files if file in copies]
        gathered = plain.notebook.metadata.get(stamps.KEY, {}).get("gathered", [])
        done = {file for file in copies if file in put_away and contents(copies[file]) in gathered}
        taken_in = frozenset(cell for file in done for cell in copies[file].fingerprints)
        others = {contents(copy): copy for file, copy in copies.items() if file not in done}
        sources = [plain, *(dataclasses.replace(c, taken_in=taken_in) for c in others.values())]
        if not others and is_current(plain, fresh):
            self.flag(path, plain, out_of_date=False)
        elif self.is_open or (any(copy.is_edited for copy in sources) and not self.correct):
            self.behind = True
            for file in [path, *beside]:
                self.flag(file, copies.get(file, plain), out_of_date=True)
            lacking = ", ".join(copy.name for copy in sources[1:])
            also = f", and may lack your work in {lacking}" * bool(lacking)
            yield f"{shown(path)} is out of date{also}."
        else:
            yield from self.renew(path, beside, sources, gathering(fresh, {*gathered, *others}))

    def renew(
        self, path: Path, beside: list[Path], copies: list[Copy], fresh: NotebookNode
    ) -> Iterator[str]:
        """In an order that can be cut short anywhere, and finished by the next run."""
        merged = carry_over.merge(copies, fresh)
        for file in [path, *beside]:
            replace(self.dated / file.relative_to(self.work), file.read_bytes(), like=file)
            self.kept_any = True
        write(merged, path)
        for file in beside:
            file.unlink()
        if not any(copy.is_edited for copy in copies):
            self.unedited += 1
            return
        others = ", ".join(copy.name for copy in copies[1:])
        yield f"Renewed {shown(path)}, with your work{f' from {others} too' * bool(others)}."
        if marked := sum(map(notices.is_mark, merged.cells)):
            yield f'  Marked cells to look at: {marked}. Search the notebook for "{notices.MARK}".'

    def flag(self, path: Path, copy: Copy, out_of_date: bool) -> None:
        """Put the warning under the title, or take it away. Nothing else in the file changes."""
        cells = copy.notebook.cells
        if self.is_open or any(map(notices.is_out_of_date, cells)) == out_of_date:
            return
        cells = [cell for cell in cells if not notices.is_out_of_date(cell)]
        warning = notices.out_of_date()
        if any(cell.id == warning.id for cell in cells):  # they have typed into an earlier one
            warning.id += f"-{len(cells)}"
        cells[1:1] = [warning] * out_of_date
        copy.notebook.cells = cells
        write(copy.notebook, path, like=path)

    def strays(self) -> Iterator[str]:
        """The book's notebooks under other names, such as a duplicate or a page that has gone."""
        names = [self.work / edition.file_name(page) for page in edition.PAGES]
        ours = {file for path in names for file in [path, *corrected_files(path)]}
        for file in sorted({*self.work.glob("*.ipynb"), *self.work.glob("[!.]*/*.ipynb")} - ours):
            if file.is_file() and f'"{stamps.KEY}"'.encode() in file.read_bytes():
                yield f"{shown(file)} has no page of that name in the book, so it is not corrected."


def load(path: Path, name: str, fresh: NotebookNode) -> Copy:
    try:
        notebook = nbformat.read(path, as_version=4)
        for at, cell in enumerate(notebook.cells):  # some editors save in a format without ids
            cell.setdefault("id", f"{path.stem}-{at}")
        copy = Copy(path.name, notebook, stamps.origin(notebook, name, fresh), path.stat().st_mtime)
        contents(copy)  # fails here if a cell is malformed
    except stamps.LaterFormat:
        raise Damaged("a later version of the book made it. Update the book.") from None
    except Exception as error:  # nbformat's errors have no common base
        cause = str(error).partition("\n")[0][:100]
        raise Damaged(f"it cannot be read ({cause}). Rename it to get a fresh copy.") from error
    notebook.nbformat_minor = max(notebook.nbformat_minor, 5)
    return copy


def contents(copy: Copy) -> str:
    return stamps.digest(" ".join(copy.fingerprints), 16)


def gathering(notebook: NotebookNode, gathered: set[str]) -> NotebookNode:
    """Record the contents of the -corrected files that need not be taken in again."""
    if gathered:
        notebook.metadata[stamps.KEY]["gathered"] = sorted(gathered)
    return notebook


def is_current(copy: Copy, fresh: NotebookNode) -> bool:
    return [cell.record() for cell in copy.began_as] == fresh.metadata[stamps.KEY]["cells"]


def corrected_files(path: Path) -> list[Path]:
    """What version 0.5.0 wrote beside an edited copy."""
    near = path.parent.glob(f"{path.stem}-corrected*.ipynb")
    return sorted(file for file in near if re.search(r"-corrected(-\d+)?$", file.stem))


def is_open_in_jupyter(work: Path) -> bool:
    """JupyterLab does not notice when an open notebook is replaced, and would save over it."""
    for server in list_running_servers():
        if Path(server["root_dir"]).resolve().is_relative_to(work.resolve()):
            try:  # after a crash, its record can name a process that is another's by now
                socket.create_connection((server["hostname"], server["port"]), timeout=2).close()
            except OSError:
                continue
            return True
    return False


def write(notebook: NotebookNode, path: Path, like: Path | None = None) -> None:
    replace(path, f"{nbformat.writes(notebook)}\n".encode(), like)


def replace(path: Path, data: bytes, like: Path | None = None) -> None:
    """Whole or not at all, and with the time of another file if one is given."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.draft")
    with draft.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    if like:
        os.utime(draft, ns=(like.stat().st_atime_ns, like.stat().st_mtime_ns))
    draft.replace(path)


def update(work: Path, correct: bool = False) -> bool:
    """Print what the student must know, and return whether every working copy is up to date."""
    folder = Folder(work, correct)
    news = [line for page in edition.PAGES for line in folder.look_after(page)]
    if folder.behind and folder.is_open:
        news.append("JupyterLab is running. Save your notebooks, and choose File > Shut Down.")
    if folder.behind:
        news.append("To bring in the book's corrections, and keep all your work: make corrected")
    if folder.unedited:
        news.append(f"Notebooks renewed that you had not edited: {folder.unedited}.")
    if folder.kept_any:
        news.append(f"The copies as they stood are in {shown(folder.dated)}.")
    print("\n".join([*news, *folder.strays()]) or UP_TO_DATE)
    return not (folder.behind or folder.failed)


if __name__ == "__main__":
    correct = "--corrected" in sys.argv
    if not update(ROOT / "work", correct) and correct:
        sys.exit(1)
