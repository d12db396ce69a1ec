"""The animation of the head and tail sprites."""

import random

import pytest

from game.snake.effects import SnakeEffects
from game.snake.grid import DIRECTIONS
from game.snake.view import SnakeView
from tools.simulation import start_game

WEIGHTED_ACTIONS = [*DIRECTIONS, *[""] * 6]  # mostly no turn


@pytest.mark.parametrize("mode", ["peaceful", "portals", "published", "duel"])
def test_tail_animation_ends_at_each_bend(mode):
    bend_count = 0
    for seed in range(30):
        random_generator = random.Random(seed)
        recorder = start_game(f"snake/{mode}?size=9x9&seed={seed}")
        game = recorder.game
        snake = game.snakes[0]
        effects = SnakeEffects(SnakeView(game))
        effects.glides(game, [], 1)
        while game.step_count < 100 and not game.outcome:
            previous_tail = snake.tail
            recorder.apply_input(game.time, 0, random_generator.choice(WEIGHTED_ACTIONS))
            game.advance(game.due)
            effects.glides(game, [], 1)
            is_at_bend = game.exit_directions[snake.tail] != game.entry_directions[snake.tail]
            if is_at_bend and snake.tail not in (previous_tail, snake.head):
                bend_count += 1
                assert effects.tail_animators[0].remaining_step_count == 0, (seed, game.step_count)
    assert bend_count > 0
