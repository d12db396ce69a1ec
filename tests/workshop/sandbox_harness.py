"""Runs the sandbox's server in this process, with a simulated clock."""

from pathlib import Path

from game.core.scheduler import FOREVER, Scheduler
from game.runner.sandbox_server import SandboxServer
from game.workshop.bot_session import create_bot_session
from game.workshop.sandbox_client import SandboxClient
from game.workshop.sandbox_controller import SandboxControllerFactory
from tools.memory_store import MemoryStore
from tools.simulation import parse_setup

EXAMPLES_DIRECTORY = Path(__file__).parents[2] / "docs/examples"
EXAMPLE_CODE = {
    game: (EXAMPLES_DIRECTORY / f"{game}_bot.py").read_text("utf-8") for game in ("snake", "tetris")
}
CORRUPT_TOKENS = [
    *["ok", "error", "running", ".", "up", "drop", "-left", "finish", "0", "1", "150"],
    *["-5", "5001", "9" * 30, "0x10", "٣", "1e3", "", "\f", "\n", "é🐍", "<b>", "0 up " * 600],
]
CORRUPTION_PROBABILITY = 0.3


def corrupt_response(generator, response):
    """Return `response`, sometimes with a few tokens replaced at random."""
    tokens = response.replace("\f", " \f ").split(" ")
    if generator.random() < CORRUPTION_PROBABILITY:
        for _ in range(generator.randrange(3)):
            index = generator.randrange(len(tokens) + 1)
            replacement = generator.choices(CORRUPT_TOKENS, k=generator.randrange(3))
            tokens[index : index + generator.randrange(3)] = replacement
    return " ".join(tokens).replace(" \f ", "\f")


class SandboxHarness:
    """Each request takes `latency_ms`, and its response passes through `filter_response`."""

    def __init__(self, filter_response=str, latency_ms=0):
        self.filter_response = filter_response
        self.latency_ms = latency_ms
        self.time_ms = 0
        self.server = SandboxServer()
        self.client = SandboxClient(self.send_request)

    def send_request(self, request):
        if self.latency_ms:
            yield self.time_ms + self.latency_ms
        return self.filter_response(self.server.handle_request(request))


class BotSessionHarness(SandboxHarness):
    """A session of `link` in which `code`, by default the documented example, plays from the sandbox."""

    factory_type = SandboxControllerFactory

    def __init__(self, link, code=None, local_player_count=0, **sandbox_options):
        super().__init__(**sandbox_options)
        setup = parse_setup(link)
        setup = setup.replace_values(bot=setup.mode.seats - local_player_count)
        code = EXAMPLE_CODE[setup.cabinet.name] if code is None else code
        self.outputs = []
        self.store = MemoryStore()
        self.scheduler = Scheduler(self.read_clock, lambda period_ms: None)
        self.user_bot = self.factory_type(self.client, code, self.outputs.append)
        self.session = create_bot_session(self.store.create_profile(), setup, self.scheduler, self.user_bot)

    def read_clock(self):
        self.time_ms += 0.01
        return self.time_ms

    def run_tasks(self, duration_ms=FOREVER / 2):
        """Run the scheduler for `duration_ms` or until it is idle, and return the session."""
        end_time_ms = self.time_ms + duration_ms
        while self.scheduler.tasks:
            wake_time_ms = min(task.wake_time for task in self.scheduler.tasks)
            if wake_time_ms >= end_time_ms:
                break
            self.time_ms = max(self.time_ms, wake_time_ms)
            self.scheduler.run_due_tasks()
        return self.session

    def play_game(self, duration_ms=FOREVER / 2):
        self.session.start()
        return self.run_tasks(duration_ms)
