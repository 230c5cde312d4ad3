"""From a map's tiles and shapes to a grid, with an account of what became of each."""

from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpagents.errors import InputError
from gpagents.levels.model import EMPTY, Grid, Point, check_size
from gpagents.levels.readers import Source
from gpagents.levels.readers.maps import doubts
from gpagents.levels.readers.maps.account import Account, counted
from gpagents.levels.readers.maps.customs import (
    GOAL,
    IGNORE,
    MOVING,
    SEEN_FROM_THE_SIDE,
    SOLID,
    START,
    mentions,
    resembles_mark,
)
from gpagents.levels.readers.maps.document import Document, Layer, Shape, Tiles
from gpagents.levels.readers.maps.movers import Paths
from gpagents.levels.readers.maps.patch import Cells, Patch
from gpagents.levels.readers.maps.roles import TILES, Meaning, Roles
from gpagents.levels.readers.maps.shapes import Outline, box

MAX_COVER_WORK = 2**26
"""Cells times corners, over all of a map's shapes."""

_FIGURES = (START, GOAL, "enemy", "spiky")
_SMALL_THINGS = ("coin", "food")
_LARGEST_MARK = 4
"""Cells across. A door drawn with a few tiles is one goal."""
_PLATFORM_WIDTH = 2
_OFF_THE_GRID = 0.1
"""An edge that misses the grid by more than this many cells is approximated."""


class Mark(NamedTuple):
    name: str
    cell: Point
    """As `--start` and `--goal` take it."""


