"""Suggesting a start and a goal to someone whose file has none."""

import numpy as np

from gpagents.levels.model import Mask


def suggest_marks(standable: Mask, origin: tuple[int, ...] = (0, 0, 0)) -> str:
    """A sentence that names two cells far apart on the largest connected stretch of `standable`.

    The mask is indexed `[y, x]` or `[z, y, x]`, and its first cell is called `origin`, given as x, y, z.
    """
    from scipy import ndimage

    # A walker can't cut corners, but takes a step up or down in its stride.
    neighbours = ndimage.generate_binary_structure(2, 1)
    stretches, count = ndimage.label(standable, neighbours if standable.ndim == 2 else [neighbours] * 3)
    if not count:
        return ""
    largest = 1 + np.bincount(stretches[standable])[1:].argmax()
    cells = np.argwhere(stretches == largest)[:, ::-1] + origin[: standable.ndim]
    along = cells[:, :2].sum(axis=1)
    start, goal = (",".join(map(str, cells[index])) for index in (along.argmin(), along.argmax()))
    return f"For example: --start {start} --goal {goal}"
