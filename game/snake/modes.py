"""Snake's modes, options and controls."""

from __future__ import annotations

from game.core.cabinet import Cabinet, Control, Later, Mode, capitalize
from game.core.encoding import parse_dimensions
from game.core.errors import BadInput
from game.core.metrics import STEPS_TO_WIN
from game.core.options import EXTRA, OFF_ON, Option, numbers
from game.snake.appearance import APPEARANCE_OPTIONS
from game.snake.board_sizes import DEFAULT_SIZE, SnakeBoardSizing
from game.snake.mazes import MAZES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from game.core.cabinet import CellClassGrid

TURN_ACTIONS = ("up", "right", "down", "left")
ACTIONS = TURN_ACTIONS + ("finish",)
GAME_FACTORY = Later("game.snake.rules", "SnakeGame")
MIN_SIDE_LENGTH = 5
MAX_SIDE_LENGTH = 60
DEFAULT_SKILL = 2


class Rules:
    """The parameters that distinguish one mode of Snake from another.

    wrap: a snake that crosses a border enters at the opposite one.
    portals: the board has two pairs of portals.
    limit: the time limit in milliseconds, or 0 for none.
    deadly: a collision ends the game. Otherwise the head waits until its target is free.
    hatchling: the snake starts as one cell at a random position, and cannot enter the cell that its tail is
        leaving.
    """

    def __init__(
        self,
        wrap: bool = False,
        portals: bool = False,
        limit: int = 0,
        deadly: bool = True,
        hatchling: bool = False,
    ) -> None:
        self.is_wrapping = wrap
        self.has_portals = portals
        self.time_limit_ms = limit
        self.is_collision_fatal = deadly
        self.has_single_cell_start = hatchling
        self.can_follow_tail = not hatchling


def parse_size(text: str) -> tuple[int, int]:
    """Parse `text`, such as "12x10", as (width, height). Raise BadInput if a side is out of range."""
    size = parse_dimensions(text)
    if min(size) < MIN_SIDE_LENGTH or max(size) > MAX_SIDE_LENGTH:
        raise BadInput(
            f"It must be a width and a height from {MIN_SIDE_LENGTH} to {MAX_SIDE_LENGTH}, such as 12x10."
        )
    return size


SIZE_CHOICES = [((side, side), f"{side}×{side}") for side in (5, 10, 15, 20, 30, 40, 60)]
SIZE_OPTION = Option("size", "Size", DEFAULT_SIZE, SIZE_CHOICES, parse_size)
MAZE_CHOICES = [(maze.name, capitalize(maze.name)) for maze in MAZES]
MAZE_OPTION = Option("maze", "Maze", "box", MAZE_CHOICES)
SKILL_OPTION = Option("skill", "Bot’s skill", DEFAULT_SKILL, numbers(1, 2, 3), is_bot_level=True)
COMMON_OPTIONS = [
    SIZE_OPTION,
    Option("speed", "Speed", "normal", (("slow", "Slow"), ("normal", "Normal"), ("fast", "Fast"))),
    Option("foods", "Foods", 1, numbers(1, 3, 5)),
    Option("bonus", "Bonus", False, OFF_ON),
]
MODIFIER_OPTIONS = [
    Option("obstacles", "Obstacles", False, OFF_ON),
    Option("poison", "Poison", False, OFF_ON),
    Option("fog", "Fog", False, OFF_ON),
]
SOLO_OPTIONS = COMMON_OPTIONS + MODIFIER_OPTIONS
# The version of the duel's rules. As an EXTRA, it is in no menu or title, and editions share their records.
EDITION_OPTION = Option("edition", "Edition", 2, numbers(1, 2), kind=EXTRA, former=1)


def mode(name: str, about: str, rules: Rules, **overrides: Any) -> Mode:
    """Create a Snake mode with the description `about`. `overrides` are keyword arguments of Mode."""
    defaults = {"options": SOLO_OPTIONS, "figures": "score best bonus length time"}
    return Mode(name, about, GAME_FACTORY, rules, **(defaults | overrides))


