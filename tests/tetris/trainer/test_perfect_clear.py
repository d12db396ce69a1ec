"""The perfect-clear solver, compared with a brute-force search."""

import random

import pytest

from game.core.scheduler import run_to_completion
from game.tetris.bots.bitboard import ROW_STRIDE
from game.tetris.bots.position import Position, deserialize_placement
from game.tetris.bots.reach import FALL_GRADUAL, is_same_placement
from game.tetris.trainer import perfect_clear
from game.tetris.trainer.perfect_clear import (
    PerfectClearSolver,
    find_perfect_clear,
    get_area_mask,
    promote_held_piece,
)
from game.tetris.trainer.queue_patterns import parse_queue_patterns
from game.tetris.trainer.tiling import MULTISET_WEIGHTS, TilingTable
from tests.test_interpreters import run_on_both_interpreters
from tests.tetris.boards import parse_bitboard

OPENER = parse_bitboard("#####....# ######...# #######..# ######...#")


def list_placements(position):
    generators = promote_held_piece(position).create_move_generators()
    return [placement for generator in generators for placement in generator.placements()]


def solve_by_brute_force(position, line_count):
    """Return whether any sequence of reachable placements clears `line_count` rows."""
    if not line_count or not promote_held_piece(position).queue:
        return not line_count
    for placement in list_placements(position):
        child = position.copy()
        remaining_count = line_count - len(child.apply_placement(placement).row_indices)
        if not child.board >> remaining_count * ROW_STRIDE and solve_by_brute_force(child, remaining_count):
            return True
    return False


def create_random_bitboard(generator, line_count, empty_count):
    """Return a bitboard whose empty cells are mostly open from above."""
    first_column = generator.randrange(6)
    empty_cells = set()
    while len(empty_cells) < empty_count:
        x = first_column + generator.randrange(5)
        filled_rows = [y for y in reversed(range(line_count)) if (x, y) not in empty_cells]
        if generator.random() < 0.15:
            filled_rows = filled_rows[1:]
        empty_cells |= {(x, y) for y in filled_rows[:1]}
    return get_area_mask(line_count) ^ sum(1 << y * ROW_STRIDE + x for x, y in empty_cells)


def find_solution(board, queue, **position_fields):
    return run_to_completion(
        find_perfect_clear({"board": board, "queue": queue, **position_fields}, FALL_GRADUAL, len)
    )


def test_solver_agrees_with_brute_force_and_its_solutions_are_playable():
    generator = random.Random(1)
    solved_count = 0
    for _ in range(250):
        line_count = generator.choice((3, 4))
        position = Position(
            create_random_bitboard(generator, line_count, 12), "".join(generator.choices("iotszjl", k=4))
        )
        solver = PerfectClearSolver(position.board, line_count, max_cache_size=5)
        solution = run_to_completion(solver.find_solution(position.queue))
        assert bool(solution) == solve_by_brute_force(position, line_count)
        if solution:
            for placement in solution:
                assert any(
                    is_same_placement((*other[:3], ""), placement) for other in list_placements(position)
                )
                position.apply_placement(placement)
            assert position.board == 0
            solved_count += 1
    assert 20 < solved_count < 200


def test_batch_search_agrees_with_single_queue_searches_without_tiling(monkeypatch):
    monkeypatch.setattr(perfect_clear, "QUEUE_BATCH_SIZE", 16)
    generator = random.Random(2)
    solved_count = 0
    for _ in range(40):
        line_count = generator.choice((4, 5, 6))
        bitboard = create_random_bitboard(generator, line_count, 16)
        queues = ["".join(generator.choices("iotszjl", k=generator.choice((4, 5)))) for _ in range(40)]
        solvable = run_to_completion(PerfectClearSolver(bitboard, line_count).find_solvable_queues(queues))
        with monkeypatch.context() as patch:
            patch.setattr(perfect_clear, "MAX_TILING_PIECE_COUNT", -1)
            solver = PerfectClearSolver(bitboard, line_count)
            assert solvable == {queue for queue in queues if run_to_completion(solver.find_solution(queue))}
        solved_count += len(solvable)
    assert 100 < solved_count < 1500


