"""Run by pack.js in Pyodide: repack the wheels with bytecode, which makes their import quicker."""

import importlib.util
import marshal
import re
import sys
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

HERE = Path("/here")
UNUSED = re.compile(r"(^|/)(tests|benchmarks|include)/|\.(pyi|a|pxd)$|_tests\.cpython|\.data/")
notices: list[str] = []  # pack.js reads these


def bytecode(source: bytes, path: str) -> bytes:
    """A .pyc file whose flags say that it need not be compared with a source."""
    header = importlib.util.MAGIC_NUMBER + (1).to_bytes(4, "little") + bytes(8)
    return header + marshal.dumps(compile(source, path, "exec", dont_inherit=True))


def repack(archives: list[Path], name: str) -> None:
    with ZipFile(HERE / "site" / name, "w", ZIP_DEFLATED) as packed:
        for archive in map(ZipFile, archives):
            for path in archive.namelist():
                content = archive.read(path)
                if ".dist-info/" in path and re.search("LICENSE|COPYING", path) and content:
                    notices.append(f"{path}\n\n{content.decode()}")
                elif path.endswith("/") or UNUSED.search(path):
                    continue
                elif path.endswith(".py"):
                    packed.writestr(f"{path}c", bytecode(content, path))
                else:
                    packed.writestr(path, content)


if sys.platform == "emscripten":
    wheels = sorted(HERE.glob("wheels/*.whl"))
    repack([HERE / "node_modules/pyodide/python_stdlib.zip"], "python_stdlib.zip")
    # Pure Python is imported straight from its zip. NumPy's compiled parts must be unpacked.
    repack([wheel for wheel in wheels if "none-any" in wheel.name], "sympy.zip")
    repack([wheel for wheel in wheels if "none-any" not in wheel.name], "numpy.zip")
