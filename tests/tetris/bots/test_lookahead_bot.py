"""The lookahead bot for the published conditions, compared with plain BCTS."""

from game.tetris.api import play_published
from game.tetris.bots.bcts_evaluator import evaluate_lock
from game.tetris.bots.bitboard import generate_drops
from game.tetris.bots.features import get_stack_height
from game.tetris.bots.lookahead_bot import choose_bcts_drop, choose_drop
from game.tetris.tetromino import PIECE_TYPES


def apply_drop(board, drop):
    piece_mask, shape, _, y = drop
    _, board_after = evaluate_lock(board, piece_mask, shape, y)
    return board_after


def is_top_out_forced(board, max_height, piece_type):
    drops = generate_drops(board, piece_type)
    return all(get_stack_height(apply_drop(board, drop)) > max_height for drop in drops)


def count_losing_piece_types(board, max_height):
    return len([piece_type for piece_type in PIECE_TYPES if is_top_out_forced(board, max_height, piece_type)])


def test_lookahead_leaves_fewer_than_half_as_many_losing_pieces_as_bcts():
    losing_piece_counts = {choose_bcts_drop: 0, choose_drop: 0}

    def compare_choosers(board, max_height, piece_type):
        drops = {chooser: chooser(board, max_height, piece_type) for chooser in losing_piece_counts}
        if drops[choose_bcts_drop] != drops[choose_drop]:
            for chooser, drop in drops.items():
                losing_piece_counts[chooser] += count_losing_piece_types(apply_drop(board, drop), max_height)
        return drops[choose_bcts_drop]

    for seed in range(20):
        play_published(None, seed, 5, 1000, compare_choosers)
    assert losing_piece_counts[choose_drop] < losing_piece_counts[choose_bcts_drop] / 2


def test_choose_drop_equals_bcts_on_an_empty_board():
    for piece_type in PIECE_TYPES:
        assert choose_drop(0, 10, piece_type) == choose_bcts_drop(0, 10, piece_type)


def test_choose_drop_tops_out_only_when_every_drop_does():
    forced_flags = []

    def record_top_outs(board, max_height, piece_type):
        drop = choose_drop(board, max_height, piece_type)
        if get_stack_height(apply_drop(board, drop)) > max_height:
            forced_flags.append(is_top_out_forced(board, max_height, piece_type))
        return drop

    for seed in range(30):
        play_published(None, seed, 4, 1000, record_top_outs)
    assert forced_flags == [True] * 30
