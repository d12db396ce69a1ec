"""Fit the Snake bot's parameters by CMA-ES, from their current values: `python -m benchmarks.tune_snake`.

It needs benchmarks/requirements.txt. It prints the new values, to be copied into the bot's source.
"""

import argparse
from collections.abc import Sequence
from statistics import mean
from types import ModuleType
from typing import NamedTuple

import cma

from game.snake.api import play
from game.snake.bots import cell_tree_bot, pathfinder


class Parameter(NamedTuple):
    """A module constant to be fitted."""

    module: ModuleType
    name: str
    initial_value: int


PARAMETER_NAMES = {
    pathfinder: (
        "SHAPE_WEIGHT_SLOPE",
        "NO_EDGE_COST",
        "EXCLUDED_EDGE_COST",
        "EXCLUDED_EDGE_BODY_COST",
        "INCLUDED_EDGE_COST",
        "INCLUDED_EDGE_BODY_COST",
        "UNDECIDED_INNER_COST",
        "UNDECIDED_CROSS_COST",
        "NEXT_BLOCK_BODY_COST",
        "BORDER_DISTANCE_COST",
        "ENCLOSED_CELL_COST",
        "HALF_COST_REGION_SIZE",
        "FULL_COST_DURATION_PERCENT",
        "WAIT_STEP_COST",
        "DETOUR_STEP_COUNT",
    ),
    cell_tree_bot: (
        "ENCLOSURE_BASE_STEPS",
        "ENCLOSURE_INNER_PERCENT",
        "ENCLOSURE_CROSS_PERCENT",
        "ENCLOSURE_REGION_PERCENT",
    ),
}
PARAMETERS = [
    Parameter(module, name, getattr(module, name))
    for module, names in PARAMETER_NAMES.items()
    for name in names
]
FIRST_SEED = 10_000  # disjoint from the seeds of the tests and of the other benchmarks
POPULATION_SIZE = 40
LOST_GAME_STEP_COUNT = 10**9


def apply_candidate(candidate: Sequence[float]) -> None:
    """Set the parameters. `candidate` holds log2 of each one's ratio to its initial value, so signs stay."""
    for parameter, exponent in zip(PARAMETERS, candidate):
        setattr(parameter.module, parameter.name, round(parameter.initial_value * 2**exponent))


def evaluate_candidate(candidate: Sequence[float], size: str, seeds: range) -> float:
    """Return the mean step count with the parameters of `candidate`."""
    apply_candidate(candidate)
    results = [play(mode="published", size=size, seed=seed) for seed in seeds]
    return mean(result.count if result.won else LOST_GAME_STEP_COUNT for result in results)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.tune_snake", description=__doc__)
    parser.add_argument("--size", default="20x20")
    parser.add_argument("--generations", type=int, default=6)
    parser.add_argument(
        "--games", type=int, default=3, help=f"games for each of a generation's {POPULATION_SIZE} candidates"
    )
    parser.add_argument("--spread", type=float, default=0.15, help="initial standard deviation, in log2")
    arguments = parser.parse_args()
    optimizer = cma.CMAEvolutionStrategy(
        [0] * len(PARAMETERS), arguments.spread, {"popsize": POPULATION_SIZE, "seed": 1, "verbose": -9}
    )
    for generation in range(arguments.generations):
        first_seed = FIRST_SEED + generation * arguments.games
        seeds = range(first_seed, first_seed + arguments.games)
        candidates = optimizer.ask()
        step_counts = [evaluate_candidate(candidate, arguments.size, seeds) for candidate in candidates]
        optimizer.tell(candidates, step_counts)
        print(f"# generation {generation + 1}: {mean(step_counts):,.0f} steps", flush=True)
    apply_candidate(optimizer.mean)  # the best single candidate is mostly sampling noise
    for parameter in PARAMETERS:
        print(f"{parameter.name} = {getattr(parameter.module, parameter.name)}")


if __name__ == "__main__":
    main()
