"""Measure bot throughput in `play`, the Gymnasium adapter and the workshop: `python -m benchmarks.api`."""

import argparse
import random
import runpy
import time
from collections.abc import Callable, Iterator
from copy import deepcopy
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import gymnasium

from game.core.encoding import encode_base64
from game.gym import decode_action, get_legal_actions
from game.site_builder.build import build_site
from game.snake import api as snake
from game.tetris import api as tetris
from game.workshop.evaluation import TEST_SEED_COUNT
from tools.hosting import launch_chromium, serve_files
from tools.markdown_table import format_markdown_table
from tools.page_driver import PageDriver

EXAMPLES_DIRECTORY = Path(__file__).parents[1] / "docs/examples"
EXAMPLE_PATHS = {game_name: EXAMPLES_DIRECTORY / f"{game_name}_bot.py" for game_name in ("snake", "tetris")}
EXAMPLE_BOTS = {game_name: runpy.run_path(str(path))["bot"] for game_name, path in EXAMPLE_PATHS.items()}
WORKSHOP_TIMEOUT_MS = 300_000
COPY_COUNT = 500
RANDOM_GAME_FACTOR = 10  # a random game is about a tenth as long as one of the example's


class Row(NamedTuple):
    label: str
    rate: str  # per second of CPU time


def measure_rate(label: str, run_workload: Callable[[], int]) -> Row:
    """Return the row for `run_workload`, which returns the number of pieces or steps that it played."""
    start_s = time.process_time()
    item_count = run_workload()
    return Row(label, f"{item_count / (time.process_time() - start_s):,.0f}")


def play_tetris_games(bot: tetris.Bot, should_record_replays: bool = False, **options: Any) -> int:
    """Play the seeds of a workshop test with `bot`, and return the total piece count."""
    results = [tetris.play(bot, seed=seed, **options) for seed in range(TEST_SEED_COUNT)]
    games = [result.recorder.game if should_record_replays else result.episode.game for result in results]
    return sum(game.piece_count for game in games)


def play_snake_games() -> int:
    """Play the seeds of a workshop test with the example bot, and return the total step count."""
    return sum(snake.play(EXAMPLE_BOTS["snake"], seed=seed).count for seed in range(TEST_SEED_COUNT))


def create_playback_bot(**options: Any) -> tetris.Bot:
    """Return a bot that repeats the example's recorded choices, so that only move generation is measured."""
    placement_indices = []

    def record_choice(turn: tetris.Turn) -> tetris.Placement:
        choice = EXAMPLE_BOTS["tetris"](turn)
        placement_indices.append([placement is choice for placement in turn.placements].index(True))
        return choice

    play_tetris_games(record_choice, **options)
    remaining_indices = iter(placement_indices)
    return lambda turn: turn.placements[next(remaining_indices)]


def measure_play() -> Iterator[Row]:
    for label, options, should_record_replays in [
        ("Marathon", {}, False),
        ("Marathon, with each replay", {}, True),
        ("Marathon at instant gravity", {"level": 20}, False),
    ]:
        workload = partial(
            play_tetris_games, create_playback_bot(**options), should_record_replays, **options
        )
        yield measure_rate(f"`play`, {label}: pieces", workload)
    workload = partial(play_tetris_games, EXAMPLE_BOTS["tetris"])
    yield measure_rate("`play`, Marathon, with the example's thinking: pieces", workload)
    yield measure_rate("`play`, Snake, with the example's thinking: steps", play_snake_games)


def play_random_actions(game_name: str, step_count: int) -> int:
    """Take `step_count` random legal actions in an environment, resetting as needed. Return `step_count`."""
    env = gymnasium.make(f"game.gym:Arcade/{game_name}-v0")
    env.action_space.seed(0)
    _, info = env.reset(seed=0)
    for _ in range(step_count):
        _, _, is_terminated, is_truncated, info = env.step(env.action_space.sample(info["action_mask"]))
        if is_terminated or is_truncated:
            _, info = env.reset()
    return step_count


def find_action(view: Any, answer: object) -> int:
    """Return the action that plays `answer` to the Board or Turn `view`."""
    return next(action for action, legal_answer in get_legal_actions(view).items() if legal_answer == answer)


