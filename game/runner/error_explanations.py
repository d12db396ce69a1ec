"""One sentence, for a beginner, about why a bot raised an exception. It is shown beside the traceback.

The messages that the patterns match are CPython 3.12's, which is also what Pyodide runs.
"""

import re
import sys
from difflib import get_close_matches
from typing import NamedTuple

from game.core.api import BotError
from game.core.errors import BadInput
from game.snake.api import DIRECTIONS, Board
from game.tetris.api import Placement, Stack, Turn


class Rule(NamedTuple):
    """`explanation` is a format string for the groups of `pattern`, which searches the error's message."""

    error_type: type[BaseException]
    pattern: str
    explanation: str


# The name that the lessons give to an instance of each API class.
VARIABLE_NAMES: dict[type, str] = {Board: "board", Turn: "turn", Placement: "placement", Stack: "stack"}
# Attributes that beginners guess, and that are not spelled like the real one.
SYNONYMS = {
    "apple": "foods",
    "direction": "heading",
    "moves": "placements",
    "position": "head",
    "size": "width",
    "snake": "body",
    "tail": "body",
    "x": "head",
    "y": "head",
}
MAX_MESSAGE_LENGTH = 300  # of the text that the patterns search
REFERENCE_ADVICE = "The Reference lists what it has."
CONSTANTS = {"true": "True", "false": "False", "none": "None", "null": "None"}
TYPE_DESCRIPTIONS = {"int": "number", "float": "number", "str": "text", "NoneType": "None"}
# The first rule that matches applies, so a specific rule comes before a general one.
RULES = [
    Rule(TabError, "", "This code is indented with both tabs and spaces. Use four spaces for each level."),
    Rule(
        IndentationError,
        "expected an indented block",
        "The line after a colon must start with four more spaces than the line that has the colon.",
    ),
    Rule(
        IndentationError,
        "unexpected indent",
        "This line starts with too many spaces. Line it up with the line above it.",
    ),
    Rule(
        IndentationError,
        "unindent does not match",
        "This line doesn’t line up with any line above it. Use four spaces for each level.",
    ),
    Rule(
        SyntaxError,
        "expected ':'",
        "A line that starts with def, if, elif, else, for or while must end with a colon. else takes no "
        "condition.",
    ),
    Rule(
        SyntaxError,
        "'==' or ':='|meant '=='",
        "One = stores a value in a variable. To compare two values, write ==.",
    ),
    Rule(SyntaxError, "unterminated .*string", "A piece of text has an opening quote but no closing one."),
    Rule(SyntaxError, "'(.)' was never closed", "This {0} has no closing bracket to match it."),
    Rule(
        SyntaxError,
        "unmatched '(.)'|closing parenthesis '(.)'",
        "This closing bracket has no opening bracket of the same kind.",
    ),
    Rule(
        SyntaxError,
        "forgot a comma",
        "Two values stand side by side. Put a comma or an operator between them.",
    ),
    Rule(
        SyntaxError,
        "invalid (?:non-printable )?character",
        "This line has a character that Python can’t read, often a pasted quote or space. Type it again.",
    ),
    Rule(SyntaxError, "'return' outside function", "return must be inside a function. Indent it under def."),
    Rule(
        SyntaxError, "Missing parentheses in call to 'print'", 'print needs brackets, as in print("hello").'
    ),
    Rule(
        SyntaxError,
        "",
        "Python can’t read this line. Look near the ^ for a missing bracket, quote or comma, or a "
        "misspelled word.",
    ),
    Rule(
        UnboundLocalError,
        r"variable '(\w+)'",
        "{0} is read before this function has given it a value. Assign it first or, if it was made "
        "outside the function, add the line: global {0}",
    ),
    Rule(
        TypeError,
        r"bot\(\) (?:takes|missing)",
        "bot must take exactly one parameter, as in def bot(board): or def bot(turn):",
    ),
    Rule(
        TypeError,
        r"(\w+)\(\) missing \d+ required",
        "This call gives {0} too few values. Give one for each of its parameters.",
    ),
    Rule(
        TypeError,
        r"(\w+)\(\) takes .* given",
        "This call gives {0} the wrong number of values. Give one for each of its parameters.",
    ),
    Rule(
        TypeError,
        "'NoneType' object is not|non-iterable NoneType|'NoneType' and|and 'NoneType'",
        "A value here is None. board.beyond gives None off the board, and so does a function with no "
        "return. Check for it first.",
    ),
    Rule(
        TypeError,
        r"'(\w+)' object is not callable",
        "This is a value ({0}), not a function, so write it without () after it.",
    ),
    Rule(
        TypeError,
        "'(?:method|function|builtin_function_or_method)' object is not",
        "This is a function, so call it with round brackets: name(...).",
    ),
    Rule(
        TypeError,
        r"'(\w+)' object is not subscriptable",
        "Square brackets take one item from a list, tuple or dictionary, and this value ({0}) is none of"
        " those.",
    ),
    Rule(
        TypeError,
        r"'(\w+)' object is not iterable|non-iterable (\w+) object",
        "This needs several values, such as a list, and got just one. To count, use range(number).",
    ),
    Rule(
        TypeError,
        "can only concatenate str",
        "+ can’t join text and a number. Use str(number), or give print several values with commas.",
    ),
    Rule(
        TypeError,
        r"not supported between instances of '(\w+)' and '(\w+)'",
        "Python can’t say which is larger of these values ({0} and {1}). Compare numbers, such as "
        "cell[0], or give min and sorted a key.",
    ),
    Rule(
        TypeError,
        r"unsupported operand type.*: '(\w+)' and '(\w+)'",
        "This arithmetic doesn’t work on these values ({0} and {1}). For a cell, take it apart first: x,"
        " y = cell.",
    ),
    Rule(
        TypeError,
        "indices must be integers",
        "The position in square brackets must be a whole number, such as [0].",
    ),
    Rule(
        TypeError,
        "does not support item assignment",
        "A tuple or a piece of text can’t be changed. Make a new one, such as (x + 1, y).",
    ),
    Rule(
        TypeError,
        "unhashable type",
        "A list can’t be in a set, or be a dictionary’s key. Write a cell as a tuple: (x, y).",
    ),
    Rule(
        AttributeError,
        "has no setter|cannot assign to field",
        "A bot can only read the game. To move, return your choice.",
    ),
    Rule(
        AttributeError,
        r"'NoneType' object has no attribute '(\w+)'",
        "The value before .{0} is None. Check for that first, and see that your functions return something.",
    ),
    Rule(
        AttributeError,
        "'tuple' object has no attribute '[xy]'",
        "A cell is a tuple. Take it apart with x, y = cell.",
    ),
    Rule(
        IndexError,
        "pop from|empty sequence",
        "This list is empty, so nothing can be taken from it. Check for that first.",
    ),
    Rule(
        IndexError,
        "",
        "There is no item at this position. Positions count from 0, and an empty list has none.",
    ),
    Rule(KeyError, "(.*)", "There is no key {0} here. Check with in first, and mind the spelling."),
    Rule(
        ValueError,
        r"(min|max)\(\) .*empty",
        "{0} was given an empty list. Decide what to return when there is nothing to choose from.",
    ),
    Rule(
        ValueError,
        "values to unpack",
        "The number of names on the left of = must equal the number of values. board.foods is a list of "
        "cells, so take one: x, y = board.foods[0].",
    ),
    Rule(ValueError, "is not one of up", 'A direction is "up", "right", "down" or "left", in lowercase.'),
    Rule(ZeroDivisionError, "", "This divides by zero. Check the number after / or % first."),
    Rule(
        RecursionError,
        "",
        "A function keeps calling itself. Give it a case that returns without another call, or use a "
        "while loop.",
    ),
    Rule(
        RuntimeError,
        "changed size during iteration",
        "This loop changes the collection that it is going through. Loop over a copy: list(collection).",
    ),
    Rule(
        ModuleNotFoundError,
        "named '(.+)'",
        "There is no module {0} here. A bot can import Python’s standard modules and the game’s API.",
    ),
    Rule(
        BotError,
        "returned None",
        "The function ended without reaching a return. Every path through it must return a choice; print"
        " only shows a value.",
    ),
    Rule(
        BotError,
        "returned .*, not one of up",
        'Return exactly one of "up", "right", "down" and "left", in lowercase and in quotes.',
    ),
    Rule(
        BotError,
        "not one of this turn",
        "Return one item of turn.placements, not a list of them or a number.",
    ),
    Rule(
        BadInput,
        "must define a function named bot",
        "The game calls your function by the name bot. Start a line with def bot(board): or def bot(turn):",
    ),
]


