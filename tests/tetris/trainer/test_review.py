"""Tests of the game review, its move analysis and its snapshots."""

import itertools

import pytest

from game.catalogue import CABINETS
from game.core.controller import call_locally
from game.core.replay import format_replay, parse_replay
from game.core.scheduler import run_to_completion
from game.tetris.bots.position import Position
from game.tetris.playfield import HEIGHT
from game.tetris.trainer.fumen import parse_fumen
from game.tetris.trainer.move_analysis import explain_mistake
from game.tetris.trainer.review import Review
from game.tetris.trainer.snapshots import capture_snapshots, export_fumen_range, find_placement
from tests.core.session_harness import SessionHarness
from tests.tetris.boards import parse_bitboard
from tests.tetris.trainer.fumen_oracle import decode_with_oracle, format_cells
from tests.tetris.trainer.harness import start_practice
from tools.blunders import record_game_with_blunders, run_review
from tools.fuzzing import STORED_DIRECTORY
from tools.simulation import create_random_setup, finish_game, play_randomly, start_game, verify_replay


def create_replay(recorder):
    return parse_replay(format_replay(recorder), CABINETS)


def parse_placement(diagram):
    """Return the placement on the `x` cells of `diagram`, whose last row is the playfield's bottom row."""
    rows = diagram.split()
    indexed_rows = enumerate(rows, HEIGHT - len(rows))
    return find_placement(
        [(x, y) for y, row in indexed_rows for x, symbol in enumerate(row) if symbol == "x"]
    )


def test_review_finds_planted_blunders():
    found_count = 0
    for seed, link in enumerate(
        ["sprint", "dig?lines=100", "classic", "sprint", "ultra", "versus?skill=10"], 500
    ):
        replay, blunder_numbers = record_game_with_blunders("tetris/" + link, seed, 36, 2)
        found_count += len(
            {move.after.piece_count for move in run_review(replay).get_findings()} & set(blunder_numbers)
        )
    assert found_count >= 11


@pytest.mark.parametrize("mode", ["classic", "marathon", "dig", "duel", "practice", "puzzle"])
def test_review_covers_every_piece_and_finesse_fault(mode, monkeypatch):
    monkeypatch.setattr("game.tetris.trainer.review.MAX_DEEP_SEARCH_COUNT", 1)
    for seed in range(4):
        recorder = play_randomly(create_random_setup("tetris/" + mode, seed), seed, 150)
        for seat in range(recorder.setup.mode.seats):
            review = run_review(create_replay(recorder), seat)
            game = recorder.game.side(seat)
            assert [move.after.piece_count for move in review.moves] == list(range(1, game.piece_count + 1))
            faulty_moves = [move for group in review.group_finesse_faults() for move in group]
            assert (
                sum(move.after.finesse_fault_count - move.before.finesse_fault_count for move in faulty_moves)
                == game.finesse_fault_count
            )
            assert all(
                move.reason and move.best_placement != move.played_placement for move in review.get_findings()
            )
            assert {len(values) for values in review.compute_timeline()} == {game.piece_count}


@pytest.mark.parametrize(
    ("played_diagram", "best_diagram", "expected"),
    [
        (".xx....... .xx....... ##.#######", "........xx ........xx ##.#######", "covers an empty cell"),
        ("xxxx...... " + "#########. " * 4, "#########x " * 4, "misses a perfect clear"),
        ("#xxxx..... " + "#########. " * 4, "#......... " + "#########x " * 4, "misses a Tetris"),
        (
            "xx........ xx........ ######.... .#########",
            "..xx...... ..xx...... ######.... .#########",
            "over a hole",
        ),
        (".x........ .x........ .x........ .x........", "xxxx......", "only an I"),
        ("....xx.... ....xx....", "xx........ xx........", "rougher"),
        ("#......... ######xxxx", "#xxxx..... ######....", "small clear"),
    ],
)
def test_explain_mistake_names_most_significant_difference(played_diagram, best_diagram, expected):
    position = Position(
        parse_bitboard(played_diagram), parse_placement(played_diagram).shape.piece_type + "ll"
    )
    assert expected in explain_mistake(
        position, parse_placement(played_diagram), parse_placement(best_diagram), True
    )


