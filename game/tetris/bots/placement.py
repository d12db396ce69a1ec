"""The named records that the move generator returns: a placement, and a step of the route to it."""

from __future__ import annotations

from collections import namedtuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NamedTuple

    from game.tetris.tetromino import Shape

    class Placement(NamedTuple):
        """A tetromino at playfield coordinates (`x`, `y`). `spin` is "", `MINI_SPIN` or `FULL_SPIN`."""

        shape: Shape
        x: int
        y: int
        spin: str

    class RouteStep(NamedTuple):
        """A `key` to press, and the piece's coordinates (`x`, `y`) at which to release it."""

        key: str
        x: int
        y: int

    PlacementTuple = tuple[Shape, int, int, str]  # a parameter that accepts a Placement or a plain tuple
    Route = tuple[RouteStep, ...]
else:
    # MicroPython has no typing.NamedTuple. Its json.dumps also writes a namedtuple as its repr, so
    # these records must be serialized to lists before they are sent to or from a worker.
    Placement = namedtuple("Placement", ("shape", "x", "y", "spin"))

    class RouteStep(namedtuple("RouteStep", ("key", "x", "y"))):
        __slots__ = ()

        def __repr__(self) -> str:
            """Return the plain tuple's repr, which is the form of a route that the docs give."""
            return repr((self.key, self.x, self.y))
