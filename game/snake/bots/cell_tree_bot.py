"""The cell tree bot, which fills an open board. It builds on block_graph.py, occupancy.py and pathfinder.py.

It follows the cheapest path to food, subject to one safety check. If a step would enclose a region, the bot
takes the other exit and fills the region first, unless the tail will soon reopen it and enough cells stay
reachable in the meantime. Nothing else prevents the head from running into the tail.
"""

from __future__ import annotations

from game.snake.bots.block_graph import CROSS, INNER
from game.snake.bots.occupancy import CORNER_BRANCH, EDGE_INCLUDED, EDGE_UNDECIDED
from game.snake.bots.pathfinder import Pathfinder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator, Iterator

MIN_REACHABLE_CELL_COUNT = 12  # the empty cells that must stay reachable when a step encloses a region

# A region may stay enclosed for ENCLOSURE_BASE_STEPS, plus a percentage of the board's empty cells that
# depends on the exit type, plus a percentage of its own cells. benchmarks/tune_snake.py fits these.
ENCLOSURE_BASE_STEPS = 21
ENCLOSURE_INNER_PERCENT = 36
ENCLOSURE_CROSS_PERCENT = 53
ENCLOSURE_REGION_PERCENT = 92

# A search ignores the body that its own path adds, so the path is replanned at intervals. The interval grows
# by one step for this many cells, because a search costs more on a large board.
CELLS_PER_REPLAN_STEP = 160


class CellTreeBot(Pathfinder):
    """Plays one snake without terrain or hazards, from any position that follows the block graph."""

    def generate_directions(self) -> Iterator[int | None]:
        """Yield a direction for each step, and None while searching. Call `trace_body` first.

        The generator ends when the snake does not take the step that it yielded.
        """
        snake = self.snake
        cross_successors = self.graph.cross_successors
        path = self.path
        neighbors = self.game.grid.neighbors
        replan_interval_steps = 1 + self.game.grid.cell_count // CELLS_PER_REPLAN_STEP
        head = snake.head
        plan_time = 0
        path.clear()
        while head == snake.head:
            expiry_time = self.head_time - snake.length
            edge_state = self.get_edge_state(head, expiry_time)
            if edge_state == EDGE_UNDECIDED or edge_state == CORNER_BRANCH:  # noqa: SIM109 (no tuple per step)
                if not path or self.head_time >= plan_time + replan_interval_steps:
                    plan_time = self.head_time
                    yield from self.plan_path(expiry_time)
                exit_type = CROSS if path and path[-1] == cross_successors[head] else INNER
                if not (yield from self._is_exit_safe(head, exit_type, edge_state, expiry_time)):
                    exit_type = 1 - exit_type
            else:
                exit_type = CROSS if edge_state == EDGE_INCLUDED else INNER

            target = self.record_step(head, exit_type)
            if path and path.pop() != target:
                path.clear()
            direction = 0
            while neighbors[direction][head] != target:
                direction += 1
            head = target
            yield direction

    def _is_exit_safe(
        self, head: int, exit_type: int, edge_state: int, expiry_time: int
    ) -> Generator[None, None, bool]:
        """Return whether to leave `head` by `exit_type`, where both exits are allowed.

        Filling a region costs steps, but so does food that spawns in it while it is enclosed.
        """
        graph = self.graph
        tail = self.snake.tail
        target = graph.successors[exit_type][head]
        alternative = graph.successors[1 - exit_type][head]
        is_corner_branch = edge_state == CORNER_BRANCH
        empty_count = graph.no_cell - self.snake.length
        if tail in (target, alternative):
            # The corner's two branches rejoin immediately, so eating beside the tail is safe only for the
            # last food. Everywhere else, the head takes the exit that does not lead to the tail.
            must_follow_tail = is_corner_branch and empty_count > 1
            return target == tail if must_follow_tail else target != tail

        cycle_id = graph.cycle_ids[exit_type][target]
        duration_steps = self.cycle_visit_times[exit_type][cycle_id] - expiry_time
        if duration_steps <= 0 or is_corner_branch:
            return True
        region_size, is_tail_reachable = yield from self.flood_fill(
            alternative, target, expiry_time, graph.no_cell
        )
        if is_tail_reachable:  # on a board that wraps, a loop need not enclose anything
            return True

        empty_percent = ENCLOSURE_CROSS_PERCENT if exit_type == CROSS else ENCLOSURE_INNER_PERCENT
        extra_steps = (empty_percent * empty_count + ENCLOSURE_REGION_PERCENT * region_size) // 100
        if duration_steps > ENCLOSURE_BASE_STEPS + extra_steps:
            return False
        reachable_count, _ = yield from self.flood_fill(
            target, alternative, expiry_time, MIN_REACHABLE_CELL_COUNT
        )
        return reachable_count >= MIN_REACHABLE_CELL_COUNT
