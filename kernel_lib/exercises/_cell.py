"""A notebook shows only a cell's last value. This shows the verdicts that it would drop."""

import sys
from typing import Any

_unseen: dict[int, Any] = {}


def show_at_end(verdict: object) -> None:
    """Show the verdict when the running cell ends, unless it is ``seen`` before that."""
    ipython = sys.modules.get("IPython")
    if shell := ipython and ipython.get_ipython():
        _unseen[id(verdict)] = verdict
        shell.events.register("post_run_cell", _show_unseen)  # a second time does nothing


def seen(verdict: object) -> None:
    _unseen.pop(id(verdict), None)


def _show_unseen(result: object) -> None:
    from IPython.display import display

    display(*_unseen.values())
