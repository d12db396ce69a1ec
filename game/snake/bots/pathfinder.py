"""Dijkstra's search for the cheapest path to food, with the tail advancing along each candidate path.

The cost of a step is the sum of:

- BASE_STEP_COST.
- A shape cost, which is negative if the step keeps the body compact. The empty cells then stay in one region,
  so the next food is likely to be close.
- An enclosure cost if the step encloses a region, by the region's size and by how long it stays enclosed.
- A wait cost if the body still occupies the step's target. If the cheapest path has to wait, the snake has
  steps to spare, and follows the cheapest path of DETOUR_STEP_COUNT steps instead.
"""

from __future__ import annotations

from heapq import heappop, heappush

from game.snake.bots.block_graph import CROSS, EXIT_TYPES, HORIZONTAL_WINDING_AREA, INNER, OUTER_FACE
from game.snake.bots.occupancy import (
    CELLS_PER_YIELD,
    EDGE_EXCLUDED,
    EDGE_INCLUDED,
    EDGE_UNDECIDED,
    NO_EDGE,
    Occupancy,
)
from game.snake.grid import BONUS, EMPTY

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from game.snake.bots.block_graph import BlockGraph
    from game.snake.rules import SnakeGame

BASE_STEP_COST = 40
MIN_STEP_COST = 2  # Dijkstra's algorithm needs positive costs
SHAPE_WEIGHT_BITS = 6  # the weight of the shape cost is a fixed-point fraction
MAX_SHAPE_WEIGHT = 1 << SHAPE_WEIGHT_BITS

# benchmarks/tune_snake.py fits the values in this group. A *_BODY_COST is scaled by the position of the
# adjacent body cell: from 1 at the head to 0 at the tail.
SHAPE_WEIGHT_SLOPE = 210  # the weight is this times the fraction of the board that the snake fills
NO_EDGE_COST = -38  # for a step along the border
EXCLUDED_EDGE_COST = 25
EXCLUDED_EDGE_BODY_COST = -110
INCLUDED_EDGE_COST = 49
INCLUDED_EDGE_BODY_COST = -113
UNDECIDED_INNER_COST = 26
UNDECIDED_CROSS_COST = 29
NEXT_BLOCK_BODY_COST = -37  # for the body at each of the next two edges of the block that a step enters
BORDER_DISTANCE_COST = 80  # for a distance of one board width from the border
ENCLOSED_CELL_COST = 57
HALF_COST_REGION_SIZE = 28  # the cells of a region this large cost half, since a small one is quickly filled
FULL_COST_DURATION_PERCENT = 75  # a region costs in full if it lasts this many steps per 100 empty cells
WAIT_STEP_COST = 75
DETOUR_STEP_COUNT = 7

# BORDER_DISTANCE_COST divided by this is subtracted from each step, so that its mean is about 0.
BORDER_COST_OFFSET_DIVISOR = 7
# The computed size of a region can be a few cells too small. This is added to twice the size before the
# modulo, so that a small region does not wrap around to a huge one; REGION_SIZE_CORRECTION then removes it.
REGION_AREA_MARGIN = 8
REGION_SIZE_CORRECTION = 3

# A heap entry is one small integer, so that the search allocates nothing on MicroPython. From the highest
# bits to the lowest, it holds the path cost, the source cell (12 bits) and the exit type (1 bit).
ENTRY_COST_SHIFT = 13
ENTRY_CELL_MASK = (1 << 12) - 1


