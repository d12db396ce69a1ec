"""The content of the built site, and the `build` command."""

import gzip
import json
import re

import pytest

from game.cli.main import main
from game.site_builder.build import build_site
from game.site_builder.bundler import ENTRY_MODULE, build_bundles
from game.site_builder.dependencies import read_locked_versions
from game.site_builder.output_directory import CHECKSUM_FILENAME
from game.site_builder.paths import PACKAGE_DIRECTORY, PROJECT_DIRECTORY
from game.site_builder.text_transforms import minify_css
from tools.hosting import read_directory


@pytest.fixture(scope="module")
def files():
    return build_site()


def test_build_command_writes_the_site(tmp_path, files):
    output_directory = tmp_path / "new" / "sité here"
    assert main(["build", str(output_directory)]) == 0
    written_files = read_directory(output_directory)
    del written_files[CHECKSUM_FILENAME]
    assert written_files == files


def test_page_urls_are_relative_and_exist(files):
    urls = re.findall(r'<(?:link|script)[^>]* (?:href|src)="([^"]+)"', files["index.html"].decode())
    assert len(urls) > 5
    assert [url for url in urls if url not in files and not url.startswith("data:")] == []


def test_content_security_policy_allows_only_two_inline_scripts(files):
    policy = re.search(r"script-src ([^;]+);", files["index.html"].decode())[1]
    assert re.fullmatch(r"'self' 'wasm-unsafe-eval'( 'sha256-\S+'){3}", policy)  # boot.js and two iframes


def test_tetris_startup_download_is_within_budget(files):
    pattern = r"index\.html|assets/(pyscript|micropython|start|tetris-view)-.*"
    assert sum(len(gzip.compress(files[url], 6)) for url in files if re.fullmatch(pattern, url)) <= 390_000


def test_entry_bundle_has_no_game_and_no_bundle_has_cpython_modules():
    paths = {
        name: re.findall(rb"/(game/\S+)\.mpy \d+ \d+\n", bundle) for name, bundle in build_bundles().items()
    }
    assert b"game/core/game" in paths[ENTRY_MODULE]
    assert b"game/tetris/rules" not in paths[ENTRY_MODULE]
    all_paths = set().union(*paths.values())
    assert not [path for path in all_paths if re.search(rb"/cli/|/site_builder/|/api\b|/gym", path)]


def test_first_visit_does_not_precache_the_workshop(files):
    config = json.loads(re.search("const BUILD = (.*);", files["sw.js"].decode())[1])
    assert sum(len(files[url]) for url in config["workshop"]) > 14_000_000
    assert sum(len(files[url]) for url in config["files"]) < 2_000_000
    assert not [url for url in config["files"] if b"/game/workshop/" in files[url]]


def test_every_locked_package_has_a_license(files):
    headings = re.findall("^==== (.*) ====$", files["licences.txt"].decode(), re.MULTILINE)
    package_names = {directory.removeprefix("node_modules/") for directory in read_locked_versions()}
    assert package_names <= set(", ".join(headings).split(", "))


def test_minify_css_removes_comments_and_preserves_strings():
    css = '/* it\'s a note */\na {\n  content: "/* é */"; /* more */\n  margin: 0/**/1px;\n}\n'
    assert minify_css(css) == 'a {\ncontent: "/* é */";\nmargin: 0 1px;\n}'


@pytest.mark.parametrize(
    ("output_directory", "expected_message"),
    [
        (PROJECT_DIRECTORY, "contains the arcade's source"),
        (PACKAGE_DIRECTORY / "site", "contains the arcade's source"),
        ("file", "is a file"),
        ("file/site", "Can't write"),
    ],
)
def test_invalid_output_directory_prints_one_error_line(tmp_path, capsys, output_directory, expected_message):
    (tmp_path / "file").touch()
    assert main(["build", str(tmp_path / output_directory)]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert expected_message in line
