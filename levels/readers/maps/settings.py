"""The settings that a map implies: the player's size, a ceiling, and how its mechanics are set off."""

import math
from collections.abc import Iterator

import numpy as np

from gpagents.levels.caveats import Caveat, cells_where
from gpagents.levels.model import Grid, Mask
from gpagents.levels.readers.maps.area import OFF_THE_GRID
from gpagents.levels.readers.maps.customs import DOORS, PATHFINDER, PLATFORMER, SOLID, mentions
from gpagents.levels.readers.maps.painting import Painter

BODY_SETTINGS = ("body_width", "body_height")
SMALLEST_BODY, LARGEST_BODY = 0.25, 4
"""In tiles, as the 2D platformer has them."""
_SLACK = 0.05


def implied_settings(painter: Painter, grid: Grid) -> dict[str, str]:
    """The user's own settings override these. Each is also told in the account."""
    if painter.game != PLATFORMER:
        return {"hunger": "no"} if painter.game == PATHFINDER else {}
    found = {}
    for name, value, reason in _implied(painter, grid):
        found[name] = value
        painter.account.remark(f"Unless you set it, {name} is {value}: {reason}.")
    return found


def _implied(painter: Painter, grid: Grid) -> Iterator[tuple[str, str, str]]:
    if player := painter.player():
        for name, size in zip(BODY_SETTINGS, player[1], strict=True):
            # A box that fills its cell says only where the player stands.
            if size != 1:
                value = f"{min(max(size, SMALLEST_BODY), LARGEST_BODY):.3g}"
                yield name, value, f"the box of {player[0][:60]!r} is taken as its hitbox"
    if _has_ceiling(painter, grid):
        yield "ceiling", "closed", "a solid lies just above the map"
    if painter.palette.code("breakable") in grid:
        yield "break_by", "touch", "a map doesn't say how blocks are broken"
    if (leads := painter.links.leads) and all(mentions(each.names, DOORS) for each in leads):
        yield "teleport_by", "up", "the teleports are doors"


def _has_ceiling(painter: Painter, grid: Grid) -> bool:
    """Whether solids just above the map close every gap in its top row."""
    area, roofed = painter.area, np.zeros(grid.shape[1], bool)
    for shape, meaning in painter.shapes:
        is_near = meaning.role == SOLID and shape.outline.high[1] > area.low[1] - OFF_THE_GRID
        is_level = shape.outline.is_box or not np.ptp(shape.outline.points[:, 1])
        if is_near and is_level and (above := area.above(shape.outline)):
            roofed[above.cells()[:, 0] - area.low[0]] = True
    is_open = grid[0] != painter.palette.code(SOLID)
    return bool(is_open.any() and roofed[is_open].all())


def _room_for(free: Mask, width: float, height: float) -> Mask:
    """The cells in which a body of that size can have its feet."""
    from scipy import ndimage

    columns, rows = (
        min(max(math.ceil(length - _SLACK), 1), most + 1)
        for length, most in zip((width, height), free.shape[::-1], strict=True)
    )
    headroom = ndimage.minimum_filter1d(
        free, rows, axis=0, mode="constant", cval=True, origin=(rows - 1) // 2
    )
    return np.asarray(ndimage.grey_opening(headroom, size=(1, columns), mode="constant", cval=False))


def doubts_of_size(painter: Painter, grid: Grid) -> Iterator[Caveat]:
    """Where it matters that the player's box is larger than our body can be, or may be a sprite's frame."""
    if painter.game != PLATFORMER or not (player := painter.player()):
        return
    name, (width, height) = player
    if width <= 1 + _SLACK and height <= LARGEST_BODY:
        return
    free = ~np.isin(grid, [painter.palette.code(SOLID), painter.palette.code("hazard")])
    fits = _room_for(free, min(width, LARGEST_BODY), min(height, LARGEST_BODY))
    size, remedy = f"{width:.3g} by {height:.3g} tiles", "Set body_width and body_height to its hitbox."
    for cells, may_hinder, condition in (
        (fits & ~_room_for(free, width, height), True, f"'{name[:60]}', which is {size}, fits through"),
        (free & ~fits & (width > 1), False, f"the hitbox of '{name[:60]}' is smaller than its {size}"),
    ):
        if cells.any():
            yield Caveat(
                "approximated",
                name,
                cells_where(cells),
                may_hinder,
                not may_hinder,
                condition,
                remedy,
                BODY_SETTINGS,
            )
