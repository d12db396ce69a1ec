"""The controller that plays a seat with a built-in Tetris bot, its skill levels, and the placement hint."""

from __future__ import annotations

from collections import namedtuple

from game.core.cabinet import Later
from game.core.chance import Chance
from game.tetris.bots.input_timing import generate_placement_inputs, get_fall_mode, get_position
from game.tetris.bots.placement import RouteStep
from game.tetris.bots.position import deserialize_placement
from game.tetris.bots.weights import select_goal
from game.tetris.rules import TetrisGame

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NamedTuple

    from game.core.controller import Controller, RemoteCall
    from game.core.recorder import GameRecorder
    from game.core.scheduler import Coroutine
    from game.tetris.tetromino import Cell

    class Skill(NamedTuple):
        """A bot's speed, strength and accuracy."""

        piece_interval_ms: int
        node_budget: int
        misdrop_percent: int  # the share of pieces that land one column off
else:
    Skill = namedtuple("Skill", ("piece_interval_ms", "node_budget", "misdrop_percent"))

# Loaded lazily, because only the worker needs the searches.
PLAN_PLACEMENT = Later("game.tetris.bots.planner", "plan_placement")
SKILL_LEVELS = (
    Skill(piece_interval_ms=2500, node_budget=100, misdrop_percent=16),
    Skill(piece_interval_ms=1800, node_budget=100, misdrop_percent=9),
    Skill(piece_interval_ms=1400, node_budget=200, misdrop_percent=6),
    Skill(piece_interval_ms=1100, node_budget=300, misdrop_percent=4),
    Skill(piece_interval_ms=850, node_budget=500, misdrop_percent=2),
    Skill(piece_interval_ms=650, node_budget=900, misdrop_percent=1),
    Skill(piece_interval_ms=500, node_budget=2600, misdrop_percent=0),
    Skill(piece_interval_ms=380, node_budget=1900, misdrop_percent=0),
    Skill(piece_interval_ms=300, node_budget=1400, misdrop_percent=0),
    Skill(piece_interval_ms=240, node_budget=1100, misdrop_percent=0),
)
DEFAULT_SKILL_LEVEL = 5
# A budget that the page can sustain at four times normal speed.
SOLO_SKILL = Skill(piece_interval_ms=380, node_budget=600, misdrop_percent=0)
HINT_NODE_BUDGET = 2500
MISDROP_OFFSETS = (-1, 1)


def get_tetris_game(recorder: GameRecorder, seat: int) -> TetrisGame:
    """Return the single-player game of `seat`."""
    game = recorder.game.side(seat)
    assert isinstance(game, TetrisGame)
    return game


def create_bot(recorder: GameRecorder, seat: int) -> Bot:
    """Return the bot for `seat` in the mode of `recorder`."""
    goal = select_goal(get_tetris_game(recorder, seat))
    setup = recorder.setup
    if setup.mode.seats > 1:
        skill = SKILL_LEVELS[setup.get("skill", DEFAULT_SKILL_LEVEL) - 1]
        return Bot(goal, skill, Chance(setup["seed"] * 2 + seat))
    return Bot(goal, SOLO_SKILL, Chance(0))


def create_controller(recorder: GameRecorder, seat: int, remote_call: RemoteCall) -> Controller:
    """Return a controller that plays `seat` from the game's current state, with the bot for its mode."""
    return create_bot(recorder, seat).generate_inputs(get_tetris_game(recorder, seat), remote_call)


def draw_misdrop_offset(skill: Skill, random_source: Chance) -> int:
    """Return the column error for one piece: -1, 0 or 1. It always draws two random numbers."""
    is_misdrop = random_source.below(100) < skill.misdrop_percent
    offset = MISDROP_OFFSETS[random_source.below(len(MISDROP_OFFSETS))]
    return offset if is_misdrop else 0


class Bot:
    """A built-in bot's state between two pieces. `goal` is passed to `plan_placement`."""

    def __init__(self, goal: str, skill: Skill, random_source: Chance) -> None:
        self.goal = goal
        self.skill = skill
        self.random_source = random_source
        self.last_drop_time = 0  # when the previous piece was due

    def generate_inputs(self, game: TetrisGame, remote_call: RemoteCall) -> Controller:
        """Yield the bot's inputs to `game`, from its current state on."""
        for release_action in game.releases(game.seat):
            yield game.time, game.seat, release_action
        self.last_drop_time = max(game.time, 0)
        while True:
            yield from self.generate_piece_inputs(game, remote_call)

    def generate_piece_inputs(self, game: TetrisGame, remote_call: RemoteCall) -> Controller:
        """Yield the inputs for the active piece of `game`. The search runs through `remote_call`."""
        if game.outcome:  # a match ends only when time advances
            yield game.time + 1, game.seat, ""
            return
        skill = self.skill
        min_interval_ms = skill.piece_interval_ms * 3 // 4  # limits how fast the bot catches up after a delay
        drop_time = max(self.last_drop_time + skill.piece_interval_ms, game.time + min_interval_ms)
        piece = game.piece
        misdrop_offset = draw_misdrop_offset(skill, self.random_source)
        plan = yield from remote_call(
            PLAN_PLACEMENT,
            get_position(game).serialize(),
            get_fall_mode(game),
            self.goal,
            skill.node_budget,
            misdrop_offset,
        )
        yield max(game.time, 0), game.seat, ""
        if game.piece is not piece:  # the piece locked during the search
            drop_time = game.time
        elif plan:
            serialized_target, serialized_route = plan
            target = deserialize_placement(serialized_target, game.rules.ruleset_name)
            route = tuple([RouteStep(key, x, y) for key, x, y in serialized_route])
            yield from generate_placement_inputs(game, target, route, drop_time)
            drop_time = min(drop_time, game.time)
        else:  # the playfield editor has put blocks on the piece
            yield drop_time, game.seat, "drop"
        self.last_drop_time = drop_time


def find_hint_cells(game: TetrisGame, remote_call: RemoteCall) -> Coroutine[list[Cell]]:
    """Return the cells of the active piece's best placement, or [] if the piece cannot move."""
    position = get_position(game)
    position.may_hold = False
    plan = yield from remote_call(
        PLAN_PLACEMENT, position.serialize(), get_fall_mode(game), "score", HINT_NODE_BUDGET
    )
    if not plan:
        return []
    serialized_target, _ = plan
    target = deserialize_placement(serialized_target)
    return target.shape.get_cells(target.x, target.y)
