"""A baseline for either game: it plays a uniformly random legal action. It needs the extra `gym`."""

import random

from game.gym import get_legal_actions


def bot(board_or_turn):
    return random.choice(list(get_legal_actions(board_or_turn).values()))
