"""The interface that the runner requires of a game's `api` module."""

import importlib
from collections.abc import Sequence
from typing import Protocol, cast, runtime_checkable

from game.core.api import Agent, BotFunction, Result
from game.core.errors import BadInput
from game.core.setup import Setup


class BotApi(Protocol):
    """The module `game.NAME.api`. A game without one can be played, but not by users' bots."""

    DEFAULT_MODE: str
    COUNT_UNIT: str  # what `Result.count` counts, such as "steps"
    Agent: type[Agent]

    def create_setup(self, mode: str, **options: object) -> Setup:
        """Return a setup of `mode` with a bot in every seat. Raise BadInput for an invalid option."""

    def play_seats(
        self, bots: Sequence[BotFunction | None], mode: str, seed: int, **options: object
    ) -> list[Result]:
        """Play one game and return each seat's result. None in `bots` selects the built-in bot."""


@runtime_checkable
class SupportsLineCap(Protocol):
    """A bot API that stops a game after a number of lines."""

    def get_line_cap(self, mode: str) -> int: ...


def import_bot_api(game_name: str) -> BotApi:
    """Import the bot API of `game_name`. Raise BadInput if the game has none."""
    package_name = f"game.{game_name}"
    module_name = f"{package_name}.api"
    try:
        return cast(BotApi, importlib.import_module(module_name))
    except ModuleNotFoundError as error:
        if error.name not in (package_name, module_name):
            raise  # the API exists, and one of its own imports failed
        raise BadInput(f"{game_name.title()} has no API for bots: there is no module {module_name}.")
