"""Board sizes that fill a viewport, which of them share a ranking, and medal thresholds for each size.

Every fitted board has about the 400 cells of the default one, so scores on all of them are comparable.
"""

from __future__ import annotations

from game.core.board_sizing import BoardSizing, is_portrait

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.core.board_sizing import Viewport

    Size = tuple[int, int]  # (column count, row count)

DEFAULT_SIZE = (20, 20)
PORTRAIT_SIZES = [(19, 21), (18, 22), (17, 24), (16, 25), (15, 27), (14, 29), (13, 31)]
FITTED_SIZES = [DEFAULT_SIZE] + PORTRAIT_SIZES + [(height, width) for width, height in PORTRAIT_SIZES]
# Stored records from phones have this many columns, and as many rows as fitted the viewport.
PHONE_COLUMN_COUNT = 15
MIN_MEDAL_CELL_COUNT = 100
INITIAL_LENGTH = 3  # of a snake; defined here because rules.py is loaded lazily

# The space around the board in stage.css and snake.css, in rem.
PORTRAIT_MARGINS_REM = (1, 6.5)  # (horizontal, vertical)
LANDSCAPE_MARGINS_REM = (20.5, 1.5)
NARROW_LANDSCAPE_MARGINS_REM = (15.5, 1)
MAX_NARROW_WIDTH_PX = 960


def get_margins_rem(viewport: Viewport) -> tuple[float, float]:
    """Return the total horizontal and vertical space that the board can't use in `viewport`."""
    if is_portrait(viewport):
        return PORTRAIT_MARGINS_REM
    return NARROW_LANDSCAPE_MARGINS_REM if viewport.width_px <= MAX_NARROW_WIDTH_PX else LANDSCAPE_MARGINS_REM


def divide_rounded(dividend: int, divisor: int) -> int:
    """Return the nearest integer to the quotient, with a half rounded up on every interpreter."""
    return (2 * dividend + divisor) // (2 * divisor)


class SnakeBoardSizing(BoardSizing):
    """Fits the option "size". The BoardSizing base class documents each hook."""

    option_name = "size"

    def fit_size(self, viewport: Viewport) -> Size:
        """Return the one of `FITTED_SIZES` that covers the largest area of `viewport`."""
        horizontal_margin_rem, vertical_margin_rem = get_margins_rem(viewport)
        width_px = max(1, viewport.width_px - horizontal_margin_rem * viewport.rem_px)
        height_px = max(1, viewport.height_px - vertical_margin_rem * viewport.rem_px)

        def compute_area(size: Size) -> int:
            column_count, row_count = size
            cell_size_px = int(min(width_px / column_count, height_px / row_count))
            return cell_size_px * cell_size_px * column_count * row_count

        return max(FITTED_SIZES, key=compute_area)

    def is_full_screen(self, size: Size) -> bool:
        column_count, row_count = size
        return size in FITTED_SIZES or (column_count == PHONE_COLUMN_COUNT and row_count > column_count)

    def scale_medals(self, medals: tuple[int, ...], size: Size, is_timed: bool) -> tuple[int, ...]:
        """Scale by the highest possible score or, with a time limit, inversely by the distance to food."""
        column_count, row_count = size
        default_column_count, default_row_count = DEFAULT_SIZE
        if column_count * row_count < MIN_MEDAL_CELL_COUNT:
            return ()
        if is_timed:
            numerator = default_column_count + default_row_count
            denominator = column_count + row_count
        else:
            numerator = column_count * row_count - INITIAL_LENGTH
            denominator = default_column_count * default_row_count - INITIAL_LENGTH
        return tuple([divide_rounded(threshold * numerator, denominator) for threshold in medals])
