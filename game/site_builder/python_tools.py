"""The PyPI packages that a build uses. A checkout installs each into `.tools` on first use."""

import importlib
import importlib.util
import subprocess
import sys
import tomllib
from pathlib import Path

from game.site_builder.errors import BuildError
from game.site_builder.paths import PROJECT_DIRECTORY

TOOLS_DIRECTORY = PROJECT_DIRECTORY / ".tools"


def install_python_tool(module_name: str) -> Path:
    """Make `module_name`, a dependency in pyproject.toml, importable, and return its directory."""
    if str(TOOLS_DIRECTORY) not in sys.path:
        sys.path.append(str(TOOLS_DIRECTORY))
    if spec := importlib.util.find_spec(module_name):
        return Path(spec.origin or "").parent
    project = tomllib.loads((PROJECT_DIRECTORY / "pyproject.toml").read_text("utf-8"))["project"]
    distribution_name = module_name.replace("_", "-")
    requirement = next(entry for entry in project["dependencies"] if entry.startswith(distribution_name))
    print(f"Installing {distribution_name} with pip...", file=sys.stderr, flush=True)
    command = [sys.executable, "-m", "pip", "install", "-q", "--target", TOOLS_DIRECTORY, requirement]
    if subprocess.run(command).returncode:
        raise BuildError(f"pip failed. Install {requirement} for this Python, then try again.")
    importlib.invalidate_caches()
    return TOOLS_DIRECTORY / module_name
