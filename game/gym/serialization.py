"""Pickling of game state. Constants are stored by name, because the rules compare them by identity."""

import io
import pickle
from typing import Any

from game.catalogue import CABINETS
from game.core.setup import Setup, find_by_name
from game.tetris.bots.piece_masks import PIECE_MASKS, PieceMask
from game.tetris.rulesets import RULESETS, Ruleset
from game.tetris.tetromino import Shape

CONSTANTS: dict[str, object] = {f"ruleset {name}": ruleset for name, ruleset in RULESETS.items()}
for ruleset_name, ruleset in RULESETS.items():
    for piece_type, spawn_shape in ruleset.shapes.items():
        for rotation, piece_mask in enumerate(PIECE_MASKS[spawn_shape]):
            CONSTANTS[f"shape {ruleset_name} {piece_type}{rotation}"] = piece_mask.shape
            CONSTANTS[f"mask {ruleset_name} {piece_type}{rotation}"] = piece_mask
CONSTANT_NAMES = {constant: name for name, constant in CONSTANTS.items()}


def get_constant(name: str) -> object:
    return CONSTANTS[name]


def reduce_constant(constant: object) -> tuple[Any, ...]:
    return get_constant, (CONSTANT_NAMES[constant],)


def restore_setup(game_name: str, mode_name: str, values: dict[str, Any]) -> Setup:
    cabinet = find_by_name("game", game_name, CABINETS)
    return Setup(cabinet, find_by_name("mode", mode_name, cabinet.modes), **values)


def reduce_setup(setup: Setup) -> tuple[Any, ...]:
    return restore_setup, (setup.cabinet.name, setup.mode.name, setup.values)


REDUCERS: dict[type, Any] = {
    Ruleset: reduce_constant,
    Shape: reduce_constant,
    PieceMask: reduce_constant,
    Setup: reduce_setup,
}


def serialize_state(state: object) -> bytes:
    """Return `state` in the form that `pickle.loads` reads."""
    buffer = io.BytesIO()
    pickler = pickle.Pickler(buffer, pickle.HIGHEST_PROTOCOL)
    pickler.dispatch_table = REDUCERS
    pickler.dump(state)
    return buffer.getvalue()
