"""The npm packages in package-lock.json, and their installation."""

import json
import shutil
import subprocess
import sys

from game.site_builder.errors import BuildError
from game.site_builder.paths import PROJECT_DIRECTORY


def read_locked_versions(include_dev: bool = False) -> dict[str, str]:
    """Return each locked package's version by its directory, such as `node_modules/pyodide`.

    Optional packages are omitted, since npm installs only those for this platform.
    """
    entries = json.loads((PROJECT_DIRECTORY / "package-lock.json").read_bytes())["packages"]
    excluded_flags = ("optional",) if include_dev else ("optional", "dev", "devOptional")
    return {
        directory: entry["version"]
        for directory, entry in entries.items()
        if directory and not any(entry.get(flag) for flag in excluded_flags)
    }


def read_installed_version(directory: str) -> str | None:
    metadata_path = PROJECT_DIRECTORY / directory / "package.json"
    return json.loads(metadata_path.read_bytes())["version"] if metadata_path.is_file() else None


def install_npm_packages(include_dev: bool = False) -> None:
    """Run `npm ci`, unless every package is already installed at its locked version."""
    locked_versions = read_locked_versions(include_dev)
    if all(read_installed_version(directory) == version for directory, version in locked_versions.items()):
        return
    npm = shutil.which("npm")  # npm.cmd on Windows
    if not npm:
        raise BuildError("npm is needed to fetch PyScript. Install Node.js 20 or later, then try again.")
    # `npm ci` empties node_modules first, so the dev packages must be requested if any is installed.
    dev_directories = read_locked_versions(include_dev=True).keys() - read_locked_versions().keys()
    include_dev = include_dev or any(map(read_installed_version, dev_directories))
    print("Installing the locked packages with npm...", file=sys.stderr, flush=True)
    scope = "--include=dev" if include_dev else "--omit=dev"
    command = [npm, "ci", scope, "--ignore-scripts", "--no-audit", "--no-fund"]
    process = subprocess.run(command, cwd=PROJECT_DIRECTORY, capture_output=True, text=True, errors="replace")
    if process.returncode:
        error_lines = (line.strip() for line in process.stderr.splitlines() if "err" in line.lower())
        cause = next(error_lines, "no error message")
        raise BuildError(f"npm failed ({cause}). Run `npm ci` in {PROJECT_DIRECTORY} to see more.")
