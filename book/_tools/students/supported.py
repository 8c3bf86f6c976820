"""Refuse a Python for which the pinned packages have no wheels, before pip tries to build them."""

import sys

VERSIONS = ("3.11", "3.12", "3.13", "3.14")

if __name__ == "__main__":
    found = ".".join(map(str, sys.version_info[:2]))
    if found not in VERSIONS:
        sys.exit(
            f"This is Python {found}, and the book needs one of {', '.join(VERSIONS)}.\n"
            "Delete .venv if there is one, and name another, as in: make book PYTHON=python3.12"
        )
