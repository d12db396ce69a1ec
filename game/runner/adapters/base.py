"""The interface of a game's adapter.

The referee sends an encoded observation, and the host replies with an encoded answer. Both are JSON values.
An observation contains only what a player can see: no seed, and no random generator.
"""

import importlib
from collections.abc import Callable, Generator, Sequence
from typing import Any, NamedTuple, Protocol, cast

from game.core.api import BotError, Episode, Result
from game.runner.records import GameConfig


class Prompt(NamedTuple):
    """A game's request for the answer of the bot in `seat`."""

    seat: int
    observation: Any
    describe_progress: Callable[[], str]  # returns the start of an error message


# Receives the answer to each prompt, or is thrown a BotError. Returns each seat's result.
GameCoroutine = Generator[Prompt, object, list[Result]]


class RefereeCodec(Protocol):
    """The referee's end of one seat's messages."""

    def encode_observation(self, observation: Any) -> Any: ...

    def decode_answer(self, data: object) -> object:
        """Return the answer to the last observation. For invalid `data`, return one that the game rejects."""


class HostCodec(Protocol):
    """The host's end of one seat's messages."""

    def decode_observation(self, data: Any) -> object: ...

    def encode_answer(self, answer: object) -> str | int:
        """Raise BotError for an invalid `answer`, with a message that continues "the bot"."""


class Adapter(Protocol):
    """The module `game.runner.adapters.NAME`."""

    RefereeCodec: Callable[[], RefereeCodec]
    HostCodec: Callable[[], HostCodec]

    def start_game(self, config: GameConfig, seed: int, user_bot_seats: Sequence[bool]) -> GameCoroutine:
        """Return a game that has not started. Raise BadInput if `config` has an invalid option."""


def import_adapter(game_name: str) -> Adapter:
    return cast(Adapter, importlib.import_module(f"game.runner.adapters.{game_name}"))


def play_episode(episode: Episode) -> GameCoroutine:
    for agent in episode.pending_agents:
        if agent:
            try:
                answer = yield Prompt(agent.seat, agent.observe(), agent.describe_progress)
                agent.choice = agent.parse_answer(answer)
            except BotError as error:
                agent.record_failure(error)
    return [episode.get_result(agent) for agent in episode.agents]
