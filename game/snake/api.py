"""Play Snake from Python, by the same rules as the page.

A bot is a function that receives a `Board` before each step and returns one of `DIRECTIONS`:

    >>> play(lambda board: "up", mode="walls", size="10x10")
    Result(seed=0, won=False, score=0, count=6)
"""

from __future__ import annotations

import reprlib
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import TYPE_CHECKING

from game.core import api
from game.core.api import BotError, Episode, Result, create_bot_setup, get_first_result, highlight_handler
from game.core.chance import Chance
from game.core.errors import BadInput
from game.core.game import NEVER, shallow_copy
from game.core.recorder import GameRecorder
from game.core.setup import Setup, find_by_name
from game.snake.fog import FieldOfView, is_hidden_by_fog
from game.snake.grid import BONUS, DIRECTIONS, EMPTY, POISON, WALL
from game.snake.modes import SNAKE
from game.snake.rules import NO_CELL, SnakeGame

if TYPE_CHECKING:
    from game.core.game import TimedInput

__all__ = ["DIRECTIONS", "BadInput", "Board", "Bot", "BotError", "Cell", "Result", "play"]

DEFAULT_MODE = "classic"
COUNT_UNIT = "steps"  # what `Result.count` counts

Cell = tuple[int, int]  # (x, y), from (0, 0) at the top left
Bot = Callable[["Board"], str]
"""Your function. It returns "up", "right", "down" or "left"."""

# A bot fails after this many steps per board cell without eating.
MAX_STEPS_WITHOUT_FOOD_PER_CELL = 100

# The symbols of `str(board)`.
OBJECT_SYMBOLS = ".*+#O"  # empty, food, bonus, wall and portal
OWN_BODY_SYMBOL = "o"
RIVAL_BODY_SYMBOL = "x"
OWN_HEAD_SYMBOL = "@"
RIVAL_HEAD_SYMBOL = "&"
POISON_SYMBOL = "!"
FOG_SYMBOL = "?"
CONTENT_SYMBOLS = OBJECT_SYMBOLS[:POISON] + POISON_SYMBOL + OBJECT_SYMBOLS[POISON:]  # indexed by cell content
# For each seat, a `bytes.translate` table from cell content to symbol.
SYMBOL_TABLES = [
    (CONTENT_SYMBOLS + OWN_BODY_SYMBOL + RIVAL_BODY_SYMBOL).encode().ljust(256),
    (CONTENT_SYMBOLS + RIVAL_BODY_SYMBOL + OWN_BODY_SYMBOL).encode().ljust(256),
]


@cache
def build_coordinate_tables(width: int, height: int) -> tuple[list[Cell], dict[Cell | None, int]]:
    """Return the (x, y) of each grid index, and the grid index of each (x, y)."""
    coordinates = [(x, y) for y in range(height) for x in range(width)]
    return coordinates, {cell: index for index, cell in enumerate(coordinates)}


def parse_direction(direction: str) -> int:
    """Return the index of `direction` in DIRECTIONS. Raise ValueError if it is not one of them."""
    if direction not in DIRECTIONS:
        raise ValueError(f"{reprlib.repr(direction)} is not one of {', '.join(DIRECTIONS)}")
    return DIRECTIONS.index(direction)


