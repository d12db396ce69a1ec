"""Greedy Snake bots such as a class would write, as source texts that each define `bot(board)`."""

import random
from itertools import permutations, product

from game.snake.api import DIRECTIONS

DEFAULT_BOT_COUNT = 30
SHUFFLE_SEED = 0

DISTANCE_EXPRESSIONS = (
    "abs(dx) + abs(dy)",
    "dx * dx + dy * dy",
    "max(abs(dx), abs(dy)) + (abs(dx) + abs(dy)) / 100",
    "2 * abs(dx) + abs(dy)",
    "abs(dx) + 2 * abs(dy)",
)
HEADER_TEMPLATE = """\
ORDER = {order!r}


def distance(board, cell):
    dx = board.foods[0][0] - cell[0]
    dy = board.foods[0][1] - cell[1]
    return {distance}


"""
BOT_FUNCTIONS = (
    """\
def bot(board):
    safe = [way for way in ORDER if board.is_free(board.beyond(board.head, way))]
    return min(safe, key=lambda way: distance(board, board.beyond(board.head, way)), default=board.heading)
""",
    """\
def bot(board):
    choice = board.heading
    for way in [board.heading, *ORDER]:
        cell = board.beyond(board.head, way)
        if board.is_free(cell):
            if distance(board, cell) < distance(board, board.head):
                return way
            choice = way
    return choice
""",
    """\
def bot(board):
    choice, best = board.heading, float("inf")
    for way in ORDER:
        cell = board.beyond(board.head, way)
        if board.is_free(cell):
            has_exit = any(board.is_free(board.beyond(cell, turn)) for turn in ORDER)
            cost = distance(board, cell) + (0 if has_exit else 10_000)
            if cost < best:
                choice, best = way, cost
    return choice
""",
)


def generate_bot_sources(count: int = DEFAULT_BOT_COUNT) -> dict[str, str]:
    """Return `count` distinct sources by name. They differ in structure, distance metric and tie-breaking."""
    variants = list(product(permutations(DIRECTIONS), DISTANCE_EXPRESSIONS, BOT_FUNCTIONS))
    if not 0 <= count <= len(variants):
        raise ValueError(f"count must be from 0 to {len(variants)}, got {count}.")
    random.Random(SHUFFLE_SEED).shuffle(variants)
    return {
        f"greedy_{index:03d}": HEADER_TEMPLATE.format(order=order, distance=distance) + function
        for index, (order, distance, function) in enumerate(variants[:count])
    }
