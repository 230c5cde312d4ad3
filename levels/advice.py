"""Wording that readers share: suggestions for a start and a goal, and long lists."""

from collections.abc import Sequence

import numpy as np

from gpagents.levels.model import Mask

_MOST_LISTED = 12


def listed(items: Sequence[str]) -> str:
    more = len(items) - _MOST_LISTED
    return ", ".join(items[:_MOST_LISTED]) + (f" and {more} more" if more > 0 else "")


def suggest_marks(standable: Mask, origin: tuple[int, ...] = (0, 0, 0), connected: bool = True) -> str:
    """A sentence that names two cells of `standable` that are far apart, if possible with a walk between.

    The mask is indexed `[y, x]` or `[z, y, x]`, and its first cell is called `origin`, given as x, y, z.
    """
    if not standable.any():
        return ""
    cells = np.argwhere(_largest_stretch(standable) if connected else standable)[:, ::-1]
    along = cells[:, :2].sum(axis=1) if connected else cells[:, 0]
    ends = cells[[along.argmin(), along.argmax()]] + origin[: standable.ndim]
    return "For example: --start {} --goal {}".format(*(",".join(map(str, cell)) for cell in ends))


def _largest_stretch(standable: Mask) -> Mask:
    from scipy import ndimage

    # A walker can't cut corners, but takes a step up or down in its stride.
    neighbours = ndimage.generate_binary_structure(2, 1)
    stretches, _ = ndimage.label(standable, neighbours if standable.ndim == 2 else [neighbours] * 3)
    largest: Mask = stretches == np.bincount(stretches[standable]).argmax()
    return largest
