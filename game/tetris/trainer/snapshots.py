"""Captures a copy of one seat's game after each lock of a replay, and converts such snapshots to a fumen."""

from __future__ import annotations

from game.core.game import MAX_GAME_DURATION_MS
from game.core.playback import Playback
from game.tetris.bots.piece_masks import PIECE_MASKS
from game.tetris.bots.placement import Placement
from game.tetris.modes import MAX_PAGE_COUNT
from game.tetris.rules import TetrisGame
from game.tetris.rulesets import MODERN, RULESETS
from game.tetris.tetromino import compute_silhouette
from game.tetris.trainer.fumen import FumenPage, format_pages

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.core.replay import Replay
    from game.core.scheduler import Coroutine
    from game.tetris.rulesets import Ruleset
    from game.tetris.tetromino import Cell

# For each ruleset. Of the rotations that share a silhouette, the first is kept.
SHAPES_BY_SILHOUETTE = {
    ruleset: {
        shape_mask.shape.silhouette: shape_mask.shape
        for spawn_shape in ruleset.shapes.values()
        for shape_mask in PIECE_MASKS[spawn_shape][::-1]
    }
    for ruleset in RULESETS.values()
}


def find_placement(cells: list[Cell], spin: str = "", ruleset: Ruleset = MODERN) -> Placement:
    """Return the placement that occupies exactly `cells`."""
    left = min([x for x, _ in cells])
    top = min([y for _, y in cells])
    silhouette = compute_silhouette(cells, left, top)
    shape = SHAPES_BY_SILHOUETTE[ruleset][silhouette]
    return Placement(shape, left - shape.left, top - shape.top, spin)


def capture_snapshots(
    replay: Replay, seat: int = 0, start_ms: int = -1, end_ms: int = MAX_GAME_DURATION_MS
) -> Coroutine[list[TetrisGame]]:
    """Return copies of the game of `seat`, oldest first: at the start of each piece, and after the last.

    They cover the pieces that were active from `start_ms` to `end_ms`. Only the last MAX_PAGE_COUNT are kept.
    """
    playback = Playback(replay)
    game = playback.game
    seat_game = game.side(seat)
    assert isinstance(seat_game, TetrisGame)
    snapshots = [seat_game.copy()]

    def capture_if_locked() -> None:
        if seat_game.piece_count != snapshots[-1].piece_count:
            snapshots.append(seat_game.copy())
            retained_count = 1 if seat_game.time <= start_ms else MAX_PAGE_COUNT
            del snapshots[:-retained_count]

    for time, input_seat, action in playback.iterate_inputs():
        if game.outcome or time > end_ms:
            break
        while game.due <= time:  # one deadline at a time, so that no lock is missed
            game.advance(game.due)
            capture_if_locked()
        game.apply_input(time, input_seat, action)
        capture_if_locked()
        yield None
    return snapshots


def build_fumen_pages(snapshots: list[TetrisGame]) -> list[FumenPage]:
    """Return a page for each lock and each playfield edit in `snapshots`, and one for the final state."""
    pages = []
    for before, after in zip(snapshots, snapshots[1:]):
        if after.last_clear and after.last_clear.cells and after.piece_count == before.piece_count + 1:
            pages.append(FumenPage(before.playfield.get_stack(), find_placement(after.last_clear.cells)))
        elif after.playfield.rows != before.playfield.rows and before.playfield.get_stack():
            pages.append(FumenPage(before.playfield.get_stack()))
    pages.append(FumenPage(snapshots[-1].playfield.get_stack()))
    return pages[-MAX_PAGE_COUNT:]


def export_fumen_range(replay: Replay, start_ms: int, end_ms: int) -> Coroutine[str]:
    """Return the fumen of seat 0's playfield from `start_ms` to `end_ms`."""
    snapshots = yield from capture_snapshots(replay, 0, start_ms, end_ms)
    return format_pages(build_fumen_pages(snapshots))
