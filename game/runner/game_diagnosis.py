"""Explains a test game to the bot's author: which move went wrong, and how.

It reads the game after its end, so it adds nothing to the cost of a move.
"""

import reprlib
from collections.abc import Iterator
from itertools import pairwise, takewhile

from game.core.api import Agent, BotFunction, Episode
from game.core.formatting import format_duration
from game.runner.lesson_rules import (
    MOVE_RULES,
    SYNTAX_REQUIREMENTS,
    MoveRule,
    get_free_neighbors,
    list_safe_directions,
)
from game.snake.api import Agent as SnakeAgent
from game.snake.api import Cell
from game.snake.grid import DIRECTIONS, OPPOSITE_DIRECTIONS, WALL
from game.tetris.api.agent import Agent as TetrisAgent
from game.workshop.diagnosis import NO_MOVE_NUMBER, Diagnosis

MISSING_RETURN_MESSAGE = (
    "your function ended without returning a value. Every path through it needs a return, "
    "and print doesn’t return anything."
)


class RecordedGame:
    """A test game, in which `code` has seat 0. Calling `call_bot` in place of `bot` records the answer."""

    def __init__(self, episode: Episode, bot: BotFunction, code: str) -> None:
        self.episode = episode
        self.bot = bot
        self.code = code
        self.last_answer: object = None

    def call_bot(self, observation: object) -> object:
        self.last_answer = self.bot(observation)
        return self.last_answer


def replay_choices(episode: Episode) -> Iterator[Agent]:
    """Replay a solo `episode`. Yield its agent before each move, with `choice` set to the bot's."""
    replayed_episode = Episode(episode.setup, episode.create_agent, episode.user_bot_seats)
    for choice, agent in zip(episode.agents[0].choice_history, filter(None, replayed_episode.pending_agents)):
        if choice is not None:
            agent.choice = choice
            yield agent


def is_reversal(direction: str, heading: str) -> bool:
    return OPPOSITE_DIRECTIONS[DIRECTIONS.index(heading)] == DIRECTIONS.index(direction)


def describe_reversal(direction: str, heading: str) -> str:
    return f'you returned "{direction}" while heading {heading}, which is ignored: a snake can’t reverse.'


def format_directions(directions: list[str]) -> str:
    return " or ".join(f'"{direction}"' for direction in directions)


def find_rule_violation(episode: Episode, rule: MoveRule) -> Diagnosis | None:
    """Return the first move that breaks `rule`. Any move is accepted where obeying it is unsafe."""
    visited: set[Cell] = set()
    for move_number, agent in enumerate(replay_choices(episode), 1):
        board = agent.observe()
        visited.add(board.head)
        directions, reason = rule(board, visited)
        if agent.choice in directions:
            continue
        if expected_directions := [name for name in list_safe_directions(board) if name in directions]:
            description = f'you returned "{agent.choice}", but {reason}.'
            if is_reversal(agent.choice, board.heading):
                description = describe_reversal(agent.choice, board.heading)
            description += f" Expected {format_directions(expected_directions)}."
            return Diagnosis(move_number, description, is_violation=True)
    return None


def diagnose_failure(recording: RecordedGame, move_number: int, valid_answers: str) -> Diagnosis:
    """Explain why the bot gave no valid answer for `move_number`."""
    agent = recording.episode.agents[0]
    if agent.failure is None:  # the sandbox interrupted it
        return Diagnosis(move_number, "your code was stopped before it returned. The console says why.")
    if error := agent.failure.__cause__:
        return Diagnosis(
            move_number, f"your code raised {type(error).__name__}. The console has the details."
        )
    if recording.last_answer is None:
        return Diagnosis(move_number, MISSING_RETURN_MESSAGE)
    return Diagnosis(
        move_number, f"you returned {reprlib.repr(recording.last_answer)}. Expected {valid_answers}."
    )


