"""The modifier `fog`: which cells a player or a bot can see. It has no effect on the rules.

The visible cells form a disc around the head, which wraps around the board if the snake does. Outside it,
only the snake and the portals are visible.
"""

from __future__ import annotations

from game.snake.grid import PORTAL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.snake.grid import Grid

MIN_RADIUS = 3
MAX_RADIUS = 5  # bounds the cost of a step
SIDE_LENGTH_PER_RADIUS = 4


def is_hidden_by_fog(content: int) -> bool:
    """Return whether a cell with `content` is hidden when it is outside the disc."""
    return content < PORTAL


class FieldOfView:
    """The geometry of the disc on `grid`. It never reads the content of a cell."""

    def __init__(self, grid: Grid) -> None:
        radius = (min(grid.width, grid.height) + 1) // SIDE_LENGTH_PER_RADIUS
        radius = max(MIN_RADIUS, min(radius, MAX_RADIUS))
        self.grid = grid
        self.max_squared_distance = radius * (radius + 1)  # just under (radius + 0.5)², for a round outline
        deltas = range(-radius, radius + 1)
        self.disc_offsets = [(x, y) for y in deltas for x in deltas if self._is_in_disc(x, y)]
        self.rim_offsets = [
            (x, y)
            for x, y in self.disc_offsets
            if not (self._is_in_disc(abs(x) + 1, y) and self._is_in_disc(x, abs(y) + 1))
        ]

    def _is_in_disc(self, delta_x: int, delta_y: int) -> bool:
        return delta_x * delta_x + delta_y * delta_y <= self.max_squared_distance

    def is_visible(self, center: int, cell: int) -> bool:
        """Return whether `cell` is in the disc around the cell `center`."""
        grid = self.grid
        width = grid.width
        delta_x = abs(cell % width - center % width)
        delta_y = abs(cell // width - center // width)
        if grid.is_wrapping:
            delta_x = min(delta_x, width - delta_x)
            delta_y = min(delta_y, grid.height - delta_y)
        return self._is_in_disc(delta_x, delta_y)

    def list_visible_cells(self, center: int) -> list[int]:
        """Return the cells of the disc around `center`. On a small board that wraps, some are repeated."""
        return self._list_cells(center, self.disc_offsets)

    def list_affected_cells(self, old_center: int, new_center: int) -> list[int]:
        """Return a superset of the cells whose visibility changes when the center moves."""
        if old_center == new_center:
            return []
        is_adjacent = self.grid.get_manhattan_distance(old_center, new_center) == 1
        offsets = self.rim_offsets if is_adjacent else self.disc_offsets
        return self._list_cells(old_center, offsets) + self._list_cells(new_center, offsets)

    def _list_cells(self, center: int, offsets: list[tuple[int, int]]) -> list[int]:
        grid = self.grid
        cells = [grid.get_offset_cell(center, delta_x, delta_y) for delta_x, delta_y in offsets]
        return [cell for cell in cells if cell < grid.cell_count]
