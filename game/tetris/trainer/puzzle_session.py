"""The session of puzzle mode, with undo, hints and playback of the solution."""

from __future__ import annotations

from game.core.cabinet import Later
from game.core.controller import LOCAL_PLAYERS, call_locally
from game.core.errors import BadInput
from game.core.recorder import GameRecorder
from game.core.scheduler import FOREVER
from game.core.session import Session
from game.tetris.bots.board import board_of
from game.tetris.bots.input_timing import (
    InputTiming,
    generate_route_inputs,
    get_fall_mode,
    get_position,
    prepend_hold,
)
from game.tetris.bots.position import Position, deserialize_placement
from game.tetris.playfield import Playfield
from game.tetris.trainer.fumen_sequence import generate_placement_orders
from game.tetris.trainer.hints import HintProvider, build_plan, match_playable_plan
from game.tetris.trainer.key_sequences import find_route
from game.tetris.trainer.perfect_clear import promote_held_piece
from game.tetris.trainer.puzzle import PuzzleGame, expand_puzzle_setup, is_catalog_puzzle
from game.tetris.trainer.puzzle_catalog import PUZZLES, get_puzzle
from game.tetris.trainer.puzzle_goals import GOAL_OPTION, Goal
from game.tetris.trainer.undo_history import UndoHistory

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from game.core.controller import Controller, RemoteCall
    from game.core.scheduler import Coroutine, Scheduler
    from game.core.session_store import SessionStore
    from game.core.setup import Setup
    from game.tetris.bots.placement import Placement
    from game.tetris.rules import TetrisGame
    from game.tetris.trainer.puzzle_catalog import Puzzle

SOLVE_PUZZLE = Later("game.tetris.trainer.puzzle_solver", "solve_puzzle")
SOLUTION_KEY_INTERVAL_MS = 450  # slow enough that each kick can be seen


def get_full_position(game: TetrisGame) -> Position:
    """Return the position of `game` with its whole queue, including the pieces beyond the previews."""
    position = get_position(game)
    position.queue = game.piece.shape.piece_type + game.queue
    return position


def find_catalog_solution(puzzle: Puzzle) -> list[Placement]:
    """Return the pieces in the diagram of `puzzle`, in an order that reaches its goal."""
    goal = Goal(puzzle.goal)
    for placements in generate_placement_orders(puzzle.solution_rows, puzzle.queue):
        position = Position(board_of(Playfield(puzzle.initial_rows)), puzzle.queue)
        progress = 0
        for placement in placements:
            progress = goal.update_progress(progress, promote_held_piece(position).apply_placement(placement))
        if progress >= goal.target_count:
            return placements
    return []


def create_solution_controller(game: TetrisGame, placements: list[Placement]) -> Controller:
    """Yield the inputs that play `placements` in `game`, at SOLUTION_KEY_INTERVAL_MS apart."""
    for placement in placements:
        _, route = find_route(game, placement) or (None, ())
        timing = InputTiming(game.time + SOLUTION_KEY_INTERVAL_MS, 0, SOLUTION_KEY_INTERVAL_MS)
        yield from generate_route_inputs(game, prepend_hold(game, placement, route), timing)
        yield game.time + 2 * SOLUTION_KEY_INTERVAL_MS, 0, "drop"
    while True:
        yield FOREVER


