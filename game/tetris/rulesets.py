"""Rulesets: the data and functions in which Classic and modern Tetris differ."""

from __future__ import annotations

from game.tetris.playfield import FIRST_VISIBLE_ROW
from game.tetris.rotation import CLASSIC_ROTATION_SYSTEM, SRS
from game.tetris.scoring import compute_classic_points, compute_modern_points
from game.tetris.tetromino import PIECE_TYPES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from game.core.chance import Chance
    from game.tetris.rotation import RotationSystem
    from game.tetris.scoring import ClearResult
    from game.tetris.tetromino import Shape

SPAWN_X = 4

# Microseconds per row, indexed by level - 1. The last entry applies to all higher levels, and 0 is instant.
CLASSIC_GRAVITY_US = [max(50_000, 800_000 * 85**index // 100**index) for index in range(19)]
MODERN_GRAVITY_US = [1_000_000 * (800 - 7 * index) ** index // 1000**index for index in range(18)] + [0]


def draw_random_piece(generator: Chance) -> str:
    """Memoryless randomizer: return one uniformly distributed piece type."""
    return PIECE_TYPES[generator.below(len(PIECE_TYPES))]


def draw_shuffled_bag(generator: Chance) -> str:
    """7-bag randomizer: return a random permutation of the piece types."""
    bag = list(PIECE_TYPES)
    return "".join([bag.pop(generator.below(len(bag))) for _ in PIECE_TYPES])


class Ruleset:
    """The parameters of the rules engine."""

    def __init__(
        self,
        shapes: RotationSystem,
        randomizer: Callable[[Chance], str],
        preview_count: int,
        has_hold: bool,
        get_spawn_y: Callable[[Shape], int],
        visible_buffer_row_count: int,
        gravity_us: Sequence[int],
        lock_delay_ms: int,
        is_lock_out: Callable[[Shape, int], bool],
        compute_points: Callable[[ClearResult], int],
        has_modern_scoring: bool,
    ) -> None:
        self.shapes = shapes
        self.randomizer = randomizer  # returns one or more piece types to append to the queue
        self.preview_count = preview_count
        self.has_hold = has_hold
        self.get_spawn_y = get_spawn_y
        # Rows shown above FIRST_VISIBLE_ROW. If there are any, a piece spawns there and drops a row at once.
        self.visible_buffer_row_count = visible_buffer_row_count
        self.gravity_us = gravity_us
        self.lock_delay_ms = lock_delay_ms  # with 0, a piece locks at the first blocked gravity step
        self.is_lock_out = is_lock_out  # whether locking a shape at a y ends the game
        self.compute_points = compute_points  # before the level multiplier
        self.has_modern_scoring = has_modern_scoring  # drops, T-spins, combos, back-to-back, perfect clears


CLASSIC = Ruleset(
    shapes=CLASSIC_ROTATION_SYSTEM,
    randomizer=draw_random_piece,
    preview_count=1,
    has_hold=False,
    get_spawn_y=lambda shape: FIRST_VISIBLE_ROW - shape.top,
    visible_buffer_row_count=0,
    gravity_us=CLASSIC_GRAVITY_US,
    lock_delay_ms=0,
    is_lock_out=lambda shape, y: y + shape.top < FIRST_VISIBLE_ROW,
    compute_points=compute_classic_points,
    has_modern_scoring=False,
)
MODERN = Ruleset(
    shapes=SRS,
    randomizer=draw_shuffled_bag,
    preview_count=5,
    has_hold=True,
    get_spawn_y=lambda shape: FIRST_VISIBLE_ROW - 1,
    visible_buffer_row_count=2,
    gravity_us=MODERN_GRAVITY_US,
    lock_delay_ms=500,
    is_lock_out=lambda shape, y: y + shape.bottom < FIRST_VISIBLE_ROW,
    compute_points=compute_modern_points,
    has_modern_scoring=True,
)
RULESETS = {"classic": CLASSIC, "modern": MODERN}