def diagnose_crash(agent: SnakeAgent) -> Diagnosis:
    board = agent.board
    step_count = agent.game.step_count
    direction = agent.choice_history[-1]
    obstacle = "the wall" if agent.snake.target_content == WALL else "its own body"
    if board.rival and agent.snake.target_content not in (WALL, agent.snake.cell_value):
        obstacle = "the other snake"
    free_directions = list(get_free_neighbors(board, board.head))
    if is_reversal(direction, board.heading):
        ignored_count = len(list(takewhile(direction.__eq__, reversed(agent.choice_history))))
        if free_directions or ignored_count > 1:
            consequence = f" It went straight on, and hit {obstacle} at step {step_count}."
            description = describe_reversal(direction, board.heading) + consequence
            return Diagnosis(step_count - ignored_count + 1, description)
    if not free_directions:
        return Diagnosis(step_count, "the snake was in a dead end, with no free cell next to its head.")
    alternative = f"Going {format_directions(free_directions)} was free."
    return Diagnosis(step_count, f'you returned "{direction}", and the snake hit {obstacle}. {alternative}')


def diagnose_snake_game(recording: RecordedGame, agent: SnakeAgent) -> Diagnosis:
    step_count = agent.game.step_count
    if agent.snake.has_crashed:
        return diagnose_crash(agent)
    if step_count < agent.timeout_step and (agent.failure or not agent.game.outcome):
        return diagnose_failure(recording, step_count + 1, format_directions(list(DIRECTIONS)))
    last_food_step = agent.timeout_step - agent.max_steps_without_food
    if step_count - last_food_step >= agent.game.grid.cell_count:
        description = f"from here the snake circled for {step_count - last_food_step:,} steps without eating."
        return Diagnosis(last_food_step + 1, description)
    if step_count >= agent.max_count:
        return Diagnosis(step_count, f"the test’s steps ran out, with a score of {agent.snake.score}.")
    return Diagnosis()


def diagnose_holes(episode: Episode) -> Diagnosis:
    """Explain a slow game by the placements that increased the number of holes."""
    hole_counts = [agent.observe().stack.holes for agent in replay_choices(episode)]
    move_numbers = [
        number
        for number, (previous_count, hole_count) in enumerate(pairwise(hole_counts), 1)
        if hole_count > previous_count
    ]
    summary = f"The game took {len(hole_counts)} pieces and {format_duration(episode.game.time, 1)}."
    if not move_numbers:
        return Diagnosis(NO_MOVE_NUMBER, summary)
    description = f"your placement covered an empty cell. Placements that did so: {len(move_numbers)}. "
    return Diagnosis(move_numbers[0], description + summary)


def diagnose_tetris_game(recording: RecordedGame, agent: TetrisAgent) -> Diagnosis:
    episode = recording.episode
    game = agent.game
    if agent.failure or not episode.game.outcome:
        return diagnose_failure(recording, game.piece_count + 1, "one of turn.placements")
    if game.outcome == "lost" and game.line_count < agent.max_count and not agent.is_retired:
        hole_count = agent.observe().stack.holes
        description = f"the stack reached the top. Lines cleared: {game.line_count}. Holes: {hole_count}."
        return Diagnosis(len(agent.choice_history), description)
    if agent.opponent is None and episode.setup.mode.metric.is_race:
        return diagnose_holes(episode)
    return Diagnosis()


def diagnose_game(recording: RecordedGame, rule_name: str, syntax_name: str) -> Diagnosis:
    """Explain `recording`. `rule_name` and `syntax_name` select a lesson's checks, or are empty."""
    episode = recording.episode
    agent = episode.agents[0]
    if episode.game.outcome and agent.failure is None:
        if rule_name and (violation := find_rule_violation(episode, MOVE_RULES[rule_name])):
            return violation
        if syntax_name and not (requirement := SYNTAX_REQUIREMENTS[syntax_name]).is_met_by(recording.code):
            description = f"The moves are right, but the goal also asks for {requirement.description}."
            return Diagnosis(NO_MOVE_NUMBER, description, is_violation=True)
    if isinstance(agent, SnakeAgent):
        return diagnose_snake_game(recording, agent)
    if isinstance(agent, TetrisAgent):
        return diagnose_tetris_game(recording, agent)
    return Diagnosis()
