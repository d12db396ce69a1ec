"""Print the built-in bot's results with every set of modifiers: `python -m benchmarks.snake_modifiers`."""

import argparse
from itertools import combinations
from statistics import mean

from game.snake.api import play_seats
from game.snake.modes import MODES, MODIFIER_OPTIONS

FIRST_SEED = 1_000_000  # disjoint from the seeds of the tests
MODE_NAMES = [mode.name for mode in MODES if MODIFIER_OPTIONS[0] in mode.options]
MODIFIER_NAMES = [option.name for option in MODIFIER_OPTIONS]


def format_results(mode_name: str, modifiers: tuple[str, ...], size: str, game_count: int) -> str:
    """Return the mean score, with the numbers of full boards and of stalled games unless they are 0."""
    options = dict.fromkeys(modifiers, True)
    seeds = range(FIRST_SEED, FIRST_SEED + game_count)
    results = [play_seats([None], mode_name, seed, size=size, **options)[0] for seed in seeds]
    parts = [f"{mean(result.score for result in results):.0f}"]
    if win_count := len([result for result in results if result.won]):
        parts.append(f"{win_count} won")
    if failure_count := len([result for result in results if result.failure]):
        parts.append(f"{failure_count} stalled")
    return ", ".join(parts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=10, help="the games of each mode and set of modifiers")
    parser.add_argument("--size", default="12x12", help="the board")
    arguments = parser.parse_args()
    print("| Modifiers | " + " | ".join(MODE_NAMES) + " |\n" + "|---" * (len(MODE_NAMES) + 1) + "|")
    for modifier_count in range(len(MODIFIER_NAMES) + 1):
        for modifiers in combinations(MODIFIER_NAMES, modifier_count):
            cells = [format_results(name, modifiers, arguments.size, arguments.games) for name in MODE_NAMES]
            print("| " + " | ".join([", ".join(modifiers) or "none", *cells]) + " |", flush=True)


if __name__ == "__main__":
    main()
