"""A user's bot as a controller in a plain session."""

import random
from functools import partial
from urllib.parse import urlencode

import pytest

from game.core.scheduler import run_to_completion
from game.core.session import OVER, PAUSED
from game.runner.bot_api import import_bot_api
from game.runner.sandbox_server import MAX_OUTPUT_LENGTH
from game.workshop.protocol import SandboxError
from tests.workshop.sandbox_harness import EXAMPLE_CODE, BotSessionHarness, SandboxHarness, corrupt_response
from tools.simulation import verify_replay

RANDOM_MOVES = {"snake": "'up'", "tetris": "random.choice(observation.placements)"}


@pytest.mark.parametrize(
    ("game", "mode", "options"),
    [
        ("snake", "classic", {"size": "8x8"}),
        ("snake", "timed", {"size": "9x9"}),
        ("snake", "duel", {"size": "9x9"}),
        ("tetris", "sprint", {"lines": 20}),
        ("tetris", "classic", {"level": 20}),
        ("tetris", "marathon", {"level": 20}),
        ("tetris", "versus", {"skill": 2}),
    ],
)
def test_session_gives_the_same_replay_as_the_bot_api(game, mode, options):
    code = f"""import random
{EXAMPLE_CODE[game]}
def bot(observation, example_bot=bot):
    return example_bot(observation) if random.random() < 0.9 else {RANDOM_MOVES[game]}"""
    session = BotSessionHarness(f"{game}/{mode}?seed=6&{urlencode(options)}", code, latency_ms=3).play_game()
    random.seed("bot 6")
    namespace = {"__name__": "bot"}
    exec(code, namespace)
    assert session.state == OVER
    assert (
        session.replay_code
        == import_bot_api(game).play(namespace["bot"], mode=mode, seed=6, **options).replay()
    )


def test_each_step_makes_one_decision_and_delivers_its_output():
    code = "def bot(board):\n    print(board.head)\n    return 'right'"
    harness = BotSessionHarness("snake/walls?seed=1", code)
    session = harness.session
    harness.user_bot.step_session(session)
    harness.run_tasks()
    assert (session.state, session.game.step_count, harness.outputs) == (PAUSED, 1, ["(10, 10)\n"])
    assert harness.user_bot.can_step(session, code)
    assert not harness.user_bot.can_step(session, code + "# edited")
    harness.user_bot.step_session(session)
    harness.user_bot.step_session(session)
    harness.run_tasks()
    assert (session.game.step_count, len(harness.outputs)) == (3, 3)
    harness.user_bot.continue_session(session)
    harness.run_tasks()
    assert (
        session.replay_code == import_bot_api("snake").play(lambda _: "right", mode="walls", seed=1).replay()
    )
    assert not harness.user_bot.can_step(session, code)


@pytest.mark.parametrize(
    ("code", "expected_line_number", "expected_message"),
    [
        ("def f(b):\n    return b.hed\ndef bot(b):\n    return f(b)", 2, "Did you mean: 'head'"),
        ("def bot(b):\n    return b.after('north')", 2, "'north' is not one of up"),
        ("def bot(b):\n    if b\n", 2, "SyntaxError: expected ':'"),
        ("\n\nimport nothing", 3, "ModuleNotFoundError"),
        ("def bot(b):\n    return bot(b)", 2, "RecursionError"),
        ("def bot(b):\n    exit()", 2, "SystemExit"),
        (
            "def bot(b):\n    while True:\n        try: print('x')\n        except Exception: 0",
            3,
            "printed more",
        ),
        ("def bot(b):\n    pass", 0, "returned None, not one of"),
        ("", 0, "must define a function named bot"),
    ],
)
def test_error_pauses_the_session_and_names_only_the_users_lines(
    code, expected_line_number, expected_message
):
    harness = BotSessionHarness("snake/walls?seed=1", code)
    session = harness.play_game()
    error = harness.user_bot.error
    assert (session.state, error.line_number, session.game.step_count) == (PAUSED, expected_line_number, 0)
    assert expected_message in error.message
    assert "game/" not in error.message
    assert len("".join(harness.outputs)) <= MAX_OUTPUT_LENGTH


@pytest.mark.parametrize("link", ["snake/duel?seed=3&size=30x30", "tetris/versus?seed=3"])
def test_duel_does_not_wait_for_a_slow_bot_and_stores_nothing(link):
    harness = BotSessionHarness(link, latency_ms=60, local_player_count=1)
    session = harness.play_game(4500)
    assert 2800 < session.game.time <= 3000
    assert harness.user_bot.decision_count > 5
    if "tetris" in link:
        assert verify_replay(harness.run_tasks().replay_code).game.winner == 1
        assert session.game.side(1).line_count > 40
    session.pause()
    assert harness.store.items == {}


def test_corrupt_responses_at_worst_stop_the_bot():
    links = ("snake/walls?size=6x6", "tetris/dig?lines=10", "snake/duel?size=6x6")
    error_count = 0
    for seed in range(400):
        filter_response = partial(corrupt_response, random.Random(seed))
        harness = BotSessionHarness(links[seed % len(links)] + "&seed=1", filter_response=filter_response)
        session = harness.play_game(20_000)
        assert verify_replay(session.serialize(), is_finished=False).game.score == session.game.score
        if harness.user_bot.error:
            error_count += 1
    assert 200 < error_count < 400


@pytest.mark.parametrize(("method", "arguments"), [("get_inputs", ["", 0]), ("continue_test_game", [])])
def test_restarted_sandbox_rejects_a_request_to_continue_a_game(method, arguments):
    with pytest.raises(SandboxError, match="Press Run to try again"):
        run_to_completion(SandboxHarness().client.call_method(method, arguments))