MODES = [
    mode(
        "classic",
        "Eat and grow. The edges wrap round; don’t bite yourself.",
        Rules(wrap=True),
        medals=(15, 50, 120),
    ),
    mode("walls", "Eat and grow. The edges are solid.", Rules(), medals=(12, 40, 100)),
    mode(
        "maze",
        "Eat your way round the walls. Open edges wrap.",
        Rules(wrap=True),
        options=[MAZE_OPTION] + SOLO_OPTIONS,
        medals=(10, 35, 90),
    ),
    mode(
        "portals",
        "Go into a ring and come out of its twin. The edges are solid.",
        Rules(portals=True),
        medals=(12, 40, 100),
    ),
    mode(
        "timed",
        "Eat all you can in 60 seconds. The edges wrap.",
        Rules(wrap=True, limit=60_000),
        figures="score best time length bonus",
        timed=True,
        medals=(12, 22, 32),
    ),
    mode(
        "peaceful",
        "Nothing can hurt you. Fill the board, or pause to finish.",
        Rules(wrap=True, deadly=False),
        medals=(30, 150, 397),
    ),
    mode(
        "duel",
        "Two snakes, one board. The first to crash loses; head-on, the longer wins.",
        Rules(),
        figures="one two bonus time",
        seats=2,
        options=[SKILL_OPTION] + COMMON_OPTIONS + [EDITION_OPTION],
        medals=(1, 2, 3),
    ),
    mode(
        "published",
        "The conditions under which bots are compared.",
        Rules(hatchling=True),
        options=[SIZE_OPTION],
        rank="",
        listed=False,
        metric=STEPS_TO_WIN,
    ),
]

CONTROLS = (
    Control("up", "Up", "ArrowUp Pad12"),
    Control("left", "Left", "ArrowLeft Pad14"),
    Control("down", "Down", "ArrowDown Pad13"),
    Control("right", "Right", "ArrowRight Pad15"),
    Control("up", "Up, player 2", "KeyW Pad3", seat=1, name="up2"),
    Control("left", "Left, player 2", "KeyA Pad2", seat=1, name="left2"),
    Control("down", "Down, player 2", "KeyS Pad0", seat=1, name="down2"),
    Control("right", "Right, player 2", "KeyD Pad1", seat=1, name="right2"),
)

DEFAULT_THUMBNAIL = """
..........
.┌──┐...*.
.│..│.....
.│..└──@..
.└─╴......
..........
"""
THUMBNAIL_CELL_CLASSES = {
    ".": "",
    "*": "food",
    "+": "food bonus",
    "#": "wall",
    "O": "portal",
    "┌": "snake south east",
    "┐": "snake south west",
    "└": "snake north east",
    "─": "snake east west",
    "│": "snake north south",
    "╴": "snake tail west",
    "╶": "snake tail east",
    "╵": "snake tail north",
    "@": "snake head west",
    "&": "snake second head east",
    "═": "snake second east west",
    "╡": "snake second tail west",
}
DAILY_LINKS = [  # one for each day of the week
    "timed",
    "timed?foods=3&bonus=1",
    "maze?maze=mill",
    "portals",
    "walls?size=12x12&speed=fast",
    "maze?maze=rooms&foods=3",
    "timed?speed=fast&foods=5",
]


def parse_thumbnail(rows: list[str]) -> CellClassGrid:
    """Convert `rows` of thumbnail symbols to the CSS classes of each cell."""
    return [[THUMBNAIL_CELL_CLASSES[symbol] for symbol in row] for row in rows]


SNAKE = Cabinet(
    "snake",
    "Eat, grow, and keep out of your own way.",
    MODES,
    ACTIONS,
    CONTROLS,
    gesture="swipe",
    daily=DAILY_LINKS,
    poster=parse_thumbnail(DEFAULT_THUMBNAIL.split()),
    posters=Later("game.snake.thumbnails", "get_thumbnail"),
    board_sizing=SnakeBoardSizing(),
    stylesheet="snake.css",
    appearance_options=APPEARANCE_OPTIONS,
    effects=Later("game.snake.effects", "SnakeEffects"),
    view=Later("game.snake.view", "SnakeView"),
    pilot=Later("game.snake.bots.controller", "create_controller"),
    resume_count_in=True,
    workshop=True,
    version_1_codes=[(seat, action) for seat in (0, 1) for action in TURN_ACTIONS]
    + [(0, "finish")]
    + [(0, "")] * 3,
)
