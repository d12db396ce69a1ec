"""The Gymnasium environments. A step is one answer of a bot, and its reward is the points scored."""

from abc import ABC, abstractmethod
from copy import deepcopy
from functools import partial
from typing import Any, Generic, Self, SupportsInt, TypeVar

import gymnasium
import numpy as np
from gymnasium import spaces

from game.core.errors import BadInput
from game.core.options import SEED_COUNT
from game.gym.encoding import (
    BASIC_SNAKE_SYMBOLS,
    MAX_COUNTER_VALUE,
    OBSERVED_PIECE_COUNT,
    PIECE_CODES,
    ActionMask,
    Codec,
    Observation,
    SnakeCodec,
    TetrisCodec,
)
from game.gym.episodes import PublishedEpisode, SnakeOpponent, SteppedEpisode, TetrisOpponent
from game.snake import api as snake
from game.tetris import api as tetris
from game.tetris.playfield import HEIGHT, WIDTH

Info = dict[str, Any]
AnyEpisode = SteppedEpisode | PublishedEpisode
ViewT = TypeVar("ViewT")  # what a bot receives

RENDER_MODES = ("ansi", "rgb_array")
RESET_NEEDED_MESSAGE = "There is no episode yet. Call reset() before step(), action_masks() or view."
UNLIMITED_LINES = SEED_COUNT  # more than a game can reach within its time limit


class ArcadeEnv(gymnasium.Env[Observation, SupportsInt], ABC, Generic[ViewT]):
    """The episode loop that both games share. `initial_seed` is the default seed of the first `reset`."""

    metadata = {"render_modes": list(RENDER_MODES), "render_fps": 8}  # noqa: RUF012

    def __init__(self, action_count: int, initial_seed: int | None, render_mode: str | None) -> None:
        if render_mode is not None and render_mode not in RENDER_MODES:
            raise BadInput(f"render_mode must be ansi or rgb_array, got {render_mode!r}.")
        self.render_mode = render_mode
        self.action_space = spaces.Discrete(action_count)
        self.initial_seed = initial_seed
        self.episode: AnyEpisode | None = None
        self.previous_episode: AnyEpisode | None = None
        self.score = 0
        # Caches of the current step. A copy of the environment rebuilds them from its own episode.
        self._view: ViewT | None = None
        self._codec: Codec | None = None

    @abstractmethod
    def _create_episode(self, seed: int) -> AnyEpisode:
        """Return the game of `seed`, at its first choice."""

    @abstractmethod
    def _create_codec(self, view: ViewT) -> Codec:
        """Return the encodings of `view`."""

    def _get_episode(self) -> AnyEpisode:
        if self.episode is None:
            raise gymnasium.error.ResetNeeded(RESET_NEEDED_MESSAGE)
        return self.episode

    @property
    def view(self) -> ViewT:
        """The Board or Turn that a bot would receive at this step."""
        if self._view is None:
            self._view = self._get_episode().observe()
        return self._view

    def _get_codec(self) -> Codec:
        if self._codec is None:
            self._codec = self._create_codec(self.view)
        return self._codec

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, Info]:
        """Start an episode. `seed` gives the same game as in `play` and in the page."""
        if seed is None and self.episode is None:
            seed = self.initial_seed
        super().reset(seed=seed)
        game_seed = int(self.np_random.integers(SEED_COUNT)) if seed is None else seed % SEED_COUNT
        self.previous_episode = self.episode
        self.episode = self._create_episode(game_seed)
        return self._observe_step(self.episode)

    def step(self, action: SupportsInt) -> tuple[Observation, float, bool, bool, Info]:
        """Apply `action`, and return (observation, reward, terminated, truncated, info)."""
        episode = self._get_episode()
        previous_score = self.score
        if episode.needs_answer:
            episode.apply_answer(self._get_codec().decode_action(action))
        observation, info = self._observe_step(episode)
        is_truncated = episode.is_truncated()
        is_terminated = not episode.needs_answer and not is_truncated
        return observation, float(self.score - previous_score), is_terminated, is_truncated, info

    def _observe_step(self, episode: AnyEpisode) -> tuple[Observation, Info]:
        """Update the score and the caches from `episode`, and return (observation, info)."""
        self._view = None
        self._codec = None
        result = episode.get_own_result()
        self.score = result.score
        mask = self.action_masks()
        info = {"action_mask": mask, "score": result.score, "count": result.count, "won": result.won}
        return self._get_codec().encode_observation(), info

    def action_masks(self) -> ActionMask:
        """Return an array with 1 for each legal action and 0 for every other. A finished game has none."""
        codec = self._get_codec()
        if self._get_episode().needs_answer:
            return codec.encode_action_mask()
        return np.zeros(codec.action_count, np.int8)

    def replay(self, previous: bool = False) -> str:
        """Return the replay code of this episode or, with `previous`, of the one before the last reset.

        The replay of an unfinished episode ends with the player resigning.
        """
        episode = self.previous_episode if previous else self.episode
        if episode is None:
            raise BadInput(f"There is no such episode for replay(previous={previous}).")
        return episode.format_replay()

    def render(self) -> Any:  # Gymnasium's RenderFrame is an unbound TypeVar
        """Return text for "ansi", an array of RGB pixels for "rgb_array", and None without a render mode."""
        if self.render_mode is None:
            return None
        codec = self._get_codec()
        return codec.format_text() + "\n" if self.render_mode == "ansi" else codec.render_pixels()

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_view": None, "_codec": None}

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        """Return an independent environment. It shares the attributes that stepping never changes."""
        duplicate = object.__new__(type(self))
        memo[id(self)] = duplicate
        for constant in (self.observation_space, self.spec, self.previous_episode):
            memo.setdefault(id(constant), constant)
        vars(duplicate).update(deepcopy(self.__getstate__(), memo))
        return duplicate


