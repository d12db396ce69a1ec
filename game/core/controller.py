"""Controllers, which supply the inputs of the seats that no local player occupies.

A controller is an iterator. It yields a `(time, seat, action)` tuple to make an input, or, as any
coroutine does, None or a wake time while it computes or waits. Bots, replays and remote peers are
controllers. A seat whose controller is None belongs to a local player.
"""

from __future__ import annotations

from game.core.errors import BadInput

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from game.core.recorder import GameRecorder
    from game.core.scheduler import Coroutine
    from game.core.seat import Controller as Controller
    from game.core.session import Session

    # Runs a `Later` coroutine function with the given arguments, on this thread or in a worker.
    RemoteCall = Callable[..., Coroutine[Any]]


def call_locally(function: Callable[..., Coroutine[Any]], *arguments: object) -> Coroutine[Any]:
    """Return the coroutine `function(*arguments)`. This is the `RemoteCall` that uses no worker."""
    return function(*arguments)


class ControllerFactory:
    """Creates the controllers of each game of a session. This base class seats only local players.

    `preload` starts loading whatever the controllers need, and returns whether it is loaded.
    """

    def __init__(self, preload: Callable[[], bool] = lambda: True) -> None:
        self.preload = preload

    def create_controllers(self, session: Session, recorder: GameRecorder) -> list[Controller | None]:
        """Return one controller, or None for a local player, for each seat of the game in `recorder`."""
        return [None] * recorder.setup.mode.seats


LOCAL_PLAYERS = ControllerFactory()


class BotControllerFactory(ControllerFactory):
    """Seats the game's built-in bot in the last `setup["bot"]` seats. It searches through `remote_call`."""

    def __init__(
        self, remote_call: RemoteCall = call_locally, preload: Callable[[], bool] = lambda: True
    ) -> None:
        super().__init__(preload)
        self.remote_call = remote_call

    def create_controllers(self, session: Session, recorder: GameRecorder) -> list[Controller | None]:
        seat_count = recorder.setup.mode.seats
        first_bot_seat = seat_count - session.requested_setup["bot"]
        return [
            self.create_bot_controller(session, recorder, seat) if seat >= first_bot_seat else None
            for seat in range(seat_count)
        ]

    def create_bot_controller(self, session: Session, recorder: GameRecorder, seat: int) -> Controller:
        """Return the built-in bot's controller for `seat`. Raises `BadInput` if the game has no bot."""
        cabinet = recorder.setup.cabinet
        if not cabinet.pilot:
            raise BadInput(f"{cabinet.title} has no bot.")
        controller: Controller = cabinet.pilot(
            recorder, seat, lambda *request: session.retry_after_resume(lambda: self.remote_call(*request))
        )
        return controller
