"""From a map's tiles and shapes to a level, with an account of what became of each."""

from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from gpagents.errors import InputError, suggest
from gpagents.levels.advice import suggest_marks
from gpagents.levels.model import EMPTY, Grid, Level, Origin, Point, check_size
from gpagents.levels.readers import Source
from gpagents.levels.readers.maps.account import Account, counted
from gpagents.levels.readers.maps.document import Document, Layer, Shape, Tiles
from gpagents.levels.readers.maps.patch import Cells, Patch
from gpagents.levels.readers.maps.roles import (
    GOAL,
    IGNORE,
    MOVING,
    PATHFINDER,
    PLATFORMER,
    START,
    TILES,
    Roles,
    game_of,
    mentions,
)
from gpagents.levels.readers.maps.shapes import Outline

MAX_COVER_WORK = 2**26
"""Cells times corners, over all of a map's shapes."""

_FIGURES = (START, GOAL, "enemy", "spiky")
_SMALL_THINGS = ("coin", "food")
_LARGEST_MARK = 4
"""Cells across. A door drawn with a few tiles is one goal."""
_LISTED_MARKS = 12
_PLATFORM_WIDTH = 2


class _Painter:
    """Gathers cells by role, in the map's own coordinates."""

    def __init__(self, document: Document, game: str, source: Source) -> None:
        self.document, self.game = document, game
        self.roles = Roles(game, document, {**source.project_roles, **source.roles}, source.role_places)
        self.cells: dict[str, list[Cells]] = defaultdict(list)
        self.masks: dict[str, list[Patch]] = defaultdict(list)
        """Tiles and filled shapes are gathered here, and the rest in `cells`."""
        self.tracks: list[tuple[str, Cells]] = []
        self.account = Account([*reversed(TILES[game]), START, GOAL])
        self.work = 0.0
        edges = np.array(document.tilesets.edges(self.roles.range_ends), np.uint32)
        for tiles in document.tile_layers:
            self._add_tiles(tiles, edges)
        shapes = [(shape, self._role_of(shape)) for shape in document.shapes]
        marks = [mark for mark in (source.start, source.goal) if mark]
        self.low, self.high = self._bounds([shape.outline for shape, role in shapes if role], marks)
        for shape, role in shapes:
            if not role:
                continue
            covered = self._cells_of(shape, role)
            if isinstance(covered, Patch):
                self.masks[role].append(covered)
            else:
                self.cells[role].append(covered)
        for name in document.pictures:
            self.account.count(IGNORE, name, "image")
        if self.low.any():
            self.account.remark("The level's cell 0,0 is the map's {},{}.".format(*self.low))

    def _record(self, role: str | None, name: str, layer: Layer, unit: str, count: int = 1) -> str | None:
        """Count things under their role. Returns the role if it puts anything in the level."""
        self.account.count(role, name, f"hidden {unit}" if layer.hidden else unit, count)
        return None if role == IGNORE else role

    def _add_tiles(self, tiles: Tiles, edges: NDArray[np.uint32]) -> None:
        """The numbers from one of `edges` to the next all mean the same, so each stretch is judged once."""
        gids, counts = tiles.gids, Counter[int]()
        stretches = np.empty(gids.values.shape, np.min_scalar_type(len(edges)))
        for band in gids.bands():
            found = np.searchsorted(edges, gids.values[band], "right") - 1
            stretches[band] = found
            counts.update(dict(zip(*np.unique(found.astype(np.int32), return_counts=True), strict=True)))
        by_role: dict[str, list[int]] = defaultdict(list)
        for stretch in sorted(counts.keys() - {0}):
            role, name = self.roles.of((), self.document.tilesets.name(int(edges[stretch])), tiles.layer)
            if role := self._record(role, name, tiles.layer, "tile", int(counts[stretch])):
                by_role[role].append(stretch)
        x, y = map(round, tiles.layer.offset)
        for role, listed in by_role.items():
            has_role = np.zeros(len(edges), bool)
            has_role[listed] = True
            self.masks[role].append(Patch(gids.left + x, gids.top + y, has_role[stretches]).trimmed())

    def _role_of(self, shape: Shape) -> str | None:
        role, name = self.roles.of(shape.names, shape.tile, shape.layer)
        return self._record(role, name, shape.layer, "object")

    def _bounds(self, outlines: list[Outline], marks: list[Point]) -> tuple[Cells, Cells]:
        """The first cell, and the one past the last. An infinite map ends where its content does."""
        drawn = [tiles.gids.corners() for tiles in self.document.tile_layers]
        drawn += [mask.corners() for masks in self.masks.values() for mask in masks]
        drawn += [np.array([np.floor(each.low), np.ceil(each.high) - 1], int) for each in outlines]
        drawn += [np.array([mark[:2]]) for mark in marks]
        if not self.document.infinite or not drawn:
            return np.zeros(2, int), np.array(self.document.size)
        every = np.concatenate(drawn)
        low, high = np.minimum(0, every.min(axis=0)), every.max(axis=0) + 1
        check_size(str(self.document.path), *(high - low).tolist())
        return low, high

    def _cells_of(self, shape: Shape, role: str) -> Cells | Patch:
        outline = shape.outline
        if role in _FIGURES and self.game == PLATFORMER:
            return outline.foot()
        if role in _FIGURES + _SMALL_THINGS:
            return outline.middle()
        if role == MOVING:
            return self._moving_platform(shape)
        if mentions((*shape.names, *shape.layer.names), "moving"):
            self.account.remark(
                "Moving things other than platforms stand still, in the middle of their paths."
            )
            return outline.middle()
        return self._cover(outline)

    def _cover(self, outline: Outline) -> Cells | Patch:
        self.work += outline.work(self.low, self.high)
        if self.work > MAX_COVER_WORK:
            raise InputError(
                self.document.path, "its shapes are too many or too large", "Draw them on a tile layer."
            )
        return outline.cover(self.low, self.high)

    def _cells_under(self, outline: Outline) -> Cells:
        covered = self._cover(outline)
        return covered.cells() if isinstance(covered, Patch) else covered

    def _moving_platform(self, shape: Shape) -> Cells:
        """A tile is the platform, and `boundary_` properties its range. Any other shape is its path."""
        self.account.remark("Moving platforms are one-way, and travel at the game's own speed.")
        cells = self._cells_under(shape.outline)
        (left, top), (right, bottom) = cells.min(axis=0), cells.max(axis=0)
        if shape.tile:
            platform = cells[cells[:, 1] == top]
            left, top, right, bottom = self._boundaries(shape, left, top, right)
            upright = top != bottom
        else:
            upright = bottom - top > right - left
            platform = np.array([(left + x, top) for x in range(_PLATFORM_WIDTH)])
        x, y = platform[0]
        ends = [(x, top), (x, bottom)] if upright else [(left, y), (right, y)]
        self.tracks.append(
            ("|" if upright else "~", self._cells_under(Outline(np.array(ends) + 0.5, closed=False)))
        )
        return np.asarray(platform)

    def _boundaries(self, shape: Shape, left: int, row: int, right: int) -> tuple[int, int, int, int]:
        """The Arcade library's properties, in pixels from the bottom left, as the range's end cells."""
        (tile_width, tile_height), height = self.document.tile_size, self.document.size[1]
        pixels = {}
        for side in ("left", "top", "right", "bottom"):
            with suppress(KeyError, ValueError, OverflowError):
                pixels[side] = min(max(int(float(shape.properties[f"boundary_{side}"])), 0), 2**31)
        if "top" in pixels and "bottom" in pixels:
            top, bottom = (height - round(pixels[side] / tile_height) for side in ("top", "bottom"))
            return left, min(top, row), right, max(bottom - 1, row)
        if "left" in pixels and "right" in pixels:
            first, last = (round(pixels[side] / tile_width) for side in ("left", "right"))
            return min(first, left), row, max(last - 1, right), row
        return left, row, right, row

    def grid(self) -> Grid:
        grid = np.full((self.high - self.low)[::-1], EMPTY, np.uint8)
        for track, cells in self.tracks:
            grid[self._inside(cells)] = ord(track)
        whole = Patch(int(self.low[0]), int(self.low[1]), grid)
        chars = {role: ord(char) for role, char in TILES[self.game].items()}
        covered = {role: self._inside(self._shape_cells(role)) for role in chars}
        for role, char in chars.items():
            grid[covered[role]] = char
            for mask in self.masks[role]:
                np.copyto(whole.within(mask), char, where=mask.within(whole))
        for role, char in chars.items():
            lost = sum(map(len, self.cells[role])) - np.count_nonzero(grid[covered[role]] == char)
            for mask in self.masks[role]:
                shown = (whole.within(mask) == char) & mask.within(whole)
                lost += np.count_nonzero(mask.values) - np.count_nonzero(shown)
            if lost and role != "floor":
                hidden = counted(int(lost), f"{role} cell")
                self.account.remark(f"{hidden}: under something else, or off the map.")
        return grid

    def _shape_cells(self, role: str) -> Cells:
        return np.concatenate([np.empty((0, 2), np.int64), *self.cells[role]])

    def _inside(self, cells: Cells) -> tuple[Cells, Cells]:
        """An index into the grid, for the cells that are on it."""
        x, y = (cells[((cells >= self.low) & (cells < self.high)).all(axis=1)] - self.low).T
        return y, x

    def mark(self, role: str, given: Point | None) -> Point | None:
        if given:
            self.account.remark(f"The {role} is from --{role}.")
            return Point(given.x - int(self.low[0]), given.y - int(self.low[1]), given.z)
        # More cells than a mark can cover are bound to be too far apart.
        tiles = [mask.cells(_LARGEST_MARK**2 + 1) for mask in self.masks[role]]
        cells = np.concatenate([*tiles, self._shape_cells(role)])
        if not len(cells):
            return None
        if np.ptp(cells, axis=0).max() >= _LARGEST_MARK:
            first = [f"({x},{y})" for x, y in np.unique(cells[:_LISTED_MARKS], axis=0)]
            places = ", ".join([*first, *["..."] * (len(cells) > _LISTED_MARKS)])
            raise InputError(
                self.document.path, f"has more than one {role}: {places}", f"Choose one with --{role} X,Y."
            )
        x, y = (cells[cells[:, 1].argmax()] - self.low).tolist()
        return Point(x, y)


