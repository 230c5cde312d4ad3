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
    mask = _largest_stretch(standable) if connected else standable
    rows = mask.any(axis=-1)
    where = np.argwhere(rows)[:, ::-1]
    firsts, lasts = mask.argmax(axis=-1)[rows], mask.shape[-1] - 1 - mask[..., ::-1].argmax(axis=-1)[rows]
    down = where[:, 0] * connected
    near, far = (firsts + down).argmin(), (lasts + down).argmax()
    ends = np.array([(firsts[near], *where[near]), (lasts[far], *where[far])]) + origin[: mask.ndim]
    return "For example: --start {} --goal {}".format(*(",".join(map(str, cell)) for cell in ends))


def _largest_stretch(standable: Mask) -> Mask:
    from scipy import ndimage

    # A walker can't cut corners, but takes a step up or down in its stride.
    neighbours = ndimage.generate_binary_structure(2, 1)
    stretches, count = ndimage.label(standable, neighbours if standable.ndim == 2 else [neighbours] * 3)
    sizes = np.zeros(count + 1, np.int64)
    np.add.at(sizes, stretches[standable], 1)  # `bincount` would first copy them, at twice the size.
    largest: Mask = stretches == sizes.argmax()
    return largest
