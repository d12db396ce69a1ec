"""The BCTS evaluator and straight drops on bitboards, compared with cell-by-cell reference versions."""

from itertools import takewhile

import pytest

from game.tetris.bots.bcts_evaluator import evaluate_board, evaluate_lock
from game.tetris.bots.bitboard import generate_drops
from game.tetris.bots.board import board_of
from game.tetris.playfield import HEIGHT, WIDTH, Playfield
from game.tetris.tetromino import PIECE_TYPES
from tests.tetris.bots.helpers import create_random_playfield

DROP_COUNTS = {"o": 9, "i": 17, "s": 17, "z": 17, "t": 34, "j": 34, "l": 34}


def evaluate_cell_by_cell(playfield):
    """Return the weighted sum of the six BCTS board features, computed from their definitions."""
    is_filled = playfield.is_filled

    def get_run_length(x, ys, expected_filled):
        return len(list(takewhile(lambda y: is_filled(x, y) == expected_filled, ys)))

    cells = [(x, y) for x in range(WIDTH) for y in range(HEIGHT)]
    empty_cells = [(x, y) for x, y in cells if not is_filled(x, y)]
    holes = [(x, y) for x, y in empty_cells if any(is_filled(x, upper_y) for upper_y in range(y))]
    well_cells = [(x, y) for x, y in empty_cells if is_filled(x - 1, y) and is_filled(x + 1, y)]
    row_transitions = [
        (x, y) for x in range(WIDTH + 1) for y in range(HEIGHT) if is_filled(x - 1, y) != is_filled(x, y)
    ]
    column_transitions = [(x, y) for x, y in cells if is_filled(x, y) != is_filled(x, y + 1)]
    return (
        -922 * len(row_transitions)
        - 1977 * len(column_transitions)
        - 1308 * len(holes)
        - 1049 * sum(get_run_length(x, range(y, HEIGHT), False) for x, y in well_cells)
        - 161 * sum(get_run_length(x, range(y - 1, -1, -1), True) for x, y in holes)
        - 2404 * len({y for _, y in holes})
    )


@pytest.mark.parametrize("seed", range(28))
def test_evaluate_board_matches_the_cell_by_cell_reference(seed):
    playfield = create_random_playfield(seed, row_count=seed, density=(0.1, 0.5, 0.8)[seed % 3])
    expected = evaluate_cell_by_cell(playfield) - evaluate_cell_by_cell(Playfield())
    assert evaluate_board(board_of(playfield)) == expected


@pytest.mark.parametrize("piece_type", PIECE_TYPES)
def test_drops_land_and_clear_as_on_a_playfield(piece_type):
    for seed in range(10):
        playfield = create_random_playfield(seed, row_count=5, density=0.85)
        board = board_of(playfield)
        drops = list(generate_drops(board, piece_type))
        assert len(drops) == DROP_COUNTS[piece_type]
        for piece_mask, shape, x, y in drops:
            assert y == playfield.find_landing_y(shape, x, 5)
            cells = shape.get_cells(x, y)
            cell_ys = [cell_y for _, cell_y in cells]
            expected_playfield = playfield.copy()
            expected_playfield.fill_cells(cells, piece_type)
            cleared_ys = expected_playfield.clear_lines()
            eroded_cell_count = len(cleared_ys) * len([cell_y for cell_y in cell_ys if cell_y in cleared_ys])
            landing_height = HEIGHT - 1 - (min(cell_ys) + max(cell_ys)) / 2
            score, board_after = evaluate_lock(board, piece_mask, shape, y)
            assert score == pytest.approx(660 * eroded_cell_count - 1263 * landing_height, abs=0.5)
            assert board_after == board_of(expected_playfield)
