"""The cells and block graph edges that the snake's body occupies, now and at any future step.

Time is counted in steps of the head, and each cell stores the time at which the head was on it. One integer,
`expiry_time`, then describes the occupancy at any moment: a cell is free if its visit time is at most
`expiry_time`. Adding 1 to it advances the tail by one cell, so a search never copies the board.

The two cells of an edge share their successors. If the body is on one of them, the head must take the same
exit type at the other, and following such forced exits always leads back to the tail. The remaining danger is
a step into a block or face cycle that the body is already on. It closes a loop, and encloses a region of
empty cells until the tail has left that cycle.
"""

from __future__ import annotations

from game.snake.bots.block_graph import CROSS, EXIT_TYPES, INNER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator, Iterator

    from game.snake.bots.block_graph import BlockGraph
    from game.snake.rules import SnakeGame

# The state of the edge at a cell. The first three force the exit.
NO_EDGE = 0  # the cell has only an INNER exit
EDGE_EXCLUDED = 1  # the body took the INNER exit of the paired cell, so the edge is not in the cell tree
EDGE_INCLUDED = 2  # the body took the CROSS exit of the paired cell, so the edge is in the cell tree
EDGE_UNDECIDED = 3  # the body is not on the paired cell, so either exit is allowed
CORNER_BRANCH = 4  # no edge, but two exits: the 3 × 3 block of a board with two odd sides
EDGE_STATE_BY_EXIT_TYPE = (EDGE_EXCLUDED, EDGE_INCLUDED)

CELLS_PER_YIELD = 8
FLOOD_FILL_CELLS_PER_YIELD = 32


class Occupancy:
    """Tracks the snake of a one-player `game` on `graph`."""

    def __init__(self, game: SnakeGame, graph: BlockGraph) -> None:
        table_length = graph.no_cell + 1
        self.game = game
        self.snake = game.snakes[0]
        self.graph = graph
        self.head_time = 0
        self.head_area = 0  # the sum of the area terms of all the head's steps

        # Indexed by cell, and written when the head leaves it.
        self.visit_times = [0] * table_length
        self.exit_types = bytearray(table_length)

        # Indexed by exit type and then by cycle id, like BlockGraph.cycle_ids: `head_time` when the head was
        # last on the cycle, and `head_area` at that time minus the prefix area of the head's cell.
        self.cycle_visit_times = ([0] * table_length, [0] * table_length)
        self.cycle_visit_areas = ([0] * table_length, [0] * table_length)

        # Buffers that all searches share. A search has visited a cell if the cell's mark equals `search_id`,
        # so the marks never need clearing.
        self.search_id = 0
        self.search_marks = [0] * table_length
        self.queue = [0] * table_length

    def get_edge_state(self, cell: int, expiry_time: int) -> int:
        """Return the state of the edge at `cell`, once the visits up to `expiry_time` have expired."""
        graph = self.graph
        paired_cell = graph.paired_cells[cell]
        if paired_cell == graph.no_cell:
            return NO_EDGE if graph.cross_successors[cell] == paired_cell else CORNER_BRANCH
        if self.visit_times[paired_cell] > expiry_time:
            return EDGE_STATE_BY_EXIT_TYPE[self.exit_types[paired_cell]]
        return EDGE_UNDECIDED

    def record_step(self, cell: int, exit_type: int) -> int:
        """Record that the head leaves `cell` by `exit_type`, and return the cell that it enters."""
        graph = self.graph
        self.visit_times[cell] = self.head_time
        self.exit_types[cell] = exit_type
        self.head_area += graph.area_terms[exit_type][cell]
        successor = graph.successors[exit_type][cell]
        self._record_arrival(successor)
        return successor

    def _record_arrival(self, cell: int) -> None:
        """Advance `head_time`, and record a visit to the face and the block of `cell`."""
        graph = self.graph
        self.head_time += 1
        for exit_type in EXIT_TYPES:
            cycle_id = graph.cycle_ids[exit_type][cell]
            self.cycle_visit_times[exit_type][cycle_id] = self.head_time
            self.cycle_visit_areas[exit_type][cycle_id] = self.head_area - graph.prefix_areas[exit_type][cell]

    def trace_body(self) -> Iterator[bool | None]:
        """Record the body from tail to head. The last value yielded is whether it follows the block graph."""
        game = self.game
        snake = self.snake
        cell = snake.tail
        self._record_arrival(cell)
        while cell != snake.head:
            next_cell = game.grid.neighbors[game.exit_directions[cell]][cell]
            exit_type = CROSS if next_cell == self.graph.cross_successors[cell] else INNER
            if self.record_step(cell, exit_type) != next_cell:
                break
            cell = next_cell
            if self.head_time % CELLS_PER_YIELD == 0:
                yield None
        yield cell == snake.head

    def flood_fill(
        self, start_cell: int, excluded_cell: int, expiry_time: int, max_cell_count: int
    ) -> Generator[None, None, tuple[int, bool]]:
        """Return the number of free cells reachable from `start_cell`, and whether one leads to the tail.

        `start_cell` and `excluded_cell` are the two successors of the head. The fill follows the exits of the
        block graph, and stops once it has found `max_cell_count` cells.
        """
        queue = self.queue
        search_marks = self.search_marks
        visit_times = self.visit_times
        successors = self.graph.successors
        self.search_id += 1
        search_id = self.search_id
        for cell in (start_cell, excluded_cell, self.snake.head, self.graph.no_cell):
            search_marks[cell] = search_id
        tail_time = expiry_time + 1
        queue[0] = start_cell
        expanded_count = 0
        found_count = 1
        is_tail_reachable = False
        while expanded_count < found_count < max_cell_count:
            cell = queue[expanded_count]
            for successor_table in successors:
                successor = successor_table[cell]
                if visit_times[successor] > expiry_time:
                    if visit_times[successor] == tail_time:
                        is_tail_reachable = True
                elif search_marks[successor] != search_id:
                    search_marks[successor] = search_id
                    queue[found_count] = successor
                    found_count += 1
            expanded_count += 1
            if expanded_count % FLOOD_FILL_CELLS_PER_YIELD == 0:
                yield
        return found_count, is_tail_reachable
