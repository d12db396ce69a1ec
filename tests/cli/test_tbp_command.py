"""The `tbp` command and the message parsers, from a front end's point of view."""

import json
import random
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

from game.cli.tbp import command
from game.cli.tbp.messages import (
    MAX_LINE_BYTES,
    MAX_QUEUE_LENGTH,
    parse_move,
    parse_start,
    serialize_move,
    serialize_start,
)
from game.core.errors import BadInput
from game.tetris.bots.position import deserialize_placement
from game.tetris.bots.reach import Reach, is_same_placement, spawn
from game.tetris.bots.search import decide
from game.tetris.playfield import HEIGHT, WIDTH
from game.tetris.tetromino import PIECE_TYPES
from tools.fuzzing import generate_accepted, generate_json_mutations, generate_mutations, scale_count

RULES = {"type": "rules"}
SUGGEST = {"type": "suggest"}
T_SLOT_DIAGRAM = "##........ #...###### ##.#######"


def create_start(diagram="", queue="TIOSZJ", **overrides):
    """Return a `start` message. `diagram` lists the bottom rows from the top down, with "#" for a block."""
    rows = [["G" if symbol == "#" else None for symbol in row] for row in reversed(diagram.split())]
    board = rows + [[None] * WIDTH for _ in range(HEIGHT - len(rows))]
    fields = {"hold": None, "queue": list(queue), "combo": 0, "back_to_back": False, "board": board}
    return {"type": "start"} | fields | overrides


def create_move(piece, orientation, x, y, spin="none"):
    return {"location": {"type": piece, "orientation": orientation, "x": x, "y": y}, "spin": spin}


def create_play(piece, orientation, x, y):
    return {"type": "play", "move": create_move(piece, orientation, x, y)}


def encode_line(message):
    return message if isinstance(message, bytes) else json.dumps(message).encode()


def get_replies(*messages):
    """Return the bot's replies to `messages`, without its initial `info`."""
    return [json.loads(reply) for reply in command.generate_replies(map(encode_line, messages))][1:]


@pytest.fixture(autouse=True)
def reduce_search_budget(monkeypatch):
    monkeypatch.setattr(command, "decide", partial(decide, budget=200))


def test_command_replies_over_pipes_until_quit():
    start = create_start(T_SLOT_DIAGRAM, "T", extra=1)
    oversized_line = b'{"type": "rules"' + b" " * MAX_LINE_BYTES + b'}{"type": "rules"}'
    messages = [RULES, {"type": "unknown"}, b"", oversized_line, start, SUGGEST, {"type": "quit"}, RULES]
    process = subprocess.run(
        [sys.executable, "-m", "game", "tbp"],
        input=b"\r\n".join(map(encode_line, messages)),
        capture_output=True,
        cwd=Path(__file__).parents[2],
    )
    info, ready, suggestion = map(json.loads, process.stdout.splitlines())
    assert (info["type"], sorted(info)) == ("info", ["author", "features", "name", "type", "version"])
    assert ready == {"type": "ready"}
    assert suggestion["moves"][0] == create_move("T", "south", 2, 1, "full")
    assert process.stderr.splitlines() == [b"Ignored a message. A message can have 1,048,576 bytes at most."]
    assert process.returncode == 0


@pytest.mark.parametrize(
    ("piece", "orientation", "expected_cells"),
    [
        ("O", "north", "45 46 55 56"),
        ("O", "east", "44 45 54 55"),
        ("O", "south", "34 35 44 45"),
        ("O", "west", "35 36 45 46"),
        ("I", "north", "35 45 55 65"),
        ("I", "east", "43 44 45 46"),
        ("I", "south", "25 35 45 55"),
        ("I", "west", "44 45 46 47"),
        ("S", "east", "45 46 54 55"),
        ("L", "south", "34 35 45 55"),
    ],
)
def test_parse_move_uses_the_rotation_centres_of_the_specification(piece, orientation, expected_cells):
    placement = parse_move(create_move(piece, orientation, 4, 5))
    cells = placement.shape.get_cells(placement.x, placement.y)
    assert sorted(f"{x}{HEIGHT - 1 - y}" for x, y in cells) == expected_cells.split()


def test_moves_and_positions_round_trip():
    message = create_start(T_SLOT_DIAGRAM, hold="L", combo=2, back_to_back=True)
    position = parse_start(message)
    assert {"type": "start"} | serialize_start(position) == message
    for piece_type in PIECE_TYPES:
        for placement in Reach(position.board, spawn(position.board, piece_type)).placements():
            assert parse_move(serialize_move(placement)) == placement