def _is_free(grid: Grid, cell: Point | None) -> bool:
    height, width = grid.shape
    return bool(cell and 0 <= cell.x < width and 0 <= cell.y < height and grid[cell.y, cell.x] != ord("#"))


def _advice(grid: Grid, game: str, low: Cells) -> str:
    if game == PATHFINDER:
        cells = suggest_marks(grid != ord("#"), tuple(low))
    else:
        standable = (grid[:-1] == EMPTY) & ((grid[1:] == ord("#")) | (grid[1:] == ord("-")))
        cells = suggest_marks(standable, tuple(low), connected=False)
    return f"In Tiled, objects named `start` and `goal` are the marks. {cells}".strip()


def paint_level(document: Document, source: Source) -> Level:
    source = source.for_map(document.name or source.path.stem, document.properties.get("game", "").lower())
    game = game_of(document, source.game)
    painter = _Painter(document, game, source)
    typed = {name.casefold() for name in source.roles}
    if (unused := [name for name in painter.roles.unused() if name in typed]) and not source.in_folder:
        raise InputError(
            source.path,
            f"nothing in it is called `{unused[0]}`",
            suggest(unused[0], sorted(painter.roles.seen)),
        )
    grid = painter.grid()
    start, goal = painter.mark(START, source.start), painter.mark(GOAL, source.goal)
    advice = "" if _is_free(grid, start) and _is_free(grid, goal) else _advice(grid, game, painter.low)
    origin = Origin(imported=True, notes=painter.account.notes(), interpreted=True, mark_advice=advice)
    origin = replace(origin, unused_roles=tuple(painter.roles.unused()))
    settings = {"hunger": "no"} if game == PATHFINDER else {}
    return Level(game, document.name or source.path.stem, (grid,), start, goal, settings, origin)
