"""The rules of Snake, tested with text diagrams.

In a diagram, spaces separate rows, "*" is food, and a snake is lettered from its head: a, b, c for the first
seat and A, B, C for the second.
"""

from collections import Counter

import pytest

from game.snake.grid import BODY, BONUS, DIRECTIONS, EMPTY, FOOD, POISON, UP, WALL
from game.snake.rules import NO_CELL
from game.snake.view import SnakeView
from tools.simulation import create_random_setup, generate_random_inputs, run_bot_until, start_game

STRAIGHT_SNAKE = "..... ..... cba.. ..... ....."


def create_game(diagram, mode_link="walls"):
    """Return a started game of `mode_link` with the size, snakes and food of `diagram`."""
    rows = diagram.split()
    separator = "&" if "?" in mode_link else "?"
    game = start_game(f"snake/{mode_link}{separator}size={len(rows[0])}x{len(rows)}").game
    game.advance(0)
    grid = game.grid
    symbols = "".join(rows)
    for cell in range(grid.cell_count):
        if grid.cells[cell] == FOOD or grid.cells[cell] >= BODY:
            grid.clear_cell(cell)

    game.snakes = []
    for is_seat_symbol in (str.islower, str.isupper):
        body_cells = [
            symbols.index(symbol) for symbol in sorted(filter(is_seat_symbol, symbols), reverse=True)
        ]
        if body_cells:
            game.spawn_snake(body_cells[0], UP, 1)
        for cell in body_cells[1:]:
            snake = game.snakes[-1]
            snake.heading = [table[snake.head] for table in grid.neighbors].index(cell)
            game.add_head(snake, cell)

    game.foods = [cell for cell, symbol in enumerate(symbols) if symbol == "*"]
    game.max_food_count = len(game.foods)
    for cell in game.foods:
        grid.set_cell(cell, FOOD)
    return game


def run_script(game, script):
    """Run `script` and return `game`. A token is a step count or an action; ":" marks the second seat's."""
    for token in script.split():
        if token.isdigit():
            for _ in range(int(token)):
                game.advance(game.due)
        else:
            game.act(1 if token.startswith(":") else 0, token.removeprefix(":"))
    return game


def assert_snakes(game, expected_diagram):
    """Assert that the snakes of `game` match `expected_diagram`, which shows no food."""
    symbols = ["."] * game.grid.cell_count
    for snake, head_symbol in zip(game.snakes, "aA"):
        for index, cell in enumerate(reversed(game.get_body_cells(snake))):
            symbols[cell] = chr(ord(head_symbol) + index)
    assert "".join(symbols) == "".join(expected_diagram.split())


def find_cells(grid, content):
    return [cell for cell in range(grid.cell_count) if grid.cells[cell] == content]


def test_default_game_starts_with_three_cells_heading_right():
    game = start_game("snake/classic").game
    assert (game.grid.width, game.grid.height, game.due) == (20, 20, 150)
    assert game.get_body_cells(game.snakes[0]) == [208, 209, 210]
    assert DIRECTIONS[game.snakes[0].heading] == "right"


def test_eating_grows_the_snake_by_one_and_moves_it_one_cell():
    game = run_script(create_game("..... ..... cba*. ..... ....."), "1")
    assert_snakes(game, "..... ..... dcba. ..... .....")
    assert (game.score, game.due - game.time, len(game.foods)) == (1, 148, 1)


@pytest.mark.parametrize(
    ("speed", "initial_ms", "minimum_ms"), [("slow", 210, 84), ("normal", 150, 60), ("fast", 97, 39)]
)
def test_step_interval_decreases_to_the_minimum_of_each_speed(speed, initial_ms, minimum_ms):
    recorder = start_game(f"snake/walls?size=10x10&speed={speed}")
    assert recorder.game.step_interval_ms == initial_ms
    assert run_bot_until(recorder, lambda game: game.score == 50).game.step_interval_ms == minimum_ms


@pytest.mark.parametrize(
    ("script", "diagram"),
    [
        ("3", "..... ..... a..cb ..... ....."),
        ("up 3", "..b.. ..c.. ..... ..... ..a.."),
        ("down 3", "..a.. ..... ..... ..c.. ..b.."),
        ("up left 4", "..... bc..a ..... ..... ....."),
    ],
)
def test_border_wraps_in_classic_and_is_fatal_in_walls(script, diagram):
    assert_snakes(run_script(create_game(STRAIGHT_SNAKE, "classic"), script), diagram)
    assert run_script(create_game(STRAIGHT_SNAKE), script).outcome == "lost"


def test_collision_with_own_body_loses():
    assert run_script(create_game("..... .bc.. .ade. ..... ....."), "right 1").outcome == "lost"


def test_head_can_enter_the_vacated_tail_cell_except_in_published():
    game = create_game("..... .ba.. .cd.. ..... .....")
    view = SnakeView(game)
    cell_classes = view.changes(game)
    for turn in ("down", "left", "up", "right") * 2:
        cell_classes |= view.changes(run_script(game, turn + " 1"))
        assert not game.outcome
        assert "head" in cell_classes[game.snakes[0].head]
        assert len([classes for classes in cell_classes.values() if "snake" in classes]) == 4
    assert run_script(create_game("..... .ba.. .cd.. ..... .....", "published"), "down 1").outcome == "lost"


def test_two_turns_queued_in_one_step_apply_on_consecutive_steps():
    assert_snakes(run_script(create_game(STRAIGHT_SNAKE), "up left 2"), "..... .ab.. ..c.. ..... .....")


def test_turn_queue_rejects_reversals_and_holds_three_turns():
    game = run_script(create_game(STRAIGHT_SNAKE), "left right right up down up left down right up")
    assert [DIRECTIONS[turn] for turn in game.snakes[0].queued_turns] == ["up", "left", "down"]


