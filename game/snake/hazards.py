"""The modifiers `obstacles` and `poison`, which add hazards to the board as the snake eats.

A hazard spawns only where its eight surrounding cells are on the board and passable. A path through its cell
can go around it on either side, so it never disconnects the board or creates a dead end. Hazards are removed
as the snake grows, so the last part of a game, and the condition for winning it, are those of the plain mode.
Each spawn tries a bounded number of cells, so its cost is independent of the board's size.
"""

from __future__ import annotations

from game.snake.grid import EMPTY, POISON, WALL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.core.chance import Chance
    from game.snake.grid import Grid

# No hazard spawns within this many steps of the head along any path, or this many straight ahead.
HEAD_CLEARANCE_STEPS = 3
FORWARD_CLEARANCE_STEPS = 6
SURROUNDING_OFFSETS = ((-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1))
MAX_SPAWN_ATTEMPTS = 16
MAX_POISON_OFFSET = 2  # from its food, in cells along each axis
EXTRA_POISON_COUNT = 2  # the limit exceeds the number of foods by this

# No hazard remains once the snake fills this much of the board. Until then, the board may hold one obstacle
# and one poison for each CELLS_PER_HAZARD cells that the snake has yet to grow.
HAZARD_FREE_FILL_PERCENT = 75
CELLS_PER_HAZARD = 5


def find_clearance_cells(grid: Grid, head: int, heading: int) -> list[int]:
    """Return the cells that are too close to `head` for a hazard, across borders and portals."""
    cells = [head]
    start_index = 0
    for _ in range(HEAD_CLEARANCE_STEPS):
        frontier = cells[start_index:]
        start_index = len(cells)
        for cell in frontier:
            for neighbor_table in grid.neighbors:
                neighbor = neighbor_table[cell]
                if neighbor < grid.cell_count and neighbor not in cells:
                    cells.append(neighbor)
    cell = head
    for _ in range(FORWARD_CLEARANCE_STEPS):
        cell = grid.neighbors[heading][cell]
        if cell == grid.cell_count:
            break
        cells.append(cell)
    return cells


def can_hold_hazard(grid: Grid, cell: int) -> bool:
    """Return whether `cell` is empty, and all eight cells around it are passable."""
    if grid.cells[cell] != EMPTY:
        return False
    for delta_x, delta_y in SURROUNDING_OFFSETS:
        if grid.cells[grid.get_offset_cell(cell, delta_x, delta_y)] >= WALL:
            return False
    return True


class HazardSpawner:
    """Updates the hazards on `grid` for one position: a snake of `length` cells with `head` and `heading`.

    Its methods modify a list of the hazards' cells, oldest first.
    """

    def __init__(self, grid: Grid, random_generator: Chance, head: int, heading: int, length: int) -> None:
        self.grid = grid
        self.random_generator = random_generator
        self.clearance_cells = find_clearance_cells(grid, head, heading)
        hazard_free_length = grid.playable_cell_count * HAZARD_FREE_FILL_PERCENT // 100
        self.max_hazard_count = max(0, (hazard_free_length - length) // CELLS_PER_HAZARD)

    def update_obstacles(self, obstacles: list[int]) -> None:
        """Add one obstacle if there is room for it, and remove the oldest ones in excess of the limit."""
        if len(obstacles) < self.max_hazard_count:
            self._spawn_hazard(WALL, obstacles, [])
        self._remove_oldest(obstacles, self.max_hazard_count)

    def update_poisons(self, poisons: list[int], food_cell: int, max_food_count: int) -> None:
        """Add one poison, near `food_cell` if possible, and remove the oldest ones in excess of the limit."""
        max_count = min(self.max_hazard_count, max_food_count + EXTRA_POISON_COUNT)
        if max_count > 0:
            nearby_cells = [self._pick_nearby_cell(food_cell) for _ in range(MAX_SPAWN_ATTEMPTS)]
            self._spawn_hazard(POISON, poisons, nearby_cells)
        self._remove_oldest(poisons, max_count)

    def _pick_nearby_cell(self, cell: int) -> int:
        delta_x = self.random_generator.below(2 * MAX_POISON_OFFSET + 1) - MAX_POISON_OFFSET
        delta_y = self.random_generator.below(2 * MAX_POISON_OFFSET + 1) - MAX_POISON_OFFSET
        return self.grid.get_offset_cell(cell, delta_x, delta_y)

    def _spawn_hazard(self, content: int, hazard_cells: list[int], preferred_cells: list[int]) -> None:
        """Put `content` on the first valid cell, if any, of `preferred_cells` and then some random cells."""
        grid = self.grid
        if grid.empty_count == 0:
            return
        random_cells = [grid.pick_empty_cell(self.random_generator) for _ in range(MAX_SPAWN_ATTEMPTS)]
        for cell in preferred_cells + random_cells:
            if cell not in self.clearance_cells and can_hold_hazard(grid, cell):
                grid.set_cell(cell, content)
                hazard_cells.append(cell)
                return

    def _remove_oldest(self, hazard_cells: list[int], max_count: int) -> None:
        while len(hazard_cells) > max_count:
            self.grid.clear_cell(hazard_cells.pop(0))
