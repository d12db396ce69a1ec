"""The debugger, from the page's controller through the protocol to the tracer."""

import random
import sys
import tracemalloc
from functools import partial

import pytest

from game.core.session import OVER, PAUSED
from game.runner import debug_server, tracer
from game.snake import api as snake
from game.tetris import api as tetris
from game.workshop.debug_controller import DebugControllerFactory
from game.workshop.debug_protocol import KIND_ERROR, KIND_RETURN, MAX_SHOWN_VARIABLE_COUNT
from game.workshop.debug_state import MAX_HISTORY_LENGTH, OutputHistory, ShownVariables
from tests.workshop.sandbox_harness import EXAMPLE_CODE, BotSessionHarness, corrupt_response
from tools.simulation import verify_replay

SNAKE_LINK = "snake/walls?size=10x10&seed=1"
COUNTER_CODE = """count = 0

def add(a, b):
    return a + b

def bot(board):
    global count
    count = add(count, 1)
    print("call", count)
    cells = [board.head]

    cells.append((0, 1))
    board.highlight(cells, "Light Blue")
    return ["right", "down", "left", "up"][count % 4]
"""
LOOP_CODE = """def bot(board):
    total = 0
    for index in range(4000):
        total += 1
        if index == 3500:
            total = -1
    return "up"
"""


class DebugHarness(BotSessionHarness):
    factory_type = DebugControllerFactory

    def __init__(self, link, code=None, breakpoints=(), **options):
        super().__init__(link, code, **options)
        self.user_bot.on_clear_output = self.outputs.clear
        self.user_bot.breakpoints = list(breakpoints)

    def run_commands(self, *commands, duration_ms=60_000):
        """Enqueue `commands`, which are methods of DebugControllerFactory, and return the step reached."""
        for command in commands:
            self.user_bot.enqueue_command(self.session, partial(command, self.user_bot))
        self.run_tasks(duration_ms)
        return self.user_bot.step

    def get_position(self):
        return self.user_bot.decision_count + 1, self.user_bot.step.line_number

    def list_variables(self):
        return [variable for scope in self.user_bot.step.scopes for variable in scope.variables]

    def get_values(self):
        return {variable.name: variable.text for variable in self.list_variables()}

    def get_changes(self):
        return {variable.name: variable.text for variable in self.list_variables() if variable.is_changed}

    def get_highlights(self):
        return {highlight.color: highlight.cell_indexes for highlight in self.user_bot.highlights}


LINE = DebugControllerFactory.step_line
LINE_BACK = DebugControllerFactory.step_line_back
MOVE = DebugControllerFactory.step_move
MOVE_BACK = DebugControllerFactory.step_move_back
GO_ON = DebugControllerFactory.run_to_breakpoint
CLOSE = DebugControllerFactory.close_debugger


def test_line_steps_show_changes_output_and_highlights_in_both_directions():
    harness = DebugHarness(SNAKE_LINK, COUNTER_CODE)

    def get_state():
        changes = harness.get_changes()
        changes.pop("board", None)
        output = "".join(harness.outputs)
        return (
            *harness.get_position(),
            harness.session.game.step_count,
            changes,
            output,
            harness.get_highlights(),
        )

    highlights = {"lightblue": [10, 55]}
    expected_states = [
        (1, 8, 0, {}, "", {}),
        (1, 4, 0, {"a": "0", "b": "1"}, "", {}),
        (1, 4, 0, {"return value": "1"}, "", {}),
        (1, 9, 0, {"count": "1"}, "", {}),
        (1, 10, 0, {}, "call 1\n", {}),
        (1, 12, 0, {"cells": "[(5, 5)]"}, "call 1\n", {}),
        (1, 13, 0, {"cells": "[(5, 5), (0, 1)]"}, "call 1\n", {}),
        (1, 14, 0, {}, "call 1\n", highlights),
        (1, 14, 0, {"return value": "'down'"}, "call 1\n", highlights),
        (2, 8, 1, {}, "call 1\n", {}),
    ]
    for expected_state in expected_states:
        harness.run_commands(LINE)
        assert get_state() == expected_state
    for expected_state in reversed(expected_states[:-1]):
        harness.run_commands(LINE_BACK)
        assert get_state() == expected_state
    harness.run_commands(*[LINE_BACK] * 5)
    assert (harness.get_position(), harness.get_values()) == ((1, 1), {})


