"""Tests of fumen pages and drills in a practice session."""

import random

import pytest

from game.core.errors import BadInput
from game.core.replay import format_replay
from game.tetris.trainer.fumen import parse_fumen
from game.tetris.trainer.fumen_drill import FOLLOW_OFF, FOLLOW_WITHOUT_TARGETS
from tests.tetris.boards import assert_board, render_rows
from tests.tetris.trainer.fumen_oracle import (
    create_piece_spec,
    create_random_page_spec,
    decode_with_oracle,
    encode_with_oracle,
    format_field,
    run_oracle,
)
from tests.tetris.trainer.harness import (
    OPENER_FUMEN,
    PERFECT_CLEAR_FUMEN,
    encode_diagram,
    get_hold_and_queue,
    get_visible_queue,
    play_target,
    start_practice,
)
from tools.simulation import snapshot_state, start_game, verify_replay


def test_page_opens_with_its_field_and_remaining_pieces():
    harness = start_practice(OPENER_FUMEN)
    assert (get_hold_and_queue(harness), harness.session.get_messages()) == (
        ("", "izlsoj"),
        ["Page 1 of 6.", "Hard drop."],
    )
    for _ in range(9):
        harness.session.turn_page(1)
    assert_board(harness.game, "#..##.#... #...###### ##.#######")
    assert snapshot_state(harness.game.playfield) == snapshot_state(
        start_practice(OPENER_FUMEN, "page=6").game.playfield
    )
    assert (get_visible_queue(harness)[0], len(harness.session.history.steps)) == ("j", 1)


def test_single_page_marks_its_piece_until_played():
    harness = start_practice("v115@bhF8NeyRJ")
    assert render_rows(play_target(harness).game, 2) == ["........#.", "#########."]
    assert harness.session.get_target() is None


def test_quiz_sets_queue_unless_link_overrides_it():
    fumen = encode_with_oracle({"comment": "#Q=[](Z)ILJTOS"}, {"comment": "#Q=[O](T)SZLJI;Spin it"})
    assert get_hold_and_queue(start_practice(fumen)) == ("", "ziljto")
    assert get_hold_and_queue(start_practice(fumen, "page=2")) == ("o", "tszlji")
    assert start_practice(fumen, "page=2").session.get_messages() == ["Page 2 of 2. Spin it"]
    assert get_hold_and_queue(start_practice(fumen, "page=2&queue=JJJJJJ")) == ("", "jjjjjj")


def test_replay_stores_resolved_page_and_rules_ignore_later_pages():
    harness = start_practice(OPENER_FUMEN, "page=4").run_script("drop")
    assert snapshot_state(
        verify_replay(format_replay(harness.session.recorder), is_finished=False).game
    ) == snapshot_state(harness.game)
    assert (
        start_game(f"tetris/practice?fumen={OPENER_FUMEN}").game.queue
        == start_game("tetris/practice").game.queue
    )


@pytest.mark.parametrize(
    ("fumen", "options", "expected_message"),
    [
        (OPENER_FUMEN, "page=7", "ends at page 6"),
        ("", "page=2", "page 1"),
        (PERFECT_CLEAR_FUMEN, "follow=1", "nothing to"),
    ],
)
def test_missing_page_or_empty_drill_is_rejected(fumen, options, expected_message):
    with pytest.raises(BadInput, match=expected_message):
        start_practice(fumen, options)


def test_blocked_spawn_can_be_edited():
    harness = start_practice(encode_diagram("####.##### " * 23), "queue=TO").run_script(
        "drop 500 toggle_perfect_clear_search request_hint 0"
    )
    assert (harness.session.state, harness.session.get_messages()[0][:22]) == (
        "playing",
        "There is no room for a",
    )
    assert harness.session.paint_cells([(4, 39)], "z")
    harness.session.paint_cells([(x, y) for x in range(10) for y in range(17, 22)], "")
    assert (harness.game.outcome, get_visible_queue(harness)[:2]) == ("", "to")


def test_drill_reverts_miss_and_its_hold():
    harness = play_target(start_practice(OPENER_FUMEN, "follow=1"))
    expected_state = snapshot_state(harness.game)
    for script in ("right drop", "hold drop"):
        assert snapshot_state(harness.run_script(script).game) == expected_state
        assert harness.session.get_messages()[0] == "Not there. Try again."
    for _ in range(5):
        play_target(harness)
    assert harness.session.get_messages() == ["Setup complete!"]
    assert harness.run_script("drop").game.piece_count == 7
    assert harness.run_script("restart").game.piece_count == 0


