"""Benchmark inputs: long games and full profiles."""

from functools import cache

from game.core.recorder import GameRecorder
from game.core.replay import format_replay
from game.profile.records import Record
from tools.memory_store import MemoryStore
from tools.simulation import finish_game, parse_setup, run_bot_until, start_game

ENDLESS_TETRIS_LINK = "tetris/classic?seed=31"
LARGE_SNAKE_LINK = "snake/classic?size=60x60&speed=fast&foods=5&seed=31"


def record_tetris_game(minutes: int) -> GameRecorder:
    """Return an unfinished bot game of `minutes`, with about 15 inputs a second."""
    return run_bot_until(start_game(ENDLESS_TETRIS_LINK), lambda game: game.time >= minutes * 60_000)


@cache
def get_tetris_codes(minutes: int) -> tuple[str, str]:
    """Return the saved game and the finished replay of a bot game of `minutes`."""
    recorder = record_tetris_game(minutes)
    return format_replay(recorder), format_replay(finish_game(recorder))


def record_snake_game(length: int) -> GameRecorder:
    """Return a game on a 60×60 board whose snake has reached `length` and has just entered an empty row."""
    recorder = start_game(LARGE_SNAKE_LINK)
    game = recorder.game
    while game.snakes[0].length < length:
        for direction, step_count in (("right", 59), ("down", 1)):
            recorder.apply_input(game.time, 0, direction)
            for _ in range(step_count):
                game.advance(game.due)
    recorder.apply_input(game.time, 0, "right")
    return recorder


def create_full_profile(table_count: int) -> MemoryStore:
    """Return a store with `table_count` record tables of 110 games each."""
    store = MemoryStore()
    records = store.create_profile().records
    for table_index in range(table_count):
        setup = parse_setup(f"snake/walls?size={5 + table_index % 50}x{5 + table_index // 50}")
        table_records = [
            Record(1_790_000_000 + 200 * table_index + index, 999 - index, 9000 + index, "0123abcd", "")
            for index in range(110)
        ]
        records.add(setup, {record.name: record for record in table_records}, {}, [])
    return store
