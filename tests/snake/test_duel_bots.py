"""The bots of the duel's three skills."""

from itertools import islice, takewhile

import pytest

from game.snake.bots.bot_selection import generate_directions
from tests.snake.helpers import get_next_direction
from tools.simulation import start_game


def play_step(game, bots):
    directions = [get_next_direction(bot) for bot in bots]
    for snake, direction in zip(game.snakes, directions):
        snake.queue_turn(direction)
    game.advance(game.due)


def play_duel(skills, query):
    """Play a duel between `skills`, indexed by seat, and return the finished game."""
    game = start_game("snake/duel?" + query).game
    bots = [generate_directions(game, seat, skill) for seat, skill in enumerate(skills)]
    while not game.outcome:
        assert game.step_count < 20_000
        play_step(game, bots)
    return game


@pytest.mark.parametrize("skill", [2, 3])
def test_skill_beats_the_next_lower_skill_from_either_seat(skill):
    win_count = 0
    for seed in range(12):
        seat = seed % 2
        skills = [skill - 1, skill - 1]
        skills[seat] = skill
        snakes = play_duel(skills, f"size=14x14&foods=3&seed={seed}").snakes
        if snakes[1 - seat].has_crashed and not snakes[seat].has_crashed:
            win_count += 1
    assert win_count >= 10


@pytest.mark.parametrize("skills", [(1, 1), (1, 2), (1, 3), (2, 2), (2, 3), (3, 3)])
@pytest.mark.parametrize("query", ["size=5x5", "size=5x12&foods=3", "size=9x8&foods=5&bonus=1"])
def test_duel_between_bots_terminates(skills, query):
    for seed in range(3):
        assert play_duel(skills, f"{query}&seed={seed}").outcome


@pytest.mark.parametrize(("skill", "size"), [(1, "20x20"), (3, "60x60")])
def test_bot_finds_food_beyond_its_search_limit(skill, size):
    game = start_game(f"snake/duel?size={size}").game
    bots = [generate_directions(game, seat, skill) for seat in (0, 1)]
    while game.eaten_count < 3:
        assert not game.outcome
        assert game.step_count < 250
        play_step(game, bots)


@pytest.mark.parametrize("skill", [1, 2, 3])
def test_bot_reads_neither_queued_turns_nor_food_spawn_state(skill):
    game = start_game("snake/duel?size=10x10").game
    game.chance = None
    game.grid.empty_cells = None
    game.grid.empty_cell_indices = None
    game.snakes[0].queued_turns = None
    assert get_next_direction(generate_directions(game, 1, skill)) in range(4)


@pytest.mark.parametrize("skill", [2, 3])
def test_bot_searches_again_if_the_game_steps_during_a_search(skill):
    for seed in range(30):
        game = start_game(f"snake/duel?size=10x10&seed={seed}").game
        for _ in range(5):  # one more step then brings the second snake up to the wall
            game.advance(game.due)
        search_yields = list(takewhile(lambda value: value is None, generate_directions(game, 1, skill)))
        bot = generate_directions(game, 1, skill)
        assert set(islice(bot, len(search_yields))) == {None}
        game.advance(game.due)
        assert get_next_direction(bot) == get_next_direction(generate_directions(game, 1, skill))


@pytest.mark.parametrize("skill", [1, 2, 3])
def test_bot_yields_valid_directions_if_the_game_steps_at_any_yield(skill):
    for yields_per_step in range(1, 30):
        game = start_game(f"snake/duel?size=9x9&foods=5&seed={yields_per_step}").game
        opponent = generate_directions(game, 0, 2)
        for yield_index, direction in enumerate(islice(generate_directions(game, 1, skill), 600)):
            if direction is not None:
                assert direction in range(4)
                game.snakes[1].queue_turn(direction)
            if yield_index % yields_per_step == 0 and not game.outcome:
                game.snakes[0].queue_turn(get_next_direction(opponent))
                game.advance(game.due)


@pytest.mark.parametrize("skill", [0, 4])
def test_skill_out_of_range_raises_value_error(skill):
    with pytest.raises(ValueError, match=f"skill must be from 1 to 3, got {skill}"):
        next(generate_directions(start_game("snake/duel").game, 1, skill))
