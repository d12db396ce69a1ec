"""No output contains a file that git ignores, and every output contains new, uncommitted files."""

import io
import os
import shutil
import subprocess
import sys
import tarfile
import zipfile

import pytest

from game.site_builder.paths import PROJECT_DIRECTORY
from tools.hosting import read_directory

SECRET = "do_not_publish"
IGNORED_PATHS = [
    "game/local_settings.py",  # by the top .gitignore
    "game/web/static/local.css",
    "game/web/static/local.js",
    "game/tetris/scratch/notes.py",  # by a nested .gitignore
    "game/excluded.py",  # by .git/info/exclude
    "game/.venv/lib/module.py",
    "game/env/lib/module.py",  # a virtual environment that no .gitignore names
    "game/.hidden/module.py",
]
NEW_PATHS = ["game/pong/__init__.py", "game/pong/règles.py", "game/snake/local_settings.py"]
GIT_ENVIRONMENT = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}


def write_file(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")


def run_git(directory, *arguments):
    subprocess.run(["git", *arguments], cwd=directory, env=os.environ | GIT_ENVIRONMENT, check=True)


def run_python(directory, *arguments, **variables):
    environment = os.environ | GIT_ENVIRONMENT | variables
    command = [sys.executable, *arguments]
    return subprocess.run(command, cwd=directory, env=environment, capture_output=True, text=True)


def list_sources(directory, **variables):
    script = (
        "from game.site_builder import paths, source_files\n"
        "print(*map(paths.get_relative_path, source_files.list_source_files()), sep='\\n')"
    )
    process = run_python(directory, "-X", "utf8", "-c", script, **variables)
    assert process.returncode == 0, process.stderr
    return set(process.stdout.splitlines())


@pytest.fixture
def fork(checkout):
    """A git repository with ignored files and an uncommitted game."""
    run_git(checkout, "init", "-q")
    write_file(checkout / ".gitignore", "\ufefflocal_settings.py\r\nlocal.*\r\n.venv/\r\nnode_modules/\r\n")
    write_file(checkout / ".git/info/exclude", "excluded.py\n")
    write_file(checkout / "game/tetris/.gitignore", "/scratch/\n!notes.py\n")
    write_file(checkout / "game/snake/.gitignore", "!local_settings.py\n")
    write_file(checkout / "game/env/pyvenv.cfg", "")
    run_git(checkout, "add", "game/core")
    for path in IGNORED_PATHS:
        write_file(checkout / path, f"{SECRET} = 1\n")
    for path in NEW_PATHS:
        write_file(checkout / path, "")
    return checkout


def assert_only_published(paths):
    assert set(IGNORED_PATHS) & set(paths) == set()
    assert {"game/core/game.py", *NEW_PATHS} <= set(paths)


def test_site_and_pyscript_config_omit_ignored_files(fork):
    with (fork / "game/catalogue.py").open("a") as file:  # an import must not put it in a bundle
        file.write("try:\n    import game.local_settings\nexcept ImportError:\n    pass\n")
    for arguments in (["files"], ["build", "_site"]):
        process = run_python(fork, "-m", "game", *arguments)
        assert process.returncode == 0, process.stderr
    files = read_directory(fork / "_site")
    assert [url for url, content in files.items() if SECRET.encode() in content] == []
    sandbox_archive = next(files[url] for url in files if url.startswith("workshop/game-"))
    for archive in (files["source.zip"], sandbox_archive):
        names = zipfile.ZipFile(io.BytesIO(archive)).namelist()
        assert_only_published([name.replace(".pyc", ".py") for name in names])
    assert_only_published((fork / "pyscript.toml").read_text("utf-8").split('"'))


def test_wheel_and_sdist_omit_ignored_files(fork):
    for name in ("hatch_build.py", "README.md"):
        shutil.copy(PROJECT_DIRECTORY / name, fork)
    process = run_python(fork, "-m", "hatchling", "build")
    assert process.returncode == 0, process.stderr
    with zipfile.ZipFile(next(fork.glob("dist/*.whl"))) as wheel:
        assert_only_published(wheel.namelist())
    with tarfile.open(next(fork.glob("dist/*.tar.gz"))) as sdist:
        assert_only_published([name.partition("/")[2] for name in sdist.getnames()])


def test_list_is_the_same_without_git(fork):
    expected_paths = list_sources(fork)
    assert_only_published(expected_paths)
    assert list_sources(fork, PATH="") == expected_paths
    (fork / ".git").rename(fork.parent / "moved")
    assert list_sources(fork) == expected_paths | {"game/excluded.py"}
    run_git(fork.parent, "init", "-q")  # an enclosing repository that ignores the whole checkout
    write_file(fork.parent / ".gitignore", "*\n")
    assert list_sources(fork) == expected_paths | {"game/excluded.py"}


def test_list_follows_the_index_and_the_global_ignore_file(fork):
    run_git(fork, "add", "--force", "game/local_settings.py")
    (fork / "game/core/daily.py").unlink()  # tracked, and deleted from the work tree
    write_file(fork.parent / "config/git/ignore", "pong/\n")
    paths = list_sources(fork, XDG_CONFIG_HOME=str(fork.parent / "config"))
    assert "game/local_settings.py" in paths
    assert not {"game/core/daily.py", "game/pong/__init__.py"} & paths


def test_list_includes_a_nested_repository_without_its_ignored_files(fork):
    run_git(fork / "game/pong", "init", "-q")
    write_file(fork / "game/pong/.gitignore", "private.py\n")
    write_file(fork / "game/pong/private.py", "")
    paths = list_sources(fork)
    assert_only_published(paths)
    assert "game/pong/private.py" not in paths


def test_build_fails_when_git_cannot_read_the_repository(fork):
    write_file(fork / ".git/index", "corrupt")
    process = run_python(fork, "-m", "game", "files")
    assert (process.returncode, process.stderr[:10]) == (1, "git failed")


def test_build_fails_when_the_page_links_an_ignored_file(fork):
    page = (fork / "index.html").read_text("utf-8")
    write_file(fork / "index.html", page.replace("cells.css", "local.css"))
    process = run_python(fork, "-m", "game", "build", "_site")
    assert process.returncode == 1
    assert "game/web/static/local.css, which is missing or ignored by git" in process.stderr
