"""Transforming the checkout's index.html into the built site's."""

import base64
import hashlib
import html
import json
import re
import tomllib
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from game.site_builder.bundler import ENTRY_BUNDLE_FILENAME, MOUNT_SCRIPT
from game.site_builder.errors import BuildError
from game.site_builder.online_servers import OnlineServers
from game.site_builder.paths import (
    INDEX_PAGE_PATH,
    NODE_MODULES_DIRECTORY,
    PACKAGE_DIRECTORY,
    PYSCRIPT_CONFIG_PATH,
    STATIC_DIRECTORY,
    get_relative_path,
)
from game.site_builder.source_files import list_source_files, read_source
from game.site_builder.text_transforms import minify_css, minify_script, replace_first

SOURCE_ARCHIVE_URL = "source.zip"
STYLESHEET_PATTERN = r'<link rel="stylesheet" href="([^"]+)">\s*'
SCRIPT_PATTERN = r'<script (?:defer )?src="([^"]+)"></script>\s*'
IMPORT_MAP_PATTERN = r'<script type="importmap">[^<]*</script>\s*'
ICON_PATTERN = r'<link rel="icon" href="([^"]+)"[^>]*>'
ONLINE_SERVERS_PATTERN = r'<meta name="online" [^>]*>'
PYSCRIPT_PATTERN = r'<script type="module" src="https:[^"]+"></script>'
CDN_URL_PATTERN = r"https://cdn\.jsdelivr\.net/npm/(?P<package>.+)@[^/]+/(?P<path>.+)"


class PageUrls(NamedTuple):
    """The URLs that the page refers to, relative to it."""

    pyscript: str
    micropython_loader: str
    micropython_wasm: str
    entry_bundle: str
    touch_icon: str
    lazy_assets: dict[str, str]  # by module name, or by path under static/


def read_index_page() -> str:
    return INDEX_PAGE_PATH.read_text("utf-8-sig")


def resolve_url(url: str) -> Path:
    """Return the file for `url` in index.html. A jsDelivr URL resolves to the locked package."""
    if match := re.fullmatch(CDN_URL_PATTERN, url):
        return NODE_MODULES_DIRECTORY / match["package"] / match["path"]
    return PACKAGE_DIRECTORY.parent / url


def list_linked_files(tag_pattern: str) -> list[Path]:
    """Return the file for each tag in index.html that matches `tag_pattern`."""
    paths = [resolve_url(url) for url in re.findall(tag_pattern, read_index_page())]
    source_paths = list_source_files()
    for path in paths:
        is_source = path.is_relative_to(PACKAGE_DIRECTORY) and not path.is_relative_to(NODE_MODULES_DIRECTORY)
        if is_source and path not in source_paths:
            raise BuildError(
                f"index.html links {get_relative_path(path)}, which is missing or ignored by git."
            )
    return paths


def list_inlined_files() -> list[Path]:
    return list_linked_files(STYLESHEET_PATTERN) + list_linked_files(SCRIPT_PATTERN)


def format_hash_source(inline_text: str) -> str:
    """Return the content security policy source expression that allows an inline script or style."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(inline_text.encode()).digest()).decode()}'"


def format_content_security_policy(script: str, style: str, servers: OnlineServers) -> str:
    frame_names = ("workshop/frame.js", "workshop/tournament_frame.js")  # their iframes inherit this policy
    frame_scripts = [read_source(STATIC_DIRECTORY / name) for name in frame_names]
    script_hashes = " ".join(map(format_hash_source, [script, *frame_scripts]))
    connect_directive = (
        f"connect-src 'self' {servers.peer_server.format_origin()}; " if servers.peer_server else ""
    )
    return (
        f"default-src 'self'; {connect_directive}"
        f"script-src 'self' 'wasm-unsafe-eval' {script_hashes}; "
        f"style-src 'self' {format_hash_source(style)}; style-src-attr 'unsafe-inline'; "
        "worker-src 'self' blob:; img-src 'self' data:; object-src 'none'; base-uri 'none'"
    )


def build_index_page(urls: PageUrls, servers: OnlineServers) -> str:
    """Return the page with its icon, styles and scripts inlined.

    All else that startup needs is preloaded, so startup takes two round trips.
    """
    style = minify_css("".join(map(read_source, list_linked_files(STYLESHEET_PATTERN))))
    script = minify_script("\n".join(map(read_source, list_linked_files(SCRIPT_PATTERN))))
    icon = quote(read_source(STATIC_DIRECTORY / "icon.svg"), safe=" /:=,")
    config = tomllib.loads(PYSCRIPT_CONFIG_PATH.read_text("utf-8-sig"))
    config.pop("sandbox", None)  # only the plain checkout reads it
    config["interpreter"] = f"./{urls.micropython_loader}"
    config["files"] = {f"./{urls.entry_bundle}": ENTRY_BUNDLE_FILENAME}
    policy = format_content_security_policy(script, style, servers)
    head = f"""<meta charset="utf-8">
  <meta http-equiv="Content-Security-Policy" content="{policy}">
  <meta name="bundles" content='{json.dumps(urls.lazy_assets)}'>
  <script type="module" src="{urls.pyscript}"></script>
  <link rel="modulepreload" href="{urls.micropython_loader}">
  <link rel="preload" href="{urls.micropython_wasm}" as="fetch" crossorigin>
  <link rel="preload" href="{urls.entry_bundle}" as="fetch" crossorigin>"""
    icon_links = f"""<link rel="icon" href="data:image/svg+xml,{icon}">
  <link rel="apple-touch-icon" href="{urls.touch_icon}">
  <link rel="manifest" href="manifest.json">"""

    page = re.sub(f"{STYLESHEET_PATTERN}|{SCRIPT_PATTERN}|{IMPORT_MAP_PATTERN}", "", read_index_page())
    page = replace_first(PYSCRIPT_PATTERN, f"<style>{style}</style>\n<script>{script}</script>", page)
    page = replace_first('<meta charset="utf-8">', head, page)
    page = replace_first(
        'name="source" content="[^"]*"', f'name="source" content="{SOURCE_ARCHIVE_URL}"', page
    )
    servers_tag = f'<meta name="online" content="{html.escape(servers.format_json())}">'
    page = replace_first(ONLINE_SERVERS_PATTERN, servers_tag, page)
    page = replace_first(ICON_PATTERN, icon_links, page)
    page = replace_first('config="pyscript.toml">', f"config='{json.dumps(config)}'>{MOUNT_SCRIPT}", page)
    if "<py-config" not in page:  # PyScript loads each plugin unless the Pyodide config also disables it
        plugins = json.dumps({"plugins": config["plugins"]})
        page = replace_first("</body>", f"<py-config hidden>{plugins}</py-config>\n</body>", page)
    return page
