"""Starts practice and puzzle sessions on a fake clock, and plays their hints."""

from game.core.controller import BotControllerFactory
from game.core.encoding import percent_encode
from game.profile.puzzle_progress import PuzzleProgress
from game.tetris.bots.input_timing import InputTiming, generate_route_inputs
from game.tetris.trainer.fumen import format_fumen
from game.tetris.trainer.key_sequences import find_route
from game.tetris.trainer.practice_session import PracticeSession
from game.tetris.trainer.puzzle_catalog import CELLS_BY_SYMBOL
from game.tetris.trainer.puzzle_session import PuzzleSession
from tests.core.session_harness import SessionHarness
from tools.memory_store import MemoryStore

OPENER_FUMEN = "v115@vhFRQJUGJKJJvMJTNJGBJ"  # six pages, which lock I, Z, L, S, O and J
PERFECT_CLEAR_FUMEN = "v115@9gE8DeG8CeH8BeG8CeA8JeAgH"  # three pieces from a four-line perfect clear


def encode_diagram(diagram):
    """Return the fumen of `diagram`, whose rows are separated by whitespace."""
    return format_fumen([[CELLS_BY_SYMBOL.get(symbol, symbol) for symbol in row] for row in diagram.split()])


def create_practice_session(setup, scheduler, store):
    return PracticeSession(setup, scheduler, store, BotControllerFactory())


def start_practice(fumen="", options="", store=None):
    """Return a harness with a running practice session or, if `store` is given, its saved one, paused."""
    link = f"tetris/practice?fumen={percent_encode(fumen)}&{options}"
    harness = SessionHarness(link, store, create_practice_session, bool(store))
    return harness if store else harness.run_script("start")


def start_puzzle(options, store=None, should_resume=False):
    store = store or MemoryStore()
    on_solved = PuzzleProgress(store.create_profile().store).merge

    def create_session(setup, scheduler, session_store):
        return PuzzleSession(setup, scheduler, session_store, on_solved)

    return SessionHarness("tetris/puzzle?" + options, store, create_session, should_resume).run_script(
        "start"
    )


def play_target(harness):
    """Lock a piece on the session's target, after a hold if that needs one. Return `harness`."""
    target = harness.session.get_target()
    _, route = find_route(harness.game, target)
    if target.shape.piece_type != harness.game.piece.shape.piece_type:
        harness.run_script("hold")
    for _, _, action in generate_route_inputs(harness.game, route, InputTiming(0, 0, 0)):
        harness.session.apply_input(0, action, harness.time)
    return harness.run_script("drop")


def get_visible_queue(harness):
    """Return the active piece and the previews."""
    return harness.game.piece.shape.piece_type + harness.game.get_previews()


def get_hold_and_queue(harness):
    return harness.game.held_piece, get_visible_queue(harness)
