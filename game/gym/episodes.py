"""Episodes that advance one choice at a time, and can be pickled and deep-copied between two choices.

A generator can be neither pickled nor copied. So every step creates its own controllers, and all state that
outlasts the step is in attributes.
"""

import pickle
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any, Self

from game.core.api import Agent, Episode, Result, run_controllers
from game.core.controller import call_locally
from game.core.errors import BadInput
from game.core.replay import format_replay
from game.core.setup import Setup
from game.gym.serialization import serialize_state
from game.snake.bots.bot_selection import DUEL_BOT_CLASSES
from game.snake.grid import DIRECTIONS
from game.tetris.api import Placement
from game.tetris.api.published import PublishedGame
from game.tetris.bots.controller import create_bot

if TYPE_CHECKING:
    from game.core.game import TimedInput


class Opponent(ABC):
    """The built-in bot in the seat of `agent`. It plans all the inputs of a move at once."""

    def __init__(self, agent: Agent) -> None:
        self.agent = agent
        self.planned_inputs: list[TimedInput] = []

    @abstractmethod
    def plan_move(self) -> list["TimedInput"]:
        """Return the inputs of the next move: at least one."""

    def generate_inputs(self) -> Iterator["TimedInput"]:
        """Return a controller that starts at the first input that has not been applied."""
        while True:
            if not self.planned_inputs:
                self.planned_inputs = self.plan_move()
            yield self.planned_inputs[0]
            del self.planned_inputs[0]


class SnakeOpponent(Opponent):
    def __init__(self, agent: Agent) -> None:
        super().__init__(agent)
        self.bot = DUEL_BOT_CLASSES[agent.recorder.setup["skill"] - 1](agent.game, agent.seat)

    def plan_move(self) -> list["TimedInput"]:
        (direction,) = (direction for direction in self.bot.choose_direction() if direction is not None)
        return list(self.agent.generate_inputs(self.agent.game, DIRECTIONS[direction]))


class TetrisOpponent(Opponent):
    def __init__(self, agent: Agent) -> None:
        super().__init__(agent)
        self.bot = create_bot(agent.recorder, agent.seat)

    def plan_move(self) -> list["TimedInput"]:
        """Play one piece on a copy of this seat's game. The other seat can't affect it before it locks."""
        game = self.agent.game.copy()
        inputs = []
        for timed_input in self.bot.generate_piece_inputs(game, call_locally):
            if isinstance(timed_input, tuple):
                game.apply_input(*timed_input)
                inputs.append(timed_input)
        return inputs


class SteppedEpisode(Episode):
    """A game in which the caller makes the choices of seat 0. `create_opponent` fills seat 1 of a match."""

    def __init__(
        self, setup: Setup, create_agent: Callable[..., Agent], create_opponent: Callable[[Agent], Opponent]
    ) -> None:
        super().__init__(setup, create_agent, [True])
        self.pending_agents = iter(())
        self.agent = self.agents[0]
        self.opponents = [create_opponent(agent) for agent in self.agents[1:]]
        self.choices: list[Any] = []
        self.needs_answer = self._run_to_next_choice(())

    def _run_to_next_choice(self, inputs: Iterable["TimedInput"]) -> bool:
        """Apply `inputs` for seat 0, and play on until it must choose. Return False if the game ends."""
        controllers: list[Iterator[Any]] = [chain(inputs, self.agent.run_controller(uses_builtin_bot=False))]
        for opponent in self.opponents:
            controllers.append(opponent.generate_inputs())
        return next(run_controllers(self.recorder, controllers), None) is not None

    def observe(self) -> Any:
        return self.agent.observe()

    def apply_answer(self, answer: object) -> None:
        """Play `answer` to the last observation."""
        agent = self.agent
        choice = agent.parse_answer(answer)
        self.choices.append(choice)
        self.needs_answer = self._run_to_next_choice(agent.generate_inputs(agent.game, choice))

    def is_truncated(self) -> bool:
        return self.agent.is_retired

    def get_own_result(self) -> Result:
        return self.get_result(self.agent)

    def list_choices_by_seat(self) -> Sequence[Sequence[Any]]:
        return [self.choices]

    def format_replay(self) -> str:
        return format_replay(self.record_key_inputs())

    def _serialize(self, choices: list[Any]) -> bytes:
        """Return the pickled attributes, with `choices` in place of `self.choices`."""
        # Only splits read a timeline, and pickling that linked list would exceed the recursion limit.
        for game in (self.game, *[agent.game for agent in self.agents]):
            game.timeline = None
        return serialize_state(vars(self) | {"choices": choices})

    def __getstate__(self) -> bytes:
        return self._serialize(self.choices)

    def __setstate__(self, state: bytes) -> None:
        vars(self).update(pickle.loads(state))

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        """Copy by pickling, which runs in C. Choices are immutable, so the copy shares them."""
        duplicate = object.__new__(type(self))
        duplicate.__setstate__(self._serialize([]))
        duplicate.choices = self.choices.copy()
        return duplicate


class PublishedEpisode:
    """A game of Tetris's mode "published", with the interface of `SteppedEpisode`."""

    def __init__(self, seed: int, height: int, max_lines: int) -> None:
        self.game = PublishedGame(seed, height, max_lines)

    @property
    def needs_answer(self) -> bool:
        return not self.game.is_over()

    def observe(self) -> Any:
        return self.game.create_turn()

    def apply_answer(self, answer: object) -> None:
        assert isinstance(answer, Placement)
        shape, x, _, _ = answer.target
        self.game.drop_piece(shape, x)

    def is_truncated(self) -> bool:
        return self.game.is_over() and not self.game.has_topped_out()

    def get_own_result(self) -> Result:
        return self.game.get_result()

    def format_replay(self) -> str:
        raise BadInput("The mode published has no key inputs, and therefore no replay.")

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        duplicate: Self = pickle.loads(pickle.dumps(self))
        return duplicate
