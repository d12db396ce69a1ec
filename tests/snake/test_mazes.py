"""The connectivity of every maze, at many board sizes."""

import pytest

from game.snake.grid import RIGHT, WALL
from game.snake.mazes import MAZES, get_wall_cells
from tools.simulation import start_game

SMALL_SIZES = [(width, height) for width in range(5, 13) for height in range(5, 13)]
SIZES = [*SMALL_SIZES, (20, 20), (5, 60), (60, 11), (17, 23), (60, 60)]


def find_cut_or_unreachable_cells(grid):
    """Return the articulation points of the open cells, by Tarjan's algorithm, and the unreachable cells."""
    open_cells = [cell for cell in range(grid.cell_count) if grid.cells[cell] != WALL]
    adjacency = {
        cell: [table[cell] for table in grid.neighbors if grid.cells[table[cell]] != WALL]
        for cell in open_cells
    }
    root = open_cells[0]
    depths = {root: 0}
    low_links = {root: 0}
    cut_cells = []
    stack = [(root, iter(adjacency[root]))]
    while stack:
        cell, neighbors = stack[-1]
        neighbor = next(neighbors, None)
        if neighbor is None:
            stack.pop()
            if stack:
                parent, _ = stack[-1]
                low_links[parent] = min(low_links[parent], low_links[cell])
                if low_links[cell] >= depths[parent]:
                    cut_cells.append(parent)
        elif neighbor in depths:
            low_links[cell] = min(low_links[cell], depths[neighbor])
        else:
            depths[neighbor] = len(stack)
            low_links[neighbor] = len(stack)
            stack.append((neighbor, iter(adjacency[neighbor])))
    cut_cells.remove(root)  # the root is an articulation point only if it has a second child
    return cut_cells + [cell for cell in open_cells if cell not in depths]


@pytest.mark.parametrize(("wall_cells", "expected_cells"), [([], []), ([23], [19]), ([19, 23], [24])])
def test_connectivity_check_finds_cut_cells_and_unreachable_cells(wall_cells, expected_cells):
    grid = start_game("snake/walls?size=5x5").game.grid
    for cell in wall_cells:
        grid.cells[cell] = WALL
    assert find_cut_or_unreachable_cells(grid) == expected_cells


@pytest.mark.parametrize("maze_name", [maze.name for maze in MAZES])
def test_maze_is_biconnected_and_has_an_open_start_row_at_every_size(maze_name):
    for width, height in SIZES:
        game = start_game(f"snake/maze?maze={maze_name}&size={width}x{height}").game
        grid = game.grid
        assert find_cut_or_unreachable_cells(grid) == [], (width, height)
        wall_count = len(get_wall_cells(maze_name, width, height))
        assert grid.cells[:-1].count(WALL) == wall_count
        assert grid.cell_count - grid.playable_cell_count == wall_count
        cell = game.snakes[0].head
        for _ in range(width):
            cell = grid.neighbors[RIGHT][cell]
            assert grid.cells[cell] != WALL


@pytest.mark.parametrize("side_length", [5, 20])
def test_mazes_are_distinct_in_both_template_sizes(side_length):
    layouts = {tuple(get_wall_cells(maze.name, side_length, side_length)) for maze in MAZES}
    assert len(layouts) == len(MAZES) >= 8
