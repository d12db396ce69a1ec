"""The `solve` command: count the queues that have a perfect clear on a board."""

import argparse
import json

from game.core.errors import BadInput
from game.core.formatting import format_ratio
from game.core.options import Option, create_range_parser
from game.core.scheduler import run_to_completion
from game.tetris.bots.bitboard import ROW_STRIDE, find_full_rows, get_piece_mask, remove_rows
from game.tetris.bots.board import board_of
from game.tetris.modes import PAGE_OPTION
from game.tetris.playfield import Playfield
from game.tetris.trainer.fumen import FumenPage, get_inherited_comment, get_page, parse_fumen, parse_quiz
from game.tetris.trainer.perfect_clear import MAX_LINE_COUNT, PerfectClearSolver, count_required_pieces
from game.tetris.trainer.queue_patterns import parse_queue_patterns

LINE_COUNT_OPTION = Option("lines", "--lines", 4, parse=create_range_parser(1, MAX_LINE_COUNT))
MAX_CACHE_SIZE = 1_000_000  # entries in each of the solver's caches


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("fumen", metavar="FUMEN", help="the board, as a code or a viewer's address")
    parser.add_argument(
        "--queue", metavar="PATTERN", help="such as '*p4' or 'T,[SZ]p2'; default the page's #Q= quiz"
    )
    parser.add_argument("--lines", default="4", help="the lines to clear, full rows included; default 4")
    parser.add_argument("--page", default="1", help="the fumen's page number; default 1")
    parser.add_argument("--no-half-turn", action="store_true", help="allow only quarter turns")
    parser.add_argument("--failed", action="store_true", help="also list the queues that can't clear it")
    parser.add_argument("--json", action="store_true", help="print the result as a JSON object")


def validate_problem(bitboard: int, line_count: int, queue_length: int) -> None:
    """Raise BadInput if no queue of `queue_length` pieces could fill `line_count` rows of `bitboard`."""
    required_count = count_required_pieces(bitboard, line_count)
    if bitboard >> line_count * ROW_STRIDE:
        raise BadInput(f"The board is more than {line_count} lines high. Give a larger --lines.")
    if not required_count and find_full_rows(bitboard).bit_count() < line_count:
        raise BadInput(
            f"No number of pieces fills the empty cells of {line_count} lines. Try another --lines."
        )
    if queue_length < required_count:
        raise BadInput(
            f"Filling {line_count} lines takes {required_count} pieces, and the pattern gives {queue_length}."
        )


def get_locked_bitboard(page: FumenPage) -> int:
    """Return the field of `page` with its piece, unless the page's lock flag is off. Full rows remain."""
    bitboard = board_of(Playfield(page.rows))
    if page.piece and page.get_locked_piece_type():
        shape, x, y, _ = page.piece
        bitboard |= get_piece_mask(shape, x, y)
    return bitboard


def get_quiz_queue(page: FumenPage) -> str:
    """Return the pieces of the quiz on `page` that remain once the page's piece has locked."""
    hold, queue, _ = parse_quiz(get_inherited_comment(page))
    if not queue:
        raise BadInput(f"Page {page.number} has no #Q= quiz with pieces left to play. Give --queue.")
    return hold + queue


def find_failed_queues(bitboard: int, line_count: int, queues: list[str], has_half_turns: bool) -> list[str]:
    """Return those of `queues` that have no perfect clear, once the full rows of `bitboard` are removed."""
    full_rows = find_full_rows(bitboard)
    solver = PerfectClearSolver(
        remove_rows(bitboard, full_rows),
        line_count - full_rows.bit_count(),
        has_half_turns,
        max_cache_size=MAX_CACHE_SIZE,
    )
    usable_length = solver.piece_count + 1  # one piece can stay in the hold
    prefixes = sorted({queue[:usable_length] for queue in queues})
    solvable_prefixes = run_to_completion(solver.find_solvable_queues(prefixes))
    return [queue for queue in queues if queue[:usable_length] not in solvable_prefixes]


def run(arguments: argparse.Namespace) -> int:
    page = get_page(parse_fumen(arguments.fumen), PAGE_OPTION.parse_input(arguments.page, typed=True))
    bitboard = get_locked_bitboard(page)
    line_count = LINE_COUNT_OPTION.parse_input(arguments.lines, typed=True)
    queues = parse_queue_patterns(get_quiz_queue(page) if arguments.queue is None else arguments.queue)
    validate_problem(bitboard, line_count, min(map(len, queues)))
    failed_queues = [
        queue.upper()
        for queue in find_failed_queues(bitboard, line_count, queues, not arguments.no_half_turn)
    ]
    solved_count = len(queues) - len(failed_queues)
    if arguments.json:
        report: dict[str, object] = {"solved": solved_count, "queues": len(queues)}
        if arguments.failed:
            report["failed"] = failed_queues
        print(json.dumps(report))
        return 0
    percentage = format_ratio(100 * solved_count, len(queues))
    print(f"{solved_count:,} of {len(queues):,} queues can be cleared ({percentage}%).")
    if arguments.failed:
        for queue in failed_queues:
            print(queue)
    return 0
