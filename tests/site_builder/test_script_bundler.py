"""Scripts that import npm packages: their bundles, and the plain checkout's import map."""

import subprocess
import sys

import pytest

from game.site_builder.import_map import format_index_page
from game.site_builder.index_page import read_index_page
from tools.hosting import read_directory


def run_command(checkout, *arguments):
    return subprocess.run(
        [sys.executable, "-m", "game", *arguments], cwd=checkout, capture_output=True, text=True
    )


def test_import_map_is_up_to_date():
    assert read_index_page() == format_index_page(), "run `python -m game files`"


def test_new_script_is_bundled_and_mapped_without_configuration(checkout):
    static_directory = checkout / "game/web/static"
    (static_directory / "codec.js").write_text(
        'import { encode } from "./helper.js";\narcade.codec = encode;\n'
    )
    (static_directory / "helper.js").write_text(
        'import codedent from "codedent";\nexport const encode = () => codedent("marker");\n'
    )
    for arguments in (["files"], ["build", "_site"]):
        process = run_command(checkout, *arguments)
        assert process.returncode == 0, process.stderr
    files = read_directory(checkout / "_site")
    (url,) = (url for url in files if url.startswith(("assets/codec-", "assets/helper-")))
    assert b'"marker"' in files[url]
    assert f'"codec.js": "{url}"'.encode() in files["index.html"]
    assert b"jsdelivr" not in files["index.html"]
    assert '"codedent": "https://cdn.jsdelivr.net/npm/codedent@' in (checkout / "index.html").read_text(
        "utf-8"
    )


@pytest.mark.parametrize(
    ("specifier", "expected_message"),
    [
        ("not-installed", 'Could not resolve "not-installed"'),
        ("./private.js", "private.js, which is ignored by git"),
    ],
)
def test_invalid_import_prints_one_error_line(checkout, specifier, expected_message):
    (checkout / ".gitignore").write_text("private.js\n")
    (checkout / "game/web/static/private.js").write_text("console.log(1);\n")
    (checkout / "game/web/static/codec.js").write_text(f'import "{specifier}";\n')
    process = run_command(checkout, "build", "_site")
    (line,) = process.stderr.splitlines()
    assert process.returncode == 1
    assert expected_message in line


def test_bundle_keeps_a_browser_build_that_is_imported_for_its_global(checkout):
    (checkout / "node_modules/library").mkdir()
    (checkout / "node_modules/library/package.json").write_text('{"sideEffects": false}')
    (checkout / "node_modules/library/browser.js").write_text('window.library = "marker";\n')
    (checkout / "game/web/static/codec.js").write_text('import "library/browser.js";\n')
    assert run_command(checkout, "build", "_site").returncode == 0
    assert b'"marker"' in next(checkout.glob("_site/assets/codec-*")).read_bytes()


def test_import_map_rejects_a_commonjs_module(checkout):
    (checkout / "node_modules/legacy").mkdir()
    (checkout / "node_modules/legacy/index.js").write_text("module.exports = 1;\n")
    (checkout / "game/web/static/codec.js").write_text('import "legacy";\n')
    process = run_command(checkout, "files")
    assert process.returncode == 1
    assert "is a CommonJS module" in process.stderr
