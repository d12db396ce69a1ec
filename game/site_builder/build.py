"""Assembling the self-contained site: the page, its bytecode, the runtimes and the service worker."""

import hashlib
import json
from pathlib import Path
from typing import NamedTuple

from game.site_builder import runtime_files
from game.site_builder.archives import build_module_zip, build_zip, read_package_files
from game.site_builder.bundler import (
    ENTRY_BUNDLE_FILENAME,
    ENTRY_MODULE,
    MOUNT_SCRIPT,
    build_bundles,
)
from game.site_builder.dependencies import install_npm_packages
from game.site_builder.errors import BuildError
from game.site_builder.index_page import SOURCE_ARCHIVE_URL, PageUrls, build_index_page, list_inlined_files
from game.site_builder.licenses import format_licenses
from game.site_builder.manifest import Interpreter, get_interpreters, list_modules
from game.site_builder.online_servers import DEFAULT_SERVERS, OnlineServers
from game.site_builder.output_directory import write_output_directory
from game.site_builder.paths import (
    IS_WHEEL,
    PACKAGE_DIRECTORY,
    PROJECT_DIRECTORY,
    STATIC_DIRECTORY,
)
from game.site_builder.pyflakes_files import list_pyflakes_modules
from game.site_builder.runtime_patches import patch_loader
from game.site_builder.script_bundler import get_script_bundles
from game.site_builder.source_files import list_source_files, read_source
from game.site_builder.text_transforms import minify_css, replace_first
from game.site_builder.web_app_manifest import ICON_SIZES, format_web_app_manifest

SiteFiles = dict[str, bytes]  # content by URL, relative to the page

ASSET_PREFIX = "assets/"  # the service worker caches these on the first visit
WORKSHOP_PREFIX = "workshop/"  # and these once the workshop has been opened
WORKSHOP_MODULE = "game.web.screens.workshop"
TOURNAMENT_MODULE = "game.web.screens.tournament"
SANDBOX_SCRIPT_NAMES = (
    "frame.js",
    "pyodide_loader.js",
    "sandbox_worker.js",
    "tournament_frame.js",
    "tournament_worker.js",
)
TOURNAMENT_SCRIPT_NAME = "workshop/tournament.js"
PYFLAKES_ASSET_NAME = WORKSHOP_PREFIX + "pyflakes.zip"
SOURCE_ARCHIVE_SUFFIXES = (".py", ".css", ".js", ".svg")


class MicroPythonUrls(NamedTuple):
    loader: str
    wasm: str


def compute_hash(*contents: bytes) -> str:
    return hashlib.sha256(b"".join(contents)).hexdigest()[:12]


def add_hashed_file(files: SiteFiles, name: str, content: bytes, content_hash: str = "") -> str:
    """Add `content` to `files` with a hash inserted into `name`, and return its URL.

    The URL is under `ASSET_PREFIX`, unless `name` starts with `WORKSHOP_PREFIX`.
    """
    prefix = "" if name.startswith(WORKSHOP_PREFIX) else ASSET_PREFIX
    url = prefix + name.replace(".", f"-{content_hash or compute_hash(content)}.", 1)
    files[url] = content
    return url


def inject_build_config(script_name: str, config: object) -> bytes:
    """Return the script `script_name`, a path under static/, with `config` as its `BUILD` constant."""
    script = read_source(STATIC_DIRECTORY / script_name)
    declaration = f"const BUILD = {json.dumps(config)};"
    return replace_first("const BUILD = .*", declaration, script, script_name).encode()


def add_web_app_manifests(files: SiteFiles) -> str:
    """Add the manifests and their icons, and return the URL of the smallest icon."""
    icon_urls = {}
    for size in ICON_SIZES:
        icon_path = STATIC_DIRECTORY / f"icon{size}.png"
        icon_urls[size] = add_hashed_file(files, icon_path.name, icon_path.read_bytes())
    # boot.js selects the one whose start URL is the page's.
    files["manifest.json"] = format_web_app_manifest("./", icon_urls).encode()
    files["manifest-index.json"] = format_web_app_manifest("./index.html", icon_urls).encode()
    return icon_urls[min(ICON_SIZES)]


def add_micropython(files: SiteFiles) -> MicroPythonUrls:
    loader = patch_loader(runtime_files.MICROPYTHON_LOADER_PATH.read_bytes())
    wasm = runtime_files.MICROPYTHON_WASM_PATH.read_bytes()
    shared_hash = compute_hash(loader, wasm)  # PyScript derives the second URL from the first
    return MicroPythonUrls(
        add_hashed_file(files, "micropython.js", loader, shared_hash),  # some hosts have no type for .mjs
        add_hashed_file(files, "micropython.wasm", wasm, shared_hash),
    )


def add_bundles(files: SiteFiles) -> dict[str, str]:
    """Add the bytecode bundles, and return their URLs by module name."""
    fixed_names = {
        ENTRY_MODULE: ENTRY_BUNDLE_FILENAME,
        WORKSHOP_MODULE: WORKSHOP_PREFIX + "screen.txt",
        TOURNAMENT_MODULE: WORKSHOP_PREFIX + "tournament.txt",
    }
    bundles = build_bundles()
    # Keyed by content, so that modules that share a bundle share its URL.
    names = {
        bundle: fixed_names.get(module_name) or module_name.removeprefix("game.").replace(".", "-") + ".txt"
        for module_name, bundle in bundles.items()
    }
    return {
        module_name: add_hashed_file(files, names[bundle], bundle) for module_name, bundle in bundles.items()
    }


