"""The one change that the build makes to third-party code: a patch to MicroPython's loader.

The published loader has Emscripten's assertions enabled. Those below run on nearly every call between
WebAssembly and JavaScript, and take most of Python's time. The patched code does what Emscripten emits
without assertions. The WebAssembly module is unchanged.
"""

import hashlib
from typing import NamedTuple

from game.site_builder.errors import BuildError


class Replacement(NamedTuple):
    original: str
    patched: str


# micropython.mjs in @micropython/micropython-webassembly-pyscript 1.23.0
LOADER_SHA256 = "99167d9f201ad836dc78c8d8a46818972eb25458d04d9ea98a4c3088c6c1cd96"
LOADER_REPLACEMENTS = (
    # Looks up each indirect call's target a second time, to check the cache of the function table.
    Replacement(
        'assert(wasmTable.get(funcPtr)==func,"JavaScript-side Wasm function table mirror is out of date!"),',
        "",
    ),
    # Wraps `stackSave`, which precedes each indirect call.
    Replacement(
        'stackSave=createExportWrapper("stackSave")',
        "stackSave=()=>(stackSave=wasmExports.stackSave)()",
    ),
    # Formats two error messages on each call to an exported function.
    Replacement(
        r"{assert(runtimeInitialized,`native function \`${name}\` called before runtime initialization`);"
        r"var f=wasmExports[name];return assert(f,`exported native function \`${name}\` not found`),"
        "f(...args)}",
        "wasmExports[name](...args)",
    ),
)
PATCH_NOTICE = "// Patched for One-Night Arcade: see game/site_builder/runtime_patches.py in its source.\n"


def patch_loader(loader: bytes) -> bytes:
    """Return `loader` with the replacements applied. It must be the file that they were written for."""
    actual_sha256 = hashlib.sha256(loader).hexdigest()
    if actual_sha256 != LOADER_SHA256:
        raise BuildError(
            f"micropython.mjs has SHA-256 {actual_sha256}, but its patch expects {LOADER_SHA256}. "
            "Run `npm ci` or, after an upgrade, update game/site_builder/runtime_patches.py."
        )
    script = loader.decode()
    for original, patched in LOADER_REPLACEMENTS:
        if (match_count := script.count(original)) != 1:
            raise BuildError(f"micropython.mjs must contain `{original}` once, got {match_count} matches.")
        script = script.replace(original, patched)
    return (PATCH_NOTICE + script).encode()
