"""The locations of the build's inputs, in a checkout or in an installed wheel."""

from pathlib import Path

PACKAGE_DIRECTORY = Path(__file__).resolve().parents[1]
STATIC_DIRECTORY = PACKAGE_DIRECTORY / "web/static"
# A wheel keeps here the inputs that a checkout has outside the package (see wheel.py).
WHEEL_DATA_DIRECTORY = PACKAGE_DIRECTORY / "bundle"
IS_WHEEL = WHEEL_DATA_DIRECTORY.is_dir()
PROJECT_DIRECTORY = WHEEL_DATA_DIRECTORY if IS_WHEEL else PACKAGE_DIRECTORY.parent
NODE_MODULES_DIRECTORY = PROJECT_DIRECTORY / "node_modules"
INDEX_PAGE_PATH = PROJECT_DIRECTORY / "index.html"
PYSCRIPT_CONFIG_PATH = PROJECT_DIRECTORY / "pyscript.toml"


def get_relative_path(path: Path) -> str:
    """Return `path`, a file in the package, in the form `game/core/game.py`."""
    return path.relative_to(PACKAGE_DIRECTORY.parent).as_posix()
