"""Print the results of the duel's skills against each other: `python -m benchmarks.snake_duel`."""

import argparse
from statistics import mean
from typing import NamedTuple

from game.catalogue import CABINETS
from game.core.setup import parse_link
from game.snake.bots.bot_selection import generate_directions
from game.snake.rules import Snake, SnakeGame


class Matchup(NamedTuple):
    skill: int
    opponent_skill: int
    query: str  # the options, as in a link
    game_count: int


class DuelResult(NamedTuple):
    snake: Snake
    opponent: Snake
    step_count: int
    has_won: bool
    is_draw: bool


FIRST_SEED = 1_000_000  # disjoint from the seeds of the tests
MATCHUPS = [
    Matchup(2, 1, "size=20x20", 200),
    Matchup(3, 1, "size=20x20", 100),
    Matchup(3, 2, "size=20x20", 300),
    Matchup(3, 2, "size=20x20&foods=5&bonus=1", 100),
    Matchup(3, 2, "size=10x10", 100),
    Matchup(3, 2, "size=40x40&foods=3", 30),
]


def play_duel(matchup: Matchup, seed: int) -> DuelResult:
    """Play one game of `matchup`. The seats swap every two seeds, as the start swaps with each."""
    game = SnakeGame(parse_link(f"snake/duel?{matchup.query}&seed={seed}", CABINETS))
    seat = seed // 2 % 2
    snakes = (game.snakes[seat], game.snakes[1 - seat])
    bots = (
        generate_directions(game, seat, matchup.skill),
        generate_directions(game, 1 - seat, matchup.opponent_skill),
    )
    while not game.outcome:
        for snake, bot in zip(snakes, bots):
            snake.queue_turn(next(direction for direction in bot if direction is not None))
        game.advance(game.due)
    return DuelResult(*snakes, game.step_count, game.winner == seat, game.winner is None)


def format_matchup_row(matchup: Matchup) -> str:
    """Play the games of `matchup`, and return their row of the Markdown table."""
    results = [play_duel(matchup, FIRST_SEED + index) for index in range(matchup.game_count)]
    win_count = len([result for result in results if result.has_won])
    draw_count = len([result for result in results if result.is_draw])
    mean_score = mean(result.snake.score for result in results)
    mean_opponent_score = mean(result.opponent.score for result in results)
    cells = [
        f"{matchup.skill} against {matchup.opponent_skill}",
        matchup.query.replace("&", ", "),
        str(win_count),
        str(draw_count),
        str(matchup.game_count - win_count - draw_count),
        f"{mean_score:.0f} : {mean_opponent_score:.0f}",
        f"{mean(result.step_count for result in results):,.0f}",
    ]
    return "| " + " | ".join(cells) + " |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--percent", type=int, default=100, help="the percentage of each matchup's games to play"
    )
    percent = parser.parse_args().percent
    print("| Skills | Options | Won | Drawn | Lost | Mean scores | Mean steps |\n" + "|---" * 7 + "|")
    for matchup in MATCHUPS:
        game_count = max(1, matchup.game_count * percent // 100)
        print(format_matchup_row(matchup._replace(game_count=game_count)), flush=True)


if __name__ == "__main__":
    main()
