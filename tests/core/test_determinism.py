"""In every mode, a game is a pure function of its setup and timed inputs."""

import random

import pytest

from game.core.recorder import GameRecorder
from game.core.replay import format_replay
from game.core.scheduler import run_to_completion
from tools.simulation import (
    MODE_LINKS,
    create_random_setup,
    generate_random_inputs,
    play_randomly,
    snapshot_state,
    verify_replay,
)

pytestmark = pytest.mark.parametrize("mode_link", MODE_LINKS)


def test_time_step_size_does_not_affect_the_state(mode_link):
    for seed in range(8):
        setup = create_random_setup(mode_link, seed)
        random_generator = random.Random(seed)
        recorder = GameRecorder(setup)
        game = recorder.game
        for time, seat, action in generate_random_inputs(setup, seed, 300):
            while game.time < time and not game.outcome:
                game.advance(min(time, game.time + random_generator.choice((1, 7, 16, 100))))
            recorder.apply_input(time, seat, action)
        assert snapshot_state(game) == snapshot_state(play_randomly(setup, seed).game)


def test_copy_is_independent_and_reaches_the_same_state(mode_link):
    for seed in range(4):
        setup = create_random_setup(mode_link, seed)
        remaining_inputs = list(generate_random_inputs(setup, seed, 100))[10:]
        original = play_randomly(setup, seed, 10).game
        duplicate = original.copy()
        initial_state = snapshot_state(original)
        for time, seat, action in remaining_inputs:
            duplicate.apply_input(time, seat, action)
        assert snapshot_state(original) == initial_state
        for time, seat, action in remaining_inputs:
            original.apply_input(time, seat, action)
        assert snapshot_state(duplicate) == snapshot_state(original)


def test_seek_matches_playing_from_the_start(mode_link):
    for seed in range(3):
        setup = create_random_setup(mode_link, seed)
        random_generator = random.Random(seed)
        recorder = play_randomly(setup, seed)
        playback = verify_replay(format_replay(recorder), is_finished=bool(recorder.game.outcome))
        end_time = recorder.game.time
        for seek_time in [random_generator.randrange(end_time + 1) for _ in range(5)] + [0, end_time]:
            expected = GameRecorder(setup).game
            for time, seat, action in generate_random_inputs(setup, seed, 300):
                if time <= seek_time:
                    expected.apply_input(time, seat, action)
            expected.advance(seek_time)
            actual = run_to_completion(playback.seek(seek_time)).game
            assert snapshot_state(actual) == snapshot_state(expected)


def get_nonempty_cells(cell_classes):
    return {index: css_classes for index, css_classes in cell_classes.items() if css_classes}


def test_incremental_view_changes_match_a_full_render(mode_link):
    setup = create_random_setup(mode_link, 5)
    if "size" in setup.values:
        setup = setup.replace_values(size=(9, 8))
    recorder = GameRecorder(setup)
    view = setup.cabinet.view(recorder.game.side(0))
    initial_game = recorder.game.copy()
    accumulated_cells = {}
    for index, (time, seat, action) in enumerate(generate_random_inputs(setup, 5, 200)):
        recorder.apply_input(time, seat, action)
        game = initial_game.copy() if index % 50 == 49 else recorder.game  # like a seek or a restart
        state_before_render = snapshot_state(game)
        accumulated_cells |= view.changes(game.side(0))
        assert snapshot_state(game) == state_before_render
        expected_cells = setup.cabinet.view(game.side(0)).changes(game.copy().side(0))
        assert get_nonempty_cells(accumulated_cells) == get_nonempty_cells(expected_cells)
