"""Runs a tournament for `bot` or `match`, with its progress and its replay files."""

from collections.abc import Generator, Sequence
from contextlib import closing
from pathlib import Path

from game.cli.errors import CommandError
from game.cli.progress import ProgressReporter
from game.cli.replay_files import format_lineup, write_replay_file
from game.runner.processes.worker_pool import PoolOptions, WorkerError, play_games
from game.runner.records import Entrant, FinishedGame
from game.runner.tournament import Tournament


def stop_at_first_failure(
    games: Generator[FinishedGame, None, None], first_seed: int
) -> Generator[FinishedGame, None, None]:
    """Yield one bot's `games` in the order of their seeds. Raise CommandError at the first that it fails."""
    games_by_seed = {}
    next_seed = first_seed
    with closing(games):
        for game in games:
            games_by_seed[game.scheduled_game.seed] = game
            while next_game := games_by_seed.pop(next_seed, None):
                if failure := next_game.results[0].failure:
                    raise CommandError(failure)
                yield next_game
                next_seed += 1


def run_tournament(
    tournament: Tournament,
    entrants: Sequence[Entrant],
    options: PoolOptions,
    replay_directory: Path | None,
    is_single_bot: bool,
) -> Generator[FinishedGame, None, None]:
    """Yield each finished game.

    If `is_single_bot`, the bot's first failure raises CommandError, and file names omit the entrant's name.
    """
    config = tournament.config
    games = play_games(tournament, entrants, options)
    if is_single_bot:
        games = stop_at_first_failure(games, tournament.seeds[0])
    progress = ProgressReporter(tournament.count_games(len(entrants)))
    try:
        with closing(games):
            for finished_count, game in enumerate(games, 1):
                if replay_directory:
                    seed, entrant_indices = game.scheduled_game
                    stem = f"{config.game_name}-{config.mode_name}-{seed}"
                    if not is_single_bot:
                        stem += "-" + format_lineup([entrants[index] for index in entrant_indices])
                    write_replay_file(replay_directory, stem, game.replay_code)
                yield game
                progress.report_progress(finished_count)
    except WorkerError as error:
        raise CommandError(str(error)) from error
    finally:
        progress.clear_line()
