"""The page's entry point: starts the app once the store has loaded, and reports any startup failure."""

import js
from jsffi import create_proxy


def report_startup_error(error: Exception) -> None:
    from game.web.browser.ffi import format_crash

    js.arcade.showStartupError(format_crash(error))


def start_app(*_: object) -> None:
    try:
        App().history.open_current_route()
    except Exception as error:
        report_startup_error(error)


try:
    import game.web.browser.heap  # noqa: F401
    from game.web.app import App  # the import overlaps with the IndexedDB read

    js.arcade.hasStarted = True
    js.arcade.store.loaded.then(create_proxy(start_app))
except Exception as error:
    report_startup_error(error)
