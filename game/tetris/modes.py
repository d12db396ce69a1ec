"""Declarations of the Tetris modes, options and controls. The rules themselves are loaded lazily."""

from __future__ import annotations

from collections import namedtuple

from game.core.cabinet import Cabinet, Control, Later, Mode
from game.core.encoding import is_decimal_integer, remove_whitespace
from game.core.errors import BadInput
from game.core.options import EXTRA, OFF_ON, Option, create_range_parser, numbers
from game.tetris import handling
from game.tetris.tetromino import PIECE_TYPES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from game.core.cabinet import CellClassGrid
    from game.core.options import ValueParser

# Input logs store indices into this tuple, so its order is fixed. A "-" prefix is a key release.
ACTIONS = ("left", "right", "soft", "drop", "cw", "ccw", "half", "hold", "-left", "-right", "-soft", "charge")
FIRST_FORMAT_ACTION_COUNT = 11  # the first replay format has no "charge"
MAX_QUEUE_LENGTH = 1000
MAX_PAGE_COUNT = 2000
MAX_LEVEL = 20
MAX_SKILL = 10
MAX_GARBAGE_RATE = 300  # rows a minute
MAX_COUNTER_DIGITS = 9
PUZZLE_COUNT = 40
THUMBNAIL_CELL_CLASSES = {".": "", "#": "garbage", "?": "hint"}  # any other symbol is a piece type

SOLO_GAME = Later("game.tetris.rules", "TetrisGame")
VERSUS_GAME = Later("game.tetris.versus", "VersusGame")


class Rules:
    """The parameters that distinguish one Tetris mode from another."""

    def __init__(self, style: str, lines_a_level: int = 0, limit: int = 0, digs: bool = False) -> None:
        self.ruleset_name = style  # a key of rulesets.RULESETS
        self.lines_per_level = lines_a_level  # 0 keeps the level constant
        self.time_limit_ms = limit  # 0 for none
        self.is_dig = digs  # whether the goal counts garbage rows instead of all lines


def create_queue_parser(max_length: int) -> ValueParser:
    """Return a parser for up to `max_length` piece letters. It ignores case, whitespace and commas."""

    def parse_queue(text: str) -> str:
        letters = remove_whitespace(text).replace(",", "").lower()
        if letters.strip(PIECE_TYPES) or len(letters) > max_length:
            raise BadInput(f"It takes the letters I, O, T, S, Z, J and L, {max_length:,} at most.")
        return letters.upper()

    return parse_queue


def parse_counters(text: str) -> list[str]:
    """Validate and split a whitespace-separated list of non-negative integers."""
    tokens = text.split()
    if not all([is_decimal_integer(token, MAX_COUNTER_DIGITS) for token in tokens]):
        raise BadInput(f"It takes whole numbers of up to {MAX_COUNTER_DIGITS} digits.")
    return tokens


def parse_thumbnail(rows: list[str]) -> CellClassGrid:
    """Convert the rows of a text diagram to CSS cell classes."""
    return [[THUMBNAIL_CELL_CLASSES.get(symbol, symbol) for symbol in row] for row in rows]


def mode(name: str, about: str, rules: Rules, options: list[Option], figures: str, **keywords: Any) -> Mode:
    """Create a Tetris mode that has the handling options after `options`. `keywords` are passed to Mode."""
    game_factory = keywords.pop("start", SOLO_GAME)
    return Mode(name, about, game_factory, rules, options + handling.OPTIONS, figures, **keywords)