class Board:
    """A read-only view of the game from one seat. The board passed to a bot is updated as the game runs."""

    __slots__ = (
        "_contents",
        "_coordinates",
        "_field_of_view",
        "_game",
        "_indices",
        "_observer",
        "_seat",
        "_snake",
    )

    def __init__(self, game: SnakeGame, seat: int = 0) -> None:
        # Share the visible state of `game`, but not its random generator, which would reveal future food.
        self._game = shallow_copy(game)
        self._game.chance = Chance(0)
        self._game.max_food_count = 0
        self._game.is_bonus_enabled = False
        self._game.has_obstacles = False
        self._coordinates, self._indices = build_coordinate_tables(game.grid.width, game.grid.height)
        self._seat = seat
        self._snake = game.snakes[seat]
        self._contents = game.grid.cells
        self._field_of_view = FieldOfView(game.grid) if game.has_fog else None
        self._observer = self._snake  # the snake on whose head the field of view is centered

    def _is_hidden(self, index: int) -> bool:
        """Return whether fog hides the content of the cell at the grid index `index`."""
        return (
            self._field_of_view is not None
            and is_hidden_by_fog(self._contents[index])
            and not self._field_of_view.is_visible(self._observer.head, index)
        )

    def _find_visible_cells(self, content: int) -> list[Cell]:
        """Return the cells with `content` that fog does not hide, in row-major order."""
        cells = []
        index = -1
        while (index := self._contents.find(content, index + 1, len(self._coordinates))) >= 0:
            if not self._is_hidden(index):
                cells.append(self._coordinates[index])
        return cells

    @property
    def width(self) -> int:
        """The number of columns."""
        return self._game.grid.width

    @property
    def height(self) -> int:
        """The number of rows."""
        return self._game.grid.height

    @property
    def head(self) -> Cell:
        """The cell of the snake's head. A cell is (x, y), from (0, 0) at the top left."""
        return self._coordinates[self._snake.head]

    @property
    def heading(self) -> str:
        """The direction of the last step. As with the keys, a turn to its opposite is ignored."""
        return DIRECTIONS[self._snake.heading]

    @property
    def body(self) -> list[Cell]:
        """The snake's cells, from head to tail."""
        return [self._coordinates[index] for index in reversed(self._game.get_body_cells(self._snake))]

    @property
    def foods(self) -> list[Cell]:
        """The visible cells that contain food, oldest first. In fog there may be none."""
        foods = self._game.foods
        if self._field_of_view:
            foods = [index for index in foods if not self._is_hidden(index)]
        return [self._coordinates[index] for index in foods]

    @property
    def bonus(self) -> Cell | None:
        """The cell of the bonus, or None if none is visible."""
        cells = self._find_visible_cells(BONUS)
        return cells[0] if cells else None

    @property
    def poisons(self) -> list[Cell]:
        """The visible cells that contain poison."""
        return self._find_visible_cells(POISON)

    @property
    def walls(self) -> list[Cell]:
        """The visible cells that contain a maze's wall or an obstacle."""
        return self._find_visible_cells(WALL)

    @property
    def score(self) -> int:
        """The snake's score."""
        return self._snake.score

    @property
    def crashed(self) -> bool:
        """Whether the snake has crashed."""
        return self._snake.has_crashed

    @property
    def rival(self) -> Board | None:
        """The board from the other snake's seat in a duel, and None in any other mode."""
        return Board(self._game, 1 - self._seat) if len(self._game.snakes) > 1 else None

    def beyond(self, cell: Cell, direction: str) -> Cell | None:
        """Return the cell one step from `cell` in `direction`, or None if that is off the board.

        The step wraps around the board and passes through portals, as the snake would.
        """
        index = self._game.grid.neighbors[parse_direction(direction)][self._indices[cell]]
        return self._coordinates[index] if index < len(self._coordinates) else None

    def is_free(self, cell: Cell | None) -> bool:
        """Return whether `cell` is on the board and has no visible wall, poison, portal or snake."""
        index = self._indices.get(cell)
        if index is None:
            return False
        return self._contents[index] < WALL or (self._field_of_view is not None and self._is_hidden(index))

    def is_visible(self, cell: Cell | None) -> bool:
        """Return whether `cell` is on the board, and fog does not hide its content."""
        return cell in self._indices and not self._is_hidden(self._indices[cell])

    def after(self, direction: str, rival: str | None = None) -> Board:
        """Return a new board after one step in `direction`. Nothing is added, and no fog lifts.

        In a duel, `rival` is the other snake's direction. By default it goes straight, or turns to the first
        free cell if it is blocked.
        """
        game = self._game.copy()
        if self._field_of_view:
            self._clear_hidden_cells(game)
        directions = {self._seat: direction}
        if rival_board := self.rival:
            directions[1 - self._seat] = rival or rival_board._predict_direction()
        for seat, snake in enumerate(game.snakes):
            snake.queued_turns = []  # a turn that the rival has just queued must stay hidden
            snake.queue_turn(parse_direction(directions[seat]))
        if not game.outcome:
            game.tick()
        board = Board(game, self._seat)
        if self._field_of_view:
            board._observer = shallow_copy(self._observer)
        return board

    def _clear_hidden_cells(self, game: SnakeGame) -> None:
        """Remove what fog hides from `game`, a copy of this board's game, so that no step can reveal it."""
        for index, content in enumerate(self._contents[:-1]):
            if content != EMPTY and self._is_hidden(index):
                game.grid.clear_cell(index)
        game.foods = [index for index in game.foods if not self._is_hidden(index)]
        bonus_index = game.grid.cells.find(BONUS)
        game.bonus_cell = bonus_index if bonus_index >= 0 else NO_CELL

    def highlight(self, cells: Cell | Iterable[Cell | None] | None, color: str = "gold") -> None:
        """Draw one cell or many on the workshop's board, in a color such as "red". Elsewhere, do nothing."""
        if draw_cells := highlight_handler.get():
            draw_cells(cells, color)

    def _predict_direction(self) -> str:
        """Return the heading, unless it is blocked and another direction is free."""
        for direction in (self.heading, *DIRECTIONS):
            if self.is_free(self.beyond(self.head, direction)):
                return direction
        return self.heading

    def __str__(self) -> str:
        """Return the board as text, with one line for each row and one symbol for each cell."""
        symbols = self._contents.translate(SYMBOL_TABLES[self._seat])
        for snake in self._game.snakes:
            symbols[snake.head] = ord(OWN_HEAD_SYMBOL if snake is self._snake else RIVAL_HEAD_SYMBOL)
        if self._field_of_view:
            for index in filter(self._is_hidden, range(len(self._coordinates))):
                symbols[index] = ord(FOG_SYMBOL)
        width = self.width
        rows = [symbols[start : start + width] for start in range(0, len(self._coordinates), width)]
        return b"\n".join(rows).decode()


