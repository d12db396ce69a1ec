"""The Gymnasium environments, through Gymnasium's public interface."""

import pickle
import runpy
import warnings
from copy import deepcopy
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence

from game.core.errors import BadInput
from game.gym import decode_action, encode_action_mask, encode_observation, get_legal_actions
from game.snake import api as snake
from game.snake.grid import LEFT
from game.snake.modes import SNAKE
from game.tetris import api as tetris
from game.tetris.modes import TETRIS
from tools.simulation import verify_replay

ENV_CONFIGURATIONS = [
    ("Snake", {}),
    ("Snake", {"mode": "duel", "size": "9x7"}),
    ("Snake", {"mode": "portals", "bonus": True}),
    ("Snake", {"mode": "walls", "poison": True, "obstacles": True, "fog": True}),
    ("Tetris", {}),
    ("Tetris", {"mode": "classic"}),
    ("Tetris", {"mode": "dig"}),
    ("Tetris", {"mode": "versus"}),
]
ALL_MODES = [
    *[("Snake", mode.name) for mode in SNAKE.modes],
    *[("Tetris", mode.name) for mode in (*TETRIS.modes, tetris.PUBLISHED)],
]
EXAMPLES_DIRECTORY = Path(__file__).parents[1] / "docs/examples"
EXAMPLE_BOTS = {
    game_name: runpy.run_path(str(EXAMPLES_DIRECTORY / f"{game_name.lower()}_bot.py"))["bot"]
    for game_name in ("Snake", "Tetris")
}


def make_env(game_name, **options):
    return gymnasium.make(f"game.gym:Arcade/{game_name}-v0", **options)


def find_action(view, answer):
    return next(action for action, legal_answer in get_legal_actions(view).items() if legal_answer == answer)


def play_steps(env, bot, max_step_count):
    """Return the result of each step with `bot`, up to the end of the episode."""
    results = []
    while len(results) < max_step_count and env.unwrapped.action_masks().any():
        view = env.unwrapped.view
        results.append(env.step(find_action(view, bot(view))))
    return results


def copy_by_pickling(env):
    return pickle.loads(pickle.dumps(env))


@pytest.mark.parametrize(("game_name", "options"), [*ENV_CONFIGURATIONS, ("Tetris", {"mode": "published"})])
def test_env_passes_check_env_without_warnings(game_name, options):
    with warnings.catch_warnings(action="error"):
        check_env(make_env(game_name, render_mode="rgb_array", **options).unwrapped)


@pytest.mark.parametrize(("game_name", "options"), ENV_CONFIGURATIONS)
@pytest.mark.parametrize("max_step_count", [0, 3, 300])
def test_replay_verifies_at_any_point_of_an_episode(game_name, options, max_step_count):
    env = make_env(game_name, **options)
    observation, info = env.reset(seed=4)
    env.action_space.seed(1)
    rewards = []
    is_terminated = False
    while len(rewards) < max_step_count and not is_terminated:
        if len(rewards) == 2:
            env.unwrapped.replay()  # must not affect the episode
        observation, reward, is_terminated, _, info = env.step(env.action_space.sample(info["action_mask"]))
        assert observation in env.observation_space
        rewards.append(reward)
    replay_code = env.unwrapped.replay()
    replayed_game = verify_replay(replay_code).game
    assert sum(rewards) == info["score"]
    if is_terminated and options.get("mode") != "duel":
        assert replayed_game.score == info["score"]
        assert not info["action_mask"].any()
    env.reset()
    assert env.unwrapped.replay(previous=True) == replay_code != env.unwrapped.replay()


@pytest.mark.parametrize(
    ("game_name", "api", "options"),
    [
        ("Snake", snake, {"mode": "walls", "size": "8x8"}),
        *[("Snake", snake, {"mode": "duel", "size": "9x9", "skill": skill}) for skill in (1, 2, 3)],
        ("Tetris", tetris, {"max_lines": 10}),
        ("Tetris", tetris, {"mode": "versus", "skill": 2, "max_lines": 12}),
        ("Tetris", tetris, {"mode": "versus", "skill": 10, "max_lines": 1}),
    ],
)
def test_copied_env_plays_the_same_game_as_play(game_name, api, options):
    bot = EXAMPLE_BOTS[game_name]
    env = make_env(game_name, **options)
    env.reset(seed=9)
    while play_steps(env, bot, 3):
        env = deepcopy(env)
    assert env.unwrapped.replay() == api.play(bot, seed=9, **options).replay()


