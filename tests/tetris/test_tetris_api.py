"""The Tetris bot API, used as a bot author uses it."""

import doctest
import pickle
import random
import runpy
from dataclasses import FrozenInstanceError
from itertools import pairwise
from pathlib import Path

import pytest

from game.tetris import api
from game.tetris.api import BadInput, BotError, play
from tools.simulation import verify_replay

EXAMPLE_PATH = str(Path(__file__).parents[2] / "docs" / "examples" / "tetris_bot.py")
example_bot = runpy.run_path(EXAMPLE_PATH)["bot"]


def record_turns(bot, turns):
    """Return a bot that appends each turn to `turns`, and then calls `bot`."""

    def recording_bot(turn):
        turns.append(turn)
        return bot(turn)

    return recording_bot


def collect_turns(turn_count, choose_placement=lambda turn: turn.placements[0], **options):
    """Play a game with `choose_placement`, and return its first `turn_count` turns."""
    turns = []
    play(record_turns(choose_placement, turns), **({"max_lines": turn_count} | options))
    return turns[:turn_count]


def get_placement_of_another_game():
    return collect_turns(2)[1].placements[0]


def get_verified_game(code):
    return verify_replay(code).game


@pytest.mark.parametrize(
    "options",
    [
        {"mode": "marathon"},
        {"mode": "marathon", "level": 20},
        {"mode": "sprint", "das": 0, "arr": 0, "sdf": 0},
        {"mode": "dig"},
        {"mode": "dig", "lines": 100},
    ],
)
def test_builtin_bot_wins_and_its_replay_verifies(options):
    result = play(seed=5, **options)
    game = get_verified_game(result.replay())
    assert result.won
    assert (game.outcome, game.score, game.line_count) == ("won", result.score, result.count)


@pytest.mark.parametrize("handling", [{}, {"das": 0, "arr": 0, "sdf": 0}, {"das": 500, "arr": 200, "sdf": 1}])
def test_builtin_bot_sprints_without_finesse_faults(handling):
    for seed in range(3):
        result = play(mode="sprint", seed=seed, **handling)
        assert result.won
        assert result.recorder.game.finesse_fault_count == 0


@pytest.mark.parametrize("options", [{"mode": "classic", "level": 20}, {"lines": 0}, {"mode": "practice"}])
def test_endless_game_stops_at_max_lines_with_a_finished_replay(options):
    result = play(max_lines=60, **options)
    assert 60 <= result.count < 70
    assert not result.won
    assert get_verified_game(result.replay()).outcome == "lost"


def test_ultra_runs_for_two_minutes():
    result = play(mode="ultra")
    assert get_verified_game(result.replay()).time == 120_000
    assert result.score > 40_000


def test_builtin_bot_clears_1000_lines_in_published():
    assert play(mode="published", seed=1, max_lines=1000).count >= 1000


def test_published_offers_straight_drops_and_ends_on_overflow():
    turns = []

    def choose_first_placement(turn):
        turns.append(turn)
        return turn.placements[0]

    result = play(choose_first_placement, mode="published", size="10x6")
    assert {len(turn.placements) for turn in turns} <= {9, 17, 34}
    assert not any(turn.previews or turn.held for turn in turns)
    assert len(turns[-1].stack.rows) <= 6 < len(turns[-1].placements[0].after.rows)
    with pytest.raises(ValueError, match="no replay"):
        result.replay()


@pytest.mark.parametrize("options", [{}, {"level": 20}, {"mode": "classic"}, {"mode": "published"}])
@pytest.mark.parametrize("is_random", [False, True])
def test_turn_stack_equals_the_previous_placement_after(options, is_random):
    generator = random.Random(1)
    choices = []

    def bot(turn):
        if choices:
            assert (turn.stack, turn.lines) == (choices[-1].after, sum(choice.lines for choice in choices))
        assert {candidate.piece for candidate in turn.placements if not candidate.hold} == {turn.piece}
        assert {candidate.piece for candidate in turn.placements if candidate.hold} <= {
            turn.held or turn.previews[:1]
        }
        choices.append(generator.choice(turn.placements) if is_random else example_bot(turn))
        return choices[-1]

    play(bot, max_lines=8, **options)
    assert len(choices) > 3


def test_turn_is_read_only_with_its_origin_at_the_bottom_left():
    turns = []
    play(record_turns(lambda turn: turn.placements[3], turns), mode="practice", queue="TO")
    placement = turns[0].placements[3]
    assert placement.cells == ((3, 0), (4, 0), (4, 1), (5, 0))
    assert placement.after.heights == (0, 0, 0, 1, 2, 1, 0, 0, 0, 0)
    assert placement.after.holes == 0
    assert any(candidate.after.holes == 1 for candidate in turns[1].placements)
    assert len(turns[0].previews) == 5
    with pytest.raises(FrozenInstanceError):
        turns[0].piece = "i"


