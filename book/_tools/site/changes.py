"""Give Sphinx each page as it is to be shown, and tell it which pages have changed.

Sphinx goes by the times of files. It would miss a new run of a notebook, or a new claim.
"""

import json
from hashlib import sha256
from pathlib import Path
from typing import Any

import nbformat

from book._tools.answers import progress
from book._tools.author import runs
from book._tools.notebooks import ROOT, file_of, notebooks, pages
from book._tools.site import ledger

_texts: dict[str, str] = {}


def leave_out_sources(app: Any, config: Any) -> None:
    config.exclude_patterns += [
        path.with_suffix(".md").relative_to(ROOT).as_posix() for path in notebooks()
    ]


def outdated(app: Any, *_: Any) -> list[str]:
    executed = {path: runs.executed(path) for path in notebooks()}
    for page in pages():
        path = file_of(page)
        text = nbformat.v4.writes(executed[path]) if path in executed else path.read_text("utf-8")
        _texts[page] = text
    _texts[ledger.PAGE] = ledger.filled_in(_texts[ledger.PAGE], executed.__getitem__)
    _texts[ledger.SUMMARY] = ledger.linked(_texts[ledger.SUMMARY])
    _texts[progress.PAGE] = progress.filled_in(_texts[progress.PAGE])
    built = json.loads(_record(app).read_text()) if _record(app).exists() else {}
    _record(app).write_text(json.dumps(dict(built.items() & _digests().items())))
    return [page for page, digest in _digests().items() if built.get(page) != digest]


def supply(app: Any, page: str, source: list[str]) -> None:
    source[0] = _texts[page]


def remember(app: Any, error: Exception | None) -> None:
    """Not after a warning, which must show again until it is mended."""
    if not (error or app.statuscode):
        _record(app).write_text(json.dumps(_digests()))


def _record(app: Any) -> Path:
    return Path(app.doctreedir, "pages.json")


def _digests() -> dict[str, str]:
    tools = b"".join(path.read_bytes() for path in sorted(ROOT.glob("book/_tools/**/*.py")))
    return {page: sha256(tools + text.encode()).hexdigest() for page, text in _texts.items()}