def test_key_repeat_does_not_delay_a_turn():
    assert_snakes(
        run_script(create_game(STRAIGHT_SNAKE), "right right right right up 1"),
        "..... ..a.. .cb.. ..... .....",
    )


def test_eating_the_food_on_the_last_empty_cell_wins():
    game = run_script(create_game("wvuts nopqr mlkji defgh cba*."), "1")
    assert game.foods == [24]
    assert run_script(game, "1").outcome == "won"


def test_food_spawns_uniformly_over_the_empty_cells():
    spawn_counts = Counter(
        start_game(f"snake/walls?size=5x5&seed={seed}").game.foods[0] for seed in range(2200)
    )
    assert set(spawn_counts) == set(range(25)) - {10, 11, 12}
    assert all(65 < count < 135 for count in spawn_counts.values())


def test_bonus_spawns_with_the_fifth_food_and_expires():
    recorder = run_bot_until(start_game("snake/classic?bonus=1"), lambda game: game.eaten_count == 5)
    game = recorder.game
    assert (game.grid.cells[game.bonus_cell], game.bonus_expiry_step - game.step_count) == (BONUS, 40)
    cell = game.bonus_cell
    assert game.grid.cells[cell] != run_script(game, "40").grid.cells[cell]


def test_bonus_scores_five_points_and_grows_the_snake_by_one():
    game = create_game(STRAIGHT_SNAKE, "walls?bonus=1")
    game.bonus_cell = 13
    game.grid.set_cell(13, BONUS)
    assert (run_script(game, "1").score, game.snakes[0].length, game.bonus_cell) == (5, 4, NO_CELL)


def test_portal_leads_to_the_cell_beyond_its_paired_portal():
    game = create_game("....... ....... .a..... .b..... .c..... ....... .......", "portals")
    assert_snakes(run_script(game, "1"), "....... ....... .b..... .c..... .....a. ....... .......")
    assert_snakes(run_script(game, "2"), "....... ....... .....a. .....b. .....c. ....... .......")


def test_timed_mode_ends_after_sixty_seconds():
    game = start_game("snake/timed").game
    game.advance(100_000)
    assert (game.outcome, game.time) == ("time", 60_000)


def test_blocked_snake_in_peaceful_waits_and_regains_its_length():
    game = run_script(create_game("..... .bc.. .ade. ...f. .....", "peaceful"), "right 2")
    assert_snakes(game, "..... .bc.. .ad.. ..... .....")
    assert (run_script(game, "3").outcome, game.snakes[0].length) == ("", 6)
    assert run_script(game, "finish").outcome == "finished"


@pytest.mark.parametrize(
    ("diagram", "expected_winner"),
    [
        ("....... ....... cba.ABC ....... .......", None),
        ("....... ....... cba*ABC ....... .......", None),
        ("....... ....... cbaABC. ....... .......", None),
        ("....... ...A... cbaB... ...C... .......", 1),
        ("....... ...a... CBAb... ...c... .......", 0),
        ("...A... ...B... cbaC... ....... .......", 0),
        ("...*... ...A... ...B... cbaC... .......", 1),
    ],
)
def test_duel_collisions_are_resolved_simultaneously(diagram, expected_winner):
    game = run_script(create_game(diagram, "duel"), "1")
    assert (game.outcome, game.winner) == ("lost", expected_winner)


@pytest.mark.parametrize(
    ("diagram", "expected_winner"),
    [
        ("........ ........ dcbaABC. ........ ........", 0),
        ("........ ........ cbaABCD. ........ ........", 1),
        ("........ ........ dcba.ABC ........ ........", 0),
        ("........ ....dcba ........ ABC..... ........", 0),
    ],
)
def test_longer_snake_wins_if_both_crash_except_in_edition_1(diagram, expected_winner):
    assert run_script(create_game(diagram, "duel"), "1").winner == expected_winner
    game = run_script(create_game(diagram, "duel?edition=1"), "1")
    assert (game.outcome, game.winner) == ("lost", None)


@pytest.mark.parametrize("content", [WALL, POISON])
def test_hazard_is_fatal_except_in_peaceful_where_it_blocks(content):
    games = [create_game("..... ..... dcba. ..... .....", mode) for mode in ("classic", "peaceful")]
    for game in games:
        game.grid.set_cell(14, content)
        run_script(game, "20")
    assert [game.outcome for game in games] == ["lost", ""]
    assert_snakes(games[1], "..... ..... .cba. ..... .....")
    assert_snakes(run_script(games[1], "up 1"), "..... ...a. .dcb. ..... .....")


def test_duel_snakes_can_enter_each_others_vacated_tail_cells():
    game = run_script(create_game("..... .cba. .ABC. ..... .....", "duel"), "down :up 1")
    assert_snakes(game, "..... .Acb. .BCa. ..... .....")


@pytest.mark.parametrize("mode", ["classic", "maze", "portals", "peaceful", "duel"])
def test_grid_invariants_hold_under_random_inputs(mode):
    for seed in range(25):
        setup = create_random_setup("snake/" + mode, seed).replace_values(size=(5 + seed % 4, 5 + seed % 3))
        game = setup.mode.start(setup)
        grid = game.grid
        for time, seat, action in generate_random_inputs(setup, seed, 150):
            game.advance(time)
            game.act(seat, action)
            assert sorted(grid.empty_cells[: grid.empty_count]) == find_cells(grid, EMPTY)
            assert sorted(game.foods) == find_cells(grid, FOOD)
            assert len(game.foods) == game.max_food_count or not grid.empty_count or game.outcome
            for snake in game.snakes:
                assert sorted(game.get_body_cells(snake)) == find_cells(grid, snake.cell_value)
        assert grid.cells[-1] == WALL