def list_public_attributes(api_class: type) -> list[str]:
    names = {*dir(api_class), *getattr(api_class, "__annotations__", ())}
    return sorted(name for name in names if not name.startswith("_"))


def suggest_attribute(variable_name: str, attribute_name: str, python_message: str) -> str:
    """Return a sentence that suggests `attribute_name`, unless `python_message` already does."""
    if f"Did you mean: '{attribute_name}'?" in python_message:
        return REFERENCE_ADVICE
    return f"Did you mean {variable_name}.{attribute_name}?"


def explain_attribute_error(error: AttributeError, python_message: str) -> str:
    """Suggest the attribute that was meant, if `error` is about a missing one of an API object."""
    variable_name = VARIABLE_NAMES.get(type(error.obj))
    if not (variable_name and error.name):
        return ""
    attributes = list_public_attributes(type(error.obj))
    guess = error.name.lower()
    matches = get_close_matches(SYNONYMS.get(guess, guess), attributes, n=1)
    advice = suggest_attribute(variable_name, matches[0], python_message) if matches else REFERENCE_ADVICE
    return f"{variable_name} has no {error.name}. {advice}"


def explain_name_error(error: NameError, python_message: str) -> str:
    """Say how the undefined name should be written, using the variables in scope where it was raised."""
    name = error.name or ""
    traceback = error.__traceback__
    while traceback and traceback.tb_next:
        traceback = traceback.tb_next
    variables = traceback.tb_frame.f_globals | traceback.tb_frame.f_locals if traceback else {}
    if name.lower() in DIRECTIONS:
        return f'A direction is text, so it needs quotes: "{name.lower()}".'
    if name.lower() in CONSTANTS:
        return f"Python writes this as {CONSTANTS[name.lower()]}."
    if name == "DIRECTIONS":
        return "Import this first, at the top: from game.snake.api import DIRECTIONS"
    for variable_name, value in variables.items():
        if type(value) in VARIABLE_NAMES and name in list_public_attributes(type(value)):
            return f"There is no variable {name}. " + suggest_attribute(variable_name, name, python_message)
    if name in sys.stdlib_module_names:
        return f"To use this module, import it first, at the top: import {name}"
    return (
        f"There is no variable or function {name} at this point. Check its spelling and capitals, and "
        "that it is given a value earlier."
    )


def explain_error(error: BaseException, python_message: str = "") -> str:
    """Return a sentence about the usual cause of `error`, or "". It is shown after `python_message`."""
    for rule in RULES:
        if isinstance(error, rule.error_type) and (
            match := re.search(rule.pattern, get_error_message(error))
        ):
            groups = [TYPE_DESCRIPTIONS.get(group, group) for group in match.groups() if group]
            return rule.explanation.format(*groups, "")
    if isinstance(error, AttributeError):
        return explain_attribute_error(error, python_message)
    if isinstance(error, NameError):
        return explain_name_error(error, python_message)
    return ""


def get_error_message(error: BaseException) -> str:
    """Return the start of the message of `error`, whose `__str__` may be a user's code that raises."""
    try:
        return str(error)[:MAX_MESSAGE_LENGTH]
    except Exception:
        return ""
