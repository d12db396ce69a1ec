"""A seat of a session, and the type of the controller that may occupy it."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from game.core.game import TimedInput
    from game.core.scheduler import Task

    Controller = Iterator[TimedInput | float | None]


class Seat:
    """One seat of a session, with the state of its `controller`, which is None for a local player."""

    def __init__(self, controller: Controller | None) -> None:
        self.controller = controller
        self.pending_input: TimedInput | None = None  # yielded by the controller, but not yet due
        self.task: Task | None = None  # iterates the controller while the session runs
