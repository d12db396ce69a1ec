"""The session of Practice mode, whose position can be edited, undone and compared with a fumen."""

from __future__ import annotations

from game.core.controller import call_locally
from game.core.errors import BadInput
from game.core.options import SEED_COUNT
from game.core.recorder import GameRecorder
from game.core.session import Session
from game.tetris.bots.input_timing import get_position
from game.tetris.trainer.fumen import extract_fumen_code, format_fumen, format_pages
from game.tetris.trainer.fumen_drill import (
    FOLLOW_OFF,
    FumenDrill,
    can_play_page,
    clear_unused_queues,
    is_locked_at,
)
from game.tetris.trainer.fumen_sequence import get_page_options
from game.tetris.trainer.garbage_practice import format_incoming_state
from game.tetris.trainer.hints import HintProvider
from game.tetris.trainer.key_sequences import format_keys
from game.tetris.trainer.position import format_carried_state, get_position_options
from game.tetris.trainer.snapshots import build_fumen_pages
from game.tetris.trainer.undo_history import UndoHistory

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from game.core.controller import ControllerFactory, RemoteCall
    from game.core.scheduler import Coroutine, Scheduler
    from game.core.session_store import SessionStore
    from game.core.setup import Setup
    from game.tetris.bots.placement import Placement
    from game.tetris.rules import TetrisGame
    from game.tetris.tetromino import Cell
    from game.tetris.trainer.fumen import FumenPage

BLOCKED_SPAWN_MESSAGE = "There is no room for a piece. Erase some cells."


