"""The hint provider: runs background searches, and keeps the resulting plan and its status text.

A plan stores the position that each of its placements applies to, so it survives an undo. The status message
and the running search belong to the current undo step, and are discarded when that changes.
"""

from __future__ import annotations

from collections import namedtuple

from game.core.cabinet import Later
from game.core.errors import BadInput
from game.core.formatting import format_count
from game.tetris.bots.bitboard import popcount
from game.tetris.bots.board import board_of
from game.tetris.bots.controller import find_hint_cells
from game.tetris.bots.input_timing import get_fall_mode, get_position
from game.tetris.bots.position import deserialize_placement
from game.tetris.playfield import WIDTH
from game.tetris.trainer.fumen_sequence import CELLS_PER_PIECE
from game.tetris.trainer.key_sequences import format_route
from game.tetris.trainer.perfect_clear import promote_held_piece
from game.tetris.trainer.position import get_queue
from game.tetris.trainer.snapshots import find_placement

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from game.core.controller import RemoteCall
    from game.core.scheduler import Coroutine, Scheduler, Task
    from game.tetris.bots.placement import Placement
    from game.tetris.bots.position import Position
    from game.tetris.rules import TetrisGame
    from game.tetris.trainer.undo_history import UndoHistory, UndoStep

FIND_PERFECT_CLEAR = Later("game.tetris.trainer.perfect_clear", "find_perfect_clear")
EXTENDED_PIECE_COUNT = 11  # enough to fill four empty lines, with one piece in the hold
MAX_SEARCH_PIECE_COUNT = 16  # enough for six lines

# `placement` applies to a game whose playfield is `bitboard`, and whose hold and queue start with `pieces`.
PlanEntry = namedtuple("PlanEntry", ("bitboard", "pieces", "placement"))


def build_plan(position: Position, placements: list[Placement]) -> list[PlanEntry]:
    """Return the plan that applies `placements` in order, starting from `position`."""
    position = position.copy()
    plan = []
    for index, placement in enumerate(placements):
        pieces = (position.held + position.queue)[: len(placements) - index + 1]
        plan.append(PlanEntry(position.board, pieces, placement))
        promote_held_piece(position).apply_placement(placement)
    return plan


def match_plan(plan: list[PlanEntry], game: TetrisGame) -> list[Placement]:
    """Return the placements of `plan` from the entry that matches `game`, or [] if no entry does."""
    if not plan:
        return []
    bitboard = board_of(game.playfield)
    pieces = game.held_piece + get_queue(game, MAX_SEARCH_PIECE_COUNT)
    for index, entry in enumerate(plan):
        if bitboard == entry.bitboard and pieces.startswith(entry.pieces):
            return [remaining_entry.placement for remaining_entry in plan[index:]]
    return []


def match_playable_plan(plan: list[PlanEntry], game: TetrisGame) -> list[Placement]:
    """Return the result of `match_plan`, or [] if its first piece is locked in the hold."""
    placements = match_plan(plan, game)
    if placements and placements[0].shape.piece_type in get_position(game).get_playable_types():
        return placements
    return []


