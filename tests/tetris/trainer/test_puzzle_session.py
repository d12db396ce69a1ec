"""Tests of the puzzle catalog, the goals, the solver and the puzzle session."""

import pytest

from game.core.encoding import percent_encode
from game.core.errors import BadInput
from game.core.scheduler import run_to_completion
from game.profile.backup import serialize_backup
from game.profile.puzzle_progress import PuzzleProgress
from game.tetris.bots.bitboard import find_holes, get_piece_mask
from game.tetris.bots.board import board_of
from game.tetris.bots.position import Position
from game.tetris.playfield import Playfield
from game.tetris.trainer.fumen import format_fumen
from game.tetris.trainer.perfect_clear import promote_held_piece
from game.tetris.trainer.puzzle_catalog import PUZZLES
from game.tetris.trainer.puzzle_goals import Goal
from game.tetris.trainer.puzzle_session import find_catalog_solution
from tests.tetris.trainer.harness import encode_diagram, play_target, start_puzzle
from tools.fuzzing import generate_mutations
from tools.memory_store import MemoryStore
from tools.simulation import parse_setup, verify_replay


def start_custom_puzzle(diagram, queue, goal):
    return start_puzzle(f"fumen={percent_encode(encode_diagram(diagram))}&queue={queue}&goal={goal}")


def test_catalog_has_forty_distinct_puzzles_of_rising_length():
    assert (
        len({puzzle.name for puzzle in PUZZLES})
        == len({str(puzzle.initial_rows) for puzzle in PUZZLES})
        == 40
    )
    assert parse_setup("tetris/puzzle?number=40")["number"] == 40
    goals = {puzzle.goal.rstrip("0123456789") for puzzle in PUZZLES} | {puzzle.goal for puzzle in PUZZLES}
    assert goals >= {"lines", "tspin1", "tspin2", "tspin3", "spins", "combo", "perfect"}
    piece_counts = [len(find_catalog_solution(puzzle)) for puzzle in PUZZLES]
    assert sum(piece_counts[:20]) / 20 < sum(piece_counts[20:30]) / 10 < sum(piece_counts[30:]) / 10


def test_tuck_and_spin_puzzles_are_unsolvable_by_straight_drops():
    def count_max_lines(position):
        """Return the most lines that straight drops can clear from `position`."""
        line_counts = [0]
        for move_generator in position.create_move_generators():
            for placement in move_generator.placements():
                if get_piece_mask(placement.shape, placement.x, placement.y) & find_holes(position.board):
                    continue
                child = position.copy()
                line_count = child.apply_placement(placement).line_count
                if promote_held_piece(child).queue:
                    line_count += count_max_lines(child)
                line_counts.append(line_count)
        return max(line_counts)

    for puzzle in [puzzle for puzzle in PUZZLES if puzzle.goal.startswith("lines") and len(puzzle.queue) < 3]:
        position = Position(board_of(Playfield(puzzle.initial_rows)), puzzle.queue)
        assert count_max_lines(position) < Goal(puzzle.goal).target_count, puzzle.name


@pytest.mark.parametrize("handling", ["", "&sdf=0&arr=0&das=40"])
def test_solution_playback_wins_without_recording_progress(handling):
    for number in range(1, 41):
        harness = start_puzzle(f"number={number}{handling}").run_script("drop toggle_solution_playback 60000")
        assert (
            verify_replay(harness.session.replay_code).game.outcome,
            PuzzleProgress(harness.profile.store).list_solved(),
        ) == ("won", []), number
        assert (harness.run_script("undo").game.piece_count, harness.session.is_spectating) == (0, False)


@pytest.mark.parametrize(
    ("goal", "queue", "script", "outcome"),
    [
        ("lines2", "II", "drop drop", "won"),
        ("lines3", "II", "drop drop", "lost"),
        ("combo2", "II", "drop drop", "won"),
        ("combo2", "IOI", "drop left left left left drop drop", "lost"),
        ("tspin1", "I", "drop", "lost"),
        ("perfect", "II", "drop drop", "won"),
        ("perfect", "TII", "hold drop drop", "won"),
        ("lines2", "II", "hold drop hold drop", "won"),
        ("lines1", "O", "hold drop", "lost"),
    ],
)
def test_outcome_matches_goal_when_queue_ends(goal, queue, script, outcome):
    assert start_custom_puzzle("###....### " * 2, queue, goal).run_script(script).game.outcome == outcome


