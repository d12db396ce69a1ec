"""Chooses a placement and its route. Parameters and result are JSON-compatible, so a worker can run it."""

from __future__ import annotations

from game.tetris.bots.position import Position, deserialize_placement, serialize_placement
from game.tetris.bots.search import think
from game.tetris.bots.survival_bot import choose_survival_placement
from game.tetris.bots.weights import SURVIVAL_GOAL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.core.scheduler import Coroutine
    from game.tetris.bots.placement import Placement
    from game.tetris.bots.position import SerializedPlacement, SerializedPosition
    from game.tetris.bots.reach import Reach

    SerializedPlan = tuple[SerializedPlacement, list[tuple[str, int, int]]]  # (placement, route steps)


def plan_placement(
    serialized_position: SerializedPosition, fall_mode: str, goal: str, budget: int, misdrop_offset: int = 0
) -> Coroutine[SerializedPlan | None]:
    """Return (placement, route) for `goal`, or None if no piece can move.

    `budget` is the beam search's node count. `misdrop_offset` moves the placement by that many columns, to
    simulate a player's error.
    """
    position = Position.deserialize(serialized_position)
    move_generators = position.create_move_generators(fall=fall_mode)
    if goal == SURVIVAL_GOAL:
        placement = yield from choose_survival_placement(position, move_generators)
    else:
        result = yield from think(serialized_position, budget, goal, fall=fall_mode)
        placement = deserialize_placement(result["placement"]) if result else None
    if placement is None:
        return None
    needs_hold = placement.shape.piece_type != position.queue[0]
    move_generator = move_generators[1 if needs_hold else 0]
    if misdrop_offset:
        placement = find_misdrop(move_generator, placement, misdrop_offset)
    route = move_generator.route(placement) or ()
    return serialize_placement(placement), [(key, x, y) for key, x, y in route]


def find_misdrop(move_generator: Reach, intended: Placement, column_offset: int) -> Placement:
    """Return a placement `column_offset` columns from `intended`, or `intended` if there is none."""
    misdrops = [
        placement
        for placement in move_generator.placements()
        if placement.shape is intended.shape and placement.x == intended.x + column_offset
    ]
    return misdrops[-1] if misdrops else intended
