"""Encoding and decoding of the input log."""

import pytest

from game.core.cabinet import MAX_ACTION_COUNT
from game.core.input_log import HEADER_LENGTH, InputLog, decode_entries
from tools.simulation import start_game


def test_log_round_trips_the_maximum_action_count_and_rejects_an_unknown_action(monkeypatch):
    setup = start_game("snake/duel").setup
    actions = [f"action {index}" for index in range(MAX_ACTION_COUNT)]
    monkeypatch.setattr(setup.cabinet, "actions", actions)
    log = InputLog(setup)
    inputs = [(index**2, index % 2, action) for index, action in enumerate(actions)]
    for time, seat, action in inputs:
        log.append(time, seat, action)
    entries = decode_entries(log.encoded, log.codes, HEADER_LENGTH, setup.mode.start_time)
    assert [(time, seat, action) for time, seat, action, _ in entries if action] == inputs
    with pytest.raises(KeyError):
        log.append(9000, 0, "action 63")
