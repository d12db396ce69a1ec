"""Records bot games with planted blunders: randomly chosen straight drops that create a hole."""

import itertools
import random

from game.core.controller import BotControllerFactory, call_locally
from game.core.replay import format_replay, parse_replay
from game.core.scheduler import Scheduler, run_to_completion
from game.core.session import Session
from game.core.session_store import SessionStore
from game.tetris.bots.bitboard import find_full_rows, find_holes, get_piece_mask
from game.tetris.bots.controller import create_controller
from game.tetris.bots.features import count_holes
from game.tetris.bots.position import Position, serialize_placement
from game.tetris.bots.weights import SURVIVAL_GOAL
from game.tetris.trainer.review import Review
from tools.simulation import parse_setup

BLUNDER_MARGIN = 3  # pieces between a blunder and either end of its interval of the game


def list_blunders(position, fall_mode):
    """Return (placement, route) for each straight drop of the active piece that only adds a hole."""
    move_generator = position.create_move_generators(fall=fall_mode)[0]
    blunders = []
    for placement in move_generator.placements():
        bitboard = position.board | get_piece_mask(placement.shape, placement.x, placement.y)
        is_tuck = bitboard & find_holes(position.board)
        if (
            not is_tuck
            and not find_full_rows(bitboard)
            and count_holes(bitboard) > count_holes(position.board)
        ):
            blunders.append((placement, move_generator.route(placement)))
    return blunders


def record_game_with_blunders(link, seed, piece_count, blunder_count=3, is_survival_only=False):
    """Return a replay of `piece_count` pieces, and the 1-based piece numbers of its blunders.

    With `is_survival_only`, seat 0 plays only to survive, and never sets up spins.
    """
    random_generator = random.Random(seed)
    interval = piece_count // blunder_count
    scheduled_counts = [
        index * interval + random_generator.randrange(BLUNDER_MARGIN, interval - BLUNDER_MARGIN)
        for index in range(blunder_count)
    ]
    blunder_numbers = []
    scheduler = Scheduler(itertools.count().__next__, lambda period_ms: None)
    setup = parse_setup(link)
    session = Session(
        setup.replace_values(seed=seed, bot=setup.mode.seats),
        scheduler,
        SessionStore(),
        BotControllerFactory(),
    )
    player_game = session.game.side(0)
    last_seat_game = session.game.side(setup.mode.seats - 1)

    def call_with_blunders(planner, serialized_position, fall_mode, goal, *arguments):
        """The `RemoteCall` of seat 0, which replaces the result of `planner` when a blunder is due."""
        if scheduled_counts and player_game.piece_count >= scheduled_counts[0]:
            blunders = list_blunders(Position.deserialize(serialized_position), fall_mode)
            if blunders:
                del scheduled_counts[0]
                blunder_numbers.append(player_game.piece_count + 1)
                placement, route = random_generator.choice(blunders)
                return [serialize_placement(placement), route]
        return (
            yield from planner(
                serialized_position, fall_mode, SURVIVAL_GOAL if is_survival_only else goal, *arguments
            )
        )

    opponents = [seat.controller for seat in session.seats[1:]]
    session.assign_controllers([create_controller(session.recorder, 0, call_with_blunders), *opponents])
    session.start()
    while player_game.piece_count < piece_count and not (player_game.outcome or last_seat_game.outcome):
        scheduler.run_due_tasks()
    return parse_replay(format_replay(session.recorder), [setup.cabinet]), blunder_numbers


def run_review(replay, seat=0):
    """Return the completed review of `seat` in `replay`."""
    review = Review(replay, seat, call_locally)
    run_to_completion(review.load_moves())
    run_to_completion(review.analyze_moves())
    return review
