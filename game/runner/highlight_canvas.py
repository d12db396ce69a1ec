"""Collects the cells that a bot draws with `highlight` during one decision."""

import sys
from collections.abc import Iterable
from itertools import islice
from typing import Any, NamedTuple

from game.workshop.debug_protocol import MAX_CELL_COUNT, MAX_COLOR_COUNT, Highlight, is_valid_color

MAX_ITEM_COUNT = 4 * MAX_CELL_COUNT  # read from one argument, which may be an infinite iterator
NO_COLOR = 0


def is_cell(value: Any) -> bool:
    """Return whether `value` is a tuple or list of two integers, without calling any of its methods."""
    value_type = type(value)
    if value_type is not tuple and value_type is not list:
        if not (issubclass(value_type, tuple) and tuple.__len__(value) == 2):
            return False
        value = tuple(tuple.__iter__(value))  # a named tuple
    return len(value) == 2 and type(value[0]) is int and type(value[1]) is int


class BoardGeometry(NamedTuple):
    """The board's table, and where the bot API puts (0, 0) in it."""

    column_count: int
    row_count: int
    has_bottom_origin: bool

    def get_cell_index(self, cell: Any) -> int | None:
        """Return the row-major index of `cell`, which `is_cell` accepts, or None if it is off the board."""
        x, y = cell if type(cell) is list else tuple.__iter__(cell)
        if not (0 <= x < self.column_count and 0 <= y < self.row_count):
            return None
        row = self.row_count - 1 - y if self.has_bottom_origin else y
        return int(row * self.column_count + x)


class HighlightCanvas:
    """Holds the latest color of each cell, so its size doesn't depend on the number of calls."""

    def __init__(self, geometry: BoardGeometry) -> None:
        self.geometry = geometry
        self.color_numbers: dict[str, int] = {}  # from 1
        self.pixels = b""  # the color number of each cell, or empty before the first call
        self.has_warned = False

    def draw_cells(self, cells: Any, color: object) -> None:
        """Draw one cell or an iterable of cells. None and cells off the board are skipped.

        An invalid argument prints a warning. An exception would end a game that goes on outside the workshop.
        """
        color_name = color.replace(" ", "").lower() if isinstance(color, str) else ""
        if not is_valid_color(color_name):
            self.print_warning('color must be a name such as "red", or a hex color such as "#ff8800".')
            return
        if color_name not in self.color_numbers and len(self.color_numbers) == MAX_COLOR_COUNT:
            self.print_warning(f"one move can use at most {MAX_COLOR_COUNT} colors.")
            return
        color_number = self.color_numbers.setdefault(color_name, len(self.color_numbers) + 1)
        is_collection = isinstance(cells, Iterable) and not is_cell(cells)
        pixels = bytearray(self.pixels or self.geometry.column_count * self.geometry.row_count)
        for cell in islice(cells, MAX_ITEM_COUNT) if is_collection else [cells]:
            if is_cell(cell):
                index = self.geometry.get_cell_index(cell)
                if index is not None:
                    pixels[index] = color_number
            elif cell is not None:
                self.print_warning("cells must be a cell such as (3, 4), or a collection of cells.")
        self.pixels = bytes(pixels)

    def print_warning(self, message: str) -> None:
        if not self.has_warned:
            self.has_warned = True
            print("highlight: " + message, file=sys.stderr)

    def list_highlights(self, pixels: bytes) -> list[Highlight]:
        """Group `pixels`, the current or an earlier value of that attribute, by color."""
        colors = list(self.color_numbers)
        indexes_by_color: dict[str, list[int]] = {}
        for index, color_number in enumerate(pixels):
            if color_number != NO_COLOR:
                indexes_by_color.setdefault(colors[color_number - 1], []).append(index)
        return [Highlight(color, indexes) for color, indexes in indexes_by_color.items()]
