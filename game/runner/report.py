"""The standings of a tournament, and their formats: a table, CSV and JSON."""

import csv
import io
import json
from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from game.runner.records import FinishedGame, SeatResult
from game.runner.summary_statistics import ResultSummary
from game.runner.tournament import Tournament

FORMULA_PREFIXES = ("=", "+", "-", "@")  # a spreadsheet evaluates a cell that starts with one
NAME_COLUMN_INDEX = 1


class Standing(NamedTuple):
    """One row of the standings."""

    rank: int  # from 1; tied entrants share a rank
    entrant_index: int
    name: str
    summary: ResultSummary


class HeadToHead(NamedTuple):
    win_count: int = 0
    draw_count: int = 0
    loss_count: int = 0


def format_title(tournament: Tournament) -> str:
    """Return a title such as "Snake classic, 10 games, seeds 0 to 9"."""
    seeds = tournament.seeds
    title = f"{tournament.config.game_name.title()} {tournament.config.mode_name}"
    if len(seeds) == 1:
        return f"{title}, seed {seeds[0]}"
    return f"{title}, {len(seeds):,} games, seeds {seeds[0]} to {seeds[-1]}"


def create_report_header(tournament: Tournament) -> dict[str, object]:
    """Return the fields that every JSON report starts with."""
    return {
        "game": tournament.config.game_name,
        "mode": tournament.config.mode_name,
        "seed": tournament.seeds[0],
        "games": len(tournament.seeds),
        "ranked_by": tournament.metric.name,
    }


def serialize_standing(standing: Standing) -> dict[str, object]:
    summary = standing.summary
    low, high = summary.clamped_interval or (None, None)
    return {
        "rank": standing.rank,
        "bot": standing.name,
        "mean": summary.mean,
        "low": low,
        "high": high,
        "games": summary.game_count,
        "wins": summary.win_count,
        "draws": summary.draw_count,
        "failures": summary.failure_count,
    }


def serialize_result(name: str, seat: int, seed: int, result: SeatResult) -> dict[str, object]:
    return {
        "bot": name,
        "seat": seat + 1,
        "seed": seed,
        "won": result.won,
        "drawn": result.drawn,
        "score": result.score,
        "count": result.count,
        "time": result.time,
        "failure": result.failure or None,
    }


def escape_formula(text: str) -> str:
    """Return `text` in a form that a spreadsheet treats as text."""
    return "'" + text if text.lstrip().startswith(FORMULA_PREFIXES) else text


class Report:
    """The results so far of the entrants in `names`. The order in which games are added has no effect."""

    def __init__(self, tournament: Tournament, names: Sequence[str]) -> None:
        self.tournament = tournament
        self.names = names
        self.games: list[FinishedGame] = []  # without replays
        self.results_by_entrant: list[list[SeatResult]] = [[] for _ in names]
        self.results_by_pair: dict[tuple[int, int], list[SeatResult]] = {}  # of the pair's first entrant

    def add_game(self, game: FinishedGame) -> None:
        self.games.append(game._replace(replay_code=""))
        indices = game.scheduled_game.entrant_indices
        for index, opponent_index, result in zip(indices, reversed(indices), game.results):
            self.results_by_entrant[index].append(result)
            self.results_by_pair.setdefault((index, opponent_index), []).append(result)

    def get_head_to_head(self, index: int, opponent_index: int) -> HeadToHead:
        results = self.results_by_pair.get((index, opponent_index), [])
        win_count = sum(1 for result in results if result.won)
        draw_count = sum(1 for result in results if result.drawn)
        return HeadToHead(win_count, draw_count, len(results) - win_count - draw_count)

    def compute_standings(self) -> list[Standing]:
        """Return the standings, best first. Tied entrants keep their order."""
        summaries = [ResultSummary(self.tournament.metric, results) for results in self.results_by_entrant]
        sorted_keys = sorted(summary.get_rank_key() for summary in summaries)
        standings = [
            Standing(bisect_left(sorted_keys, summary.get_rank_key()) + 1, index, self.names[index], summary)
            for index, summary in enumerate(summaries)
        ]
        return sorted(standings, key=lambda standing: standing.rank)

    def format_rows(self) -> list[list[str]]:
        """Return the text of the table's cells: a header, and then a row for each standing."""
        metric = self.tournament.metric
        rows = [["#", "Bot", metric.name.title(), "95% interval", "Games", "Won", "Drawn", "Failed"]]
        for rank, _, name, summary in self.compute_standings():
            mean = "-" if summary.mean is None else metric.format_value(summary.mean)
            counts = (summary.game_count, summary.win_count, summary.draw_count, summary.failure_count)
            rows.append(
                [str(rank), name, mean, summary.format_interval() or "-", *[f"{count:,}" for count in counts]]
            )
        return rows

    def format_table(self) -> str:
        """Return the standings as aligned columns: names to the left, and numbers to the right."""
        rows = self.format_rows()
        column_widths = [max(map(len, column)) for column in zip(*rows)]
        lines = []
        for row in rows:
            cells = [cell.rjust(width) for cell, width in zip(row, column_widths)]
            cells[NAME_COLUMN_INDEX] = row[NAME_COLUMN_INDEX].ljust(column_widths[NAME_COLUMN_INDEX])
            lines.append("  ".join(cells))
        return "\n".join(lines)

    def format_csv(self) -> str:
        rows = [
            serialize_standing(standing) | {"bot": escape_formula(standing.name)}
            for standing in self.compute_standings()
        ]
        output = io.StringIO()
        writer = csv.DictWriter(output, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
        return output.getvalue()

    def format_json(self) -> str:
        results = [
            serialize_result(self.names[index], seat, game.scheduled_game.seed, game.results[seat])
            for game in sorted(self.games, key=lambda game: game.scheduled_game)
            for seat, index in enumerate(game.scheduled_game.entrant_indices)
        ]
        bots = [serialize_standing(standing) for standing in self.compute_standings()]
        return json.dumps(create_report_header(self.tournament) | {"bots": bots, "results": results})
