"""Garbage for Dig mode: rows with one hole each, inserted at the bottom of the playfield."""

from __future__ import annotations

from game.core.chance import Chance
from game.core.options import SEED_COUNT
from game.tetris.playfield import GARBAGE, WIDTH

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.tetris.playfield import Row

VISIBLE_GARBAGE_ROW_COUNT = 10


def create_hole_generator(seed: int) -> Chance:
    """Return the random generator for hole columns, which is independent of the piece randomizer."""
    return Chance(seed + SEED_COUNT)


def generate_hole_columns(seed: int, row_count: int) -> list[int]:
    """Return the hole column of each of `row_count` rows. Adjacent rows never have the same one."""
    generator = create_hole_generator(seed)
    columns = [generator.below(WIDTH)]
    while len(columns) < row_count:
        columns.append((columns[-1] + 1 + generator.below(WIDTH - 1)) % WIDTH)
    return columns[:row_count]


def count_garbage_rows(rows: list[Row]) -> int:
    return len([row for row in rows if GARBAGE in row])
