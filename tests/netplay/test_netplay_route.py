"""Online routes."""

import pytest

from game.catalogue import CABINETS
from game.core.errors import BadInput
from game.netplay.route import ROUTE_PREFIX, parse_online_route

ROOM_ID = "0123456789abcdef" * 2
INVITATION = f"snake?size=12x10&first_to=3&room={ROOM_ID}"


@pytest.mark.parametrize("text", [INVITATION, INVITATION.upper() + ").", INVITATION.replace("&", "&amp;")])
def test_invitation_survives_chat_programs(text):
    assert parse_online_route(text, CABINETS).format() == ROUTE_PREFIX + INVITATION


def test_each_game_plays_its_duel_online():
    assert [parse_online_route(name, CABINETS).setup.mode.name for name in ("snake", "tetris")] == [
        "duel"
    ] * 2


def test_choice_replaces_one_value():
    route = (
        parse_online_route("snake", CABINETS).replace_choice("first_to", "5").replace_choice("speed", "fast")
    )
    assert route.format() == "online/snake?speed=fast&first_to=5"


@pytest.mark.parametrize(
    "text", ["", "pong", "snake?bot=1", "tetris?first_to=0", INVITATION[:-1], INVITATION + "&first_to=5"]
)
def test_invalid_route_is_refused(text):
    with pytest.raises(BadInput):
        parse_online_route(text, CABINETS)
