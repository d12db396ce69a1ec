"""Unlimited undo and redo for a Tetris session, and the text in which that history is saved.

Each lock, hold and edit adds a step. An edit also starts a new input log, from a setup that contains the
edited position, so the steps form runs that share one log.
"""

from __future__ import annotations

from game.core.controller import LOCAL_PLAYERS
from game.core.errors import BadInput
from game.core.game import shallow_copy
from game.core.input_log import decode_entries
from game.core.playback import Playback
from game.core.recorder import GameRecorder
from game.core.replay import format_replay, parse_replay
from game.core.session import PAUSED
from game.core.setup import parse_link
from game.tetris.rules import TetrisGame

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from game.core.input_log import InputLog
    from game.core.scheduler import Coroutine
    from game.core.session import Session
    from game.core.setup import Setup

HEADER_FIELD_COUNT = 2  # of a saved history: the current game's replay code, and the current step's index
FIELDS_PER_LOG = 3  # a replay code, a base setup's link, and the steps' `OFFSET:TIME` pairs


class UndoStep:
    """A snapshot of `recorder`. `base_setup` is what a restart from this step opens.

    It stores only the log bytes since `previous_step`, so its size doesn't grow with the log.
    """

    def __init__(self, recorder: GameRecorder, previous_step: UndoStep | None, base_setup: Setup) -> None:
        assert isinstance(recorder.game, TetrisGame)
        self.game = recorder.game.copy()
        self.setup = recorder.setup
        self.base_setup = base_setup
        self.log = recorder.log
        self.last_entry_time = recorder.log.last_entry_time
        self.log_start: int = previous_step.log_end if previous_step and previous_step.log is self.log else 0
        self.log_end: int = len(self.log.encoded)
        self.log_bytes = bytes(self.log.encoded[self.log_start :])

    def restore_recorder(self) -> GameRecorder:
        """Reset the shared log to this step, and return a recorder for a copy of the game.

        The log must already be valid up to `log_start`, so a redo can advance only one step at a time.
        """
        self.log.encoded[self.log_start :] = self.log_bytes
        self.log.last_entry_time = self.last_entry_time
        return GameRecorder(self.setup, self.game.copy(), self.log)


def replay_into_log(playback: Playback, log: InputLog, time: int, end_offset: int) -> Coroutine[None]:
    """Advance `playback` to `time` and the log offset `end_offset`, and append its inputs to `log`.

    The inputs are re-encoded, because a log's encoding depends on the action count when it was written.
    """
    inputs = decode_entries(
        playback.replay.log, playback.replay.codes, playback.log_offset, playback.last_entry_time
    )
    yield from playback.advance_to(time, end_offset)
    for input_time, seat, action, offset in inputs:
        if offset > playback.log_offset:
            break
        if action:
            log.append(input_time, seat, action)


