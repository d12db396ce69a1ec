"""The sandbox's copy of the game that the page is playing, in which the user's bot makes its decisions."""

from collections.abc import Callable
from typing import NamedTuple

from game.core.api import Agent, BotFunction, highlight_handler
from game.core.input_log import decode_entries
from game.core.recorder import GameRecorder
from game.core.setup import Setup
from game.runner.highlight_canvas import BoardGeometry, HighlightCanvas
from game.workshop.debug_protocol import format_highlights
from game.workshop.protocol import STATUS_OK, WAIT_ACTION, Response


class GameUpdate(NamedTuple):
    """What has happened in the page's game since the bot's previous decision."""

    new_log_entries: str
    game_time_ms: int


class MirroredGame:
    """`create_bot()` loads the user's code. The updates are kept, so that the debugger can replay them."""

    def __init__(
        self, setup: Setup, seat: int, agent_type: type[Agent], create_bot: Callable[[], BotFunction]
    ) -> None:
        self.setup = setup
        self.seat = seat
        self.agent_type = agent_type
        self.create_bot = create_bot
        self.updates: list[GameUpdate] = []  # by decision index
        self.agent = agent_type(GameRecorder(setup), seat)
        self.bot: BotFunction | None = None
        view = setup.cabinet.view(self.agent.game)
        self.geometry = BoardGeometry(view.columns, view.rows, agent_type.has_bottom_origin)

    def restart(self) -> None:
        """Return to the start of the game, and discard the bot with its state."""
        self.updates = []
        self.agent = self.agent_type(GameRecorder(self.setup), self.seat)
        self.bot = None

    def load_bot(self) -> BotFunction:
        if self.bot is None:
            self.bot = self.create_bot()
        return self.bot

    def format_opening_inputs(self) -> list[str]:
        """Return the inputs that precede the first decision, such as waiting for a countdown."""
        return [] if self.agent.needs_choice() else self.format_inputs()

    def apply_update(self, update: GameUpdate) -> None:
        self.updates.append(update)
        recorder = self.agent.recorder
        log = recorder.log
        for time_ms, seat, action, *_ in decode_entries(
            update.new_log_entries.encode(), log.codes, 0, log.last_entry_time
        ):
            recorder.apply_input(time_ms, seat, action)
        recorder.game.advance(update.game_time_ms)

    def make_decision(self, canvas: HighlightCanvas) -> Response:
        """Call the bot, which draws on `canvas`, and respond with its inputs. Raise if it fails."""
        bot = self.load_bot()
        agent = self.agent
        agent.choice = None
        if agent.needs_choice():
            token = highlight_handler.set(canvas.draw_cells)
            try:
                agent.request_choice(bot)
            finally:
                highlight_handler.reset(token)
        if agent.failure:
            raise agent.failure
        payload = format_highlights(canvas.list_highlights(canvas.pixels)) if canvas.pixels else ""
        return Response(STATUS_OK, self.format_inputs(), payload=payload)

    def format_inputs(self) -> list[str]:
        """Return the delay and action of each input for the agent's choice, tried on a copy of the game."""
        game_time_ms = self.agent.recorder.game.time
        game_copy = self.agent.game.copy()
        values = []
        for time_ms, seat, action in self.agent.generate_inputs(game_copy, self.agent.choice):
            values += [str(time_ms - game_time_ms), action or WAIT_ACTION]
            game_copy.apply_input(time_ms, seat, action)
        return values
