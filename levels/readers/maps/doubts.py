"""The caveats of a map: what was left out, guessed or approximated, gathered by name."""

import math
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from gpagents.levels.caveats import Caveat, Kind, cells_where
from gpagents.levels.model import Grid
from gpagents.levels.readers.maps.patch import Cells, Patch

LARGEST_BODY = 0.95
"""The most that the 2D platformer's body measures, in tiles."""
SMALLEST_BODY = 0.25
_MOST_CELLS = 2**20
"""A caveat with more cells than this stands for the whole level."""
_SLACK = 0.05


class Doubt(NamedTuple):
    kind: Kind
    may_hinder: bool
    may_help: bool
    condition: str
    remedy: str
    """Both have `{}` for the name."""


_GIVE_ROLE = "Give {} a role in gpagents.toml or with --map; `ignore` says that it is scenery."
LEFT_OUT = Doubt("left out", True, True, "{} lets the player through", _GIVE_ROLE)
GUESSED = Doubt("guessed", True, True, "{} is what it was taken for", _GIVE_ROLE)
SQUARED = Doubt("approximated", False, True, "the true outline of {} leaves a way", "Draw {} in whole tiles.")
STANDS_STILL = Doubt("approximated", True, True, "{} can be passed while it moves", _GIVE_ROLE)
STRAIGHTENED = Doubt("approximated", True, True, "{} moves as it does here", "Give {} a straight path.")
ABOVE_THE_MAP = Doubt(
    "approximated", True, False, "{} above the map isn't in the way", "Make the map taller."
)
LOCKED = Doubt("left out", True, False, "{} is unlocked", _GIVE_ROLE)


class Doubts:
    def __init__(self) -> None:
        self._found: dict[tuple[Doubt, str], list[Cells | Patch]] = defaultdict(list)

    def add(self, doubt: Doubt, name: str, cells: Cells | Patch) -> None:
        """`cells` are in the map's own coordinates."""
        self._found[doubt, name].append(cells)

    def names(self) -> set[str]:
        return {name for doubt, name in self._found if doubt.remedy == _GIVE_ROLE}

    def caveats(self, low: Cells, high: Cells) -> list[Caveat]:
        caveats = []
        for (doubt, name), parts in self._found.items():
            cells = None
            if (
                sum(np.count_nonzero(one.values) if isinstance(one, Patch) else len(one) for one in parts)
                <= _MOST_CELLS
            ):
                flat = np.concatenate([one.cells() if isinstance(one, Patch) else one for one in parts]) - low
                flat = flat[((flat >= (0, -(2**31))) & (flat < high - low)).all(axis=1)].clip(min=(0, -1))
                cells = np.pad(np.unique(flat, axis=0), ((0, 0), (0, 1)))
            if cells is None or len(cells):
                condition, remedy = (
                    text.format(f"'{name[:60]}'") for text in (doubt.condition, doubt.remedy)
                )
                caveats.append(
                    Caveat(doubt.kind, name, cells, doubt.may_hinder, doubt.may_help, condition, remedy)
                )
        return caveats


def tight_spots(grid: Grid, name: str, body: tuple[float, float]) -> list[Caveat]:
    """Where our body fits, and the map's larger player may not."""
    width, height = (math.ceil(length - _SLACK) for length in body)
    if max(width, height) <= 1:
        return []
    from scipy import ndimage

    free = ~np.isin(grid, list(b"#^"))
    headroom = ndimage.minimum_filter1d(
        free, height, axis=0, mode="constant", cval=True, origin=(height - 1) // 2
    )
    fits = ndimage.grey_opening(headroom, size=(1, width), mode="constant", cval=False)
    size = f"{body[0]:.3g} by {body[1]:.3g} tiles"
    condition = f"'{name[:60]}', which is {size}, fits through"
    remedy = "If its hitbox is under one tile, set body_width and body_height."
    cells = cells_where(free & ~fits)
    return [Caveat("approximated", name, cells, True, False, condition, remedy)] if len(cells) else []
