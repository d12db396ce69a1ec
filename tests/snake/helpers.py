"""Shared by the tests of the Snake bots."""


def get_next_direction(bot):
    """Run `bot`, a result of `generate_directions`, until it yields a direction, and return that."""
    return next(direction for direction in bot if direction is not None)
