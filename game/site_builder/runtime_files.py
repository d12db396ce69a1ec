"""The locations of PyScript, MicroPython and Pyodide in node_modules."""

from pathlib import Path

from game.site_builder.paths import NODE_MODULES_DIRECTORY

PYSCRIPT_DIRECTORY = NODE_MODULES_DIRECTORY / "@pyscript/core/dist"
MICROPYTHON_DIRECTORY = NODE_MODULES_DIRECTORY / "@micropython/micropython-webassembly-pyscript"
MICROPYTHON_LOADER_PATH = MICROPYTHON_DIRECTORY / "micropython.mjs"
MICROPYTHON_WASM_PATH = MICROPYTHON_DIRECTORY / "micropython.wasm"
PYODIDE_DIRECTORY = NODE_MODULES_DIRECTORY / "pyodide"
PYODIDE_PATHS = [
    PYODIDE_DIRECTORY / name
    for name in ("pyodide.asm.js", "pyodide.js", "pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json")
]


def find_pyscript_core() -> Path:
    """Return PyScript's main chunk. Its core.js only re-exports this file."""
    return next(PYSCRIPT_DIRECTORY.glob("core-*.js"))
