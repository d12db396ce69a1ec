"""One game in progress, which waits whenever an entrant's host must answer."""

from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

from game.core.api import BotError, BotFunction, Result
from game.core.replay import set_player_names
from game.runner.adapters.base import GameCoroutine, Prompt, RefereeCodec, import_adapter
from game.runner.bot_api import import_bot_api
from game.runner.bot_loader import create_random_state
from game.runner.protocol import Failure, encode_random_state
from game.runner.records import Entrant, FinishedGame, GameConfig, ScheduledGame, SeatResult


class Seat:
    """The referee's state for one entrant in one game."""

    def __init__(self, entrant_index: int, entrant: Entrant, codec: RefereeCodec) -> None:
        self.entrant_index = entrant_index
        self.entrant = entrant
        self.codec = codec
        self.is_loaded = False
        self.program: BotFunction | None = None  # an external program, once it has started
        self.traceback = ""


def play_builtin_game(config: GameConfig, game: ScheduledGame) -> GameCoroutine:
    """Play a game between built-in bots, which has no prompts."""
    yield from ()
    bots = [None] * len(game.entrant_indices)
    return import_bot_api(config.game_name).play_seats(bots, config.mode_name, game.seed, **config.options)


class RefereedGame:
    """After each call of a method, either `prompt` awaits a host's answer or `finished_game` is set."""

    def __init__(
        self, config: GameConfig, scheduled_game: ScheduledGame, entrants: Sequence[Entrant]
    ) -> None:
        self.config = config
        self.scheduled_game = scheduled_game
        adapter = import_adapter(config.game_name)
        self.seats = [
            Seat(index, entrants[index], adapter.RefereeCodec()) for index in scheduled_game.entrant_indices
        ]
        user_bot_seats = [not seat.entrant.is_builtin for seat in self.seats]
        if any(user_bot_seats):
            self.coroutine = adapter.start_game(config, scheduled_game.seed, user_bot_seats)
        else:
            self.coroutine = play_builtin_game(config, scheduled_game)
        self.programs = ExitStack()
        self.prompt: Prompt | None = None
        self.finished_game: FinishedGame | None = None

    @property
    def pending_seat(self) -> Seat:
        assert self.prompt
        return self.seats[self.prompt.seat]

    def encode_argument(self) -> Any:
        """Return the argument of the host's next call. Call this once for each answer."""
        assert self.prompt
        seat = self.seats[self.prompt.seat]
        if seat.is_loaded:
            return seat.codec.encode_observation(self.prompt.observation)
        return encode_random_state(create_random_state(self.scheduled_game.seed, self.prompt.seat))

    def apply_answer(self, answer: object) -> None:
        """Continue with an answer from a host's response."""
        assert self.prompt
        seat = self.seats[self.prompt.seat]
        if isinstance(answer, Failure):
            seat.traceback = answer.traceback
            self.resume(
                BotError((self.prompt.describe_progress() if seat.is_loaded else "") + answer.message)
            )
        elif seat.is_loaded:
            self.resume(seat.codec.decode_answer(answer))
        else:
            seat.is_loaded = True

    def forfeit(self, description: str) -> None:
        """Make the pending seat fail. `description` continues "With seed 3, at step 12, the bot"."""
        assert self.prompt
        self.resume(BotError(self.prompt.describe_progress() + description))

    def resume(self, answer: object = None) -> None:
        """Pass `answer`, or a BotError, to the game, and play until a host must answer or the game ends."""
        try:
            while True:
                if isinstance(answer, BotError):
                    self.prompt = self.coroutine.throw(answer)
                else:
                    self.prompt = self.coroutine.send(answer)
                seat = self.seats[self.prompt.seat]
                if seat.entrant.start_program is None:
                    return
                answer = self.call_program(seat, self.prompt.observation)
        except StopIteration as stop:
            self.prompt = None
            self.close()
            self.finished_game = self.create_finished_game(stop.value)

    def call_program(self, seat: Seat, observation: object) -> object:
        """Return the answer of an external program, which has its own process and timeout, or a BotError."""
        assert seat.entrant.start_program
        try:
            if seat.program is None:
                seat.program = self.programs.enter_context(
                    seat.entrant.start_program(self.config.timeout_seconds)
                )
            return seat.program(observation)
        except Exception as error:
            return BotError(f"With seed {self.scheduled_game.seed}: {error}")

    def create_finished_game(self, results: Sequence[Result]) -> FinishedGame:
        seat_results = [
            SeatResult(
                won=result.won,
                drawn=result.drawn,
                score=result.score,
                count=result.count,
                time=result.time,
                failure=str(result.failure) if result.failure else "",
                traceback=seat.traceback,
            )
            for seat, result in zip(self.seats, results)
        ]
        replay_code = results[0].replay() if self.config.is_recording_replays else ""
        if replay_code and self.config.has_player_names:
            replay_code = set_player_names(replay_code, [seat.entrant.name for seat in self.seats])
        return FinishedGame(self.scheduled_game, seat_results, replay_code)

    def close(self) -> None:
        """Stop the game's external programs."""
        self.programs.close()
