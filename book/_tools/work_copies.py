"""Keep a student's copies of the notebooks in work/. One that they have edited is never changed.

python -m book._tools.work_copies               make missing copies, and correct unedited ones
python -m book._tools.work_copies --corrected   also make corrected copies of edited ones
"""

import json
import sys
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from book._tools import carry_over, edition
from book._tools.notebooks import ROOT, read

# The fingerprints of the notebooks of releases whose copies had no stamp.
UNSTAMPED = json.loads((ROOT / "book/_tools/lab/unstamped.json").read_text("utf-8"))


def origin(copy: NotebookNode, name: str) -> list[str]:
    """The fingerprints of the cells that a copy began with, or else of the likeliest release."""
    if stamp := copy.metadata.get(edition.STAMP):
        if stamp["format"] != edition.FORMAT:
            raise ValueError("it was made by a later version of the book")
        return stamp["cells"].split()
    releases = [release.get(name, "").split() for release in UNSTAMPED.values()]
    return min(releases, key=lambda cells: len(set(cells) ^ set(edition.fingerprints(copy))))


def corrected_name(path: Path, number: int) -> Path:
    return path.with_stem(f"{path.stem}-corrected" + f"-{number}" * (number > 1))


def corrected_copies(path: Path) -> dict[int, Path]:
    near = path.parent.glob(f"{path.stem}-corrected*.ipynb")
    numbered = {int("".join(filter(str.isdecimal, p.stem[len(path.stem) :])) or 1): p for p in near}
    return {number: p for number, p in numbered.items() if p == corrected_name(path, number)}


def write(notebook: NotebookNode, path: Path) -> None:
    """Whole or not at all."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.draft")
    nbformat.write(notebook, draft)
    draft.replace(path)


def look_after(path: Path, page: str, correct: bool) -> str:
    """Bring one copy up to date as far as is safe, and return what the student should be told."""
    fresh = edition.notebook(page)
    if not path.exists():
        write(fresh, path)
        return ""
    # A student who has a corrected copy works there.
    earlier = corrected_copies(path)
    latest = earlier[max(earlier)] if earlier else path
    name = shown(latest)
    try:
        copy = read(latest)
        began_as = origin(copy, edition.file_name(page))
    except Exception as error:  # nbformat's errors have no common base
        return f"Kept {name}, which cannot be read: {error}. Rename it to get a fresh copy."
    if began_as == edition.fingerprints(fresh):
        return ""
    if began_as == edition.fingerprints(copy):
        write(fresh, latest)
        return f"Brought {name} up to date. You had not edited it."
    if not correct:
        return f"Kept your {name}, but the book has been corrected since. Run: make corrected"
    merged, left = carry_over.merge(copy, began_as, fresh)
    new = corrected_name(path, max(earlier, default=0) + 1)
    write(merged, new)
    said = f"Made {shown(new)}, with your answers. Go on there; {name} is as you left it."
    return "\n".join([said, *(f"  Not carried over, as the book changed it: {s}" for s in left)])


def shown(path: Path) -> Path:
    return path.relative_to(ROOT) if path.is_relative_to(ROOT) else path


def update(work: Path, correct: bool = False) -> None:
    news = [look_after(work / edition.file_name(page), page, correct) for page in edition.PAGES]
    print("\n".join(filter(None, news)) or "Your notebooks are up to date.")


if __name__ == "__main__":
    update(ROOT / "work", correct="--corrected" in sys.argv)
