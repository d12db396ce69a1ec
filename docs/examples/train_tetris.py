"""Train a Tetris policy with the cross-entropy method: python -m docs.examples.train_tetris

The policy plays the placement whose features have the highest weighted sum. Training saves the weights as
tetris_policy.npy in the current directory. This file is then a bot for `bot` and `match`.
"""

from functools import cache
from itertools import pairwise

import gymnasium
import numpy as np

from game.gym import decode_action, get_legal_actions

POLICY_PATH = "tetris_policy.npy"
GENERATION_COUNT = 10
POPULATION_SIZE = 40
ELITE_COUNT = 6
GAMES_PER_CANDIDATE = 4
FEATURE_COUNT = 6
EXTRA_DEVIATION = 0.1  # keeps the search from converging early


def extract_features(placement):
    """Return the landing height, lines, holes, bumpiness, well depth and row count of `placement`."""
    stack = placement.after
    heights = stack.heights
    top = max(heights)
    steps = [right - left for left, right in pairwise((top, *heights, top))]
    well_depths = [min(-down, up) for down, up in pairwise(steps) if down < 0 < up]
    return (
        sum(y for _, y in placement.cells) / 4,
        placement.lines,
        stack.holes * 4,
        sum(map(abs, steps[1:-1])),
        sum(depth * (depth + 1) / 2 for depth in well_depths),
        top,
    )


def choose_action(turn, weights):
    placements = get_legal_actions(turn)
    values = np.array([extract_features(placement) for placement in placements.values()]) @ weights
    return list(placements)[values.argmax()]


def play_episode(env, weights, seed):
    """Return the total reward, which is the number of lines."""
    env.reset(seed=seed)
    total_reward = 0
    while True:
        _, reward, is_terminated, is_truncated, _ = env.step(choose_action(env.unwrapped.view, weights))
        total_reward += reward
        if is_terminated or is_truncated:
            return total_reward


def train_policy():
    # Games on a low playfield are short, and their weights transfer to a higher one.
    env = gymnasium.make("game.gym:Arcade/Tetris-v0", mode="published", size="10x6")
    generator = np.random.default_rng(0)
    mean = np.zeros(FEATURE_COUNT)
    deviation = np.ones(FEATURE_COUNT)
    for generation in range(GENERATION_COUNT):
        population = generator.normal(mean, deviation, (POPULATION_SIZE, FEATURE_COUNT))
        seeds = generator.integers(1000, 1_000_000, GAMES_PER_CANDIDATE).tolist()
        rewards = [np.mean([play_episode(env, weights, seed) for seed in seeds]) for weights in population]
        elite = population[np.argsort(rewards)[-ELITE_COUNT:]]
        mean = elite.mean(axis=0)
        deviation = elite.std(axis=0) + EXTRA_DEVIATION
        print(f"Generation {generation + 1}: {np.mean(rewards):.1f} lines a game")
    np.save(POLICY_PATH, mean)


@cache
def load_policy():
    return np.load(POLICY_PATH)


def bot(turn):
    return decode_action(turn, choose_action(turn, load_policy()))


if __name__ == "__main__":
    train_policy()
