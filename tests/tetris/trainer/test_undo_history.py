"""Tests of undo, redo, edits and saving in a practice session."""

from tests.tetris.boards import assert_board
from tests.tetris.trainer.harness import start_practice
from tools.simulation import snapshot_state, verify_replay


def test_undo_and_redo_restore_exact_states_after_top_out():
    harness = start_practice()
    states = []
    while not harness.game.outcome:
        states.append(snapshot_state(harness.game))
        harness.run_script("400 cw drop")
    final_state = snapshot_state(harness.game)
    for expected_state in reversed(states):
        assert snapshot_state(harness.run_script("undo").game) == expected_state
    harness.run_script("ccw redo " * len(states))  # a move between redos is discarded
    assert (
        snapshot_state(harness.run_script("0").game)
        == final_state
        == snapshot_state(verify_replay(harness.session.replay_code).game)
    )


def test_lock_after_undo_discards_redo_steps():
    harness = start_practice(options="queue=OOO").run_script("drop drop undo left left drop redo")
    assert_board(harness.game, ".......... ..####.... ..####....")


def test_undo_reverts_hold_before_lock():
    game = start_practice(options="queue=OTI").run_script("drop hold undo").game
    assert (game.piece_count, game.held_piece, game.piece.shape.piece_type) == (1, "", "t")


def test_amended_paint_is_one_step_and_keeps_pieces_and_statistics():
    harness = start_practice(options="queue=OTIOSZJL&hold=s").run_script("drop")
    assert harness.session.paint_cells([(0, 39)], "garbage")
    assert harness.session.paint_cells([(1, 39)], "z", amend=True)
    assert_board(harness.game, "##..##....")
    assert (harness.game.piece.shape.piece_type, harness.game.get_previews(), harness.game.held_piece) == (
        "t",
        "ioszj",
        "s",
    )
    assert (harness.game.piece_count, harness.game.score) == (1, 38)
    assert_board(harness.run_script("undo").game, "....##....")


def test_paint_that_blocks_spawn_is_rejected():
    harness = start_practice()
    assert not harness.session.paint_cells([(4, 19)], "z")
    assert not harness.game.outcome


def test_restart_opens_last_edit_that_was_not_undone():
    harness = start_practice(options="queue=O")
    for x in (0, 1):
        harness.session.paint_cells([(x, 39)], "z")
    assert_board(harness.run_script("undo drop restart").game, "#.........")


def test_every_step_survives_reload():
    original = start_practice().run_script("drop hold left drop")
    original.session.paint_cells([(0, 39)], "z")
    original.run_script("cw drop drop undo right pause")
    restored = start_practice(store=original.store)
    for script in ("", "redo", "undo undo", "undo", "undo", "undo", "undo", "redo redo redo redo"):
        assert snapshot_state(restored.run_script(script).game) == snapshot_state(
            original.run_script(script).game
        )


def test_finesse_drill_reverts_piece_counts_fault_and_keeps_running():
    harness = start_practice(options="drill=1&queue=TIO").run_script("hold" + " left 250" * 3 + " drop 1000")
    assert (
        harness.game.piece.shape.piece_type,
        harness.game.held_piece,
        harness.game.finesse_fault_count,
        harness.game.piece_count,
    ) == ("i", "t", 2, 0)
    assert "Far left, Hard drop" in harness.session.finesse_advice
    harness.run_script("left drop")
    assert (
        harness.session.state,
        harness.session.finesse_advice,
        harness.game.finesse_fault_count,
        harness.game.piece_count,
    ) == (
        "playing",
        "",
        2,
        1,
    )
