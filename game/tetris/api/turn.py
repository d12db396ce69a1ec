"""A bot's observation: `Turn`, `Placement` and `Stack`. They are read-only, and lazy views of a bitboard."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import TYPE_CHECKING

from game.core.api import highlight_handler
from game.tetris.bots.bitboard import ROW_STRIDE, find_full_rows, generate_drops, remove_rows
from game.tetris.bots.board import board_of
from game.tetris.bots.features import count_holes, get_column_heights
from game.tetris.bots.piece_masks import PieceMask, get_anchor_index, split_bits
from game.tetris.bots.position import Position
from game.tetris.bots.reach import FALL_GRADUAL
from game.tetris.bots.top_out import is_top_out
from game.tetris.playfield import GARBAGE, HEIGHT, Playfield
from game.tetris.rulesets import RULESETS
from game.tetris.scoring import ClearResult, cancel_garbage, compute_attack

if TYPE_CHECKING:
    from game.tetris.bots.placement import Placement as Target
    from game.tetris.bots.reach import Landing
    from game.tetris.tetromino import Shape

Cell = tuple[int, int]  # (x, y), with (0, 0) at the bottom left
Rows = Sequence[Sequence[str]]

STRAIGHT_DROP = "straight"  # the fall mode of "published": from above the playfield, with no key presses
CELL_SYMBOLS = {"": ".", GARBAGE: "#"}  # any other cell is printed as its piece type


@cache
def get_straight_drop_mask(shape: Shape) -> PieceMask:
    return PieceMask(shape, False)


class Stack:
    """The locked cells of the playfield."""

    __slots__ = ("_bitboard", "_heights", "_source")

    def __init__(self, rows: Rows | Placement, bitboard: int | None = None) -> None:
        """Take the rows from the floor up, or the placement whose lock produces them on demand."""
        self._source = rows
        self._bitboard = board_of(self._build_playfield()) if bitboard is None else bitboard
        self._heights: tuple[int, ...] = ()

    def _build_playfield(self) -> Playfield:
        source = self._source
        if not isinstance(source, Placement):
            return Playfield([list(row) for row in reversed(source)])
        playfield = source.before._build_playfield()
        playfield.fill_cells([(x, HEIGHT - 1 - y) for x, y in source.cells], source.piece)
        playfield.clear_lines()
        return playfield

    @property
    def rows(self) -> tuple[tuple[str, ...], ...]:
        """The rows from the floor to the highest block. `rows[y][x]` is a piece type, "garbage" or ""."""
        if not isinstance(self._source, tuple):
            self._source = tuple(map(tuple, reversed(self._build_playfield().get_stack())))
        return self._source

    @property
    def heights(self) -> tuple[int, ...]:
        """The height of each column's highest block; 0 for an empty column."""
        if not self._heights:
            self._heights = tuple(get_column_heights(self._bitboard))
        return self._heights

    @property
    def holes(self) -> int:
        """The number of empty cells that have a block above them in the same column."""
        return count_holes(self._bitboard)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Stack) and self._bitboard == other._bitboard and self.rows == other.rows

    def __hash__(self) -> int:
        return hash(self._bitboard)

    def __repr__(self) -> str:
        return f"Stack(heights={self.heights}, holes={self.holes})"

    def __str__(self) -> str:
        """Return the stack as text, with one line for each row."""
        return "\n".join("".join(CELL_SYMBOLS.get(cell, cell) for cell in row) for row in reversed(self.rows))


