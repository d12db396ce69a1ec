"""A Tetris bot that stacks flat. Try: python -m game bot tetris --bot docs/examples/tetris_bot.py"""

from itertools import pairwise

from game.tetris.api import Placement, Turn, play


def compute_cost(placement: Placement) -> int:
    """Evaluate the resulting stack by its holes, total height and bumpiness. Lower is better."""
    stack = placement.after
    bumpiness = sum(abs(left - right) for left, right in pairwise(stack.heights))
    return 8 * stack.holes + 2 * sum(stack.heights) + bumpiness


def bot(turn: Turn) -> Placement:
    return min(turn.placements, key=compute_cost)


if __name__ == "__main__":
    result = play(bot, mode="sprint", seed=1)
    print(f"{result.count} lines, score {result.score}. Watch it at #replay/{result.replay()}")