class Pathfinder(Occupancy):
    """Plans a path from the head to the nearest food, by the costs above."""

    def __init__(self, game: SnakeGame, graph: BlockGraph) -> None:
        super().__init__(game, graph)
        self.path: list[int] = []  # the planned cells, with the next one last
        self.heap: list[int] = []

        # Indexed by cell: the state at the end of the cheapest path to that cell.
        self.predecessors = [0] * graph.no_cell
        self.path_lengths = [0] * graph.no_cell
        self.path_expiry_times = [0] * graph.no_cell
        self.path_areas = [0] * graph.no_cell
        # The path's last cell on the outer face, or the head. `cycle_visit_times` has only real steps.
        self.last_border_cells = [0] * graph.no_cell

    def plan_path(self, expiry_time: int) -> Iterator[None]:
        """Set `path` by Dijkstra's algorithm. It is left empty if no food is reachable."""
        graph = self.graph
        heap = self.heap
        contents = self.game.grid.cells
        head = self.snake.head
        successors = graph.successors
        search_marks = self.search_marks
        visit_times = self.visit_times
        predecessors = self.predecessors
        path_lengths = self.path_lengths
        expiry_times = self.path_expiry_times
        path_areas = self.path_areas
        last_border_cells = self.last_border_cells
        shape_weight = min(MAX_SHAPE_WEIGHT, SHAPE_WEIGHT_SLOPE * self.snake.length // graph.no_cell)

        self.search_id += 1
        search_id = self.search_id
        heap.clear()
        self.path.clear()
        search_marks[graph.no_cell] = search_id
        path_lengths[head] = 0
        expiry_times[head] = expiry_time
        path_areas[head] = self.head_area
        last_border_cells[head] = head

        cell = head
        detour_end_cell = head
        path_cost = 0
        expanded_count = 0
        while not EMPTY < contents[cell] <= BONUS:
            search_marks[cell] = search_id
            edge_state = self.get_edge_state(cell, expiry_times[cell])
            for exit_type in EXIT_TYPES:
                if search_marks[successors[exit_type][cell]] != search_id:
                    cost = path_cost + self.compute_step_cost(cell, exit_type, edge_state, shape_weight)
                    heappush(heap, cost << ENTRY_COST_SHIFT | cell << 1 | exit_type)

            # Pop entries until one leads to an unvisited cell.
            while search_marks[cell] == search_id:
                if not heap:
                    return
                entry = heappop(heap)
                source_cell = entry >> 1 & ENTRY_CELL_MASK
                exit_type = entry & 1
                cell = successors[exit_type][source_cell]

            path_cost = entry >> ENTRY_COST_SHIFT
            predecessors[cell] = source_cell
            path_lengths[cell] = path_lengths[source_cell] + 1
            expiry_times[cell] = expiry_times[source_cell] + 1
            if visit_times[cell] > expiry_times[source_cell]:
                expiry_times[cell] += self.count_wait_steps(source_cell, exit_type)
            path_areas[cell] = path_areas[source_cell] + graph.area_terms[exit_type][source_cell]
            if graph.face_ids[cell] == OUTER_FACE:
                last_border_cells[cell] = cell
            else:
                last_border_cells[cell] = last_border_cells[source_cell]
            if detour_end_cell == head and path_lengths[cell] == DETOUR_STEP_COUNT:
                detour_end_cell = cell
            expanded_count += 1
            if expanded_count % CELLS_PER_YIELD == 0:
                yield

        has_wait = expiry_times[cell] > expiry_time + path_lengths[cell]
        if has_wait and detour_end_cell != head:
            cell = detour_end_cell
        while cell != head:
            self.path.append(cell)
            cell = predecessors[cell]
        yield

    def count_wait_steps(self, cell: int, exit_type: int) -> int:
        """Return for how many steps the body blocks this exit of `cell`. A forced exit is never blocked."""
        graph = self.graph
        visit_times = self.visit_times
        expiry_time = self.path_expiry_times[cell]
        paired_cell = graph.paired_cells[cell]
        if paired_cell == graph.no_cell:
            return 0
        if visit_times[paired_cell] > expiry_time and self.exit_types[paired_cell] == exit_type:
            return 0
        return max(0, visit_times[graph.successors[exit_type][cell]] - expiry_time)

    def compute_step_cost(self, cell: int, exit_type: int, edge_state: int, shape_weight: int) -> int:
        """Return the cost of leaving `cell`, which the search has reached, by `exit_type`."""
        graph = self.graph
        visit_times = self.visit_times
        expiry_time = self.path_expiry_times[cell]
        target = graph.successors[exit_type][cell]
        length = self.snake.length
        shape_cost = (
            BORDER_DISTANCE_COST * graph.border_distances[target] // graph.grid.width
            - BORDER_DISTANCE_COST // BORDER_COST_OFFSET_DIVISOR
        )
        penalty = 0
        if edge_state == NO_EDGE:
            shape_cost += NO_EDGE_COST
        elif edge_state == EDGE_EXCLUDED and exit_type == INNER:
            remaining_steps = visit_times[graph.paired_cells[cell]] - expiry_time
            shape_cost += EXCLUDED_EDGE_COST + EXCLUDED_EDGE_BODY_COST * remaining_steps // length
        elif edge_state == EDGE_INCLUDED and exit_type == CROSS:
            remaining_steps = visit_times[graph.paired_cells[cell]] - expiry_time
            shape_cost += INCLUDED_EDGE_COST + INCLUDED_EDGE_BODY_COST * remaining_steps // length
        elif visit_times[target] > expiry_time:
            penalty = WAIT_STEP_COST * self.count_wait_steps(cell, exit_type)
        elif edge_state == EDGE_UNDECIDED:
            penalty = self.compute_enclosure_cost(cell, exit_type, target)
            if exit_type == INNER:
                shape_cost += UNDECIDED_INNER_COST
            else:
                shape_cost += UNDECIDED_CROSS_COST
                block_cell = target
                for _ in range(2):
                    block_cell = graph.inner_successors[block_cell]
                    remaining_steps = visit_times[graph.paired_cells[block_cell]] - expiry_time
                    if remaining_steps > 0:
                        shape_cost += NEXT_BLOCK_BODY_COST * remaining_steps // length
        cost = BASE_STEP_COST + (shape_cost * shape_weight >> SHAPE_WEIGHT_BITS)
        return (cost if cost > MIN_STEP_COST else MIN_STEP_COST) + penalty

    def compute_enclosure_cost(self, cell: int, exit_type: int, target: int) -> int:
        """Return the cost of the region that the step from `cell` to `target` encloses, or 0 if none.

        The shoelace formula gives the area of the loop that the step closes, and Pick's theorem converts that
        to a cell count, so no flood fill is needed.
        """
        graph = self.graph
        length = self.snake.length
        border_cell = self.last_border_cells[cell]
        cycle_id = graph.cycle_ids[exit_type][target]
        if cycle_id == OUTER_FACE and exit_type == INNER and border_cell != self.snake.head:
            visit_time = self.path_expiry_times[border_cell] + length
            start_area = self.path_areas[border_cell] - graph.prefix_areas[INNER][border_cell]
        else:
            visit_time = self.cycle_visit_times[exit_type][cycle_id]
            start_area = self.cycle_visit_areas[exit_type][cycle_id]
        duration_steps = visit_time - self.path_expiry_times[cell]
        if duration_steps <= 0:
            return 0

        end_area = self.path_areas[cell] + graph.area_terms[exit_type][cell]
        doubled_area = end_area - graph.prefix_areas[exit_type][target] - start_area
        if abs(doubled_area) > HORIZONTAL_WINDING_AREA:  # a loop around the torus encloses nothing by itself
            return 0
        if exit_type == INNER:
            doubled_area = -doubled_area

        # If the region is outside the loop, the area is negative, and the modulo gives the rest of the board.
        loop_length = length - duration_steps + 1
        doubled_size = (doubled_area - loop_length + REGION_AREA_MARGIN) % (2 * graph.no_cell)
        empty_count = graph.no_cell - length
        region_size = max(1, min(doubled_size // 2 - REGION_SIZE_CORRECTION, empty_count))
        full_cost = ENCLOSED_CELL_COST * region_size * region_size // (region_size + HALF_COST_REGION_SIZE)
        full_cost_steps = 1 + FULL_COST_DURATION_PERCENT * empty_count // 100
        return full_cost * min(duration_steps, full_cost_steps) // full_cost_steps
