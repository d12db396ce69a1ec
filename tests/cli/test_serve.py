"""Serving, as a real process: from a copy of the checkout, and from a wheel with no Node."""

import os
import re
import shutil
import socket
import subprocess
import sys
import threading
import webbrowser
import zipfile
from contextlib import closing, contextmanager
from http.client import HTTPConnection

import pytest

from game.cli import serve
from game.cli.main import main
from game.site_builder.build import build_site
from game.site_builder.compiler import find_mpy_cross
from game.site_builder.paths import PROJECT_DIRECTORY


@contextmanager
def run_server(*arguments, **options):
    """Start a server, and yield a function that returns the status, content type and body for a path."""
    command = [sys.executable, *arguments, "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options) as process:

        def fetch_path(path):
            with closing(HTTPConnection("127.0.0.1", port)) as connection:
                connection.request("GET", "/" + path)
                response = connection.getresponse()
                return response.status, response.headers["Content-Type"], response.read()

        try:
            port = int(re.search(r"http://127\.0\.0\.1:(\d+)/", process.stdout.readline())[1])
            yield fetch_path
        finally:
            process.kill()


def test_reload_serves_an_edit_or_its_syntax_error(checkout):
    module = checkout / "game/__init__.py"
    with run_server("-m", "game", cwd=checkout) as fetch_path:
        module.write_bytes("\ufeffWORD = 'héllo'\r\n".encode())  # as Notepad might save it
        url = re.search(r"assets/start-\w+\.txt", fetch_path("?again")[2].decode())[0]
        assert "héllo".encode() in fetch_path(url)[2]
        module.write_text("\nWORD = = 1\n")
        assert fetch_path("")[::2] == (500, b"game/__init__.py, line 2: invalid syntax")


def test_server_serves_only_the_site_with_correct_media_types():
    with run_server("-m", "game", cwd=PROJECT_DIRECTORY) as fetch_path:
        types = {name.rpartition(".")[2]: fetch_path(name)[1] for name in build_site()}
        assert (types["js"], types["wasm"]) == ("text/javascript", "application/wasm")
        assert "application/octet-stream" not in types.values()
        assert {fetch_path(path)[0] for path in ("pyproject.toml", "assets/../../LICENSE", "assets/")} == {
            404
        }


def test_wheel_serves_the_same_site_without_node(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path],
        cwd=PROJECT_DIRECTORY,
        check=True,
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "installed")
    assert "arcade = game.cli.main:main" in next(tmp_path.rglob("entry_points.txt")).read_text()
    environment = os.environ | {"PATH": "", "PYTHONPATH": str(tmp_path / "installed")}
    shutil.copytree(find_mpy_cross().parent, tmp_path / "installed/mpy_cross")  # its one dependency
    with run_server("-S", "-m", "game", cwd=tmp_path, env=environment) as fetch_path:
        for name, content in build_site().items():
            assert fetch_path(name)[2] == content, name


def test_browser_opens_the_printed_url(monkeypatch, capsys):
    opened_urls = []
    open_event = threading.Event()
    monkeypatch.setattr(webbrowser, "open", lambda url: (opened_urls.append(url), open_event.set()))
    monkeypatch.setattr(serve.Server, "serve_forever", lambda server: open_event.wait(20))
    assert main(["--port", "0"]) == 0
    assert opened_urls[0] in capsys.readouterr().out


def test_port_in_use_prints_one_error_line(capsys):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        assert main(["--port", str(port)]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert f"Port {port} is in use" in line


@pytest.mark.parametrize("port", ["65536", "-1", "http"])
def test_invalid_port_is_rejected(capsys, port):
    with pytest.raises(SystemExit):
        main(["--port", port])
    assert "from 0 to 65535" in capsys.readouterr().err