@pytest.mark.parametrize(("game_name", "mode"), ALL_MODES)
@pytest.mark.parametrize("copy_env", [deepcopy, copy_by_pickling])
def test_copy_continues_identically_and_independently(game_name, mode, copy_env):
    bot = EXAMPLE_BOTS[game_name]
    env = copy_env(make_env(game_name, mode=mode))
    env.reset(seed=3)
    play_steps(env, bot, 2)
    duplicate = copy_env(env)
    abandoned_branch = copy_env(env)
    for _ in range(4):
        abandoned_branch.step(0)
    assert data_equivalence(play_steps(duplicate, bot, 5), play_steps(env, bot, 5))
    if mode != "published":
        assert duplicate.unwrapped.replay() == env.unwrapped.replay()
    assert data_equivalence(duplicate.reset(), env.reset())


def test_long_episode_can_be_pickled():
    env = make_env("Tetris", lines=0)
    env.reset(seed=1)
    assert len(play_steps(env, EXAMPLE_BOTS["Tetris"], 1000)) == 1000
    assert copy_by_pickling(env).unwrapped.replay() == env.unwrapped.replay()


@pytest.mark.parametrize("game_name", ["Snake", "Tetris"])
def test_seed_of_make_applies_to_the_first_reset_only(game_name):
    env = make_env(game_name, seed=5)
    reference_env = make_env(game_name)
    first_result = env.reset()
    assert data_equivalence(first_result, reference_env.reset(seed=5))
    second_result = env.reset()
    assert data_equivalence(second_result, reference_env.reset())
    assert not data_equivalence(first_result, second_result)
    assert data_equivalence(make_env(game_name, seed=5).reset(seed=6), reference_env.reset(seed=6))


@pytest.mark.parametrize("game_name", ["Snake", "Tetris"])
def test_action_masks_before_reset_raises_reset_needed(game_name):
    with pytest.raises(gymnasium.error.ResetNeeded, match=r"Call reset\(\)"):
        make_env(game_name).unwrapped.action_masks()


@pytest.mark.parametrize(("game_name", "options"), [*ENV_CONFIGURATIONS, ("Tetris", {"mode": "published"})])
def test_policy_as_a_bot_gets_the_observations_of_the_env(game_name, options):
    env = make_env(game_name, **options)
    expected_observation, info = env.reset(seed=2)
    env.action_space.seed(0)

    def bot(view):
        nonlocal expected_observation, info
        assert data_equivalence(encode_observation(view), expected_observation)
        assert data_equivalence(encode_action_mask(view), info["action_mask"])
        action = env.action_space.sample()  # often masked
        expected_observation, _, _, _, info = env.step(action)
        return decode_action(view, action)

    result = {"Snake": snake, "Tetris": tetris}[game_name].play(bot, seed=2, **options)
    assert (result.score, result.count) == (info["score"], info["count"])
    assert not info["action_mask"].any()


def test_encode_observation_rejects_other_types():
    with pytest.raises(TypeError, match="must be a Board or a Turn, got dict"):
        encode_observation({})


@pytest.mark.parametrize("options", [{}, {"level": 20}, {"mode": "classic"}, {"mode": "published"}])
def test_tetris_actions_number_the_placements_by_the_documented_formula(options):
    env = make_env("Tetris", **options).unwrapped
    env.action_space.seed(0)
    for seed in range(8):
        env.reset(seed=seed)
        while env.action_masks().any():
            expected = {}
            for placement in sorted(env.view.placements, key=lambda item: (item.target.y, item.spin)):
                action = 40 * placement.hold + 10 * placement.target.shape.rotation + placement.cells[0][0]
                while action in expected:
                    action += 80
                if action < 320:
                    expected[action] = placement
            assert get_legal_actions(env.view) == expected
            env.step(env.action_space.sample(env.action_masks()))


@pytest.mark.parametrize(("max_lines", "expected_flags"), [(1000, (True, False)), (3, (False, True))])
def test_published_env_rewards_the_lines_of_play(max_lines, expected_flags):
    options = {"mode": "published", "size": "10x8", "seed": 1, "max_lines": max_lines}
    env = make_env("Tetris", **options)
    env.reset()
    results = play_steps(env, EXAMPLE_BOTS["Tetris"], 10_000)
    line_count = tetris.play(EXAMPLE_BOTS["Tetris"], **options).count
    assert sum(reward for _, reward, *_ in results) == line_count >= 3
    assert results[-1][2:4] == expected_flags
    with pytest.raises(BadInput, match="no replay"):
        env.unwrapped.replay()