class PuzzleSession(Session):
    """Owns an undo history and a hint provider. `remote_call` runs the solver.

    `on_solved` receives the name of a catalog puzzle when the player solves it.
    """

    game: PuzzleGame

    def __init__(
        self,
        requested_setup: Setup,
        scheduler: Scheduler,
        store: SessionStore,
        on_solved: Callable[[str], object],
        remote_call: RemoteCall = call_locally,
    ) -> None:
        super().__init__(requested_setup, scheduler, store, LOCAL_PLAYERS)
        if self.game.outcome:
            raise BadInput("This puzzle’s board has no room for its first piece.")
        self.on_solved = on_solved
        self.puzzle = (
            get_puzzle(requested_setup["number"] or 1) if is_catalog_puzzle(requested_setup) else None
        )
        self.history = UndoHistory(self, self.handle_step_change)
        self.hints = HintProvider(self.history, scheduler, remote_call, lambda: self.on_change())

    def handle_step_change(self) -> None:
        self.hints.reset_status()

    def is_solved_by_player(self) -> bool:
        return self.game.outcome == "won" and not self.is_spectating

    def get_next_puzzle_number(self) -> int:
        """Return the number of the next catalog puzzle once the player has solved this one; otherwise 0."""
        if not (self.puzzle and self.is_solved_by_player()) or self.puzzle is PUZZLES[-1]:
            return 0
        return self.puzzle.number + 1

    # Session hooks

    def create_recorder(self) -> GameRecorder:
        return GameRecorder(self.store.resolve_setup(expand_puzzle_setup(self.requested_setup)))

    def restart(self) -> None:
        self.hints.clear_plan()
        self.history.reset()

    def take_over(self) -> None:
        """Restart, because pieces that the solution played must not count for the player."""
        self.restart()

    def force_pause(self) -> None:
        self.history.invalidate_checkpoints()
        super().force_pause()

    def create_checkpoint(self) -> Callable[[], None]:
        return self.history.create_checkpoint()

    def process_game_state(self) -> None:
        self.history.record_move(self.game)
        super().process_game_state()

    def serialize(self) -> str:
        return self.history.serialize()

    def restore(self, text: str) -> Coroutine[None]:
        return self.history.restore(text)

    def save(self) -> None:
        """Keep only an unfinished attempt in which a piece has locked."""
        if self.game.piece_count and not self.game.outcome:
            super().save()
        else:
            self.store.save("")

    def record_result(self) -> None:
        self.save()
        if self.puzzle and self.is_solved_by_player():
            self.on_solved(self.puzzle.name)

    # Undo and hints

    def undo(self) -> None:
        if self.is_spectating:
            self.restart()
        else:
            self.history.undo()

    def redo(self) -> None:
        self.history.redo()

    def format_goal(self) -> str:
        return GOAL_OPTION.format_label(self.game.goal_name) + "."

    def get_target(self) -> Placement | None:
        """Return the placement to mark on the board."""
        return self.hints.get_planned_target()

    def get_messages(self) -> list[str]:
        """Return the lines of the hint panel: the goal, then the hint or else the puzzle's description."""
        messages = self.hints.get_messages(self.get_target())
        if self.is_spectating:
            return messages
        if self.puzzle and not messages:
            messages = [self.puzzle.description]
        return [self.format_goal()] + messages

    def find_solution(self) -> Coroutine[list[Placement]]:
        """Return the rest of the catalog's solution if the current step is on it, and otherwise search.

        If there is no solution, return [] and set the status message.
        """
        game = self.history.current_step.game
        assert isinstance(game, PuzzleGame)
        if self.puzzle:
            initial_position = get_full_position(self.history.steps[0].game)
            placements = match_playable_plan(
                build_plan(initial_position, find_catalog_solution(self.puzzle)), game
            )
            if placements:
                return placements

        def report_progress(progress: list[int]) -> None:
            _, percent = progress[:2]
            self.hints.set_status(f"Searching for an answer: {percent}%")

        self.hints.set_status("Searching for an answer…")
        solution = yield from self.hints.remote_call(
            SOLVE_PUZZLE,
            get_full_position(game).serialize(),
            get_fall_mode(game, can_stop_soft_drop=True),
            game.goal_name,
            game.goal_progress,
            report_progress,
        )
        if solution:
            self.hints.status_message = ""
        elif self.history.index:
            self.hints.status_message = "There is no way from here. Undo, or retry."
        else:
            self.hints.status_message = "This puzzle has no answer."
        return [deserialize_placement(placement) for placement in solution]

    def request_hint(self) -> None:
        if not (self.is_spectating or self.game.outcome):
            self.hints.start_search(self.find_hint())

    def find_hint(self) -> Coroutine[None]:
        placements = yield from self.find_solution()
        self.hints.set_plan(get_full_position(self.history.current_step.game), placements[:1])

    def toggle_solution_playback(self) -> None:
        """Restart and play the solution or, if a search is running, cancel that."""
        if self.hints.search_task:
            self.hints.cancel_search()
            self.on_change()
        else:
            self.restart()
            self.hints.start_search(self.play_solution())

    def play_solution(self) -> Coroutine[None]:
        placements = yield from self.find_solution()
        if placements:
            step = self.history.current_step
            self.hints.set_plan(get_full_position(step.game), placements, "The answer")
            self.load_game(step.restore_recorder(), LOCAL_PLAYERS)
            self.assign_controllers([create_solution_controller(self.game, placements)])
            self.start()
