"""Things listed by the zones of a coarse grid that they matter in, so that a frame meets only those near."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Spans = tuple[NDArray[Any], NDArray[Any]]
"""For each thing, its first and its last zone along one axis."""


def listings(columns: Spans, rows: Spans) -> NDArray[np.int64]:
    """The number of zones that each thing is in."""
    return np.asarray((columns[1] - columns[0] + 1) * (rows[1] - rows[0] + 1), np.int64)


def list_by_zone(columns: Spans, rows: Spans, across: int, down: int) -> NDArray[np.int32]:
    """One array `a`, in which `a[a[z] : a[z + 1]]` lists the things of zone z, in their own order."""
    counts, wide = listings(columns, rows), columns[1] - columns[0] + 1
    thing = np.repeat(np.arange(len(counts)), counts)
    below, along = np.divmod(np.arange(len(thing)) - (np.cumsum(counts) - counts)[thing], wide[thing])
    zone = (rows[0][thing] + below) * across + columns[0][thing] + along
    starts = np.cumsum(np.append(across * down + 1, np.bincount(zone, minlength=across * down)))
    return np.concatenate([starts, thing[np.argsort(zone, kind="stable")]]).astype(np.int32)
