"""Whole games of the built-in Snake bot, through the API and through its controller."""

from statistics import mean

import pytest

from game.core.chance import Chance
from game.snake.api import play
from game.snake.bots.bot_selection import generate_directions
from game.snake.grid import DIRECTIONS, WALL
from tests.snake.helpers import get_next_direction
from tools.simulation import parse_setup, play_randomly, run_bot_until, start_game, verify_replay


def run_bot_to_end(link):
    """Play the game of `link` with the bot's controller, and return its recorder."""
    return run_bot_until(start_game(link), lambda game: False)


def get_first_direction(game):
    """Return the bot's first direction for the last seat of `game`."""
    return get_next_direction(generate_directions(game, len(game.snakes) - 1))


def choose_random_free_direction(game, random_generator):
    """Return an action that moves the first snake to a random free cell, or "" if it has none."""
    grid = game.grid
    head = game.snakes[0].head
    actions = [action for action, table in zip(DIRECTIONS, grid.neighbors) if grid.cells[table[head]] < WALL]
    return actions[random_generator.below(len(actions))] if actions else ""


@pytest.mark.parametrize(
    ("size", "game_count", "published_mean"), [("10x10", 100, 1032), ("20x20", 3, 11_262)]
)
def test_bot_needs_fewer_steps_than_the_published_mean(size, game_count, published_mean):
    results = [play(mode="published", size=size, seed=seed) for seed in range(game_count)]
    assert all(result.won for result in results)
    assert mean(result.count for result in results) < published_mean


@pytest.mark.parametrize("mode", ["classic", "walls"])
@pytest.mark.parametrize("size", ["5x5", "5x6", "6x5", "6x6", "6x8", "12x6", "7x7", "9x8", "10x10", "5x21"])
def test_bot_fills_boards_with_even_and_odd_sides(mode, size):
    for seed, query in enumerate(["foods=1", "foods=1&bonus=1", "foods=3&bonus=1", "foods=5&bonus=1"]):
        assert run_bot_to_end(f"snake/{mode}?size={size}&seed={seed}&{query}").game.outcome == "won"


def test_bot_skips_food_at_the_corner_branch_while_directly_behind_its_tail():
    assert all(play(size="7x7", foods=5, bonus=1, seed=seed).won for seed in range(100))


def test_controller_and_api_record_the_same_inputs():
    recorder = run_bot_to_end("snake/walls?size=8x8&seed=5")
    assert recorder.log.encoded == play(mode="walls", size="8x8", seed=5).recorder.log.encoded


@pytest.mark.parametrize("mode", ["walls", "duel"])
def test_bot_does_not_read_food_spawn_state(mode):
    game = run_bot_until(start_game(f"snake/{mode}?size=10x10"), lambda game: game.eaten_count == 3).game
    redacted_game = game.copy()
    redacted_game.chance = None
    redacted_game.grid.empty_cells = None
    redacted_game.grid.empty_cell_indices = None
    assert get_first_direction(redacted_game) == get_first_direction(game)


@pytest.mark.parametrize("link", ["walls?size=8x8", "classic?size=7x9", "published?size=6x6"])
def test_bot_wins_if_its_controller_is_replaced_every_seven_steps(link):
    recorder = start_game("snake/" + link)
    while not recorder.game.outcome:
        end_step = recorder.game.step_count + 7
        run_bot_until(recorder, lambda game, end_step=end_step: game.step_count >= end_step)
    assert recorder.game.outcome == "won"


@pytest.mark.parametrize("mode", ["classic", "walls", "maze", "portals", "peaceful", "duel"])
def test_bot_continues_from_a_position_after_random_inputs(mode):
    success_count = 0
    for seed in range(12):
        recorder = play_randomly(parse_setup(f"snake/{mode}?size=9x8&foods=5&seed={seed}"), seed, seed)
        run_bot_until(recorder, lambda game: game.step_count > 150)
        assert recorder.game.outcome or recorder.game.eaten_count > 5
        if recorder.game.eaten_count > 5 or not recorder.game.snakes[-1].has_crashed:
            success_count += 1
    assert success_count >= 6  # the random inputs lose some games before the bot starts


def test_controller_in_second_seat_outlasts_a_random_opponent():
    survival_count = 0
    for seed in range(20):
        recorder = start_game(f"snake/duel?size=12x12&seed={seed}")
        random_generator = Chance(seed)
        game = recorder.game
        assert game.time < 0
        for timed_input in recorder.setup.cabinet.pilot(recorder, 1, None):
            if game.outcome:
                break
            if timed_input is None:
                continue
            time, seat, action = timed_input
            assert seat == 1
            if not action:  # the controller is about to wait for the next step
                recorder.apply_input(game.time, 0, choose_random_free_direction(game, random_generator))
            recorder.apply_input(time, seat, action)
        if not game.snakes[1].has_crashed:
            survival_count += 1
    assert survival_count >= 15


def test_duel_between_flood_fill_bots_terminates():
    for seed in range(5):
        assert verify_replay(play(mode="duel", size="10x10", seed=seed).replay()).game.outcome
