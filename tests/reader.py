"""Fixtures that open the built book in Chromium, from disk or from a server."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest

from book._tools.site import chromium, pdf

ON_DISK = f"{pdf.HTML.as_uri()}/"


@pytest.fixture(scope="session")
def browser():
    assert (pdf.HTML / "index.html").exists(), "run make book first"
    with chromium.launch() as browser:
        yield browser


@pytest.fixture(scope="session")
def visit(browser):
    """Open a built page once its maths is typeset, noting its requests and script errors."""

    def visit(name, width=1280, site=ON_DISK, query="", **options):
        page = browser.new_page(viewport={"width": width, "height": 800}, **options)
        page.requested, page.errors = [], []
        page.on("request", lambda request: page.requested.append(request.url))
        page.on("requestfailed", lambda request: page.errors.append(request.url))
        page.on("pageerror", lambda error: page.errors.append(str(error)))
        page.on("console", lambda line: line.type == "error" and page.errors.append(line.text))
        page.goto(f"{site}{name}.html{query and '?'}{query}", timeout=120_000)
        if options.get("java_script_enabled", True):
            page.evaluate("window.MathJax?.startup?.promise?.then(() => {})")
            page.add_style_tag(content="* { scroll-behavior: auto !important }")
        return page

    return visit


class PlainHost(SimpleHTTPRequestHandler):
    extensions_map = dict.fromkeys([".wasm", ".mjs"], "application/octet-stream")

    def do_GET(self):
        if urlsplit(self.path).path.endswith((".py", ".whl")):
            return self.send_error(403)
        super().do_GET()

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def site():
    """The book in a sub-folder, on a host that knows few types of file and refuses some."""
    handler = partial(PlainHost, directory=pdf.HTML.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/{pdf.HTML.name}/"
        server.shutdown()
