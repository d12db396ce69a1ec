import re

import pytest

from game.site_builder.api_extractor import API_MEMBERS_PATH, format_api_members
from game.snake.api import Board
from game.tetris.api import Placement, Stack, Turn
from game.workshop.api_members import API_MEMBERS

INTERNAL_NAMES = {"fall", "find_landings", "position", "target"}


def test_generated_module_is_up_to_date():
    assert API_MEMBERS_PATH.read_text("utf-8") == format_api_members(), "run `python -m game files`"


@pytest.mark.parametrize(
    ("game_name", "api_class"), [("snake", Board), ("tetris", Turn), ("tetris", Placement), ("tetris", Stack)]
)
def test_reference_has_every_public_member(game_name, api_class):
    names = {member.name for member in API_MEMBERS[game_name] if member.class_name == api_class.__name__}
    attributes = {*dir(api_class), *api_class.__annotations__} - INTERNAL_NAMES
    assert names - {"__str__"} == {name for name in attributes if not re.match("_", name)}


def test_usage_shows_parameters_and_defaults():
    usages = {member.format_usage() for member in API_MEMBERS["snake"]}
    assert {"bot(board)", "board.head", "board.after(direction, rival=None)", "print(board)"} <= usages