class Painter:
    """Gathers cells by role, in the map's own coordinates."""

    def __init__(self, document: Document, game: str, source: Source) -> None:
        self.document, self.game, self.from_side = document, game, game in SEEN_FROM_THE_SIDE
        self.roles = Roles(game, document, {**source.project_roles, **source.roles}, source.role_places)
        self.cells: dict[str, list[Cells]] = defaultdict(list)
        self.masks: dict[str, list[Patch]] = defaultdict(list)
        """Tiles and filled shapes are gathered here, and the rest in `cells`."""
        self.tracks: list[tuple[str, Cells]] = []
        self.account, self.doubts = Account([*reversed(TILES[game]), START, GOAL]), doubts.Doubts()
        self.counts = Counter[Meaning]()
        self._marks: dict[str, list[Mark]] = {START: [], GOAL: []}
        self._paths, self._work = Paths(document), 0.0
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
        placed = [shape.outline for shape, meaning in self.shapes if meaning.role not in (None, IGNORE)]
        self.low, self.high = self._bounds(placed, list(self._given_marks.values()))
        for shape, meaning in self.shapes:
            self._add_shape(shape, meaning)
        for name in document.pictures:
            self.account.count(IGNORE, name, "image")
        if self.low.any():
            self.account.remark("The level's cell 0,0 is the map's {},{}.".format(*self.low))

    def _record(
        self, meaning: Meaning, layer: Layer, unit: str, hidden: bool = False, count: int = 1
    ) -> None:
        self.counts[meaning] += count
        self.account.count(
            meaning.role, meaning.name, f"hidden {unit}" if hidden or layer.hidden else unit, count
        )

    def _is_given(self, meaning: Meaning) -> bool:
        return meaning.name.casefold() in self.roles.mapping

    def _tile_meaning(self, tiles: Tiles, gid: int) -> Meaning:
        return self.roles.of(None, self.document.tilesets.name(int(gid)), tiles.layer)

    def _add_tiles(
        self, tiles: Tiles, edges: NDArray[np.uint32], stretches: Cells, counts: Counter[int]
    ) -> None:
        """The numbers from one of `edges` to the next all mean the same, so each stretch is judged once."""
        groups: dict[tuple[Meaning, bool], list[int]] = defaultdict(list)
        x, y = map(round, tiles.layer.offset)
        is_shifted = np.abs(np.subtract(tiles.layer.offset, (x, y))).max() > _OFF_THE_GRID
        for stretch in sorted(counts):
            meaning = self._tile_meaning(tiles, edges[stretch])
            self._record(meaning, tiles.layer, "tile", count=counts[stretch])
            is_partial = self.document.tilesets.name(int(edges[stretch])).collision == "partial"
            if meaning.role != IGNORE or not meaning.sure:
                groups[meaning, bool(is_partial or is_shifted)].append(stretch)
        for (meaning, is_squared), listed in groups.items():
            chosen = np.zeros(len(edges), bool)
            chosen[listed] = True
            patch = Patch(tiles.gids.left + x, tiles.gids.top + y, chosen[stretches]).trimmed()
            self._doubt(meaning, patch, is_squared)
            if meaning.role in self._marks:
                # More cells than a mark can cover are bound to be too far apart.
                self._mark(meaning, patch.cells(_LARGEST_MARK**2 + 1))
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
        if shape in self._paths.used or (is_point and meaning.role is None):
            return meaning._replace(role=IGNORE)
        return meaning

    def _add_shape(self, shape: Shape, meaning: Meaning) -> None:
        role, outline = meaning.role, shape.outline
        self._record(meaning, shape.layer, "object", shape.hidden)
        # A door in which the user puts the goal is that goal.
        if (role is None or not meaning.sure) and not self._holds_a_given_mark(shape):
            self._doubt(meaning, self._swept(shape), False)
        if role is None or role == IGNORE:
            return
        if role in _FIGURES + _SMALL_THINGS:
            cells = outline.foot() if role in _FIGURES and self.from_side else outline.middle()
            if role not in self._marks:
                self.cells[role].append(cells)
                return
            self._mark(meaning, cells)
            locks = (key for key, value in shape.properties.items() if value.lower() not in ("", "false"))
            if role == GOAL and mentions(locks, "key lock locked") and not self._is_given(meaning):
                self.doubts.add(doubts.LOCKED, meaning.name, cells)
        elif role == MOVING:
            self._add_platform(shape, meaning)
        elif self._paths.travel(shape) is not None or mentions((*shape.names, *shape.layer.names), "moving"):
            self.account.remark(
                "Moving things other than platforms stand still, in the middle of their paths."
            )
            self.cells[role].append(outline.middle())
            if not self._is_given(meaning):
                self.doubts.add(doubts.STANDS_STILL, meaning.name, self._swept(shape))
        else:
            covered = self._cover(outline)
            (self.masks if isinstance(covered, Patch) else self.cells)[role].append(covered)  # type: ignore[arg-type]
            is_box = (
                outline.closed
                and len(outline.points) == 4
                and all(len(set(axis)) == 2 for axis in outline.points.T.tolist())
            )
            self._doubt(
                meaning._replace(sure=True),
                covered,
                not is_box or np.abs(outline.points - outline.points.round()).max() > _OFF_THE_GRID,
            )
            if outline.low[1] < self.low[1] - _OFF_THE_GRID and role in (SOLID, "hazard"):
                left, right = np.clip(
                    [np.floor(outline.low[0]), np.ceil(outline.high[0])], self.low[0], self.high[0]
                ).astype(int)
                above = Patch(int(left), int(self.low[1]) - 1, np.ones((1, max(1, right - left)), bool))
                self.doubts.add(doubts.ABOVE_THE_MAP, meaning.name, above)

    def _holds_a_given_mark(self, shape: Shape) -> bool:
        low, high = np.floor(shape.outline.low), np.ceil(shape.outline.high)
        holds = any(((low <= mark[:2]) & (mark[:2] < high)).all() for mark in self._given_marks.values())
        return holds and any(map(resembles_mark, shape.names))

    def _swept(self, shape: Shape) -> Patch:
        """Every cell that the shape's box touches, anywhere on its path."""
        travel, outline = self._paths.travel(shape), shape.outline
        low, high = np.array([outline.low, outline.high]) + (0 if travel is None else travel)
        first = np.clip(np.floor(low + 0.01), self.low - 1, self.high).astype(int)
        size = np.maximum(np.clip(np.ceil(high - 0.01), self.low, self.high).astype(int) - first, 1)
        self._spend(float(size.prod()))
        return Patch(int(first[0]), int(first[1]), np.ones(size[::-1], bool))

    def _bounds(self, outlines: list[Outline], marks: list[Point]) -> tuple[Cells, Cells]:
        """The first cell, and the one past the last. An infinite map ends where its content does."""
        drawn = [tiles.gids.corners() for tiles in self.document.tile_layers]
        drawn += [mask.corners() for masks in self.masks.values() for mask in masks]
        drawn += [np.array([np.floor(each.low), np.ceil(each.high) - 1], int) for each in outlines]
        drawn += [np.array([mark[:2]]) for mark in marks]
        if not self.document.infinite or not drawn:
            # A floor just below the map still bears the player. The sides are walls already.
            width, height = self.document.size
            floors = (shape.outline for shape, meaning in self.shapes if meaning.role in (SOLID, "one_way"))
            has_floor = any(
                height - 0.5 < each.low[1] < height + 1 and each.high[0] - each.low[0] >= 1 for each in floors
            )
            return np.zeros(2, int), np.array([width, height + (has_floor and self.from_side)])
        every = np.concatenate(drawn)
        low, high = np.minimum(0, every.min(axis=0)), every.max(axis=0) + 1
        check_size(str(self.document.path), *(high - low).tolist())
        return low, high

    def _spend(self, work: float) -> None:
        self._work += work
        if self._work > MAX_COVER_WORK:
            raise InputError(
                self.document.path, "its shapes are too many or too large", "Draw them on a tile layer."
            )

    def _cover(self, outline: Outline) -> Cells | Patch:
        self._spend(outline.work(self.low, self.high))
        return outline.cover(self.low, self.high)

    def _cells_under(self, outline: Outline) -> Cells:
        covered = self._cover(outline)
        return covered.cells() if isinstance(covered, Patch) else covered

    def _add_platform(self, shape: Shape, meaning: Meaning) -> None:
        """A plain shape that has no path is itself the path of a small platform."""
        self.account.remark("Moving platforms are one-way, and travel at the game's own speed.")
        cells, travel = self._cells_under(shape.outline), self._paths.travel(shape)
        (left, top), (right, bottom) = cells.min(axis=0), cells.max(axis=0)
        if travel is not None or shape.tile:
            width, shifts = (
                right + 1 - left,
                np.zeros((2, 2), int) if travel is None else travel.round().astype(int),
            )
        else:
            width, shifts = (
                _PLATFORM_WIDTH,
                np.array([(0, 0), (max(0, right + 1 - left - _PLATFORM_WIDTH), bottom - top)]),
            )
        across, down = np.ptp(shifts, axis=0)
        if (min(across, down) > 1 or (travel is None and shape.tile)) and not self._is_given(meaning):
            self.doubts.add(doubts.STRAIGHTENED, meaning.name, self._swept(shape))
        if down > across:
            self.tracks.append(("|", self._cells_under(box(left, top + shifts[0, 1], 1, down + 1))))
        else:
            self.tracks.append(("~", self._cells_under(box(left + shifts[0, 0], top, across + width, 1))))
        self.cells[MOVING].append(np.array([(left + x, top) for x in range(width)]))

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
