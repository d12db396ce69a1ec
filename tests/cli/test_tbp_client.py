"""OutsideBot against stub TBP bots, both correct and faulty."""

import json
import os
import shlex
import subprocess
import sys
import time
from pathlib import Path

import pytest

from game.cli.tbp import client
from game.cli.tbp.client import OutsideBot
from game.core.api import BotError
from game.tetris.bots.position import Position, serialize_placement

PROJECT_ROOT = Path(__file__).parents[2]
OPENING_POSITION = {"board": 0, "queue": "oiotsz"}
WAIT_TIMEOUT_SECONDS = 10
STUB_BOT_TEMPLATE = """
import json, os, subprocess, sys, time

def send_message(message_type, **fields):
    print(json.dumps({{"type": message_type}} | fields), flush=True)

def suggest_moves(moves, **fields):
    send_message("suggestion", moves=moves, **fields)

def create_move(x, y):
    return {{"location": {{"type": "O", "orientation": "north", "x": x, "y": y}}, "spin": "none"}}

sleep_command = [sys.executable, "-S", "-c", "import time; time.sleep(60)"]
child_pids = [
    subprocess.Popen(sleep_command, start_new_session=is_detached).pid
    for is_detached in (False, sys.platform == "linux")
]
with open("pids", "w") as file:
    print(os.getpid(), *child_pids, file=file)
send_message("info", name="Stub")
suggest_count = 0
for line in sys.stdin:
    with open("received", "a") as file:
        file.write(line)
    message_type = json.loads(line)["type"]
    if message_type == "rules":
        {rules_handler}
    if message_type == "suggest":
        suggest_count += 1
        {suggest_handler}
    if message_type == "quit":
        break
"""
requires_posix = pytest.mark.skipif(os.name != "posix", reason="detects processes with signal 0")


@pytest.fixture(autouse=True)
def use_temporary_directory_and_short_stall_timeout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(client, "STALL_TIMEOUT_SECONDS", 0.2)


def write_stub_bot(suggest_handler, rules_handler="send_message('ready')"):
    """Write a bot that starts two child processes and runs the given statements; return its command."""
    source = STUB_BOT_TEMPLATE.format(suggest_handler=suggest_handler, rules_handler=rules_handler)
    Path("stub bot.py").write_text(source)
    return shlex.join([sys.executable, "-S", "stub bot.py"])


def read_received_messages():
    return [json.loads(line) for line in Path("received").read_text().splitlines()]


def is_process_running(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    return True


def get_running_pids():
    """Return the IDs of the stub bot and its children that are still running."""
    return [pid for pid in map(int, Path("pids").read_text().split()) if is_process_running(pid)]


def wait_until(condition):
    deadline = time.monotonic() + WAIT_TIMEOUT_SECONDS
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@requires_posix
def test_choose_returns_first_legal_move_and_close_ends_all_processes():
    command = write_stub_bot(
        "send_message('unknown'); suggest_moves([7, create_move(0, 5), create_move(8, 0), create_move(0, 0)])"
    )
    with OutsideBot(command) as bot:
        assert bot.name == "Stub"
        assert serialize_placement(bot.choose(OPENING_POSITION)) == ["o", 0, 8, 39, ""]
        assert len(get_running_pids()) >= 2
    assert get_running_pids() == []
    with pytest.raises(BotError, match="has been stopped"):
        bot.choose(OPENING_POSITION)


def test_choose_restarts_bot_only_after_unexpected_board_change():
    position = Position(0, "oooooo")
    with OutsideBot(write_stub_bot("suggest_moves([create_move(2 * suggest_count, 0)])"), seconds=0) as bot:
        for added_blocks in (0, 1, 0):
            position.apply_placement(bot.choose(position.serialize(), bag="lj"))
            position.queue += "t"
            position.board |= added_blocks
    messages = read_received_messages()
    message_types = " ".join(message["type"] for message in messages)
    assert message_types == "rules start suggest play new_piece suggest stop start suggest quit"
    assert messages[1]["randomizer"] == {"type": "seven_bag", "bag_state": ["L", "J"]}
    assert messages[7]["board"][0] == ["G", None, "G", "G", "G", "G", None, None, None, None]


def test_choose_polls_until_bot_has_a_move_and_enough_nodes():
    command = write_stub_bot(
        "moves = [create_move(suggest_count, 0)] if suggest_count > 1 else []; "
        "suggest_moves(moves, move_info={'nodes': 100 * suggest_count})"
    )
    for node_count, expected_x in ((0, 2), (500, 5)):
        with OutsideBot(command, seconds=0, nodes=node_count) as bot:
            assert bot.choose(OPENING_POSITION).x == expected_x


@requires_posix
@pytest.mark.parametrize(
    ("handlers", "expected_error"),
    [
        (["time.sleep(60)"], "message: it timed out after 0.3 s"),
        (["while True: send_message('unknown')"], "timed out"),
        (["os._exit(3)"], "ended with exit code 3 before it sent its suggestion"),
        (["print('hello', flush=True)"], "'hello' is not a JSON object"),
        (["while True: print(end='x' * 9999)"], "bytes at most"),
        (["send_message('suggestion')"], "no list of moves"),
        (["suggest_moves([])"], "proposed no move"),
        (["suggest_moves([create_move(4, 9)])"], "impossible move: .*'x': 4, 'y': 9"),
        (["suggest_moves([create_move(4, 0) | {'spin': 'full'}])"], "impossible move"),
        (
            ["pass", "send_message('error', reason='unsupported_rules')"],
            "sent an error: “unsupported_rules”",
        ),
    ],
)
def test_faulty_bot_raises_bot_error_and_leaves_no_process(handlers, expected_error):
    bot = OutsideBot(write_stub_bot(*handlers), seconds=0)
    if "timed out" in expected_error:
        bot.process.timeout_seconds = 0.3  # set after startup, which can take longer under load
    with pytest.raises(BotError, match=expected_error):
        bot.choose(OPENING_POSITION)
    assert get_running_pids() == []


@pytest.mark.parametrize("command", ["", "./no-such-bot --fast", "'unclosed"])
def test_invalid_command_raises_bot_error(command):
    with pytest.raises(BotError, match="no program|Can't read"):
        OutsideBot(command)


@requires_posix
def test_supervisor_ends_all_processes_when_parent_is_killed():
    command = write_stub_bot("os.mkdir('blocked'); time.sleep(60)")
    script = f"from game.cli.tbp.client import OutsideBot; OutsideBot({command!r}).choose({OPENING_POSITION})"
    environment = os.environ | {"PYTHONPATH": str(PROJECT_ROOT)}
    with subprocess.Popen([sys.executable, "-c", script], env=environment) as parent:
        wait_until(Path("blocked").exists)
        assert get_running_pids()
        parent.kill()
    wait_until(lambda: not get_running_pids())


def test_client_plays_four_pieces_with_the_tbp_command(monkeypatch):
    monkeypatch.chdir(PROJECT_ROOT)
    position = Position(0, "ioljszt")
    with OutsideBot([sys.executable, "-m", "game", "tbp"], seconds=0) as bot:
        for piece_type in "tiol":
            position.apply_placement(bot.choose(position.serialize(), half_turns=False))
            position.queue += piece_type
    assert position.board.bit_count() % 10 == 6
