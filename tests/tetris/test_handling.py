"""Handling: auto shift, soft drop, the hard drop guard and finesse."""

import pytest

from game.tetris import finesse
from game.tetris.rotation import CLASSIC_ROTATION_SYSTEM, SRS
from game.tetris.tetromino import PIECE_TYPES
from tests.tetris.boards import assert_board, create_game, get_piece_cells, get_piece_column, run_script

for_both_rulesets = pytest.mark.parametrize("mode", ["classic", "marathon"])


@for_both_rulesets
def test_auto_shift_repeats_after_exactly_das_and_arr(mode):
    game = create_game(mode=mode, piece="o")
    steps = ("+left", "166", "1", "32", "1", "-left 500")
    assert [get_piece_column(run_script(game, step)) for step in steps] == [3, 3, 2, 2, 1, 1]


@for_both_rulesets
def test_releasing_the_newer_direction_resumes_the_older_one(mode):
    game = run_script(create_game(mode=mode, piece="o"), "+right 400")
    assert [get_piece_column(run_script(game, step)) for step in ("0", "+left 50", "-left 200")] == [8, 7, 8]


def test_releasing_the_older_direction_keeps_the_newer_one_charging():
    assert get_piece_column(run_script(create_game(piece="o"), "+right +left 100 -right 67")) == 3


@pytest.mark.parametrize("action", ["drop", "hold"])
def test_charged_auto_shift_carries_over_to_the_next_piece(action):
    game = create_game(mode="marathon?arr=0", piece="o")
    assert get_piece_column(run_script(game, "+left 200 " + action)) == 0


@pytest.mark.parametrize(
    ("mode", "expected_row_count"), [("classic", 11), ("marathon", 9), ("marathon?sdf=0", 19)]
)
def test_soft_drop_speed_depends_on_gravity_and_sdf(mode, expected_row_count):
    game = create_game(mode=mode, piece="o")
    spawn_y = game.piece.y
    assert run_script(game, "+soft 400").piece.y - spawn_y == expected_row_count
    assert game.piece_count == 0


@for_both_rulesets
def test_shift_in_the_millisecond_of_a_hard_drop_moves_the_next_piece(mode):
    game = run_script(create_game(mode=mode, piece="o", queue="o"), "drop left")
    assert_board(game, "....##.... ....##....")
    assert get_piece_column(game) == 3


def test_rotation_in_the_millisecond_of_a_hold_rotates_the_new_piece():
    shape = run_script(create_game(piece="o", queue="t"), "hold cw").piece.shape
    assert (shape.piece_type, shape.rotation) == ("t", 1)


@for_both_rulesets
def test_hard_drop_in_the_millisecond_of_a_rotation_lands_the_piece(mode):
    game = run_script(create_game("...IIII... ...#...... ...#...... ...#...... ...#......", mode), "cw drop")
    assert game.playfield.top_row == 36


@for_both_rulesets
def test_guard_ignores_a_hard_drop_for_100_ms_after_a_lock(mode):
    for query, piece_count in (("", 1), ("?guard=0", 2)):
        game = create_game("OO........ OO........", mode + query)
        game.advance(game.due)
        assert run_script(game, "99 drop").piece_count == piece_count
        assert run_script(game, "1 drop drop").piece_count == piece_count + 2


@pytest.mark.parametrize("handling", ["arr=0&sdf=0", "arr=0", "arr=10"])
def test_shifting_with_soft_drop_held_falls_into_a_gap(handling):
    game = create_game("OO........ OO........ ####..#### ####..####", "marathon?" + handling)
    assert_board(run_script(game, "+soft +right 300"), "####OO#### ####OO####")


@pytest.mark.parametrize(
    ("piece_type", "script", "expected_fault_count"),
    [
        ("o", "+left 400 -left", 0),
        ("o", "left left left left", 3),
        ("o", "+left 400 -left right", 0),
        ("o", "cw", 1),
        ("t", "cw cw cw", 2),
        ("t", "left right", 2),
        ("s", "half", 1),
        ("i", "+left 400 -left ccw", 0),
        ("t", "left left hold", 0),
    ],
)
def test_finesse_faults_count_the_extra_key_presses(piece_type, script, expected_fault_count):
    assert (
        run_script(create_game(piece=piece_type), script + " drop").finesse_fault_count
        == expected_fault_count
    )


def test_tucks_and_spins_have_no_finesse_faults():
    tuck_game = create_game("####...... .......... ..........", piece="o")
    assert run_script(tuck_game, "+soft 1000 left left left left drop").finesse_fault_count == 0
    assert_board(tuck_game, "####...... ##........ ##........")
    spin_game = create_game(".T........ TTT....... .####.....")
    assert run_script(spin_game, "left left left left cw drop").finesse_fault_count == 0


@pytest.mark.parametrize(("mode", "shapes"), [("classic", CLASSIC_ROTATION_SYSTEM), ("marathon", SRS)])
def test_shortest_sequences_reach_every_placement(mode, shapes):
    for piece_type, placement_count in zip(PIECE_TYPES, (17, 9, 34, 17, 17, 34, 34)):
        sequences = finesse.search_shortest_sequences(shapes[piece_type])
        assert len(sequences) == placement_count
        for footprint, keys in sequences.items():
            script = " ".join(f"+{key} 400 -{key}".lower() if key.isupper() else key for key in keys)
            game = run_script(create_game(mode=mode, piece=piece_type), script)
            assert finesse.get_footprint(game.piece.shape, game.piece.x) == footprint, get_piece_cells(game)
            assert len(keys) <= (4 if mode == "classic" else 3)
