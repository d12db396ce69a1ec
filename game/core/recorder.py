"""Recording of a game's inputs."""

from __future__ import annotations

from game.core.input_log import InputLog

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.core.game import Game
    from game.core.setup import Setup


class GameRecorder:
    """A game and the input log that reproduces it. Without `game` and `log`, it starts a new game."""

    def __init__(self, setup: Setup, game: Game | None = None, log: InputLog | None = None) -> None:
        self.setup = setup
        self.game: Game = game or setup.mode.start(setup)
        self.log = log or InputLog(setup)

    def apply_input(self, time: int, seat: int, action: str) -> None:
        """Advance the game to `time`, then log and apply `action` unless it is ""."""
        self.game.apply_input(time, seat, action, self.log)

    def release_inputs(self, seat: int) -> None:
        """Release every input that `seat` holds down."""
        for action in self.game.releases(seat):
            self.apply_input(self.game.time, seat, action)
