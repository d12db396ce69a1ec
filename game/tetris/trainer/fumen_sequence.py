"""Converts fumen pages to a playable sequence of pages, each of which locks one piece.

Many setups are shared as colored pages: the pieces are painted into the field, in no particular order.
A depth-first search splits such a page into placements, in an order in which each is reachable.

`pieces` parameters are the held piece followed by the queue, so either of the first two can be played next.
"""

from __future__ import annotations

from collections import namedtuple

from game.tetris.bots.bitboard import find_full_rows, remove_rows
from game.tetris.bots.board import board_of
from game.tetris.bots.piece_masks import split_bits
from game.tetris.bots.reach import Reach, spawn
from game.tetris.modes import MAX_QUEUE_LENGTH
from game.tetris.playfield import EMPTY_ROW, GARBAGE, Playfield
from game.tetris.tetromino import PIECE_TYPES
from game.tetris.trainer.fumen import FumenPage, format_fumen, parse_quiz

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from game.tetris.bots.placement import Placement
    from game.tetris.playfield import Row

MAX_SEARCH_NODE_COUNT = 150  # after which a colored page is treated as having no playable order
LOOKAHEAD_PIECE_COUNT = 7
MAX_CONSECUTIVE_FAILURES = 10  # colored pages with no playable order, after which a sequence ends
CELLS_PER_PIECE = 4

# `color_masks` has a bitboard of the cells that remain to be filled for each of PIECE_TYPES.
SearchNode = namedtuple("SearchNode", ("bitboard", "color_masks", "pieces", "placements"))
ColoredPage = namedtuple("ColoredPage", ("rows", "page_number", "piece_count"))


def filter_color(rows: list[Row], color: str) -> list[Row]:
    """Return a copy of `rows` with only the cells of `color`."""
    return [[cell if cell == color else "" for cell in row] for row in rows]


def generate_placement_orders(rows: list[Row], pieces: str = "") -> Iterator[list[Placement]]:
    """Yield lists of placements that fill the colored cells of `rows`, on top of its garbage cells.

    The orders are those that `pieces` allows. If `pieces` is empty, any piece can be played at any time.
    """
    initial_masks = [board_of(Playfield(filter_color(rows, piece_type))) for piece_type in PIECE_TYPES]
    stack = [SearchNode(board_of(Playfield(filter_color(rows, GARBAGE))), initial_masks, pieces, [])]
    visited_masks: list[list[int]] = []
    while stack and len(visited_masks) < MAX_SEARCH_NODE_COUNT:
        node = stack.pop()
        if not any(node.color_masks):
            yield node.placements
        elif pieces or node.color_masks not in visited_masks:
            visited_masks.append(node.color_masks)
            piece_types = node.pieces[:2] if pieces else PIECE_TYPES
            for piece_mask, placement in reversed(find_matching_placements(node, piece_types)):
                stack.append(create_child_node(node, piece_mask, placement))


def create_child_node(node: SearchNode, piece_mask: int, placement: Placement) -> SearchNode:
    """Return the node that follows `node` once `placement`, whose bitboard is `piece_mask`, has locked."""
    bitboard = node.bitboard | piece_mask
    full_rows = find_full_rows(bitboard)
    return SearchNode(
        remove_rows(bitboard, full_rows),
        [remove_rows(mask ^ (mask & piece_mask), full_rows) for mask in node.color_masks],
        node.pieces.replace(placement.shape.piece_type, "", 1),
        node.placements + [placement],
    )


def find_matching_placements(node: SearchNode, piece_types: str) -> list[tuple[int, Placement]]:
    """Return (bitboard, placement) for each reachable placement within its own color, lowest first."""
    matches: list[tuple[int, int, Placement]] = []
    for piece_type, color_mask in zip(PIECE_TYPES, node.color_masks):
        if not color_mask or piece_type not in piece_types:
            continue
        move_generator = Reach(node.bitboard, spawn(node.bitboard, piece_type))
        for shape_mask, spin, anchors in move_generator.find_landings():
            for anchor in split_bits(anchors & shape_mask.find_valid_anchors(color_mask)):
                # The index breaks ties, because MicroPython's sort is not stable.
                matches.append(
                    (shape_mask.bits * anchor, len(matches), shape_mask.get_placement(anchor, spin))
                )
    return [(piece_mask, placement) for piece_mask, _, placement in sorted(matches)]


