"""The playfield: a grid of locked cells, with collision detection, line clears and garbage insertion."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.tetris.tetromino import Cell, Shape

    Row = list[str]  # each cell is a piece type, GARBAGE, or "" if empty

WIDTH = 10
HEIGHT = 40
FIRST_VISIBLE_ROW = 20  # the rows above it are the buffer zone
GARBAGE = "garbage"
EMPTY_ROW = [""] * WIDTH


class Playfield:
    """HEIGHT rows, top first, as in the page's table.

    Rows are copy-on-write: copies of a playfield share them, and the view detects a change by identity.
    """

    def __init__(self, stack: list[Row] | None = None) -> None:
        """Start with the rows of `stack`, top first, at the bottom of the playfield."""
        stack = stack or []
        self.top_row = HEIGHT - len(stack)  # index of the highest non-empty row; HEIGHT if there is none
        self.rows = [EMPTY_ROW] * self.top_row + stack
        self.update_top_row(self.top_row)

    def update_top_row(self, y: int) -> None:
        """Set `top_row` by scanning down from row `y`. All rows above `y` must be empty."""
        while y < HEIGHT and self.rows[y] == EMPTY_ROW:
            y += 1
        self.top_row = y

    def get_stack(self) -> list[Row]:
        """Return the rows from the highest non-empty one to the floor."""
        return self.rows[self.top_row :]

    def is_filled(self, x: int, y: int) -> bool:
        """Return whether the cell (`x`, `y`) is occupied or out of bounds."""
        return not (0 <= x < WIDTH and 0 <= y < HEIGHT) or self.rows[y][x] != ""

    def can_place(self, shape: Shape, x: int, y: int) -> bool:
        """Return whether `shape`, with its pivot at (`x`, `y`), is in bounds and collides with nothing."""
        if x + shape.left < 0 or x + shape.right >= WIDTH or y + shape.top < 0 or y + shape.bottom >= HEIGHT:
            return False
        if y + shape.bottom >= self.top_row:
            rows = self.rows
            for dx, dy in shape.offsets:
                if rows[y + dy][x + dx]:
                    return False
        return True

    def find_landing_y(self, shape: Shape, x: int, y: int) -> int:
        """Return the y at which `shape` lands if it drops straight down from (`x`, `y`)."""
        y = max(y, self.top_row - shape.bottom - 1)  # skip the empty rows above the stack
        while self.can_place(shape, x, y + 1):
            y += 1
        return y

    def fill_cells(self, cells: list[Cell], value: str) -> None:
        """Set each of `cells`, which must not be an empty list, to `value`."""
        for x, y in cells:
            row = self.rows[y][:]
            row[x] = value
            self.rows[y] = row
        self.update_top_row(min(self.top_row, min([y for _, y in cells])))

    def clear_lines(self) -> list[int]:
        """Remove the full rows, and return their former indices in ascending order."""
        rows = self.rows
        full_row_indices = [y for y in range(self.top_row, HEIGHT) if "" not in rows[y]]
        for y in full_row_indices:
            del rows[y]
            rows.insert(0, EMPTY_ROW)
        self.update_top_row(self.top_row)
        return full_row_indices

    def push_garbage_row(self, hole_column: int) -> bool:
        """Insert a garbage row at the bottom. Return False if that pushes blocks out of the top."""
        has_room = self.top_row > 0
        self.rows = self.rows[1:] + [["" if x == hole_column else GARBAGE for x in range(WIDTH)]]
        self.update_top_row(max(self.top_row - 1, 0))
        return has_room

    def copy(self) -> Playfield:
        return Playfield(self.get_stack())
