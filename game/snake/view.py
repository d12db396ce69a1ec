"""The view of a Snake game: the CSS classes of its cells, and the figures beside the board."""

from __future__ import annotations

from game.core.formatting import format_duration
from game.core.view import SCORE, Figure, View, format_game_time
from game.snake.fog import FieldOfView, is_hidden_by_fog
from game.snake.grid import BODY, JOURNAL_CAPACITY, OPPOSITE_DIRECTIONS, PORTAL
from game.snake.rules import NO_CELL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.core.cabinet import CellClassGrid
    from game.snake.rules import SnakeGame

CONTENT_CLASSES = ("", "food", "food bonus", "wall", "poison")  # indexed by cell content, below PORTAL
# The side on which a body segment joins its neighbor, indexed by the direction of the step out of or into it.
EXIT_SIDE_CLASSES = ("north", "east", "south", "west")
ENTRY_SIDE_CLASSES = [EXIT_SIDE_CLASSES[direction] for direction in OPPOSITE_DIRECTIONS]
SEAT_MARKINGS = ("plain", "spotted")  # unlike colors, these hold in every theme and for every choice


def get_cell_classes(game: SnakeGame, cell: int) -> str:
    """Return the CSS classes of `cell`."""
    content = game.grid.cells[cell]
    if content < PORTAL:
        return CONTENT_CLASSES[content]
    if content == PORTAL:
        is_first_pair = game.grid.portals.index(cell) < 2
        return "portal" if is_first_pair else "portal second"
    snake = game.snakes[content - BODY]
    classes = "snake " if content == BODY else "snake second "
    if cell == snake.head:
        head_classes = "head crashed " if snake.has_crashed else "head "
        return classes + head_classes + ENTRY_SIDE_CLASSES[game.entry_directions[cell]]
    exit_side = EXIT_SIDE_CLASSES[game.exit_directions[cell]]
    if cell == snake.tail:
        return classes + "tail " + exit_side
    return classes + ENTRY_SIDE_CLASSES[game.entry_directions[cell]] + " " + exit_side


def get_fogged_cell_classes(game: SnakeGame, cell: int) -> str:
    """Return the CSS classes of `cell`, which is outside the field of view."""
    return "fog" if is_hidden_by_fog(game.grid.cells[cell]) else get_cell_classes(game, cell) + " fog"


def get_bonus_countdown(game: SnakeGame) -> int | str | None:
    """Return the steps until the bonus expires, a dash if there is none, or None if bonuses are off."""
    if not game.is_bonus_enabled:
        return None
    return "–" if game.bonus_cell == NO_CELL else game.bonus_expiry_step - game.step_count


def get_length(game: SnakeGame, seat: int = 0) -> int:
    """Return the length of the snake of `seat`, including its pending growth."""
    snake = game.snakes[seat]
    return snake.length + snake.pending_growth


class SnakeView(View):
    """Reports changed cells from the grid's journal, so an update's cost is independent of snake length."""

    figures = (
        SCORE,
        Figure("length", "Length", get_length),
        Figure("time", "Time", format_game_time),
        Figure("lasted", "Time", lambda game: format_duration(game.time, 1)),
        Figure("steps", "Steps", lambda game: game.step_count),
        Figure("bonus", "Bonus", get_bonus_countdown),
        Figure("one", "Plain", lambda game: game.snakes[0].score, seat=0),
        Figure("two", "Spotted", lambda game: game.snakes[1].score, seat=1),
    )
    summary = "length lasted steps"
    beat = "Foods"

    def __init__(self, game: SnakeGame) -> None:
        self.columns = game.grid.width
        self.rows = game.grid.height
        self.edge = "open" if game.rules.is_wrapping else "solid"
        self.field_of_view = FieldOfView(game.grid) if game.has_fog else None
        # The state at the last call of `changes`.
        self.last_game: SnakeGame | None = None
        self.last_change_count = 0
        self.last_head = game.snakes[0].head
        self.last_end_cells: list[int] = []
        self.last_contents = bytearray(game.grid.cell_count)

    def changes(self, game: SnakeGame) -> dict[int, str]:
        """Return the classes of the changed cells, and of each snake's previous and current head and tail."""
        grid = game.grid
        contents = grid.cells
        last_contents = self.last_contents
        end_cells = [cell for snake in game.snakes for cell in (snake.head, snake.tail)]
        if game is self.last_game and grid.change_count - self.last_change_count <= JOURNAL_CAPACITY:
            cells = grid.list_changed_cells(self.last_change_count)
        elif self.field_of_view:
            cells = list(range(grid.cell_count))
        else:  # the journal does not cover the changes, as after a seek in a replay
            cells = [cell for cell in range(grid.cell_count) if contents[cell] or last_contents[cell]]
        for cell in end_cells + self.last_end_cells:
            if cell not in cells:
                cells.append(cell)
        self.last_game = game
        self.last_change_count = grid.change_count
        self.last_end_cells = end_cells
        for cell in cells:
            last_contents[cell] = contents[cell]
        if self.field_of_view:
            return self._apply_fog(game, self.field_of_view, cells)
        return {cell: get_cell_classes(game, cell) for cell in cells}

    def _apply_fog(self, game: SnakeGame, field_of_view: FieldOfView, cells: list[int]) -> dict[int, str]:
        """Return the classes of `cells`, and of the cells that have entered or left `field_of_view`."""
        head = game.snakes[0].head
        classes = {}
        for cell in cells + field_of_view.list_affected_cells(self.last_head, head):
            is_visible = field_of_view.is_visible(head, cell)
            classes[cell] = (
                get_cell_classes(game, cell) if is_visible else get_fogged_cell_classes(game, cell)
            )
        self.last_head = head
        return classes

    def get_seat_picture(self, seat: int) -> CellClassGrid:
        classes = "snake second " if seat else "snake "
        return [[classes + segment for segment in ("tail east", "east west", "east west", "head west")]]

    def read_seat_figure(self, figure: Figure, game: SnakeGame, seat: int) -> object:
        return get_length(game, seat) if figure.name == "length" else figure.read(game)

    def side_of(self, game: SnakeGame, seat: int) -> tuple[str, object]:
        return SEAT_MARKINGS[seat], game.snakes[seat].score
