"""A random playfield builder and a one-piece-at-a-time reference for moves, shared by the bots' tests."""

import random

from game.tetris.bots.placement import Placement
from game.tetris.playfield import GARBAGE, WIDTH, Playfield
from game.tetris.rotation import LAST_KICK_INDEX, QUARTER_TURNS_BY_ACTION, detect_t_spin, try_rotate

SHIFT_OFFSETS = {"left": -1, "right": 1}


def create_random_playfield(seed, row_count, density):
    """Return a playfield in which each cell of the bottom rows is filled with probability `density`."""
    generator = random.Random(seed)
    return Playfield(
        [[GARBAGE if generator.random() < density else "" for _ in range(WIDTH)] for _ in range(row_count)]
    )


def drop_piece(playfield, piece):
    return piece._replace(y=playfield.find_landing_y(piece.shape, piece.x, piece.y))


def apply_gravity(playfield, piece, is_20g):
    return drop_piece(playfield, piece) if is_20g else piece


def tap_key(playfield, piece, key, is_20g):
    """Return `piece` after one tap of `key`, by the rules engine's functions, or None if it is blocked."""
    shape, x, y, _ = piece
    spin = ""
    if key in QUARTER_TURNS_BY_ACTION:
        if not (rotated := try_rotate(playfield, shape, x, y, QUARTER_TURNS_BY_ACTION[key])):
            return None
        shape, x, y, kick_index = rotated
        is_srs_t_piece = shape.piece_type == "t" and QUARTER_TURNS_BY_ACTION["half"] in shape.transitions
        if is_srs_t_piece and not playfield.can_place(shape, x, y + 1):
            spin = detect_t_spin(playfield, shape, x, y, kick_index == LAST_KICK_INDEX and key != "half")
    else:
        if key == "soft":
            y += 1
        else:
            x += SHIFT_OFFSETS[key]
        if not playfield.can_place(shape, x, y):
            return None
    return apply_gravity(playfield, Placement(shape, x, y, spin), is_20g)


def follow_route(playfield, start, route, is_20g):
    """Return the piece after tapping each step's key until the piece is at the step's coordinates."""
    piece = apply_gravity(playfield, start, is_20g)
    for step in route:
        piece = tap_key(playfield, piece, step.key, is_20g)
        while (piece.x, piece.y) != (step.x, step.y):
            assert step.key not in QUARTER_TURNS_BY_ACTION
            piece = tap_key(playfield, piece, step.key, is_20g)
    return piece
