"""Installing the locked packages, with a mock of npm."""

import shutil
import subprocess

import pytest

from game.site_builder import dependencies
from game.site_builder.errors import BuildError

LOCK_FILE_PATH = dependencies.PROJECT_DIRECTORY / "package-lock.json"


@pytest.fixture
def clone(tmp_path, monkeypatch):
    shutil.copy(LOCK_FILE_PATH, tmp_path)
    monkeypatch.setattr(dependencies, "PROJECT_DIRECTORY", tmp_path)
    return tmp_path


@pytest.fixture
def npm(monkeypatch):
    """The result that `subprocess.run` returns. Its `args` are those of the last call."""
    process = subprocess.CompletedProcess([], 0, "", "")

    def run_mock(command, **options):
        process.args = command
        return process

    monkeypatch.setattr(shutil, "which", lambda name: name)
    monkeypatch.setattr(subprocess, "run", run_mock)
    return process


def create_package(clone, directory, version):
    (clone / directory).mkdir(parents=True, exist_ok=True)
    (clone / directory / "package.json").write_text(f'{{"version": "{version}"}}')


def test_install_omits_dev_packages_in_a_fresh_clone(clone, npm):
    dependencies.install_npm_packages()
    assert npm.args[:3] == ["npm", "ci", "--omit=dev"]


def test_install_preserves_installed_dev_packages(clone, npm):
    create_package(clone, "node_modules/acorn", "8.12.0")
    dependencies.install_npm_packages()
    assert "--include=dev" in npm.args


def test_npm_runs_only_when_a_version_differs_from_the_lock(clone, npm):
    for directory, version in dependencies.read_locked_versions().items():
        create_package(clone, directory, version)
    dependencies.install_npm_packages()
    assert not npm.args
    create_package(clone, "node_modules/@pyscript/core", "0.0.1")
    dependencies.install_npm_packages()
    assert npm.args


def test_npm_failure_reports_its_first_error_line(clone, npm):
    npm.returncode, npm.stderr = 1, "npm warn old\nnpm error code ENOTFOUND\nnpm error more\n"
    with pytest.raises(BuildError, match=r"\(npm error code ENOTFOUND\)"):
        dependencies.install_npm_packages()


def test_missing_npm_reports_the_required_node_version(clone, monkeypatch):
    monkeypatch.setenv("PATH", str(clone))
    with pytest.raises(BuildError, match="Install Node.js 20"):
        dependencies.install_npm_packages()


def test_lock_file_has_no_registry_urls():
    assert '"resolved"' not in LOCK_FILE_PATH.read_text("utf-8")
