"""Checksums of game state and of rules, which are equal on CPython and MicroPython."""

from __future__ import annotations

from binascii import crc32

from game.core.recorder import GameRecorder
from game.core.setup import Setup

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.core.game import Game

CHECKSUM_MASK = (1 << 29) - 1  # fits the protocol's nine digits
PROBE_INPUT_COUNT = 48
PROBE_INTERVAL_MS = 90


def compute_state_checksum(game: Game, input_log: bytes | bytearray = b"") -> int:
    return crc32(game.serialize_state(), crc32(input_log)) & CHECKSUM_MASK


def compute_rules_fingerprint(setup: Setup) -> int:
    """Hash the options and actions of the mode of `setup`, and the final state of a short scripted game."""
    probe_setup = Setup(setup.cabinet, setup.mode, seed=1, bot=0)
    recorder = GameRecorder(probe_setup)
    actions = get_online_actions(setup)
    for index in range(PROBE_INPUT_COUNT):
        recorder.apply_input(index * PROBE_INTERVAL_MS, index % 2, actions[index // 2 % len(actions)])
    description = " ".join([probe_setup.format_link(setup.mode.options)] + actions)
    return compute_state_checksum(recorder.game, description.encode())


def get_online_actions(setup: Setup) -> list[str]:
    """Return the actions allowed online. "finish" is not, because leaving a match is nobody's win."""
    return [action for action in setup.cabinet.actions if action != "finish"]
