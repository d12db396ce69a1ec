"""Loads the function `bot` from a user's source file, for the command line and the workshop's sandbox."""

import random
import sys
import traceback
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from functools import lru_cache
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from game.core.api import BotFunction
from game.core.errors import BadInput

FALLBACK_MODULE_NAME = "__bot__"


def get_frames_in_file(file_name: str, error: BaseException | None) -> list[traceback.FrameSummary]:
    """Return the frames of the traceback of `error` that are in `file_name`, outermost first."""
    frames = traceback.extract_tb(error.__traceback__) if error else []
    return [frame for frame in frames if frame.filename == file_name]


def format_error_location(error: BaseException | None, path: Path | None) -> str:
    """Return " (PATH, line N)" for the innermost frame of `error` in `path`, or "" if there is none."""
    frames = get_frames_in_file(str(path), error)
    return f" ({path}, line {frames[-1].lineno})" if frames else ""


def get_module_file(module: ModuleType) -> Path:
    """Return the path of `module`. It is empty for a built-in module or a namespace package."""
    return Path(getattr(module, "__file__", None) or "")


def create_bot_module(path: Path) -> ModuleType:
    """Register an empty module for `path`, under the file's stem unless another module has that name.

    A process that the bot starts with `multiprocessing` imports the module by name.
    """
    absolute_path = path.resolve()
    if path.stem in sys.modules:
        is_name_in_use = get_module_file(sys.modules[path.stem]) != absolute_path
    else:
        is_name_in_use = path.stem in sys.stdlib_module_names
    module = ModuleType(FALLBACK_MODULE_NAME if is_name_in_use else path.stem)
    module.__file__ = str(absolute_path)
    sys.modules[module.__name__] = module
    return module


@lru_cache(maxsize=1)
def compile_source(source: str | bytes, path: Path) -> CodeType:
    if isinstance(source, bytes) and source.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        source = source.decode("utf-16").encode()  # Windows PowerShell writes UTF-16
    return compile(source, str(path), "exec")


def create_random_state(seed: int, seat: int = 0) -> tuple[Any, ...]:
    """Return the state of `random` with which the bot in `seat` starts a game."""
    return random.Random(f"bot {seed} in seat {seat}" if seat else f"bot {seed}").getstate()


def execute_bot_source(source: str | bytes, path: Path) -> BotFunction:
    """Execute `source` in a new module, and return its function `bot`. Raise BadInput if that fails.

    The new module ensures that no state carries over from an earlier game.
    """
    namespace = vars(create_bot_module(path))
    try:
        exec(compile_source(source, path), namespace)
    except BaseException as error:
        location = format_error_location(error, path)
        raise BadInput(f"Can't load {path}: {type(error).__name__}: {error}.{location}") from error
    bot: BotFunction | None = namespace.get("bot")
    if not callable(bot):
        raise BadInput(f"{path} must define a function named bot.")
    return bot


def load_bot_from_source(source: str | bytes, path: Path, seed: int) -> BotFunction:
    """Seed `random` from `seed`, and return the function `bot` from a new execution of `source`."""
    random.setstate(create_random_state(seed))
    return execute_bot_source(source, path)
