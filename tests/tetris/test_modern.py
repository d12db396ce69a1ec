"""The modern ruleset and its modes: 7-bag, hold, gravity, lock delay, top-out and goals."""

import pytest

from game.core.game import NEVER
from game.tetris import garbage
from game.tetris.playfield import GARBAGE, Playfield
from game.tetris.rulesets import MODERN_GRAVITY_US
from game.tetris.tetromino import PIECE_TYPES
from tests.tetris.boards import assert_board, create_game, get_piece_cells, get_piece_column, run_script
from tools.simulation import run_bot_until, start_game

GROUNDED_T = "....T..... ...TTT...."


def test_randomizer_deals_permutations_of_seven_with_five_previews():
    game = start_game("tetris/marathon").game
    piece_types = game.piece.shape.piece_type + "".join(game.take_next_piece() for _ in range(69))
    assert all(sorted(piece_types[index : index + 7]) == sorted(PIECE_TYPES) for index in range(0, 70, 7))
    assert len({piece_types[index : index + 7] for index in range(0, 70, 7)}) > 5
    assert len(game.get_previews()) == 5


def test_hold_works_once_per_piece():
    game = run_script(create_game(piece="t", queue="io"), "cw left hold hold")
    assert (game.held_piece, game.piece.shape.piece_type) == ("t", "i")
    run_script(game, "drop hold")
    assert (game.held_piece, get_piece_cells(game)) == ("o", get_piece_cells(create_game(piece="t")))


def test_gravity_follows_the_formula_and_carries_the_remainder():
    for level, interval_us in enumerate(MODERN_GRAVITY_US[:18], 1):
        assert abs(interval_us - (0.8 - 0.007 * (level - 1)) ** (level - 1) * 1e6) < 1.001
    game = create_game(mode="marathon?level=18", piece="o")  # 1,457 µs per row
    spawn_y = game.piece.y
    assert [run_script(game, "1").piece.y - spawn_y for _ in range(15)] == [
        elapsed_ms * 1000 // 1457 for elapsed_ms in range(1, 16)
    ]


def test_gravity_is_instant_from_level_19():
    assert_board(create_game(mode="marathon?level=19", piece="t"), GROUNDED_T)


def test_grounded_piece_locks_after_500_ms():
    game = create_game(GROUNDED_T)
    assert run_script(game, "499").piece_count == 0
    assert run_script(game, "1").piece_count == 1


def test_moves_reset_the_lock_delay_at_most_15_times():
    game = run_script(create_game(GROUNDED_T), "400 left 400 right " * 7 + "400 left 400 right 99")
    assert game.piece_count == 0
    assert run_script(game, "1").piece_count == 1


def test_blocked_move_does_not_reset_the_lock_delay():
    assert run_script(create_game(".T........ TTT......."), "400 left 100").piece_count == 1


def test_new_lowest_row_restores_the_lock_resets():
    game = run_script(
        create_game(".T........ TTT....... ####......"), "right left " * 5 + "right " * 4 + "soft"
    )
    assert run_script(game, "400 right 400 left " * 7 + "400").piece_count == 0


@pytest.mark.parametrize("piece_type", PIECE_TYPES)
@pytest.mark.parametrize("mode", ["classic", "marathon"])
@pytest.mark.parametrize(
    "script", ["cw 30", "cw 700 ccw 700", "ccw 1900 cw 100", "half 450", "+left cw 90 ccw"]
)
def test_repeated_rotation_cannot_prevent_a_lock(piece_type, mode, script):
    game = create_game(mode=mode, piece=piece_type)
    while not game.piece_count:
        assert run_script(game, script).time < 90_000


@pytest.mark.parametrize("mode", ["classic", "marathon"])
def test_repeated_shifts_over_a_gap_cannot_prevent_a_lock(mode):
    game = create_game("...OO..... ...OO..... ####..####", mode)
    while not game.piece_count:
        assert run_script(game, "right 100 left 100").time < 5000


def test_block_out_lock_out_and_garbage_overflow_end_the_game():
    assert create_game("....#..... " * 21, piece="t").outcome == "lost"
    assert run_script(create_game("OO........ " * 2 + "#......... " * 20), "drop").outcome == "lost"
    assert not run_script(create_game("OO........ " * 2 + "#......... " * 19), "drop").outcome
    game = create_game("........OO " * 2, "dig")
    game.playfield = game.piece.playfield = Playfield([["z"] + [""] * 9] * 40)
    assert run_script(game, "drop").outcome == "lost"


def test_marathon_is_won_at_150_lines_unless_endless():
    game = create_game("I######### " * 4, "marathon?level=3", 1)
    game.line_count = game.progress = 146
    assert (run_script(game, "drop").outcome, game.level) == ("won", 18)
    game = create_game("I######### " * 4, "marathon?lines=endless", 1)
    game.line_count = game.progress = 146
    assert not run_script(game, "drop").outcome


def test_sprint_ends_at_the_time_of_the_last_clear_on_level_1():
    game = create_game("I######### " * 4, "sprint?lines=20", 1)
    game.line_count = game.progress = 17
    run_script(game, "123 drop 500")
    assert (game.outcome, game.time, game.level) == ("won", 123, 1)


def test_ultra_ends_after_two_minutes():
    game = run_script(
        run_bot_until(start_game("tetris/ultra"), lambda game: game.time > 110_000).game, "500000"
    )
    assert (game.outcome, game.time) == ("time", 120_000)


def test_dig_shows_ten_garbage_rows_and_refills_after_a_lock_without_a_clear():
    recorder = start_game("tetris/dig")
    assert garbage.count_garbage_rows(recorder.game.playfield.rows) == 10
    game = run_bot_until(recorder, lambda game: game.progress).game
    assert garbage.count_garbage_rows(game.playfield.rows) == 10 - game.progress
    run_bot_until(recorder, lambda game: not game.last_clear.row_indices)
    assert garbage.count_garbage_rows(game.playfield.rows) == min(10, 18 - game.progress)
    run_bot_until(recorder, lambda game: False)
    assert (game.outcome, game.progress) == ("won", 18)
    assert not any(GARBAGE in row for row in game.playfield.rows)


def test_adjacent_garbage_rows_have_different_hole_columns():
    for seed in range(30):
        hole_columns = garbage.generate_hole_columns(seed, 100)
        assert all(above != below for above, below in zip(hole_columns, hole_columns[1:]))
        assert set(hole_columns) <= set(range(10))


def test_countdown_charges_auto_shift_and_ignores_other_actions():
    game = start_game("tetris/sprint?arr=0").game
    spawn_cells = get_piece_cells(game)
    run_script(game, "drop cw hold right +left 1499")
    assert (get_piece_cells(game), game.piece_count, game.key_press_count) == (spawn_cells, 0, 0)
    assert get_piece_column(run_script(game, "1")) == 0


def test_practice_has_no_gravity_and_locks_only_on_a_hard_drop():
    game = create_game(mode="practice", piece="o")
    spawn_y = game.piece.y
    assert (run_script(game, "60000").piece.y, game.due) == (spawn_y, NEVER)
    assert run_script(game, "+soft 120 -soft 1000").piece.y == spawn_y + 1  # shorter than SOFT_DROP_TAP_MS
    assert run_script(game, "+soft 500").piece.y == spawn_y + 1 + 11  # as at level 1
    assert run_script(game, "60000").piece_count == 0
    assert run_script(create_game(mode="practice?gravity=1", piece="o"), "1000").piece.y == spawn_y + 1