def test_scopes_are_the_calls_from_the_innermost_and_then_the_globals():
    step = DebugHarness(SNAKE_LINK, COUNTER_CODE).run_commands(LINE, LINE)
    assert [(scope.title, [variable.name for variable in scope.variables]) for scope in step.scopes] == [
        ("Variables in add()", ["a", "b"]),
        ("Variables in bot()", ["board"]),
        ("Global variables", ["count"]),
    ]


@pytest.mark.parametrize(("breakpoint_line", "expected_line"), [(9, 9), (11, 12), (6, 8), (2, 4), (1, 1)])
def test_breakpoint_stops_at_the_next_line_that_runs(breakpoint_line, expected_line):
    harness = DebugHarness(SNAKE_LINK, COUNTER_CODE, [breakpoint_line])
    assert harness.play_game(2000).state == PAUSED
    assert harness.get_position() == (1, expected_line)


def test_go_on_stops_at_each_breakpoint_and_closes_the_debugger_without_one():
    harness = DebugHarness(SNAKE_LINK, COUNTER_CODE, [4, 13])
    positions = []
    for _ in range(4):
        harness.run_commands(GO_ON)
        positions.append(harness.get_position())
    assert positions == [(1, 4), (1, 13), (2, 4), (2, 13)]
    harness.user_bot.breakpoints = []
    assert harness.run_commands(GO_ON, duration_ms=1000) is None
    assert not harness.user_bot.is_open
    call_count = harness.user_bot.decision_count
    assert "".join(harness.outputs) == "".join(f"call {index + 1}\n" for index in range(call_count))


def test_stepping_back_from_an_untraced_run_restores_globals_board_and_output():
    harness = DebugHarness(SNAKE_LINK, COUNTER_CODE)
    harness.play_game(6000)
    harness.session.pause()
    call_count = harness.user_bot.decision_count
    assert call_count > 2 * debug_server.MAX_CACHED_DECISION_COUNT
    for index in reversed(range(call_count)):
        harness.run_commands(MOVE_BACK)
        assert (harness.get_values()["count"], harness.session.game.step_count) == (str(index), index)
        assert "".join(harness.outputs).count("call") == index
        assert harness.session.speed == 1


def test_steps_outside_the_recorded_window_are_reached_with_their_changes():
    harness = DebugHarness(SNAKE_LINK, LOOP_CODE, [6])
    step = harness.run_commands(GO_ON)
    assert (harness.get_values()["total"], step.step_count) == ("3501", 12_006)
    harness.run_commands(LINE)
    assert harness.get_changes() == {"total": "-1"}
    harness.user_bot.request_step(harness.session, 6004)
    harness.run_commands()
    assert harness.get_changes() == {"total": "2001"}


def test_breakpoint_after_many_steps_shows_what_has_just_changed():
    harness = DebugHarness(
        SNAKE_LINK, LOOP_CODE.replace('    return "up"', '    a = 1\n    return "up"'), [8]
    )
    harness.run_commands(GO_ON)
    assert harness.get_changes() == {"a": "1"}


def test_open_decision_stops_at_its_return_and_ignores_earlier_breakpoints():
    harness = DebugHarness(SNAKE_LINK, COUNTER_CODE, [9])
    harness.user_bot.open_decision(harness.session, 13)
    step = harness.run_commands(duration_ms=500)
    assert (harness.get_position(), step.kind) == ((14, 14), KIND_RETURN)
    assert (harness.session.game.step_count, harness.session.speed) == (13, 1)


