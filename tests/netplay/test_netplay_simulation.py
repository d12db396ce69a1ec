"""Whole matches on the simulated network."""

import contextlib
import io
from pathlib import Path

import pytest

from tools.micropython import run_micropython
from tools.netplay_checks import count_rewrites, is_consistent
from tools.simulated_network import simulate_match

ROOT = Path(__file__).parents[2]
REPORT_SOURCE = """
from game.netplay.protocol import ProtocolError, parse_message

def report_match(seed):
    for endpoint in simulate_match(seed).endpoints:
        print(endpoint.peer.get_status(), endpoint.replays, endpoint.peer.match.engine.checksums)

for text in ("sync 0x10,0,0,0,0,0,0,0,0 ", "sync 1_0,0,0,0,0,0,0,0,0 ", "bye é", "hello 2", None):
    try:
        parse_message(text)
    except ProtocolError as error:
        print(error.failure)
"""


@pytest.mark.parametrize("seed", range(12))
def test_peers_keep_identical_verified_replays(seed):
    assert is_consistent(simulate_match(seed))


@pytest.mark.parametrize("seed", [2573, 7856, 9694])
def test_reload_at_the_end_of_a_round_keeps_one_replay_of_it(seed):
    assert is_consistent(simulate_match(seed))


def test_rollback_does_not_rewrite_the_local_playfield():
    counts = count_rewrites(0, 300)
    assert counts["rollbacks"] > 100
    assert counts["garbage insertions"] > 0
    assert counts["rewrites"] == 0


def test_rivals_top_out_does_not_rewrite_the_local_playfield():
    counts = count_rewrites(1, 300)
    assert counts["mispredicted top-outs"] > 0
    assert counts["top-outs seen"] > 0
    assert counts["rewrites"] == 0


def test_micropython_gives_the_same_replays_and_checksums():
    parts = [(ROOT / "tools/simulated_network.py").read_text(encoding="utf-8"), REPORT_SOURCE]
    parts += [f"report_match({seed})" for seed in range(4)]
    output = run_micropython("\f".join(parts))
    with contextlib.redirect_stdout(io.StringIO()) as expected:
        exec("\n".join(parts), {})
    assert output == expected.getvalue()
    assert output.count("match_over") == 8