@pytest.mark.parametrize("mode", ["marathon", "published"])
@pytest.mark.parametrize(
    ("bot", "expected_message"),
    [
        (lambda turn: 1 / 0, "raised ZeroDivisionError"),
        (lambda turn: None, "returned None"),
        (lambda turn: get_placement_of_another_game(), "not one of this turn's placements"),
    ],
)
def test_bot_failure_raises_bot_error_with_the_seed(mode, bot, expected_message):
    with pytest.raises(BotError, match=f"seed 42, at piece 1.*{expected_message}"):
        play(bot, mode=mode, seed=42)


@pytest.mark.parametrize(
    "options",
    [
        {"mode": "chess"},
        {"seed": -1},
        {"level": 99},
        {"colour": "red"},
        {"size": "10x10"},
        {"mode": "published", "size": "12x10"},
        {"mode": "published", "size": "10x3"},
        {"mode": "published", "level": 2},
    ],
)
def test_invalid_option_raises_bad_input(options):
    with pytest.raises(BadInput):
        play(**options)


@pytest.mark.parametrize(
    "options",
    [
        *[{"level": level} for level in (1, 7, 13, 18, 20)],
        {"mode": "classic"},
        {"mode": "classic", "level": 20, "guard": 0},
        {"mode": "ultra"},
        {"mode": "dig"},
        {"mode": "practice"},
        {"mode": "sprint", "das": 0, "arr": 0, "sdf": 0},
    ],
)
def test_game_without_key_inputs_ends_like_its_replay(options):
    for seed in range(8):
        generator = random.Random(seed)

        def bot(turn, generator=generator, random_move_probability=seed % 4 / 4):
            return (
                generator.choice(turn.placements)
                if generator.random() < random_move_probability
                else example_bot(turn)
            )

        result = play(bot, seed=seed, max_lines=25, **options)
        game = get_verified_game(result.replay())
        teleported_game = result.episode.game
        assert (game.score, game.time, game.line_count) == (result.score, result.time, result.count)
        assert (game.playfield.rows, game.list_milestones(), game.outcome) == (
            teleported_game.playfield.rows,
            teleported_game.list_milestones(),
            teleported_game.outcome,
        )


def test_replay_generates_key_inputs_without_calling_the_bot():
    turns = []
    result = play(record_turns(example_bot, turns), mode="sprint")
    call_count = len(turns)
    assert result.episode.game.key_press_count < 2 * call_count
    assert get_verified_game(result.replay()).key_press_count > 4 * call_count
    assert len(turns) == call_count


@pytest.mark.parametrize("options", [{}, {"level": 20}, {"mode": "classic"}])
def test_placement_next_predicts_the_next_turn(options):
    def summarize_turn(turn):
        return (
            turn.stack,
            turn.piece,
            turn.held,
            turn.lines,
            turn.combo,
            turn.back_to_back,
            turn.stack.heights,
        )

    turns = collect_turns(60, example_bot, **options)
    for turn, next_turn in pairwise(turns):
        predicted_turn = example_bot(turn).next
        assert summarize_turn(predicted_turn) == summarize_turn(next_turn)
        assert next_turn.previews.startswith(predicted_turn.previews)
        assert example_bot(turn).following == next_turn.placements
    assert any(turn.combo for turn in turns)


def test_placement_next_is_none_past_the_previews_and_at_a_top_out():
    turn = collect_turns(1)[0]
    depth = 0
    while turn := turn.placements[depth].next:
        depth += 1
    assert depth == 5
    assert collect_turns(1, mode="published")[0].placements[0].following == ()
    assert collect_turns(99)[-1].placements[0].next is None


def test_turn_reports_combo_back_to_back_and_attack():
    columns = iter([*range(10), 0])

    def drop_vertically(turn):
        x = next(columns, 0)
        return next(
            (candidate for candidate in turn.placements if {cell[0] for cell in candidate.cells} == {x}),
            turn.placements[0],
        )

    turns = collect_turns(11, drop_vertically, mode="practice", queue="I" * 20)
    assert [(turn.combo, turn.back_to_back) for turn in turns[9:]] == [(0, False), (1, True)]
    assert max(placement.attack for placement in turns[9].placements) == 10  # a perfect clear


def test_versus_turn_reports_the_rival_and_incoming_garbage():
    turns = collect_turns(999, example_bot, mode="versus", skill=8)
    assert turns[0].rival.previews == turns[0].previews
    assert turns[-1].rival.lines > 0
    assert any(turn.garbage for turn in turns)
    assert collect_turns(1)[0].rival is None


def test_unpickled_placement_is_accepted():
    assert play(lambda turn: example_bot(pickle.loads(pickle.dumps(turn))), max_lines=2) == play(
        example_bot, max_lines=2
    )


def test_example_program_and_doctest_succeed(capsys):
    runpy.run_path(EXAMPLE_PATH, run_name="__main__")
    assert get_verified_game(capsys.readouterr().out).outcome == "won"
    assert doctest.testmod(api) == (0, 1)
