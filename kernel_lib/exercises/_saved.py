"""What the student's saved notebooks show as solved."""

import json
import re
from pathlib import Path

_VERDICT = re.compile(r"([A-Z][A-Z0-9]*-[a-z][a-z0-9]*): ([a-z ]+)\.")


def saved_notebooks() -> list[Path]:
    """Those in this folder or, within a copy of the book, in all of that copy."""
    here = Path.cwd()
    books = [folder for folder in (here, *here.parents[:2]) if (folder / "intro.ipynb").exists()]
    found = [*books[0].glob("*.ipynb"), *books[0].glob("[!.]*/*.ipynb")] if books else []
    return sorted({*found, *here.glob("*.ipynb")})


def answers(path: Path) -> dict[str, bool]:
    """For each exercise that the notebook answers, whether the answer run last was correct."""
    cells = json.loads(path.read_bytes())["cells"]
    if cells and "".join(cells[0]["source"]).startswith("# Solution to Homework"):
        return {}  # its answers are correct, but are not the student's
    last = {}
    for cell in sorted(cells, key=lambda cell: cell.get("execution_count") or 0):
        for output in cell.get("outputs", []):
            shown = output.get("text") or output.get("data", {}).get("text/plain", "")
            for id, heading in _VERDICT.findall("".join(shown)):
                if heading != "not attempted":  # an untouched stub undoes no answer elsewhere
                    last[id] = heading == "correct"
    return last
