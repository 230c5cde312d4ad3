"""Sines and cosines of whole degrees, as integers, so that a turning body moves alike on every platform."""

import numpy as np

from gpagents.games.compiling import compiled

ANGLE_BITS = 14
ANGLE_ONE = 1 << ANGLE_BITS
"""The sine of 90 degrees."""

# No entry comes near enough to a half for the last bits of a maths library's sine to change its rounding.
_SINES = np.rint(np.sin(np.radians(np.arange(360))) * ANGLE_ONE).astype(np.int64)


@compiled
def sine(degrees: int) -> int:
    """In `ANGLE_ONE`ths, for any whole angle."""
    return int(_SINES[degrees % 360])


@compiled
def cosine(degrees: int) -> int:
    return sine(degrees + 90)


@compiled
def times(length: int, ratio: int) -> int:
    """`length` times a sine or cosine. It rounds towards zero, so that opposite headings mirror exactly."""
    product = length * ratio
    return (product + (ANGLE_ONE - 1) * (product < 0)) >> ANGLE_BITS
