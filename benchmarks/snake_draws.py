"""Print greedy bots' draws and each seat's wins in duels: `python -m benchmarks.snake_draws`."""

import argparse
from collections import Counter
from itertools import permutations
from math import sqrt
from typing import Any

from benchmarks.greedy_bots import DEFAULT_BOT_COUNT, generate_bot_sources
from game.runner.summary_statistics import NORMAL_QUANTILE
from game.snake.api import Bot, play_seats


def load_bots(count: int) -> list[Bot]:
    bots = []
    for source in generate_bot_sources(count).values():
        namespace: dict[str, Any] = {}
        exec(source, namespace)
        bots.append(namespace["bot"])
    return bots


def find_winner(bots: tuple[Bot, ...], seed: int, edition: int, size: str = "20x20") -> int | None:
    """Play one duel, and return the winning seat, or None for a draw."""
    first_result, _ = play_seats(bots, "duel", seed, edition=edition, size=size)
    if first_result.drawn:
        return None
    return 0 if first_result.won else 1


def count_round_robin_winners(bot_count: int, seed_count: int, edition: int) -> Counter[int | None]:
    """Return the wins of each seat, and the draws under None, when every pair plays from both seats."""
    pairs = list(permutations(load_bots(bot_count), 2))
    return Counter(find_winner(pair, seed, edition) for pair in pairs for seed in range(seed_count))


def count_independent_winners(game_count: int, size: str) -> Counter[int | None]:
    """Like `count_round_robin_winners`, but with a new seed for each game, so that games are independent."""
    pairs = list(permutations(load_bots(DEFAULT_BOT_COUNT), 2))
    return Counter(find_winner(pairs[seed % len(pairs)], seed, 2, size) for seed in range(game_count))


def print_row(label: str, edition: int, winners: Counter[int | None], has_interval: bool = False) -> None:
    decided_count = winners[0] + winners[1]
    share_text = "–"
    if decided_count:
        share = winners[0] / decided_count
        share_text = f"{share:.1%}"
        if has_interval:
            share_text += f" ± {NORMAL_QUANTILE * sqrt(share * (1 - share) / decided_count):.1%}"
    draw_share = winners[None] / winners.total()
    print(f"| {label} | {edition} | {winners.total():,} | {draw_share:.1%} | {share_text} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--games", type=int, default=3480, help="the games of each test for a seat's advantage"
    )
    game_count = parser.parse_args().games
    print("| Duels | Edition | Games | Drawn | Player 1's share of the wins |\n" + "|---" * 5 + "|")
    for edition in (1, 2):
        print_row("30 bots, seeds 0 and 1", edition, count_round_robin_winners(30, 2, edition))
        print_row("4 bots, 20 seeds", edition, count_round_robin_winners(4, 20, edition))
    for size in ("20x20", "9x9"):
        winners = count_independent_winners(game_count, size)
        print_row(f"30 bots, a seed for each game, {size}", 2, winners, has_interval=True)


if __name__ == "__main__":
    main()
