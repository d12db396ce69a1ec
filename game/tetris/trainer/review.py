"""Reviews one seat of a replay: its timeline, its costliest placements and its finesse faults.

A deep search of every move would take minutes. So each move gets a shallow search, starting with those that
lowered the board's evaluation most, and only the costliest then get a deep search.
"""

from __future__ import annotations

from collections import namedtuple

from game.core.cabinet import Later
from game.core.setup import Setup, find_by_name
from game.tetris.bots.bcts_evaluator import evaluate_board
from game.tetris.bots.bitboard import find_full_rows, get_piece_mask, remove_rows
from game.tetris.bots.board import board_of
from game.tetris.bots.features import count_holes
from game.tetris.bots.input_timing import get_fall_mode, get_position
from game.tetris.bots.position import deserialize_placement, serialize_placement
from game.tetris.bots.weights import SURVIVAL_GOAL, select_goal
from game.tetris.finesse import get_footprint
from game.tetris.trainer.fumen import FumenPage, format_pages
from game.tetris.trainer.position import get_position_options
from game.tetris.trainer.snapshots import capture_snapshots, find_placement

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from game.core.controller import RemoteCall
    from game.core.replay import Replay
    from game.core.scheduler import Coroutine
    from game.tetris.rules import TetrisGame

ANALYZE_PLACEMENT = Later("game.tetris.trainer.move_analysis", "analyze_placement")
SHALLOW_SEARCH_BUDGET = 100
DEEP_SEARCH_BUDGET = 1500
SHORTLIST_LENGTH = 10  # this many of the costliest moves get a deep search...
MAX_DEEP_SEARCH_COUNT = 20  # ...unless that takes more searches than this
SHALLOW_PHASE_PERCENT = 60  # of the progress indicator
MAX_FINDING_COUNT = 5
DUPLICATE_WINDOW_PIECE_COUNT = 3  # findings this close with the same best placement are duplicates
MAX_TIMELINE_POINT_COUNT = 120
MIN_SMOOTHING_RADIUS = 4  # pieces on each side of a point of the speed series
PRACTICE_QUEUE_LENGTH = 21  # pieces of the reviewed game that a link to Practice includes

Timeline = namedtuple("Timeline", ("heights", "hole_counts", "pieces_per_second"))


class ReviewedMove:
    """One locked piece: the game `before` it (at spawn) and `after` it, and its analysis so far."""

    def __init__(self, before: TetrisGame, after: TetrisGame) -> None:
        assert after.last_clear
        self.before = before
        self.after = after
        self.played_placement = find_placement(after.last_clear.cells, after.last_clear.spin, before.ruleset)
        shape, x, y, _ = self.played_placement
        bitboard = board_of(before.playfield)
        next_bitboard = bitboard | get_piece_mask(shape, x, y)
        next_bitboard = remove_rows(next_bitboard, find_full_rows(next_bitboard))
        self.hole_count = count_holes(next_bitboard)
        self.evaluation_loss = evaluate_board(bitboard) - evaluate_board(next_bitboard)
        # The result of the latest search, which ran with `search_budget`.
        self.search_budget = 0
        self.best_placement = self.played_placement
        self.cost = 0
        self.reason = ""

    def create_practice_setup(self, setup: Setup) -> Setup:
        """Return the Practice setup for this move's position, with `best_placement` as the page's piece."""
        shape, x, y, _ = self.best_placement
        page = FumenPage(self.before.playfield.get_stack(), find_placement(shape.get_cells(x, y)))
        options = get_position_options(self.before, PRACTICE_QUEUE_LENGTH) | {"fumen": format_pages([page])}
        return Setup(setup.cabinet, find_by_name("mode", "practice", setup.cabinet.modes), **options)


def count_deliberate_moves(moves: list[ReviewedMove]) -> int:
    """Return `len(moves)` less the final pieces of a lost game that were dropped without another key."""
    move_count = len(moves)
    if moves and moves[-1].after.outcome == "lost":
        for move in reversed(moves):
            if move.after.key_press_count - move.before.key_press_count > 1:
                break
            move_count -= 1
    return move_count


