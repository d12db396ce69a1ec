"""Writing the site into a directory that may contain other files."""

import errno
from pathlib import Path

import pytest

from game.site_builder.errors import BuildError
from game.site_builder.output_directory import CHECKSUM_FILENAME, write_output_directory
from tools.hosting import read_directory

FIRST_BUILD = {"index.html": b"one", "assets/a-1.js": b"a", "assets/b-1.js": b"b"}
SECOND_BUILD = {"index.html": b"two", "assets/a-2.js": b"A"}


def read_output(directory):
    return {name: content for name, content in read_directory(directory).items() if name != CHECKSUM_FILENAME}


def test_write_deletes_only_stale_unmodified_output(tmp_path):
    write_output_directory(tmp_path, FIRST_BUILD)
    user_files = {"CNAME": b"example.org", "assets/photo.png": b"photo", "assets/b-1.js": b"edited"}
    for name, content in user_files.items():
        (tmp_path / name).write_bytes(content)
    write_output_directory(tmp_path, SECOND_BUILD)
    assert read_output(tmp_path) == SECOND_BUILD | user_files


@pytest.mark.parametrize("has_previous_build", [False, True])
def test_write_changes_nothing_when_a_user_file_conflicts(tmp_path, has_previous_build):
    if has_previous_build:
        write_output_directory(tmp_path, FIRST_BUILD)
    (tmp_path / "index.html").write_text("my own page")
    expected_files = read_directory(tmp_path)
    with pytest.raises(BuildError, match="index.html already exists"):
        write_output_directory(tmp_path, SECOND_BUILD)
    assert read_directory(tmp_path) == expected_files


def test_write_ignores_checksum_entries_outside_the_directory(tmp_path):
    (tmp_path / "site").mkdir()
    write_output_directory(tmp_path / "site", {"../outside": b"content"})
    write_output_directory(tmp_path / "site", FIRST_BUILD)
    assert (tmp_path / "outside").exists()


def test_write_recovers_after_a_full_disk(tmp_path, monkeypatch):
    write_output_directory(tmp_path, FIRST_BUILD)
    write_bytes = Path.write_bytes

    def write_to_full_disk(path, content):
        if content == SECOND_BUILD["assets/a-2.js"]:
            write_bytes(path, b"")
            raise OSError(errno.ENOSPC, "No space left on device")
        write_bytes(path, content)

    with monkeypatch.context() as patch, pytest.raises(BuildError, match="Can't write.*No space"):
        patch.setattr(Path, "write_bytes", write_to_full_disk)
        write_output_directory(tmp_path, SECOND_BUILD)
    write_output_directory(tmp_path, SECOND_BUILD)
    assert read_output(tmp_path) == SECOND_BUILD
