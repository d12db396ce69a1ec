"""Choosing the saved game to resume, and undoing a restart."""

from game.core.scheduler import run_to_completion
from game.profile import resume
from game.profile.saved_games import SavedGame
from tests.core.session_harness import TOP_OUT_SCRIPT, SessionHarness, create_bot_session

MARATHON = "tetris/marathon"


def find_saved_text(tab, save_name="", is_editable=False):
    setup = tab.session.requested_setup
    saved_game = resume.find_saved_game(tab.profile, setup.format_link(), setup, save_name, is_editable)
    return saved_game.text if saved_game else None


def test_history_entry_selects_its_own_saved_game():
    first_tab = SessionHarness(MARATHON).run_script("start drop pause")
    second_tab = SessionHarness(MARATHON, first_tab.store).run_script("start drop drop pause")
    for tab in (first_tab, second_tab):
        assert find_saved_text(first_tab, tab.session_store.save_name) == tab.session.serialize()


def test_saved_game_of_another_route_is_used_only_if_editable():
    marathon_tab = SessionHarness(MARATHON).run_script("start drop pause")
    classic_tab = SessionHarness("tetris/classic", marathon_tab.store)
    save_name = marathon_tab.session_store.save_name
    assert find_saved_text(classic_tab, save_name) is None
    assert find_saved_text(classic_tab, save_name, is_editable=True) == marathon_tab.session.serialize()


def test_spectated_link_resumes_a_taken_over_game_only_by_name():
    tab = SessionHarness("tetris/marathon?bot=1").run_script("start 500 take_over drop pause")
    assert find_saved_text(tab) is None
    assert find_saved_text(tab, tab.session_store.save_name) == tab.session.serialize()


def test_invalid_saved_game_is_reported_and_a_new_game_opens():
    tab = SessionHarness(MARATHON).run_script("start drop pause")
    corrupt_game = SavedGame(tab.session_store.save_name, 0, tab.session.serialize()[:-1] + "x")
    messages = []
    session = run_to_completion(
        resume.load_session(
            tab.profile,
            MARATHON,
            tab.session.requested_setup,
            corrupt_game,
            lambda setup, store: create_bot_session(setup, tab.scheduler, store),
            messages.append,
        )
    )
    assert session.state == "ready"
    assert session.store.save_name != corrupt_game.name
    assert len(messages) == 1
    assert "can’t be resumed" in messages[0]


def test_session_is_stale_once_another_tab_continues_its_game():
    tab = SessionHarness(MARATHON).run_script("start drop pause")
    assert (resume.is_current(tab.session), resume.should_reopen(tab.session)) == (True, False)
    other_tab = SessionHarness(MARATHON, tab.store, should_resume=True).run_script("resume drop pause")
    assert (resume.is_current(tab.session), resume.should_reopen(tab.session)) == (False, True)
    other_tab.run_script("resume" + TOP_OUT_SCRIPT)
    assert (resume.is_current(tab.session), resume.should_reopen(tab.session)) == (False, True)


def test_undo_restart_restores_the_restarted_game():
    tab = SessionHarness(MARATHON).run_script("start drop 100")
    expected_score = tab.game.score
    tab.run_script("restart 100")
    save_name = resume.undo_restart(tab.session, resume.find_undoable_restart(tab.session))
    assert [saved_game.name for saved_game in tab.profile.saved_games.list_newest_first()] == [save_name]
    assert SessionHarness(MARATHON, tab.store, should_resume=True).game.score == expected_score > 0
    assert not resume.is_current(tab.session)


def test_undo_key_expires_during_play_but_not_in_a_pause():
    tab = SessionHarness("snake/peaceful").run_script("start 1000 restart 9000")
    assert resume.find_undoable_restart(tab.session, is_key_press=True)
    tab.advance_time(2000)
    assert not resume.find_undoable_restart(tab.session, is_key_press=True)
    assert resume.find_undoable_restart(tab.session)
    assert resume.find_undoable_restart(tab.run_script("pause").session, is_key_press=True)