def test_play_and_new_piece_update_board_hold_and_queue():
    stack = "#########. " * 3 + "#######..."
    replies = get_replies(
        create_start(stack, "SO"),
        create_play("O", "north", 0, 4),
        {"type": "new_piece", "piece": "L"},
        {"type": "new_piece", "piece": "I"},
        create_play("S", "north", 4, 4),
        SUGGEST,
    )
    assert replies == get_replies(create_start("##..##.... ##.##..... " + stack, "I", hold="L"), SUGGEST)


def test_suggestions_never_need_a_half_turn():
    generator = random.Random(3)
    half_turn_case_count = 0
    for _ in range(150):
        diagram = " ".join("".join(generator.choices("#.", (2, 1), k=WIDTH)) for _ in range(4))
        message = create_start(diagram, generator.choice("TJL"))
        position = parse_start(message)
        reach = position.create_move_generators(half_turns=False)[0]
        best_with_half_turns = deserialize_placement(decide(position.serialize(), budget=1)["placement"])
        if reach.route(best_with_half_turns) is None:
            half_turn_case_count += 1
        for move in get_replies(message, SUGGEST)[0]["moves"]:
            assert any(is_same_placement(parse_move(move), placement) for placement in reach.placements())
    assert half_turn_case_count > 0


@pytest.mark.parametrize("message", [create_start(queue=""), create_start("#########. " * 25)])
def test_suggestion_is_empty_when_no_piece_can_move(message):
    assert get_replies(message, SUGGEST) == [{"type": "suggestion", "moves": []}]


@pytest.mark.parametrize(
    ("messages", "expected_error"),
    [
        ([b"\xff{"], "not a JSON object"),
        ([b"[" * 100_000], "not a JSON object"),
        ([SUGGEST], "must come after a start"),
        ([create_start(), {"type": "stop"}, SUGGEST], "must come after a start"),
        ([create_start(), create_start(board=[]), SUGGEST], "must come after a start"),
        ([create_start(board=[])], "The board must be a list of 40 items, not 0."),
        ([create_start(queue="TX")], "The piece is 'X'"),
        ([create_start(combo=True)], "The combo is True"),
        (
            [create_start(queue="T" * MAX_QUEUE_LENGTH), {"type": "new_piece", "piece": "T"}],
            "1,000 pieces at most",
        ),
        ([create_start(), create_play("L", "north", 4, 0)], "no L to play"),
        ([create_start(), create_play("T", "north", 0, 0)], "T piece at x=0, y=0 is outside the board"),
        ([create_start("....#....."), create_play("T", "north", 4, 0)], "overlaps"),
    ],
)
def test_invalid_message_is_reported_and_ignored(messages, expected_error, capsys):
    assert get_replies(*messages, RULES) == [{"type": "ready"}]
    assert expected_error in capsys.readouterr().err


def test_bot_keeps_replying_after_mutated_messages(capsys):
    start = create_start("##..######", "TI")
    valid_messages = [start, create_play("T", "north", 4, 1), {"type": "new_piece", "piece": "Z"}]
    mutated_texts = generate_mutations([json.dumps(message) for message in valid_messages], 300)
    mutations = [text.encode(errors="replace") for text in mutated_texts]
    mutations += generate_json_mutations(valid_messages, 300)
    for mutation in mutations:
        assert get_replies(start, mutation, SUGGEST, RULES)[-1] == {"type": "ready"}
    assert 300 < capsys.readouterr().err.count("Ignored") < 900


def test_accepted_move_round_trips():
    samples = [create_move("T", "north", 4, 1), create_move("I", "west", 0, 2, "mini")]
    for move, placement in generate_accepted(
        parse_move, generate_json_mutations(samples, scale_count(300)), BadInput
    ):
        serialized_move = serialize_move(placement)
        assert serialized_move["spin"] == move["spin"]
        assert serialized_move["location"].items() <= move["location"].items()


def test_accepted_start_round_trips():
    board = create_start("##..######")["board"]
    samples = [create_start(hold="L", combo=2, back_to_back=True, board=[])]
    messages = generate_json_mutations(samples, scale_count(200))
    for message, position in generate_accepted(
        lambda message: parse_start(message | {"board": board}), messages, BadInput
    ):
        for name, value in serialize_start(position).items():
            assert json.dumps(value) == json.dumps(board if name == "board" else message.get(name))
