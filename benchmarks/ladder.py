"""Play each Versus skill level against the one below: `python -m benchmarks.ladder [LEVEL...]`."""

import sys
from dataclasses import dataclass

from game.core.api import run_controllers_to_end
from game.core.chance import Chance
from game.core.controller import call_locally
from game.tetris.bots.controller import SKILL_LEVELS, Bot
from tools.simulation import start_game

FIRST_SEED = 2_000_000
BOT_HANDLING_QUERY = "das=60&arr=10&sdf=0&das2=60&arr2=10&sdf2=0"  # a Versus bot's handling, for both seats
GAME_COUNT = 20
# A game between the highest levels can last an hour, so they play fewer.
FIRST_LONG_GAME_LEVEL = 9
LONG_GAME_COUNT = 9


@dataclass
class LevelTotals:
    """One skill level's sums over its games against another level."""

    level: int
    win_count: int = 0
    piece_count: int = 0
    sent_row_count: int = 0
    duration_seconds: float = 0


def play_game(seed: int, totals_by_seat: list[LevelTotals]) -> None:
    """Play one match between the levels of `totals_by_seat`, and add its results to them."""
    recorder = start_game(f"tetris/duel?seed={seed}&bot=2&{BOT_HANDLING_QUERY}")
    game = recorder.game
    controllers = [
        Bot("attack", SKILL_LEVELS[totals.level - 1], Chance(seed + side.seat)).generate_inputs(
            side, call_locally
        )
        for side, totals in zip(game.sides, totals_by_seat)
    ]
    run_controllers_to_end(recorder, controllers)
    for side, totals in zip(game.sides, totals_by_seat):
        if game.winner == side.seat:
            totals.win_count += 1
        totals.piece_count += side.piece_count
        totals.sent_row_count += side.attack
        totals.duration_seconds += game.time / 1000


def print_row(totals: LevelTotals, wins_text: str) -> None:
    pieces_per_second = totals.piece_count / totals.duration_seconds
    rows_per_minute = totals.sent_row_count * 60 / totals.duration_seconds
    print(f"| {totals.level} | {pieces_per_second:.2f} | {rows_per_minute:.0f} | {wins_text} |", flush=True)


def main() -> None:
    print("| Skill | Pieces a second | Rows a minute | Games won against the skill below |")
    print("|---|---|---|---|")
    for level in map(int, sys.argv[1:] or range(2, len(SKILL_LEVELS) + 1)):
        game_count = GAME_COUNT if level < FIRST_LONG_GAME_LEVEL else LONG_GAME_COUNT
        higher = LevelTotals(level)
        lower = LevelTotals(level - 1)
        for seed in range(FIRST_SEED, FIRST_SEED + game_count):
            play_game(seed, [higher, lower] if seed % 2 == 0 else [lower, higher])
        if lower.level == 1:
            print_row(lower, "")
        print_row(higher, f"{higher.win_count} of {game_count}")


if __name__ == "__main__":
    main()
