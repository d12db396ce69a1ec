"""The interpreter state of one game of a bot, so that a host can interleave games as if each ran alone."""

import os
import random
import sys
from contextlib import suppress
from itertools import islice
from pathlib import Path
from types import ModuleType

from game.runner.bot_loader import get_module_file

STDERR_DESCRIPTOR = 2
PROJECT_PACKAGE_NAME = "game"
PROCESS_PACKAGE_NAMES = ("multiprocessing", "subprocess")  # interleaved games would multiply the processes
# The functions of `random` are methods of one generator. Rebinding them is faster than swapping its state.
SHARED_RANDOM_FUNCTIONS = {
    name: value
    for name, value in vars(random).items()
    if isinstance(getattr(value, "__self__", None), random.Random)
}


class ProcessState:
    """A snapshot of the process-wide settings that ordinary code changes."""

    __slots__ = ("directory", "import_path", "recursion_limit", "stderr", "stdout")

    def __init__(self) -> None:
        self.directory = os.getcwd()
        self.import_path = sys.path
        self.recursion_limit = sys.getrecursionlimit()
        self.stdout = sys.stdout
        self.stderr = sys.stderr

    def replace_state(self, current_state: "ProcessState") -> None:
        """Apply this snapshot to a process that is in `current_state`."""
        sys.setrecursionlimit(self.recursion_limit)
        sys.path = self.import_path
        sys.stdout = self.stdout
        sys.stderr = self.stderr
        if self.directory != current_state.directory:
            os.chdir(self.directory)


def is_shareable_module(name: str) -> bool:
    """Return whether games can share a module. A third-party one may have state, such as numpy.random."""
    package_name = name.partition(".")[0]
    if package_name in PROCESS_PACKAGE_NAMES:
        return False
    is_standard = package_name in sys.stdlib_module_names or package_name.startswith("_")
    return is_standard or package_name == PROJECT_PACKAGE_NAME


class BotContext:
    """A context manager that installs one game's modules, `random` generator and process state.

    `host_state` is the state outside any context. If `is_directory_shared`, the bot's directory is last on
    the import path, so that a rival's file can't shadow a library.
    """

    def __init__(
        self, path: Path, is_directory_shared: bool, host_state: ProcessState, generator: random.Random
    ) -> None:
        self.path = path
        self.host_state = host_state
        self.generator = generator
        self.random_functions = {name: getattr(generator, name) for name in SHARED_RANDOM_FUNCTIONS}
        self.modules: dict[str, ModuleType] = {}  # the bot's own, and those from its directory
        self.module_count = 0  # of `sys.modules`, on entry
        self.has_unshareable_module = False
        # A stream of its own, since a bot may close it. It leaves stdout to the report.
        self.output = open(  # noqa: SIM115
            STDERR_DESCRIPTOR, "w", buffering=1, errors="backslashreplace", closefd=False
        )
        self.state = ProcessState()
        self.state.stdout = self.output
        self.state.stderr = self.output
        directory = str(path.parent)
        self.state.import_path = [*sys.path, directory] if is_directory_shared else [directory, *sys.path]

    def __enter__(self) -> None:
        sys.modules.update(self.modules)
        self.module_count = len(sys.modules)
        vars(random).update(self.random_functions)
        self.state.replace_state(self.host_state)

    def __exit__(self, *_: object) -> None:
        self.state = ProcessState()
        self.host_state.replace_state(self.state)
        vars(random).update(SHARED_RANDOM_FUNCTIONS)
        if len(sys.modules) > self.module_count:
            self.classify_new_modules()
        for name in self.modules:
            sys.modules.pop(name, None)

    def classify_new_modules(self) -> None:
        new_module_count = len(sys.modules) - self.module_count
        for name, module in list(islice(reversed(sys.modules.items()), new_module_count)):
            if self.is_own_module(name, module):
                self.modules[name] = module
            elif not is_shareable_module(name):
                self.has_unshareable_module = True

    def is_own_module(self, name: str, module: ModuleType) -> bool:
        """Return whether `module` is the bot, or is Python source from a directory that the bot added."""
        package_name = name.partition(".")[0]
        path = get_module_file(module)
        if path == self.path:
            return True
        if package_name == PROJECT_PACKAGE_NAME or path.suffix not in (".py", ""):
            return False
        locations = [path] if path.name else [Path(entry) for entry in getattr(module, "__path__", ())]
        added_entries = set(self.state.import_path) - set(self.host_state.import_path)
        return any(
            location.is_relative_to(directory / package_name) or location == directory / f"{name}.py"
            for directory in [self.path.parent, *(Path(entry).absolute() for entry in added_entries)]
            for location in locations
        )

    def close(self) -> None:
        """Flush the output, and free the modules' data without waiting for the garbage collector."""
        with self:
            for module in self.modules.values():
                vars(module).clear()
        with suppress(OSError, ValueError):  # the bot may have closed or detached it
            self.output.close()
