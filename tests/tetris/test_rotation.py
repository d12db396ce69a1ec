"""SRS wall kicks, checked against tables derived independently: block the earlier kicks, and rotate."""

import pytest

from game.tetris.playfield import Playfield
from game.tetris.rotation import SRS, try_rotate
from game.tetris.tetromino import PIECE_TYPES
from tests.tetris.boards import assert_board, create_game, get_piece_cells, run_script

# The offset form of SRS: each state has five offsets (y up), and a kick is the difference of two.
JLSTZ_OFFSETS = [
    [(0, 0)] * 5,
    [(0, 0), (1, 0), (1, -1), (0, 2), (1, 2)],
    [(0, 0)] * 5,
    [(0, 0), (-1, 0), (-1, -1), (0, 2), (-1, 2)],
]
I_OFFSETS = [
    [(0, 0), (-1, 0), (2, 0), (-1, 0), (2, 0)],
    [(-1, 0), (0, 0), (0, 0), (0, 1), (0, -2)],
    [(-1, 1), (1, 1), (-2, 1), (1, 0), (-2, 0)],
    [(0, 1), (0, 1), (0, 1), (0, -1), (0, 2)],
]
HALF_TURN_KICKS = {0: [(0, 1), (1, 1), (-1, 1), (1, 0), (-1, 0)], 1: [(1, 0), (1, 2), (1, 1), (0, 2), (0, 1)]}
HALF_TURN_KICKS |= {2: [(-x, -y) for x, y in HALF_TURN_KICKS[0]], 3: [(-x, y) for x, y in HALF_TURN_KICKS[1]]}
ROTATION_DIAGRAMS = {
    "i": "..../####/..../.... ..#./..#./..#./..#. ..../..../####/.... .#../.#../.#../.#..",
    "t": ".#./###/... .#./.##/.#. .../###/.#. .#./##./.#.",
    "s": ".##/##./... .#./.##/..# .../.##/##. #../##./.#.",
    "z": "##./.##/... ..#/.##/.#. .../##./.## .#./##./#..",
    "j": "#../###/... .##/.#./.#. .../###/..# .#./.#./##.",
    "l": "..#/###/... .#./.#./.## .../###/#.. ##./.#./.#.",
}


def derive_kicks(piece_type, rotation, quarter_turns):
    """Return the kicks in test order, with y pointing up."""
    if quarter_turns == 2:
        return [(0, 0)] + HALF_TURN_KICKS[rotation][: 1 if piece_type == "i" else 5]
    table = I_OFFSETS if piece_type == "i" else JLSTZ_OFFSETS
    differences = [
        (from_x - to_x, from_y - to_y)
        for (from_x, from_y), (to_x, to_y) in zip(table[rotation], table[(rotation + quarter_turns) % 4])
    ]
    return [(x - differences[0][0], y - differences[0][1]) for x, y in differences]


def get_cells(piece_type, rotation, dx=0, dy_up=0):
    """Return the piece's cells with its bounding box at (3, 3), shifted by a kick."""
    rows = ROTATION_DIAGRAMS[piece_type].split()[rotation % 4].split("/")
    return {
        (3 + x + dx, 3 + y - dy_up)
        for y, row in enumerate(rows)
        for x, symbol in enumerate(row)
        if symbol == "#"
    }


def format_filled_diagram(piece_cells, letter, empty_cells=()):
    """Return a diagram in which every cell is a block, except `piece_cells` and `empty_cells`."""
    symbols = dict.fromkeys(empty_cells, ".") | dict.fromkeys(piece_cells, letter)
    return " ".join("".join(symbols.get((x, y), "#") for x in range(10)) for y in range(10))


@pytest.mark.parametrize("piece_type", ROTATION_DIAGRAMS)
@pytest.mark.parametrize("rotation", range(4))
@pytest.mark.parametrize(("action", "quarter_turns"), [("cw", 1), ("half", 2), ("ccw", 3)])
def test_rotation_takes_the_first_kick_that_fits(piece_type, rotation, action, quarter_turns):
    start_cells = get_cells(piece_type, rotation)
    letter = piece_type.upper()
    used_kick_indices = set()
    targets = [
        get_cells(piece_type, rotation + quarter_turns, *kick)
        for kick in derive_kicks(piece_type, rotation, quarter_turns)
    ]
    for target in targets:
        free_cells = start_cells | target
        expected_cells = next(candidate for candidate in targets if candidate <= free_cells)
        game = create_game(format_filled_diagram(start_cells, letter, free_cells), "practice", rotation)
        assert_board(run_script(game, action), format_filled_diagram(expected_cells, letter, free_cells))
        used_kick_indices.add(targets.index(expected_cells))
    assert len(used_kick_indices) >= min(len(targets), 4) or quarter_turns == 2
    if not any(target <= start_cells for target in targets):
        assert_board(
            run_script(create_game(format_filled_diagram(start_cells, letter), "practice", rotation), action),
            format_filled_diagram(start_cells, letter),
        )


def test_o_piece_rotation_does_not_move_it():
    assert all(
        try_rotate(Playfield(), SRS["o"], 0, 39, quarter_turns)[:3] == (SRS["o"], 0, 39)
        for quarter_turns in (1, 2, 3)
    )


@pytest.mark.parametrize("piece_type", PIECE_TYPES)
def test_piece_spawns_centered_and_drops_one_row_if_free(piece_type):
    expected_columns = {"i": {3, 4, 5, 6}, "o": {4, 5}}.get(piece_type, {3, 4, 5})
    unobstructed_cells = get_piece_cells(create_game(piece=piece_type))
    obstructed_cells = get_piece_cells(create_game("#########. " * 20, piece=piece_type))
    assert {x for x, _ in unobstructed_cells} == expected_columns
    assert (max(y for _, y in unobstructed_cells), max(y for _, y in obstructed_cells)) == (20, 19)
