"""The settings and the schedule of a tournament: many games of one mode, on consecutive seeds."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import batched, permutations, product
from math import perm
from typing import Any

from game.catalogue import CABINETS
from game.core.errors import BadInput
from game.core.metrics import Metric
from game.core.setup import find_by_name
from game.runner.adapters.base import import_adapter
from game.runner.bot_api import import_bot_api
from game.runner.records import GameConfig, ScheduledGame

DEFAULT_TIMEOUT_SECONDS = 10


def generate_lineup_blocks(entrant_count: int, max_host_count: int) -> Iterator[list[tuple[int, ...]]]:
    """Yield every ordered pair of entrants once, in blocks that involve at most `max_host_count` entrants.

    Entrants are divided into groups. Most blocks share a group with the previous one, whose hosts stay alive.
    """
    group_size = max_host_count if entrant_count <= max_host_count else max_host_count // 2
    groups = list(batched(range(entrant_count), group_size))
    while groups:
        group = groups.pop(0)
        yield list(permutations(group, 2))
        for other_group in groups:
            yield [*product(group, other_group), *product(other_group, group)]
        groups.reverse()


@dataclass(frozen=True)
class Tournament:
    """A round robin. On each seed, every permutation of the entrants fills `seat_count` seats."""

    config: GameConfig
    seeds: range
    seat_count: int
    metric: Metric

    def count_games(self, entrant_count: int) -> int:
        return len(self.seeds) * perm(entrant_count, self.seat_count)

    def has_game(self, game: ScheduledGame, entrant_count: int) -> bool:
        """Return whether `game` is one of those that `generate_games` yields."""
        valid_indices = {index for index in game.entrant_indices if 0 <= index < entrant_count}
        return game.seed in self.seeds and len(game.entrant_indices) == len(valid_indices) == self.seat_count

    def generate_games(self, entrant_count: int, max_host_count: int) -> Iterator[ScheduledGame]:
        """Yield every game, in an order that needs few host starts if `max_host_count` can be alive."""
        if self.seat_count == 1:
            blocks: Iterator[list[tuple[int, ...]]] = ([(index,)] for index in range(entrant_count))
        else:
            blocks = generate_lineup_blocks(entrant_count, max_host_count)
        for lineups in filter(None, blocks):
            for seed in self.seeds:
                for lineup in lineups:
                    yield ScheduledGame(seed, lineup)


def create_tournament(
    game_name: str,
    mode_name: str | None,
    options: dict[str, Any],
    seeds: range,
    is_recording_replays: bool = False,
    timeout_seconds: float = DEFAULT_TIMEOUT_SECONDS,
) -> Tournament:
    """Return a tournament of `mode_name`, or of the default mode for None. Raise BadInput if invalid."""
    api = import_bot_api(find_by_name("game", game_name, CABINETS).name)
    setup = api.create_setup(api.DEFAULT_MODE if mode_name is None else mode_name)
    config = GameConfig(setup.cabinet.name, setup.mode.name, options, is_recording_replays, timeout_seconds)
    if is_recording_replays and (config.game_name, config.mode_name) == ("tetris", "published"):
        raise BadInput("Tetris in mode published is played without keys, so it has no replays.")
    import_adapter(config.game_name).start_game(config, seeds[0], [True]).close()  # validates `options`
    return Tournament(config, seeds, setup.mode.seats, setup.mode.metric)
