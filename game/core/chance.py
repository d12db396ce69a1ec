"""A seeded pseudorandom number generator. `random` gives different sequences on CPython and MicroPython."""

from __future__ import annotations

UINT32_MASK = 0xFFFFFFFF
GOLDEN_RATIO_INCREMENT = 0x9E3779B9
MURMUR3_MULTIPLIER_1 = 0x85EBCA6B
MURMUR3_MULTIPLIER_2 = 0xC2B2AE35


class Chance:
    """A 32-bit counter, mixed by MurmurHash3's finalizer so that adjacent seeds are uncorrelated."""

    def __init__(self, state: int) -> None:
        self.state = state

    def below(self, limit: int) -> int:
        """Return the next pseudorandom integer from 0 to `limit` - 1."""
        bits = (self.state + GOLDEN_RATIO_INCREMENT) & UINT32_MASK
        self.state = bits
        bits = ((bits ^ (bits >> 16)) * MURMUR3_MULTIPLIER_1) & UINT32_MASK
        bits = ((bits ^ (bits >> 13)) * MURMUR3_MULTIPLIER_2) & UINT32_MASK
        return ((bits ^ (bits >> 16)) * limit) >> 32

    def copy(self) -> Chance:
        """Return an independent generator with the same remaining sequence."""
        return Chance(self.state)
