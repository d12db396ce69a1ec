"""Names inside strings, which neither mypy nor a refactoring tool checks: `Later` targets and commands."""

import ast
from pathlib import Path

from game.site_builder import bundler
from game.site_builder.build import build_site
from tests.web.screens import read_stored_replay, visit_every_screen
from tools.hosting import serve_files

ROOT = Path(__file__).parents[2]
# Appended to web/app.py, to expose the commands of the open screen.
APP_INSTRUMENTATION = """
from jsffi import create_proxy
original_set_screen = App.set_screen
def set_screen(app, screen):
    original_set_screen(app, screen)
    window.listHandledCommands = create_proxy(lambda: " ".join(screen.handlers))
App.set_screen = set_screen
"""
FIND_UNHANDLED_COMMANDS = """() => {
  const handledCommands = listHandledCommands().split(" ");
  return ["data-do", "data-change", "data-input", "data-submit"]
    .flatMap(name => [...document.querySelectorAll(`[${name}]`)].map(element => element.getAttribute(name)))
    .filter(command => !handledCommands.includes(command));
}"""


def parse_module(path):
    return ast.parse(path.read_text("utf-8"))


def find_later_targets():
    """Yield the (module, name) of every `Later` call with literal arguments."""
    for path in (ROOT / "game").rglob("*.py"):
        for node in ast.walk(parse_module(path)):
            match node:
                case ast.Call(func=ast.Name("Later"), args=[ast.Constant(module), ast.Constant(name)]):
                    yield module, name


def list_defined_names(module):
    """Return the top-level names of `module`, from its source, as CPython can't import the page's code."""
    names = []
    for statement in parse_module(ROOT / (module.replace(".", "/") + ".py")).body:
        match statement:
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name) | ast.Assign(targets=[ast.Name(name)]):
                names.append(name)
    return names


def visit_tool_screens(driver):
    """Open the screens that `visit_every_screen` omits, and yield the name of each."""
    driver.page.route("**/pyodide*", lambda route: None)  # left pending: the editor needs no interpreter
    review_route = "review/" + read_stored_replay("tetris-sprint")
    for route in ("puzzles", "tetris/puzzle", review_route, "workshop/snake", "workshop/tetris"):
        assert driver.open(route).state != "error"
        yield route


def test_every_later_target_is_defined():
    targets = set(find_later_targets())
    assert ("game.web.screens.settings", "SettingsScreen") in targets
    assert [(module, name) for module, name in targets if name not in list_defined_names(module)] == []


def test_every_command_on_every_screen_has_a_handler(create_driver, monkeypatch):
    read_source = bundler.read_source

    def read_instrumented_source(path):
        return read_source(path) + (APP_INSTRUMENTATION if path.match("web/app.py") else "")

    monkeypatch.setattr(bundler, "read_source", read_instrumented_source)
    with serve_files(build_site()) as server:
        driver = create_driver(address=server.url)
        for visit_screens in (visit_every_screen, visit_tool_screens):
            for screen_name in visit_screens(driver):
                assert driver.page.evaluate(FIND_UNHANDLED_COMMANDS) == [], screen_name
        driver.page.evaluate("document.querySelector('h1').dataset.do = 'misspelled'")
        assert driver.page.evaluate(FIND_UNHANDLED_COMMANDS) == ["misspelled"]
