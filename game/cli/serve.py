"""The default command: serve the site on loopback, and rebuild it on each request for the page."""

import errno
import socket
import sys
import threading
import webbrowser
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import PurePosixPath
from socketserver import ThreadingTCPServer

from game.cli.errors import CommandError, format_error
from game.site_builder.build import build_site
from game.site_builder.errors import BuildError

HOST = "127.0.0.1"
PLAIN_TEXT = "text/plain; charset=utf-8"
# `mimetypes` reads the Windows registry, which often maps .js to text/plain.
MEDIA_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".txt": PLAIN_TEXT,
    ".css": "text/css",
    ".js": "text/javascript",
    ".mjs": "text/javascript",
    ".wasm": "application/wasm",
    ".json": "application/json",
    ".svg": "image/svg+xml",
    ".zip": "application/zip",
    ".png": "image/png",
}


def get_media_type(name: str) -> str:
    return MEDIA_TYPES.get(PurePosixPath(name).suffix, "application/octet-stream")


class RequestHandler(BaseHTTPRequestHandler):
    """Answers GET and HEAD requests with the files of the built site."""

    server: "Server"

    def do_GET(self) -> None:
        name = self.path.partition("?")[0].removeprefix("/") or "index.html"
        try:
            content = self.server.read_file(name)
        except (CommandError, BuildError, OSError) as error:
            print(format_error(error), file=sys.stderr)
            return self.send_content(
                HTTPStatus.INTERNAL_SERVER_ERROR, PLAIN_TEXT, format_error(error).encode()
            )
        if content is None:
            return self.send_content(HTTPStatus.NOT_FOUND, PLAIN_TEXT, b"Not found.")
        self.send_content(HTTPStatus.OK, get_media_type(name), content)

    do_HEAD = do_GET

    def send_content(self, status: HTTPStatus, content_type: str, content: bytes) -> None:
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(content)))
        self.send_header("Cache-Control", "no-cache")
        self.send_header("X-Arcade-Source", "1")  # so that the service worker passes error responses through
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(content)

    def log_message(self, format: str, *args: object) -> None:
        """Suppress the request log."""


class Server(ThreadingTCPServer):
    """Holds the built site in memory, so no other file on disk can be requested."""

    daemon_threads = True
    request_queue_size = 64
    allow_reuse_address = sys.platform != "win32"  # there, it would let two servers share a port

    def __init__(self, port: int) -> None:
        self.files: dict[str, bytes] = {}
        super().__init__((HOST, port), RequestHandler)

    def read_file(self, name: str) -> bytes | None:
        if name == "index.html":
            self.files = self.files | build_site()  # another tab may still be loading the previous build
        return self.files.get(name)

    def handle_error(
        self, request: socket.socket | tuple[bytes, socket.socket], client_address: tuple[str, int]
    ) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # a reload aborts pending requests
            super().handle_error(request, client_address)


def serve_site(port: int, should_open_browser: bool) -> None:
    """Serve on `port`, or on any free port if it is 0, until Ctrl+C."""
    try:
        server = Server(port)
    except OSError as error:
        cause = "is in use" if error.errno == errno.EADDRINUSE else f"can't be opened ({error.strerror})"
        raise CommandError(f"Port {port} {cause}. Choose another with --port, or --port 0 for any free one.")
    with server:
        server.read_file("index.html")
        url = f"http://{HOST}:{server.server_address[1]}/"
        print(f"One-Night Arcade is at {url} (Ctrl+C stops it)", flush=True)
        if should_open_browser:  # in a thread, because some browsers only return when they are closed
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        try:
            server.serve_forever()
        except KeyboardInterrupt:
            print()
