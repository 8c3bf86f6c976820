"""Find and start the system's Chromium, for the PDF and the browser tests."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, sync_playwright

NAMES = ("chromium", "chromium-browser", "google-chrome")


def executable() -> str:
    names = [os.environ["CHROMIUM"]] if os.environ.get("CHROMIUM") else NAMES
    for name in names:
        if path := shutil.which(name):
            return path
    raise SystemExit(
        f"This needs Chromium, and found no {' or '.join(names)}.\n"
        "Install it (on Debian: sudo apt-get install chromium), or set CHROMIUM to the path of\n"
        "the Chromium or Chrome that you have."
    )


@contextmanager
def launch() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable())


if __name__ == "__main__":
    executable()