def test_failed_decision_can_be_stepped_through_backwards():
    code = "def bot(board):\n    gap = 8 - board.head[0]\n    1 / gap\n    return 'right'"
    harness = DebugHarness(SNAKE_LINK, code)
    harness.play_game()
    step = harness.run_commands(LINE_BACK)
    assert (harness.get_position(), step.kind, harness.user_bot.step_error.line_number) == (
        (4, 3),
        KIND_ERROR,
        3,
    )
    assert harness.get_values()["gap"] == "0"
    assert "ZeroDivisionError" in harness.get_values()["error"]
    harness.run_commands(MOVE_BACK, LINE, LINE)
    assert (harness.get_position(), harness.get_values()["gap"], harness.user_bot.error) == (
        (3, 4),
        "1",
        None,
    )
    harness.run_commands(GO_ON)
    assert (harness.user_bot.error.line_number, harness.session.game.step_count) == (3, 3)


@pytest.mark.parametrize(
    ("code", "expected_message"),
    [
        ("def bot(:", "SyntaxError"),
        ("a = 1", "must define a function"),
        ("def bot(board):\n    return bot(board)", "RecursionError"),
        ("def bot(board):\n    while True: print('x' * 99)", "printed more"),
    ],
)
def test_tracing_reports_the_same_errors_as_a_run(code, expected_message):
    harness = DebugHarness(SNAKE_LINK, code)
    harness.run_commands(LINE, MOVE)
    assert expected_message in harness.user_bot.error.message
    assert sys.monitoring.get_tool(sys.monitoring.DEBUGGER_ID) is None


@pytest.mark.parametrize(
    ("api", "link", "options"),
    [
        (snake, "snake/walls?size=6x6&seed=6", {"mode": "walls", "size": "6x6"}),
        (snake, "snake/duel?size=9x9&seed=6", {"mode": "duel", "size": "9x9"}),
        (tetris, "tetris/dig?lines=10&seed=6", {"mode": "dig", "lines": 10}),
    ],
)
def test_random_debugging_never_changes_the_game(api, link, options):
    game_name = link.partition("/")[0]
    random_move = "'up'" if api is snake else "random.choice(observation.placements)"
    code = f"""import random
{EXAMPLE_CODE[game_name]}
def bot(observation, example_bot=bot):
    return example_bot(observation) if random.random() < 0.95 else {random_move}"""
    random.seed("bot 6")
    namespace = {"__name__": "bot"}
    exec(code, namespace)
    expected_replay = api.play(namespace["bot"], seed=6, **options).replay()

    harness = DebugHarness(link, code, latency_ms=3)
    generator = random.Random(1)
    for _ in range(30):
        commands = generator.choices([LINE, LINE_BACK, MOVE, MOVE, MOVE_BACK, GO_ON, CLOSE], k=2)
        harness.run_commands(*commands, duration_ms=generator.choice([4, 10, 300, 900]))
        if generator.random() < 0.2:
            harness.session.pause()
    harness.run_commands(GO_ON, duration_ms=1e9)
    assert (harness.session.state, harness.user_bot.error) == (OVER, None)
    assert harness.session.replay_code == expected_replay


def test_run_without_a_breakpoint_sends_no_debugger_request():
    harness = DebugHarness(SNAKE_LINK, "def bot(board):\n    return 'up'")
    for method in ("find_step", "get_traced_inputs"):
        del harness.server.handlers[method]
    assert (harness.play_game().state, harness.user_bot.error) == (OVER, None)


def test_trace_of_a_long_loop_is_bounded_in_memory(monkeypatch):
    monkeypatch.setattr(tracer, "MAX_STEP_COUNT", 20_000)
    monkeypatch.setattr(tracer, "MAX_WINDOW_DURATION_SECONDS", 1000)  # so that only the size limits it
    code = (
        "def bot(board):\n    for index in range(100_000):\n        text = str(index) * 999\n    return 'up'"
    )
    harness = DebugHarness(SNAKE_LINK, code)
    tracemalloc.start()
    try:
        step = harness.run_commands(LINE)
        _, peak_bytes = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert step.step_count == 19_999
    assert peak_bytes < 3 * tracer.MAX_WINDOW_SIZE_BYTES


