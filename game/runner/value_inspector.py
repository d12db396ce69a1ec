"""Describes the values of a bot's variables, in bounded time and space.

Inspecting never runs the bot's code: no `__repr__`, property, `__iter__`, `__eq__` or metaclass hook, and no
iterator is advanced. That rules out `repr`, `reprlib` and `isinstance`, which reads `__class__`. A subclass
of a built-in type is read through the methods of that built-in type.
"""

from array import array
from collections import deque
from collections.abc import Iterator, Sequence
from enum import Enum
from itertools import chain, islice
from operator import is_
from types import FunctionType, GetSetDescriptorType, MemberDescriptorType, ModuleType
from typing import Any, NamedTuple

from game.runner.highlight_canvas import BoardGeometry, is_cell
from game.snake.api import Board
from game.tetris.api import Placement, Stack, Turn
from game.workshop.debug_protocol import MAX_CELL_COUNT, MAX_NAME_LENGTH, MAX_TEXT_LENGTH

MAX_DEPTH = 5
MAX_INTEGER_BIT_COUNT = 1024
MAX_ENTRY_LENGTH = 4  # of a tuple such as (distance, cell), in which a cell is looked for
TRUNCATION_SUFFIX_LENGTH = 40
ELLIPSIS = "…"

# Tables are keyed by `id(type)`, since hashing a class calls its metaclass.
SCALAR_TYPE_IDS = {id(scalar_type) for scalar_type in (bool, float, complex, type(None))}
BRACKETS: dict[Any, str] = {list: "[]", tuple: "()", dict: "{}", set: "{}", frozenset: "{}", deque: "[]"}
API_ATTRIBUTE_NAMES = {  # these classes are read-only, and don't change during a decision
    id(Board): ("head", "heading", "foods", "body"),
    id(Turn): ("piece", "held", "previews", "stack"),
    id(Placement): ("piece", "cells", "lines", "hold"),
    id(Stack): ("heights", "holes"),
}
API_CELL_ATTRIBUTE_NAMES = {id(Board): "body", id(Placement): "cells"}

get_mro = vars(type)["__mro__"].__get__
get_class_namespace = vars(type)["__dict__"].__get__
get_class_name = vars(type)["__name__"].__get__


class Description(NamedTuple):
    """What the debugger shows of a value. Two descriptions differ if the value has visibly changed."""

    text: str
    cell_indexes: Sequence[int] | None = None  # None unless the value holds cells
    fingerprint: int = 0  # of a container's items, if `text` is truncated


class CacheEntry(NamedTuple):
    value: object  # referenced, so that its id stays unique
    items: tuple[object, ...]
    description: Description


class TextLimitReached(Exception):
    pass


def format_name(name: object) -> str:
    """Return `name`, truncated, if it is a printable string, and "?" otherwise."""
    return name[:MAX_NAME_LENGTH] if type(name) is str and name and name.isprintable() else "?"


def find_container_type(value: object) -> Any:
    """Return the built-in container type that `value` is an instance of, or None."""
    return next((base for base in BRACKETS if issubclass(type(value), base)), None)


def list_items(value: Any, container_type: Any) -> tuple[Any, ...]:
    """Return the first items of a container. For a dict, keys and values alternate."""
    if container_type is dict:
        return tuple(chain.from_iterable(islice(dict.items(value), MAX_CELL_COUNT)))
    return tuple(islice(container_type.__iter__(value), MAX_CELL_COUNT))


def iterate_attributes(value: object) -> Iterator[tuple[object, object]]:
    """Yield the name and value of each slot and instance attribute of `value`."""
    for base in get_mro(type(value)):
        for name, descriptor in list(get_class_namespace(base).items()):
            if type(descriptor) is MemberDescriptorType and not format_name(name).startswith("__"):
                try:
                    yield name, descriptor.__get__(value)
                except (AttributeError, TypeError):  # an unset slot, or another class's descriptor
                    continue
            elif (
                type(descriptor) is GetSetDescriptorType
                and descriptor.__name__ == "__dict__"
                and descriptor.__objclass__ is base
            ):
                yield from dict.items(descriptor.__get__(value))


