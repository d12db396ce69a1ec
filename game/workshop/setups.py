"""Derives the setups that the workshop plays."""

from __future__ import annotations

from game.catalogue import CABINETS
from game.core.setup import Setup, parse_link

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.core.cabinet import Mode


def fill_seats_with_bots(setup: Setup) -> Setup:
    return setup.replace_values(bot=setup.mode.seats)


def parse_bot_setup(link: str) -> Setup:
    """Return the setup that `link` names, with a bot in every seat."""
    return fill_seats_with_bots(parse_link(link, CABINETS))


def change_mode(setup: Setup, mode: Mode) -> Setup:
    """Return a setup of `mode`, with the values from `setup` of the options that both modes have."""
    values = {option.name: setup[option.name] for option in mode.options if option in setup.mode.options}
    return fill_seats_with_bots(Setup(setup.cabinet, mode, **values))


def create_match_setup(setup: Setup) -> Setup:
    """Return `setup` in its game's first two-seat mode, with a bot in each seat."""
    match_modes = [mode for mode in setup.cabinet.modes if mode.seats > 1]
    return change_mode(setup, match_modes[0])


def create_duel_setup(setup: Setup) -> Setup:
    """Return a match between a local player and one bot, with a new seed for each game."""
    return create_match_setup(setup).replace_values(bot=1, seed=None)


def name_opponent(setup: Setup, bot_name: str) -> Setup:
    """Return `setup` with `bot_name` as the opponent of its local player, if it has one.

    A game of bots alone stays unnamed, so that its replay equals that of the `bot` command.
    """
    return setup if setup.is_bot_only() else setup.with_player_names(["", bot_name])
