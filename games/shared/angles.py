"""Sines and cosines of whole degrees, as integers, so that a turning body moves alike on every platform."""

import numpy as np

from gpagents.games.compiling import compiled

ANGLE_BITS = 14
ANGLE_ONE = 1 << ANGLE_BITS
"""The sine of 90 degrees."""

# The table repeats itself over a power of two, negative angles last, since a mask is cheaper than `% 360`.
_SPAN = 2048
_DEGREES = np.roll(np.arange(-_SPAN // 2, _SPAN // 2), _SPAN // 2) % 360
# No entry comes near enough to a half for the last bits of a maths library's sine to change its rounding.
_SINES = np.rint(np.sin(np.radians(_DEGREES)) * ANGLE_ONE).astype(np.int64)


@compiled
def sine(degrees: int) -> int:
    """In `ANGLE_ONE`ths, for a whole angle within two and a half turns of zero."""
    return int(_SINES[degrees & (_SPAN - 1)])


@compiled
def cosine(degrees: int) -> int:
    return sine(degrees + 90)


@compiled
def times(length: int, ratio: int) -> int:
    """`length` times a sine or cosine. It rounds towards zero, so that opposite headings mirror exactly."""
    product = length * ratio
    return (product + (ANGLE_ONE - 1) * (product < 0)) >> ANGLE_BITS


@compiled
def seen_facing(heading: int, x: int, y: int) -> tuple[int, int]:
    """A vector as its parts ahead and to the right."""
    east, south = cosine(heading), sine(heading)
    return x * east + y * south >> ANGLE_BITS, y * east - x * south >> ANGLE_BITS
