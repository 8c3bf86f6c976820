"""Copy the notebooks to work/, where a student can change them. A copy is never overwritten."""

from pathlib import Path

from book._tools.notebooks import ROOT, notebooks

# The notebooks link to these pages.
PAGES = [ROOT / f"book/appendix/{name}.md" for name in ("notation", "references", "set-up")]


def sources() -> list[Path]:
    return [*notebooks(), *PAGES]


def copy_missing(work: Path) -> None:
    for source in sources():
        copy = work / source.relative_to(ROOT / "book")
        copy.parent.mkdir(parents=True, exist_ok=True)
        try:
            with copy.open("xb") as file:
                file.write(source.read_bytes())
        except FileExistsError:
            if copy.read_bytes() != source.read_bytes():
                print(f"Kept your {copy.relative_to(work.parent)}. Rename it to get a fresh copy.")


if __name__ == "__main__":
    copy_missing(ROOT / "work")
