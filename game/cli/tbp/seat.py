"""Adapts an external TBP bot to the Tetris bot API, so that it can play a seat."""

from game.cli.tbp.client import OutsideBot
from game.core.errors import BadInput
from game.core.setup import Setup
from game.tetris.api import Bot, Placement, Turn
from game.tetris.modes import Rules


def validate_setup(setup: Setup) -> None:
    """Raise BadInput unless `setup` is Tetris with modern rules, the only game that TBP describes."""
    if setup.cabinet.name != "tetris":
        raise BadInput(f"--tbp requires the game tetris, got {setup.cabinet.name}.")
    rules = setup.mode.rules
    if not isinstance(rules, Rules) or rules.ruleset_name != "modern":
        raise BadInput(f"--tbp requires a mode with modern rules, got {setup.mode.title}.")


def create_bot_function(external_bot: OutsideBot) -> Bot:
    """Return a bot function that delegates each turn to `external_bot`."""

    def choose_placement(turn: Turn) -> Placement:
        target = external_bot.choose(turn.position.serialize(), half_turns=True, fall=turn.fall, bag=turn.bag)
        return next(placement for placement in turn.placements if placement.target == target)

    return choose_placement