LEVEL_OPTION = Option(
    "level", "Level", 1, numbers(*range(1, MAX_LEVEL + 1)), create_range_parser(1, MAX_LEVEL)
)
QUEUE_OPTION = Option("queue", "Queue", "", parse=create_queue_parser(MAX_QUEUE_LENGTH), kind=EXTRA)
PAGE_OPTION = Option("page", "Page", 1, parse=create_range_parser(1, MAX_PAGE_COUNT), kind=EXTRA)
HOLD_OPTION = Option("hold", "Hold", "", parse=create_queue_parser(1), kind=EXTRA)
POSITION_OPTIONS = [
    Option("fumen", "Fumen", "", parse=remove_whitespace, kind=EXTRA),
    QUEUE_OPTION,
    HOLD_OPTION,
]
PRACTICE_OPTIONS = [
    Option("gravity", "Gravity", False, OFF_ON),
    LEVEL_OPTION,
    Option("drill", "Finesse drill", False, OFF_ON),
    PAGE_OPTION,
    Option("follow", "Follow", 0, parse=create_range_parser(0, 2), kind=EXTRA),
    Option("carried", "Figures so far", [], parse=parse_counters, kind=EXTRA),
]
# Replaces the field of the fumen page.
EDITED_BOARD_OPTION = Option("board", "Edited board", "", parse=remove_whitespace, kind=EXTRA)
# Ignores saved sessions.
NEW_SESSION_OPTION = Option("new", "New session", None, parse=create_range_parser(0, 1), kind=EXTRA)
GARBAGE_OPTIONS = [
    Option(
        "garbage",
        "Garbage",
        0,
        [(0, "Off")] + [(rate, f"{rate} APM") for rate in (10, 20, 30, 45, 60, 90, 120)],
        create_range_parser(0, MAX_GARBAGE_RATE),
        is_sparse=True,
    ),
    Option(
        "messiness",
        "Messiness",
        25,
        [(percent, f"{percent}% messy") for percent in (0, 10, 25, 50, 100)],
        create_range_parser(0, 100),
        is_sparse=True,
    ),
    # The state of the garbage after an edit.
    Option("incoming", "Incoming garbage", [], parse=parse_counters, kind=EXTRA),
]
PUZZLE_OPTIONS = [
    Option("number", "Number", None, parse=create_range_parser(1, PUZZLE_COUNT), kind=EXTRA),
    Option("goal", "Goal", "", parse=remove_whitespace, kind=EXTRA),
]
SKILL_OPTION = Option("skill", "Bot’s skill", 1, numbers(*range(1, MAX_SKILL + 1)), is_bot_level=True)
VERSUS_BOT_OPTION = Option("bot", "Bot", 1, ((1, "On"), (2, "Both")), kind=EXTRA)

# `keys` applies to one player; `duel_keys` holds the keys of each seat in a duel.
KeyBinding = namedtuple("KeyBinding", ("action", "label", "icon", "keys", "duel_keys"))
KEY_BINDINGS = (
    KeyBinding("left", "Left", "left", "ArrowLeft Pad14", ("ArrowLeft Pad14", "KeyA")),
    KeyBinding("right", "Right", "right", "ArrowRight Pad15", ("ArrowRight Pad15", "KeyD")),
    KeyBinding("soft", "Soft drop", "down", "ArrowDown Pad13", ("ArrowDown Pad13", "KeyS")),
    KeyBinding("drop", "Hard drop", "drop", "Space Pad12", ("Space Pad12", "KeyV")),
    KeyBinding("cw", "Turn right", "cw", "ArrowUp KeyX Pad1", ("ArrowUp Pad1", "KeyW")),
    KeyBinding("ccw", "Turn left", "ccw", "KeyZ Pad0", ("Period Pad0", "KeyQ")),
    KeyBinding("half", "Half turn", "half", "KeyA Pad3", ("Comma Pad3", "KeyE")),
    KeyBinding(
        "hold", "Hold", "hold", "KeyC ShiftLeft ShiftRight Pad2 Pad4 Pad5", ("Slash Pad2 Pad4 Pad5", "KeyC")
    ),
)
CONTROLS = [Control(binding.action, binding.label, binding.keys, binding.icon) for binding in KEY_BINDINGS]
DUEL_CONTROLS = [
    Control(
        binding.action,
        f"{binding.label}, player {seat + 1}",
        binding.duel_keys[seat],
        seat=seat,
        name=f"duel.{binding.action}{seat + 1}",
    )
    for seat in (0, 1)
    for binding in KEY_BINDINGS
]

RACE_FIGURES = "time best left lines pps kpp faults"