def compare_adapter_with_play(label: str, bot: tetris.Bot, seed_count: int) -> Iterator[Row]:
    """Time the Marathon games of `bot` through `play` and `gymnasium.make`, alternately, without thinking."""
    env = gymnasium.make("game.gym:Arcade/Tetris-v0")
    play_s = 0.0
    adapter_s = 0.0
    piece_count = 0
    for seed in range(seed_count):
        actions = []
        placement_indices = []
        env.reset(seed=seed)
        while env.unwrapped.action_masks().any():
            turn = env.unwrapped.view
            action = find_action(turn, bot(turn))
            actions.append(action)
            placement_indices.append(turn.placements.index(decode_action(turn, action)))
            env.step(action)
        remaining_indices = iter(placement_indices)
        start_s = time.process_time()
        result = tetris.play(
            lambda turn, indices=remaining_indices: turn.placements[next(indices)], seed=seed
        )
        play_s += time.process_time() - start_s
        start_s = time.process_time()
        env.reset(seed=seed)
        for action in actions:
            *_, info = env.step(action)
        adapter_s += time.process_time() - start_s
        assert info["score"] == result.score
        piece_count += len(actions)
    yield Row(f"`play`, {label}: pieces", f"{piece_count / play_s:,.0f}")
    yield Row("Adapter, the same games: pieces", f"{piece_count / adapter_s:,.0f}")
    yield Row("Adapter ÷ `play`", f"{play_s / adapter_s:.2f}")


def copy_repeatedly(env: gymnasium.Env) -> int:
    for _ in range(COPY_COUNT):
        deepcopy(env)
    return COPY_COUNT


def measure_copies() -> Iterator[Row]:
    for game_name, options, step_count in [
        ("Tetris", {"lines": 0}, 100),
        ("Tetris", {"lines": 0}, 1000),
        ("Tetris", {"mode": "versus"}, 30),
        ("Tetris", {"mode": "published"}, 30),
        ("Snake", {"mode": "classic"}, 100),
        ("Snake", {"mode": "duel"}, 30),
    ]:
        env = gymnasium.make(f"game.gym:Arcade/{game_name}-v0", **options).unwrapped
        env.reset(seed=1)
        for _ in range(step_count):
            env.step(find_action(env.view, EXAMPLE_BOTS[game_name.lower()](env.view)))
        label = f"`deepcopy`, {game_name} {options.get('mode', 'marathon')} at step {step_count}: copies"
        yield measure_rate(label, partial(copy_repeatedly, env))


def measure_adapter(seed_count: int) -> Iterator[Row]:
    generator = random.Random(0)

    def choose_randomly(turn: tetris.Turn) -> Any:
        return generator.choice(list(get_legal_actions(turn).values()))

    yield from compare_adapter_with_play("the example's games", EXAMPLE_BOTS["tetris"], seed_count)
    yield from compare_adapter_with_play("random games", choose_randomly, seed_count * RANDOM_GAME_FACTOR)
    yield from measure_copies()
    yield measure_rate("Adapter, Tetris, random actions: pieces", lambda: play_random_actions("Tetris", 5000))
    yield measure_rate("Adapter, Snake, random actions: steps", lambda: play_random_actions("Snake", 20_000))


def measure_workshop() -> Iterator[Row]:
    """Measure the example Tetris bot in the workshop, by the CPU time of all the browser's processes."""

    def get_cpu_time_s() -> float:
        processes = devtools.send("SystemInfo.getProcessInfo")["processInfo"]
        return sum(process["cpuTime"] for process in processes)

    def measure_click_s(button_selector: str, result_selector: str) -> float:
        start_s = get_cpu_time_s()
        driver.page.click(button_selector)
        driver.page.locator(result_selector).wait_for(timeout=WORKSHOP_TIMEOUT_MS)
        return get_cpu_time_s() - start_s

    bot = EXAMPLE_BOTS["tetris"]
    with serve_files(build_site()) as server, launch_chromium() as browser:
        devtools = browser.new_browser_cdp_session()
        driver = PageDriver(browser.new_page(service_workers="block"), server.url).open("", "menu")
        driver.open("workshop/tetris?code=" + encode_base64(EXAMPLE_PATHS["tetris"].read_text("utf-8")))
        driver.page.locator("#starting").wait_for(state="hidden", timeout=WORKSHOP_TIMEOUT_MS)
        driver.page.select_option("#speed", "Fastest")
        run_rate = tetris.play(bot).episode.game.piece_count / measure_click_s("#run", "#replay-link")
        test_rate = play_tetris_games(bot) / measure_click_s("#test", "#outcome:not(:empty)")
    yield Row("Workshop, the example in a Test of Marathon: pieces", f"{test_rate:,.0f}")
    yield Row("Workshop, the example watched at Fastest: pieces", f"{run_rate:,.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--games", type=int, default=TEST_SEED_COUNT, help="games in the adapter's comparison"
    )
    parser.add_argument("--adapter-only", action="store_true", help="omit `play` and the workshop")
    arguments = parser.parse_args()
    rows = list(measure_adapter(arguments.games))
    if not arguments.adapter_only:
        rows += [*measure_play(), *measure_workshop()]
    print(format_markdown_table([Row("Through", "A second"), *rows]))


if __name__ == "__main__":
    main()