def test_progress_is_stored_and_round_trips_through_backup():
    harness = start_puzzle("number=4").run_script("drop drop restart")
    assert PuzzleProgress(harness.profile.store).list_solved() == []
    play_target(play_target(harness.run_script("request_hint 0")).run_script("request_hint 0"))
    target_store = MemoryStore()
    target_store.import_backup(run_to_completion(serialize_backup(harness.profile)))
    assert PuzzleProgress(target_store.create_profile().store).list_solved() == ["Two make a box"]
    with pytest.raises(BadInput, match="name must have 1 to 60 characters"):
        target_store.import_backup(
            run_to_completion(serialize_backup(harness.profile)).replace("Two make a box", "x" * 99)
        )


def test_custom_puzzle_records_no_progress():
    harness = start_puzzle(
        f"number=1&queue=I&goal=lines1&fumen={percent_encode(encode_diagram('###....###'))}"
    ).run_script("drop")
    assert (harness.game.outcome, PuzzleProgress(harness.profile.store).list_solved()) == ("won", [])


def test_only_unfinished_attempt_is_saved():
    harness = play_target(start_puzzle("number=2").run_script("request_hint 0")).run_script("pause")
    restored = start_puzzle("number=2", harness.store, should_resume=True)
    assert play_target(restored.run_script("request_hint 0")).game.outcome == "won"
    assert restored.profile.saved_games.list_newest_first() == []


def test_hint_off_catalog_solution_searches_or_reports_failure():
    assert (
        start_puzzle("number=4")
        .run_script("drop request_hint 0")
        .session.get_messages()[1]
        .startswith("There is no way from here")
    )
    harness = start_puzzle("number=7").run_script("right right right drop request_hint 0")
    assert play_target(harness).game.outcome == "won"


@pytest.mark.parametrize("number", [7, 8, 10, 25, 28, 30])
def test_solver_solves_custom_puzzle(number):
    puzzle = PUZZLES[number - 1]
    harness = start_puzzle(
        f"fumen={percent_encode(format_fumen(puzzle.initial_rows))}&queue={puzzle.queue}&goal={puzzle.goal}"
    )
    assert harness.run_script("toggle_solution_playback 60000").game.outcome == "won"


def test_solver_reports_unsolvable_puzzle():
    assert (
        start_custom_puzzle("####.#####", "SO", "tspin2")
        .run_script("toggle_solution_playback 0")
        .session.get_messages()[1]
        == "This puzzle has no answer."
    )


def test_mutated_link_is_rejected_or_playable():
    rejected_count = 0
    links = ["number=12&seed=1", "fumen=v115%40bhI8KeAgH&queue=TIO&hold=S&goal=combo2"]
    for options in generate_mutations(links, 500):
        try:
            assert start_puzzle(options).run_script("hold drop " * 22).game.outcome
        except BadInput as error:
            rejected_count += 1
            assert len(str(error)) < 300
    assert 300 < rejected_count < 500


@pytest.mark.parametrize(
    ("options", "expected_message"),
    [
        ("queue=T", "needs a goal"),
        ("goal=lines1&queue=" + "T" * 21, "1 to 20 pieces"),
        ("queue=T&goal=x", "tspin2"),
        ("number=41", "1 to 40"),
        ("queue=T&goal=perfect&fumen=v115@flAgH", "no room"),
    ],
)
def test_invalid_link_error_names_cause(options, expected_message):
    with pytest.raises(BadInput, match=expected_message):
        start_puzzle(options)


@pytest.mark.parametrize(("number", "expected"), [(4, 5), (40, 0)])
def test_next_puzzle_is_offered_only_after_player_solves_one(number, expected):
    harness = start_puzzle(f"number={number}").run_script("toggle_solution_playback 60000")
    assert (harness.game.outcome, harness.session.get_next_puzzle_number()) == ("won", 0)
    harness.run_script("restart")
    while not harness.game.outcome:
        assert harness.session.get_next_puzzle_number() == 0
        play_target(harness.run_script("request_hint 0"))
    assert (harness.game.outcome, harness.session.get_next_puzzle_number()) == ("won", expected)
