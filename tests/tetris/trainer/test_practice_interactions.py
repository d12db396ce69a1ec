"""Tests of practice features in combination: drills, plans, edits, the hold, pauses and saved sessions."""

import json
import random
from pathlib import Path

import pytest

from game.core.replay import format_replay
from game.core.scheduler import run_to_completion
from game.tetris.trainer.fumen import FumenPage, format_pages, parse_fumen
from game.tetris.trainer.fumen_drill import FOLLOW_WITH_TARGETS
from game.tetris.trainer.key_sequences import find_route
from tests.core.session_harness import SessionHarness
from tests.tetris.boards import render_rows
from tests.tetris.trainer.fumen_oracle import format_cells
from tests.tetris.trainer.harness import (
    OPENER_FUMEN,
    PERFECT_CLEAR_FUMEN,
    create_practice_session,
    encode_diagram,
    get_hold_and_queue,
    get_visible_queue,
    play_target,
    start_practice,
)
from tools.simulation import snapshot_state, start_game, verify_replay

QUIZ_FUMEN = "v115@zgA8GeC8GeE8EeD8DeG8AeF8JeSLYZAFLDmClcJSAV?DEHBEooRBMoAVBa3jPC0AAAAvhEUiBzgBflBGnBlqB"
SAVED_SESSIONS = json.loads((Path(__file__).parents[2] / "stored/practice-sessions.json").read_text())


def encode_diagrams(*diagrams):
    return format_pages([FumenPage(parse_fumen(encode_diagram(diagram))[0].rows) for diagram in diagrams])


def play_targets(harness, piece_count):
    expected = harness.game.piece_count + piece_count
    for _ in range(piece_count):
        assert not any("complete" in line for line in harness.session.get_messages())
        play_target(harness)
    assert harness.game.piece_count == expected
    return harness


def restore_session(link, text):
    harness = SessionHarness(link, None, create_practice_session)
    run_to_completion(harness.session.restore(text))
    return harness


def reload_session(harness):
    return restore_session(harness.session.requested_setup.format_link(), harness.session.serialize())


def test_perfect_clear_plan_is_playable_during_drill():
    harness = play_targets(
        start_practice(QUIZ_FUMEN, "follow=1").run_script("toggle_perfect_clear_search 0"), 6
    )
    assert harness.game.last_clear.is_perfect_clear
    restored = reload_session(harness)
    assert snapshot_state(restored.game) == snapshot_state(harness.game)
    assert not restored.session.base_setup["follow"]
    assert restored.run_script("undo " * 12).session.base_setup["follow"] == FOLLOW_WITH_TARGETS
    assert snapshot_state(restored.run_script("redo " * 12).game) == snapshot_state(harness.game)


@pytest.mark.parametrize("command", ["toggle_perfect_clear_search", "request_hint"])
def test_follow_discards_earlier_plan(command):
    harness = start_practice(QUIZ_FUMEN).run_script(command + " 0")
    harness.session.set_follow_mode(FOLLOW_WITH_TARGETS)
    assert play_targets(harness, 6).session.get_messages() == ["Setup complete!"]


@pytest.mark.parametrize(
    ("second_page", "piece_count", "expected"),
    [
        ("ll........ ll........", 2, None),  # not an L, so the page is skipped
        ("........oo iiii....oo", 4, ["........##", "####....##"]),
        ("oo........ ooiiiiiiii", 3, ["..........", "##........"]),
        ("##......oo ######..oo", 3, ["##......##", "######..##"]),
    ],
)
def test_follow_continues_over_colored_pages(second_page, piece_count, expected):
    harness = start_practice(encode_diagrams("oo........ ooiiii....", second_page), "follow=1")
    assert harness.session.get_messages()[0] == f"Piece 1 of {piece_count}."
    assert play_targets(harness, piece_count).session.get_messages() == ["Setup complete!"]
    assert render_rows(harness.game, 2) == (expected or ["##........", "######...."])