class HintProvider:
    """Provides hints for the current step of `history`. Its owner calls `reset_status` when that changes.

    Searches run on `scheduler` through `remote_call`, and `on_change` reports their progress and results.
    """

    def __init__(
        self,
        history: UndoHistory,
        scheduler: Scheduler,
        remote_call: RemoteCall,
        on_change: Callable[[], object],
    ) -> None:
        self.history = history
        self.scheduler = scheduler
        self.remote_call = remote_call
        self.on_change = on_change
        self.plan: list[PlanEntry] = []
        self.plan_title = ""  # "" for a single hint, whose progress isn't shown
        self.status_message = ""
        self.search_task: Task | None = None
        self.exhausted_piece_count = 0  # of this step's last perfect-clear search, if it found nothing
        self.route_cache_key: tuple[UndoStep, Placement] | None = None
        self.cached_route_text = ""

    # The plan

    def set_plan(self, position: Position, placements: list[Placement], title: str = "") -> None:
        self.plan = build_plan(position, placements)
        self.plan_title = title

    def clear_plan(self) -> None:
        self.plan = []
        self.plan_title = ""

    def get_remaining_placements(self) -> list[Placement]:
        """Return the rest of the plan, or [] if the player has left it or has held its next piece."""
        return match_playable_plan(self.plan, self.history.current_step.game)

    def get_planned_target(self) -> Placement | None:
        placements = self.get_remaining_placements()
        return placements[0] if placements else None

    # Text

    def set_status(self, message: str) -> None:
        self.status_message = message
        self.on_change()

    def reset_status(self) -> None:
        """Discard the search and the message of the step that is being left."""
        self.cancel_search()
        self.status_message = ""
        self.exhausted_piece_count = 0

    def format_status(self) -> str:
        """Return the status message or, if there is none, the progress through a titled plan."""
        if self.status_message or not self.plan_title:
            return self.status_message
        remaining_count = len(self.get_remaining_placements())
        if remaining_count:
            return f"{self.plan_title}: piece {len(self.plan) - remaining_count + 1} of {len(self.plan)}."
        was_on_plan = match_plan(self.plan, self.history.previous_step.game)
        if was_on_plan and self.history.current_step.game.playfield.get_stack():
            return "That leaves the plan. Undo, or search again."
        return ""

    def format_target_keys(self, target: Placement | None) -> str:
        """Return the keys from spawn to `target`, or "". Cached, since every redraw asks for them."""
        step = self.history.current_step
        if not target or step.game.outcome:
            return ""
        if self.route_cache_key != (step, target):
            self.route_cache_key = step, target
            self.cached_route_text = format_route(step.game, target)
        return self.cached_route_text

    def get_messages(self, target: Placement | None) -> list[str]:
        """Return the status and the keys to `target`, omitting whichever is empty."""
        return [message for message in (self.format_status(), self.format_target_keys(target)) if message]

    # Searches

    def is_reporting_progress(self) -> bool:
        """Return whether a search is running that is long enough to have a status message."""
        return bool(self.search_task and self.status_message)

    def start_search(self, search: Coroutine[None]) -> None:
        """Return the active piece to its spawn position, and run `search` in the background."""
        exhausted_piece_count = self.exhausted_piece_count
        self.history.reload_step()
        self.exhausted_piece_count = exhausted_piece_count
        self.search_task = self.scheduler.start(self.run_search(search))

    def run_search(self, search: Coroutine[None]) -> Coroutine[None]:
        try:
            yield from search
        except BadInput as error:
            self.status_message = str(error)
        self.search_task = None
        self.on_change()

    def cancel_search(self) -> None:
        if self.search_task:
            self.search_task.cancel()
            self.search_task = None
            if self.status_message:
                self.status_message = "Stopped. Not found yet: there may still be a way."

    def find_bot_placement(self) -> Coroutine[None]:
        """Plan the bot's choice for the active piece, unless the current plan still applies."""
        if self.get_remaining_placements():
            return
        game = self.history.current_step.game
        cells = yield from find_hint_cells(game, self.remote_call)
        if cells:
            self.set_plan(get_position(game), [find_placement(cells)])

    def get_search_piece_count(self) -> int:
        """Return how many pieces a perfect-clear search may use, including the held piece.

        Those are the pieces that the player knows (the previews and the setup's queue), or at least
        EXTENDED_PIECE_COUNT after a search of this step has failed.
        """
        step = self.history.current_step
        held_count = len(step.game.held_piece)
        consumed_count = len(step.game.list_milestones()) + held_count - len(step.setup["hold"])
        known_count = max(len(get_position(step.game).queue), len(step.setup["queue"]) - consumed_count)
        min_count = EXTENDED_PIECE_COUNT if self.exhausted_piece_count else 0
        return min(max(held_count + known_count, min_count), MAX_SEARCH_PIECE_COUNT)

    def find_perfect_clear(self) -> Coroutine[None]:
        """Plan a perfect clear, or report that the searched pieces have none."""
        game = self.history.current_step.game
        piece_count = self.get_search_piece_count()
        position = get_position(game)
        position.queue = get_queue(game, piece_count)[: piece_count - len(game.held_piece)]

        def report_progress(progress: list[int]) -> None:
            line_count, percent, excluded_line_count = progress
            prefix = (
                "None in " + format_count(excluded_line_count, "line") + ". " if excluded_line_count else ""
            )
            height_text = format_count(line_count, "line")
            self.set_status(f"{prefix}Searching for a perfect clear in {height_text}: {percent}%")

        self.clear_plan()
        self.set_status("Searching for a perfect clear…")
        solution = yield from self.remote_call(
            FIND_PERFECT_CLEAR,
            position.serialize(),
            get_fall_mode(game, can_stop_soft_drop=True),
            report_progress,
        )
        if solution:
            line_count = (popcount(position.board) + CELLS_PER_PIECE * len(solution)) // WIDTH
            placements = [deserialize_placement(placement) for placement in solution]
            self.set_plan(position, placements, "Perfect clear in " + format_count(line_count, "line"))
            self.status_message = ""
            self.exhausted_piece_count = 0
            return
        pieces_text = "this piece" if piece_count == 1 else f"these {piece_count} pieces"
        self.status_message = f"No perfect clear is possible with {pieces_text}."
        if piece_count < EXTENDED_PIECE_COUNT:
            self.status_message += f" Search again to look at {EXTENDED_PIECE_COUNT}."
        self.exhausted_piece_count = piece_count
