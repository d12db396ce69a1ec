import json

import pytest

from game.cli.main import main
from game.cli.solve import get_quiz_queue
from game.tetris.trainer.fumen import NO_LOCK_FLAG, encode_piece, parse_fumen

OPENER = "v115@9gE8DeG8CeH8BeG8CeA8JeAgH"
LOCKED_PIECE = "v115@9gE8EeF8DeG8CeF8NexHJ"
FULL_ROW = "v115@pgB8EeD8EeF8CeP8EeD8FeD8JeAgH"
QUIZ = "v115@HhglBeQ4FeglBtR4CeRphlBtQ4CeRpJeAgWaAFLDmC?lcJSAVDEHBEooRBJoAVBM3jFD0/AAA"  # #Q=[](I)LOSZTJ


def count_solved_queues(capsys, fumen, *arguments):
    """Return (solved_count, queue_count) under solution-finder's default rotation rules."""
    assert main(["solve", fumen, "--no-half-turn", "--json", *arguments]) == 0
    result = json.loads(capsys.readouterr().out)
    return result["solved"], result["queues"]


@pytest.mark.parametrize(
    ("fumen", "queue", "solved", "queues"),
    [(OPENER, "*p4", 514, 840), ("v115@GhA8DeA8CeB8DeF8DeF8JeAgH", "*p7", 5028, 5040)],
)
def test_solve_matches_the_counts_of_solution_finder(capsys, fumen, queue, solved, queues):
    assert main(["solve", fumen, "--queue", queue, "--lines", "4", "--no-half-turn", "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == {"solved": solved, "queues": queues}


def test_solve_lists_the_failed_queues_of_a_later_page(capsys):
    pages = "https://example.com/?v115@vhCxOJ?xpBAAA"  # two Is, one on the other, and then no piece
    assert main(["solve", pages, "--page", "3", "--lines", "2", "--queue", "O,[IO]p2;OII", "--failed"]) == 0
    assert capsys.readouterr().out == "1 of 3 queues can be cleared (33.33%).\nOIO\nOOI\n"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--queue *p4 --lines 3", "more than 3 lines high"),
        ("--queue *p7 --lines 5", "No number of pieces"),
        ("--queue *p2", "takes 3 pieces"),
        ("--queue *p4 --lines 99", "1 to 20"),
        ("--queue *p4 --page 2", "ends at page 1"),
        ("--queue *p8", "no sense"),
    ],
)
def test_solve_rejects_an_impossible_problem_with_its_cause(capsys, arguments, cause):
    assert main(["solve", OPENER, *arguments.split()]) == 1
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize(
    ("fumen", "pattern", "expected"),
    [("d115@9gwhIewhIewhRpBeR4CewhRpAeR4NesKJ", "*p7", (4736, 5040)), (LOCKED_PIECE, "*p3", (54, 210))],
)
def test_solve_locks_the_piece_of_the_page(capsys, fumen, pattern, expected):
    assert count_solved_queues(capsys, fumen, "--queue", pattern) == expected


def test_solve_omits_a_piece_whose_lock_flag_is_off(capsys):
    piece = parse_fumen(LOCKED_PIECE)[0].piece
    fumen = OPENER.removesuffix("AgH") + encode_piece(piece, NO_LOCK_FLAG)
    assert count_solved_queues(capsys, fumen, "--queue", "*p4") == (514, 840)


def test_solve_removes_full_rows_before_the_first_piece(capsys):
    assert count_solved_queues(capsys, FULL_ROW, "--queue", "L,O,T,L,T,*p2", "--lines", "6") == (34, 42)


def test_solve_counts_a_board_of_full_rows_as_cleared(capsys):
    assert count_solved_queues(capsys, "v115@9gn8JeAgH", "--queue", "T") == (1, 1)


def test_solve_reads_one_pattern_per_line(capsys):
    assert count_solved_queues(capsys, OPENER, "--queue", "# openers\nT,*p3\nI,*p3  # or I") == (283, 420)


def test_solve_defaults_to_the_quiz_of_the_page(capsys):
    assert count_solved_queues(capsys, QUIZ) == (1, 1)


def test_default_quiz_excludes_the_locked_piece():
    page = parse_fumen(LOCKED_PIECE)[0]
    page.comment = f"#Q=[]({page.get_locked_piece_type()})SZO"
    assert get_quiz_queue(page) == "szo"


def test_queue_option_overrides_the_quiz_of_the_page(capsys):
    assert count_solved_queues(capsys, QUIZ, "--queue", "#Q=[S](Z)I*JOT") == (0, 7)


def test_solve_without_queue_or_quiz_names_the_option(capsys):
    assert main(["solve", OPENER]) == 1
    assert "--queue" in capsys.readouterr().err


def test_line_count_errors_include_full_rows(capsys):
    assert main(["solve", FULL_ROW, "--queue", "*p7", "--lines", "5"]) == 1
    assert "more than 5 lines high" in capsys.readouterr().err