def test_colored_pages_are_assembled_on_demand_and_turn_back_one_at_a_time():
    harness = start_practice(encode_diagrams(*["iiii......", "......iiii"] * 100), "follow=1")
    assert len(harness.session.drill.get_sequence(harness.session.base_setup).pages) < 10
    play_targets(harness, 20).session.turn_page(-1)
    assert harness.session.current_page.number == 20


@pytest.mark.parametrize("options", ["page=3", "page=3&follow=1"])
@pytest.mark.parametrize("script", ["", "hold"])
@pytest.mark.parametrize("is_paint", [False, True])
def test_edit_keeps_pages(options, script, is_paint):
    harness = start_practice(OPENER_FUMEN, options).run_script(script)
    if is_paint:
        harness.session.paint_cells([(0, 30)], "z")
    else:
        harness.session.edit_position(queue="TTTTTT", hold="")
    held_piece, queue = get_hold_and_queue(harness)
    expected = render_rows(harness.game, 10), held_piece, queue[:4]  # pieces after the last page are random
    for reopened in (
        reload_session(harness).run_script("restart"),
        SessionHarness(harness.session.get_shareable_setup().format_link(), None, create_practice_session),
    ):
        assert (
            render_rows(reopened.game, 10),
            reopened.game.held_piece,
            get_visible_queue(reopened)[:4],
        ) == expected
        assert (len(reopened.session.pages), reopened.session.current_page.number) == (6, 3)
    harness.session.turn_page(1)
    assert snapshot_state(harness.game.playfield) == snapshot_state(
        start_practice(OPENER_FUMEN, "page=4").game.playfield
    )
    if is_paint:
        assert render_rows(harness.run_script("undo").game, 10) == expected[0]


def test_clear_board_closes_pages():
    harness = start_practice(OPENER_FUMEN, "page=3")
    harness.session.edit_position(fumen="")
    assert (len(harness.session.pages), harness.game.playfield.get_stack()) == (1, [])


@pytest.mark.parametrize(
    ("fumen", "queue"),
    [
        (OPENER_FUMEN, "ZILSJOT"),
        (OPENER_FUMEN, "OILSZJT"),
        (encode_diagram("l..zz.s... ltttzzssoo lltiiiisoo"), "OISLTZJ"),
    ],
)
def test_follow_deals_typed_queue(fumen, queue):
    harness = start_practice(fumen)
    harness.session.edit_position(queue=queue)
    harness.session.set_follow_mode(FOLLOW_WITH_TARGETS)
    assert get_hold_and_queue(harness) == ("", queue[:6].lower())
    harness = reload_session(play_targets(harness, 2)).run_script("resume")
    assert play_targets(harness, 4).session.get_messages() == ["Setup complete!"]
    assert harness.session.recorder.setup["queue"] == queue


def test_follow_reports_unusable_queue():
    harness = start_practice(OPENER_FUMEN, "queue=TTTTTT&follow=1")
    assert "queue can’t build" in harness.session.get_messages()[0]
    assert play_targets(harness, 6).session.get_messages() == ["Setup complete!"]


def test_pasted_position_has_no_earlier_hold():
    harness = start_practice().run_script("hold")
    harness.session.import_fumen(PERFECT_CLEAR_FUMEN, "TIO")
    assert harness.game.held_piece == ""


def test_emptied_hold_is_usable():
    harness = start_practice(options="queue=TIO").run_script("hold")
    harness.session.edit_position(hold="")
    assert (harness.game.held_piece, harness.run_script("hold").game.held_piece) == ("", "i")


def test_paint_keeps_back_to_back_and_combo():
    harnesses = [start_practice(encode_diagram("####.##### " * 9), "queue=II") for _ in range(2)]
    for harness in harnesses:
        harness.run_script("ccw drop")
    harnesses[1].session.paint_cells([(0, 25)], "z")
    for harness in harnesses:
        clear = harness.run_script("ccw drop").game.last_clear
        assert (clear.is_back_to_back, clear.combo) == (True, 1)
    assert (
        verify_replay(format_replay(harnesses[1].session.recorder), is_finished=False).game.score
        == harnesses[0].game.score
    )


