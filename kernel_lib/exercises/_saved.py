"""What the student's saved notebooks show as solved."""

import json
import re
from collections.abc import Iterator
from pathlib import Path


def notebooks() -> list[Path]:
    """Those in this folder or, within a copy of the book, in all of that copy."""
    here = Path.cwd()
    books = [folder for folder in (here, *here.parents[:2]) if (folder / "intro.ipynb").exists()]
    found = [*books[0].glob("*.ipynb"), *books[0].glob("[!.]*/*.ipynb")] if books else []
    return sorted({*found, *here.glob("*.ipynb")})


def solved(path: Path) -> Iterator[str]:
    cells = json.loads(path.read_bytes())["cells"]
    if cells and "".join(cells[0]["source"]).startswith("# Solution to Homework"):
        return  # its answers are correct, but are not the student's
    for cell in cells:
        for output in cell.get("outputs", []):
            shown = output.get("text") or output.get("data", {}).get("text/plain", "")
            yield from re.findall(r"^(\S+): correct\.", "".join(shown), re.M)