MODES = [
    mode(
        "classic",
        "Fill rows to clear them. It speeds up every five lines.",
        Rules("classic", lines_a_level=5),
        [LEVEL_OPTION],
        "score best level lines time pps faults",
        lacks=("half", "hold"),
        medals=(1500, 10_000, 40_000),
    ),
    mode(
        "marathon",
        "Modern rules, with hold and spins. It speeds up every ten lines.",
        Rules("modern", lines_a_level=10),
        [Option("lines", "Lines", 150, ((150, "150"), (0, "Endless"))), LEVEL_OPTION],
        "score best lines level time pps faults",
        medals=(5000, 50_000, 200_000),
    ),
    mode(
        "sprint",
        "Clear the lines as fast as you can.",
        Rules("modern"),
        [Option("lines", "Lines", 40, numbers(20, 40, 100))],
        RACE_FIGURES,
        medals=(240_000, 105_000, 55_000),
        rank="time",
        timed=True,
    ),
    mode(
        "ultra",
        "Score all you can in two minutes.",
        Rules("modern", limit=120_000),
        [],
        "score best time lines pps spins faults",
        medals=(2500, 10_000, 25_000),
        timed=True,
    ),
    mode(
        "dig",
        "Clear the grey rows as fast as you can.",
        Rules("modern", digs=True),
        [Option("lines", "Lines", 18, numbers(10, 18, 100))],
        RACE_FIGURES,
        medals=(180_000, 80_000, 40_000),
        rank="time",
        timed=True,
    ),
    mode(
        "versus",
        "Send garbage until the bot tops out. Ten skills to beat.",
        Rules("modern"),
        [SKILL_OPTION],
        "attack apm pps",
        start=VERSUS_GAME,
        rank="time",
        seats=2,
        bots=VERSUS_BOT_OPTION,
        medals=(3, 6, 9),
    ),
    mode(
        "duel",
        "Two people, at one keyboard or with a pad each.",
        Rules("modern"),
        handling.SECOND_PLAYER_OPTIONS,
        "attack apm pps",
        start=VERSUS_GAME,
        rank="",
        seats=2,
        controls=DUEL_CONTROLS,
    ),
    mode(
        "practice",
        "No hurry: undo, paint the board, ask for a hint, or take garbage.",
        Rules("modern"),
        PRACTICE_OPTIONS + POSITION_OPTIONS + [EDITED_BOARD_OPTION, NEW_SESSION_OPTION] + GARBAGE_OPTIONS,
        "score pieces faults lines level kpp spins",
        start=Later("game.tetris.trainer.garbage_practice", "create_practice_game"),
        rank="",
        screen="practice",
    ),
    mode(
        "puzzle",
        "Forty lessons in tucks, spins, combos and perfect clears.",
        Rules("modern"),
        PUZZLE_OPTIONS + POSITION_OPTIONS,
        "stock pieces lines",
        start=Later("game.tetris.trainer.puzzle", "PuzzleGame"),
        rank="",
        screen="puzzle",
    ),
]

DEFAULT_THUMBNAIL = """
....ttt...
.....t....
i.........
ij......oo
ijjj...zoo
illss.zzll
"""

# The daily challenge of each weekday.
DAILY_MODES = "sprint?lines=20 ultra dig?lines=10 classic?level=8 sprint marathon?level=10 dig"


TETRIS = Cabinet(
    "tetris",
    "Turn the falling pieces and fill the rows.",
    MODES,
    ACTIONS,
    CONTROLS,
    gesture="drag",
    daily=DAILY_MODES.split(),
    poster=parse_thumbnail(DEFAULT_THUMBNAIL.split()),
    posters=Later("game.tetris.thumbnails", "get_thumbnail"),
    effects=Later("game.tetris.effects", "TetrisEffects"),
    reviews=True,
    workshop=True,
    view=Later("game.tetris.view", "TetrisView"),
    pilot=Later("game.tetris.bots.controller", "create_controller"),
    version_1_codes=[(0, action) for action in ACTIONS[:FIRST_FORMAT_ACTION_COUNT]] + [(0, "")],
    worker_function=Later("game.tetris.bots.planner", "plan_placement"),
)