def test_tetris_training_example_saves_a_policy_that_plays_as_a_bot(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(EXAMPLES_DIRECTORY)
    import train_tetris

    monkeypatch.setattr(train_tetris, "GENERATION_COUNT", 1)
    monkeypatch.setattr(train_tetris, "GAMES_PER_CANDIDATE", 1)
    train_tetris.train_policy()
    assert tetris.play(train_tetris.bot, mode="published", max_lines=5).count >= 5


def test_tetris_actions_and_observations_match_the_documented_encoding():
    env = make_env("Tetris", mode="practice", queue="ITO", render_mode="ansi")
    observation, info = env.reset()
    assert list(observation["pieces"][:4]) == [1, 0, 3, 2]
    assert list(np.flatnonzero(info["action_mask"][:40])) == [*range(7), *range(10, 20)]
    observation, *_ = env.step(40 + 10 * 1 + 8)  # hold, one clockwise turn, column 8
    assert env.render().split()[-3:] == ["........t.", "........tt", "........t."]
    assert env.render().startswith("o.i.")
    assert observation["board"][-2].tolist() == [0] * 8 + [1, 1]
    env.step(9)  # masked, because an O does not fit in the last column
    assert env.render().split()[-4] == "........oo"


def test_snake_observation_shows_poison_obstacles_and_fog():
    env = make_env("Snake", size="10x10", poison=True, obstacles=True, seed=1)
    env.reset()
    observation, *_ = play_steps(env, EXAMPLE_BOTS["Snake"], 60)[-1]
    board = env.unwrapped.view
    for value, cells in [(3, board.walls), (9, board.poisons)]:
        assert cells
        assert [(x, y) for y, x in np.argwhere(observation["board"] == value)] == cells

    env = make_env("Snake", fog=True, seed=1)
    env.reset()
    env = deepcopy(env)
    observation, *_ = env.step(0)
    is_hidden = [[not env.unwrapped.view.is_visible((x, y)) for x in range(20)] for y in range(20)]
    assert np.any(is_hidden)
    assert (observation["board"] == 10).tolist() == is_hidden
    assert make_env("Snake").observation_space["board"].high.max() == 8


def test_snake_masks_reversal_and_is_truncated_without_food():
    env = make_env("Snake", size="5x5", render_mode="rgb_array")
    observation, info = env.reset(seed=41)
    assert list(info["action_mask"]) == [1, 1, 1, 0]
    assert observation["board"][2].tolist() == [5, 5, 7, 0, 0]
    assert env.render().shape == (80, 80, 3)
    assert len(np.unique(env.render().reshape(-1, 3), axis=0)) == 4
    end_flags = []
    for _ in range(2500):
        _, _, is_terminated, is_truncated, _ = env.step(LEFT)
        end_flags.append((is_terminated, is_truncated))
    assert set(end_flags[:-1]) == {(False, False)}
    assert end_flags[-1] == (False, True)


@pytest.mark.parametrize(
    ("game_name", "mode", "vectorization_mode"), [("Snake", "walls", "sync"), ("Tetris", "dig", "async")]
)
def test_vector_env_resets_and_keeps_the_previous_replays(game_name, mode, vectorization_mode):
    envs = gymnasium.make_vec(f"game.gym:Arcade/{game_name}-v0", 2, vectorization_mode, mode=mode)
    observations, infos = envs.reset(seed=0)
    has_terminated = np.zeros(2, bool)
    for _ in range(40):
        actions = [np.argmax(mask) for mask in infos["action_mask"]]
        observations, _, terminations, _, infos = envs.step(actions)
        has_terminated |= terminations
    assert has_terminated.all()
    assert len(observations["board"]) == 2
    assert all(verify_replay(code).game.outcome == "lost" for code in envs.call("replay", previous=True))
    envs.close()


@pytest.mark.parametrize("options", [{"mode": "chess"}, {"size": "10x10"}, {"level": 99}, {"seed": -1}])
def test_invalid_option_raises_bad_input(options):
    with pytest.raises(BadInput):
        make_env("Tetris", **options)
