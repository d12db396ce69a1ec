"""The seeded pseudorandom number generator."""

from game.core.chance import Chance


def test_chance_matches_murmurhash3_finalizer():
    """MurmurHash3's finalizer maps 1 to 0x514E28B7."""
    assert Chance(1 - 0x9E3779B9).below(2**32) == 0x514E28B7
