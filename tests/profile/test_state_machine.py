"""A stateful property test of two tabs, with real sessions, over one profile.

The model identifies a game by its seed and the time of its first input, never by the profile's own ids.
"""

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from game.catalogue import CABINETS
from game.core.controller import BotControllerFactory
from game.core.daily import format_iso_date, get_daily_epoch_day, get_daily_setup
from game.core.playback import Playback
from game.core.replay import parse_replay
from game.core.scheduler import Scheduler, run_to_completion
from game.core.session import OVER, PAUSED, READY, Session
from game.profile import resume
from game.profile.backup import serialize_backup
from game.profile.profile import SECONDS_PER_DAY, Profile
from game.profile.session_store import ProfileSessionStore
from tests.core.session_harness import SessionHarness
from tools.memory_store import MemoryStore
from tools.simulation import parse_setup, verify_replay

TETRIS = CABINETS[0]
FIRST_DAY = 20_823  # an Ultra, followed by a race that topping out leaves without a record
DAILY = "daily/tetris"
ROUTES = [DAILY, "tetris/marathon", "snake/walls?bot=1", "snake/duel?bot=1", "snake/duel?bot=2"]
TAB_INDEXES = st.integers(0, 1)


def identify_game(text):
    """Return the model's id of the save `text`: its seed and, for a daily game, its first input time."""
    replay = parse_replay(text.partition(" ")[0], CABINETS)
    first_input_time = (
        next(Playback(replay).iterate_inputs())[0] if get_daily_epoch_day(replay.setup) else None
    )
    return replay.setup["seed"], first_input_time


class TabStore(MemoryStore):
    """One page load: it shares `items` with the other tab, and loses `unpersisted_items` on reload."""

    def __init__(self, shared_store):
        super().__init__(quota=shared_store.quota)
        self.shared_store = shared_store
        self.items = shared_store.items

    def create_profile(self):
        return Profile(
            self, CABINETS, lambda: self.shared_store.timestamp, self.shared_store.random.randrange
        )


class Tab(SessionHarness):
    """Makes the calls that the play screen makes. `save_name` is the state of its history entry."""

    def __init__(self, shared_store, route, save_name=""):
        self.time = 1000.0
        self.timer_due_time = None
        self.scheduler = Scheduler(lambda: self.time, self.set_timer)
        self.store = TabStore(shared_store)
        self.profile = self.store.create_profile()
        self.route = route
        self.save_name = save_name
        self.open_game()

    def set_save_name(self, name):
        self.save_name = name

    def open_game(self):
        if self.route == DAILY:
            day = resume.choose_day(self.profile, TETRIS, self.profile.get_epoch_day(), self.save_name)
            route = f"{DAILY}?day={format_iso_date(day)}"
            setup = get_daily_setup(TETRIS, day)
        else:
            setup = parse_setup(self.route)
            route = setup.format_link()
        saved_game = resume.find_saved_game(self.profile, route, setup, self.save_name)
        self.session_store = ProfileSessionStore(self.profile, route, setup)
        self.session = Session(setup, self.scheduler, self.session_store, BotControllerFactory())
        if saved_game:
            run_to_completion(resume.restore_saved_game(self.session, saved_game))
        self.session_store.on_rename = self.set_save_name
        self.save_name = self.session_store.save_name

    @property
    def game_id(self):
        return identify_game(self.session.serialize())


