"""Which modules run on which interpreter.

Every module runs on CPython. `MANIFEST` says where else it runs, and so which outputs contain it.
"""

from enum import Flag, auto
from fnmatch import fnmatchcase
from pathlib import Path

from game.site_builder.paths import get_relative_path
from game.site_builder.source_files import list_source_files


class Interpreter(Flag):
    CPYTHON_ONLY = 0
    PAGE = auto()  # MicroPython on the main thread
    WORKER = auto()  # MicroPython in the bots' web worker, which loads the page's bundles
    SANDBOX = auto()  # Pyodide, which runs users' code
    ALL = PAGE | WORKER | SANDBOX


# A pattern covers a module and its submodules, and `*` matches one name. The last match applies.
MANIFEST = {
    "game": Interpreter.ALL,  # the rules engine and every game, including a fork's
    "game.*.api": Interpreter.SANDBOX,
    "game.__main__": Interpreter.CPYTHON_ONLY,
    "game.cli": Interpreter.CPYTHON_ONLY,
    "game.gym": Interpreter.CPYTHON_ONLY,
    "game.netplay": Interpreter.PAGE,
    "game.profile": Interpreter.PAGE,
    "game.runner": Interpreter.SANDBOX,
    "game.runner.entrants": Interpreter.PAGE | Interpreter.SANDBOX,
    "game.runner.processes": Interpreter.CPYTHON_ONLY,  # Pyodide has no subprocesses
    "game.site_builder": Interpreter.CPYTHON_ONLY,
    "game.tournament": Interpreter.PAGE,
    "game.tournament.limits": Interpreter.PAGE | Interpreter.SANDBOX,
    "game.tournament.results": Interpreter.SANDBOX,
    "game.tournament.roster": Interpreter.PAGE | Interpreter.SANDBOX,
    "game.tournament.server": Interpreter.SANDBOX,
    "game.tournament.uploads": Interpreter.SANDBOX,
    "game.web": Interpreter.PAGE,
    "game.web.worker": Interpreter.PAGE | Interpreter.WORKER,
    "game.web.browser.worker_status": Interpreter.PAGE | Interpreter.WORKER,
    "game.workshop": Interpreter.PAGE,
    "game.workshop.diagnosis": Interpreter.PAGE | Interpreter.SANDBOX,
    "game.workshop.debug_protocol": Interpreter.PAGE | Interpreter.SANDBOX,
    "game.workshop.protocol": Interpreter.PAGE | Interpreter.SANDBOX,
}


def get_interpreters(module_name: str) -> Interpreter:
    """Return the interpreters other than CPython that run `module_name`."""
    for pattern, interpreters in reversed(MANIFEST.items()):
        name_prefix = ".".join(module_name.split(".")[: pattern.count(".") + 1])
        if fnmatchcase(name_prefix, pattern):
            return interpreters
    return Interpreter.CPYTHON_ONLY


def get_module_name(path: Path) -> str:
    return get_relative_path(path.with_suffix("")).replace("/", ".").removesuffix(".__init__")


def list_modules(interpreter: Interpreter) -> dict[str, Path]:
    """Return the path of each module that `interpreter` runs, and of its parent packages, by name."""
    paths = {get_module_name(path): path for path in list_source_files() if path.suffix == ".py"}
    selected_names = set()
    for name in paths:
        if interpreter in get_interpreters(name):
            parts = name.split(".")
            selected_names |= {".".join(parts[: index + 1]) for index in range(len(parts))}
    return {name: path for name, path in paths.items() if name in selected_names}
