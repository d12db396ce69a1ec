"""The values that describe a tournament's entrants and games."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple, get_type_hints

from game.core.api import BotFunction

# Takes a timeout in seconds and starts an external program, which stops when the context exits.
ProgramFactory = Callable[[float], AbstractContextManager[BotFunction]]


@dataclass(frozen=True)
class Entrant:
    """A bot in a tournament. With neither `path` nor `start_program`, it is the built-in bot."""

    name: str = "ours"
    path: str | None = None  # of the bot's file, in its host's file system
    is_directory_shared: bool = False  # whether other entrants' files are beside it
    private_paths: tuple[str, ...] = ()  # absolute; the files and directories that rivals must not open
    start_program: ProgramFactory | None = None  # must be picklable

    @property
    def is_builtin(self) -> bool:
        return self.path is None and self.start_program is None


@dataclass(frozen=True)
class GameConfig:
    """The settings that all games of a tournament share."""

    game_name: str
    mode_name: str
    options: dict[str, Any]
    is_recording_replays: bool
    timeout_seconds: float  # for one call of a bot
    has_player_names: bool = True  # whether replays carry the entrants' names


class ScheduledGame(NamedTuple):
    """One game to play. Reports list games in the order of these tuples."""

    seed: int
    entrant_indices: tuple[int, ...]  # by seat


@dataclass(frozen=True, slots=True)
class SeatResult:
    """The result of one game for one entrant."""

    won: bool
    drawn: bool
    score: int
    count: int  # in the game's own unit, such as steps or lines
    time: int  # game time in ms
    failure: str = ""  # one sentence, or "" if the bot didn't fail
    traceback: str = ""  # if the failure was an exception


RESULT_TYPES = get_type_hints(SeatResult)
MAX_RESULT_VALUE = 2**53  # so that a float holds it exactly


class FinishedGame(NamedTuple):
    scheduled_game: ScheduledGame
    results: list[SeatResult]  # by seat
    replay_code: str  # empty unless replays are recorded


def serialize_game(game: FinishedGame) -> dict[str, Any]:
    """Return `game` as a JSON-compatible dict."""
    return {
        "seed": game.scheduled_game.seed,
        "entrants": list(game.scheduled_game.entrant_indices),
        "results": [asdict(result) for result in game.results],
        "replay": game.replay_code,
    }


def deserialize_result(data: object) -> SeatResult:
    """Return the result for a dict of its fields. Raise ValueError unless each has its declared type."""
    if not isinstance(data, dict) or {name: type(value) for name, value in data.items()} != RESULT_TYPES:
        raise ValueError("A result must have exactly the fields of SeatResult.")
    result = SeatResult(**data)
    if max(abs(result.score), abs(result.count), abs(result.time)) > MAX_RESULT_VALUE:
        raise ValueError(f"A result's numbers must be at most {MAX_RESULT_VALUE}.")
    return result


def deserialize_game(data: object) -> FinishedGame:
    """Invert `serialize_game`. Raise ValueError if `data` has another form."""
    match data:
        case {"seed": seed, "entrants": list(indices), "results": list(results), "replay": str(replay_code)}:
            if len(indices) == len(results) and all(type(number) is int for number in (seed, *indices)):
                scheduled_game = ScheduledGame(seed, tuple(indices))
                return FinishedGame(scheduled_game, list(map(deserialize_result, results)), replay_code)
    raise ValueError("A game must have a seed, a replay, and one result for each entrant index.")
