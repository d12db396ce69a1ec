"""Online play on a simulated network: `python -m benchmarks.netplay [--matches N] [--rewrite-matches N]`."""

import argparse
import sys
from collections import Counter

from tools.netplay_checks import count_rewrites, is_consistent
from tools.simulated_network import simulate_match

REWRITE_ROUND_TRIPS_MS = (300, 225, 150, 75)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=10_000)
    parser.add_argument("--rewrite-matches", type=int, default=100)
    arguments = parser.parse_args()
    failed_seeds = [seed for seed in range(arguments.matches) if not is_consistent(simulate_match(seed))]
    print(f"Identical, verified replays: {arguments.matches - len(failed_seeds)} of {arguments.matches}")
    if failed_seeds:
        print("Failed seeds:", failed_seeds[:20])
    totals: Counter[str] = Counter()
    for seed in range(arguments.rewrite_matches):
        totals.update(count_rewrites(seed, REWRITE_ROUND_TRIPS_MS[seed // 2 % len(REWRITE_ROUND_TRIPS_MS)]))
    print(f"{arguments.rewrite_matches} Tetris matches with round trips up to 300 ms:", dict(totals))
    return 1 if failed_seeds or totals["rewrites"] else 0


if __name__ == "__main__":
    sys.exit(main())
