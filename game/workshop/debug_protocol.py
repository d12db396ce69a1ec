"""The debugger's part of the sandbox protocol (see protocol.py). Both sides import this module.

A trace is the sequence of steps in one decision of the bot. A payload has one record on each line, with
tabs between its fields. The page validates every field, since a user's code can forge any of them.

    step       KIND STEP_INDEX STEP_COUNT LINE_NUMBER       once, first
    scope      TITLE                                        starts the variables of a call, or the globals
    variable   NAME IS_CHANGED HAS_CELLS CELLS TEXT         CELLS is empty unless the page asked for them
    highlight  COLOR CELLS                                  the only record in the payload of a decision

CELLS are row-major indexes into the board's table, separated by commas.
"""

from __future__ import annotations

from game.core.encoding import is_lowercase_hex
from game.workshop.protocol import (
    INVALID_RESPONSE_MESSAGE,
    SandboxError,
    format_flag,
    parse_flag,
    parse_integer,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

KIND_LINE = "line"  # the line is about to run
KIND_RETURN = "return"
KIND_ERROR = "error"
STEP_KINDS = (KIND_LINE, KIND_RETURN, KIND_ERROR)

# A target selects one step of a trace.
TARGET_ENTRY = "entry"  # the first step after the module's own lines
TARGET_LAST = "last"
TARGET_INDEX = "index"  # the step at a given index
TARGET_BREAKPOINT = "breakpoint"  # the first breakpoint from a given index on

MAX_STEP_COUNT = 300_000  # in one trace
MAX_SCOPE_COUNT = 8
MAX_VARIABLE_COUNT = 60  # in one step
MAX_SHOWN_VARIABLE_COUNT = 4
MAX_NAME_LENGTH = 60
MAX_TEXT_LENGTH = 1000
MAX_COLOR_COUNT = 255  # in one decision
MAX_COLOR_LENGTH = 20
MAX_CELL_COUNT = 4096  # more than any board has
MAX_RECORD_COUNT = 1 + MAX_SCOPE_COUNT + MAX_VARIABLE_COUNT + MAX_COLOR_COUNT
HEX_COLOR_DIGIT_COUNTS = (3, 6)


class Highlight:
    """The cells that a bot has drawn in one `color`."""

    def __init__(self, color: str, cell_indexes: Sequence[int]) -> None:
        self.color = color
        self.cell_indexes = cell_indexes


class Variable:
    """One variable at one step. `text` is its formatted value."""

    def __init__(
        self, name: str, text: str, is_changed: bool, has_cells: bool, cell_indexes: Sequence[int]
    ) -> None:
        self.name = name
        self.text = text
        self.is_changed = is_changed
        self.has_cells = has_cells
        self.cell_indexes = cell_indexes


class Scope:
    """The local variables of one call, or the global variables."""

    def __init__(self, title: str, variables: list[Variable]) -> None:
        self.title = title
        self.variables = variables


class TraceStep:
    """The bot's state at step `index` of `step_count`. The innermost call is first in `scopes`."""

    def __init__(self, kind: str, index: int, step_count: int, line_number: int) -> None:
        self.kind = kind
        self.index = index
        self.step_count = step_count
        self.line_number = line_number
        self.scopes: list[Scope] = []
        self.highlights: list[Highlight] = []
        self.output = ""  # what the decision has printed before this step


def is_valid_color(color: str) -> bool:
    """Return whether `color` has the form of a lowercase CSS color name or hex color."""
    if color.startswith("#"):
        return any([is_lowercase_hex(color[1:], digit_count) for digit_count in HEX_COLOR_DIGIT_COUNTS])
    return 0 < len(color) <= MAX_COLOR_LENGTH and not color.strip("abcdefghijklmnopqrstuvwxyz")


def format_cell_indexes(cell_indexes: Sequence[int]) -> str:
    return ",".join([str(index) for index in cell_indexes])


def format_highlights(highlights: Sequence[Highlight]) -> str:
    return "\n".join(
        [f"highlight\t{item.color}\t{format_cell_indexes(item.cell_indexes)}" for item in highlights]
    )


def format_step(step: TraceStep) -> str:
    records = [f"step\t{step.kind}\t{step.index}\t{step.step_count}\t{step.line_number}"]
    for scope in step.scopes:
        records.append("scope\t" + scope.title)
        for variable in scope.variables:
            flags = format_flag(variable.is_changed) + "\t" + format_flag(variable.has_cells)
            cells = format_cell_indexes(variable.cell_indexes)
            records.append(f"variable\t{variable.name}\t{flags}\t{cells}\t{variable.text}")
    if step.highlights:
        records.append(format_highlights(step.highlights))
    return "\n".join(records)


def require_valid(is_valid: bool) -> None:
    if not is_valid:
        raise SandboxError(INVALID_RESPONSE_MESSAGE)


def split_records(payload: str) -> list[list[str]]:
    require_valid(payload.count("\n") < MAX_RECORD_COUNT)
    return [line.split("\t", 6) for line in payload.split("\n")] if payload else []


def parse_cell_indexes(text: str) -> list[int]:
    require_valid(text.count(",") < MAX_CELL_COUNT)
    cell_indexes = [parse_integer(field) for field in text.split(",")] if text else []
    require_valid(not cell_indexes or max(cell_indexes) < MAX_CELL_COUNT)
    return cell_indexes


def parse_highlight_records(records: Sequence[list[str]]) -> list[Highlight]:
    require_valid(len(records) <= MAX_COLOR_COUNT)
    highlights = []
    cell_count = 0
    for fields in records:
        require_valid(len(fields) == 3 and fields[0] == "highlight" and is_valid_color(fields[1]))
        _, color, cells = fields
        highlights.append(Highlight(color, parse_cell_indexes(cells)))
        cell_count += len(highlights[-1].cell_indexes)
        require_valid(cell_count <= MAX_CELL_COUNT)
    return highlights


def parse_highlights(payload: str) -> list[Highlight]:
    """Return the highlights in the payload of a decision. Raise SandboxError if it is invalid."""
    return parse_highlight_records(split_records(payload)) if payload else []


def parse_variable(fields: list[str]) -> Variable:
    require_valid(len(fields) == 6)
    _, name, changed_flag, cells_flag, cells, text = fields
    require_valid(0 < len(name) <= MAX_NAME_LENGTH and len(text) <= MAX_TEXT_LENGTH)
    return Variable(name, text, parse_flag(changed_flag), parse_flag(cells_flag), parse_cell_indexes(cells))


def parse_step(payload: str) -> TraceStep:
    """Return the step in `payload`. Raise SandboxError if it is invalid."""
    records = split_records(payload)
    require_valid(len(records) > 0 and len(records[0]) == 5)
    record_type, kind, index, step_count, line_number = records.pop(0)
    step = TraceStep(kind, parse_integer(index), parse_integer(step_count), parse_integer(line_number))
    require_valid(
        record_type == "step" and kind in STEP_KINDS and step.index < step.step_count <= MAX_STEP_COUNT
    )
    variable_count = 0
    shown_count = 0
    while records and records[0][0] != "highlight":
        fields = records.pop(0)
        if fields[0] == "scope":
            require_valid(len(fields) == 2 and 0 < len(fields[1]) <= MAX_TEXT_LENGTH)
            step.scopes.append(Scope(fields[1], []))
        else:
            require_valid(fields[0] == "variable" and len(step.scopes) > 0)
            variable = parse_variable(fields)
            step.scopes[-1].variables.append(variable)
            variable_count += 1
            if variable.cell_indexes:
                shown_count += 1
        require_valid(len(step.scopes) <= MAX_SCOPE_COUNT and variable_count <= MAX_VARIABLE_COUNT)
        require_valid(shown_count <= MAX_SHOWN_VARIABLE_COUNT)
    step.highlights = parse_highlight_records(records)
    return step
