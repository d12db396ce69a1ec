"""The block graph's tables, and the region sizes that the pathfinder derives from them."""

import pytest

from game.core.scheduler import run_to_completion
from game.snake.bots import pathfinder
from game.snake.bots.block_graph import EXIT_TYPES, BlockGraph
from game.snake.bots.cell_tree_bot import CellTreeBot
from game.snake.bots.occupancy import EDGE_UNDECIDED
from game.snake.grid import RIGHT, UP, Grid
from tools.simulation import start_game


def build_graph(grid, is_clockwise):
    graph = BlockGraph(grid, is_clockwise)
    list(graph.build_tables())
    return graph


def play_step(game, direction):
    game.snakes[0].queue_turn(direction)
    game.advance(game.due)


def measure_region_size_errors(bot):
    """Return the enclosure cost minus the flood fill's cell count, for each exit that encloses a region."""
    graph = bot.graph
    head = bot.snake.head
    expiry_time = bot.head_time - bot.snake.length
    successors = [table[head] for table in graph.successors]
    if bot.get_edge_state(head, expiry_time) != EDGE_UNDECIDED or bot.snake.tail in successors:
        return []
    bot.path_expiry_times[head] = expiry_time
    bot.path_areas[head] = bot.head_area
    bot.last_border_cells[head] = head
    errors = []
    for exit_type in EXIT_TYPES:
        target = successors[exit_type]
        flood_fill = bot.flood_fill(successors[1 - exit_type], target, expiry_time, graph.no_cell)
        cell_count, is_tail_reachable = run_to_completion(flood_fill)
        cost = bot.compute_enclosure_cost(head, exit_type, target)
        # On a board that wraps, the formula does not detect a region that winds around the torus.
        if cost or not (is_tail_reachable or bot.game.rules.is_wrapping):
            errors.append(cost - (0 if is_tail_reachable else cell_count))
    return errors


@pytest.mark.parametrize("is_clockwise", [True, False])
@pytest.mark.parametrize("is_wrapping", [True, False])
@pytest.mark.parametrize(("width", "height"), [(6, 6), (5, 8), (8, 7), (5, 5), (9, 7)])
def test_successors_are_neighbors_and_paired_cells_share_them(width, height, is_wrapping, is_clockwise):
    grid = Grid(width, height, is_wrapping)
    graph = build_graph(grid, is_clockwise)
    for cell in range(grid.cell_count):
        inner_successor = graph.inner_successors[cell]
        cross_successor = graph.cross_successors[cell]
        paired_cell = graph.paired_cells[cell]
        neighbors = {table[cell] for table in grid.neighbors}
        assert {inner_successor, cross_successor} <= neighbors | {graph.no_cell}
        assert graph.block_ids[inner_successor] == graph.block_ids[cell] != graph.no_cell
        if paired_cell != graph.no_cell:
            assert graph.paired_cells[paired_cell] == cell
            assert graph.cross_successors[paired_cell] == inner_successor
            assert graph.inner_successors[paired_cell] == cross_successor


@pytest.mark.parametrize("is_clockwise", [True, False])
@pytest.mark.parametrize("size", ["10x10", "9x12"])
@pytest.mark.parametrize("mode", ["walls", "classic"])
def test_computed_region_size_matches_flood_fill(mode, size, is_clockwise, monkeypatch):
    # With these parameters, the enclosure cost equals the region's size.
    monkeypatch.setattr(pathfinder, "ENCLOSED_CELL_COST", 1)
    monkeypatch.setattr(pathfinder, "HALF_COST_REGION_SIZE", 0)
    monkeypatch.setattr(pathfinder, "FULL_COST_DURATION_PERCENT", 0)
    game = start_game(f"snake/{mode}?size={size}").game
    bot = CellTreeBot(game, build_graph(game.grid, is_clockwise))
    while not list(bot.trace_body())[-1]:  # move to a row that matches the graph's orientation
        for direction in (UP, RIGHT, RIGHT):
            play_step(game, direction)

    errors = []
    for direction in bot.generate_directions():
        if direction is None:
            continue
        play_step(game, direction)
        if game.outcome:
            break
        errors += measure_region_size_errors(bot)
    assert game.outcome == "won"
    # The formula includes older regions inside the loop, so some sizes are too large.
    accurate_count = len([error for error in errors if abs(error) <= 3])
    assert accurate_count > 0.7 * len(errors) > 10
