"""Lazy loading of Python bundles, style sheets and scripts. A plain checkout preloads all its Python."""

from __future__ import annotations

import __main__
from game.core.cabinet import Later
from game.core.errors import BadInput
from game.web.browser.event_loop import Signal, await_promise
from game.web.browser.ffi import JsError, call_js, create_callback, document, get_element, window

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from game.core.cabinet import Cabinet
    from game.core.scheduler import Coroutine
    from game.web.browser.ffi import Element

LOAD_ERROR_MESSAGE = "Part of the arcade could not be loaded. Check your connection, and reload."
# The built site's bootstrap script defines `archive`, which imports from bundles. A plain checkout has none.
archive = getattr(__main__, "archive", None)


def load_modules(*targets: object) -> Coroutine[None]:
    """Download and install the bundle of each `Later` in `targets`. Other values are ignored."""
    modules = [target.module for target in targets if isinstance(target, Later)]
    while missing_modules := [module for module in modules if not try_install_bundle(module)]:
        try:
            downloads = [call_js(window.arcade, "downloadBundle", module) for module in missing_modules]
            for download in downloads:
                yield from await_promise(download)
        except JsError:
            raise BadInput(LOAD_ERROR_MESSAGE)


def try_install_bundle(module: str) -> bool:
    """Install the bundle of `module` if it has been downloaded. Return whether `module` is importable."""
    if archive is None or archive.has(module):
        return True
    path = call_js(window.arcade, "takeBundle", module)
    if path:
        archive.add(path)
    return bool(path)


def get_asset_url(path: str) -> str:
    """Return the URL of the file `path` under static/, which has a hashed name in the built site."""
    return str(call_js(window.arcade.assetUrls, path) or "game/web/static/" + path)


def append_and_load(element: Element) -> Coroutine[bool]:
    """Append the link or script `element` to the document's head, and return whether it loaded."""
    signal = Signal()
    callback = create_callback(signal.fire)
    element.onload = callback
    element.onerror = callback
    document.head.appendChild(element)
    event = yield from signal.wait()
    return bool(event.type == "load")


def load_stylesheet(path: str) -> Coroutine[None]:
    """Load the style sheet `path` under static/, once."""
    if get_element(path) is None:
        link = document.createElement("link")
        link.id = path
        link.rel = "stylesheet"
        link.href = get_asset_url(path)
        if not (yield from append_and_load(link)):
            link.remove()
            raise BadInput(LOAD_ERROR_MESSAGE)


def load_cabinet_stylesheet(cabinet: Cabinet) -> Coroutine[None]:
    """Load the style sheet with the art of `cabinet`, if it has one."""
    if cabinet.stylesheet:
        yield from load_stylesheet(cabinet.stylesheet)


def load_script(path: str) -> Coroutine[Any]:
    """Load static/`path`.js once, and return what it assigns to `arcade` under its own base name."""
    export_name = path.split("/")[-1]
    if not hasattr(window.arcade, export_name):
        script = document.createElement("script")
        if archive is None:  # a plain checkout has no bundles, so its scripts may contain imports
            script.type = "module"
        script.src = get_asset_url(path + ".js")
        yield from append_and_load(script)
    if not hasattr(window.arcade, export_name):
        raise BadInput(LOAD_ERROR_MESSAGE)
    return getattr(window.arcade, export_name)
