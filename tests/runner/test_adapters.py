"""A bot in a host observes what it would observe in `play`, and nothing that reveals the future."""

import json
import random
from base64 import b64decode

import pytest

from game.core.api import BotError
from game.runner.adapters.base import import_adapter
from game.runner.records import GameConfig
from game.snake.api import DIRECTIONS, Board
from game.snake.modes import SNAKE
from game.tetris.modes import TETRIS

BOARD_PROPERTY_NAMES = [name for name, value in vars(Board).items() if isinstance(value, property)]
TURN_ATTRIBUTE_NAMES = "piece held previews bag lines level score combo back_to_back garbage stack".split()


def relay_game(game_name, mode, options, choose_answer, max_call_count, seed=3):
    """Yield the referee's observation, the host's copy of it, and the message, for each call."""
    adapter = import_adapter(game_name)
    coroutine = adapter.start_game(GameConfig(game_name, mode, options, False, 1), seed, [True, True])
    codecs = [(adapter.RefereeCodec(), adapter.HostCodec()) for _ in range(2)]
    answer = None
    for _ in range(max_call_count):
        try:
            prompt = coroutine.send(answer)
        except StopIteration:
            return
        referee_codec, host_codec = codecs[prompt.seat]
        message = json.dumps(referee_codec.encode_observation(prompt.observation))
        copy = host_codec.decode_observation(json.loads(message))
        yield prompt.observation, copy, message
        answer = referee_codec.decode_answer(host_codec.encode_answer(choose_answer(copy)))


def choose_direction(board):
    def get_cost(direction):
        cell = board.beyond(board.head, direction)
        if not board.is_free(cell):
            return 1000
        return min((abs(cell[0] - x) + abs(cell[1] - y) for x, y in board.foods), default=0)

    return min(DIRECTIONS, key=get_cost)


def describe_board(board):
    return [str(board), *(getattr(board, name) for name in BOARD_PROPERTY_NAMES if name != "rival")]


def describe_turn(turn):
    values = [getattr(turn, name) for name in TURN_ATTRIBUTE_NAMES]
    return [values, turn.placements, turn.placements[0].following, turn.rival and describe_turn(turn.rival)]


@pytest.mark.parametrize("has_modifiers", [False, True])
@pytest.mark.parametrize("mode", SNAKE.modes, ids=lambda mode: mode.name)
def test_snake_board_in_the_host_equals_the_original(mode, has_modifiers):
    switch_names = [option.name for option in mode.options if option.name in ("obstacles", "poison", "fog")]
    options = {"size": "12x12"} | dict.fromkeys(switch_names, has_modifiers)
    call_count = 0
    for original, copy, _ in relay_game("snake", mode.name, options, choose_direction, 120):
        call_count += 1
        direction = DIRECTIONS[call_count % len(DIRECTIONS)]
        assert describe_board(copy) == describe_board(original)
        assert describe_board(copy.after(direction)) == describe_board(original.after(direction))
        if original.rival:
            assert describe_board(copy.rival) == describe_board(original.rival)
    assert call_count > 5


@pytest.mark.parametrize("mode", [mode.name for mode in TETRIS.modes] + ["published"])
def test_tetris_turn_in_the_host_equals_the_original(mode):
    generator = random.Random(0)
    calls = list(relay_game("tetris", mode, {}, lambda turn: generator.choice(turn.placements), 6))
    assert calls
    for original, copy, _ in calls:
        assert describe_turn(copy) == describe_turn(original)


def test_snake_messages_omit_the_generator_and_the_rivals_queued_turn():
    seed = 987_654_321
    for _, copy, message in relay_game("snake", "duel", {}, choose_direction, 60, seed):
        assert [snake.queued_turns for snake in copy._game.snakes] == [[], []]
        if isinstance(data := json.loads(message), str):
            assert seed.to_bytes(4, "little") not in b64decode(data) and b"Setup" not in b64decode(data)


@pytest.mark.parametrize("data", [-1, 10_000, True, "0", None, [0]])
def test_tetris_rejects_an_answer_that_is_not_a_placement_index(data):
    adapter = import_adapter("tetris")
    coroutine = adapter.start_game(GameConfig("tetris", "published", {}, False, 1), 0, [True])
    codec = adapter.RefereeCodec()
    codec.encode_observation(next(coroutine).observation)
    with pytest.raises(StopIteration) as stop:
        coroutine.send(codec.decode_answer(data))
    assert isinstance(stop.value.value[0].failure, BotError)
