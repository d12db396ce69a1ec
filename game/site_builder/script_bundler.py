"""Bundling the scripts that import npm packages, with esbuild.

A script under static/ with an `import` declaration is an entry point, unless another script imports it.
The built site has a bundle for each. The plain checkout loads the script itself as an ES module, and
resolves its imports with the import map in index.html (see import_map.py).
"""

import json
import re
import shutil
import subprocess
import tempfile
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from game.site_builder.errors import BuildError
from game.site_builder.paths import (
    IS_WHEEL,
    NODE_MODULES_DIRECTORY,
    PROJECT_DIRECTORY,
    STATIC_DIRECTORY,
    WHEEL_DATA_DIRECTORY,
)
from game.site_builder.source_files import list_source_files, read_source

PREBUILT_SCRIPTS_DIRECTORY = WHEEL_DATA_DIRECTORY / "scripts"
IMPORT_DECLARATION_PATTERN = re.compile(r"""^\s*import(\s+[\w$]|\s*[{*"'])""", re.MULTILINE)
ESBUILD_OPTIONS = (
    "--bundle",
    "--minify",
    "--format=iife",  # unlike a module, a classic script is requested again after a failed download
    "--target=chrome111,firefox115,safari16.4",
    "--ignore-annotations",  # or `"sideEffects": false` drops a browser build that is imported for its global
    "--preserve-symlinks",
    "--log-level=error",
)


class EsbuildResult(NamedTuple):
    bundles: dict[str, bytes]  # by the entry point's path under static/
    package_imports: set[tuple[str, str]]  # each bare specifier, and its file's path in the project
    commonjs_paths: set[str]


def find_esbuild() -> str | None:
    return shutil.which("esbuild", path=NODE_MODULES_DIRECTORY / ".bin")  # esbuild.cmd on Windows


@lru_cache(maxsize=1)
def run_esbuild(scripts: tuple[tuple[Path, str], ...], lock_file: bytes) -> EsbuildResult:
    """Bundle the entry points among `scripts`, each a path and its text. `lock_file` keys the cache."""
    esbuild = find_esbuild()
    if not esbuild:
        raise BuildError(f"esbuild is not installed. Run `npm ci` in {PROJECT_DIRECTORY}.")
    importer_paths = [path for path, source in scripts if IMPORT_DECLARATION_PATTERN.search(source)]
    if not importer_paths:
        return EsbuildResult({}, set(), set())
    with tempfile.TemporaryDirectory() as directory:
        metafile_path = Path(directory, "metafile.json")
        command = [esbuild, *ESBUILD_OPTIONS, f"--outbase={STATIC_DIRECTORY}", f"--outdir={directory}"]
        command += [f"--metafile={metafile_path}", *map(str, importer_paths)]
        process = subprocess.run(
            command, cwd=PROJECT_DIRECTORY, capture_output=True, encoding="utf-8", errors="replace"
        )
        if process.returncode:
            raise BuildError(f"esbuild failed: {' '.join(process.stderr.split())[:300]}")
        inputs = json.loads(metafile_path.read_bytes())["inputs"]
        imports = [
            entry
            for metadata in inputs.values()
            for entry in metadata["imports"]
            if not entry.get("external")
        ]
        imported_paths = {PROJECT_DIRECTORY / entry["path"] for entry in imports}
        names = [
            path.relative_to(STATIC_DIRECTORY).as_posix()
            for path in importer_paths
            if path not in imported_paths
        ]
        bundles = {name: Path(directory, name).read_bytes() for name in names}
    for name in inputs:
        if "node_modules/" not in name and PROJECT_DIRECTORY / name not in dict(scripts):
            raise BuildError(
                f"A script imports {name}, which is ignored by git or is not a script under static/."
            )
    package_imports = {
        (entry["original"], entry["path"])
        for entry in imports
        if not entry.get("original", ".").startswith(".")
    }
    commonjs_paths = {name for name, metadata in inputs.items() if metadata.get("format") == "cjs"}
    return EsbuildResult(bundles, package_imports, commonjs_paths)


def bundle_scripts() -> EsbuildResult:
    """Run esbuild on the checkout, unless its inputs are those of the last run."""
    paths = [
        path for path in list_source_files() if path.suffix == ".js" and STATIC_DIRECTORY in path.parents
    ]
    scripts = tuple((path, read_source(path)) for path in paths)
    return run_esbuild(scripts, (PROJECT_DIRECTORY / "package-lock.json").read_bytes())


def get_script_bundles() -> dict[str, bytes]:
    """Return each bundle by its entry point's path under static/. A wheel has them prebuilt."""
    if not IS_WHEEL:
        return bundle_scripts().bundles
    return {
        path.relative_to(PREBUILT_SCRIPTS_DIRECTORY).as_posix(): path.read_bytes()
        for path in sorted(PREBUILT_SCRIPTS_DIRECTORY.rglob("*.js"))
    }
