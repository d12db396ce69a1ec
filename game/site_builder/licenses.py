"""The license texts that the built site must carry."""

from pathlib import Path

from game.site_builder.dependencies import read_locked_versions
from game.site_builder.paths import NODE_MODULES_DIRECTORY, PROJECT_DIRECTORY
from game.site_builder.pyflakes_files import read_pyflakes_license

# Notices for the packages that are published without a license file.
EXTRA_LICENSES_PATH = Path(__file__).with_name("licenses.txt")


def list_license_files() -> list[Path]:
    """Return the license files of the locked packages, except the dev packages."""
    return [
        path
        for directory in read_locked_versions()
        for path in sorted((PROJECT_DIRECTORY / directory).glob("LICENSE*"))
    ]


def format_licenses() -> str:
    sections = [("One-Night Arcade", PROJECT_DIRECTORY / "LICENSE")]
    for path in list_license_files():
        sections.append((path.parent.relative_to(NODE_MODULES_DIRECTORY).as_posix(), path))
    texts = [f"==== {title} ====\n\n{path.read_text('utf-8').strip()}\n" for title, path in sections]
    texts.append(f"==== pyflakes ====\n\n{read_pyflakes_license().strip()}\n")
    return "\n".join([*texts, EXTRA_LICENSES_PATH.read_text("utf-8")])
