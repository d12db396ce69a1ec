"""A corpus of valid inputs, and seeded mutation fuzzers for text, bytes and JSON values.

The environment variable FUZZ_SCALE multiplies the input count of each test that calls `scale_count`.
"""

import copy
import os
import random
from pathlib import Path

from game.core.options import format_value

STORED_DIRECTORY = Path(__file__).parents[1] / "tests/stored"
CORPUS = {
    "link": [
        "snake/maze?maze=mill&size=12x10&speed=fast&foods=3&bonus=1&seed=7",
        "tetris/practice?fumen=v115%40bhI8KeAgH&queue=TIOSZJL&hold=T&gravity=1",
        "tetris/marathon?lines=endless&level=5&das=100&arr=0&sdf=0&bot=1",
    ],
    "replay": [path.read_text() for path in sorted(STORED_DIRECTORY.glob("*.txt"))],
    "fumen": ["v115@9gilGeglRpGeg0RpGei0GeI8AeAgH", "https://example.com/?v115@vhBAgWBABBAAA?AAA#x"],
    "backup": [path.read_text() for path in STORED_DIRECTORY.glob("backup.json")],
}
MUTATION_TOKENS = [
    *"%&=?#/.-@\"'<>{}[],: \n\\0189Ax",
    "é",
    "😀",
    "²",
    "٣",
    "\ufeff",
    "%00",
    "%FF",
    "%C3",
    "%2",
    "0x10",
]
MUTATION_TOKENS += ["-1", "1e9", "9" * 30, "null", "true", "[]", "{}", "1.5", '""', "\\ud800"]
NUMBER_TOKENS = [*"0123456789,- "]  # for formats that reject nearly every other character
MAX_EDIT_COUNT = 3
DELETION_LENGTHS = (0, 0, 1, 1, 2, 5, 30)
DUPLICATED_LENGTH = 8
JSON_REPLACEMENTS = [None, True, False, -1, 0, 1, 2, 39, 10**30, 1.5, float("nan"), "", "T", "é😀", "\ud800"]
JSON_REPLACEMENTS += ["../a", "a b", [], [[]], [0], ["I"], {}, {"a": 1}]
MIN_BRANCH_SHARE = 0.02  # of the inputs, for acceptance and for rejection


def scale_count(count):
    return count * int(os.environ.get("FUZZ_SCALE", "1"))


def mutate_text(rng, text, tokens=MUTATION_TOKENS):
    """Return `text` with up to `MAX_EDIT_COUNT` random spans replaced."""
    for _ in range(rng.randint(1, MAX_EDIT_COUNT)):
        start = rng.randrange(len(text) + 1)
        end = start + rng.choice((*DELETION_LENGTHS, len(text)))
        replacement = rng.choice([*tokens, "", "", text[end : end + DUPLICATED_LENGTH]])
        text = text[:start] + replacement + text[end:]
    return text


def generate_mutations(samples, count, tokens=MUTATION_TOKENS):
    """Yield `count` texts, each a mutation of one of `samples`. `count` is also the seed."""
    rng = random.Random(count)
    for _ in range(count):
        yield mutate_text(rng, rng.choice(samples), tokens)


def generate_byte_mutations(samples, count):
    """Yield `count` byte strings, each one of `samples` with one byte replaced or with a span deleted."""
    rng = random.Random(count)
    for _ in range(count):
        data = bytearray(rng.choice(samples))
        index = rng.randrange(len(data))
        if rng.random() < 0.9:
            data[index] = rng.choice([0, 0xFF, rng.randrange(256)])
        else:
            del data[index : index + rng.choice((*DELETION_LENGTHS, len(data)))]
        yield bytes(data)


def list_json_slots(value):
    """Return (container, key) for each member of the JSON `value`, at any depth."""
    if not isinstance(value, dict | list):
        return []
    keys = list(value) if isinstance(value, dict) else range(len(value))
    return [slot for key in keys for slot in [(value, key), *list_json_slots(value[key])]]


def generate_json_mutations(samples, count):
    """Yield `count` copies of the JSON values `samples`, each with one member changed, added or removed."""
    rng = random.Random(count)
    for _ in range(count):
        value = copy.deepcopy(rng.choice(samples))
        slots = list_json_slots(value)
        container, key = rng.choice(slots)
        edit = rng.choice(["replace", "replace", "copy", "mutate", "add", "remove"])
        if edit == "remove":
            del container[key]
        elif edit == "add" and isinstance(container, list):
            container.append(copy.deepcopy(container[key]))
        elif edit == "add":
            container["unknown"] = 1
        elif edit == "copy":
            source_container, source_key = rng.choice(slots)
            container[key] = copy.deepcopy(source_container[source_key])
        elif edit == "mutate" and isinstance(container[key], str):
            container[key] = mutate_text(rng, container[key])
        else:
            container[key] = copy.deepcopy(rng.choice(JSON_REPLACEMENTS))
        yield value


def generate_accepted(parse, inputs, error_type):
    """Yield (input, result) for each of `inputs` that `parse` accepts. It may only raise `error_type`.

    At the end, assert that acceptance and rejection each had `MIN_BRANCH_SHARE` of the inputs.
    """
    accepted_count = 0
    rejected_count = 0
    for value in inputs:
        try:
            result = parse(value)
        except error_type:
            rejected_count += 1
        except Exception as error:
            error.add_note(f"Input: {value!a:.1000}")
            raise
        else:
            accepted_count += 1
            yield value, result
    min_count = MIN_BRANCH_SHARE * (accepted_count + rejected_count)
    assert min(accepted_count, rejected_count) > min_count, f"{accepted_count=}, {rejected_count=}"


def choose_option_values(rng, options):
    """Return the text of a random choice for a random subset of `options`, by name."""
    return {
        option.name: format_value(rng.choice(option.choices)[0])
        for option in options
        if option.choices and rng.random() < 0.3
    }
