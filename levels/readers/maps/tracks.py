"""The tracks on which platforms and saws travel, laid once everything else is painted."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gpagents.levels.readers.maps import doubts
from gpagents.levels.readers.maps.canvas import Canvas
from gpagents.levels.readers.maps.customs import SAW, SOLID
from gpagents.levels.readers.maps.patch import Cells


class Mover(NamedTuple):
    name: str
    role: str
    corner: tuple[int, int]
    size: tuple[int, int]
    axis: int
    """0 for sideways, 1 for up and down."""
    before: int
    after: int
    """The cells that it travels back and forth."""

    def cells(self) -> Cells:
        return np.argwhere(np.ones(self.size, bool)) + self.corner

    def lane(self, index: int, more: int = 0) -> Cells:
        """The cells before and after one of its rows or columns, with `more` at both ends."""
        length = self.size[self.axis]
        steps = np.r_[-self.before - more : 0, length : length + self.after + more]
        offsets = np.column_stack([steps, np.full_like(steps, index)])
        return np.asarray((offsets[:, ::-1] if self.axis else offsets) + self.corner)


def lay_tracks(canvas: Canvas, movers: Sequence[Mover]) -> None:
    """A cell holds one tile, so a track takes the clearest lane. Whatever still cuts it is a caveat."""
    codes, crossing = canvas.palette.codes_of("track"), canvas.palette.code("track_hazard")
    if not codes:
        return

    def obstacles(lane: Cells) -> tuple[int, ...]:
        harmless, coins, hazards = (canvas.has(lane, role) for role in ("empty", "coin", "hazard"))
        return tuple(int(each.sum()) for each in (~(harmless | coins | hazards), hazards, coins))

    laid = []
    for mover in movers:
        index = min(range(mover.size[1 - mover.axis]), key=lambda index: obstacles(mover.lane(index)))
        lane, code = mover.lane(index), codes[-mover.axis]
        hazards = (canvas.at(lane) == canvas.palette.code("hazard")) & bool(crossing)
        if canvas.has(lane, "coin").any():
            canvas.account.remark("Coins that lie on the track of a moving thing are left out.")
        is_free = canvas.has(lane, "empty", "coin")
        canvas.put(lane[is_free], code)
        canvas.put(lane[hazards], crossing)
        is_laid = is_free | hazards
        laid.append((mover, index, code, ~is_laid & canvas.holds(lane)))
    for mover, index, code, is_barred in laid:
        lane, longer = mover.lane(index), mover.lane(index, 1)
        is_joined = np.isin(canvas.at(longer[[0, -1]]), (code, crossing or code)).any()
        is_cut = (is_barred & ~canvas.has(lane, SOLID)).any() if mover.role == SAW else is_barred.any()
        if is_joined or is_cut:
            doubt = doubts.CROSSED if is_joined or mover.role == SAW else doubts.CUT_SHORT
            canvas.doubts.add(doubt, mover.name, np.concatenate([mover.cells(), longer]))
