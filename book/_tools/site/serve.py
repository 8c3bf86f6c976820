"""Serve the built book to this computer alone."""

import sys
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from book._tools.notebooks import ROOT


class Handler(SimpleHTTPRequestHandler):
    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")  # so that a new build shows at once
        super().end_headers()

    def log_message(self, format: str, *args: Any) -> None:
        pass


def serve(port: int) -> None:
    handler = partial(Handler, directory=ROOT / "_build/html")
    try:
        server = ThreadingHTTPServer(("127.0.0.1", port), handler)
    except OSError as error:
        raise SystemExit(
            f"Port {port} cannot be used: {error.strerror}. The book may be served already. If "
            f"not, try make serve PORT={port + 1}. A browser keeps each port's answers apart."
        ) from None
    print(f"Open http://127.0.0.1:{server.server_port}/ (Ctrl-C stops the server)", flush=True)
    with server, suppress(KeyboardInterrupt):
        server.serve_forever()


if __name__ == "__main__":
    serve(int(sys.argv[1]))