class SnakeEnv(ArcadeEnv[snake.Board]):
    """Snake, with the `options` of `play`. `SnakeCodec` describes the actions."""

    def __init__(self, render_mode: str | None = None, seed: int | None = None, **options: Any) -> None:
        setup = snake.create_setup(seed=0 if seed is None else seed, **options)
        super().__init__(SnakeCodec.action_count, None if seed is None else setup["seed"], render_mode)
        self.options = options
        width, height = setup["size"]
        # A saved model loads only into an equal space, so a game without modifiers omits their values.
        has_modifiers = setup.get("poison", False) or setup.get("fog", False)
        symbols = SnakeCodec.symbols if has_modifiers else BASIC_SNAKE_SYMBOLS
        self.observation_space = spaces.Dict(
            board=spaces.Box(0, len(symbols) - 1, (height, width), np.uint8),
            heading=spaces.Discrete(len(snake.DIRECTIONS)),
        )

    def _create_episode(self, seed: int) -> AnyEpisode:
        return SteppedEpisode(snake.create_setup(seed=seed, **self.options), snake.Agent, SnakeOpponent)

    def _create_codec(self, view: snake.Board) -> Codec:
        return SnakeCodec(view)


class TetrisEnv(ArcadeEnv[tetris.Turn]):
    """Tetris, with the `options` of `play`. `TetrisCodec` describes the actions.

    An episode is truncated at `max_lines`; by default, never. Only the mode "published" accepts a `size`.
    """

    def __init__(
        self,
        render_mode: str | None = None,
        seed: int | None = None,
        size: str | None = None,
        max_lines: int = UNLIMITED_LINES,
        **options: Any,
    ) -> None:
        setup = tetris.create_setup(seed=0 if seed is None else seed, **options)
        super().__init__(TetrisCodec.action_count, None if seed is None else setup["seed"], render_mode)
        self.options = options
        self.published_height = tetris.parse_published_height(setup, size)
        self.max_lines = max_lines
        self.observation_space = spaces.Dict(
            board=spaces.Box(0, 1, (HEIGHT, WIDTH), np.uint8),
            pieces=spaces.MultiDiscrete([len(PIECE_CODES)] * OBSERVED_PIECE_COUNT),
            state=spaces.Box(0, MAX_COUNTER_VALUE, (3,), np.uint8),
        )

    def _create_episode(self, seed: int) -> AnyEpisode:
        if self.published_height is not None:
            return PublishedEpisode(seed, self.published_height, self.max_lines)
        create_agent = partial(tetris.Agent, max_lines=self.max_lines)
        return SteppedEpisode(tetris.create_setup(seed=seed, **self.options), create_agent, TetrisOpponent)

    def _create_codec(self, view: tetris.Turn) -> Codec:
        return TetrisCodec(view)
