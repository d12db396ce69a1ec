"""What a wheel must contain to build the site without Node.js."""

from pathlib import Path

from game.site_builder import runtime_files
from game.site_builder.dependencies import install_npm_packages
from game.site_builder.index_page import list_inlined_files
from game.site_builder.licenses import list_license_files
from game.site_builder.paths import NODE_MODULES_DIRECTORY, PROJECT_DIRECTORY, WHEEL_DATA_DIRECTORY
from game.site_builder.script_bundler import PREBUILT_SCRIPTS_DIRECTORY, get_script_bundles

PROJECT_FILENAMES = ("index.html", "pyscript.toml", "package-lock.json", "pyproject.toml", "LICENSE")


def list_external_inputs() -> list[Path]:
    """Return every file outside the `game` package that a build reads, except what esbuild reads."""
    return [
        *(PROJECT_DIRECTORY / name for name in PROJECT_FILENAMES),
        runtime_files.find_pyscript_core(),
        runtime_files.MICROPYTHON_LOADER_PATH,
        runtime_files.MICROPYTHON_WASM_PATH,
        *runtime_files.PYODIDE_PATHS,
        *(path for path in list_inlined_files() if path.is_relative_to(NODE_MODULES_DIRECTORY)),
        *list_license_files(),
    ]


def prepare_wheel_data(temporary_directory: Path) -> dict[Path, Path]:
    """Return the destination of each file that a wheel adds to the package, by its present path.

    The script bundles are written into `temporary_directory`.
    """
    install_npm_packages()
    destinations = {
        path: WHEEL_DATA_DIRECTORY / path.relative_to(PROJECT_DIRECTORY) for path in list_external_inputs()
    }
    for name, bundle in get_script_bundles().items():
        path = temporary_directory / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(bundle)
        destinations[path] = PREBUILT_SCRIPTS_DIRECTORY / name
    return destinations