class Placement:
    """A reachable position in which a piece can lock."""

    __slots__ = ("_after", "_anchor", "_mask", "_spin", "_turn")

    def __init__(self, turn: Turn, mask: PieceMask, anchor: int, spin: str) -> None:
        """`anchor` has one bit set: the bottom left corner of the piece's bounding box in the bitboard."""
        self._turn = turn
        self._mask = mask
        self._anchor = anchor
        self._spin = spin
        self._after: Stack | None = None

    @property
    def piece(self) -> str:
        """The type of the piece that locks: one of the letters "iotszjl"."""
        return self._mask.shape.piece_type

    @property
    def cells(self) -> tuple[Cell, ...]:
        """The piece's four cells before lines are cleared, sorted. Each is (x, y), from the bottom left."""
        anchor_index = self._anchor.bit_length() - 1
        bit_indices = [anchor_index + offset for offset in self._mask.cell_offsets]
        return tuple(sorted([(index % ROW_STRIDE, index // ROW_STRIDE) for index in bit_indices]))

    @property
    def hold(self) -> bool:
        """Whether hold is pressed first."""
        return self.piece != self._turn.piece

    @property
    def spin(self) -> str:
        """The T-spin type: "full", "mini", or "" for none."""
        return self._spin

    @property
    def target(self) -> Target:
        """The same placement in the engine's coordinates, as the built-in bots represent it.

        :meta private:
        """
        return self._mask.get_placement(self._anchor, self._spin)

    @property
    def before(self) -> Stack:
        """The stack before the piece locks."""
        return self._turn.stack

    @property
    def after(self) -> Stack:
        """The stack after the lock and its line clears, before any garbage is inserted."""
        if self._after is None:
            bitboard = self._get_locked_bitboard()
            self._after = Stack(self, remove_rows(bitboard, find_full_rows(bitboard)))
        return self._after

    @property
    def lines(self) -> int:
        """The number of lines that the placement clears."""
        return find_full_rows(self._get_locked_bitboard()).bit_count()

    @property
    def attack(self) -> int:
        """The number of garbage rows that the placement sends in a match, before cancelling."""
        _, clear = self._simulate_lock()
        return compute_attack(clear)

    @property
    def next(self) -> Turn | None:
        """The turn that would follow; None if its piece is not yet known, or if the game would top out."""
        turn = self._turn
        position, clear = self._simulate_lock()
        ruleset = RULESETS[position.style]
        if not position.queue or is_top_out(position.board, self.target, position.queue[0], ruleset):
            return None
        position.garbage = cancel_garbage(position.garbage, clear)
        score = turn.score + ruleset.compute_points(clear) * turn.level
        return replace(turn, position=position, stack=self.after, lines=turn.lines + self.lines, score=score)

    @property
    def following(self) -> tuple[Placement, ...]:
        """The placements of `next`; empty if that is None."""
        next_turn = self.next
        return next_turn.placements if next_turn else ()

    def _get_locked_bitboard(self) -> int:
        """Return the bitboard with the piece added. Multiplying by the anchor shifts the mask to it."""
        return self._turn.stack._bitboard | (self._mask.bits * self._anchor)

    def _simulate_lock(self) -> tuple[Position, ClearResult]:
        """Return the position after the lock, and the lock's result."""
        position = self._turn.position.copy()
        clear = position.apply_placement(self.target)
        position.may_hold = RULESETS[position.style].has_hold
        return position, clear

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Placement)
            and (self.piece, self.cells, self.hold, self.spin)
            == (other.piece, other.cells, other.hold, other.spin)
            and self.before == other.before
        )

    def __hash__(self) -> int:
        return hash(self._mask.bits * self._anchor)

    def __repr__(self) -> str:
        return f"Placement(piece={self.piece!r}, cells={self.cells}, hold={self.hold}, spin={self.spin!r})"


@dataclass(frozen=True, eq=False, repr=False)
class Turn:
    """The visible state of the game when a piece spawns, and its reachable placements."""

    stack: Stack
    """The blocks that are locked now."""
    position: Position
    lines: int = 0
    """The number of lines cleared so far."""
    level: int = 1
    """The current level."""
    score: int = 0
    """The score so far."""
    bag: str = ""
    """The rest of the last preview's 7-bag, sorted; a player can deduce it by counting."""
    rival: Turn | None = None
    """The opponent's turn in a match, and None in any other mode."""
    fall: str = FALL_GRADUAL  # a fall mode of the move generator, or STRAIGHT_DROP

    @property
    def piece(self) -> str:
        """The type of the active piece: one of the letters "iotszjl"."""
        return self.position.queue[0]

    @property
    def previews(self) -> str:
        """The types of the next pieces, in order."""
        return self.position.queue[1:]

    @property
    def held(self) -> str:
        """The type of the held piece, or ""."""
        return self.position.held

    @property
    def combo(self) -> int:
        """The number of consecutive pieces, up to the last one, that cleared lines."""
        return self.position.combo

    @property
    def back_to_back(self) -> bool:
        """Whether a tetris, or a T-spin that clears lines, would be back-to-back."""
        return self.position.chain

    @property
    def garbage(self) -> int:
        """The number of incoming garbage rows."""
        return self.position.garbage

    @cached_property
    def placements(self) -> tuple[Placement, ...]:
        """Every reachable placement, ordered by hold, spin, rotation, row and column.

        The order breaks ties in users' bots, so it is part of the API and must not change.
        """
        return tuple(
            [
                Placement(self, mask, anchor, spin)
                for mask, spin, anchors in self.find_landings()
                for anchor in split_bits(anchors)
            ]
        )

    def find_landings(self) -> list[Landing]:
        """Return the placements as the move generator's sets of anchors, without an object for each.

        :meta private:
        """
        if self.fall == STRAIGHT_DROP:
            return [
                (get_straight_drop_mask(shape), "", 1 << get_anchor_index(shape, x, y))
                for _, shape, x, y in generate_drops(self.stack._bitboard, self.piece)
            ]
        landings = []
        for move_generator in self.position.create_move_generators(fall=self.fall):
            landings += move_generator.find_landings()
        return landings

    def highlight(self, cells: Cell | Iterable[Cell | None] | None, color: str = "gold") -> None:
        """Draw one cell or many on the workshop's board, in a color such as "red". Elsewhere, do nothing."""
        if draw_cells := highlight_handler.get():
            draw_cells(cells, color)

    def __repr__(self) -> str:
        return f"Turn(piece={self.piece!r}, held={self.held!r}, previews={self.previews!r}, {self.stack!r})"
