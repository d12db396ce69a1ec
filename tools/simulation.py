"""Test helpers that create and play games: from a link, with random inputs or by bot.

This module also runs on MicroPython.
"""

from array import array

from game.catalogue import CABINETS
from game.core.chance import Chance
from game.core.controller import call_locally
from game.core.game import Game
from game.core.playback import Playback
from game.core.recorder import GameRecorder
from game.core.replay import parse_replay
from game.core.scheduler import run_to_completion
from game.core.setup import parse_link
from game.tetris.tetromino import Shape

MODE_LINKS = [cabinet.name + "/" + mode.name for cabinet in CABINETS for mode in cabinet.modes]
DEFAULT_SEED = 1
# Exclusive upper bounds of a random delay: mostly short, sometimes zero and sometimes long.
DELAY_BOUNDS_MS = (1, 40, 200, 200, 200, 200, 600, 3000)
RANDOM_DAS_BOUND_MS = 200
RANDOM_ARR_VALUES_MS = (0, 11, 22)
FINISH_INTERVAL_MS = 150
# Constants, rendering events, and the timeline, which is deeply nested and is added as a flat list instead.
SNAPSHOT_EXCLUDED_ATTRIBUTES = ("rules", "ruleset", "events", "neighbors", "timeline")


def parse_setup(link):
    return parse_link(link, CABINETS)


def start_game(link):
    """Return a GameRecorder for `link`, with DEFAULT_SEED unless the link has a seed."""
    setup = parse_setup(link)
    return GameRecorder(setup.replace_values(seed=DEFAULT_SEED if setup["seed"] is None else setup["seed"]))


def choose_randomly(generator, items):
    return items[generator.below(len(items))]


def create_random_setup(mode_link, seed):
    """Return a setup for `mode_link` with a random choice for each option."""
    generator = Chance(seed)
    setup = parse_setup(mode_link)
    values = {}
    for option in setup.mode.options:
        if option.choices:
            values[option.name], _ = choose_randomly(generator, option.choices)
    if "das" in setup.values:
        values["das"] = generator.below(RANDOM_DAS_BOUND_MS)
        values["arr"] = choose_randomly(generator, RANDOM_ARR_VALUES_MS)
    values["seed"] = seed
    values["bot"] = setup["bot"]
    return setup.replace_values(**values)


def generate_random_inputs(setup, seed, count):
    """Yield `count` random (time, seat, action) inputs in chronological order."""
    generator = Chance(seed)
    time = setup.mode.start_time
    actions = [action for action in setup.cabinet.actions if action != "finish"]
    for _ in range(count):
        time += generator.below(choose_randomly(generator, DELAY_BOUNDS_MS))
        yield time, generator.below(setup.mode.seats), choose_randomly(generator, actions)


def play_randomly(setup, seed, count=300):
    """Return the GameRecorder of a game that received `count` random inputs."""
    recorder = GameRecorder(setup)
    for timed_input in generate_random_inputs(setup, seed, count):
        recorder.apply_input(*timed_input)
    return recorder


def run_bot_until(recorder, predicate):
    """Run the built-in bot in the last seat until the game ends or `predicate(game)` is true."""
    last_seat = recorder.setup.mode.seats - 1
    for timed_input in recorder.setup.cabinet.pilot(recorder, last_seat, call_locally):
        if recorder.game.outcome or predicate(recorder.game):
            break
        if timed_input:
            recorder.apply_input(*timed_input)
    return recorder


def finish_game(recorder):
    """End the game through legal inputs: repeated hard drops, or "finish" in a game that has none."""
    action = "drop" if "drop" in recorder.setup.cabinet.actions else "finish"
    while not recorder.game.outcome:
        recorder.apply_input(recorder.game.time + FINISH_INTERVAL_MS, 0, action)
    return recorder


def verify_replay(code, is_finished=True):
    """Verify the replay `code` and return its Playback. If `is_finished`, the game must have ended."""
    playback = Playback(parse_replay(code, CABINETS))
    run_to_completion(playback.verify_complete() if is_finished else playback.verify())
    return playback


def snapshot_state(value):
    """Return the state of `value`, usually a game, as nested lists that can be compared and serialized."""
    if value is None or isinstance(value, (int, str, bool)):
        return value
    if isinstance(value, dict):
        return [[key, snapshot_state(value[key])] for key in sorted(value)]
    if isinstance(value, (list, tuple, bytearray, array)):
        return [item if type(item) in (int, str) else snapshot_state(item) for item in value]
    if isinstance(value, Shape):
        return [value.piece_type, value.rotation]
    if not hasattr(value, "__dict__"):
        return value
    attributes = {
        name: attribute
        for name, attribute in value.__dict__.items()
        if name not in SNAPSHOT_EXCLUDED_ATTRIBUTES
    }
    milestones = value.list_milestones() if isinstance(value, Game) else []
    return snapshot_state(attributes) + snapshot_state(milestones)
