"""Records the steps of one decision of a bot, through `sys.monitoring`.

A trace has the line number of every step, but the variables of only a window of steps around its target.
That bounds its memory. To show a step outside the window, debug_server.py runs the decision again.
"""

import sys
import time
import traceback
from array import array
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from inspect import CO_OPTIMIZED
from itertools import islice
from types import BuiltinFunctionType, CodeType, FrameType, FunctionType, ModuleType
from typing import NamedTuple

from game.runner.highlight_canvas import HighlightCanvas
from game.runner.value_inspector import Description, ValueInspector, format_name
from game.workshop.debug_protocol import (
    KIND_ERROR,
    KIND_LINE,
    KIND_RETURN,
    MAX_SCOPE_COUNT,
    MAX_STEP_COUNT,
    MAX_TEXT_LENGTH,
    MAX_VARIABLE_COUNT,
    TARGET_BREAKPOINT,
    TARGET_ENTRY,
    TARGET_INDEX,
    TARGET_LAST,
)

LEAD_IN_STEP_COUNT = 100  # recorded before the target
WINDOW_STEP_COUNT = 3000  # recorded from the target on
MAX_WINDOW_DURATION_SECONDS = 0.3
MAX_WINDOW_SIZE_BYTES = 1_000_000  # estimated
VARIABLE_SIZE_BYTES = 80  # without its description, which steps share until it changes
MAX_NAMESPACE_SIZE = 500  # the names that are examined in one scope
NO_BREAKPOINT_LINE = 0  # in `Trace.line_numbers`, for a step at which no breakpoint can stop
DEFINITION_TYPES = (type, FunctionType, BuiltinFunctionType, ModuleType)  # not listed among the globals
GLOBALS_TITLE = "Global variables"
RETURN_VALUE_NAME = "return value"
ERROR_NAME = "error"

monitoring = sys.monitoring


class Target(NamedTuple):
    """Selects a step. `kind` is a TARGET_ constant of debug_protocol.py."""

    kind: str
    step_index: int = 0
    breakpoints: Collection[int] = ()  # line numbers


class RecordedVariable(NamedTuple):
    name: str
    description: Description
    is_changed: bool


class RecordedScope(NamedTuple):
    title: str
    variables: list[RecordedVariable]


class RecordedStep(NamedTuple):
    kind: str
    line_number: int
    scopes: list[RecordedScope]
    output_length: int
    pixels: bytes  # of the HighlightCanvas


class Trace:
    """The steps of one decision."""

    def __init__(self) -> None:
        self.line_numbers = array("I")  # by step index
        self.steps: dict[int, RecordedStep] = {}  # by step index
        self.entry_index = 0
        self.requested_index: int | None = None  # of a TARGET_INDEX target

    def find_step_index(self, target: Target) -> int | None:
        """Return the index of the step that `target` selects, or None if there is none."""
        line_numbers = self.line_numbers
        if not line_numbers:
            return None
        if target.kind == TARGET_BREAKPOINT:
            indexes = range(target.step_index, len(line_numbers) if target.breakpoints else 0)
            return next((index for index in indexes if line_numbers[index] in target.breakpoints), None)
        last_index = len(line_numbers) - 1
        indexes_by_kind = {
            TARGET_ENTRY: self.entry_index if self.entry_index <= last_index else 0,
            TARGET_LAST: last_index,
            TARGET_INDEX: min(target.step_index, last_index),
        }
        return indexes_by_kind[target.kind]


