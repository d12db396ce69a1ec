"""Checks the page against compatibility data, because the oldest supported browsers can't be installed."""

import ast
import json
import re
import subprocess
from pathlib import Path

from game.site_builder.paths import NODE_MODULES_DIRECTORY
from game.site_builder.runtime_files import MICROPYTHON_LOADER_PATH, find_pyscript_core
from tests.web.compatibility import (
    find_unsupported_css,
    is_supported,
    list_unsupported_apis,
    load_compatibility_data,
)
from tests.web.screens import visit_every_screen

WEB_DIRECTORY = Path(__file__).parents[2] / "game/web"
# The page works, and looks nearly the same, without these.
OPTIONAL_CSS_FEATURES = {
    "@property",  # an optimization
    ":-webkit-details-marker",
    "-webkit-tap-highlight-color",
    "-webkit-text-size-adjust",
    "-webkit-touch-callout",
    "-webkit-user-select",
    "user-select",  # always beside the line above
    "user-select: none",
    "user-select: text",
    "forced-color-adjust",  # Safari has no forced colours
    "forced-color-adjust: none",
    "text-wrap",
    "text-wrap: balance",
    "cursor",  # no pointer on a phone
    "cursor: pointer",
}
# The code tests for these before it uses them.
FEATURE_DETECTED_APIS = {"getLayoutMap", "hardwareConcurrency", "keyboard", "share"}
# Of PeerJS, CodeMirror and our workers.
NON_BROWSER_MEMBERS = {"reconnect", "cm", "compute", "destroy", "drop", "requestId"}
DELETE_APIS = """apis => apis.forEach(([owner, name]) => {
  for (const holder of [window[owner], window[owner]?.prototype, owner === "Window" && window]) {
    if (holder) delete holder[name];
  }
})"""


def test_css_check_detects_unsupported_features():
    css = "a:has(b) { color: light-dark(red, blue); margin: 1lh; field-sizing: content; inset: 0 }"
    assert find_unsupported_css(css) == {":has", "light-dark()", "lh", "field-sizing"} | {
        "field-sizing: content"
    }


def test_style_sheets_use_only_supported_features():
    css = "".join(path.read_text("utf-8") for path in WEB_DIRECTORY.rglob("*.css"))
    assert find_unsupported_css(css) - OPTIONAL_CSS_FEATURES == set()


def test_scripts_and_runtime_parse_as_es2022():
    acorn = NODE_MODULES_DIRECTORY / "acorn/bin/acorn"
    scripts = [*WEB_DIRECTORY.rglob("*.js"), find_pyscript_core(), MICROPYTHON_LOADER_PATH]
    subprocess.run(["node", acorn, "--ecma2022", "--module", "--silent", *scripts], check=True)


def test_scripts_and_python_use_only_supported_apis():
    """Matches by name, so it detects a use only if no supported interface has a member of that name."""
    used_names = {
        name
        for path in WEB_DIRECTORY.rglob("*.js")
        for name in re.findall(r"\.(\w+)", path.read_text("utf-8"))
    }
    for path in WEB_DIRECTORY.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Attribute) and not ast.unparse(node.value).startswith("self"):
                used_names.add(node.attr)
            elif isinstance(node, ast.Call) and ast.unparse(node.func) == "call_js":
                used_names.add(getattr(node.args[1], "value", ""))
    interfaces = load_compatibility_data()["api"] | load_compatibility_data()["javascript"]["builtins"]
    members = [
        (name.removesuffix("_static"), member)
        for interface in interfaces.values()
        for name, member in interface.items()
    ]
    supported_names = {name for name, member in members if name != "__compat" and is_supported(member)}
    supported_names |= {name for name, interface in interfaces.items() if is_supported(interface)}  # globals
    project_names = {
        name
        for path in WEB_DIRECTORY.parent.rglob("*.py")
        for name in re.findall(r"(?:def |self\.|^|\()(\w+)", path.read_text("utf-8"), re.MULTILINE)
    }
    assert (
        used_names & {name for _, name in list_unsupported_apis()}
    ) - supported_names - project_names - FEATURE_DETECTED_APIS - NON_BROWSER_MEMBERS == set()


def test_every_screen_works_with_unsupported_apis_deleted(create_driver):
    driver = create_driver(script=f"({DELETE_APIS})({json.dumps(list_unsupported_apis())})").open()
    assert driver.page.evaluate("[navigator.keyboard, Object.groupBy, [].toSorted && 1]") == [None, None, 1]
    assert len(list(visit_every_screen(driver))) > 10
