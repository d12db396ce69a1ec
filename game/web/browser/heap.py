"""Enlarges MicroPython's heap permanently, which PyScript has no option for. Import this first.

The heap starts at 1 MB and grows by adding areas. The collector of MicroPython 1.23 takes an area for empty,
and frees it, even if its first 16-byte block is live, which corrupts that object. A started game already
fills the first area. An object of several blocks in that position keeps the added area allocated.
"""

import io

RESERVED_BYTES = 2_000_000
ANCHOR_BYTES = 64

# `read` allocates its limit, which needs a new area, and then shrinks the result in place.
anchor = io.BytesIO(bytes(ANCHOR_BYTES)).read(RESERVED_BYTES)