def has_colored_cells(rows: list[Row]) -> bool:
    return any([cell and cell != GARBAGE for row in rows if any(row) for cell in row])


def convert_to_garbage(rows: list[Row]) -> list[Row]:
    """Return a copy of `rows` in which every filled cell is garbage."""
    return [[GARBAGE if cell else "" for cell in row] for row in rows]


def isolate_new_cells(page: FumenPage, previous_page: FumenPage) -> list[Row]:
    """Return the rows of `page`, with the cells that it repeats from `previous_page` as garbage.

    A page that doesn't contain all of `previous_page`, before or after its line clears, is a separate setup.
    """
    cleared_rows = previous_page.get_next_field()[:-1]
    for base_rows in (
        [cleared_rows] if previous_page.get_locked_piece_type() else [previous_page.rows, cleared_rows]
    ):
        row_indices = [y for y, row in enumerate(base_rows) if any(row)]
        cell_pairs = [pair for y in row_indices for pair in zip(base_rows[y], page.rows[y])]
        if all([cell in (base_cell, GARBAGE) for base_cell, cell in cell_pairs if base_cell]):
            rows = page.rows[:]
            for y in row_indices:
                rows[y] = [GARBAGE if base_cell else cell for base_cell, cell in zip(base_rows[y], rows[y])]
            rows = [row for row, base_row in zip(rows, base_rows) if not all(base_row)]
            return [EMPTY_ROW] * (len(base_rows) - len(rows)) + rows
    return page.rows


def count_colored_pieces(rows: list[Row]) -> int:
    """Return the piece count of the colored cells, or 0 if a color's cell count isn't a multiple of 4."""
    cells = "".join([cell for row in rows if any(row) for cell in row if cell != GARBAGE])
    if any([cells.count(piece_type) % CELLS_PER_PIECE for piece_type in PIECE_TYPES]):
        return 0
    return len(cells) // CELLS_PER_PIECE


def merge_pages(pages: list[FumenPage]) -> list[Row] | None:
    """Return one field with the piece of each of `pages` in color, or None if a page edits the field."""
    rows = convert_to_garbage(Playfield(pages[0].rows).rows)
    for page in pages:
        assert page.piece
        uncleared_indices = [y for y, row in enumerate(rows) if not all(row)]
        cleared_row_count = len(rows) - len(uncleared_indices)
        shape, x, y, _ = page.piece
        cells = [(column, row - cleared_row_count) for column, row in shape.get_cells(x, y)]
        expected_bitboard = board_of(Playfield([rows[index] for index in uncleared_indices]))
        if board_of(Playfield(page.rows)) != expected_bitboard or min([row for _, row in cells]) < 0:
            return None
        for column, row in cells:
            rows[uncleared_indices[row]][column] = shape.piece_type
    return rows


def can_supply_pages(pieces: str, pages: list[FumenPage]) -> bool:
    """Return whether `pieces`, with hold, supplies the pieces of `pages` in order until it runs out."""
    for index, page in enumerate(pages):
        if page.get_locked_piece_type() not in pieces[:2]:
            return index > 0 and len(pieces) < 2
        pieces = pieces.replace(page.get_locked_piece_type(), "", 1)
    return True


def split_into_pages(rows: list[Row], page_number: int, pieces: str) -> list[FumenPage]:
    """Return a page for each colored piece of `rows`, in an order that `pieces` allows; [] if none does."""
    for placements in generate_placement_orders(rows, pieces):
        pages = []
        field = filter_color(rows, GARBAGE)
        for placement in placements:
            pages.append(FumenPage(field, placement, page_number))
            field = pages[-1].get_next_field()[:-1]
        return pages
    return []


