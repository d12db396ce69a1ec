"""DAS cut delay: a rotation or a new piece suspends auto shift."""

import pytest

from game.tetris.versus import VersusGame
from tests.core.session_harness import SessionHarness
from tests.tetris.boards import create_game, get_piece_column, run_script
from tools.simulation import parse_setup


@pytest.mark.parametrize("action", ["drop", "hold"])
def test_new_piece_waits_for_exactly_the_delay(action):
    game = run_script(create_game(mode="marathon?arr=0&dcd=50", piece="o"), f"+left 200 {action} 49")
    assert get_piece_column(game) >= 3
    assert get_piece_column(run_script(game, "1")) == 0


def test_rotation_suspends_repeats_in_progress():
    game = run_script(create_game(mode="marathon?dcd=100", piece="o"), "+left 170 cw")
    assert [get_piece_column(run_script(game, step)) for step in ("99", "1", "33")] == [2, 1, 0]


def test_delay_neither_shortens_the_das_nor_delays_a_tap():
    game = run_script(create_game(mode="marathon?dcd=50", piece="o"), "cw +left cw")
    assert [get_piece_column(run_script(game, step)) for step in ("0", "166", "1")] == [3, 3, 2]


@pytest.mark.parametrize(
    ("link", "expected"), [("tetris/duel?dcd=10&dcd2=20", [10, 20]), ("tetris/versus?dcd=10", [10, 0])]
)
def test_each_seat_has_its_own_delay(link, expected):
    assert [side.dcd_ms for side in VersusGame(parse_setup(link + "&seed=1")).sides] == expected


def test_setting_is_recorded_in_the_saved_replay():
    tab = SessionHarness("tetris/marathon")
    tab.profile.settings["dcd"] = 40
    tab.run_script("restart 100 drop pause")
    tab.profile.settings["dcd"] = 0
    assert SessionHarness("tetris/marathon", tab.store, should_resume=True).game.dcd_ms == 40


def test_bot_clears_lines_with_a_long_delay():
    tab = SessionHarness("tetris/marathon?bot=1&dcd=500&seed=1").run_script("start 8000")
    assert tab.game.line_count > 0
    assert not tab.game.outcome
