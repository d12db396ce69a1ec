"""The Tetris bot API: play from Python, with the same rules engine as the page.

A bot is a function that receives a `Turn` for each piece and returns one of its `placements`:

    >>> play(lambda turn: min(turn.placements, key=lambda placement: placement.after.holes)).won
    False
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from game.core.api import BotError, Episode, Result, create_bot_setup, get_first_result
from game.core.cabinet import Mode
from game.core.errors import BadInput
from game.core.metrics import LINES
from game.core.setup import Setup, find_by_name
from game.tetris.api.agent import DEFAULT_MAX_LINES, Agent
from game.tetris.api.published import PUBLISHED_MAX_LINES, play_published
from game.tetris.api.turn import Cell, Placement, Stack, Turn
from game.tetris.modes import TETRIS
from game.tetris.published_size import DEFAULT_SIZE, parse_height
from game.tetris.rules import TetrisGame

__all__ = [
    "Agent",
    "BadInput",
    "Bot",
    "BotError",
    "Cell",
    "Placement",
    "Result",
    "Stack",
    "Turn",
    "get_line_cap",
    "play",
    "play_published",
]

Bot = Callable[[Turn], Placement]
"""Your function. It returns one of `turn.placements`."""

DEFAULT_MODE = "marathon"
COUNT_UNIT = "lines"  # the unit of `Result.count`
PUBLISHED = Mode(
    "published", "The conditions under which Tetris bots are compared.", TetrisGame, metric=LINES
)


def get_line_cap(mode: str) -> int:
    """Return the default `max_lines` for `mode`. A limit is needed because a good bot never tops out."""
    return PUBLISHED_MAX_LINES if mode == PUBLISHED.name else DEFAULT_MAX_LINES


def play(
    bot: Bot | None = None,
    *,
    mode: str = DEFAULT_MODE,
    seed: int = 0,
    size: str | None = None,
    max_lines: int | None = None,
    **options: object,
) -> Result:
    """Play one game with `bot`, or with the built-in bot if `bot` is None.

    Only the mode "published" accepts a `size`, which defaults to "10x10". `options` are those of the mode's
    link, such as `level=20`. After `max_lines` lines, pieces are hard-dropped unmoved until the game ends.

    Raises BadInput for an invalid mode or option, and BotError if `bot` raises an exception or returns
    anything but one of the turn's placements.
    """
    return get_first_result(play_seats([bot], mode, seed, size, max_lines, **options))


def create_setup(mode: str = DEFAULT_MODE, **options: object) -> Setup:
    """Return the setup for bots to play `mode` with `options`, or raise BadInput."""
    return create_bot_setup(TETRIS, find_by_name("Tetris mode", mode, [*TETRIS.modes, PUBLISHED]), options)


def parse_published_height(setup: Setup, size: str | None) -> int | None:
    """Return the height of `size` in the mode "published". Any other mode gives None, and takes no `size`."""
    if setup.mode is PUBLISHED:
        return parse_height(DEFAULT_SIZE if size is None else size)
    if size is not None:
        raise BadInput(
            f"Tetris {setup.mode.title} has a fixed playfield. Only the mode published takes a size."
        )
    return None


def play_seats(
    bots: Sequence[Bot | None],
    mode: str = DEFAULT_MODE,
    seed: int = 0,
    size: str | None = None,
    max_lines: int | None = None,
    **options: object,
) -> list[Result]:
    """Play one game with one of `bots` in each seat, and return each seat's result.

    None selects the built-in bot. A bot's error is not raised, but stored in `Result.failure`.
    """
    setup = create_setup(mode, seed=seed, **options)
    if max_lines is None:
        max_lines = get_line_cap(setup.mode.name)
    height = parse_published_height(setup, size)
    if height is not None:
        return [play_published(bots[0], setup["seed"], height, max_lines)]
    return Episode(setup, partial(Agent, max_lines=max_lines), [bot is not None for bot in bots]).play(bots)
