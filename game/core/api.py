"""The game-independent part of the Python bot APIs. It runs only on CPython, like every `api` module.

- A bot is a function from an observation to an answer.
- An agent adapts a bot to one seat: it builds observations, parses each answer into a choice, and
  generates the timed inputs for that choice.
- An episode is one game between agents.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from game.core.cabinet import Cabinet, Mode
from game.core.controller import call_locally
from game.core.errors import BadInput
from game.core.options import format_value
from game.core.recorder import GameRecorder
from game.core.replay import format_replay
from game.core.setup import Setup, find_by_name

if TYPE_CHECKING:
    from game.core.controller import Controller
    from game.core.game import TimedInput

BotFunction = Callable[[Any], object]

# Receives the arguments of each `highlight` call. Only the workshop's sandbox sets it.
highlight_handler: ContextVar[Callable[[Any, str], None] | None] = ContextVar("highlight", default=None)


class BotError(Exception):
    """A bot raised an exception, returned an invalid answer or never finished. The message has the seed."""


@dataclass(frozen=True)
class Result:
    """The result of one game for one bot."""

    seed: int
    won: bool
    score: int
    count: int  # in the game's own unit, such as steps or lines
    time: int = field(default=0, repr=False)  # game time in ms
    drawn: bool = field(default=False, repr=False)
    failure: BotError | None = field(default=None, repr=False, compare=False)
    episode: Episode | None = field(default=None, repr=False, compare=False)

    @cached_property
    def recorder(self) -> GameRecorder | None:
        """The game with a complete input log, or None if the result has no episode."""
        return self.episode.record_key_inputs() if self.episode else None

    def replay(self) -> str:
        """Return the replay code, which follows `#replay/` in the page's URL."""
        if self.recorder is None:
            raise ValueError("This game was not played by key inputs, so it has no replay.")
        return format_replay(self.recorder)


def create_bot_setup(cabinet: Cabinet, mode: Mode, options: dict[str, object]) -> Setup:
    """Return a setup in which bots play every seat. `options` are validated like those in a link."""
    values: dict[str, Any] = {"bot": mode.seats}
    for name, value in options.items():
        option = find_by_name(mode.title + " option", name, mode.options)
        values[option.name] = option.parse_input(
            format_value(value) if isinstance(value, bool) else str(value)
        )
    return Setup(cabinet, mode, **values)


def call_bot(bot: BotFunction, observation: object, describe_progress: Callable[[], str]) -> object:
    """Return `bot(observation)`. An exception becomes a BotError that starts with `describe_progress()`."""
    try:
        return bot(observation)
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        raise BotError(f"{describe_progress()} raised {type(error).__name__}: {error}.") from error


class Agent:
    """The adapter between a bot and one seat. Each game has a subclass, with its own type of choice.

    Unless `uses_key_inputs`, the agent may apply a choice directly, which leaves the input log incomplete.
    """

    max_count: int  # the `Result.count` at which the agent stops
    has_bottom_origin = False  # whether the observation's cell (0, 0) is at the bottom left, not the top left

    def __init__(self, recorder: GameRecorder, seat: int, uses_key_inputs: bool = True) -> None:
        self.recorder = recorder
        self.seat = seat
        self.uses_key_inputs = uses_key_inputs
        self.game: Any = recorder.game.side(seat)
        self.choice: Any = None
        self.choice_history: list[Any] = []
        self.failure: BotError | None = None
        self.is_retired = False  # True once it makes no more choices

    def observe(self) -> Any:
        """Return the bot's observation of the current state."""
        raise NotImplementedError

    def parse_answer(self, answer: object) -> Any:
        """Return the choice for `answer` to the last observation. Raise BotError if it is invalid."""
        raise NotImplementedError

    def generate_inputs(self, game: Any, choice: Any) -> Iterable[TimedInput]:
        """Return the inputs that apply `choice` to `game`, which may be a copy. Those for None forfeit."""
        raise NotImplementedError

    def is_active(self) -> bool:
        """Return whether the bot is still playing."""
        return not self.is_retired

    def needs_choice(self) -> bool:
        """Return whether the bot must be called in the current state."""
        return self.is_active()

    def describe_progress(self) -> str:
        """Return the start of an error message, such as "With seed 3, at step 12, the bot"."""
        raise NotImplementedError

    def get_score_and_count(self) -> tuple[int, int]:
        """Return `Result.score` and `Result.count` for this seat."""
        raise NotImplementedError

    def record_failure(self, failure: BotError) -> None:
        """Store `failure`, and stop calling the bot."""
        self.failure = failure
        self.is_retired = True

    def request_choice(self, bot: BotFunction) -> None:
        """Call `bot`, and store its choice or its failure."""
        try:
            self.choice = self.parse_answer(call_bot(bot, self.observe(), self.describe_progress))
        except BotError as error:
            self.record_failure(error)

    def run_controller(self, uses_builtin_bot: bool) -> Iterator[TimedInput | Agent | float | None]:
        """Yield the inputs of this seat. For a user's bot, yield the agent whenever `choice` must be set."""
        if uses_builtin_bot:
            cabinet = self.recorder.setup.cabinet
            if cabinet.pilot is None:
                raise BadInput(f"{cabinet.title} has no built-in bot.")
            controller = cabinet.pilot(self.recorder, self.seat, call_locally)
            is_opponent = self.seat > 0  # which plays for as long as the game lasts
            while is_opponent or self.is_active():
                yield next(controller)
        while True:
            self.choice = None
            if self.needs_choice():
                yield self
                self.choice_history.append(self.choice)
            yield from self.generate_inputs(self.game, self.choice)