class Tracer:
    """Fills `trace` from the code in `file_name`. With no `target`, it records only the first steps."""

    def __init__(
        self,
        file_name: str,
        target: Target | None,
        canvas: HighlightCanvas,
        get_output_length: Callable[[], int],
    ) -> None:
        self.file_name = file_name
        self.target = target
        self.canvas = canvas
        self.get_output_length = get_output_length
        self.trace = Trace()
        self.inspector = ValueInspector(canvas.geometry)
        self.breakpoints = target.breakpoints if target and target.kind == TARGET_BREAKPOINT else ()
        self.target_index = target.step_index if target and target.kind == TARGET_INDEX else None
        self.trace.requested_index = self.target_index
        self.lead_in_index = max(0, (self.target_index or 0) - LEAD_IN_STEP_COUNT)
        self.window_end_index = 0
        self.window_end_time = 0.0
        self.remaining_size_bytes = 0
        self.last_recorded_index = -1
        # The descriptions at the last recorded step, by frame. None stands for the globals.
        self.previous_values: dict[FrameType | None, dict[str, Description]] = {}

    @contextmanager
    def monitor_execution(self) -> Iterator[None]:
        """Trace the body of the `with` statement. Outside it, no code is instrumented."""
        tool_id = monitoring.DEBUGGER_ID
        monitoring.free_tool_id(tool_id)  # a timeout may have interrupted an earlier cleanup
        monitoring.use_tool_id(tool_id, "workshop")
        monitoring.register_callback(tool_id, monitoring.events.LINE, self.handle_line)
        monitoring.register_callback(tool_id, monitoring.events.PY_RETURN, self.handle_return)
        monitoring.set_events(tool_id, monitoring.events.LINE | monitoring.events.PY_RETURN)
        try:
            yield
        finally:
            monitoring.set_events(tool_id, monitoring.events.NO_EVENTS)
            monitoring.register_callback(tool_id, monitoring.events.LINE, None)
            monitoring.register_callback(tool_id, monitoring.events.PY_RETURN, None)
            monitoring.free_tool_id(tool_id)

    def mark_entry(self) -> None:
        """Note that the module has loaded, so the next step is in the function `bot`."""
        self.trace.entry_index = len(self.trace.line_numbers)
        if self.target and self.target.kind == TARGET_ENTRY:
            self.target_index = self.trace.entry_index

    def handle_line(self, code: CodeType, line_number: int) -> object:
        if code.co_filename != self.file_name:
            return monitoring.DISABLE
        if self.count_step(line_number):
            self.record_step(KIND_LINE, sys._getframe(1), line_number)
        return None

    def handle_return(self, code: CodeType, instruction_offset: int, value: object) -> object:
        is_function = code.co_flags & CO_OPTIMIZED and code.co_name != "<genexpr>"
        if code.co_filename != self.file_name or not is_function:
            return monitoring.DISABLE
        if self.count_step(NO_BREAKPOINT_LINE):
            frame = sys._getframe(1)
            with suppress(RecursionError):
                result = RecordedVariable(RETURN_VALUE_NAME, self.inspector.describe_value(value), True)
                self.record_step(KIND_RETURN, frame, frame.f_lineno, result)
        return None

    def record_error(self, error: BaseException, message: str) -> None:
        """Add a last step at the line that raised `error`. Its traceback has kept the local variables."""
        locations = traceback.walk_tb(error.__traceback__)
        own_locations = [
            (frame, line) for frame, line in locations if frame.f_code.co_filename == self.file_name
        ]
        if own_locations:
            frame, line_number = own_locations[-1]
            self.trace.line_numbers.append(NO_BREAKPOINT_LINE)
            description = Description(" ".join(message.split())[:MAX_TEXT_LENGTH])
            self.record_step(KIND_ERROR, frame, line_number, RecordedVariable(ERROR_NAME, description, True))

    def count_step(self, line_number: int) -> bool:
        """Append a step to the trace, and return whether its variables are to be recorded."""
        index = len(self.trace.line_numbers)
        if index >= MAX_STEP_COUNT - 1:  # the last index is reserved for an error
            monitoring.set_events(monitoring.DEBUGGER_ID, monitoring.events.NO_EVENTS)
            return False
        self.trace.line_numbers.append(line_number)
        if index == self.target_index or line_number in self.breakpoints:
            self.breakpoints = ()
            self.open_window(index + WINDOW_STEP_COUNT)
        elif index == self.lead_in_index:
            self.open_window(index + LEAD_IN_STEP_COUNT)
        elif index < self.window_end_index:
            if self.remaining_size_bytes < 0 or time.monotonic() > self.window_end_time:
                self.window_end_index = 0
        return index < self.window_end_index

    def open_window(self, end_index: int) -> None:
        self.window_end_index = end_index
        self.window_end_time = time.monotonic() + MAX_WINDOW_DURATION_SECONDS
        self.remaining_size_bytes = MAX_WINDOW_SIZE_BYTES

    def record_step(
        self, kind: str, frame: FrameType, line_number: int, result: RecordedVariable | None = None
    ) -> None:
        """Record the variables for the step that was counted last. `result` is listed before them."""
        index = len(self.trace.line_numbers) - 1
        scopes = []
        with suppress(RecursionError):  # the bot's own calls may have exhausted the stack
            scopes = self.describe_scopes(frame, has_baseline=self.last_recorded_index == index - 1)
        if result and scopes:
            scopes[0].variables.insert(0, result)
        self.last_recorded_index = index
        pixels = self.canvas.pixels
        previous_step = self.trace.steps.get(index - 1)
        if not previous_step or previous_step.pixels is not pixels:
            self.remaining_size_bytes -= len(pixels)
        self.trace.steps[index] = RecordedStep(kind, line_number, scopes, self.get_output_length(), pixels)

    def iterate_calls(self, frame: FrameType | None) -> Iterator[FrameType]:
        """Yield `frame` and its callers, except the module's frame and those of other files."""
        while frame:
            if frame.f_code.co_filename == self.file_name and frame.f_code.co_name != "<module>":
                yield frame
            frame = frame.f_back

    def describe_scopes(self, frame: FrameType, has_baseline: bool) -> list[RecordedScope]:
        """Return the innermost calls, then the globals. Without `has_baseline`, nothing counts as changed."""
        self.inspector.start_step()
        calls = list(islice(self.iterate_calls(frame), MAX_SCOPE_COUNT - 1))
        current_values: dict[FrameType | None, dict[str, Description]] = {}
        remaining_count = MAX_VARIABLE_COUNT - 1  # one is reserved for a return value or an error
        variables_by_call = {}
        for call in [*calls[:1], None, *calls[1:]]:  # in order of priority
            bindings = list_bindings(call.f_locals, ()) if call else list_globals(frame)
            has_previous = has_baseline and (call is not None or None in self.previous_values)
            previous_values = self.previous_values.get(call, {}) if has_previous else None
            variables = self.describe_variables(islice(bindings, remaining_count), previous_values)
            remaining_count -= len(variables)
            current_values[call] = {variable.name: variable.description for variable in variables}
            variables_by_call[call] = variables
        self.previous_values = current_values
        scopes = [
            RecordedScope(f"Variables in {format_name(call.f_code.co_name)}()", variables_by_call[call])
            for call in calls
        ]
        return [*scopes, RecordedScope(GLOBALS_TITLE, variables_by_call[None])]

    def describe_variables(
        self, bindings: Iterable[tuple[str, object]], previous_values: dict[str, Description] | None
    ) -> list[RecordedVariable]:
        variables = []
        for name, value in bindings:
            description = self.inspector.describe_value(value)
            previous_description = previous_values.get(name) if previous_values else None
            is_same = description == previous_description
            if is_same and previous_description:
                description = previous_description
            else:
                self.remaining_size_bytes -= len(description.text) + 2 * len(description.cell_indexes or ())
            self.remaining_size_bytes -= VARIABLE_SIZE_BYTES
            variables.append(RecordedVariable(name, description, previous_values is not None and not is_same))
        return variables


def list_bindings(namespace: object, hidden_types: tuple[type, ...]) -> list[tuple[str, object]]:
    """Return the names and values in `namespace`, except special names and instances of `hidden_types`."""
    items = islice(namespace.items(), MAX_NAMESPACE_SIZE) if type(namespace) is dict else ()
    return [
        (format_name(name), value)
        for name, value in items
        if type(name) is str
        and name.isidentifier()
        and not name.startswith("__")
        and not issubclass(type(value), hidden_types)
    ]


def list_globals(frame: FrameType) -> list[tuple[str, object]]:
    return list_bindings(frame.f_globals, DEFINITION_TYPES)
