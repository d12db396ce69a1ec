"""The playfield sizes of the mode "published". The page checks them too, and can't import the bot API."""

from __future__ import annotations

from game.core.encoding import parse_dimensions
from game.core.errors import BadInput
from game.core.options import Option
from game.tetris.playfield import WIDTH

DEFAULT_SIZE = "10x10"
MIN_HEIGHT = 4
MAX_HEIGHT = 30
SIZE_REQUIREMENT = f"The playfield is {WIDTH} wide and from {MIN_HEIGHT} to {MAX_HEIGHT} high, such as 10x10."


def normalize_size(size: str) -> str:
    """Return `size` in the form "10x20". Raise BadInput if it is not supported."""
    width, height = parse_dimensions(size)
    if width != WIDTH or not MIN_HEIGHT <= height <= MAX_HEIGHT:
        raise BadInput(SIZE_REQUIREMENT)
    return f"{width}x{height}"


SIZE_OPTION = Option("size", "Size", DEFAULT_SIZE, [("10x10", "10×10"), ("10x20", "10×20")], normalize_size)


def parse_height(size: str) -> int:
    """Return the height of `size`, such as "10x20". Raise BadInput if the size is not supported."""
    _, height = parse_dimensions(SIZE_OPTION.parse_input(str(size)))
    return height
