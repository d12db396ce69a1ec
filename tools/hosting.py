"""A static file server on loopback that compresses like GitHub Pages, and a Chromium launcher."""

import gzip
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from playwright.sync_api import Browser, sync_playwright

from game.cli.serve import HOST, get_media_type
from tools.chromium import find_chromium

COMPRESSED_SUFFIXES = (".gz", ".zip", ".png")  # hosts don't gzip these again


class StaticRequestHandler(BaseHTTPRequestHandler):
    server: "StaticServer"
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        name = unquote(urlsplit(self.path).path)
        name = (name + self.server.index_filename if name.endswith("/") else name)[1:]
        body = self.server.get_body(name)
        if not isinstance(body, bytes):
            return self.send_error(body)
        self.server.responses.append((name, len(body)))
        self.send_response(200)
        self.send_header("Content-Type", get_media_type(name))
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Cache-Control", "max-age=600")  # as on GitHub Pages
        if self.server.is_cross_origin_isolated:
            self.send_header("Cross-Origin-Opener-Policy", "same-origin")
            self.send_header("Cross-Origin-Embedder-Policy", "require-corp")
        if not name.endswith(COMPRESSED_SUFFIXES):
            self.send_header("Content-Encoding", "gzip")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        """Suppress the request log."""


class StaticServer(ThreadingHTTPServer):
    """Serves `files`, which the caller may change, at `url`, and logs the path and size of each response.

    An integer in place of a file's content is the HTTP error status with which that file is answered.
    """

    request_queue_size = 64
    index_filename = "index.html"
    is_cross_origin_isolated = False  # isolation improves timer resolution from 100 µs to 5 µs

    def __init__(self, files: Mapping[str, bytes | int], address: str = HOST) -> None:
        super().__init__((address, 0), StaticRequestHandler)
        self.files = files
        self.url = f"http://{address}:{self.server_port}/"
        self.responses: list[tuple[str, int]] = []
        self.gzip_cache: dict[bytes, bytes] = {}  # filled by an untimed first visit

    def get_body(self, name: str) -> bytes | int:
        content = self.files.get(name)
        if content is None:
            return HTTPStatus.NOT_FOUND
        if not isinstance(content, bytes) or name.endswith(COMPRESSED_SUFFIXES):
            return content
        if content not in self.gzip_cache:
            self.gzip_cache[content] = gzip.compress(content, compresslevel=6)
        return self.gzip_cache[content]

    def handle_error(self, request: Any, client_address: Any) -> None:
        """Ignore the connections that a closing page resets."""


def read_directory(directory: Path, prefix: str = "") -> dict[str, bytes]:
    """Return the content of each file under `directory`, keyed by `prefix` and its relative path."""
    paths = [path for path in directory.rglob("*") if path.is_file()]
    return {prefix + path.relative_to(directory).as_posix(): path.read_bytes() for path in paths}


@contextmanager
def serve_files(files: Mapping[str, bytes | int] | Path, address: str = HOST) -> Iterator[StaticServer]:
    """Serve `files`, a mapping or a directory, on a free port of `address`."""
    with StaticServer(read_directory(files) if isinstance(files, Path) else files, address) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


@contextmanager
def launch_chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium())