@pytest.mark.parametrize("is_paint", [False, True])
def test_used_hold_stays_used(is_paint):
    harness = start_practice(options="drill=1&queue=TIO").run_script("hold")
    if is_paint:
        harness.session.paint_cells([(0, 39)], "z")
    else:
        harness.run_script("left right drop")
    assert (harness.run_script("hold").game.held_piece, harness.game.piece_count) == ("t", 0)
    assert harness.run_script("drop hold").game.held_piece == "o"


@pytest.mark.parametrize(("script", "expected"), [("", ""), ("pause", "t"), ("pause resume", "t")])
def test_pause_invalidates_checkpoint(script, expected):
    harness = start_practice(options="queue=TIO")
    roll_back = harness.session.create_checkpoint()
    expected_state = harness.run_script("hold " + script).session.state
    roll_back()
    assert (harness.session.state, harness.game.held_piece) == (expected_state, expected)


def test_drag_counts_as_one_press_in_game_and_replay():
    recorder = start_game("tetris/practice?queue=O")
    for action in ["left", "-left"] + ["charge"] * 9 + ["drop"]:
        recorder.apply_input(0, 0, action)
    assert (
        render_rows(recorder.game, 1),
        recorder.game.finesse_fault_count,
        recorder.game.key_press_count,
    ) == (
        ["##........"],
        0,
        2,
    )
    assert snapshot_state(verify_replay(format_replay(recorder), is_finished=False).game) == snapshot_state(
        recorder.game
    )


@pytest.mark.parametrize("saved_session", SAVED_SESSIONS)
def test_session_saved_with_eleven_actions_restores_every_step(saved_session):
    restored = restore_session(saved_session["link"], saved_session["text"])
    for harness in (restored, reload_session(restored)):
        games = [step.game for step in harness.session.history.steps]
        assert saved_session["steps"] == [
            [
                format_cells(game.playfield.get_stack()),
                game.held_piece,
                game.piece.shape.piece_type,
                game.score,
                game.finesse_fault_count,
                game.time,
            ]
            for game in games
        ]
        assert (harness.session.history.index, harness.session.get_messages()) == (
            saved_session["index"],
            saved_session["words"],
        )
        harness.run_script("undo drop")
        assert snapshot_state(
            verify_replay(format_replay(harness.session.recorder), is_finished=False).game
        ) == snapshot_state(harness.game)


@pytest.mark.parametrize("seed", range(12))
def test_random_commands_keep_pages_and_survive_reload(seed):
    random_generator = random.Random(seed)
    fumen = [OPENER_FUMEN, QUIZ_FUMEN, encode_diagrams("oo........ ooiiii....", "........oo iiii....oo")][
        seed % 3
    ]
    harness = start_practice(fumen, f"drill={seed % 2}")
    commands = [
        lambda session: session.set_follow_mode(random_generator.randrange(3)),
        lambda session: session.turn_page(random_generator.choice((-1, 1))),
        lambda session: session.paint_cells([(random_generator.randrange(10), 33)], "garbage"),
        lambda session: session.edit_position(queue="".join(random_generator.sample("IOTSZJL", 7)), hold=""),
        lambda session: harness.run_script(
            random_generator.choice(["hold", "undo", "redo", "restart", "left right drop"])
        ),
        lambda session: session.get_target()
        and find_route(harness.game, session.get_target())
        and play_target(harness),
    ]
    for _ in range(40):
        random_generator.choice(commands)(harness.session)
        restored = reload_session(harness)
        assert harness.session.base_setup["fumen"] == fumen
        assert snapshot_state(restored.game) == snapshot_state(harness.game)
        assert restored.session.get_target() == harness.session.get_target()
