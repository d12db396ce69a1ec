"""Interprets the fumen of a practice session: as pages to browse, or as a drill to follow piece by piece.

The `page`, `follow` and `board` options of a base setup never reach the game rules. `resolve_page_setup`
converts them to a playfield, a queue and a held piece, so a replay doesn't depend on how pages are read.
"""

from __future__ import annotations

from game.core.errors import BadInput
from game.tetris.bots.board import board_of
from game.tetris.bots.input_timing import get_position
from game.tetris.playfield import Playfield
from game.tetris.trainer.fumen import FumenPage, get_page, parse_fumen, parse_quiz
from game.tetris.trainer.fumen_sequence import PageSequence, get_page_options, has_colored_cells

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.core.setup import Setup
    from game.tetris.bots.placement import Placement
    from game.tetris.rules import TetrisGame
    from game.tetris.trainer.undo_history import UndoStep

# Values of the `follow` option.
FOLLOW_OFF = 0
FOLLOW_WITH_TARGETS = 1
FOLLOW_WITHOUT_TARGETS = 2

EMPTY_DRILL_MESSAGE = (
    "There is nothing to follow: no piece from this page on, and no colours that make whole pieces."
)
UNUSABLE_QUEUE_MESSAGE = "The queue can’t build this setup, so the setup’s own pieces are dealt."


def can_play_page(game: TetrisGame, page: FumenPage) -> bool:
    """Return whether `game` has the playfield of `page`, and can play the piece of `page` next."""
    position = get_position(game)
    return (
        position.board == board_of(Playfield(page.rows))
        and page.get_locked_piece_type() in position.get_playable_types()
    )


def is_locked_at(game: TetrisGame, placement: Placement | None) -> bool:
    """Return whether the last piece of `game` locked on the cells of `placement`."""
    if not (placement and game.last_clear):
        return False
    shape, x, y, _ = placement
    return sorted(game.last_clear.cells) == sorted(shape.get_cells(x, y))


def clear_unused_queues(steps: list[UndoStep]) -> None:
    """Clear the queue of each restored drill that was saved while it dealt the fumen's own pieces.

    Such a drill must continue in the fumen's order. Consecutive equal base setups also become one object.
    """
    saved_setup = None
    base_setup = steps[0].base_setup
    for step in steps:
        if saved_setup is None or step.base_setup.values != saved_setup.values:
            saved_setup = step.base_setup
            base_setup = saved_setup
            if base_setup["follow"] and not step.setup["queue"].startswith(base_setup["queue"]):
                base_setup = base_setup.replace_values(queue="", hold="")
        step.base_setup = base_setup


