"""Both games as Gymnasium environments: `gymnasium.make("game.gym:Arcade/Tetris-v0", mode="sprint")`.

The functions convert between a bot's `Board` or `Turn` and the arrays and actions of the environments, so
that a trained policy can play as a bot.
"""

from typing import SupportsInt

import gymnasium

from game.gym.encoding import ActionMask, Codec, Observation, SnakeCodec, TetrisCodec
from game.gym.environments import SnakeEnv, TetrisEnv
from game.snake.api import Board
from game.tetris.api import Placement, Turn

__all__ = [
    "SnakeEnv",
    "TetrisEnv",
    "decode_action",
    "encode_action_mask",
    "encode_observation",
    "get_legal_actions",
]


def _create_codec(board_or_turn: Board | Turn) -> Codec:
    if isinstance(board_or_turn, Board):
        return SnakeCodec(board_or_turn)
    if isinstance(board_or_turn, Turn):
        return TetrisCodec(board_or_turn)
    raise TypeError(f"board_or_turn must be a Board or a Turn, got {type(board_or_turn).__name__}.")


def encode_observation(board_or_turn: Board | Turn) -> Observation:
    """Return the observation that an environment gives in the state `board_or_turn`."""
    return _create_codec(board_or_turn).encode_observation()


def encode_action_mask(board_or_turn: Board | Turn) -> ActionMask:
    """Return an array with 1 for each action that is legal in `board_or_turn`, and 0 for every other."""
    return _create_codec(board_or_turn).encode_action_mask()


def decode_action(board_or_turn: Board | Turn, action: SupportsInt) -> str | Placement:
    """Return the direction or placement that an environment plays for `action`, which may be masked."""
    return _create_codec(board_or_turn).decode_action(action)


def get_legal_actions(board_or_turn: Board | Turn) -> dict[int, str | Placement]:
    """Return the direction or placement of each legal action, in ascending order of action."""
    codec = _create_codec(board_or_turn)
    (actions,) = codec.encode_action_mask().nonzero()
    return {action: codec.decode_action(action) for action in actions.tolist()}


gymnasium.register("Arcade/Snake-v0", "game.gym:SnakeEnv")
gymnasium.register("Arcade/Tetris-v0", "game.gym:TetrisEnv")
