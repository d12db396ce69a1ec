"""The inputs that players press during a resume countdown, in which game time is frozen."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.core.game import TimedInput
    from game.core.recorder import GameRecorder

RELEASE_PREFIX = "-"  # "-left" is the release of "left"


class HeldInputBuffer:
    """Tracks which inputs are held down, so that they take effect when the countdown ends."""

    def __init__(self) -> None:
        self.presses: list[TimedInput] = []

    def add_input(self, recorder: GameRecorder, time: int, seat: int, action: str) -> None:
        """Buffer a press or a release. A game with an input queue receives `action` at once instead."""
        if recorder.game.has_input_queue:
            recorder.apply_input(recorder.game.time, seat, action)
            return
        pressed_action = action.lstrip(RELEASE_PREFIX)
        self.presses = [
            (held_time, held_seat, held_action)
            for held_time, held_seat, held_action in self.presses
            if held_seat != seat or held_action != pressed_action
        ]
        if action and RELEASE_PREFIX + action in recorder.setup.cabinet.actions:
            self.presses.append((time, seat, action))

    def clear(self) -> None:
        self.presses = []

    def flush(self, recorder: GameRecorder, end_time: int) -> None:
        """Apply the actions that the game derives from the inputs still held at `end_time`."""
        for seat in range(recorder.setup.mode.seats):
            hold_durations = [
                (action, end_time - time) for time, held_seat, action in self.presses if held_seat == seat
            ]
            for action in recorder.game.side(seat).get_resume_actions(hold_durations):
                recorder.apply_input(end_time, seat, action)
