"""Runs a session on a fake clock, with a profile in memory."""

from game.core.controller import BotControllerFactory
from game.core.scheduler import Scheduler
from game.core.session import Session
from game.profile.resume import restore_saved_game
from game.profile.session_store import ProfileSessionStore
from tools.memory_store import MemoryStore
from tools.simulation import parse_setup

TOP_OUT_SCRIPT = " drop" * 30  # enough hard drops to end any game of Tetris


def create_bot_session(setup, scheduler, store):
    return Session(setup, scheduler, store, BotControllerFactory())


class SessionHarness:
    """Simulates one browser tab that has opened `link`. Time passes only in `advance_time`.

    Harnesses with the same key-value `store` are tabs of one browser. The session comes from
    `create_session(setup, scheduler, store)`. With `should_resume`, it continues the newest save of `link`.
    """

    def __init__(self, link, store=None, create_session=create_bot_session, should_resume=False):
        setup = parse_setup(link)
        self.time = 1000.0
        self.timer_due_time = None  # None while the scheduler's timer is off
        self.store = store or MemoryStore()
        self.profile = self.store.create_profile()
        self.scheduler = Scheduler(lambda: self.time, self.set_timer)
        self.session_store = ProfileSessionStore(self.profile, setup.format_link(), setup)
        self.session = create_session(setup, self.scheduler, self.session_store)
        if should_resume:
            saved_game = self.profile.saved_games.list_newest_first(setup.format_link())[0]
            self.scheduler.start(restore_saved_game(self.session, saved_game))
            self.advance_time(0)

    @property
    def game(self):
        return self.session.game

    def set_timer(self, period_ms):
        self.timer_due_time = None if period_ms is None else self.time + period_ms

    def advance_time(self, duration_ms):
        end_time = self.time + duration_ms
        while self.timer_due_time is not None and self.timer_due_time <= end_time:
            self.time = max(self.time, self.timer_due_time)
            self.scheduler.run_due_tasks()
        self.time = end_time

    def tap_action(self, action):
        """Press `action` for seat 0, and release it if it can be held. A stopped game gets nothing."""
        for input_action in (action, "-" + action):
            if input_action in self.session.requested_setup.cabinet.actions and self.session.tasks:
                self.session.apply_input(0, input_action, self.time)

    def run_script(self, script):
        """Run each word of `script`: a delay in milliseconds, a game action, or a method of the session."""
        for word in script.split():
            if word.isdigit():
                self.advance_time(int(word))
            elif word in self.session.requested_setup.cabinet.actions:
                self.tap_action(word)
            else:
                getattr(self.session, word)()
        return self
