"""The graph of 2 × 2 blocks that restricts the moves of the cell tree bot.

The board is partitioned into blocks of 2 × 2 cells. Each block is a directed cycle, and all have the same
orientation. A cell therefore has at most two exits: INNER, to the next cell of its block, and CROSS, into the
adjacent block.

    a → b   c → d         a → b → c → d
    ↑   ↓   ↑   ↓         ↑           ↓
    e ← f   g ← h         e ← f ← g ← h

Blocks are the vertices of the block graph, and adjacent blocks share an edge. Each edge has a pair of cells
with the same two successors: b and g both lead to c and f. If both take their INNER exit (left), the cycles
stay apart. If both take their CROSS exit (right), the cycles merge. Merging along the edges of a spanning
tree, the cell tree, gives a Hamiltonian cycle of the board. In this package, "edge" always means an edge of
the block graph, and "border" means the boundary of the board.

Taking the CROSS exit at every edge also traces a cycle, around a face of the block graph: either a point
where four blocks meet, or the outer face along the border. Every cell is on one block cycle and one face
cycle. An INNER step stays on its block and enters another face; a CROSS step does the reverse.

Each step has an area term from the shoelace formula. The terms of a closed path add up to twice its signed
area, from which pathfinder.py computes the size of an enclosed region in constant time.

If a side is odd, the last blocks along it are three cells long. If both are odd, the board has no Hamiltonian
cycle. The corner block is then 3 × 3, and its cycle branches to either its center cell or its corner cell.
"""

from __future__ import annotations

from game.snake.grid import DIRECTION_VECTORS, DOWN, LEFT, RIGHT, UP

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from game.snake.grid import Grid

# The exit types. They index the pairs of tables in BlockGraph, and `1 - exit_type` is the other exit.
INNER = 0
CROSS = 1
EXIT_TYPES = (INNER, CROSS)

OUTER_FACE = 0  # the id of the face along the border, which starts at cell 0

# Added to the area term of a step that wraps around the board. They exceed any real area, so they identify a
# closed path that winds around the torus. They differ, so that the two axes do not cancel.
HORIZONTAL_WINDING_AREA = 1 << 16
VERTICAL_WINDING_AREA = 5 * HORIZONTAL_WINDING_AREA

# On a board that wraps, every cell's border distance is the shorter side divided by this: about the mean
# distance on a board with solid borders.
MEAN_BORDER_DISTANCE_DIVISOR = 6


def get_block_spans(side_length: int) -> list[tuple[int, int]]:
    """Return the first and last coordinate of each block along a side of `side_length` cells."""
    return [
        (first, side_length - 1 if first + 3 == side_length else first + 1)
        for first in range(0, side_length - 1, 2)
    ]


