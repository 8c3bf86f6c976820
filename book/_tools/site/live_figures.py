"""Bundle the live figures with d3, and load them in the pages that have one."""

import os
import subprocess
from pathlib import Path
from typing import Any

from book._tools.answers import page_python
from book._tools.notebooks import ROOT

SOURCES = ROOT / "book/_live"
SCRIPT = "live.js"


def figure_names() -> list[str]:
    return sorted(path.stem for path in SOURCES.glob("figures/*.js"))


def bundle(app: Any) -> None:
    """One plain script, since a page opened from disk cannot load modules."""
    script = Path(app.outdir, "_static", SCRIPT)
    script.unlink(missing_ok=True)
    if not (fetched := page_python.fetch()):
        return
    names, modules = figure_names(), fetched / "node_modules"
    entry = "".join(f'import {name} from "./figures/{name}.js";' for name in names)
    entry += f'import {{ mountAll }} from "./frame/mount.js"; mountAll({{ {", ".join(names)} }});'
    banner = "--banner:js=// Holds parts of d3, whose licences are in python/LICENCES.txt."
    options = ["--bundle", "--minify", "--tsconfig-raw={}", banner, f"--outfile={script}"]
    subprocess.run(
        ["node", str(modules / "esbuild/bin/esbuild"), "--log-level=warning", *options],
        input=entry.encode(),
        cwd=SOURCES,
        env=os.environ | {"NODE_PATH": str(modules)},
        check=True,
    )


def load_where_used(app: Any, page: str, template: str, context: Any, doctree: Any) -> None:
    if '<figure class="live"' in context.get("body", "") and page_python.fetch():
        app.add_js_file(SCRIPT, loading_method="defer")
        app.add_css_file("live.css", priority=900)
