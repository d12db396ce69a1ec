"""Describing a bot's values without running its code."""

import enum
import itertools
from collections import Counter, deque, namedtuple
from dataclasses import dataclass

import pytest

from game.runner.highlight_canvas import BoardGeometry
from game.runner.value_inspector import ValueInspector
from game.workshop.debug_protocol import MAX_TEXT_LENGTH

Point = namedtuple("Point", "x y")
Color = enum.Enum("Color", "RED")


@dataclass
class Node:
    cell: tuple
    parent: object = None


@dataclass(slots=True)
class Slotted:
    cost: int


def describe_value(value):
    return ValueInspector(BoardGeometry(10, 10, False)).describe_value(value)


@pytest.mark.parametrize(
    "value",
    [None, True, -3, 2.5, "a\t'é\n", b"x", (), (1,), [[1], {}], {"a": (1, 2)}, set(), {4}, deque([1])],
)
def test_builtin_value_is_formatted_like_repr(value):
    assert describe_value(value).text == repr(value)


@pytest.mark.parametrize(
    ("value", "expected_text"),
    [
        (Node((1, 2), Node((0, 2))), "Node(cell=(1, 2), parent=Node(cell=(0, 2), parent=None))"),
        (Slotted(3), "Slotted(cost=3)"),
        (Point(1, 2), "Point(1, 2)"),
        (Counter("a"), "Counter({'a': 1})"),
        (Color.RED, "Color.RED"),
        (describe_value, "<function describe_value>"),
        (range(1, 9, 2), "range(1, 9, 2)"),
        (itertools.count(), "<count>"),
        pytest.param(1 << 100_000, "<int of 100,001 bits>", id="huge integer"),
    ],
)
def test_object_is_formatted_from_its_data(value, expected_text):
    assert describe_value(value).text == expected_text


@pytest.mark.parametrize(
    ("value", "expected_indexes"),
    [
        ((1, 2), [21]),
        (Point(1, 2), [21]),
        ({(1, 0), (0, 1), (10, 0), None}, [1, 10]),
        ({(3, 0): 7}, [3]),
        ({"up": (3, 0)}, [3]),
        (deque([(5, (3, 0)), ((4, 0), "up")]), [3, 4]),
        ((True, False), []),
        ((1, 2, 3), []),
        ("ab", []),
    ],
)
def test_cells_are_found_in_a_value(value, expected_indexes):
    assert list(describe_value(value).cell_indexes or ()) == expected_indexes


def test_huge_deep_and_cyclic_values_are_truncated():
    cyclic = [1]
    cyclic.append(cyclic)
    assert describe_value(cyclic).text == "[1, …]"
    branching = []
    for _ in range(2000):
        branching = [branching] * 50
    for value in (branching, "\0" * 10**6, dict.fromkeys(range(10**5)), [10**300] * 10**5):
        assert len(describe_value(value).text) <= MAX_TEXT_LENGTH
    assert describe_value([0] * 10**6).text.endswith("… (1,000,000 items)")


def test_inspecting_calls_none_of_the_values_code():
    calls = []
    special_names = "repr str len iter getitem eq hash bool getattribute getattr index format".split()
    methods = {f"__{name}__": lambda *_, name=name: calls.append(name) for name in special_names}
    methods |= {name: property(lambda _, name=name: calls.append(name)) for name in ("__class__", "__dict__")}
    metaclass = type("Meta", (type,), methods)
    bases = (object, list, tuple, dict, set, frozenset, deque, str, int, float, bytes)
    classes = [metaclass("Hostile", (base,), methods) for base in bases]
    values = [hostile_class() for hostile_class in classes] + [classes[2]((1, 2)), *classes]
    generator = (calls.append("next") for _ in range(1))
    calls.clear()
    for value in [*values, values, (values[0], 1), {"a": values}, Node(values), generator]:
        inspector = ValueInspector(BoardGeometry(10, 10, False))
        for _ in range(2):
            inspector.start_step()
            assert inspector.describe_value(value).text
    assert calls == []


def test_change_in_place_is_detected_even_past_the_truncated_text():
    inspector = ValueInspector(BoardGeometry(10, 10, False))
    numbers = [0] * 2000
    nested = [([0], 1)]
    for value, changed_list in [(numbers, numbers), (nested, nested[0][0])]:
        descriptions = []
        for last_item in (0, 0, 1):
            changed_list[-1] = last_item
            inspector.start_step()
            descriptions.append(inspector.describe_value(value))
        assert descriptions[0] == descriptions[1] != descriptions[2]