def test_hidden_target_shows_for_one_hint_and_drill_survives_reload():
    harness = play_target(start_practice(OPENER_FUMEN, "follow=1"))
    harness.session.set_follow_mode(FOLLOW_WITHOUT_TARGETS)
    assert (harness.session.get_target(), harness.session.get_messages()) == (None, ["Piece 2 of 6."])
    assert (
        play_target(harness.run_script("request_hint 0")).session.get_target(),
        harness.session.get_messages(),
    ) == (None, ["Piece 3 of 6."])
    restored = start_practice(OPENER_FUMEN, "follow=1", harness.run_script("pause").store).run_script(
        "resume left drop"
    )
    assert restored.session.get_messages() == ["Not there. Try again.", "Piece 3 of 6."]
    restored.session.set_follow_mode(FOLLOW_OFF)
    assert restored.run_script("left drop").game.piece_count == 3


def test_drill_handles_holds_mirroring_garbage_and_empty_pages():
    first_page = create_piece_spec("O", 0) | {
        "comment": "#Q=[](T)OI",
        "field": "",
        "garbageRow": "XXXXXXXX_X",
    }
    flags = {"flags": {"mirror": True, "rise": True}}
    harness = start_practice(
        encode_with_oracle(
            {},
            first_page,
            create_piece_spec("I", 3) | flags,
            {},
            create_piece_spec("J", 1, 1),
            create_piece_spec("T", 8, 3),
        ),
        "follow=1",
    )
    assert harness.session.get_messages()[1].startswith("Hold, ")
    assert_board(play_target(play_target(harness)).game, "........## ....###### #.########")
    harness.session.turn_page(-1)
    assert harness.session.current_page.number == 3
    assert (
        play_target(play_target(play_target(harness))).session.get_messages()[0].startswith("Setup complete!")
    )


def test_colored_page_is_followed_piece_by_piece():
    harness = start_practice(encode_diagram("l..zz.s... ltttzzssoo lltiiiisoo"), "follow=1")
    for _ in range(6):
        play_target(harness)
    assert (harness.game.line_count, render_rows(harness.game, 1)) == (2, ["#..##.#..."])


def test_imported_fumen_deals_its_pieces_and_can_be_undone():
    harness = start_practice(options="queue=OOOOOO").run_script("drop")
    harness.session.import_fumen(
        f"https://example.com/?{OPENER_FUMEN}", harness.session.create_position_setup()["queue"]
    )
    assert (get_visible_queue(harness), harness.session.get_shareable_setup()["fumen"]) == (
        "izlsoj",
        OPENER_FUMEN,
    )
    harness.session.import_fumen(OPENER_FUMEN, "TTTTTT")
    assert get_visible_queue(harness) == "tttttt"
    assert (harness.run_script("undo").game.piece_count, len(harness.session.pages)) == (1, 1)


def test_exported_session_is_decoded_by_oracle():
    harness = start_practice(encode_diagram("######.... " * 2), "queue=ILJOT")
    expected_fields = []
    for script in ("right right right drop", "hold cw drop", "paint", "ccw drop", "drop undo left drop", ""):
        expected_fields.append(format_field(harness.game.playfield.get_stack()))
        if script == "paint":
            harness.session.paint_cells([(9, 30)], "z")
        else:
            harness.run_script(script)
    pages = decode_with_oracle(harness.session.export_fumen())
    assert [field for field, _, _ in pages] == expected_fields
    assert [bool(cells) for _, cells, _ in pages] == [True, True, False, True, True, False]


def test_random_fumens_survive_random_commands():
    random_generator = random.Random(4)
    for fumen, _ in run_oracle(
        [[create_random_page_spec(random_generator, "TSIO") for _ in range(5)] for _ in range(25)]
    ):
        harness = start_practice(fumen)
        session = harness.session
        for _ in range(15):
            try:
                if random_generator.random() < 0.2:
                    session.set_follow_mode(random_generator.randrange(3))
                else:
                    session.turn_page(random_generator.choice((-1, 1)))
            except BadInput:
                assert not session.base_setup["follow"]
            harness.run_script(
                random_generator.choice(["drop", "hold drop", "undo", "redo", "restart", "cw drop drop"])
            )
            assert all(session.get_messages())
            assert parse_fumen(session.export_fumen())
        harness.run_script("pause")
