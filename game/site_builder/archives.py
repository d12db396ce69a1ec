"""Reproducible zip archives: the source, and the modules that Pyodide imports."""

import io
import py_compile
import sys
import tempfile
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from game.site_builder.errors import BuildError
from game.site_builder.paths import get_relative_path

PYODIDE_PYTHON_VERSION = (3, 12)


def read_package_files(paths: Iterable[Path]) -> dict[str, bytes]:
    """Return the content of each of `paths`, which are in the package, by its name in an archive."""
    return {get_relative_path(path): path.read_bytes() for path in paths}


def build_zip(contents_by_name: dict[str, bytes]) -> bytes:
    """Return a zip archive of `contents_by_name`, with no timestamps."""
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, content in contents_by_name.items():
            archive.writestr(ZipInfo(name), content, ZIP_DEFLATED)
    return buffer.getvalue()


@cache
def compile_pyc(name: str, source: bytes) -> bytes:
    """Return the .pyc file of `source`, which tracebacks call `name`."""
    with tempfile.TemporaryDirectory() as directory:
        source_path = Path(directory, "module.py")
        pyc_path = source_path.with_suffix(".pyc")
        source_path.write_bytes(source)
        try:
            py_compile.compile(
                str(source_path),
                str(pyc_path),
                name,
                doraise=True,
                optimize=0,
                invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH,
            )
        except py_compile.PyCompileError as error:
            raise BuildError(f"Python can't compile {name}: {error.exc_value}")
        return pyc_path.read_bytes()


def build_module_zip(paths: Iterable[Path], python_version: tuple[int, int] = sys.version_info[:2]) -> bytes:
    """Return an archive from which Pyodide imports the modules at `paths`.

    It has bytecode if `python_version`, the build's, is Pyodide's: `zipimport` compiles each source twice.
    """
    sources = read_package_files(paths)
    if python_version != PYODIDE_PYTHON_VERSION:
        return build_zip(sources)
    return build_zip({name + "c": compile_pyc(name, source) for name, source in sources.items()})