def test_review_of_empty_game_is_empty():
    review = run_review(create_replay(start_game("tetris/sprint")))
    assert (review.compute_timeline(), review.get_findings(), review.group_finesse_faults()) == (
        ([], [], []),
        [],
        [],
    )


def test_finesse_faults_are_grouped_by_piece_and_column():
    harness = SessionHarness("tetris/practice?queue=OOTO").run_script(
        "start" + " left left left left drop" * 2
    )
    harness.run_script("cw cw cw drop right left right drop")
    groups = run_review(create_replay(harness.session.recorder)).group_finesse_faults()
    assert [(len(group), group[0].after.optimal_keys) for group in groups][0] == (2, ("LEFT",))
    assert sorted(group[0].after.optimal_keys for group in groups[1:]) == [("ccw",), ("right",)]


def test_unsteered_final_pieces_are_skipped_unless_all_are():
    recorder = finish_game(
        SessionHarness("tetris/classic?seed=1").run_script("start left drop right drop").session.recorder
    )
    assert {move.after.piece_count for move in run_review(create_replay(recorder)).get_findings()} <= {1, 2}
    assert recorder.game.piece_count > 8
    assert len(run_review(create_replay(finish_game(start_game("tetris/classic")))).get_findings()) == 5


def test_cancelled_review_resumes_to_same_findings():
    replay = record_game_with_blunders("tetris/sprint", 1, 30)[0]
    review = Review(replay, 0, call_locally)
    run_to_completion(review.load_moves())
    while not review.is_done:
        list(itertools.islice(review.analyze_moves(), 25))
    assert [move.cost for move in review.get_findings()] == [
        move.cost for move in run_review(replay).get_findings()
    ]


def test_practice_setup_has_position_queue_and_best_placement():
    replay = record_game_with_blunders("tetris/dig?lines=100", 2, 30)[0]
    move = run_review(replay).get_findings()[0]
    setup = move.create_practice_setup(replay.setup)
    game = move.before
    harness = start_practice(setup["fumen"], f"queue={setup['queue']}&hold={setup['hold']}")
    assert (harness.game.playfield.rows, harness.game.held_piece, harness.game.get_previews()) == (
        game.playfield.rows,
        game.held_piece,
        game.get_previews(),
    )
    target = harness.session.get_target()
    expected = move.best_placement
    assert sorted(target.shape.get_cells(target.x, target.y)) == sorted(
        expected.shape.get_cells(expected.x, expected.y)
    )


@pytest.mark.parametrize("mode", ["classic", "dig", "versus"])
def test_exported_range_is_decoded_by_oracle_to_same_fields(mode):
    playback = verify_replay((STORED_DIRECTORY / f"tetris-{mode}.txt").read_text())
    times = [5000] + [time for time, _ in playback.game.list_milestones() if 5000 < time <= 15_000]
    boards = [run_to_completion(playback.seek(time)).game.side(0).playfield.rows[-23:] for time in times]
    pages = decode_with_oracle(run_to_completion(export_fumen_range(playback.replay, 5000, 15_000)))
    assert [field for field, _, _ in pages] == [format_cells(rows) for rows in boards]
    assert len(pages) > 10
    assert all(cells for _, cells, _ in pages[:-1])


def test_snapshots_keep_only_last_pieces_of_long_game(monkeypatch):
    monkeypatch.setattr("game.tetris.trainer.snapshots.MAX_PAGE_COUNT", 5)
    recorder = finish_game(start_game("tetris/sprint"))
    replay = create_replay(recorder)
    assert [game.piece_count for game in run_to_completion(capture_snapshots(replay))] == [
        recorder.game.piece_count + offset for offset in range(-4, 1)
    ]
    assert len(parse_fumen(run_to_completion(export_fumen_range(replay, 0, replay.time)))) == 5
