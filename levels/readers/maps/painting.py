"""From a map's tiles and shapes to a grid, with an account of what became of each."""

from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpagents.levels.model import EMPTY, Grid, Point
from gpagents.levels.readers import Source
from gpagents.levels.readers.maps import doubts
from gpagents.levels.readers.maps.account import Account, counted
from gpagents.levels.readers.maps.area import OFF_THE_GRID, Area
from gpagents.levels.readers.maps.canvas import Canvas
from gpagents.levels.readers.maps.customs import (
    BLOCK,
    GOAL,
    IGNORE,
    KEY,
    MOVING,
    SAW,
    SOLID,
    START,
    mentions,
    resembles_mark,
)
from gpagents.levels.readers.maps.document import Document, Layer, Shape, TileName, Tiles
from gpagents.levels.readers.maps.linking import Links
from gpagents.levels.readers.maps.movers import Paths, is_own_path, movers_for
from gpagents.levels.readers.maps.palette import Palette
from gpagents.levels.readers.maps.patch import Cells, Patch
from gpagents.levels.readers.maps.roles import Meaning, Roles
from gpagents.levels.readers.maps.shapes import Outline
from gpagents.levels.readers.maps.tracks import Mover, lay_tracks

_FIGURES = (START, GOAL, "enemy")
_SMALL_THINGS = ("coin", "food", KEY)
_LARGEST_MARK = 4
"""Cells across. A door drawn with a few tiles is one goal."""
_ON_THE_MOVE = {"hazard": SAW, SOLID: BLOCK}
_MOTION = "speed velocity vertical horizontal patrol amplitude"
"""Words of the properties that say that a hazard moves."""
_MOVER_REMARKS = {
    MOVING: "Moving platforms are one-way, and travel at platform_speed. The role block_platform is solid.",
    BLOCK: "Solid moving platforms travel at platform_speed.",
    SAW: "Moving hazards are saws, which travel at saw_speed.",
}


class Mark(NamedTuple):
    name: str
    cell: Point
    """As `--start` and `--goal` take it."""


