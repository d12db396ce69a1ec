"""Listing and reading the files of the `game` package that may be published.

Every output takes its files from `list_source_files`: the bundles, the static files, both zip archives,
pyscript.toml, the wheel and the sdist. A file is published whether or not it is committed, unless git
ignores it, its name or a parent's starts with a dot, or it belongs to a virtual environment.
"""

import os
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from game.site_builder.errors import BuildError
from game.site_builder.paths import (
    IS_WHEEL,
    PACKAGE_DIRECTORY,
    PROJECT_DIRECTORY,
    WHEEL_DATA_DIRECTORY,
    get_relative_path,
)
from game.site_builder.python_tools import install_python_tool

GENERATED_DIRECTORY_NAMES = ("__pycache__", "node_modules")


def walk_directory(directory: Path) -> Iterator[Path]:
    """Yield the files under `directory`, except hidden files, caches and installed packages."""
    for path in directory.iterdir():
        if (
            path.name.startswith(".")
            or path.name in GENERATED_DIRECTORY_NAMES
            or path == WHEEL_DATA_DIRECTORY
        ):
            continue
        if path.is_file():
            yield path
        elif path.is_dir() and not path.is_symlink() and not (path / "pyvenv.cfg").exists():
            yield from walk_directory(path)


def is_package_in_git_repository() -> bool:
    """Return whether git can be asked. An enclosing repository that ignores the package doesn't count."""
    if not shutil.which("git"):
        return False
    if (PROJECT_DIRECTORY / ".git").exists():
        return True
    command = ["git", "check-ignore", "--quiet", "__init__.py"]
    return subprocess.run(command, cwd=PACKAGE_DIRECTORY, capture_output=True).returncode == 1


def list_git_files(directory: Path) -> Iterator[Path]:
    """Yield the files under `directory` that git tracks, or would track after `git add`."""
    command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    process = subprocess.run(command, cwd=directory, capture_output=True)
    if process.returncode:
        cause = process.stderr.decode(errors="replace").partition("\n")[0]
        raise BuildError(f"git failed ({cause}), so the ignored files in {directory} are unknown.")
    for name in filter(None, process.stdout.split(b"\0")):
        path = directory / os.fsdecode(name)
        if (path / ".git").exists():  # a submodule or a nested repository
            yield from list_git_files(path)
        else:
            yield path


def apply_ignore_files(paths: list[Path]) -> list[Path]:
    """Return those of `paths` that no ignore file in the project excludes, without running git."""
    install_python_tool("pathspec")
    from pathspec import GitIgnoreSpec

    directories = {
        parent for path in paths for parent in path.parents if parent.is_relative_to(PROJECT_DIRECTORY)
    }
    # In ascending precedence, each with the directory that its patterns are relative to.
    ignore_files = [(PROJECT_DIRECTORY, PROJECT_DIRECTORY / ".git/info/exclude")]
    ignore_files += [(directory, directory / ".gitignore") for directory in sorted(directories)]
    specs = [
        (directory, GitIgnoreSpec.from_lines(path.read_text("utf-8-sig", "replace").splitlines()))
        for directory, path in ignore_files
        if path.is_file()
    ]

    def is_ignored(path: Path) -> bool:
        suffix = "/" if path in directories else ""
        for directory, spec in reversed(specs):
            if directory in path.parents:
                is_match = spec.check_file(path.relative_to(directory).as_posix() + suffix).include
                if is_match is not None:
                    return is_match
        return False

    # As in git, no pattern can include a file again once its directory is ignored.
    ignored_directories = set(filter(is_ignored, directories))
    return [path for path in paths if ignored_directories.isdisjoint(path.parents) and not is_ignored(path)]


def list_source_files() -> list[Path]:
    """Return the package's files that may be published, sorted by path."""
    paths = sorted(walk_directory(PACKAGE_DIRECTORY))
    if IS_WHEEL:  # they were filtered when it was built
        return paths
    if is_package_in_git_repository():
        git_paths = set(list_git_files(PACKAGE_DIRECTORY))
        return [path for path in paths if path in git_paths]
    return apply_ignore_files(paths)


def read_source(path: Path) -> str:
    """Return the text of `path`, with LF line endings and no byte-order mark."""
    try:
        return path.read_text("utf-8-sig")
    except UnicodeError:
        raise BuildError(f"{get_relative_path(path)} is not UTF-8 text. Save it as UTF-8.")