class ArcadeMachine(RuleBasedStateMachine):
    def __init__(self, initial_route):
        super().__init__()
        self.initial_route = initial_route
        self.shared_store = MemoryStore()
        self.shared_store.timestamp = (FIRST_DAY + 1) * SECONDS_PER_DAY - 120
        self.tabs = []
        self.backups = []
        self.start_count = 0
        self.start_days = {}  # by game
        self.bot_game_ids = set()  # in which a bot has had the player's seat
        self.resigned_checksums = set()
        self.finished_game_ids = set()  # whose end reached storage
        self.game_ids_by_checksum = {}
        self.on_time_days = set()
        self.verified_keys = set()
        self.previous_items = {}
        self.previous_progress = {}
        self.discarded_game_ids = set()  # that the last step asked to remove
        self.has_restarted = False  # in the last step

    @property
    def stored_profile(self):
        """The profile that a new tab would see."""
        return TabStore(self.shared_store).create_profile()

    def start_game(self, tab):
        """Give the game that `tab` has just started a first input at a unique time."""
        self.start_count += 1
        if not tab.session.is_spectating:
            tab.run_script(f"{self.start_count - tab.session.requested_setup.mode.start_time} left")
        else:
            self.bot_game_ids.add(tab.game_id)
        self.start_days[tab.game_id] = self.shared_store.timestamp // SECONDS_PER_DAY

    def run_script(self, tab, script):
        """Start or resume the game in `tab`, run `script`, and update the model if the game ends."""
        session = tab.session
        if session.state == OVER:
            return
        is_recorded = not resume.should_reopen(session)
        if session.state == READY:
            session.start()
            self.start_game(tab)
        elif session.state == PAUSED:
            tab.run_script("resume 1600")
        tab.run_script(script)
        self.update_model_result(tab, is_recorded)

    def update_model_result(self, tab, is_recorded):
        if tab.session.state != OVER:
            return
        self.game_ids_by_checksum[tab.session.replay_code[-8:]] = tab.game_id
        if is_recorded:
            self.discarded_game_ids.add(tab.game_id)
            day = get_daily_epoch_day(tab.session.requested_setup)
            if day and self.start_days[tab.game_id] == day:
                self.on_time_days.add((day, self.shared_store.quota is None))
            if self.shared_store.quota is None:
                self.finished_game_ids.add(tab.game_id)

    def pause_tab(self, tab):
        if tab.session.tasks:
            is_recorded = not resume.should_reopen(tab.session)
            tab.session.pause()
            self.update_model_result(tab, is_recorded)

    # Steps

    @initialize(
        is_after_midnight=st.booleans(), has_restarted_game=st.booleans(), is_second_stale=st.booleans()
    )
    def open_tabs(self, is_after_midnight, has_restarted_game, is_second_stale):
        """Start with one paused game in both tabs and a backup, which random steps would seldom reach."""
        self.tabs = [Tab(self.shared_store, self.initial_route)]
        self.play(0, "100", is_paused_after=False)
        if has_restarted_game:
            self.restart(0)
        self.take_over(0)
        self.play(0, "100", is_paused_after=True)
        self.tabs.append(Tab(self.shared_store, self.initial_route, self.tabs[0].save_name))
        if is_second_stale:
            self.play(0, "left drop 50", is_paused_after=True)
        if is_after_midnight:
            self.pass_midnight()
        self.export_backup(0)

    @rule(index=TAB_INDEXES, route=st.sampled_from(ROUTES))
    def replace_tab(self, index, route):
        self.pause_tab(self.tabs[index])
        self.tabs[index] = Tab(self.shared_store, route)

    @rule(
        index=TAB_INDEXES,
        script=st.sampled_from(["100", "left drop 50", "up 150", "right 5100"]),
        is_paused_after=st.booleans(),
    )
    def play(self, index, script, is_paused_after):
        tab = self.tabs[index]
        actions = tab.session.requested_setup.cabinet.actions
        words = [word for word in script.split() if word.isdigit() or word in actions]
        self.run_script(tab, "300" if tab.session.is_spectating else " ".join(words))
        if is_paused_after:
            self.pause_tab(tab)

    @rule(index=TAB_INDEXES)
    def play_to_end(self, index):
        tab = self.tabs[index]
        if not tab.session.is_spectating:
            self.run_script(tab, "drop " * 30 if tab.session.requested_setup.cabinet is TETRIS else "9000")

    @rule(index=TAB_INDEXES)
    def resign(self, index):
        tab = self.tabs[index]
        if tab.session.state == PAUSED and len(tab.session.seats) > 1 and not tab.session.is_spectating:
            is_recorded = not resume.should_reopen(tab.session)
            tab.session.resign(0)
            self.update_model_result(tab, is_recorded)
            self.resigned_checksums.add(tab.session.replay_code[-8:])

    @rule(index=TAB_INDEXES)
    def pause(self, index):
        self.pause_tab(self.tabs[index])

    @rule(index=TAB_INDEXES)
    def reload(self, index):
        tab = self.tabs[index]
        self.pause_tab(tab)
        self.tabs[index] = reloaded = Tab(self.shared_store, tab.route, tab.save_name)
        is_saved = (
            tab.session.state == PAUSED and not tab.session.is_spectating and not tab.store.unpersisted_items
        )
        if is_saved and resume.is_current(tab.session):
            assert (reloaded.game_id, reloaded.game.time) == (tab.game_id, tab.game.time)

    @rule(index=TAB_INDEXES)
    def restart(self, index):
        tab = self.tabs[index]
        is_unfinished = tab.session.state not in (READY, OVER) and not tab.session.is_spectating
        game_id = tab.game_id if is_unfinished and not resume.should_reopen(tab.session) else None
        has_progress = tab.game.time > 0 or tab.session.recorder.log.has_inputs()
        tab.session.restart()
        self.start_game(tab)
        self.has_restarted = True
        if game_id:
            self.discarded_game_ids.add(game_id)
        if game_id and has_progress:
            assert game_id in [
                identify_game(saved_game.text)
                for saved_game in tab.profile.restarted_games.list_newest_first()
            ]

    @rule(index=TAB_INDEXES)
    def undo_restart(self, index):
        tab = self.tabs[index]
        self.pause_tab(tab)
        if restarted_game := tab.session_store.find_restarted_game():
            if not tab.session.recorder.log.has_inputs():
                self.discarded_game_ids.add(tab.game_id)
            tab.save_name = resume.undo_restart(tab.session, restarted_game)
            tab.open_game()
            assert tab.game_id == identify_game(restarted_game.text)

    @rule(index=TAB_INDEXES)
    def take_over(self, index):
        tab = self.tabs[index]
        if tab.session.is_spectating and tab.session.tasks:
            tab.session.take_over()

    @rule(index=TAB_INDEXES)
    def deliver_storage_event(self, index):
        """A step of its own, since a frozen or cached tab gets the event late or never."""
        tab = self.tabs[index]
        if resume.should_reopen(tab.session):
            self.pause_tab(tab)
            tab.open_game()

    @rule(index=TAB_INDEXES)
    def export_backup(self, index):
        self.backups.append(run_to_completion(serialize_backup(self.tabs[index].profile)))

    @rule(index=TAB_INDEXES, backup_index=st.integers(0, 3))
    def import_backup(self, index, backup_index):
        self.tabs[index].store.import_backup(self.backups[backup_index % len(self.backups)])

    @rule()
    def toggle_full_storage(self):
        self.shared_store.quota = self.shared_store.get_size() if self.shared_store.quota is None else None
        for tab in self.tabs:
            tab.store.quota = self.shared_store.quota

    @precondition(lambda self: self.shared_store.timestamp % SECONDS_PER_DAY > SECONDS_PER_DAY // 2)
    @rule()
    def pass_midnight(self):
        self.shared_store.timestamp += 300

    # Invariants

    @invariant()
    def check_no_unrequested_deletion(self):
        profile = self.stored_profile
        progress = {}
        for saved_games in (profile.saved_games, profile.restarted_games):
            for saved_game in saved_games.list_newest_first():
                key = (saved_games.key_prefix, identify_game(saved_game.text))
                progress[key] = max(int(saved_game.time), progress.get(key, int(saved_game.time)))
        for (prefix, game_id), time_ms in self.previous_progress.items():
            if game_id not in self.discarded_game_ids and not (prefix == "ended:" and self.has_restarted):
                times = [progress[key] for key in ((prefix, game_id), ("save:", game_id)) if key in progress]
                assert times
                assert max(times) >= time_ms
        for key in self.previous_items.keys() - self.shared_store.items.keys():
            assert key.startswith(("save:", "ended:", "replay:"))
        for setup, _ in profile.records.list_tables():
            for record in profile.records.get_best(setup):
                if "replay:" + record.name in self.previous_items:
                    assert profile.records.get_replay_code(record)
        self.previous_items = dict(self.shared_store.items)
        self.previous_progress = progress
        self.discarded_game_ids = set()
        self.has_restarted = False

    @invariant()
    def check_each_game_is_recorded_once(self):
        profile = self.stored_profile
        records = [
            record
            for setup, _ in profile.records.list_tables()
            for record in profile.records.get_history(setup)
        ]
        game_ids = [self.game_ids_by_checksum[record.checksum] for record in records]
        assert len(game_ids) == len(set(game_ids))
        for saved_game in (
            profile.saved_games.list_newest_first() + profile.restarted_games.list_newest_first()
        ):
            assert identify_game(saved_game.text) not in self.finished_game_ids

    @invariant()
    def check_no_game_is_won_without_being_played(self):
        for tab in self.tabs:
            if tab.route.startswith("snake/duel"):
                assert tab.session.seats[1].controller
        records = self.stored_profile.records
        for setup, _ in records.list_tables():
            for record in records.get_history(setup):
                assert self.game_ids_by_checksum[record.checksum] not in self.bot_game_ids
                assert record.checksum not in self.resigned_checksums
                if "replay:" + record.name in self.shared_store.items.keys() - self.verified_keys:
                    assert verify_replay(records.get_replay_code(record)).game.score == record.score
                    self.verified_keys.add("replay:" + record.name)

    @invariant()
    def check_day_is_on_time_if_started_on_it(self):
        for day in (FIRST_DAY, FIRST_DAY + 1):
            result = self.stored_profile.daily_results.get(TETRIS, day)
            if (day, True) in self.on_time_days:
                assert result.is_on_time
            elif (day, False) not in self.on_time_days:
                assert not (result and result.is_on_time)


@pytest.mark.parametrize("initial_route", ROUTES)
def test_invariants_hold_in_two_tabs(initial_route):
    # Shrinking a failure takes minutes, so it is off.
    run_settings = settings(
        max_examples=100 if initial_route == DAILY else 30, stateful_step_count=30, phases=[Phase.generate]
    )
    run_state_machine_as_test(lambda: ArcadeMachine(initial_route), settings=run_settings)
