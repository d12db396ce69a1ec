"""Tune one column of game/tetris/bots/weights.py by CMA-ES: `python -m benchmarks.tune_tetris GOAL`.

It starts from the current weights, and prints its estimate after each generation. It needs
`pip install -r benchmarks/requirements.txt`.
"""

import argparse
import json
import random
import time

import cma
import numpy

from benchmarks.turn_based_game import Bot, Seat, create_search_bot, play_solo
from game.tetris.bots.features import get_stack_height
from game.tetris.bots.reach import FALL_20G
from game.tetris.bots.weights import GOALS, WEIGHTS

FIXED_WEIGHT_KEYS = ("row_sent", "point")
DEFAULT_STEP_SIZE = 300  # the initial step for a feature that occurs once on a board
# Smaller steps for features that occur many times.
STEP_SIZES = {
    "block": 15,
    "high": 20,
    "height": 40,
    "cover": 30,
    "lid": 50,
    "perilous": 60,
    "step": 40,
    "step_2": 50,
    "step_3": 50,
    "pit": 60,
    "deep_pit": 80,
    "ready": 70,
    "combo": 120,
    **dict.fromkeys(("hole", "nook", "row_with_holes", "roof", "garbage", "notch"), 130),
    **{f"shaft_{distance}": 200 for distance in range(5)},
}
POPULATION_SIZE = 24
PIECES_PER_GAME = 250
# The simulated opponent.
ATTACK_ROW_COUNTS = (1, 2, 4, 4, 5, 5, 5, 7)
ATTACK_PROBABILITY = 0.13  # per piece
MAX_SAFE_HEIGHT = 8
TOP_OUT_PENALTY_ROWS = 10
FIRST_SEED = 1_000_000  # far above the seeds of tetris_attack.py and tetris_bot.py
SEEDS_PER_GENERATION = 1000


def evaluate_under_attack(bot: Bot, seed: int) -> float:
    """Return the rows that `bot` sends while it receives random garbage, less penalties.

    Top-outs are too rare to learn from, so each piece played on a high stack is penalized as well.
    """
    generator = random.Random(seed)
    seat = Seat(seed)
    fitness = 0.0
    for piece_index in range(PIECES_PER_GAME):
        if generator.random() < ATTACK_PROBABILITY:
            seat.pending_attacks.append(generator.choice(ATTACK_ROW_COUNTS))
        seat.play_turn(bot)
        excess_height = max(get_stack_height(seat.position.board) - MAX_SAFE_HEIGHT, 0)
        fitness -= excess_height**2 / 100
        if not seat.is_alive:
            fitness += seat.sent_row_count - TOP_OUT_PENALTY_ROWS
            seat = Seat(seed + piece_index + 1)
    return fitness + seat.sent_row_count


def compute_fitness(goal: str, weights: dict[str, int], budget: int, seed: int) -> float:
    """Return rows or points per piece, over one solo game and one game under attack or at 20G."""
    bot = create_search_bot(budget=budget, weights=weights, half_turns=False)
    solo_seat = play_solo(bot, seed, PIECES_PER_GAME)
    if goal == "attack":
        total = solo_seat.sent_row_count + evaluate_under_attack(bot, seed)
    else:
        bot_at_20g = create_search_bot(budget=budget // 2, weights=weights, fall=FALL_20G)
        total = solo_seat.score + play_solo(bot_at_20g, seed, PIECES_PER_GAME).score
    return total / (2 * PIECES_PER_GAME)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.tune_tetris", description=__doc__)
    parser.add_argument("goal", choices=GOALS)
    parser.add_argument("--minutes", type=float, default=30, help="the CPU time limit; default 30")
    parser.add_argument("--budget", type=int, default=700, help="the bot's nodes per piece; default 700")
    parser.add_argument("--sigma", type=float, default=1, help="scales the initial steps; default 1")
    parser.add_argument("--seed", type=int, default=1, help="1 or more; each seed plays different games")
    arguments = parser.parse_args()
    initial_weights = WEIGHTS[arguments.goal]
    tuned_keys = [key for key in initial_weights if key not in FIXED_WEIGHT_KEYS]

    def decode_weights(point: numpy.ndarray) -> dict[str, int]:
        """Return the weights for `point`, whose coordinates are steps from `initial_weights`."""
        return initial_weights | {
            key: initial_weights[key] + round(coordinate * STEP_SIZES.get(key, DEFAULT_STEP_SIZE))
            for key, coordinate in zip(tuned_keys, point)
        }

    options = {"popsize": POPULATION_SIZE, "seed": arguments.seed, "CMA_diagonal": True, "verbose": -9}
    strategy = cma.CMAEvolutionStrategy([0] * len(tuned_keys), arguments.sigma, options)
    generation_means = []
    while time.process_time() < 60 * arguments.minutes:
        # All candidates of a generation play the same games.
        seed = FIRST_SEED * arguments.seed + SEEDS_PER_GENERATION * len(generation_means)
        points = strategy.ask()
        fitnesses = [
            compute_fitness(arguments.goal, decode_weights(point), arguments.budget, seed) for point in points
        ]
        strategy.tell(points, [-fitness for fitness in fitnesses])
        generation_means.append(strategy.mean.copy())
        # The average over the last quarter of the generations is less noisy than the last mean.
        recent_means = generation_means[len(generation_means) * 3 // 4 :]
        estimate = decode_weights(numpy.mean(recent_means, axis=0))
        print(len(generation_means), f"{numpy.mean(fitnesses):.3f}", json.dumps(estimate), flush=True)


if __name__ == "__main__":
    main()
