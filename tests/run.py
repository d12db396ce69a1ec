"""`python tests/run.py [PYTEST ARGUMENTS]`: set up whatever is missing, then run every check."""

import os
import platform
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
REQUIREMENTS = ROOT / "tests/requirements.txt"
CHECKS = (["ruff", "check"], ["ruff", "format", "--check"], ["mypy"])


def run_command(*command: object) -> bool:
    """Run `command`, and return whether it succeeded."""
    arguments = [str(argument) for argument in command]
    print("$", Path(arguments[0]).name, *arguments[1:], flush=True)
    return subprocess.run(arguments, cwd=ROOT).returncode == 0


def run_setup_command(*command: object) -> None:
    if not run_command(*command):
        sys.exit("Setting up the tests failed at the command above.")


def install_python_packages() -> None:
    installed_requirements = VENV / REQUIREMENTS.name
    if (
        PYTHON.exists()
        and installed_requirements.exists()
        and installed_requirements.read_bytes() == REQUIREMENTS.read_bytes()
    ):
        return
    run_setup_command(sys.executable, "-m", "venv", VENV)
    run_setup_command(
        PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-r", REQUIREMENTS
    )
    installed_requirements.write_bytes(REQUIREMENTS.read_bytes())


def install_node_packages() -> None:
    from game.site_builder import dependencies, errors

    try:
        dependencies.install_npm_packages(include_dev=True)
    except errors.BuildError as error:
        sys.exit(str(error))


def install_browser() -> None:
    from tools.chromium import find_chromium

    # Only on Debian itself: Ubuntu's package is a stub for a snap.
    is_debian = Path("/etc/debian_version").exists() and platform.freedesktop_os_release()["ID"] == "debian"
    if not find_chromium() and is_debian and os.geteuid() == 0:
        os.environ["DEBIAN_FRONTEND"] = "noninteractive"
        run_command("apt-get", "update", "-qq")
        run_command("apt-get", "install", "-qq", "--no-install-recommends", "chromium", "fonts-dejavu-core")
    if not find_chromium():
        run_setup_command(PYTHON, "-m", "playwright", "install", "chromium")


def main() -> None:
    if sys.version_info[:2] != (3, 12):
        sys.exit(f"The pinned test tools need Python 3.12, and this is {platform.python_version()}.")
    sys.path.insert(0, str(ROOT))
    install_python_packages()
    install_node_packages()
    install_browser()
    checks = [*CHECKS, ["pytest", "-n", "2", "--dist", "worksteal", *sys.argv[1:]]]
    failed_checks = [" ".join(check) for check in checks if not run_command(PYTHON, "-m", *check)]
    if failed_checks:
        sys.exit("Failed: " + "; ".join(failed_checks))
    print("Every check passed.")


if __name__ == "__main__":
    main()