class Agent(api.Agent):
    """Connects a Snake bot to one seat. The base class documents each method."""

    game: SnakeGame
    max_count = NEVER

    def __init__(self, recorder: GameRecorder, seat: int, uses_key_inputs: bool = True) -> None:
        # A step needs at most one key, so omitting keys would save nothing: `uses_key_inputs` is ignored.
        super().__init__(recorder, seat)
        self.board = Board(self.game, seat)
        self.snake = self.game.snakes[seat]
        self.last_score = 0
        self.max_steps_without_food = MAX_STEPS_WITHOUT_FOOD_PER_CELL * self.game.grid.cell_count
        self.timeout_step = self.max_steps_without_food

    def observe(self) -> Board:
        return self.board

    def parse_answer(self, answer: object) -> str:
        if isinstance(answer, str) and answer in DIRECTIONS:
            return answer
        raise BotError(
            f"{self.describe_progress()} returned {reprlib.repr(answer)}, not one of {', '.join(DIRECTIONS)}."
        )

    def generate_inputs(self, game: SnakeGame, choice: str | None) -> Sequence[TimedInput]:
        """Return the inputs of one step. A `choice` of None finishes the game, which loses a duel."""
        if choice is None:
            return [(max(game.time, 0), self.seat, "finish")]
        wait_for_step = (game.due, self.seat, "")
        if choice == DIRECTIONS[self.snake.heading]:
            return [wait_for_step]
        return [(game.time, self.seat, choice), wait_for_step]

    def is_active(self) -> bool:
        """Return whether the bot is still playing. Record a failure if it has stopped eating."""
        step_count = self.game.step_count
        if self.snake.score != self.last_score:
            self.last_score = self.snake.score
            self.timeout_step = step_count + self.max_steps_without_food
        if step_count >= self.timeout_step and not self.is_retired:
            reason = f"had not eaten for {self.max_steps_without_food:,} steps, so it would never finish"
            self.record_failure(BotError(f"{self.describe_progress()} {reason}."))
        return not self.is_retired and step_count < self.max_count

    def describe_progress(self) -> str:
        return f"With seed {self.recorder.setup['seed']}, at step {self.game.step_count + 1}, the bot"

    def get_score_and_count(self) -> tuple[int, int]:
        return self.snake.score, self.game.step_count


def create_setup(mode: str = DEFAULT_MODE, **options: object) -> Setup:
    """Return the setup of a bot game. Raise BadInput if `mode` or one of `options` is invalid."""
    return create_bot_setup(SNAKE, find_by_name("Snake mode", mode, SNAKE.modes), options)


def play_seats(
    bots: Sequence[Bot | None], mode: str = DEFAULT_MODE, seed: int = 0, **options: object
) -> list[Result]:
    """Play one game and return each seat's result. In `bots`, None selects the built-in bot.

    A BotError is returned in `Result.failure`, not raised.
    """
    setup = create_setup(mode, seed=seed, **options)
    return Episode(setup, Agent, [bot is not None for bot in bots]).play(bots)


def play(
    bot: Bot | None = None, *, mode: str = DEFAULT_MODE, size: str = "20x20", seed: int = 0, **options: object
) -> Result:
    """Play one game with `bot`, or with the built-in bot if it is None. That is also a duel's opponent.

    `options` are those of the mode's link, such as `foods=3`. Raise BadInput for an invalid mode or option,
    and BotError if `bot` raises, returns anything but a direction, or stops eating.
    """
    return get_first_result(play_seats([bot], mode, seed, size=size, **options))
