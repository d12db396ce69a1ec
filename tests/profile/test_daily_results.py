"""The best result of each day, and the streak."""

from game.catalogue import CABINETS
from game.core.daily import get_daily_setup
from tests.core.session_harness import TOP_OUT_SCRIPT, SessionHarness
from tools.memory_store import MemoryStore
from tools.simulation import verify_replay

TETRIS = CABINETS[0]
TODAY = 20_826  # Friday 8 January 2027, a Sprint
ULTRA_DAY = TODAY - 3


def play_daily_game(store, epoch_day, played_day, script=""):
    """On `played_day`, run `script` in the daily game of `epoch_day`, top out, and return the game."""
    store.timestamp = played_day * 86_400 + 3600
    tab = SessionHarness(get_daily_setup(TETRIS, epoch_day).format_link(), store)
    return tab.run_script(f"start 1600 {script}" + TOP_OUT_SCRIPT).game


def test_best_daily_result_and_replay_round_trip_through_a_backup():
    source = MemoryStore()
    target = MemoryStore()
    scripts = ("", "left left left drop", "")
    scores = [play_daily_game(source, ULTRA_DAY, ULTRA_DAY, script).score for script in scripts]
    target.import_backup(source.export_backup())
    for store in (source, target):
        daily_results = store.create_profile().daily_results
        best = daily_results.get(TETRIS, ULTRA_DAY).best
        replay_score = verify_replay(daily_results.get_replay_code(best)).game.score
        assert best.score == replay_score == scores[1] > scores[0]


def test_streak_counts_only_games_played_on_their_own_day():
    store = MemoryStore()
    for day_offset, played_offset in ((-4, -4), (-3, -1), (-2, -2), (-1, -1)):
        play_daily_game(store, TODAY + day_offset, TODAY + played_offset)
    daily_results = store.create_profile().daily_results
    assert [daily_results.get_streak(TETRIS, TODAY + offset) for offset in (-1, 0, 1)] == [2, 2, 0]
