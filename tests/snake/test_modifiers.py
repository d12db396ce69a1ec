"""The modifiers `obstacles`, `poison` and `fog`: their rules, view and API, and the built-in bot."""

from itertools import product

import pytest

from game.snake.api import DIRECTIONS, Board, play
from game.snake.bots.bot_selection import generate_directions
from game.snake.fog import FieldOfView
from game.snake.grid import BODY, EMPTY, FOOD, POISON, WALL
from game.snake.view import SnakeView
from tests.snake.helpers import get_next_direction
from tools.simulation import parse_setup, snapshot_state, start_game, verify_replay

SOLO_MODES = ["classic", "walls", "maze", "portals", "timed", "peaceful"]
ALL_MODIFIERS = "obstacles=1&poison=1&fog=1"


def generate_steps(link, max_step_count):
    """Yield the game of `link` at its start, and after each step of the built-in bot."""
    game = start_game(link).game
    bot = generate_directions(game, 0)
    yield game
    while not game.outcome and game.step_count < max_step_count:
        game.snakes[0].queue_turn(get_next_direction(bot))
        game.advance(game.due)
        yield game


def find_reachable_cells(grid, start_cell, max_distance, is_passable):
    cells = {start_cell}
    frontier = {start_cell}
    for _ in range(max_distance):
        frontier = {table[cell] for cell in frontier for table in grid.neighbors} - cells
        frontier = {cell for cell in frontier if cell < grid.cell_count and is_passable(cell)}
        cells |= frontier
    return cells


def assert_hazard_is_fair(game, cell):
    grid = game.grid
    snake = game.snakes[0]
    assert cell not in find_reachable_cells(grid, snake.head, 3, lambda _: True)
    ahead = snake.head
    for _ in range(6):
        if ahead < grid.cell_count:
            ahead = grid.neighbors[snake.heading][ahead]
            assert ahead != cell
    neighbors = [table[cell] for table in grid.neighbors]
    detour_cells = find_reachable_cells(grid, neighbors[0], 4, lambda other: grid.cells[other] < WALL)
    assert detour_cells >= set(neighbors)


@pytest.mark.parametrize("mode", SOLO_MODES)
def test_hazard_never_spawns_near_the_head_or_disconnects_its_neighbors(mode):
    spawn_count = 0
    for seed in range(3):
        previous_cells = set()
        for game in generate_steps(f"snake/{mode}?size=13x12&obstacles=1&poison=1&foods=3&seed={seed}", 200):
            assert all(game.grid.cells[cell] == WALL for cell in game.obstacles)
            assert game.grid.cells.count(POISON) == len(game.poisons) <= 5
            cells = set(game.obstacles + game.poisons)
            for cell in cells - previous_cells:
                assert_hazard_is_fair(game, cell)
                spawn_count += 1
            previous_cells = cells
    assert spawn_count > 30


def test_each_food_adds_one_obstacle_while_there_is_room():
    for game in generate_steps("snake/classic?obstacles=1", 150):
        assert len(game.obstacles) == game.eaten_count
    assert game.eaten_count > 8


@pytest.mark.parametrize("mode", SOLO_MODES)
def test_board_can_be_filled_with_every_modifier(mode):
    options = {"mode": mode, "size": "7x6", "obstacles": True, "poison": True, "fog": True, "foods": 3}
    result = next(result for seed in range(60) if (result := play(seed=seed, **options)).won)
    game = verify_replay(result.replay()).game
    assert (game.outcome, game.obstacles, game.poisons) == ("won", [], [])


@pytest.mark.parametrize(("obstacles", "poison", "fog"), list(product((0, 1), repeat=3))[1:])
@pytest.mark.parametrize("mode", SOLO_MODES)
def test_builtin_bot_scores_with_every_combination(mode, obstacles, poison, fog):
    link = f"snake/{mode}?size=12x12&obstacles={obstacles}&poison={poison}&fog={fog}"
    assert any(game.score == 12 for game in generate_steps(link, 600))


def test_copy_is_independent_and_continues_identically():
    steps = generate_steps(f"snake/classic?size=12x12&{ALL_MODIFIERS}", 200)
    game = next(steps)
    duplicate = game.copy()
    for _ in steps:
        duplicate.snakes[0].queue_turn(game.snakes[0].heading)
        duplicate.advance(duplicate.due)
    assert game.obstacles
    assert snapshot_state(duplicate) == snapshot_state(game)


