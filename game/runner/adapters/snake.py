"""Snake's adapter. The host gets a copy of the visible game once, and then the changes of each step."""

import io
import pickle
import reprlib
from base64 import b64decode, b64encode
from collections.abc import Sequence
from typing import Any

from game.core.api import BotError, Episode
from game.core.chance import Chance
from game.runner.adapters.base import GameCoroutine, play_episode
from game.runner.records import GameConfig
from game.snake.api import Agent, Board, create_setup
from game.snake.grid import DIRECTIONS, EMPTY, JOURNAL_CAPACITY
from game.snake.rules import Snake, SnakeGame


def start_game(config: GameConfig, seed: int, user_bot_seats: Sequence[bool]) -> GameCoroutine:
    setup = create_setup(config.mode_name, seed=seed, **config.options)
    return play_episode(Episode(setup, Agent, user_bot_seats))


def get_visible_attributes(snake: Snake) -> dict[str, Any]:
    """Return the attributes of `snake`, without the turn that its bot may have chosen for this step."""
    return {**vars(snake), "queued_turns": []}


def get_cell_lists(game: SnakeGame) -> list[list[int]]:
    """Return the lists that a board shares with the running game, such as `foods`."""
    return [value for value in vars(game).values() if type(value) is list and value is not game.snakes]


class VisibleStatePickler(pickle.Pickler):
    """Omits random generators and queued turns. Only the host unpickles, so it trusts only the referee."""

    def reducer_override(self, value: object) -> Any:
        if isinstance(value, Chance):
            return Chance, (0,)
        if isinstance(value, Snake):
            return Snake, (value.cell_value, value.head, value.heading), get_visible_attributes(value)
        return NotImplemented


class RefereeCodec:
    def __init__(self) -> None:
        self.board: Board | None = None  # of the last observation
        self.cell_lists: list[list[int]] = []
        self.change_count = 0  # the grid's, at the last observation

    def encode_observation(self, board: Board) -> Any:
        """Return a snapshot as a str, or the changes since the last observation as a list."""
        game = board._game
        grid = game.grid
        change_indices = range(self.change_count, grid.change_count)
        self.change_count = grid.change_count
        if board is not self.board or len(change_indices) > JOURNAL_CAPACITY:
            self.board = board
            self.cell_lists = get_cell_lists(game)
            snapshot = io.BytesIO()
            VisibleStatePickler(snapshot).dump((game, board._seat))
            return b64encode(snapshot.getvalue()).decode()
        changed_cells = [grid.journal[index % JOURNAL_CAPACITY] for index in change_indices]
        return [
            [(cell, grid.cells[cell]) for cell in changed_cells],
            [list(get_visible_attributes(snake).values()) for snake in game.snakes],
            [list(cells) for cells in self.cell_lists],
        ]

    def decode_answer(self, data: object) -> object:
        return data


class HostCodec:
    def __init__(self) -> None:
        self.board: Board | None = None
        self.cell_lists: list[list[int]] = []

    def decode_observation(self, data: Any) -> Board:
        if isinstance(data, str):
            self.board = Board(*pickle.loads(b64decode(data)))
            self.cell_lists = get_cell_lists(self.board._game)
            return self.board
        assert self.board
        game = self.board._game
        grid = game.grid
        cell_changes, snake_values, cell_lists = data
        for cell, content in cell_changes:
            if content != EMPTY:
                grid.set_cell(cell, content)
            elif grid.cells[cell] != EMPTY:
                grid.clear_cell(cell)
        for snake, values in zip(game.snakes, snake_values):
            previous_head = snake.head
            attributes = vars(snake)
            attributes.update(zip(attributes, values))
            if snake.head != previous_head:  # a bot is called before every step, so it moved one cell
                game.exit_directions[previous_head] = snake.heading
                game.entry_directions[snake.head] = snake.heading
        for cells, new_cells in zip(self.cell_lists, cell_lists):
            cells[:] = new_cells
        return self.board

    def encode_answer(self, answer: object) -> str:
        if isinstance(answer, str) and answer in DIRECTIONS:
            return answer
        raise BotError(f" returned {reprlib.repr(answer)}, not one of {', '.join(DIRECTIONS)}.")