def test_shown_variable_has_its_cells_and_tetris_counts_rows_from_the_floor():
    code = "def bot(turn):\n    corner = (9, 0)\n    turn.highlight([(0, 1)])\n    return turn.placements[0]"
    harness = DebugHarness("tetris/sprint?seed=1", code)
    harness.run_commands(LINE, LINE, LINE)
    assert [(item.has_cells, item.cell_indexes) for item in harness.list_variables()] == [
        (False, []),
        (True, []),
    ]
    harness.user_bot.toggle_variable(harness.session, "corner")
    harness.run_commands()
    cell_count = 10 * harness.session.recorder.setup.cabinet.view(harness.session.game).rows
    assert harness.list_variables()[1].cell_indexes == [cell_count - 1]
    assert harness.get_highlights() == {"gold": [cell_count - 20]}


@pytest.mark.parametrize(
    ("arguments", "expected_highlights", "expected_warning"),
    [
        ("{(1, 0): 5, (2, 0): 6}, '#F80'", {"#f80": [1, 2]}, ""),
        ("[None, [3, 0], (-1, 0), (0, 10)], 'red'", {"red": [3]}, ""),
        ("None", {}, ""),
        ("__import__('itertools').repeat((4, 0))", {"gold": [4]}, ""),
        ("(1, 1), 'red;x:url(a)'", {}, "color must be"),
        ("(1, 1), (255, 0, 0)", {}, "color must be"),
        ("'up'", {}, "cells must be"),
    ],
)
def test_highlight_in_a_run_draws_or_warns_and_never_fails(arguments, expected_highlights, expected_warning):
    harness = DebugHarness(SNAKE_LINK, f"def bot(board):\n    board.highlight({arguments})\n    return 'up'")
    assert harness.play_game().state == OVER
    assert harness.get_highlights() == expected_highlights
    assert expected_warning in "".join(harness.outputs)
    assert bool(harness.outputs) == bool(expected_warning)


def test_highlight_does_nothing_outside_the_workshop(capsys):
    cells = iter([(0, 0)])
    assert snake.play(lambda board: board.highlight(cells, "?") or "up", mode="walls").count == 11
    tetris.play(lambda turn: turn.highlight(cells, None) or turn.placements[0])
    assert (list(cells), capsys.readouterr()) == ([(0, 0)], ("", ""))


def test_first_tetris_step_locks_a_piece_and_pieces_count_from_one():
    code = "def bot(turn):\n    assert not any(turn.stack.heights)\n    return turn.placements[0]"
    harness = BotSessionHarness("tetris/sprint?seed=1", code)
    harness.user_bot.step_session(harness.session)
    harness.run_tasks(500)
    assert (harness.session.game.piece_count, harness.user_bot.decision_count) == (1, 1)
    harness.user_bot.continue_session(harness.session)
    harness.run_tasks()
    assert harness.user_bot.error
    assert harness.user_bot.decision_count == 1


def test_corrupt_responses_at_worst_stop_the_debugger():
    error_count = 0
    for seed in range(100):
        generator = random.Random(seed)
        harness = DebugHarness(SNAKE_LINK, COUNTER_CODE, filter_response=partial(corrupt_response, generator))
        harness.run_commands(*generator.choices([LINE, LINE_BACK, MOVE, MOVE_BACK], k=6), duration_ms=3000)
        session = harness.session
        assert (
            verify_replay(session.serialize(), is_finished=False).game.step_count == session.game.step_count
        )
        error_count += bool(harness.user_bot.error)
    assert 0 < error_count < 100


def test_shown_variables_keep_their_slots_and_replace_the_oldest():
    shown_variables = ShownVariables()
    for name in "abcdbef":
        shown_variables.toggle_name(name)
    assert shown_variables.slots == {"f": 0, "e": 1, "c": 2, "d": 3}
    assert len(shown_variables.names) == MAX_SHOWN_VARIABLE_COUNT


def test_output_history_keeps_only_the_end():
    history = OutputHistory()
    for index in range(100):
        history.append_text(index, f"{index:1000}")
    text = history.truncate(99)
    assert text.endswith(" 98")
    assert len(text) == MAX_HISTORY_LENGTH - 1000
