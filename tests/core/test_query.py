"""Percent-encoding, and parsing of routes."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.core.encoding import percent_decode, percent_encode
from game.core.query import format_route, get_query_value, parse_route


@given(st.text())
def test_percent_encoding_round_trips(text):
    assert percent_decode(percent_encode(text)) == text


@pytest.mark.parametrize(
    "route", ["a/b?x=1&y=%41", "/a/b/?X=1&amp;%79%20=A&", "a%2Fb%3Fx%3D1%26y%3DA", "a/b?&x=1& &y=A"]
)
def test_parse_route_normalizes_path_and_names(route):
    path, parameters = parse_route(route)
    assert path == "a/b"
    assert [(parameter.name, parameter.value) for parameter in parameters] == [("x", "1"), ("y", "A")]


@pytest.mark.parametrize("route", ["a/b", "a/b?x=%26&x=2&y=a=b"])
def test_format_route_inverts_parse_route(route):
    assert format_route(*parse_route(route)) == route


def test_get_query_value_returns_first_match_or_empty_string():
    assert get_query_value("a?myseed=1&seed=%32&seed=3", "seed") == "2"
    assert get_query_value("a?myseed=1", "seed") == ""