def test_modifiers_that_are_off_leave_the_record_key_unchanged():
    assert parse_setup("snake/walls?fog=0").format_table_link() == "snake/walls"
    assert parse_setup("snake/walls?fog=1").format_table_link() == "snake/walls?fog=1"


@pytest.mark.parametrize("mode", ["classic", "maze", "portals"])
def test_view_and_api_hide_the_same_cells(mode):
    view = None
    classes = {}
    for game in generate_steps(f"snake/{mode}?size=14x12&bonus=1&foods=3&{ALL_MODIFIERS}", 120):
        view = view or SnakeView(game)
        classes |= view.changes(game)
        assert classes == SnakeView(game).changes(game)
        board = Board(game)
        symbols = str(board).replace("\n", "")
        for cell_classes, symbol, cells in [
            ("food", "*", board.foods),
            ("food bonus", "+", [board.bonus] if board.bonus else []),
            ("poison", "!", board.poisons),
            ("wall", "#", board.walls),
            ("fog", "?", [cell for cell in product(range(14), range(12)) if not board.is_visible(cell)]),
        ]:
            indices = {index for index in classes if classes[index] == cell_classes}
            assert indices == {index for index in classes if symbols[index] == symbol}
            assert indices == {y * 14 + x for x, y in cells}
    assert game.score > 5
    assert "?" in symbols


def test_view_update_in_fog_is_independent_of_the_board_size():
    update_sizes = set()
    for size in ("30x30", "60x60"):
        game = start_game(f"snake/classic?size={size}&fog=1").game
        view = SnakeView(game)
        view.changes(game)
        game.advance(game.due)
        update_sizes.add(len(view.changes(game)))
    assert len(update_sizes) == 1
    assert update_sizes.pop() < 70


def create_fog_game(hidden_contents):
    """Return a game whose head is at (10, 10), with `hidden_contents` on that row, just out of view."""
    game = start_game("snake/walls?fog=1&poison=1").game
    for cell in game.foods + game.poisons:
        game.grid.clear_cell(cell)
    game.foods = []
    game.poisons = []
    for cell, content in enumerate(hidden_contents, 216):
        game.grid.set_cell(cell, content)
        if content == FOOD:
            game.foods.append(cell)
    return game


def test_after_reveals_nothing_that_fog_hides():
    game = create_fog_game([FOOD, POISON, WALL])
    board = Board(game)
    assert (board.is_visible((15, 10)), board.is_visible((16, 10))) == (True, False)
    assert board.is_free((17, 10))
    for _ in range(9):
        board = board.after("right")
        assert (board.foods, board.poisons, board.walls, board.score, board.crashed) == ([], [], [], 0, False)
    assert str(board).split()[10] == "?????...........?oo@"
    assert game.grid.cells[216:219] == bytes([FOOD, POISON, WALL])


def test_after_predicts_a_crash_into_poison_and_adds_no_hazard():
    game = start_game("snake/walls?obstacles=1&poison=1").game
    game.grid.set_cell(211, FOOD)
    game.foods.append(211)
    game.grid.set_cell(212, POISON)
    board = Board(game)
    assert not board.is_free((12, 10))
    next_board = board.after("right")
    assert (next_board.score, next_board.walls, next_board.poisons) == (1, [], board.poisons)
    assert [next_board.after(direction).crashed for direction in DIRECTIONS] == [False, True, False, True]


@pytest.mark.parametrize("query", ["fog=1", ALL_MODIFIERS])
def test_builtin_bot_reads_nothing_that_fog_hides(query):
    """A second bot plays a game from which everything hidden is erased, and must choose the same steps."""
    steps = generate_steps(f"snake/classic?size=14x14&{query}", 300)
    game = next(steps)
    field_of_view = FieldOfView(game.grid)
    redacted_game = game.copy()
    redacted_game.snakes = game.snakes
    redacted_game.exit_directions = game.exit_directions
    redacted_game.grid.journal = game.grid.journal
    redacted_game.foods = redacted_game.obstacles = redacted_game.poisons = redacted_game.chance = None
    bot = generate_directions(redacted_game, 0)
    while game.step_count < 300:
        for cell, content in enumerate(game.grid.cells[:-1]):
            is_visible = content == BODY or field_of_view.is_visible(game.snakes[0].head, cell)
            redacted_game.grid.cells[cell] = content if is_visible else EMPTY
        redacted_game.grid.change_count = game.grid.change_count
        redacted_game.step_count = game.step_count
        redacted_game.eaten_count = game.eaten_count
        direction = get_next_direction(bot)
        assert next(steps).snakes[0].heading == direction
    assert game.score > 8
