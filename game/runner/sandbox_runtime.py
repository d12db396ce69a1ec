"""Adjustments to the standard library in a Pyodide that runs one bot after another."""

import functools
import importlib.util
import logging
import sys


def reset_logging() -> None:
    """Discard the loggers and handlers of an earlier bot, which would make `basicConfig` do nothing."""
    logging.root.handlers.clear()
    logging.root.filters.clear()
    logging.root.manager.loggerDict.clear()
    logging.root.setLevel(logging.WARNING)
    logging.disable(logging.NOTSET)


def install_python_lru_cache() -> None:
    """Make `functools.cache` and `lru_cache` use the standard library's Python implementation from now on.

    The C implementation adds native frames to each recursive call, and a worker's native stack holds only
    about 200 such calls. A call from Python to Python adds none.
    """
    spec = importlib.util.find_spec("functools")
    assert spec and spec.loader
    python_functools = importlib.util.module_from_spec(spec)
    accelerator = sys.modules["_functools"]
    sys.modules["_functools"] = None  # type: ignore[assignment]  # None makes its import fail
    try:
        spec.loader.exec_module(python_functools)
    finally:
        sys.modules["_functools"] = accelerator
    vars(functools)["_lru_cache_wrapper"] = python_functools._lru_cache_wrapper
