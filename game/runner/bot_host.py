"""Runs one entrant's code, in its own process or sandbox. See protocol.py for the messages."""

import json
import random
import time
import traceback
from pathlib import Path
from typing import Any, NamedTuple

from game.core.api import BotError, BotFunction
from game.core.errors import BadInput
from game.runner.adapters.base import HostCodec, import_adapter
from game.runner.bot_context import BotContext, ProcessState
from game.runner.bot_loader import execute_bot_source, format_error_location
from game.runner.protocol import (
    MAX_MESSAGE_LENGTH,
    MAX_TRACEBACK_LENGTH,
    OUT_OF_MEMORY_RESPONSE,
    TIME_SLICE_SECONDS,
    decode_random_state,
    format_message,
)

MAX_TRACEBACK_FRAME_COUNT = 20
RUNNER_DIRECTORY = str(Path(__file__).parent)


class HostedGame(NamedTuple):
    context: BotContext
    codec: HostCodec
    bot: BotFunction


def format_traceback(error: BaseException) -> str:
    """Return the traceback of `error`, without the runner's frames."""
    summary = traceback.TracebackException.from_exception(error)
    frames = [frame for frame in summary.stack if not frame.filename.startswith(RUNNER_DIRECTORY)]
    summary.stack = traceback.StackSummary.from_list(frames[-MAX_TRACEBACK_FRAME_COUNT:])
    return "".join(summary.format())[-MAX_TRACEBACK_LENGTH:]


def serialize_failure(message: str, error: BaseException | None = None) -> dict[str, str]:
    """Return the answer for a failed call. Raise `error` if it is a MemoryError, which ends the host."""
    if isinstance(error, MemoryError):
        raise error
    return {"message": message[:MAX_MESSAGE_LENGTH], "traceback": format_traceback(error) if error else ""}


class HostedEntrant:
    """The games in progress of the bot in the file at `path`."""

    def __init__(self, game_name: str, path: str, is_directory_shared: bool) -> None:
        self.adapter = import_adapter(game_name)
        self.path = Path(path).resolve()
        self.is_directory_shared = is_directory_shared
        self.host_state = ProcessState()
        self.source: bytes | None = None  # read at the first load
        self.games: dict[int, HostedGame] = {}
        # Reused, because a library that outlives a game may have kept a method of its generator.
        self.idle_generators: list[random.Random] = []
        self.is_exclusive = False

    def end_game(self, game_id: int) -> None:
        if game := self.games.pop(game_id, None):
            self.close_context(game.context)

    def close_context(self, context: BotContext) -> None:
        context.close()
        self.idle_generators.append(context.generator)

    def answer_call(self, game_id: int, argument: Any) -> object:
        game = self.games.get(game_id)
        if game is None:
            return self.load_bot(game_id, argument)
        observation = game.codec.decode_observation(argument)
        try:
            with game.context:
                answer = game.bot(observation)
        except MemoryError:
            raise  # at once, since walking the traceback of an endless recursion would take many seconds
        except BaseException as error:
            location = format_error_location(error, self.path)
            return serialize_failure(f" raised {type(error).__name__}: {error}.{location}", error)
        finally:
            self.is_exclusive |= game.context.has_unshareable_module
        try:
            return game.codec.encode_answer(answer)
        except BotError as error:
            return serialize_failure(str(error))

    def load_bot(self, game_id: int, random_state: str) -> dict[str, str] | None:
        try:
            self.source = self.source or self.path.read_bytes()
        except OSError as error:
            return serialize_failure(f"Can't read the bot file {self.path}: {error.strerror}.")
        generator = self.idle_generators.pop() if self.idle_generators else random.Random(0)
        generator.setstate(decode_random_state(random_state))
        context = BotContext(self.path, self.is_directory_shared, self.host_state, generator)
        try:
            with context:
                bot = execute_bot_source(self.source, self.path)
        except BadInput as error:
            self.close_context(context)
            return serialize_failure(str(error), error.__cause__)
        finally:
            self.is_exclusive |= context.has_unshareable_module
        self.games[game_id] = HostedGame(context, self.adapter.HostCodec(), bot)
        return None


class BotHost:
    """Answers the referee's requests for one entrant. It does no I/O for them: a transport carries them."""

    def __init__(self) -> None:
        self.entrant: HostedEntrant | None = None  # set by the first request

    def handle_request(self, request_text: str) -> str:
        try:
            return format_message(self.answer_request(json.loads(request_text)))
        except MemoryError:
            return OUT_OF_MEMORY_RESPONSE

    def answer_request(self, request: dict[str, Any]) -> dict[str, Any]:
        if self.entrant is None:
            self.entrant = HostedEntrant(**request["entrant"])
        slice_end_time = time.monotonic() + TIME_SLICE_SECONDS
        for game_id in request["ended"]:
            self.entrant.end_game(game_id)
        answers = []
        for game_id, argument in request["calls"]:
            answers.append(self.entrant.answer_call(game_id, argument))
            if time.monotonic() > slice_end_time:
                break
        return {"answers": answers, "is_exclusive": self.entrant.is_exclusive}
