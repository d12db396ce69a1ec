"""Train a Snake policy with MaskablePPO: python -m docs.examples.train_snake

It saves snake_policy.zip in the current directory. This file is then a bot for `bot` and `match`.
"""

from functools import cache

import gymnasium
import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import SubprocVecEnv

from game.gym import decode_action, encode_action_mask, encode_observation

POLICY_PATH = "snake_policy.zip"
STEP_COUNT = 60_000
FOOD, WALL, HEAD = 1, 3, 7  # cell values; WALL and every higher value blocks the snake
WINDOW_SIZE = 5

torch.set_num_threads(1)


def extract_features(observation):
    """Return the blocked cells around the head, and the direction of the food.

    Features that are relative to the head are learned far faster than the raw board.
    """
    board = observation["board"]
    head_y, head_x = divmod(int((board == HEAD).argmax()), board.shape[1])
    food_y, food_x = divmod(int((board == FOOD).argmax()), board.shape[1])
    is_blocked = np.pad(board >= WALL, WINDOW_SIZE // 2, constant_values=True)
    window = is_blocked[head_y : head_y + WINDOW_SIZE, head_x : head_x + WINDOW_SIZE]
    food_direction = [food_y < head_y, food_x > head_x, food_y > head_y, food_x < head_x]
    return np.append(window, food_direction).astype(np.float32)


class TrainingWrapper(gymnasium.Wrapper):
    """Observes `extract_features`, and gives a reward of -1 for a crash."""

    observation_space = gymnasium.spaces.Box(0, 1, (WINDOW_SIZE**2 + 4,))

    def reset(self, **arguments):
        observation, info = self.env.reset(**arguments)
        return extract_features(observation), info

    def step(self, action):
        observation, reward, is_terminated, is_truncated, info = self.env.step(action)
        if is_terminated and not info["won"]:
            reward = -1.0
        return extract_features(observation), reward, is_terminated, is_truncated, info


def create_env():
    return TrainingWrapper(gymnasium.make("game.gym:Arcade/Snake-v0", mode="walls", size="10x10"))


def train_policy():
    envs = make_vec_env(create_env, 4, vec_env_cls=SubprocVecEnv, vec_env_kwargs={"start_method": "spawn"})
    model = MaskablePPO(
        "MlpPolicy", envs, learning_rate=3e-3, n_steps=256, batch_size=256, n_epochs=4, gamma=0.9, seed=1000
    )
    model.learn(STEP_COUNT).save(POLICY_PATH)
    envs.close()
    print(f"Mean reward of the last episodes: {np.mean([info['r'] for info in model.ep_info_buffer]):.1f}")


@cache
def load_policy():
    return MaskablePPO.load(POLICY_PATH)


def bot(board):
    features = extract_features(encode_observation(board))
    action, _ = load_policy().predict(features, action_masks=encode_action_mask(board), deterministic=True)
    return decode_action(board, action)


if __name__ == "__main__":
    train_policy()
