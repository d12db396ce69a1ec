"""The shared board features, the top-out test and Position's serialization."""

import json

import pytest

from game.tetris.active_piece import ActivePiece
from game.tetris.bots import features
from game.tetris.bots.board import board_of
from game.tetris.bots.placement import Placement
from game.tetris.bots.position import Position
from game.tetris.bots.top_out import is_top_out
from game.tetris.playfield import FIRST_VISIBLE_ROW, HEIGHT
from game.tetris.rulesets import CLASSIC, MODERN
from game.tetris.tetromino import PIECE_TYPES
from tests.tetris.boards import parse_bitboard
from tests.tetris.bots.helpers import create_random_playfield


def test_features_of_an_uneven_board_have_the_expected_values():
    board = parse_bitboard(
        """
        .#........
        .##.#....#
        ..#.#...##
        .#..#.#.#.
        """
    )
    assert features.get_column_heights(board) == [0, 4, 3, 0, 3, 0, 1, 0, 2, 3]
    assert features.get_stack_height(board) == 4
    assert features.count_holes(board) == 3
    assert features.count_covering_blocks(board) == 6
    assert features.count_deep_pits(board) == 2
    assert features.compute_roughness(board) == 19


def test_features_of_an_empty_board_are_zero():
    assert features.get_column_heights(0) == [0] * 10
    assert features.get_stack_height(0) == features.count_holes(0) == features.compute_roughness(0) == 0


@pytest.mark.parametrize("ruleset", [MODERN, CLASSIC])
def test_is_top_out_detects_the_same_block_outs_as_the_rules_engine(ruleset):
    floor_placement = Placement(ruleset.shapes["o"], 0, HEIGHT - 2, "")
    seen_results = set()
    for seed, piece_type in enumerate(PIECE_TYPES * 10):
        playfield = create_random_playfield(seed, row_count=23, density=0.2)
        expected = not ActivePiece(piece_type, ruleset, playfield, 0).fits_at_spawn
        assert is_top_out(board_of(playfield), floor_placement, piece_type, ruleset) == expected
        assert not is_top_out(board_of(playfield), floor_placement, "", ruleset)
        seen_results.add(expected)
    assert seen_results == {True, False}


def test_is_top_out_detects_a_lock_above_the_visible_rows():
    shape = MODERN.shapes["i"]
    assert is_top_out(0, Placement(shape, 1, FIRST_VISIBLE_ROW - 1, ""), "", MODERN)
    assert not is_top_out(0, Placement(shape, 1, FIRST_VISIBLE_ROW, ""), "", MODERN)


def test_position_copy_and_json_round_trip_keep_every_attribute():
    position = Position(5, "tio", "z", False, 2, True, 3, ["t", 1, 4, 30, ""], "classic")
    assert vars(position.copy()) == vars(position)
    assert vars(Position.deserialize(json.loads(json.dumps(position.serialize())))) == vars(position)
