"""The built-in bot's controller, input timing and hint, in running games."""

import random

import pytest

from game.core.controller import call_locally
from game.core.recorder import GameRecorder
from game.core.scheduler import run_to_completion
from game.core.setup import parse_link
from game.tetris.bots.controller import create_controller, find_hint_cells
from game.tetris.bots.input_timing import generate_placement_inputs, get_fall_mode, get_position
from game.tetris.modes import TETRIS
from game.tetris.playfield import GARBAGE
from tests.tetris.boards import parse_playfield
from tests.tetris.bots.helpers import create_random_playfield

DROP_TIME_MS = 380


def create_recorder(link, playfield=None, piece_type="t"):
    """Start the game of `link`. With a `playfield`, a piece of `piece_type` spawns on it."""
    setup = parse_link("tetris/" + link, [TETRIS])
    recorder = GameRecorder(setup.replace_values(seed=setup["seed"] or 0))
    if playfield:
        recorder.game.playfield = playfield
        recorder.game.spawn_piece(piece_type)
        recorder.game.update_deadline()
    return recorder


def play_pieces(recorder, piece_count):
    """Run the bot's controller for `piece_count` more pieces, and return its inputs."""
    game = recorder.game
    final_piece_count = game.piece_count + piece_count
    inputs = []
    for timed_input in create_controller(recorder, 0, call_locally):
        if timed_input:
            time, seat, action = timed_input
            assert time >= game.time
            recorder.apply_input(time, seat, action)
            inputs.append(timed_input)
        if game.outcome or game.piece_count >= final_piece_count:
            return inputs


def find_lock_results_by_brute_force(initial_game):
    """Return every reachable (cells, spin), by trying each key on copies of `initial_game`."""
    queue = [initial_game]
    visited_states = set()
    lock_results = set()
    for game in queue:
        piece = game.piece
        spin = piece.spin if piece.y == piece.ghost_y and game.ruleset.has_modern_scoring else ""
        lock_results.add((frozenset(piece.shape.get_cells(piece.x, piece.ghost_y)), spin))
        for key in ("left", "right", "soft", "cw", "ccw", "half"):
            next_game = game.copy()
            next_game.act(0, key)
            for release_action in next_game.releases(0):
                next_game.act(0, release_action)
            state = next_game.piece.shape, next_game.piece.x, next_game.piece.y, next_game.piece.spin
            if state not in visited_states:
                visited_states.add(state)
                queue.append(next_game)
    return lock_results


@pytest.mark.parametrize("piece_type", "tis")
@pytest.mark.parametrize(
    "link",
    [
        "marathon",
        "marathon?level=17",
        "marathon?level=20",
        "marathon?sdf=0&arr=0",
        "marathon?das=0",
        "classic?level=20&das=500&sdf=1",
        "practice",
    ],
)
def test_placements_match_brute_force_and_timed_inputs_lock_each_one(link, piece_type):
    recorder = create_recorder(link, create_random_playfield(link + piece_type, 8, 0.3), piece_type)
    game = recorder.game
    reach = get_position(game).create_move_generators(fall=get_fall_mode(game, can_stop_soft_drop=True))[0]
    targets = reach.placements()
    lock_results = {(frozenset(shape.get_cells(x, y)), spin) for shape, x, y, spin in targets}
    assert len(lock_results) == len(targets)
    assert lock_results == find_lock_results_by_brute_force(game)
    for target in targets:
        simulation = GameRecorder(recorder.setup, game.copy())
        for timed_input in generate_placement_inputs(
            simulation.game, target, reach.route(target), DROP_TIME_MS
        ):
            if timed_input:
                simulation.apply_input(*timed_input)
        expected_playfield = game.playfield.copy()
        expected_playfield.fill_cells(target.shape.get_cells(target.x, target.y), piece_type)
        expected_playfield.clear_lines()
        assert simulation.game.playfield.rows == expected_playfield.rows
        assert simulation.game.last_clear.spin == target.spin


def test_controller_waits_for_the_countdown_and_plays_two_to_three_pieces_per_second():
    recorder = create_recorder("sprint?seed=1")
    recorder.apply_input(-1000, 0, "left")
    inputs = play_pieces(recorder, 50)
    assert [action for time, _, action in inputs if time < 0] == ["-left"]
    assert 2 <= recorder.game.piece_count * 1000 / recorder.game.time <= 3
    assert recorder.game.finesse_fault_count == 0


@pytest.mark.parametrize("link", ["classic?level=20", "marathon?level=12", "marathon?level=20&sdf=0"])
def test_controller_continues_a_game_after_random_player_inputs(link):
    generator = random.Random(link)
    for seed in range(8):
        recorder = create_recorder(f"{link}&seed={seed}")
        for _ in range(generator.randrange(30)):
            time = recorder.game.time + generator.randrange(90)
            recorder.apply_input(time, 0, generator.choice(["left", "soft", "cw", "ccw", "hold"]))
        play_pieces(recorder, 15)
        assert not recorder.game.outcome
        assert recorder.game.line_count > 0


def test_controller_inputs_do_not_depend_on_pieces_beyond_the_previews():
    recorder = create_recorder("marathon?seed=3")
    for _ in range(30):
        altered_recorder = GameRecorder(recorder.setup, recorder.game.copy())
        altered_recorder.game.queue = altered_recorder.game.get_previews() + "zzzz"
        altered_recorder.game.chance.state = 99
        assert play_pieces(altered_recorder, 1) == play_pieces(recorder, 1)


def test_hint_is_the_t_slot_and_leaves_the_game_unchanged():
    game = create_recorder("practice", parse_playfield("####...... ###...#### ####.#####")).game
    initial_state = game.playfield.rows[:], game.piece.x, game.piece.y, game.time
    assert {(4, 38), (4, 39)} < set(run_to_completion(find_hint_cells(game, call_locally)))
    assert (game.playfield.rows, game.piece.x, game.piece.y, game.time) == initial_state


def test_hint_on_a_full_playfield_is_legal_or_empty():
    game = create_recorder("practice", parse_playfield("###....### " * 4 + "#########. " * 19), "o").game
    cells = run_to_completion(find_hint_cells(game, call_locally))
    assert len(cells) == 4
    assert not any(game.playfield.is_filled(x, y) for x, y in cells)
    game.playfield.fill_cells(game.piece.shape.get_cells(game.piece.x, game.piece.y), GARBAGE)
    assert run_to_completion(find_hint_cells(game, call_locally)) == []
