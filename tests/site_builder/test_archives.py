"""The archive of the sandbox's modules."""

import json
import zipimport

import pytest

from game.site_builder.archives import PYODIDE_PYTHON_VERSION, build_module_zip
from game.site_builder.paths import PACKAGE_DIRECTORY
from game.site_builder.runtime_files import PYODIDE_DIRECTORY


@pytest.mark.parametrize("python_version, suffix", [((3, 12), ".pyc"), ((3, 13), ".py")])
def test_module_archive_has_bytecode_only_for_the_python_of_pyodide(tmp_path, python_version, suffix):
    path = tmp_path / "game.zip"
    path.write_bytes(build_module_zip([PACKAGE_DIRECTORY / "core/sorting.py"], python_version))
    importer = zipimport.zipimporter(str(path / "game/core"))
    namespace = {}
    exec(importer.get_code("sorting"), namespace)
    assert namespace["heap_sort"]([2, 3, 1]) == [1, 2, 3]
    assert importer.get_filename("sorting").endswith("sorting" + suffix)


def test_pyodide_python_version_is_that_of_the_locked_release():
    lock = json.loads((PYODIDE_DIRECTORY / "pyodide-lock.json").read_text("utf-8"))
    major, minor, _ = lock["info"]["python"].split(".")
    assert (int(major), int(minor)) == PYODIDE_PYTHON_VERSION