def add_worker(files: SiteFiles, loader_url: str, entry_bundle_url: str, bundle_urls: dict[str, str]) -> str:
    """Add the script of the bots' worker, and return its URL."""
    config = {
        "interpreter": loader_url,
        "files": [[entry_bundle_url, ENTRY_BUNDLE_FILENAME]],
        "unpack": MOUNT_SCRIPT,
        "bundles": {
            name: url for name, url in bundle_urls.items() if Interpreter.WORKER in get_interpreters(name)
        },
    }
    return add_hashed_file(files, "worker.js", inject_build_config("worker.js", config))


def add_sandbox(files: SiteFiles) -> str:
    """Add the sandbox's script and the files that it downloads, and return the script's URL."""
    contents = {path.name: path.read_bytes() for path in runtime_files.PYODIDE_PATHS}
    for name in SANDBOX_SCRIPT_NAMES:
        contents[name] = read_source(STATIC_DIRECTORY / "workshop" / name).encode()
    contents["game.zip"] = build_module_zip(list_modules(Interpreter.SANDBOX).values())
    urls = {
        name: add_hashed_file(files, WORKSHOP_PREFIX + name, content) for name, content in contents.items()
    }
    return add_hashed_file(files, "workshop/sandbox.js", inject_build_config("workshop/sandbox.js", urls))


def add_script_bundles(files: SiteFiles) -> dict[str, str]:
    """Add the scripts that import npm packages, and return their URLs by path under static/."""
    return {name: add_hashed_file(files, name, bundle) for name, bundle in get_script_bundles().items()}


def add_lazy_stylesheets(files: SiteFiles) -> dict[str, str]:
    """Add the stylesheets that index.html doesn't link, and return their URLs by path under static/."""
    inlined_paths = list_inlined_files()
    urls = {}
    for path in list_source_files():
        if path.suffix == ".css" and path.is_relative_to(STATIC_DIRECTORY) and path not in inlined_paths:
            name = path.relative_to(STATIC_DIRECTORY).as_posix()
            urls[name] = add_hashed_file(files, name, minify_css(read_source(path)).encode())
    return urls


def add_service_worker(files: SiteFiles, page: str) -> None:
    """Add `page`, marked with the build's version, and the service worker that caches it and `files`."""
    version = compute_hash(page.encode(), read_source(STATIC_DIRECTORY / "sw.js").encode(), *files.values())
    workshop_urls = sorted(url for url in files if url.startswith(WORKSHOP_PREFIX))
    config = {
        "version": version,
        "files": sorted(files.keys() - workshop_urls),
        "workshop": workshop_urls,
        "hashes": {url: compute_hash(files[url]) for url in sorted(files)},
    }
    # The page is written after its assets, so a directory that is being served stays consistent.
    version_tag = f'<meta name="build" content="{version}">'
    files["index.html"] = replace_first("</head>", f"{version_tag}\n</head>", page).encode()
    files["sw.js"] = inject_build_config("sw.js", config)


def build_site(servers: OnlineServers = DEFAULT_SERVERS) -> SiteFiles:
    """Return the site's files. The same sources and Python version always give the same bytes."""
    if not IS_WHEEL:
        install_npm_packages()
    files = {"licences.txt": format_licenses().encode()}
    loader_url, wasm_url = add_micropython(files)
    bundle_urls = add_bundles(files)
    entry_bundle_url = bundle_urls.pop(ENTRY_MODULE)
    script_urls = {
        "worker.js": add_worker(files, loader_url, entry_bundle_url, bundle_urls),
        "workshop/sandbox.js": add_sandbox(files),
        TOURNAMENT_SCRIPT_NAME: add_hashed_file(
            files, TOURNAMENT_SCRIPT_NAME, read_source(STATIC_DIRECTORY / TOURNAMENT_SCRIPT_NAME).encode()
        ),
        PYFLAKES_ASSET_NAME: add_hashed_file(
            files,
            PYFLAKES_ASSET_NAME,
            build_zip({name: path.read_bytes() for name, path in list_pyflakes_modules().items()}),
        ),
        **add_script_bundles(files),
    }
    urls = PageUrls(
        pyscript=add_hashed_file(files, "pyscript.js", runtime_files.find_pyscript_core().read_bytes()),
        micropython_loader=loader_url,
        micropython_wasm=wasm_url,
        entry_bundle=entry_bundle_url,
        touch_icon=add_web_app_manifests(files),
        lazy_assets=bundle_urls | script_urls | add_lazy_stylesheets(files),
    )
    add_service_worker(files, build_index_page(urls, servers))
    # Added last, so that the service worker doesn't cache it.
    files[SOURCE_ARCHIVE_URL] = build_zip(
        read_package_files(path for path in list_source_files() if path.suffix in SOURCE_ARCHIVE_SUFFIXES)
    )
    return files


def write_site(output_directory: Path, servers: OnlineServers = DEFAULT_SERVERS) -> None:
    """Build the site into `output_directory`."""
    resolved_directory = output_directory.resolve()
    if resolved_directory == PROJECT_DIRECTORY or resolved_directory.is_relative_to(PACKAGE_DIRECTORY):
        raise BuildError(
            f"{resolved_directory} contains the arcade's source. Use another output directory, such as _site."
        )
    write_output_directory(output_directory, build_site(servers))