def is_piece_grounded(page: FumenPage) -> bool:
    """Return whether the piece of `page` fits the field and can't move down."""
    assert page.piece
    playfield = Playfield(page.rows)
    shape, x, y, _ = page.piece
    return playfield.can_place(shape, x, y) and not playfield.can_place(shape, x, y + 1)


class PageSequence:
    """The `source_pages` that lock a grounded piece, followed by each later colored page, piece by piece.

    `pieces` is the held piece and the queue that the player chose, if any; placements are reordered to match.
    Colored pages are split lazily, since each takes a search and a fumen can have 2,000.
    """

    def __init__(self, source_pages: list[FumenPage], pieces: str = "") -> None:
        self.pages = [
            page for page in source_pages if page.get_locked_piece_type() and is_piece_grounded(page)
        ]
        self.remaining_pieces = "" if self.pages else pieces  # available to the next colored page
        self.pending_pages: list[ColoredPage] = []
        start = self.pages[-1].number - source_pages[0].number + 1 if self.pages else 0
        for index in range(start, len(source_pages)):
            page = source_pages[index]
            rows = isolate_new_cells(page, source_pages[index - 1]) if index else page.rows
            piece_count = count_colored_pieces(rows)
            if piece_count:
                self.pending_pages.append(ColoredPage(rows, page.number, piece_count))
        self.piece_count = len(self.pages) + sum([page.piece_count for page in self.pending_pages])
        if pieces and not can_supply_pages(pieces, self.pages):
            merged_rows = merge_pages(self.pages)
            if merged_rows:
                self.pages = split_into_pages(merged_rows, self.pages[0].number, pieces) or self.pages
        self.is_queue_usable = bool(pieces) and can_supply_pages(pieces, self.get_pages(0))

    def get_pages(self, index: int) -> list[FumenPage]:
        """Return the pages from `index` on, after splitting enough colored pages to fill the previews."""
        failure_count = 0
        while self.pending_pages and len(self.pages) < index + LOOKAHEAD_PIECE_COUNT:
            colored_page = self.pending_pages.pop(0)
            pages = self.split_colored_page(colored_page)
            self.pages += pages
            self.piece_count += len(pages) - colored_page.piece_count
            failure_count = 0 if pages else failure_count + 1
            if failure_count == MAX_CONSECUTIVE_FAILURES:
                self.pending_pages = []
                self.piece_count = len(self.pages)
        return self.pages[index:]

    def split_colored_page(self, colored_page: ColoredPage) -> list[FumenPage]:
        """Split `colored_page` in an order that consumes `remaining_pieces` or else in any order."""
        if self.remaining_pieces:
            pages = split_into_pages(colored_page.rows, colored_page.page_number, self.remaining_pieces)
            for page in pages:
                self.remaining_pieces = self.remaining_pieces.replace(page.get_locked_piece_type(), "", 1)
            if pages:
                return pages
        self.remaining_pieces = ""
        return split_into_pages(colored_page.rows, colored_page.page_number, "")


def get_page_options(pages: list[FumenPage]) -> dict[str, str]:
    """Return the `fumen`, `queue` and `hold` options that start a game at `pages[0]`.

    The pieces come from that page's quiz if it can supply the page's piece, and otherwise from `pages`.
    """
    first_page = pages[0]
    held_piece, queue, _ = parse_quiz(first_page.comment)
    if not queue or first_page.get_locked_piece_type() not in (held_piece + queue)[:2]:
        held_piece = ""
        queue = "".join([page.get_locked_piece_type() for page in pages])
        if first_page.piece and first_page.piece.shape.piece_type != queue[:1]:
            queue = first_page.piece.shape.piece_type + queue
    return {
        "fumen": format_fumen(first_page.rows),
        "queue": queue.upper()[:MAX_QUEUE_LENGTH],
        "hold": held_piece.upper(),
    }
