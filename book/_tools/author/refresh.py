"""Bring the stored notebooks, and the equations in the text, into step with the sources."""

import argparse
from pathlib import Path

from book._tools.author import equations, runs, sources
from book._tools.notebooks import code_of, file_of, notebooks, pages, shown


def refresh(paths: list[Path], store: bool) -> None:
    """Unless told to ``store``, keep the outputs of unchanged code, for nbval to compare."""
    for path in paths:
        if is_new_code := has_new_code(path):
            sources.format_code(path)
            sources.bring_into_step(path)
        time, tied, run = path.stat().st_mtime_ns, equations.tied_to(path), runs.executed(path)
        corrections = equations.corrected(tied, run.metadata.displays)
        if store or is_new_code:
            sources.store(sources.tidied(run, path), path, time)
        for source in {d.page.with_suffix(".md") for d in tied if d.tex in corrections}:
            source.write_text(equations.rewrite(source.read_text("utf-8"), corrections), "utf-8")
            print(f"Wrote equations into {shown(source)}")
        if corrections:
            sources.bring_into_step(path)


def has_new_code(path: Path) -> bool:
    return not all(cell.execution_count for cell in code_of(sources.bring_into_step(path)))


def page_named(name: str) -> str:
    """From its name, or the path of any of its files."""
    known = {Path(page).name: page for page in pages()}
    stem = Path(name.strip()).name.partition(".")[0].lower().replace("_", "-")
    if stem not in known:
        raise SystemExit(
            f"_toc.yml has no page '{stem}'. Name one, as in make page PAGE=svm:\n"
            + ", ".join(known)
        )
    return known[stem]


def behind(page: str) -> list[Path]:
    """The page's notebook or, if it has no code, those that its equations are written from."""
    if (path := file_of(page)).suffix == ".ipynb":
        return [path]
    named = {display.tie[1] for display in equations.displays(path) if display.tie}
    return [notebook for notebook in notebooks() if notebook.stem in named]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", nargs="*", type=page_named, help="by default, all")
    parser.add_argument("--afresh", action="store_true", help="use no earlier run")
    parser.add_argument("--store", action="store_true", help="store outputs of unchanged code too")
    given = parser.parse_args()
    chosen = [path for page in given.pages for path in behind(page)] if given.pages else notebooks()
    for path in chosen * given.afresh:
        runs.forget(path)
    refresh(chosen, given.store)
    # Some checks of a page read all the notebooks, so none may be left behind its source.
    refresh([path for path in notebooks() if path not in chosen and has_new_code(path)], False)
