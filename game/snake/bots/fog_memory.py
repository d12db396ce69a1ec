"""What the built-in bot knows of a board in fog. The bots search this instead of the real game."""

from __future__ import annotations

from game.core.game import shallow_copy
from game.snake.fog import FieldOfView, is_hidden_by_fog
from game.snake.grid import BONUS, EMPTY, FOOD, POISON, WALL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.snake.rules import SnakeGame


class FogMemory:
    """Maintains `known_game`, in which each cell has the content that was last seen in it.

    While no food is known, each cell that has not been seen since the last food spawned appears as food. A
    bot that seeks the nearest food therefore explores the board, with its usual safety checks.
    """

    def __init__(self, game: SnakeGame) -> None:
        self.game = game
        self.field_of_view = FieldOfView(game.grid)
        self.known_contents = bytearray(game.grid.cell_count) + bytes([WALL])
        self.exploration_contents = self.known_contents[:]
        self.last_change_count = game.grid.change_count
        self.known_game = shallow_copy(game)
        self.known_game.grid = shallow_copy(game.grid)
        self.known_game.foods = []
        self.known_game.obstacles = []
        self.known_game.poisons = []
        for cell in game.get_body_cells(game.snakes[0]):
            self.known_contents[cell] = game.grid.cells[cell]
        self._restart_exploration((EMPTY,))
        self.update()

    def update(self) -> None:
        """Bring `known_game` up to date with what is visible in the real game."""
        game = self.game
        known_game = self.known_game
        self._track_body()
        if game.eaten_count != known_game.eaten_count:
            self._restart_exploration((EMPTY, POISON))
        elif bytes([FOOD]) not in self.exploration_contents:  # the food is where a removed obstacle was
            self._restart_exploration((EMPTY, POISON, WALL))
        self._observe_visible_cells()
        known_game.step_count = game.step_count
        known_game.eaten_count = game.eaten_count
        known_game.grid.cells = self.known_contents if known_game.foods else self.exploration_contents

    def _track_body(self) -> None:
        """Record the cells that the snake has entered or left, which fog never hides."""
        grid = self.game.grid
        for cell in grid.list_changed_cells(self.last_change_count):
            if not is_hidden_by_fog(grid.cells[cell]):
                self._record_content(cell, grid.cells[cell])
            elif not is_hidden_by_fog(self.known_contents[cell]):
                self._record_content(cell, EMPTY)
        self.last_change_count = grid.change_count

    def _restart_exploration(self, candidate_contents: tuple[int, ...]) -> None:
        """Mark as unexplored each cell whose known content is one of `candidate_contents`."""
        contents = bytes(self.known_contents)
        for content in candidate_contents:
            contents = contents.replace(bytes([content]), bytes([FOOD]))
        self.exploration_contents = bytearray(contents)
        self.exploration_contents[-1] = WALL  # the grid's sentinel cell

    def _observe_visible_cells(self) -> None:
        contents = self.game.grid.cells
        known_contents = self.known_contents
        foods = self.known_game.foods
        for cell in self.field_of_view.list_visible_cells(self.game.snakes[0].head):
            self._record_content(cell, contents[cell])
            if EMPTY < contents[cell] <= BONUS and cell not in foods:
                foods.append(cell)
        self.known_game.foods = [cell for cell in foods if EMPTY < known_contents[cell] <= BONUS]

    def _record_content(self, cell: int, content: int) -> None:
        self.known_contents[cell] = content
        self.exploration_contents[cell] = content
