"""The results of a run, in the forms that the page shows and stores. It runs on Pyodide."""

import base64
import json
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import permutations
from math import ceil

from game.core.errors import BadInput
from game.core.metrics import get_rank_key
from game.runner.protocol import Failure
from game.runner.records import FinishedGame, ScheduledGame, deserialize_game, serialize_game
from game.runner.report import HeadToHead, Report
from game.runner.tournament import Tournament

MAX_GRID_SIZE = 40  # entrants; the others' games are in their lists
GAMES_PER_PAGE = 20
MAX_CHUNK_SIZE = 100_000_000  # bytes, decompressed
DAMAGED_MESSAGE = "The stored results of that tournament are damaged."


def encode_chunk(games: Sequence[FinishedGame]) -> str:
    """Return `games` as compressed JSON in base64, followed by a space."""
    data = json.dumps([serialize_game(game) for game in games]).encode()
    return base64.b64encode(zlib.compress(data)).decode() + " "


def decode_chunks(text: str) -> Iterator[FinishedGame]:
    for chunk in text.split():
        data = zlib.decompressobj().decompress(base64.b64decode(chunk), MAX_CHUNK_SIZE)
        yield from map(deserialize_game, json.loads(data))


def get_winning_seat(game: FinishedGame) -> int | None:
    return next((seat for seat, result in enumerate(game.results) if result.won), None)


class RunResults:
    """The finished games of `tournament`, starting with those in `text`. Raises BadInput if it is damaged."""

    def __init__(self, tournament: Tournament, names: Sequence[str], text: str) -> None:
        self.tournament = tournament
        self.report = Report(tournament, names)
        self.games: dict[ScheduledGame, FinishedGame] = {}
        self.text = text
        self.unencoded_games: list[FinishedGame] = []
        try:
            for game in decode_chunks(text):
                if not tournament.has_game(game.scheduled_game, len(names)):
                    raise ValueError(f"{game.scheduled_game} is not in the schedule.")
                self.add_game(game)
        except (ValueError, TypeError, RecursionError, zlib.error):
            raise BadInput(DAMAGED_MESSAGE)
        self.unencoded_games.clear()

    def add_game(self, game: FinishedGame) -> None:
        if game.scheduled_game not in self.games:
            self.games[game.scheduled_game] = game
            self.report.add_game(game)
            self.unencoded_games.append(game)

    def encode(self) -> str:
        """Return the stored form of all games. It starts with the text of every earlier call."""
        if self.unencoded_games:
            if self.text and not self.text.endswith(" "):  # an imported text may lack its final space
                self.text += " "
            self.text += encode_chunk(self.unencoded_games)
            self.unencoded_games.clear()
        return self.text

    def format_standings(self) -> dict[str, object]:
        """Return the command's table. A row has the entrant's index, its cells and its failure count."""
        header, *cell_rows = self.report.format_rows()
        rows = [
            (standing.entrant_index, cells, standing.summary.failure_count)
            for standing, cells in zip(self.report.compute_standings(), cell_rows)
        ]
        return {"header": header, "rows": rows}

    def compare_solo_games(self, indexes: Sequence[int]) -> dict[tuple[int, int], HeadToHead]:
        """Return, for each pair in `indexes`, on how many seeds the first did better, as well and worse."""
        metric = self.tournament.metric
        keys_by_entrant: dict[int, dict[int, tuple[int, float]]] = defaultdict(dict)
        for (seed, (index,)), game in self.games.items():
            keys_by_entrant[index][seed] = get_rank_key(metric.get_value(game.results[0]), metric.is_race)
        records = {}
        for index, opponent_index in permutations(indexes, 2):
            opponent_keys = keys_by_entrant[opponent_index]
            counts = Counter(
                "draw" if key == opponent_keys[seed] else "win" if key < opponent_keys[seed] else "loss"
                for seed, key in keys_by_entrant[index].items()
                if seed in opponent_keys
            )
            records[index, opponent_index] = HeadToHead(counts["win"], counts["draw"], counts["loss"])
        return records

    def compute_grid(self) -> dict[str, object]:
        """Return the best entrants' indexes in order, and each one's `HeadToHead` against each of them."""
        indexes = [standing.entrant_index for standing in self.report.compute_standings()[:MAX_GRID_SIZE]]
        if self.tournament.seat_count == 1:
            records = self.compare_solo_games(indexes)
        else:
            records = {
                (first, second): self.report.get_head_to_head(first, second)
                for first, second in permutations(indexes, 2)
            }
        rows = [[records.get((index, opponent_index)) for opponent_index in indexes] for index in indexes]
        return {"entrant_indexes": indexes, "rows": rows}

    def format_outcome(self, game: FinishedGame) -> str:
        if len(game.results) == 1:
            metric = self.tournament.metric
            value = metric.get_value(game.results[0])
            return "Not finished" if value is None else f"{metric.name.title()} {metric.format_value(value)}"
        seat = get_winning_seat(game)
        if seat is None:
            return "A draw" if game.results[0].drawn else "Both failed"
        return self.report.names[game.scheduled_game.entrant_indices[seat]] + " won"

    def list_failures(self, game: FinishedGame) -> list[Failure]:
        """Return the message and the traceback of each failure in `game`."""
        return [
            Failure(f"{self.report.names[index]} failed. {result.failure}", result.traceback)
            for index, result in zip(game.scheduled_game.entrant_indices, game.results)
            if result.failure
        ]

    def list_games(
        self, entrant_index: int, opponent_index: int | None, has_failures_only: bool, page_index: int
    ) -> dict[str, object]:
        """Return one page of an entrant's games. In a solo mode, an opponent's games are added to them."""
        selected_indexes = {entrant_index, entrant_index if opponent_index is None else opponent_index}

        def is_selected(game: FinishedGame) -> bool:
            indexes = game.scheduled_game.entrant_indices
            if self.tournament.seat_count == 1 and indexes[0] in selected_indexes:
                result = game.results[0]
            elif selected_indexes.issubset(indexes):
                result = game.results[indexes.index(entrant_index)]
            else:
                return False
            return bool(result.failure) or not has_failures_only

        games = sorted(filter(is_selected, self.games.values()), key=lambda game: game.scheduled_game)
        rows = [
            (*game.scheduled_game, self.format_outcome(game), self.list_failures(game))
            for game in games[page_index * GAMES_PER_PAGE : (page_index + 1) * GAMES_PER_PAGE]
        ]
        return {"rows": rows, "page_count": ceil(len(games) / GAMES_PER_PAGE)}
