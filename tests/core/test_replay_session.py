"""Playing, pausing and stepping through a replay."""

import pytest

from game.catalogue import CABINETS
from game.core.replay import parse_replay
from game.core.replay_session import ReplaySession
from tests.core.session_harness import SessionHarness
from tools.fuzzing import STORED_DIRECTORY
from tools.simulation import snapshot_state, verify_replay


@pytest.mark.parametrize("file_name", ["tetris-dig.txt", "snake-duel.txt"])
def test_replay_session_steps_and_plays_to_the_recorded_end(file_name):
    replay = parse_replay((STORED_DIRECTORY / file_name).read_text(), CABINETS)
    tab = SessionHarness(
        "snake/walls", None, lambda _setup, scheduler, _store: ReplaySession(replay, scheduler)
    )
    tab.session.seek(0, True)
    assert tab.run_script("400 pause 0 step_forward 0").session.state == "paused"
    assert 380 < tab.game.time < 600
    assert tab.run_script("toggle_playback 20000").session.state == "over"
    assert snapshot_state(tab.game) == snapshot_state(verify_replay(replay.code).game)
