"""Test helpers for Tetris positions as text diagrams.

A diagram is whitespace-separated rows, top first: "#" is a block, "." is empty, and a capital letter is a
cell of the active piece.
"""

from game.tetris.bots.board import board_of
from game.tetris.playfield import GARBAGE, HEIGHT, WIDTH, Playfield
from game.tetris.rotation import CLOCKWISE
from tools.simulation import start_game

HOLDABLE_ACTIONS = ("left", "right", "soft")


def parse_playfield(diagram):
    """Return a playfield with the blocks of `diagram` at its bottom."""
    return Playfield([[GARBAGE if symbol == "#" else "" for symbol in row] for row in diagram.split()])


def parse_bitboard(diagram):
    """Return the bitboard of the blocks of `diagram`."""
    return board_of(parse_playfield(diagram))


def parse_active_piece(diagram):
    """Return the type and the sorted cells of the active piece in `diagram`, or (None, []) if it has none."""
    rows = diagram.split()
    symbols_by_cell = {
        (x, y): symbol
        for y, row in enumerate(rows, HEIGHT - len(rows))
        for x, symbol in enumerate(row)
        if symbol.isupper()
    }
    cells = sorted(symbols_by_cell)
    return (symbols_by_cell[cells[0]].lower() if cells else None), cells


def move_piece_to_cells(piece, rotation, cells):
    """Put the newly spawned `piece` on `cells`, which are sorted, in the state `rotation`."""
    for _ in range(rotation):
        piece.shape, _ = piece.shape.transitions[CLOCKWISE]
    first_x, first_y = cells[0]
    dx, dy = min(piece.shape.offsets)
    piece.x = first_x - dx
    piece.y = first_y - dy
    assert sorted(piece.shape.get_cells(piece.x, piece.y)) == cells, f"diagram is not in rotation {rotation}"
    piece.ghost_y = piece.playfield.find_landing_y(piece.shape, piece.x, piece.y)
    piece.update_lock_timer(0)


def create_game(diagram="", mode="marathon", rotation=0, piece=None, queue=""):
    """Return a game at time 0 with `diagram` at the bottom of its playfield and `queue` as its next pieces.

    The active piece is the diagram's, in the state `rotation`, or else a new `piece` (by default a T).
    """
    game = start_game("tetris/" + mode).game
    game.advance(0)
    game.events = []
    game.playfield = parse_playfield(diagram)
    game.queue = queue + game.queue
    piece_type, cells = parse_active_piece(diagram)
    game.spawn_piece(piece or piece_type or "t")
    if cells:
        move_piece_to_cells(game.piece, rotation, cells)
    game.update_deadline()
    return game


def get_piece_cells(game):
    return sorted(game.piece.shape.get_cells(game.piece.x, game.piece.y))


def get_piece_column(game):
    """Return the leftmost column of the active piece."""
    return min(x for x, _ in get_piece_cells(game))


def render_rows(game, row_count):
    """Return the bottom `row_count` rows of `game` as the rows of a diagram."""
    piece_cells = get_piece_cells(game)

    def get_symbol(x, y):
        if (x, y) in piece_cells:
            return game.piece.shape.piece_type.upper()
        return "#" if game.playfield.rows[y][x] else "."

    return ["".join(get_symbol(x, y) for x in range(WIDTH)) for y in range(HEIGHT - row_count, HEIGHT)]


def assert_board(game, diagram):
    """Assert that the bottom rows of `game` match `diagram`."""
    expected_rows = diagram.split()
    assert render_rows(game, len(expected_rows)) == expected_rows


def run_script(game, script):
    """Apply each token of `script`, and return `game`.

    "left" taps a key, "+left" presses it, "-left" releases it, and a number waits that many ms.
    """
    for token in script.split():
        if token.isdigit():
            game.advance(game.time + int(token))
            continue
        game.act(0, token.lstrip("+"))
        if token in HOLDABLE_ACTIONS:
            game.act(0, "-" + token)
    return game
