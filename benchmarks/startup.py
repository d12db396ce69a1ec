"""The cold start, beside bare PyScript pages.

Each visit has a new browser profile, so its cache is empty, and the pages take turns. The time runs
from the start of navigation until Python has set `body[data-state]`.
"""

import json
import re
import tomllib
from statistics import median
from typing import NamedTuple

from playwright.sync_api import Browser

from game.site_builder import dependencies, runtime_files
from game.site_builder.build import build_site
from game.site_builder.paths import PYSCRIPT_CONFIG_PATH
from tools.hosting import StaticServer, read_directory, serve_files
from tools.markdown_table import format_markdown_table

MICROPYTHON, PYODIDE = "One-line page on the same runtime files", "Bare PyScript page on Pyodide"
PAGES = {
    "The menu": "arcade/",
    "A link to Tetris Classic": "arcade/#tetris/classic",
    MICROPYTHON: "arcade/bare.html",
    "Bare PyScript page on MicroPython, as published": "mpy.html",
    PYODIDE: "py.html",
}
ROUND_COUNT = 3
THROTTLING_ORDER = (False, False, False, True)  # loopback starts vary more, so they get more samples
SLOW_NETWORK = {"offline": False, "latency": 100, "downloadThroughput": 9e6 / 8, "uploadThroughput": 9e6 / 8}
BARE_PAGE = """<!doctype html>
<meta charset="utf-8">
<link rel="icon" href="data:,">
<script type="module" src="pyscript/core.js"></script>
<body data-state="loading">
<script type="{script_type}" config='{config}'>import js; js.document.body.dataset.state = "ready"</script>
"""
PYSCRIPT_TAG = '<script type="module" src="pyscript/core.js"></script>'
RUNTIME_TAG_PATTERN = (
    r'<(?:script|link) [^>]*(?:src|href)="assets/(?:pyscript|micropython)-[^>]*>(?:</script>)?'
)
START_TIMER_SCRIPT = """window.started = new Promise((resolve) => new MutationObserver(() => {
  const state = document.body.dataset.state;
  if (state !== "loading") resolve([state, performance.now()]);
}).observe(document, { subtree: true, attributeFilter: ["data-state"] }));"""
# The page registers its service worker once it is playable. That download is no part of the start.
NO_SERVICE_WORKER_SCRIPT = "ServiceWorkerContainer.prototype.register = () => new Promise(() => {});"


class StartupRow(NamedTuple):
    page: str
    kilobytes: float  # gzipped, of 1,000 bytes
    loopback_ms: float
    loopback_ratio: float  # to the one-line page on the same runtime files
    slow_ms: float  # at 9 Mbit/s with 100 ms latency
    slow_ratio: float  # to the bare page on Pyodide


def collect_files() -> dict[str, bytes]:
    """Return the files of the built site, and of the bare pages with their runtimes."""
    dependencies.install_npm_packages(include_dev=True)
    served_files = {f"arcade/{name}": content for name, content in build_site().items()}
    served_files |= read_directory(runtime_files.PYSCRIPT_DIRECTORY, "pyscript/")
    served_files |= read_directory(runtime_files.MICROPYTHON_DIRECTORY, "mpy/")
    served_files |= read_directory(runtime_files.PYODIDE_DIRECTORY, "py/")
    for script_type, loader in [("mpy", "micropython.mjs"), ("py", "pyodide.mjs")]:
        config = json.dumps({"interpreter": f"./{script_type}/{loader}"})
        served_files[f"{script_type}.html"] = BARE_PAGE.format(
            script_type=script_type, config=config
        ).encode()
    # The like-for-like baseline loads the built site's own runtime files, with the same preloads and plugins.
    site_page = served_files["arcade/index.html"].decode()
    runtime_tags = re.findall(RUNTIME_TAG_PATTERN, site_page)
    loader_url = next(url for url in served_files if re.fullmatch(r"arcade/assets/micropython-\w+\.js", url))
    settings = tomllib.loads(PYSCRIPT_CONFIG_PATH.read_text("utf-8"))
    plugins = {"plugins": settings["plugins"]}
    config = json.dumps(plugins | {"interpreter": loader_url.replace("arcade/", "./")})
    page = BARE_PAGE.format(script_type="mpy", config=config).replace(PYSCRIPT_TAG, "\n".join(runtime_tags))
    served_files["arcade/bare.html"] = f"{page}<py-config hidden>{json.dumps(plugins)}</py-config>".encode()
    return served_files


def measure_cold_start(
    browser: Browser,
    server: StaticServer,
    path: str,
    is_throttled: bool = False,
    script: str = START_TIMER_SCRIPT,
) -> tuple[float, int]:
    """Return the duration in ms and the transferred bytes of one cold start, which `script` times."""
    with browser.new_context() as context:
        page = context.new_page()
        page.add_init_script(script + NO_SERVICE_WORKER_SCRIPT)
        if is_throttled:
            session = context.new_cdp_session(page)
            session.send("Network.enable")
            session.send("Network.emulateNetworkConditions", SLOW_NETWORK)
        page.wait_for_timeout(1000)  # until this tab has started, and the last has gone
        server.responses.clear()
        page.goto(server.url + path, wait_until="commit")
        state, ms = page.evaluate("Promise.race([started, new Promise((r) => setTimeout(r, 6e4, ['', 0]))])")
        if state not in ("menu", "ready"):
            raise RuntimeError(f"{path} did not start: {page.inner_text('body')}")
        return ms, sum(size for _, size in server.responses)


def measure_pages(browser: Browser) -> list[StartupRow]:
    """Return the medians for each of `PAGES`."""
    times: dict[tuple[str, bool], list[float]] = {
        (name, is_throttled): [] for is_throttled in (False, True) for name in PAGES
    }
    with serve_files(collect_files()) as server:
        sizes = {name: measure_cold_start(browser, server, path)[1] for name, path in PAGES.items()}
        for is_throttled in THROTTLING_ORDER * ROUND_COUNT:
            for name, path in PAGES.items():
                times[name, is_throttled].append(measure_cold_start(browser, server, path, is_throttled)[0])
    loopback_ms, throttled_ms = (
        {name: median(times[name, is_throttled]) for name in PAGES} for is_throttled in (False, True)
    )
    return [
        StartupRow(
            name,
            size / 1000,
            loopback_ms[name],
            loopback_ms[name] / loopback_ms[MICROPYTHON],
            throttled_ms[name],
            throttled_ms[name] / throttled_ms[PYODIDE],
        )
        for name, size in sizes.items()
    ]


def format_report(rows: list[StartupRow]) -> str:
    header = ["Cold start", "gzip KB", "loopback ms", "÷ one-line page", "9 Mbit/s, 100 ms", "÷ Pyodide"]
    formats = ["", ",.0f", ",.0f", ".2f", ",.0f", ".3f"]
    return format_markdown_table([header, *(list(map(format, row, formats)) for row in rows)])
