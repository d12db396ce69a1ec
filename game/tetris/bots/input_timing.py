"""Reads a position from a running game, and converts a route to timed key inputs."""

from __future__ import annotations

from collections import namedtuple

from game.tetris.bots.board import board_of
from game.tetris.bots.placement import Placement, RouteStep
from game.tetris.bots.position import Position, serialize_placement
from game.tetris.bots.reach import FALL_20G, FALL_GRADUAL, FALL_INSTANT, is_same_placement
from game.tetris.rules import SHIFT_DIRECTIONS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator, Iterator
    from typing import NamedTuple

    from game.core.game import TimedInput
    from game.tetris.bots.placement import PlacementTuple, Route
    from game.tetris.rules import TetrisGame

    class InputTiming(NamedTuple):
        """When to input a route. The times are game times in milliseconds."""

        start_time: int
        drop_time: int
        key_interval_ms: int  # with 0, a key is tapped repeatedly instead of held
else:
    InputTiming = namedtuple("InputTiming", ("start_time", "drop_time", "key_interval_ms"))

KEY_INTERVAL_MS = 80
FAST_KEY_INTERVAL_MS = KEY_INTERVAL_MS // 4
MAX_OVERRUN_MS = 3000  # how far key intervals and held keys may delay the drop, except in a match
SAFE_WAIT_MS = 400  # a wait that is shorter than the lock delay
HOLD_STEP = RouteStep("hold", 0, 0)


def get_position(game: TetrisGame) -> Position:
    """Return the position of `game`, which contains only what a player can see."""
    piece = game.piece
    last_clear = game.last_clear
    return Position(
        board=board_of(game.playfield),
        queue=piece.shape.piece_type + game.get_previews(),
        held=game.held_piece,
        may_hold=game.can_hold,
        combo=last_clear.combo + 1 if last_clear else 0,
        chain=last_clear.has_back_to_back_chain if last_clear else False,
        garbage=game.count_incoming_garbage(),
        start=serialize_placement(Placement(piece.shape, piece.x, piece.y, piece.spin)),
        style=game.rules.ruleset_name,
    )


def get_fall_mode(game: TetrisGame, can_stop_soft_drop: bool = False) -> str:
    """Return the fall mode of `game`. `can_stop_soft_drop` allows ending a soft drop in mid-air."""
    if not game.get_fall_interval_us():
        return FALL_20G
    return FALL_GRADUAL if can_stop_soft_drop and game.sdf else FALL_INSTANT


def prepend_hold(game: TetrisGame, target: PlacementTuple, route: Route) -> Route:
    """Return `route`, preceded by a hold if `target` is not of the active piece's type."""
    shape, _, _, _ = target
    return route if shape.piece_type == game.piece.shape.piece_type else (HOLD_STEP,) + route


def is_step_complete(game: TetrisGame, step: RouteStep) -> bool:
    """Return whether the active piece has reached the coordinates of `step`, or is blocked."""
    key, x, y = step
    piece = game.piece
    if key in SHIFT_DIRECTIONS:
        direction = SHIFT_DIRECTIONS[key]
        remaining_column_count = (x - piece.x) * direction
        return remaining_column_count <= 0 or not game.playfield.can_place(
            piece.shape, piece.x + direction, piece.y
        )
    return key != "soft" or piece.y >= min(y, piece.ghost_y)


def generate_step_inputs(game: TetrisGame, step: RouteStep, key_interval_ms: int) -> Iterator[TimedInput]:
    """Yield the inputs of `step`. The caller must apply each to `game` before it takes the next.

    The key is pressed after `key_interval_ms` and held. If that is 0, the key is tapped repeatedly.
    """
    key, _, _ = step
    piece = game.piece
    seat = game.seat
    yield game.time + key_interval_ms, seat, key
    while game.piece is piece and not game.outcome and not is_step_complete(game, step):
        if key_interval_ms:
            yield game.due, seat, ""
        else:
            yield game.time, seat, key
    for release_action in game.releases(seat):
        yield game.time, seat, release_action


def generate_route_inputs(game: TetrisGame, route: Route, timing: InputTiming) -> Iterator[TimedInput]:
    """Yield the inputs of `route`, then wait until the drop time. The hard drop is not included."""
    start_time, drop_time, key_interval_ms = timing
    yield start_time, game.seat, ""
    for step in route:
        yield from generate_step_inputs(game, step, key_interval_ms)
    yield max(drop_time, game.time, game.hard_drop_guard_end_time), game.seat, ""


def simulate_route(
    game: TetrisGame, target: PlacementTuple, route: Route, timing: InputTiming
) -> Generator[None, None, bool]:
    """Input `route` on a copy of `game`, and return whether a hard drop then gives `target` in time."""
    simulation = game.copy()
    deadline = max(timing.drop_time, game.time, game.hard_drop_guard_end_time)
    if not game.is_versus:
        deadline += MAX_OVERRUN_MS
    for time, seat, action in generate_route_inputs(simulation, route, timing):
        simulation.apply_input(time, seat, action)
        if simulation.piece_count != game.piece_count or simulation.time > deadline:
            return False
        yield None
    piece = simulation.piece
    spin = piece.spin if piece.y == piece.ghost_y and simulation.ruleset.has_modern_scoring else ""
    return is_same_placement(Placement(piece.shape, piece.x, piece.ghost_y, spin), target)


def generate_placement_inputs(
    game: TetrisGame, target: PlacementTuple, route: Route, drop_time: int
) -> Generator[TimedInput | None, None, None]:
    """Yield inputs that lock `target` at `drop_time`, or as close to it as gravity allows.

    The slowest timing that succeeds in a simulation is used. None is yielded while simulating.
    """
    current_time = game.time
    piece_count = game.piece_count
    route = prepend_hold(game, target, route)
    latest_start_time = max(current_time, drop_time - KEY_INTERVAL_MS * (len(route) + 1))
    timings = [
        InputTiming(latest_start_time, drop_time, KEY_INTERVAL_MS),
        InputTiming(current_time, drop_time, FAST_KEY_INTERVAL_MS),
        InputTiming(current_time, drop_time, 0),
        InputTiming(current_time, min(drop_time, current_time + SAFE_WAIT_MS), 0),
        InputTiming(current_time, current_time, 0),
    ]
    for timing in timings:
        if (yield from simulate_route(game, target, route, timing)):
            break
    yield from generate_route_inputs(game, route, timing)
    if game.piece_count == piece_count:
        yield game.time, game.seat, "drop"