@pytest.mark.parametrize(
    ("diagram", "expected_multisets"),
    [
        ("######.... ######....", ["ii", "oo", "jj", "ll"]),
        ("########.. ########## ########..", ["o"]),
        ("#######.#. #######.#.", []),
    ],
)
def test_tiling_table_lists_the_multisets_that_cover_the_empty_cells(diagram, expected_multisets):
    line_count = len(diagram.split())
    empty_cells = get_area_mask(line_count) ^ parse_bitboard(diagram)
    expected = sum(1 << sum(MULTISET_WEIGHTS[piece] for piece in pieces) for pieces in expected_multisets)
    assert TilingTable(line_count).find_multisets(empty_cells) == expected


@pytest.mark.parametrize(("has_half_turns", "expected_count"), [(False, 711), (True, 717)])
def test_standard_opener_with_a_held_i_has_the_known_count(has_half_turns, expected_count):
    solver = PerfectClearSolver(
        parse_bitboard("###.....## ###....### ###...#### ###....###"), 4, has_half_turns
    )
    assert (
        len(run_to_completion(solver.find_solvable_queues(parse_queue_patterns("I,*p4")))) == expected_count
    )


@pytest.mark.parametrize("may_hold", [True, False])
def test_first_piece_is_forced_when_the_hold_is_used(may_hold):
    assert bool(find_solution(parse_bitboard("######.... ######...."), "tii", may_hold=may_hold)) == may_hold


def test_search_tries_more_lines_and_reports_increasing_progress():
    reports = []
    position = Position(parse_bitboard("######.... ######...."), "tiojszlo")
    position_data = {"board": position.board, "queue": position.queue}
    solution = run_to_completion(find_perfect_clear(position_data, FALL_GRADUAL, reports.append))
    for placement in solution:
        promote_held_piece(position).apply_placement(deserialize_placement(placement))
    assert (len(solution), position.board, reports[0], reports[-1][::2]) == (7, 0, [2, 0, 0], [4, 2])
    assert reports == sorted(reports)


def test_exhaustive_search_reports_progress_between_0_and_100():
    reports = []
    position_data = {
        "board": parse_bitboard("#####..... #####..... #####..... #####....."),
        "queue": "szszsz",
    }
    assert run_to_completion(find_perfect_clear(position_data, FALL_GRADUAL, reports.append)) == []
    solvable_data = position_data | {"queue": "tszotl"}
    run_to_completion(find_perfect_clear(solvable_data, FALL_GRADUAL, reports.append))
    assert 0 < max(percentage for _, percentage, _ in reports) < 100


def test_both_interpreters_find_the_same_solutions():
    imports = (
        "from game.core.scheduler import run_to_completion\nfrom game.tetris.trainer.perfect_clear import *"
    )
    search = "find_perfect_clear({'board': %d, 'queue': %r}, 'gradual', len)"
    statement = f"print(json.dumps(run_to_completion({search})))"
    lines = run_on_both_interpreters(
        [imports] + [statement % (OPENER, queue) for queue in parse_queue_patterns("*p4")[::40]]
    )
    assert 0 < lines.count("[]") < len(lines) == 21


def test_page_search_keeps_full_rows_until_the_first_lock():
    """The game clears a painted full row only when a piece locks, so the first piece cannot pass it."""
    bitboard = parse_bitboard("######.... ########## ######.... ######....")
    solved_count = 0
    for queue in parse_queue_patterns("[ILO]" * 4):
        position = Position(bitboard, queue)
        solution = find_solution(bitboard, queue)
        assert bool(solution) == solve_by_brute_force(position, 4)
        if solution:
            for placement in solution:
                promote_held_piece(position).apply_placement(deserialize_placement(placement))
            assert position.board == 0
            solved_count += 1
    assert 0 < solved_count < 81