class Review:
    """The analysis of `seat` in `replay`. Run `load_moves`, then `analyze_moves`.

    `remote_call` runs each search, and `on_change` is called after each result.
    """

    def __init__(self, replay: Replay, seat: int, remote_call: RemoteCall) -> None:
        self.replay = replay
        self.seat = seat
        self.remote_call = remote_call
        self.on_change: Callable[[], object] = lambda: None
        self.moves: list[ReviewedMove] = []
        self.pending_moves: list[ReviewedMove] = []  # awaiting a shallow search, by rising evaluation loss
        self.costliest_moves: list[ReviewedMove] = []  # by falling cost
        self.goal = SURVIVAL_GOAL
        self.deep_search_count = 0
        self.is_done = False

    def load_moves(self) -> Coroutine[None]:
        """Play the replay back, and queue its moves for analysis."""
        snapshots = yield from capture_snapshots(self.replay, self.seat)
        moves = []
        for before, after in zip(snapshots, snapshots[1:]):
            moves.append(ReviewedMove(before, after))
            yield None
        move_count = count_deliberate_moves(moves) or len(moves)
        sort_keys = [(moves[index].evaluation_loss, index) for index in range(move_count)]
        self.moves = moves
        self.pending_moves = [moves[index] for _, index in sorted(sort_keys)]
        self.goal = select_goal(snapshots[0])

    def analyze_moves(self) -> Coroutine[None]:
        """Run the remaining searches. If this coroutine is cancelled, a new one resumes where it stopped."""
        while self.pending_moves:
            yield from self.analyze_move(self.pending_moves[-1], SHALLOW_SEARCH_BUDGET)
            self.pending_moves.pop()
        while self.goal != SURVIVAL_GOAL and self.deep_search_count < MAX_DEEP_SEARCH_COUNT:
            shortlist = self.costliest_moves[:SHORTLIST_LENGTH]
            candidates = [move for move in shortlist if move.search_budget < DEEP_SEARCH_BUDGET]
            if not candidates:
                break
            yield from self.analyze_move(candidates[0], DEEP_SEARCH_BUDGET)
            self.deep_search_count += 1
        self.is_done = True
        self.on_change()

    def analyze_move(self, move: ReviewedMove, search_budget: int) -> Coroutine[None]:
        """Search the position of `move` with `search_budget`, and update its rank in `costliest_moves`."""
        game = move.before
        move.cost, best_placement, move.reason = yield from self.remote_call(
            ANALYZE_PLACEMENT,
            get_position(game).serialize(),
            serialize_placement(move.played_placement),
            get_fall_mode(game),
            self.goal,
            search_budget,
        )
        move.best_placement = deserialize_placement(best_placement, game.rules.ruleset_name)
        move.search_budget = search_budget
        ranking = [ranked_move for ranked_move in self.costliest_moves if ranked_move is not move]
        del ranking[MAX_DEEP_SEARCH_COUNT + SHORTLIST_LENGTH :]
        if move.cost > 0:
            ranking.insert(
                len([ranked_move for ranked_move in ranking if ranked_move.cost >= move.cost]), move
            )
        self.costliest_moves = ranking
        self.on_change()

    def estimate_progress_percent(self) -> int:
        shallow_fraction = 1 - len(self.pending_moves) / max(len(self.moves), 1)
        if self.goal == SURVIVAL_GOAL:
            return int(100 * shallow_fraction)
        deep_percent = (100 - SHALLOW_PHASE_PERCENT) * self.deep_search_count / MAX_DEEP_SEARCH_COUNT
        return int(SHALLOW_PHASE_PERCENT * shallow_fraction + deep_percent)

    def get_findings(self) -> list[ReviewedMove]:
        """Return the costliest moves. Nearby moves that miss the same best placement are ranked last."""
        distinct_moves: list[ReviewedMove] = []
        duplicate_moves: list[ReviewedMove] = []
        for move in self.costliest_moves[:SHORTLIST_LENGTH]:
            nearby_placements = [
                distinct_move.best_placement
                for distinct_move in distinct_moves
                if abs(distinct_move.after.piece_count - move.after.piece_count)
                <= DUPLICATE_WINDOW_PIECE_COUNT
            ]
            if move.best_placement in nearby_placements:
                duplicate_moves.append(move)
            else:
                distinct_moves.append(move)
        return (distinct_moves + duplicate_moves)[:MAX_FINDING_COUNT]

    def compute_timeline(self) -> Timeline:
        """Return the maximum height, maximum hole count and smoothed speed, in equal buckets of moves."""
        move_count = len(self.moves)
        point_count = min(move_count, MAX_TIMELINE_POINT_COUNT)
        radius = max(MIN_SMOOTHING_RADIUS, move_count // MAX_TIMELINE_POINT_COUNT)
        timeline = Timeline([], [], [])
        for index in range(point_count):
            start = index * move_count // point_count
            bucket = self.moves[start : (index + 1) * move_count // point_count]
            timeline.heights.append(max([len(move.after.playfield.get_stack()) for move in bucket]))
            timeline.hole_counts.append(max([move.hole_count for move in bucket]))
            window = self.moves[max(start - radius, 0) : start + radius + 1]
            duration_ms = window[-1].after.time - max(window[0].before.time, 0)
            timeline.pieces_per_second.append(1000 * len(window) / max(duration_ms, 1))
        return timeline

    def group_finesse_faults(self) -> list[list[ReviewedMove]]:
        """Return the moves with a finesse fault by piece, rotation and column, largest group first."""
        groups: dict[int, list[ReviewedMove]] = {}
        for move in self.moves:
            if move.after.optimal_keys is not None:
                shape, x, _, _ = move.played_placement
                groups.setdefault(get_footprint(shape, x), []).append(move)
        sort_keys = [(-len(group), footprint) for footprint, group in groups.items()]
        return [groups[footprint] for _, footprint in sorted(sort_keys)]