class ValueFormatter:
    """Formats one value much as `repr` does."""

    def __init__(self) -> None:
        self.parts: list[str] = []
        self.remaining_length = MAX_TEXT_LENGTH - TRUNCATION_SUFFIX_LENGTH
        self.ancestor_ids: list[int] = []
        self.has_mutable_items = False

    def write_text(self, text: str) -> None:
        self.parts.append(text[: self.remaining_length])
        self.remaining_length -= len(text)
        if self.remaining_length < 0:
            raise TextLimitReached

    def write_value(self, value: Any) -> None:
        value_type = type(value)
        if value_type is int:
            self.write_integer(value)
        elif id(value_type) in SCALAR_TYPE_IDS:
            self.write_text(repr(value))
        elif value_type is str or value_type is bytes:
            self.write_text(repr(value[:MAX_TEXT_LENGTH]))
        else:
            if self.ancestor_ids and value_type is not tuple and id(value_type) not in API_ATTRIBUTE_NAMES:
                self.has_mutable_items = True
            if id(value) in self.ancestor_ids or len(self.ancestor_ids) >= MAX_DEPTH:
                self.write_text(ELLIPSIS)
                return
            self.ancestor_ids.append(id(value))
            if container_type := tuple if value_type is tuple else find_container_type(value):
                self.write_container(value, container_type)
            else:
                self.write_object(value)
            self.ancestor_ids.pop()

    def write_integer(self, value: int) -> None:
        bit_count = int.bit_length(value)
        is_short = bit_count <= MAX_INTEGER_BIT_COUNT
        self.write_text(int.__repr__(value) if is_short else f"<int of {bit_count:,} bits>")

    def write_container(self, value: Any, container_type: Any) -> None:
        item_count = container_type.__len__(value)
        if container_type is set and item_count == 0:
            self.write_text("set()")
            return
        has_literal = type(value) is container_type and container_type not in (frozenset, deque)
        opening = BRACKETS[container_type][0]
        closing = BRACKETS[container_type][1]
        if not has_literal:
            type_name = format_name(get_class_name(type(value)))
            opening = type_name + ("(" if container_type is tuple else "(" + opening)
            closing = ")" if container_type is tuple else closing + ")"
        self.write_text(opening)
        is_dict = container_type is dict
        for index, item in enumerate(dict.items(value) if is_dict else container_type.__iter__(value)):
            if index:
                self.write_text(", ")
            if is_dict:
                key, item = item
                self.write_value(key)
                self.write_text(": ")
            self.write_value(item)
        self.write_text(",)" if type(value) is tuple and item_count == 1 else closing)

    def write_object(self, value: Any) -> None:
        value_type = type(value)
        type_name = format_name(get_class_name(value_type))
        if value_type is FunctionType:
            self.write_text(f"<function {format_name(value.__name__)}>")
        elif issubclass(value_type, type):
            self.write_text(f"<class {format_name(get_class_name(value))}>")
        elif issubclass(value_type, ModuleType):
            self.write_text("<module>")
        elif issubclass(value_type, Enum):
            names = [item for name, item in iterate_attributes(value) if format_name(name) == "_name_"]
            self.write_text(".".join([type_name, *map(format_name, names)]))
        elif issubclass(value_type, int):
            self.write_integer(value)
        elif issubclass(value_type, float):
            self.write_text(float.__repr__(value))
        elif issubclass(value_type, str):
            self.write_value(str.__getitem__(value, slice(MAX_TEXT_LENGTH)))
        elif value_type is range:
            self.write_text("range")
            self.write_value(
                (value.start, value.stop) if value.step == 1 else (value.start, value.stop, value.step)
            )
        elif value_type is bytearray:
            self.write_text(repr(value[:MAX_TEXT_LENGTH]))
        elif id(value_type) in API_ATTRIBUTE_NAMES:
            attribute_names = API_ATTRIBUTE_NAMES[id(value_type)]
            self.write_attributes(type_name, ((name, getattr(value, name)) for name in attribute_names))
        else:
            self.write_attributes(type_name, iterate_attributes(value))

    def write_attributes(self, type_name: str, attributes: Iterator[tuple[object, object]]) -> None:
        has_attributes = False
        for name, value in attributes:
            prefix = ", " if has_attributes else type_name + "("
            self.write_text(f"{prefix}{format_name(name)}=")
            self.write_value(value)
            has_attributes = True
        self.write_text(")" if has_attributes else f"<{type_name}>")


def find_cells(value: object, items: Sequence[Any]) -> list[Any]:
    """Return the cells that `value` is or holds. `items` are its elements or keys, if it is a container."""
    if is_cell(value):
        return [value]
    if id(type(value)) in API_CELL_ATTRIBUTE_NAMES:
        return list(getattr(value, API_CELL_ATTRIBUTE_NAMES[id(type(value))]))
    cells = []
    for item in items:
        if is_cell(item):
            cells.append(item)
        elif type(item) is Placement:
            cells.extend(item.cells)
        elif type(item) is tuple and len(item) <= MAX_ENTRY_LENGTH:
            cells.extend(islice(filter(is_cell, item), 1))
    return cells


class ValueInspector:
    """Describes values at consecutive steps of one decision, and reuses the work for unchanged ones."""

    def __init__(self, geometry: BoardGeometry) -> None:
        self.geometry = geometry
        self.previous_cache: dict[int, CacheEntry] = {}  # by the value's id
        self.cache: dict[int, CacheEntry] = {}

    def start_step(self) -> None:
        """Release the values that the last step didn't describe."""
        self.previous_cache = self.cache
        self.cache = {}

    def describe_value(self, value: object) -> Description:
        if type(value) is int and value.bit_length() <= MAX_INTEGER_BIT_COUNT:
            return Description(repr(value))
        container_type = find_container_type(value)
        items = list_items(value, container_type) if container_type else ()
        entry = self.previous_cache.get(id(value))
        if entry and len(entry.items) == len(items) and all(map(is_, entry.items, items)):
            self.cache[id(value)] = entry
            return entry.description

        formatter = ValueFormatter()
        fingerprint = 0
        try:
            formatter.write_value(value)
        except TextLimitReached:
            item_count_text = f" ({container_type.__len__(value):,} items)" if container_type else ""
            formatter.parts.append(ELLIPSIS + item_count_text)
            fingerprint = hash(tuple(map(id, items)))
        if container_type is dict:
            cells = find_cells(value, items[::2]) or find_cells(value, items[1::2])
        else:
            cells = find_cells(value, items)
        indexes = {self.geometry.get_cell_index(cell) for cell in cells}
        cell_indexes = array("H", sorted(index for index in indexes if index is not None))
        description = Description("".join(formatter.parts), cell_indexes or None, fingerprint)

        is_fully_listed = container_type and container_type.__len__(value) <= MAX_CELL_COUNT
        if not formatter.has_mutable_items and (is_fully_listed or id(type(value)) in API_ATTRIBUTE_NAMES):
            self.cache[id(value)] = CacheEntry(value, items, description)
        return description
