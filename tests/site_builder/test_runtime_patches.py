"""The built site has the runtimes as published, except for one exact patch. The browser tests run it."""

import pytest

from game.cli.main import main
from game.site_builder import runtime_files, runtime_patches
from game.site_builder.build import build_site
from game.site_builder.errors import BuildError
from game.site_builder.runtime_patches import LOADER_REPLACEMENTS, Replacement, patch_loader

LOADER = runtime_files.MICROPYTHON_LOADER_PATH.read_bytes()


def test_site_has_the_patched_loader_and_all_other_runtime_files_unchanged():
    contents = list(build_site().values())
    assert patch_loader(LOADER) in contents
    unchanged_paths = [
        runtime_files.find_pyscript_core(),
        runtime_files.MICROPYTHON_WASM_PATH,
        *runtime_files.PYODIDE_PATHS,
    ]
    assert [path.name for path in unchanged_paths if path.read_bytes() not in contents] == []


def test_patch_removes_each_assertion():
    patched_loader = patch_loader(LOADER).decode()
    assert [original for original, _ in LOADER_REPLACEMENTS if original in patched_loader] == []


def test_build_fails_and_writes_nothing_when_the_loader_differs(tmp_path, monkeypatch, capsys):
    (tmp_path / "micropython.mjs").write_bytes(LOADER + b"\n")
    monkeypatch.setattr(runtime_files, "MICROPYTHON_LOADER_PATH", tmp_path / "micropython.mjs")
    assert main(["build", str(tmp_path / "site")]) == 1
    assert f"its patch expects {runtime_patches.LOADER_SHA256}" in capsys.readouterr().err
    assert not (tmp_path / "site").exists()


@pytest.mark.parametrize("original", ["not in the loader", "wasmExports"])
def test_patch_fails_unless_a_replacement_matches_once(monkeypatch, original):
    monkeypatch.setattr(runtime_patches, "LOADER_REPLACEMENTS", [Replacement(original, "")])
    with pytest.raises(BuildError, match=f"must contain `{original}` once"):
        patch_loader(LOADER)
