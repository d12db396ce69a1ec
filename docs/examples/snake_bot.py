"""A Snake bot that moves towards food. Try: python -m game bot snake --bot docs/examples/snake_bot.py"""

from game.snake.api import DIRECTIONS, Board, play


def bot(board: Board) -> str:
    """Return the direction of the free neighbor cell with the least Manhattan distance to the food."""
    food_x, food_y = board.foods[0] if board.foods else board.head  # fog can hide all food
    distances = {}
    for direction in DIRECTIONS:
        cell = board.beyond(board.head, direction)
        if cell and board.is_free(cell):
            distances[direction] = abs(cell[0] - food_x) + abs(cell[1] - food_y)
    return min(distances, key=lambda direction: distances[direction], default=board.heading)


if __name__ == "__main__":
    result = play(bot, mode="walls", size="20x20", seed=1)
    print(f"Score {result.score} in {result.count} steps. Watch it at #replay/{result.replay()}")
