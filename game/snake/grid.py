"""The Snake grid: cell contents, neighbor tables and the set of empty cells.

A cell is an index in row-major order. One sentinel cell after the last stands for everything outside the
board, and always contains WALL.
"""

from __future__ import annotations

from array import array

from game.core.game import shallow_copy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.core.chance import Chance

# Directions, clockwise. They index the three tables below.
UP = 0
RIGHT = 1
DOWN = 2
LEFT = 3
DIRECTIONS = ("up", "right", "down", "left")
OPPOSITE_DIRECTIONS = (DOWN, LEFT, UP, RIGHT)
DIRECTION_VECTORS = ((0, -1), (1, 0), (0, 1), (-1, 0))  # (delta_x, delta_y)

# Cell contents. The order matters: a snake can enter a cell whose content is below WALL,
# `EMPTY < content <= BONUS` tests for something edible, and fog hides the contents below PORTAL.
EMPTY = 0
FOOD = 1
BONUS = 2
WALL = 3
POISON = 4
PORTAL = 5
BODY = 6  # the body of a snake is BODY + its seat

JOURNAL_CAPACITY = 256


def get_cell_offsets(width: int) -> list[int]:
    """Return the change in cell index for a step in each direction, on a board of `width` columns."""
    return [delta_y * width + delta_x for delta_x, delta_y in DIRECTION_VECTORS]


def build_neighbor_tables(width: int, height: int, is_wrapping: bool) -> list[list[int]]:
    """Return the cell that each step leads to, indexed by direction and then by cell."""
    cell_count = width * height
    borders = (  # indexed by direction
        range(width),
        range(width - 1, cell_count, width),
        range(cell_count - width, cell_count),
        range(0, cell_count, width),
    )
    tables = []
    for direction, offset in enumerate(get_cell_offsets(width)):
        table = list(range(offset, cell_count + offset))
        for cell, wrapped_cell in zip(borders[direction], borders[OPPOSITE_DIRECTIONS[direction]]):
            table[cell] = wrapped_cell if is_wrapping else cell_count
        tables.append(table)
    return tables


class Grid:
    """The content of each cell. Setting, clearing and picking a random empty cell take constant time."""

    def __init__(self, width: int, height: int, is_wrapping: bool) -> None:
        self.width = width
        self.height = height
        self.is_wrapping = is_wrapping
        self.cell_count = width * height
        self.playable_cell_count = self.cell_count  # excludes permanent walls and portals
        self.neighbors = build_neighbor_tables(width, height, is_wrapping)
        self.cells = bytearray(self.cell_count) + bytes([WALL])
        self.portals: list[int] = []  # consecutive entries form a pair

        # A sparse set: the first `empty_count` entries of `empty_cells` are the empty cells, and
        # `empty_cell_indices` maps each of them to its index there.
        self.empty_cells = array("H", range(self.cell_count))
        self.empty_cell_indices = array("H", range(self.cell_count))
        self.empty_count = self.cell_count

        # A ring buffer of the most recently changed cells, from which a view updates incrementally.
        self.journal = array("H", [0] * JOURNAL_CAPACITY)
        self.change_count = 0

    def set_cell(self, cell: int, content: int) -> None:
        """Replace the content of `cell` with `content`, which must not be EMPTY."""
        if self.cells[cell] == EMPTY:
            self.empty_count -= 1
            index = self.empty_cell_indices[cell]
            last_empty_cell = self.empty_cells[self.empty_count]
            self.empty_cells[index] = last_empty_cell
            self.empty_cell_indices[last_empty_cell] = index
        self.cells[cell] = content
        self.journal[self.change_count % JOURNAL_CAPACITY] = cell
        self.change_count += 1

    def clear_cell(self, cell: int) -> None:
        """Empty `cell`, which must be occupied."""
        self.cells[cell] = EMPTY
        self.empty_cells[self.empty_count] = cell
        self.empty_cell_indices[cell] = self.empty_count
        self.empty_count += 1
        self.journal[self.change_count % JOURNAL_CAPACITY] = cell
        self.change_count += 1

    def list_changed_cells(self, previous_change_count: int) -> list[int]:
        """Return the cells changed since `previous_change_count`, or all if the journal is too short."""
        if self.change_count - previous_change_count > JOURNAL_CAPACITY:
            return list(range(self.cell_count))
        change_indices = range(previous_change_count, self.change_count)
        return [self.journal[index % JOURNAL_CAPACITY] for index in change_indices]

    def pick_empty_cell(self, random_generator: Chance) -> int:
        """Return a uniformly random empty cell. There must be at least one."""
        return self.empty_cells[random_generator.below(self.empty_count)]

    def add_terrain_cell(self, cell: int, content: int) -> None:
        """Permanently set the empty `cell` to `content`, which is WALL or PORTAL."""
        self.set_cell(cell, content)
        self.playable_cell_count -= 1

    def add_portal_pair(self, first_cell: int, second_cell: int) -> None:
        """Link two portals, so that a step into either arrives at the cell beyond the other."""
        for entry_cell, exit_cell in ((first_cell, second_cell), (second_cell, first_cell)):
            self.add_terrain_cell(entry_cell, PORTAL)
            self.portals.append(entry_cell)
            for direction, offset in enumerate(get_cell_offsets(self.width)):
                self.neighbors[direction][entry_cell - offset] = exit_cell + offset

    def get_offset_cell(self, cell: int, delta_x: int, delta_y: int) -> int:
        """Return the cell at an offset from `cell`, ignoring portals; the sentinel if it is off the board."""
        width = self.width
        x = cell % width + delta_x
        y = cell // width + delta_y
        if self.is_wrapping:
            return y % self.height * width + x % width
        return y * width + x if 0 <= x < width and 0 <= y < self.height else self.cell_count

    def get_manhattan_distance(self, first_cell: int, second_cell: int) -> int:
        """Return the number of steps between two cells, ignoring walls, portals and wrapping."""
        width = self.width
        return abs(first_cell % width - second_cell % width) + abs(first_cell // width - second_cell // width)

    def copy(self) -> Grid:
        """Return an independent grid. It shares `neighbors` and `portals`, which never change in play."""
        grid = shallow_copy(self)
        grid.cells = self.cells[:]
        grid.empty_cells = self.empty_cells[:]
        grid.empty_cell_indices = self.empty_cell_indices[:]
        grid.journal = self.journal[:]
        return grid