class FumenDrill:
    """Answers queries about the fumen of a base setup or an undo step. Its only state is two caches."""

    def __init__(self) -> None:
        self.cached_code = ""
        self.cached_pages = [FumenPage([])]
        self.sequence_cache_key: tuple[FumenPage, str] | None = None
        self.cached_sequence: PageSequence | None = None

    def get_pages(self, base_setup: Setup) -> list[FumenPage]:
        """Return the pages of the fumen of `base_setup`. Without a fumen, there is one empty page."""
        code = base_setup["fumen"]
        if code != self.cached_code:
            self.cached_pages = parse_fumen(code) if code else [FumenPage([])]
            self.cached_code = code
        return self.cached_pages

    def get_sequence(self, base_setup: Setup) -> PageSequence:
        """Return the drill that starts at the page of `base_setup`. Raise BadInput if it has no pieces."""
        pages = self.get_pages(base_setup)
        first_page = get_page(pages, base_setup["page"])
        pieces = (base_setup["hold"] + base_setup["queue"]).lower() if base_setup["queue"] else ""
        if not self.cached_sequence or self.sequence_cache_key != (first_page, pieces):
            self.cached_sequence = PageSequence(pages[first_page.number - 1 :], pieces)
            self.sequence_cache_key = first_page, pieces
        if not self.cached_sequence.get_pages(0):
            raise BadInput(EMPTY_DRILL_MESSAGE)
        return self.cached_sequence

    def resolve_page_setup(self, base_setup: Setup) -> Setup:
        """Return `base_setup` with its `page`, `follow` and `board` options converted to a position."""
        if base_setup["follow"]:
            sequence = self.get_sequence(base_setup)
            options = get_page_options(sequence.get_pages(0))
            uses_own_queue = sequence.is_queue_usable
        else:
            pages = self.get_pages(base_setup)
            options = get_page_options(pages[get_page(pages, base_setup["page"]).number - 1 :])
            options["fumen"] = base_setup["board"] or options["fumen"]
            options["hold"] = base_setup["hold"] or options["hold"]
            uses_own_queue = bool(base_setup["queue"])
        if uses_own_queue:
            options["queue"] = base_setup["queue"]
            options["hold"] = base_setup["hold"]
        return base_setup.replace_values(page=1, follow=FOLLOW_OFF, board="", **options)

    def has_followable_content(self, base_setup: Setup) -> bool:
        """Return whether the fumen has several pages, a piece or colored cells, and not just garbage."""
        pages = self.get_pages(base_setup)
        return bool(len(pages) > 1 or pages[0].piece or has_colored_cells(pages[0].rows))

    def get_remaining_pages(self, step: UndoStep) -> list[FumenPage]:
        """Return the drill's pages that are still to be played after `step`; [] outside a drill."""
        if not step.base_setup["follow"]:
            return []
        return self.get_sequence(step.base_setup).get_pages(step.game.piece_count)

    def get_current_page(self, step: UndoStep) -> FumenPage:
        """Return the page that is open at `step`. A completed drill stays on its last page."""
        base_setup = step.base_setup
        if not base_setup["follow"]:
            return get_page(self.get_pages(base_setup), base_setup["page"])
        remaining_pages = self.get_remaining_pages(step)
        return remaining_pages[0] if remaining_pages else self.get_sequence(base_setup).pages[-1]

    def get_target(self, step: UndoStep) -> Placement | None:
        """Return the placement that the fumen marks at `step`: the drill's next, or an unplayed page's."""
        base_setup = step.base_setup
        remaining_pages = self.get_remaining_pages(step)
        if remaining_pages:
            return remaining_pages[0].piece if base_setup["follow"] == FOLLOW_WITH_TARGETS else None
        if step.game.piece_count or base_setup["board"]:
            return None
        return self.get_current_page(step).piece

    def format_progress(self, step: UndoStep) -> str:
        """Return the piece number in a drill, or the page number in a fumen with several pages."""
        base_setup = step.base_setup
        if not base_setup["follow"]:
            page_count = len(self.get_pages(base_setup))
            return f"Page {self.get_current_page(step).number} of {page_count}." if page_count > 1 else ""
        sequence = self.get_sequence(base_setup)
        played_count = step.game.piece_count
        if played_count >= sequence.piece_count:
            return "Setup complete!"
        progress = f"Piece {played_count + 1} of {sequence.piece_count}."
        if base_setup["queue"] and not played_count and not sequence.is_queue_usable:
            return progress + " " + UNUSABLE_QUEUE_MESSAGE
        return progress

    def format_caption(self, step: UndoStep, with_progress: bool) -> str:
        """Return the current page's comment without its quiz, after the progress if `with_progress`."""
        _, _, comment = parse_quiz(self.get_current_page(step).comment)
        progress = self.format_progress(step) if with_progress else ""
        return (progress + " " + comment).strip()

    def find_earlier_drill_page(self, base_setup: Setup, page_number: int) -> int:
        """Return the number of the last page up to `page_number` that a drill doesn't skip, or 1."""
        pages = self.get_pages(base_setup)
        has_later_piece = any([page.get_locked_piece_type() for page in pages[page_number:]])
        while page_number > 1:
            page = pages[page_number - 1]
            if page.get_locked_piece_type() or (not has_later_piece and has_colored_cells(page.rows)):
                break
            page_number -= 1
        return page_number
