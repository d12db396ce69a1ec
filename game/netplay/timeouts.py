"""The timeouts that close a match. Times are in milliseconds since the `Peer` was created."""

from __future__ import annotations

from game.netplay import status

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.netplay.match import Match

SILENCE_TIMEOUT_MS = 2000  # only pauses the match
CONNECT_TIMEOUT_MS = 20_000
RECONNECT_TIMEOUT_MS = 5 * 60_000
IDLE_TIMEOUT_MS = 10 * 60_000
INVITE_TIMEOUT_MS = 30 * 60_000


class Timeouts:
    """The times of the events that postpone a timeout of `match`."""

    def __init__(self, match: Match, is_host: bool) -> None:
        self.match = match
        self.is_host = is_host
        self.is_signaling_open = False
        self.signaling_loss_time = 0
        self.last_receive_time = 0
        self.last_progress_time = 0

    def is_remote_silent(self, now: int) -> bool:
        return now - self.last_receive_time >= SILENCE_TIMEOUT_MS

    def get_deadline(self) -> int:
        """Return the time at which the next timeout expires."""
        if self.match.remote:
            return min(
                self.last_receive_time + RECONNECT_TIMEOUT_MS, self.last_progress_time + IDLE_TIMEOUT_MS
            )
        if not self.is_signaling_open:
            return self.signaling_loss_time + CONNECT_TIMEOUT_MS
        return INVITE_TIMEOUT_MS if self.is_host else CONNECT_TIMEOUT_MS

    def get_failure(self) -> str:
        """Return the failure code of the timeout that expires at `get_deadline()`."""
        if self.match.remote:
            is_idle = self.get_deadline() == self.last_progress_time + IDLE_TIMEOUT_MS
            return status.IDLE_TIMEOUT if is_idle else status.RECONNECT_TIMEOUT
        if not self.is_signaling_open:
            return status.SIGNALING_UNREACHABLE
        return status.INVITE_EXPIRED if self.is_host else status.NO_ROUTE
