"""Tests of the `carried` option, whose field order is stored in replays and saved sessions."""

from game.core.recorder import GameRecorder
from game.tetris.trainer.position import format_carried_state, parse_carried_state
from tests.tetris.trainer.harness import start_practice


def test_carried_fields_keep_their_stored_order():
    fields = ["900", "8", "7", "6", "5", "4", "3", "1", "0"]
    game = GameRecorder(start_practice().session.recorder.setup.replace_values(carried=fields)).game
    assert (game.score, game.line_count, game.piece_count) == (900, 8, 7)
    assert (game.key_press_count, game.finesse_fault_count, game.t_spin_count) == (6, 5, 4)
    assert (game.last_clear.combo, game.last_clear.has_back_to_back_chain, game.can_hold) == (2, True, True)
    assert format_carried_state(game) == fields


def test_missing_carried_fields_default_to_zero():
    assert parse_carried_state(["900", "8", "7", "6", "5", "4"]) == (900, 8, 7, 6, 5, 4, 0, 0, 0)