class Painter:
    """Gathers cells by role, in the map's own coordinates."""

    def __init__(self, document: Document, palette: Palette, source: Source) -> None:
        self.document, self.palette, self.game = document, palette, palette.game
        self.roles = Roles(palette, document, {**source.project_roles, **source.roles}, source.role_places)
        self.cells: dict[str, list[Cells]] = defaultdict(list)
        self.masks: dict[str, list[Patch]] = defaultdict(list)
        """Tiles and filled shapes are gathered here, and the rest in `cells`."""
        self.movers: list[Mover] = []
        self.links = Links(document, palette, self.roles)
        self.account, self.doubts = Account(palette), doubts.Doubts()
        self.counts = Counter[Meaning]()
        self._marks: dict[str, list[Mark]] = {START: [], GOAL: []}
        self._paths = Paths(document)
        self.shapes = [(shape, self._meaning_of(shape)) for shape in document.shapes]
        edges = np.array(document.tilesets.edges(self.roles.range_ends), np.uint32)
        layers = [(tiles, *_stretches(tiles, edges)) for tiles in document.tile_layers]
        meanings = [meaning for shape, meaning in self.shapes if not shape.tile and not shape.names]
        meanings += [self._tile_meaning(tiles, edges[one]) for tiles, _, counts in layers for one in counts]
        self.roles.tiles_are_art = (
            self.roles.has_collision_layer
            or any(meaning.role == SOLID and meaning.kind == "property" for meaning in meanings)
            or any(
                meaning.role == SOLID and not shape.tile and not shape.names for shape, meaning in self.shapes
            )
        )
        for tiles, stretches, counts in layers:
            self._add_tiles(tiles, edges, stretches, counts)
        self._given_marks = {
            role: mark for role, mark in ((START, source.start), (GOAL, source.goal)) if mark
        }
        self.area = self._area()
        self.shapes = self.links.add_shapes(self.shapes, self.area)
        for shape, meaning in self.shapes:
            self._add_shape(shape, meaning)
        for name in document.pictures:
            self.account.count(IGNORE, name, "image")
        if self.area.low.any():
            self.account.remark("The level's cell 0,0 is the map's {},{}.".format(*self.area.low))

    def _record(
        self, meaning: Meaning, layer: Layer, unit: str, hidden: bool = False, count: int = 1
    ) -> None:
        self.counts[meaning] += count
        self.account.count(
            meaning.role, meaning.name, f"hidden {unit}" if hidden or layer.hidden else unit, count
        )

    def _tile_meaning(self, tiles: Tiles, gid: int) -> Meaning:
        return self.roles.of(None, self.document.tilesets.name(int(gid)), tiles.layer)

    def _add_tiles(
        self, tiles: Tiles, edges: NDArray[np.uint32], stretches: Cells, counts: Counter[int]
    ) -> None:
        """The numbers from one of `edges` to the next all mean the same, so each stretch is judged once."""
        groups: dict[tuple[Meaning, bool, TileName | None], list[int]] = defaultdict(list)
        x, y = map(round, tiles.layer.offset)
        is_shifted = np.abs(np.subtract(tiles.layer.offset, (x, y))).max() > OFF_THE_GRID
        for stretch in sorted(counts):
            meaning = self._tile_meaning(tiles, edges[stretch])
            self._record(meaning, tiles.layer, "tile", count=counts[stretch])
            tile = self.document.tilesets.name(int(edges[stretch]))
            # Only its names and properties tell one key from another.
            own = TileName("", 0, tile.names, tile.properties) if meaning.role in self.links.roles else None
            if meaning.role != IGNORE or not meaning.sure:
                groups[meaning, bool(tile.collision == "partial" or is_shifted), own].append(stretch)
        for (meaning, is_squared, own), listed in groups.items():
            chosen = np.zeros(len(edges), bool)
            chosen[listed] = True
            patch = Patch(tiles.gids.left + x, tiles.gids.top + y, chosen[stretches]).trimmed()
            self._doubt(meaning, patch, is_squared)
            if meaning.role in self._marks:
                # More cells than a mark can cover are bound to be too far apart.
                self._mark(meaning, patch.cells(_LARGEST_MARK**2 + 1))
            elif own is not None:
                self.links.add_tiles(meaning, own, tiles.layer, patch)
            elif meaning.role and meaning.role != IGNORE:
                self.masks[meaning.role].append(patch)

    def _doubt(self, meaning: Meaning, cells: Cells | Patch, is_squared: bool) -> None:
        if not (meaning.role and meaning.sure):
            self.doubts.add(doubts.GUESSED if meaning.role else doubts.LEFT_OUT, meaning.name, cells)
        elif is_squared and meaning.role in (SOLID, "hazard"):
            self.doubts.add(doubts.SQUARED, meaning.name, cells)

    def _mark(self, meaning: Meaning, cells: Cells) -> None:
        self._marks[meaning.role or START] += [Mark(meaning.name, Point(x, y)) for x, y in cells.tolist()]

    def _meaning_of(self, shape: Shape) -> Meaning:
        meaning = self.roles.of(shape, shape.tile, shape.layer)
        is_point = not (shape.names or shape.properties or np.ptp(shape.outline.points, axis=0).any())
        is_path = shape in self._paths.used and meaning.role not in (*self.links.roles, START, GOAL)
        if is_path or (is_point and meaning.role is None):
            return meaning._replace(role=IGNORE)
        return meaning

    def _add_shape(self, shape: Shape, meaning: Meaning) -> None:
        role, outline, is_given = meaning.role, shape.outline, self.roles.is_given(meaning)
        self._record(meaning, shape.layer, "object", shape.hidden)
        # A door in which the user puts the goal is that goal.
        if (role is None or not meaning.sure) and not self._holds_a_given_mark(shape):
            self._doubt(meaning, self._swept(shape), False)
        for end in self.links.ends_of_reference(shape, self._paths.used):
            self.doubts.add(
                doubts.REFERS, next(iter(shape.names), meaning.name), self.area.swept(end.outline)
            )
        if role is None or role == IGNORE or role in self.links.roles:
            return
        kind = self.palette.kinds.get(role, role)
        if kind in _FIGURES + _SMALL_THINGS:
            cells = outline.foot() if kind in _FIGURES and self.palette.from_side else outline.middle()
            if role in self._marks:
                self._mark(meaning, cells)
            else:
                self.cells[role].append(cells)
            return
        travel, moving = self._paths.travel(shape), _ON_THE_MOVE.get(role, role)
        is_called_moving = mentions((*shape.names, *shape.layer.names), "moving")
        has_path = travel is not None or (is_called_moving and moving == SAW and is_own_path(shape))
        can_move = moving in self.palette.codes and bool(self.palette.tiles_of("track"))
        if can_move and (role in (MOVING, BLOCK) or (moving in (SAW, BLOCK) and has_path)):
            self._add_mover(shape, meaning, moving)
            return
        if has_path or is_called_moving:
            self.cells[role].append(outline.middle())  # The shape may be its whole path.
        else:
            self._add_cover(outline, role, meaning)
        if has_path or is_called_moving or (kind == "hazard" and mentions(shape.properties, _MOTION)):
            self.account.remark(f"{meaning.name[:60]!r} stands still, though the map says that it moves.")
            if not is_given:
                self.doubts.add(doubts.STANDS_STILL, meaning.name, self._swept(shape))

    def _add_cover(self, outline: Outline, role: str, meaning: Meaning) -> None:
        covered = self.area.cover(outline)
        if isinstance(covered, Patch):
            self.masks[role].append(covered)
        else:
            self.cells[role].append(covered)
        is_off_the_grid = np.abs(outline.points - outline.points.round()).max() > OFF_THE_GRID
        self._doubt(meaning._replace(sure=True), covered, is_off_the_grid or not outline.is_box)
        if role in (SOLID, "hazard") and (above := self.area.above(outline)):
            self.doubts.add(doubts.ABOVE_THE_MAP, meaning.name, above)

    def _add_mover(self, shape: Shape, meaning: Meaning, role: str) -> None:
        self.account.remark(_MOVER_REMARKS[role])
        movers, is_faithful = movers_for(shape, meaning.name, role, self._paths.travel(shape), self.area)
        if not (is_faithful or self.roles.is_given(meaning)):
            self.doubts.add(doubts.STRAIGHTENED, meaning.name, self._swept(shape))
        self.movers += movers
        self.cells[role] += [mover.cells() for mover in movers]

    def _holds_a_given_mark(self, shape: Shape) -> bool:
        low, high = np.floor(shape.outline.low), np.ceil(shape.outline.high)
        holds = any(((low <= mark[:2]) & (mark[:2] < high)).all() for mark in self._given_marks.values())
        return holds and any(map(resembles_mark, shape.names))

    def _swept(self, shape: Shape) -> Patch:
        return self.area.swept(shape.outline, self._paths.travel(shape))

    def _area(self) -> Area:
        placed = [shape.outline for shape, meaning in self.shapes if meaning.role not in (None, IGNORE)]
        drawn = [tiles.gids.corners() for tiles in self.document.tile_layers]
        drawn += [mask.corners() for masks in self.masks.values() for mask in masks]
        drawn += [np.array([np.floor(each.low), np.ceil(each.high) - 1], int) for each in placed]
        drawn += [np.array([mark[:2]]) for mark in self._given_marks.values()]
        floors = [shape.outline for shape, meaning in self.shapes if meaning.role in (SOLID, "one_way")]
        return Area(self.document, drawn, floors if self.palette.from_side else ())

    def grid(self) -> Grid:
        grid = np.full((self.area.high - self.area.low)[::-1], EMPTY, np.uint8)
        whole = Patch(int(self.area.low[0]), int(self.area.low[1]), grid)
        chars = {
            role: code for role, code in self.palette.codes.items() if self.cells[role] or self.masks[role]
        }
        covered = {role: self.area.index(self._shape_cells(role)) for role in chars}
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
        canvas = Canvas(grid, self.area.low, self.palette, self.doubts, self.account)
        lay_tracks(canvas, self.movers)
        marks = (self.marks(role) for role in (START, GOAL))
        self.links.paint(canvas, *(found[0].cell if len(found) == 1 else None for found in marks))
        return grid

    def _shape_cells(self, role: str) -> Cells:
        return np.concatenate([np.empty((0, 2), np.int64), *self.cells[role]])

    def marks(self, role: str) -> list[Mark]:
        """The starts or the goals. Cells that lie close together are one, which stands at the lowest."""
        if role in self._given_marks:
            return [Mark(role, self._given_marks[role])]
        marks = list(dict.fromkeys(self._marks[role]))
        if marks and np.ptp([mark.cell for mark in marks], axis=0).max() < _LARGEST_MARK:
            return [max(marks, key=lambda mark: mark.cell.y)]
        return sorted(marks, key=lambda mark: mark.cell)

    def player(self) -> tuple[str, tuple[float, float]] | None:
        """The name and size of the object that is the player itself, and not only a place to start."""
        for shape, meaning in self.shapes:
            width, height = (shape.outline.high - shape.outline.low).tolist()
            if (
                meaning.role == START
                and mentions([meaning.name, *shape.names], "player hero")
                and width
                and height
            ):
                return meaning.name, (width, height)
        return None


def _stretches(tiles: Tiles, edges: NDArray[np.uint32]) -> tuple[Cells, Counter[int]]:
    """For each cell, between which of `edges` its number lies; and how often each occurs, but the empty."""
    gids, counts = tiles.gids, Counter[int]()
    stretches = np.empty(gids.values.shape, np.min_scalar_type(len(edges)))
    for band in gids.bands():
        found = np.searchsorted(edges, gids.values[band], "right") - 1
        stretches[band] = found
        kinds, sizes = np.unique(found.astype(np.int32), return_counts=True)
        counts.update(dict(zip(kinds.tolist(), sizes.tolist(), strict=True)))
    del counts[0]
    return stretches, counts
