"""The layering of the source, and the files that the page loads."""

import ast
import json
import re
import tomllib
from graphlib import TopologicalSorter
from pathlib import Path

from game.site_builder.pyscript_config import format_pyscript_config

ROOT = Path(__file__).parents[1]
SOURCES = sorted((ROOT / "game").rglob("*.py"))
CONFIG = tomllib.loads((ROOT / "pyscript.toml").read_text("utf-8"))
BROWSER = {"js", "jsffi", "pyscript"}
# A layer may import from itself and from lower ranks. Any directory not named here is a game.
RANKS = {
    "core": 0,
    "site_builder": 0,
    "profile": 1,
    "netplay": 1,
    "catalogue": 2,
    "workshop": 3,
    "gym": 3,
    "runner": 4,
    "tournament": 5,
    "web": 6,
    "cli": 6,
    "__main__": 7,
}


def list_imports(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, path
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def get_layer(path):
    return path.relative_to(ROOT / "game").parts[0].removesuffix(".py")


def test_imports_point_one_way():
    edges = {
        (get_layer(path), name[1]) for path in SOURCES for name in list_imports(path) if name[0] == "game"
    }
    assert ("web", "core") in edges
    assert [
        (importer, imported)
        for importer, imported in edges
        if importer != imported and RANKS.get(importer, 1) <= RANKS.get(imported, 1)
    ] == []


def test_only_the_web_package_imports_browser_modules():
    assert {get_layer(path) for path in SOURCES for name in list_imports(path) if name[0] in BROWSER} == {
        "web"
    }


def test_rules_import_no_clock_or_random_module():
    importing_layers = {
        get_layer(path)
        for path in SOURCES
        for name in list_imports(path)
        if name[0] in ("time", "random", "datetime")
    }
    assert importing_layers <= {"web", "cli", "runner"}


def test_web_subpackage_imports_point_one_way():
    ranks = {"browser": 0, "input": 1, "widgets": 1, "screens": 2}
    for path in (ROOT / "game/web").glob("*/*.py"):
        for name in list_imports(path):
            if name[:2] == ["game", "web"] and name[2] != path.parent.name:
                assert ranks.get(name[2], 9) < ranks[path.parent.name], (path, name)


def test_imports_have_no_cycle_including_annotations():
    modules = {".".join(path.relative_to(ROOT).with_suffix("").parts): path for path in SOURCES}
    dependencies = {
        module: {".".join(name[:end]) for name in list_imports(path) for end in (-1, None)} & modules.keys()
        for module, path in modules.items()
    }
    assert "game.core.game" in dependencies["game.core.session"]
    TopologicalSorter(dependencies).prepare()


def test_tests_and_benchmarks_share_only_the_tools():
    for directory, forbidden in (
        ("tests", {"benchmarks"}),
        ("benchmarks", {"tests"}),
        ("tools", {"tests", "benchmarks"}),
    ):
        assert not [
            path
            for path in (ROOT / directory).rglob("*.py")
            if forbidden & {name[0] for name in list_imports(path)}
        ]


def test_pyscript_toml_lists_every_file_of_the_page():
    assert (ROOT / "pyscript.toml").read_text(
        "utf-8"
    ) == format_pyscript_config(), "run `python -m game files`"


def test_checkout_urls_name_the_locked_versions():
    checkout_text = (ROOT / "index.html").read_text("utf-8") + CONFIG["interpreter"]
    checkout_text += "".join(
        path.read_text("utf-8") for path in (ROOT / "game/web/static/workshop").glob("*.js")
    )
    for name, version in json.loads((ROOT / "package.json").read_text())["dependencies"].items():
        if name != "esbuild":  # only the build runs it
            assert set(re.findall(f"/npm/{name}@([^/]+)/", checkout_text)) == {version}
