"""Geometry of the seven tetrominoes: four (x, y) offsets from a pivot cell, with y pointing down."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    Cell = tuple[int, int]
    Offsets = list[Cell]

PIECE_TYPES = "iotszjl"
BOUNDING_BOX_SIZE = 4
# The spawn rotations in the order of PIECE_TYPES. "@" is the pivot cell.
SPAWN_DIAGRAMS = """
....  .##.  .#..  .##.  ##..  #...  ..#.
#@##  .@#.  #@#.  #@..  .@#.  #@#.  #@#.
""".split()


def get_spawn_offsets(piece_type: str) -> Offsets:
    """Return the offsets of `piece_type` in its spawn rotation."""
    rows = SPAWN_DIAGRAMS[PIECE_TYPES.index(piece_type) :: len(PIECE_TYPES)]
    return [(x - 1, y - 1) for y, row in enumerate(rows) for x, symbol in enumerate(row) if symbol != "."]


def rotate_clockwise(offsets: Offsets, pivots_on_corner: bool = False) -> Offsets:
    """Rotate `offsets` by 90 degrees about the pivot cell's centre, or about its lower right corner."""
    x_shift = 1 if pivots_on_corner else 0
    return [(x_shift - y, x) for x, y in offsets]


def compute_silhouette(cells: Offsets, left: int, top: int) -> int:
    """Return the bit mask of `cells` in a bounding box whose corner is (`left`, `top`)."""
    return sum([1 << ((y - top) * BOUNDING_BOX_SIZE + x - left) for x, y in cells])


class Shape:
    """One tetromino in one rotation state. Instances are shared constants, compared by identity."""

    def __init__(self, piece_type: str, rotation: int, offsets: Offsets) -> None:
        self.piece_type = piece_type
        self.rotation = rotation  # clockwise quarter turns from the spawn rotation
        self.offsets = offsets
        x_offsets = [x for x, _ in offsets]
        y_offsets = [y for _, y in offsets]
        self.left = min(x_offsets)
        self.right = max(x_offsets)
        self.top = min(y_offsets)
        self.bottom = max(y_offsets)
        # Bit mask of the cells in the bounding box. Symmetric rotations, as of S by 180 degrees, share it.
        self.silhouette = compute_silhouette(offsets, self.left, self.top)
        # Maps clockwise quarter turns (1 to 3) to the rotated shape and its kicks, in test order.
        self.transitions: dict[int, tuple[Shape, Offsets]] = {}

    def get_cells(self, x: int, y: int) -> list[Cell]:
        """Return the playfield cells that the shape covers with its pivot at (`x`, `y`)."""
        return [(x + dx, y + dy) for dx, dy in self.offsets]


def build_rotations(piece_type: str, rotation_count: int, pivots_on_corner: bool = False) -> list[Shape]:
    """Return the first `rotation_count` rotation states of `piece_type`, clockwise from spawn."""
    shapes = [Shape(piece_type, 0, get_spawn_offsets(piece_type))]
    for rotation in range(1, rotation_count):
        shapes.append(Shape(piece_type, rotation, rotate_clockwise(shapes[-1].offsets, pivots_on_corner)))
    return shapes
