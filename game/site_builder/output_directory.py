"""Writing the site into a directory that may also contain files that no build wrote."""

import hashlib
from pathlib import Path

from game.site_builder.errors import BuildError

CHECKSUM_FILENAME = ".arcade-files"  # one line for each written file: its SHA-256 and its path


def format_checksum_line(name: str, content: bytes) -> str:
    return f"{hashlib.sha256(content).hexdigest()}  {name}\n"


def read_previous_output(output_directory: Path) -> dict[str, bytes]:
    """Return the files in `output_directory` that an earlier build wrote and that are unmodified."""
    checksum_path = output_directory / CHECKSUM_FILENAME
    lines = checksum_path.read_text("utf-8", "replace").splitlines() if checksum_path.exists() else []
    files = {}
    for line in lines:
        name = line.partition("  ")[2]
        path = output_directory / name
        if (
            path.is_file()
            and not path.is_symlink()
            and path.resolve().is_relative_to(output_directory.resolve())
        ):
            content = path.read_bytes()
            if format_checksum_line(name, content) == line + "\n":
                files[name] = content
    return files


def write_checksums(output_directory: Path, *builds: dict[str, bytes]) -> None:
    lines = {format_checksum_line(name, content) for files in builds for name, content in files.items()}
    (output_directory / CHECKSUM_FILENAME).write_bytes("".join(sorted(lines)).encode())


def write_output_directory(output_directory: Path, files: dict[str, bytes]) -> None:
    """Write `files` in order, and delete the stale output of earlier builds.

    Raises `BuildError`, with nothing changed, if that would overwrite a file that no build wrote.
    """
    if output_directory.exists() and not output_directory.is_dir():
        raise BuildError(f"{output_directory} is a file. The output path must be a directory.")
    try:
        previous_files = read_previous_output(output_directory)
        for name in sorted(files.keys() - previous_files.keys()):
            if (path := output_directory / name).exists() or path.is_symlink():
                raise BuildError(
                    f"{path} already exists, and no build wrote it. Move it, or use another output directory."
                )
        for name in files:
            (output_directory / name).parent.mkdir(parents=True, exist_ok=True)
        # Both builds are listed until the end, so that the next build can recover from an interruption.
        write_checksums(output_directory, previous_files, files)
        temporary_path = output_directory / f"{CHECKSUM_FILENAME}.part"
        for name, content in files.items():
            if previous_files.get(name) != content:
                temporary_path.write_bytes(content)
                temporary_path.replace(output_directory / name)  # atomic: a full disk truncates no output
        for name in previous_files.keys() - files.keys():
            (output_directory / name).unlink()
        write_checksums(output_directory, files)
    except OSError as error:
        raise BuildError(f"Can't write to {error.filename or output_directory}: {error.strerror}.")
