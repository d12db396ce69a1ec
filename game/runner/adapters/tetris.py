"""Tetris's adapter. An observation is a whole `Turn`, and an answer is the index of one of its placements."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from game.core.api import BotError, Episode
from game.runner.adapters.base import GameCoroutine, Prompt, play_episode
from game.runner.records import GameConfig
from game.tetris.api import Agent, Stack, Turn, create_setup, get_line_cap, parse_published_height
from game.tetris.api.agent import format_error_context, resolve_placement
from game.tetris.api.published import PublishedGame
from game.tetris.bots.position import Position

CELL_SEPARATOR = ","


def play_published_game(game: PublishedGame) -> GameCoroutine:
    while not game.is_over():
        turn = game.create_turn()
        describe_progress = partial(format_error_context, game.seed, game.piece_count)
        try:
            answer = yield Prompt(0, turn, describe_progress)
            shape, x, _, _ = resolve_placement(answer, turn, describe_progress())
        except BotError as error:
            return [game.get_result(error)]
        game.drop_piece(shape, x)
    return [game.get_result()]


def start_game(config: GameConfig, seed: int, user_bot_seats: Sequence[bool]) -> GameCoroutine:
    options = dict(config.options)
    size = options.pop("size", None)
    setup = create_setup(config.mode_name, seed=seed, **options)
    max_lines = get_line_cap(config.mode_name)
    height = parse_published_height(setup, size)
    if height is not None:
        return play_published_game(PublishedGame(seed, height, max_lines))
    return play_episode(Episode(setup, partial(Agent, max_lines=max_lines), user_bot_seats))


def serialize_turn(turn: Turn) -> dict[str, Any]:
    return {
        "rows": [CELL_SEPARATOR.join(row) for row in turn.stack.rows],
        "position": turn.position.serialize(),
        "rival": serialize_turn(turn.rival) if turn.rival else None,
        "values": dict(lines=turn.lines, level=turn.level, score=turn.score, bag=turn.bag, fall=turn.fall),
    }


def deserialize_turn(data: dict[str, Any]) -> Turn:
    position = Position.deserialize(data["position"])
    stack = Stack([row.split(CELL_SEPARATOR) for row in data["rows"]], position.board)
    rival = deserialize_turn(data["rival"]) if data["rival"] else None
    return Turn(stack, position, rival=rival, **data["values"])


class RefereeCodec:
    def __init__(self) -> None:
        self.turn: Turn | None = None  # the last observation

    def encode_observation(self, turn: Turn) -> dict[str, Any]:
        self.turn = turn
        return serialize_turn(turn)

    def decode_answer(self, data: object) -> object:
        assert self.turn
        placements = self.turn.placements
        return placements[data] if type(data) is int and 0 <= data < len(placements) else data


class HostCodec:
    def __init__(self) -> None:
        self.turn: Turn | None = None  # the last observation

    def decode_observation(self, data: dict[str, Any]) -> Turn:
        self.turn = deserialize_turn(data)
        return self.turn

    def encode_answer(self, answer: object) -> int:
        assert self.turn
        resolve_placement(answer, self.turn, error_context="")
        placements = self.turn.placements
        for index, placement in enumerate(placements):
            if placement is answer:  # much faster than the comparison by value below
                return index
        return placements.index(answer)
