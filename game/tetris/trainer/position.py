"""Converts between a Tetris game and the setup options that describe its position.

The options are `fumen` (the playfield), `queue`, `hold` and `carried` (the statistics and scoring state).
"""

from __future__ import annotations

from collections import namedtuple

from game.tetris.modes import MAX_QUEUE_LENGTH
from game.tetris.playfield import Playfield
from game.tetris.rules import TetrisGame
from game.tetris.scoring import restore_clear_result
from game.tetris.trainer.fumen import format_fumen, parse_first_field

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from game.core.setup import Setup

# The integers of the `carried` option. Replays store them in this order, so new fields go at the end.
CarriedState = namedtuple(
    "CarriedState",
    (
        "score",
        "line_count",
        "piece_count",
        "key_press_count",
        "finesse_fault_count",
        "t_spin_count",
        "combo_count",
        "is_back_to_back",
        "is_hold_used",
    ),
)
CARRIED_FIELD_COUNT = 9


def parse_carried_state(fields: Sequence[str]) -> CarriedState:
    """Parse the `carried` option. Missing trailing `fields` are 0, and surplus ones are ignored."""
    values = [int(field) for field in fields] + [0] * CARRIED_FIELD_COUNT
    return CarriedState(*values[:CARRIED_FIELD_COUNT])


def format_carried_state(game: TetrisGame) -> list[str]:
    """Return the `carried` option that continues the statistics and scoring state of `game`."""
    clear = game.last_clear
    state = CarriedState(
        score=game.score,
        line_count=game.line_count,
        piece_count=game.piece_count,
        key_press_count=game.key_press_count,
        finesse_fault_count=game.finesse_fault_count,
        t_spin_count=game.t_spin_count,
        combo_count=clear.combo + 1 if clear else 0,
        is_back_to_back=1 if clear and clear.has_back_to_back_chain else 0,
        is_hold_used=0 if game.can_hold else 1,
    )
    return [str(value) for value in state]


class PositionGame(TetrisGame):
    """A game that starts from the position in its setup's options."""

    def initialize_playfield(self, setup: Setup) -> None:
        self.playfield = Playfield(parse_first_field(setup["fumen"]) if setup["fumen"] else [])
        self.queue = setup["queue"].lower()
        self.held_piece = setup["hold"].lower()
        state = parse_carried_state(setup.get("carried", ()))
        self.score = state.score
        self.line_count = state.line_count
        self.piece_count = state.piece_count
        self.key_press_count = state.key_press_count
        self.finesse_fault_count = state.finesse_fault_count
        self.t_spin_count = state.t_spin_count
        if state.combo_count or state.is_back_to_back:
            self.last_clear = restore_clear_result(state.combo_count, bool(state.is_back_to_back))
        self.can_hold = not (state.is_hold_used and self.held_piece)


def get_queue(game: TetrisGame, min_length: int = 0) -> str:
    """Return the queue from the active piece, extended to `min_length` with the next bags of `game`."""
    is_piece_locked = game.outcome and game.piece.fits_at_spawn
    queue = game.queue if is_piece_locked else game.piece.shape.piece_type + game.queue
    random_generator = game.chance.copy()
    while len(queue) < min_length:
        queue += game.ruleset.randomizer(random_generator)
    return queue


def get_position_options(game: TetrisGame, min_queue_length: int = 0) -> dict[str, str]:
    """Return the `fumen`, `queue` and `hold` options that reproduce the position of `game`."""
    stack = game.playfield.get_stack()
    return {
        "fumen": format_fumen(stack) if stack else "",
        "queue": get_queue(game, min_queue_length).upper()[:MAX_QUEUE_LENGTH],
        "hold": game.held_piece.upper(),
    }