def run_controllers(recorder: GameRecorder, controllers: Sequence[Iterator[Any]]) -> Iterator[Any]:
    """Apply the inputs of `controllers` in time order until the game ends, and yield their other values."""
    game = recorder.game
    next_inputs = [(0, 0, "")] * len(controllers)
    unpolled_seats = list(range(1, len(controllers)))  # every seat needs an input before the first is applied
    seat = 0
    while not game.outcome:
        while type(value := next(controllers[seat])) is not tuple:
            yield value
        next_inputs[seat] = value
        if unpolled_seats:
            seat = unpolled_seats.pop(0)
        else:
            time, seat, action = min(next_inputs) if len(next_inputs) > 1 else value
            recorder.apply_input(time, seat, action)


def run_controllers_to_end(recorder: GameRecorder, controllers: Sequence[Controller]) -> None:
    """Play the game to its end. Game time stands still while a controller computes."""
    for _ in run_controllers(recorder, controllers):
        pass


class Episode:
    """One game between agents, each made by `create_agent(recorder, seat, uses_key_inputs)`.

    `user_bot_seats` has a bool per seat. The built-in bot plays each seat whose item is False or missing.
    """

    def __init__(
        self,
        setup: Setup,
        create_agent: Callable[[GameRecorder, int, bool], Agent],
        user_bot_seats: Sequence[bool],
        uses_key_inputs: bool = False,
    ) -> None:
        self.setup = setup
        self.create_agent = create_agent
        self.user_bot_seats = user_bot_seats
        self.recorder = GameRecorder(setup)
        self.game = self.recorder.game
        uses_key_inputs = uses_key_inputs or not user_bot_seats[0]  # the built-in bot always presses keys
        self.agents = [create_agent(self.recorder, seat, uses_key_inputs) for seat in range(setup.mode.seats)]
        controllers = [
            agent.run_controller(uses_builtin_bot=not has_user_bot)
            for agent, has_user_bot in zip(self.agents, [*user_bot_seats, False])
        ]
        # Iterating plays the game. It yields each agent that needs a choice, and None during a bot's search.
        self.pending_agents: Iterator[Agent | None] = run_controllers(self.recorder, controllers)

    def play(self, bots: Sequence[BotFunction | None]) -> list[Result]:
        """Play to the end, and return each seat's result. A bot that fails forfeits; the other plays on."""
        for agent in self.pending_agents:
            if agent and (bot := bots[agent.seat]):
                agent.request_choice(bot)
        return [self.get_result(agent) for agent in self.agents]

    def get_result(self, agent: Agent) -> Result:
        """Return the result for `agent`. In a match, a failed opponent counts as a win."""
        game = self.game
        if len(self.agents) > 1:
            has_failure = any(participant.failure for participant in self.agents)
            has_won = has_failure or game.winner == agent.seat
            is_draw = game.winner is None and not has_failure
        else:
            has_won = game.outcome == "won"
            is_draw = False
        score, count = agent.get_score_and_count()
        return Result(
            seed=self.setup["seed"],
            won=has_won and agent.failure is None,
            score=score,
            count=count,
            time=game.time,
            drawn=is_draw,
            failure=agent.failure,
            episode=self,
        )

    def list_choices_by_seat(self) -> Sequence[Sequence[Any]]:
        """Return the choices that each user's bot has made so far."""
        return [agent.choice_history for agent in self.agents]

    def record_key_inputs(self) -> GameRecorder:
        """Return the game with a complete input log, replaying the choices as key inputs if necessary.

        If the choices end before the game does, the agents forfeit.
        """
        if self.game.outcome and self.agents[0].uses_key_inputs:
            return self.recorder
        episode = Episode(self.setup, self.create_agent, self.user_bot_seats, uses_key_inputs=True)
        choices_by_seat = [iter(choices) for choices in self.list_choices_by_seat()]
        for agent in filter(None, episode.pending_agents):
            agent.choice = next(choices_by_seat[agent.seat], None)
            agent.is_retired = agent.choice is None
        return episode.recorder


def get_first_result(results: Sequence[Result]) -> Result:
    """Return the result of seat 0, or raise its BotError."""
    if results[0].failure:
        raise results[0].failure
    return results[0]