class UndoHistory:
    """The steps of `session`, which it rolls back and forward.

    `on_step_change` is called just before a step is added or loaded.
    """

    def __init__(self, session: Session, on_step_change: Callable[[], object]) -> None:
        self.session = session
        self.on_step_change = on_step_change
        self.steps = [UndoStep(session.recorder, None, session.requested_setup)]
        self.index = 0
        self.checkpoint_generation = 0

    @property
    def current_step(self) -> UndoStep:
        return self.steps[self.index]

    @property
    def previous_step(self) -> UndoStep:
        """The step before the current one, or the first step if that is current."""
        return self.steps[max(self.index - 1, 0)]

    def push_step(self, recorder: GameRecorder, base_setup: Setup, amend: bool = False) -> None:
        """Add a step for `recorder`, and discard undone steps. With `amend`, it replaces the current step."""
        self.on_step_change()
        step = UndoStep(recorder, None if amend else self.current_step, base_setup)
        if not amend:
            self.index += 1
        self.steps[self.index :] = [step]

    def record_move(self, game: TetrisGame) -> None:
        """Add a step if `game`, the session's game, has locked or held a piece since the current step."""
        step = self.steps[self.index]
        if game.piece_count != step.game.piece_count or game.can_hold != step.game.can_hold:
            self.push_step(self.session.recorder, step.base_setup)

    def detach_log(self, base_setup: Setup) -> None:
        """Give the current step `base_setup` and its own copy of the log, since a log is saved with one."""
        recorder = self.session.recorder
        recorder.log = shallow_copy(recorder.log)
        recorder.log.encoded = bytearray(recorder.log.encoded)
        self.push_step(recorder, base_setup, amend=True)

    def replace_base_setup(self, base_setup: Setup) -> None:
        """Set `base_setup` on every step that shares the current step's base setup."""
        replaced_setup = self.current_step.base_setup
        for step in self.steps:
            if step.base_setup is replaced_setup:
                step.base_setup = base_setup

    def load_recorder(self, recorder: GameRecorder) -> None:
        """Give the session the game of `recorder`, with the player in control and no key held."""
        self.session.load_game(recorder, LOCAL_PLAYERS)
        self.session.release_inputs()

    def load_step(self, index: int) -> None:
        """Resume play from step `index`, which must be at most one past the current step."""
        self.on_step_change()
        self.index = index
        self.load_recorder(self.current_step.restore_recorder())
        self.session.start()

    def reload_step(self) -> None:
        """Resume play from the current step, which discards the active piece's moves."""
        self.load_step(self.index)

    def undo(self) -> None:
        self.load_step(max(self.index - 1, 0))

    def redo(self) -> None:
        if self.index + 1 < len(self.steps):
            self.load_step(self.index + 1)

    def reset(self) -> None:
        """Resume play from the first step, and discard all others."""
        self.steps = self.steps[:1]
        self.load_step(0)

    # Checkpoints

    def create_checkpoint(self, on_restore: Callable[[], object] = lambda: None) -> Callable[[], None]:
        """Return a function that calls `on_restore` and reverts the game and the history to this moment.

        That function does nothing after `invalidate_checkpoints`, or if a controller is playing now.
        """
        generation = self.checkpoint_generation
        is_spectating = self.session.is_spectating
        steps = self.steps[:]
        index = self.index
        snapshot = UndoStep(self.session.recorder, self.current_step, self.current_step.base_setup)

        def restore_checkpoint() -> None:
            if is_spectating or self.checkpoint_generation != generation:
                return
            self.steps = steps
            self.index = index
            on_restore()
            self.load_recorder(snapshot.restore_recorder())
            self.session.start()

        return restore_checkpoint

    def invalidate_checkpoints(self) -> None:
        self.checkpoint_generation += 1

    # Persistence

    def serialize(self) -> str:
        """Return space-separated fields: the header, then FIELDS_PER_LOG for each input log."""
        fields = [format_replay(self.session.recorder), str(self.index)]
        boundaries = [index for index, step in enumerate(self.steps) if not step.log_start]
        for start, end in zip(boundaries, boundaries[1:] + [len(self.steps)]):
            steps = self.steps[start:end]
            last_step = steps[-1]
            log = shallow_copy(last_step.log)
            log.encoded = bytearray(b"".join([step.log_bytes for step in steps]))
            fields.append(format_replay(GameRecorder(last_step.setup, last_step.game, log)))
            fields.append(last_step.base_setup.format_link())
            fields.append(",".join([f"{step.log_end}:{step.game.time}" for step in steps]))
        return " ".join(fields)

    def restore(self, text: str) -> Coroutine[None]:
        """Load `text`, a result of `serialize`, and leave the session paused. Raises BadInput."""
        fields = text.split(" ")
        cabinets = [self.session.requested_setup.cabinet]
        steps: list[UndoStep] = []
        try:
            for start in range(HEADER_FIELD_COUNT, len(fields), FIELDS_PER_LOG):
                replay_code, link, step_markers = fields[start : start + FIELDS_PER_LOG]
                playback = Playback(parse_replay(replay_code, cabinets))
                base_setup = parse_link(link, cabinets)
                recorder = GameRecorder(playback.replay.setup, playback.game)
                for marker in step_markers.split(","):
                    end_offset, time = [int(number) for number in marker.split(":")]
                    yield from replay_into_log(playback, recorder.log, time, end_offset)
                    steps.append(UndoStep(recorder, steps[-1] if steps else None, base_setup))
            current_step = steps[int(fields[1])]
        except (ValueError, IndexError):
            raise BadInput("The saved game is damaged.")
        recorder = yield from Playback(parse_replay(fields[0], cabinets)).resume_recording()
        current_step.log.encoded = recorder.log.encoded
        current_step.log.last_entry_time = recorder.log.last_entry_time
        self.steps = steps
        self.index = steps.index(current_step)
        self.load_recorder(GameRecorder(recorder.setup, recorder.game, current_step.log))
        self.session.state = PAUSED
        self.session.process_game_state()
