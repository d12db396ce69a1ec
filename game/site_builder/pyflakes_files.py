"""The files of pyflakes, with which the workshop's editor checks code. It is a pinned dependency."""

from importlib.metadata import distribution
from pathlib import Path

from game.site_builder.python_tools import install_python_tool


def list_pyflakes_modules() -> dict[str, Path]:
    """Return the path of each module, without the tests, by its name in an archive."""
    return {f"pyflakes/{path.name}": path for path in sorted(install_python_tool("pyflakes").glob("*.py"))}


def read_pyflakes_license() -> str:
    install_python_tool("pyflakes")
    return distribution("pyflakes").read_text("LICENSE") or ""
