"""Pieces of a level: taking one out, and putting it down somewhere else."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from gpagents.editor.documents.reshaping import marks_of, rebuilt
from gpagents.errors import InputError
from gpagents.games import get_game
from gpagents.games.legend import count_ends
from gpagents.levels.caveats import Caveat, Cells
from gpagents.levels.model import EMPTY, Box, Level, Point

_PAIR = 2


def shifted(cell: Point, offset: Point, sign: int = 1) -> Point:
    return Point(*(at + sign * step for at, step in zip(cell, offset, strict=True)))


class Region(Box):
    """A box of cells, with its arithmetic."""

    @classmethod
    def between(cls, first: Point, last: Point) -> "Region":
        return cls(Point(*map(min, first, last)), Point(*map(max, first, last)))

    @property
    def size(self) -> Point:
        return Point(*(high - low + 1 for low, high in zip(self.low, self.high, strict=True)))

    @property
    def area(self) -> tuple[slice, slice]:
        """Its rows and columns in each grid."""
        return slice(self.low.y, self.high.y + 1), slice(self.low.x, self.high.x + 1)

    def covers(self, cells: Cells | Point) -> NDArray[np.bool_]:
        return np.asarray((np.greater_equal(cells, self.low) & np.less_equal(cells, self.high)).all(axis=-1))

    def nearest(self, cell: Point) -> Point:
        return Point(*map(min, map(max, cell, self.low), self.high))

    def overlap(self, other: Box) -> "Region | None":
        box = Region(Point(*map(max, self.low, other.low)), Point(*map(min, self.high, other.high)))
        return box if min(box.size) > 0 else None


def bounds_of(level: Level, z: int) -> Region:
    """The map `z`, or all grids where they belong together."""
    is_map = get_game(level.game).grids_are == "maps"
    height, width = level.grids[z if is_map else 0].shape
    bottom, top = (z, z) if is_map else (0, len(level.grids) - 1)
    return Region(Point(0, 0, bottom), Point(width - 1, height - 1, top))


@dataclass(frozen=True)
class Clip:
    piece: Level
    """What a box held, with cells counted from its lowest corner."""
    ends: Mapping[str, int]
    """For each numbered tile in the piece, its ends in the whole level that it was taken from."""

    def box_at(self, low: Point) -> Region:
        height, width = self.piece.grids[0].shape
        return Region(low, shifted(low, Point(width - 1, height - 1, len(self.piece.grids) - 1)))


def _ends_in(level: Level) -> dict[str, int]:
    numbered = (tile for tile in get_game(level.game).legend if tile.link)
    is_there = {tile: any(ord(tile.char) in grid for grid in level.grids) for tile in numbered}
    return {tile.char: count_ends(tile, level) if there else 0 for tile, there in is_there.items()}


def _caveats_by_cell(level: Level) -> list[tuple[Caveat, Cells]]:
    return [(each, each.cells) for each in level.origin.caveats if each.cells is not None]


def _places_within(level: Level, box: Region) -> tuple[Box, ...]:
    return tuple(place for place in level.required_places if box.overlap(place) == place)


def _shifted_places(places: Iterable[Box], offset: Point, sign: int = 1) -> tuple[Box, ...]:
    return tuple(Box(*(shifted(corner, offset, sign) for corner in place)) for place in places)


def copied(level: Level, box: Region) -> Clip:
    grids = tuple(grid[box.area].copy() for grid in level.grids[box.low.z : box.high.z + 1])
    marks = {name: shifted(cell, box.low, -1) for name, cell in marks_of(level).items()}
    inside = ((each, cells[box.covers(cells)]) for each, cells in _caveats_by_cell(level))
    caveats = tuple(replace(each, cells=cells - box.low) for each, cells in inside if len(cells))
    places = _shifted_places(_places_within(level, box), box.low, -1)
    piece = rebuilt(Level(level.game, "", required_places=places), grids, marks)
    return Clip(piece.with_origin(caveats=caveats), _ends_in(level))


def emptied(level: Level, box: Region, keeps_marks: bool = False) -> Level:
    grids = list(level.grids)
    for z in range(box.low.z, box.high.z + 1):
        grids[z] = grids[z].copy()
        grids[z][box.area] = EMPTY
    marks = {name: cell for name, cell in marks_of(level).items() if keeps_marks or not box.covers(cell)}
    gone = [each for each, cells in _caveats_by_cell(level) if len(cells) and box.covers(cells).all()]
    level = level.with_origin(caveats=tuple(each for each in level.origin.caveats if each not in gone))
    taken = () if keeps_marks else _places_within(level, box)
    places = tuple(place for place in level.required_places if place not in taken)
    return replace(
        rebuilt(level, grids, marks, lambda cells: cells[~box.covers(cells)]), required_places=places
    )


def pasted(level: Level, clip: Clip, low: Point) -> Level:
    """What lies outside the level is left out. The clip's start or goal counts only if the level has none."""
    bounds = bounds_of(level, low.z)
    if not (box := clip.box_at(low).overlap(bounds)):
        return level
    grids, part = list(level.grids), Region(*(shifted(corner, low, -1) for corner in box))
    for z in range(box.low.z, box.high.z + 1):
        grids[z] = grids[z].copy()
        grids[z][box.area] = clip.piece.grids[z - low.z][part.area]
    marks = {name: shifted(cell, low) for name, cell in marks_of(clip.piece).items()} | marks_of(level)
    brought = ((each, cells[part.covers(cells)]) for each, cells in _caveats_by_cell(clip.piece))
    caveats = (replace(each, cells=cells + low) for each, cells in brought if len(cells))
    places = (*level.required_places, *_shifted_places(_places_within(clip.piece, part), low))
    level = replace(level, required_places=tuple(dict.fromkeys(places)))
    return rebuilt(level, grids, marks).with_origin(caveats=(*level.origin.caveats, *caveats))


def renumbered(clip: Clip, level: Level) -> Clip:
    """A teleport or a door gets an unused number, if its own would then have too many ends in `level`."""
    legend, own, there = get_game(level.game).legend, _ends_in(clip.piece), _ends_in(level)
    table = np.arange(256, dtype=np.uint8)
    free = [tile for tile in legend if tile.link and not own[tile.char] and not there[tile.char]]
    for tile in (tile for tile in legend if own.get(tile.char)):
        if own[tile.char] + there[tile.char] > max(_PAIR, clip.ends[tile.char]):
            if not (spare := next((other for other in free if other.role == tile.role), None)):
                cause = f"every number is in use, so {tile.name.replace('_', ' ')} can't be copied"
                raise InputError("paste", cause, "Remove a pair, or leave it out of the selection.")
            free.remove(spare)
            table[ord(tile.char)] = ord(spare.char)
    return replace(clip, piece=replace(clip.piece, grids=tuple(table[grid] for grid in clip.piece.grids)))
