"""Finesse: the shortest key sequence to each placement. Every additional key press is a finesse fault."""

from __future__ import annotations

from game.tetris.playfield import FIRST_VISIBLE_ROW, WIDTH, Playfield
from game.tetris.rotation import QUARTER_TURNS_BY_ACTION, try_rotate
from game.tetris.rulesets import SPAWN_X

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.tetris.tetromino import Shape

    # Taps of "left", "right", "cw", "ccw" and "half"; "LEFT" and "RIGHT" are held until the wall.
    KeySequence = tuple[str, ...]

ROTATION_KEYS = ("cw", "ccw", "half")  # the order breaks ties between sequences of equal length
EMPTY_PLAYFIELD = Playfield()
SHORTEST_SEQUENCE_CACHE: dict[Shape, dict[int, KeySequence]] = {}


def get_footprint(shape: Shape, x: int) -> int:
    """Return an integer that is equal for all (`shape`, `x`) pairs that land on the same cells."""
    return shape.silhouette * WIDTH + x + shape.left


def list_moves(shape: Shape, x: int) -> list[tuple[str, Shape, int]]:
    """Return (key, shape, x) after each possible key press on an empty playfield."""
    min_x = -shape.left
    max_x = WIDTH - 1 - shape.right
    moves = [
        ("left", shape, max(x - 1, min_x)),
        ("right", shape, min(x + 1, max_x)),
        ("LEFT", shape, min_x),
        ("RIGHT", shape, max_x),
    ]
    for key in ROTATION_KEYS:
        result = try_rotate(EMPTY_PLAYFIELD, shape, x, FIRST_VISIBLE_ROW, QUARTER_TURNS_BY_ACTION[key])
        if result:
            rotated_shape, rotated_x, _, _ = result
            moves.append((key, rotated_shape, rotated_x))
    return moves


def search_shortest_sequences(spawn_shape: Shape) -> dict[int, KeySequence]:
    """Return the shortest key sequence for each footprint of a piece, by cached breadth-first search."""
    if spawn_shape in SHORTEST_SEQUENCE_CACHE:
        return SHORTEST_SEQUENCE_CACHE[spawn_shape]
    sequences: dict[int, KeySequence] = {}
    queue: list[tuple[Shape, int, KeySequence]] = [(spawn_shape, SPAWN_X, ())]
    visited_states = {SPAWN_X * 4}  # 4 * x + rotation, because MicroPython hashes tuples poorly
    for shape, x, keys in queue:  # the loop appends to `queue`
        sequences.setdefault(get_footprint(shape, x), keys)
        for key, next_shape, next_x in list_moves(shape, x):
            state = next_x * 4 + next_shape.rotation
            if state not in visited_states:
                visited_states.add(state)
                queue.append((next_shape, next_x, keys + (key,)))
    SHORTEST_SEQUENCE_CACHE[spawn_shape] = sequences
    return sequences


def get_shortest_sequence(spawn_shape: Shape, shape: Shape, x: int) -> KeySequence:
    """Return the shortest key sequence that takes a new piece from `spawn_shape` to `shape` at `x`."""
    return search_shortest_sequences(spawn_shape)[get_footprint(shape, x)]


def is_tucked(playfield: Playfield, shape: Shape, x: int, y: int) -> bool:
    """Return whether the placement is under an overhang, so that no straight drop reaches it."""
    return playfield.find_landing_y(shape, x, min(y, FIRST_VISIBLE_ROW - 1)) != y