class PracticeSession(Session):
    """Owns an undo history, a hint provider and a fumen drill. `remote_call` runs the hint searches.

    Parameters named `overrides` are values for the position options `fumen`, `queue` and `hold`.
    """

    game: TetrisGame

    def __init__(
        self,
        requested_setup: Setup,
        scheduler: Scheduler,
        store: SessionStore,
        controller_factory: ControllerFactory,
        remote_call: RemoteCall = call_locally,
    ) -> None:
        self.drill = FumenDrill()  # the base constructor needs it, through `create_recorder`
        super().__init__(requested_setup, scheduler, store, controller_factory)
        self.history = UndoHistory(self, self.handle_step_change)
        self.hints = HintProvider(self.history, scheduler, remote_call, lambda: self.on_change())
        self.finesse_advice = ""  # about the last piece, if the finesse drill rejected it

    @property
    def base_setup(self) -> Setup:
        """The setup that a restart opens and that the URL shows."""
        return self.history.current_step.base_setup

    @property
    def pages(self) -> list[FumenPage]:
        return self.drill.get_pages(self.base_setup)

    @property
    def current_page(self) -> FumenPage:
        return self.drill.get_current_page(self.history.current_step)

    def has_followable_fumen(self) -> bool:
        return self.drill.has_followable_content(self.base_setup)

    def is_spawn_blocked(self) -> bool:
        """Return whether the first piece has no room. That isn't a loss, since the cells can be erased."""
        return bool(self.game.outcome) and not self.game.timeline and not self.recorder.log.has_inputs()

    def is_page_unplayed(self) -> bool:
        """Return whether no piece has been locked or held since the page was opened."""
        return not (self.history.current_step.log_start or self.game.piece_count)

    def handle_step_change(self) -> None:
        self.hints.reset_status()
        self.finesse_advice = ""

    def load_new_step(self, recorder: GameRecorder, base_setup: Setup, amend: bool = False) -> None:
        """Add a step for `recorder`, or with `amend` replace the current one, and resume play from it."""
        self.history.push_step(recorder, base_setup, amend)
        self.history.reload_step()

    # Session hooks

    def create_recorder(self) -> GameRecorder:
        return self.create_page_recorder(self.requested_setup)

    def create_page_recorder(self, base_setup: Setup) -> GameRecorder:
        return GameRecorder(self.store.resolve_setup(self.drill.resolve_page_setup(base_setup)))

    def restart(self) -> None:
        """Reopen `base_setup` as a new step, so that the restart can be undone."""
        self.history.push_step(self.create_page_recorder(self.base_setup), self.base_setup)
        self.load_game(self.history.current_step.restore_recorder(), self.controller_factory)
        self.start()

    def force_pause(self) -> None:
        self.history.invalidate_checkpoints()
        super().force_pause()

    def create_checkpoint(self) -> Callable[[], None]:
        finesse_advice = self.finesse_advice

        def restore_advice() -> None:
            self.finesse_advice = finesse_advice

        return self.history.create_checkpoint(restore_advice)

    def serialize(self) -> str:
        return self.history.serialize()

    def restore(self, text: str) -> Coroutine[None]:
        yield from self.history.restore(text)
        clear_unused_queues(self.history.steps)

    def save(self) -> None:
        if len(self.history.steps) > 1 or self.recorder.log.has_inputs():
            super().save()
        else:
            self.store.save("")

    def record_result(self) -> None:
        """Keep a finished game saved, since it can still be undone."""
        self.save()

    def process_game_state(self) -> None:
        game = self.game
        step = self.history.current_step
        if game.piece_count != step.game.piece_count:
            remaining_pages = self.drill.get_remaining_pages(step)
            if remaining_pages and game.last_clear and not self.is_spectating:
                self.process_drill_lock(remaining_pages)
            else:
                self.process_lock()
        elif game.can_hold != step.game.can_hold:
            finesse_advice = self.finesse_advice  # only the next lock dismisses it
            self.history.record_move(game)
            self.finesse_advice = finesse_advice
        if self.game.outcome and not self.is_spawn_blocked():
            super().process_game_state()

    # Locks

    def has_finesse_fault(self) -> bool:
        """Return whether the finesse drill rejects the last locked piece."""
        return bool(self.requested_setup.get("drill", False)) and self.game.optimal_keys is not None

    def process_lock(self) -> None:
        """Record the lock as a step or, for a finesse fault, revert it but keep the fault count."""
        if not self.has_finesse_fault():
            self.history.record_move(self.game)
            return
        faulty_game = self.game
        self.game = self.history.current_step.game.copy()
        self.game.finesse_fault_count = faulty_game.finesse_fault_count
        self.load_new_step(GameRecorder(self.create_continuation_setup()), self.base_setup, amend=True)
        shortest_keys = format_keys(faulty_game.optimal_keys or ())
        self.finesse_advice = f"Finesse fault. The shortest keys: {shortest_keys}."
        self.on_change()

    def process_drill_lock(self, remaining_pages: list[FumenPage]) -> None:
        """Revert a lock that misses `remaining_pages[0]`, or load the next page if it edits the position.

        The hint provider's target is never a miss: where its plan diverges from the drill, the drill ends.
        """
        game = self.game
        history = self.history
        is_expected = is_locked_at(game, remaining_pages[0].piece)
        can_continue = len(remaining_pages) == 1 or can_play_page(game, remaining_pages[1])
        is_planned = is_locked_at(game, self.hints.get_planned_target())
        if is_planned and not (is_expected and (can_continue or not self.hints.plan_title)):
            is_accepted = not self.has_finesse_fault()
            self.process_lock()
            if is_accepted:
                history.detach_log(self.base_setup.replace_values(follow=FOLLOW_OFF))
        elif not is_expected:
            if history.current_step.game.can_hold:
                history.reload_step()
            else:
                history.load_step(history.index - 1)  # revert the hold as well
            self.hints.set_status("Not there. Try again.")
        elif can_continue or self.has_finesse_fault():
            self.process_lock()
        else:
            setup = self.create_continuation_setup(**get_page_options(remaining_pages[1:]))
            self.load_new_step(GameRecorder(setup), self.base_setup)

    # Undo and hints

    def undo(self) -> None:
        self.history.undo()

    def redo(self) -> None:
        self.history.redo()

    def get_target(self) -> Placement | None:
        """Return the placement to mark on the board. The hint provider's takes priority over the fumen's."""
        return self.hints.get_planned_target() or self.drill.get_target(self.history.current_step)

    def get_messages(self) -> list[str]:
        """Return the lines of the hint panel, most urgent first."""
        is_plan_shown = bool(self.hints.plan_title and self.hints.get_remaining_placements())
        with_progress = not (is_plan_shown and self.base_setup["follow"])
        caption = self.drill.format_caption(self.history.current_step, with_progress)
        page_messages = [BLOCKED_SPAWN_MESSAGE] if self.is_spawn_blocked() else []
        if caption:
            page_messages.append(caption)
        hint_messages = self.hints.get_messages(self.get_target())
        return hint_messages + page_messages if self.hints.format_status() else page_messages + hint_messages

    def request_hint(self) -> None:
        if not self.game.outcome:
            self.hints.start_search(self.find_hint())

    def find_hint(self) -> Coroutine[None]:
        """Plan the drill's next placement or, outside a drill, the bot's choice."""
        remaining_pages = self.drill.get_remaining_pages(self.history.current_step)
        if remaining_pages and remaining_pages[0].piece:
            self.hints.set_plan(get_position(self.game), [remaining_pages[0].piece])
        else:
            yield from self.hints.find_bot_placement()

    def toggle_perfect_clear_search(self) -> None:
        if self.hints.search_task:
            self.hints.cancel_search()
            self.on_change()
        elif not self.game.outcome:
            self.hints.start_search(self.hints.find_perfect_clear())

    # Edits

    def create_position_setup(self, **overrides: str) -> Setup:
        """Return a setup that starts a new game from the current playfield, queue and held piece."""
        options = get_position_options(self.game) | overrides
        return self.requested_setup.replace_values(page=1, follow=FOLLOW_OFF, board="", **options)

    def create_continuation_setup(self, **overrides: str) -> Setup:
        """Return a setup that also continues the current game's statistics and random sequence."""
        return self.recorder.setup.replace_values(
            carried=format_carried_state(self.game),
            incoming=format_incoming_state(self.game),
            seed=self.game.chance.state % SEED_COUNT,
            **(get_position_options(self.game) | overrides),
        )

    def create_edited_base_setup(self, overrides: dict[str, str]) -> Setup:
        """Return the base setup after an edit. It keeps the fumen's pages, unless the board is cleared."""
        base_setup = self.base_setup
        position = self.create_position_setup(**overrides)
        has_pages = (
            len(self.pages) > 1 or self.current_page.piece or base_setup["follow"] or base_setup["board"]
        )
        if not has_pages or overrides.get("fumen") == "":
            return position
        differs_from_page = bool(base_setup["follow"]) or not self.is_page_unplayed()
        base_setup = base_setup.replace_values(page=self.current_page.number, follow=FOLLOW_OFF)
        if "fumen" in overrides or differs_from_page:
            base_setup = base_setup.replace_values(board=position["fumen"] or format_fumen([]))
        if "queue" in overrides or "hold" in overrides or differs_from_page:
            base_setup = base_setup.replace_values(queue=position["queue"], hold=position["hold"])
        return base_setup

    def edit_position(self, amend: bool = False, **overrides: str) -> None:
        """Apply `overrides` as a new step or, with `amend`, as part of the current step."""
        recorder = GameRecorder(self.create_continuation_setup(**overrides))
        self.load_new_step(recorder, self.create_edited_base_setup(overrides), amend)

    def paint_cells(self, cells: list[Cell], color: str, amend: bool = False) -> bool:
        """Set `cells` to `color` ("" erases). Return False, and change nothing, if that blocks the spawn."""
        playfield = self.game.playfield.copy()
        playfield.fill_cells(cells, color)
        fumen = format_fumen(playfield.get_stack())
        could_block_spawn = bool(color) and not self.is_spawn_blocked()
        if could_block_spawn and GameRecorder(self.create_continuation_setup(fumen=fumen)).game.outcome:
            return False
        self.edit_position(amend, fumen=fumen)
        return True

    # Fumen pages

    def open_base_setup(self, base_setup: Setup) -> None:
        """Start a game from `base_setup`. Consecutive unplayed pages of one fumen share an undo step."""
        is_same_fumen = base_setup["fumen"] == self.base_setup["fumen"] and not self.base_setup["board"]
        amend = is_same_fumen and self.is_page_unplayed()
        self.load_new_step(self.create_page_recorder(base_setup), base_setup, amend)

    def import_fumen(self, text: str, queue: str, hold: str = "") -> None:
        """Open the fumen in `text`. Its own pieces are dealt, unless `queue` differs from the current one."""
        base_setup = self.create_position_setup(fumen=extract_fumen_code(text), queue=queue, hold=hold)
        is_queue_unchanged = queue == get_position_options(self.game)["queue"]
        if is_queue_unchanged and get_page_options(self.drill.get_pages(base_setup))["queue"]:
            base_setup = base_setup.replace_values(queue="")
        self.open_base_setup(base_setup)

    def open_page(self, page_number: int) -> None:
        """Open `page_number`, clamped to the fumen. A drill ends if no piece remains from that page on."""
        base_setup = self.base_setup.replace_values(page=max(1, min(page_number, len(self.pages))))
        if base_setup["board"]:
            base_setup = base_setup.replace_values(board="", queue="", hold="")
        try:
            self.open_base_setup(base_setup)
        except BadInput:
            self.open_base_setup(base_setup.replace_values(follow=FOLLOW_OFF))

    def turn_page(self, offset: int) -> None:
        """Move by `offset` pages, if that page exists. A drill skips pages with no piece either way."""
        page_number = self.current_page.number + offset
        if not 0 < page_number <= len(self.pages):
            return
        if offset < 0 and self.base_setup["follow"]:
            page_number = self.drill.find_earlier_drill_page(self.base_setup, page_number)
        self.open_page(page_number)

    def set_follow_mode(self, follow_mode: int) -> None:
        """Start a drill at the current page or, during one, change its `follow` option to `follow_mode`."""
        base_setup = self.base_setup.replace_values(follow=follow_mode)
        if self.base_setup["follow"]:
            self.history.replace_base_setup(base_setup)
            self.history.reload_step()
        else:
            self.hints.clear_plan()
            self.open_base_setup(base_setup.replace_values(board=""))

    def get_shareable_setup(self) -> Setup:
        """Return the whole fumen if its page is unplayed, and otherwise the current position."""
        if self.is_page_unplayed() and self.has_followable_fumen():
            return self.base_setup
        return self.create_position_setup()

    def export_fumen(self) -> str:
        """Return a fumen with a page for each lock and edit up to the current step."""
        steps = self.history.steps[: self.history.index + 1]
        return format_pages(build_fumen_pages([step.game for step in steps]))