class BlockGraph:
    """Lookup tables indexed by cell, valid once `build_tables` has run.

    `no_cell`, the grid's sentinel index, marks a missing entry. The id of a block or face is its first cell.
    """

    def __init__(self, grid: Grid, is_clockwise: bool) -> None:
        table_length = grid.cell_count + 1
        self.grid = grid
        self.is_clockwise = is_clockwise
        self.no_cell = grid.cell_count
        self.inner_successors = [self.no_cell] * table_length
        self.cross_successors = [self.no_cell] * table_length
        self.paired_cells = [self.no_cell] * table_length  # the other cell of the same edge
        self.face_ids = [self.no_cell] * table_length
        self.block_ids = [self.no_cell] * table_length
        self.border_distances = [self.no_cell] * table_length

        # Pairs of tables, indexed by exit type and then by cell.
        self.successors = (self.inner_successors, self.cross_successors)
        self.area_terms = ([self.no_cell] * table_length, [self.no_cell] * table_length)
        # The cycle that a step of this exit type enters when it arrives at the cell.
        self.cycle_ids = (self.face_ids, self.block_ids)
        # The sum of the area terms along that cycle, from its first cell to this one.
        self.prefix_areas = ([self.no_cell] * table_length, [self.no_cell] * table_length)

    def build_tables(self) -> Iterator[None]:
        """Fill the tables, yielding after each block and after each cell of a face."""
        width = self.grid.width
        height = self.grid.height
        column_spans = get_block_spans(width)
        for top, bottom in get_block_spans(height):
            for left, right in column_spans:
                self._add_block(top * width + left, right - left, bottom - top)
                yield
        if width % 2 == 1 and height % 2 == 1:
            self._add_corner_branch()
        for cell in range(self.no_cell):
            yield from self._trace_face(cell)

    def _add_block(self, first_cell: int, horizontal_step_count: int, vertical_step_count: int) -> None:
        """Fill the tables for the block whose top left cell is `first_cell`."""
        neighbors = self.grid.neighbors
        directions = (RIGHT, DOWN, LEFT, UP) if self.is_clockwise else (DOWN, RIGHT, UP, LEFT)
        outward_turn = -1 if self.is_clockwise else 1
        cell = first_cell
        prefix_area = 0
        for direction in directions:
            outward = (direction + outward_turn) % 4
            for _ in range(horizontal_step_count if direction in (LEFT, RIGHT) else vertical_step_count):
                successor = neighbors[direction][cell]
                self.inner_successors[cell] = successor
                self.cross_successors[cell] = neighbors[outward][cell]
                self.paired_cells[cell] = neighbors[outward][successor]
                self.block_ids[cell] = first_cell
                self.prefix_areas[CROSS][cell] = prefix_area
                self.area_terms[INNER][cell] = self._compute_area_term(cell, direction)
                self.area_terms[CROSS][cell] = self._compute_area_term(cell, outward)
                prefix_area += self.area_terms[INNER][cell]
                cell = successor

    def _add_corner_branch(self) -> None:
        """Give the cell before the 3 × 3 block's corner cell a CROSS exit to the block's center cell."""
        width = self.grid.width
        corner_cell = self.no_cell - 1
        branch_cell = corner_cell - (width if self.is_clockwise else 1)
        center_cell = corner_cell - width - 1
        # Remove the edges at both cells, so that no later choice depends on which branch the snake took.
        for cell in (branch_cell, corner_cell):
            for edge_cell in (self.paired_cells[cell], cell):
                self.cross_successors[edge_cell] = self.no_cell
                self.paired_cells[edge_cell] = self.no_cell
        self.cross_successors[branch_cell] = center_cell
        self.inner_successors[center_cell] = self.inner_successors[corner_cell]
        self.block_ids[center_cell] = self.block_ids[corner_cell]

    def _trace_face(self, first_cell: int) -> Iterator[None]:
        """Fill the tables for the face cycle through `first_cell`, unless it is already traced."""
        width = self.grid.width
        height = self.grid.height
        has_border = self.cross_successors[0] == self.no_cell
        cell = first_cell
        prefix_area = 0
        while self.face_ids[cell] == self.no_cell:
            if has_border:
                y, x = divmod(cell, width)
                self.border_distances[cell] = min(x, y, width - 1 - x, height - 1 - y)
            else:
                self.border_distances[cell] = min(width, height) // MEAN_BORDER_DISTANCE_DIVISOR
            self.face_ids[cell] = first_cell
            self.prefix_areas[INNER][cell] = prefix_area
            exit_type = INNER if self.paired_cells[cell] == self.no_cell else CROSS
            prefix_area += self.area_terms[exit_type][cell]
            if first_cell == OUTER_FACE:
                prefix_area += 1  # an enclosed region contains all of each border cell, not half of it
            cell = self.successors[exit_type][cell]
            yield

    def _compute_area_term(self, cell: int, direction: int) -> int:
        """Return the shoelace term of a step from `cell`. If it wraps, this corrects for the jump in x."""
        width = self.grid.width
        y, x = divmod(cell, width)
        delta_x, delta_y = DIRECTION_VECTORS[direction]
        horizontal_winding = (x + delta_x) // width  # -1, 0 or 1
        vertical_winding = (y + delta_y) // self.grid.height
        area = (
            x * delta_y
            + horizontal_winding * (HORIZONTAL_WINDING_AREA - width * y)
            + vertical_winding * VERTICAL_WINDING_AREA
        )
        return 2 * area if self.is_clockwise else -2 * area
