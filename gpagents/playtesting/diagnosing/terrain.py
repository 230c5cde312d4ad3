"""A level as the roles in its game's legend describe it: what blocks the player, and where one can stand.

It only suggests where to look and what to try. Whether a repair works is left to the game's rules.
"""

from functools import cached_property
from itertools import product
from math import ceil
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array, csgraph

from gpagents.games.contract import Game
from gpagents.games.legend import BLOCKING_ROLE, Tile
from gpagents.games.state import World
from gpagents.levels.model import EMPTY, Level, Mask, Point

Cells = NDArray[np.intp]
"""Indices into a terrain's flat arrays."""

_MARGIN = 6
"""Cells round the level, so that the neighbours of a cell, and a body in it, need no checks of bounds."""
_FOOTHOLDS = ("ladder", "spring", "water", "track", "teleport")
_FLOORS = (BLOCKING_ROLE, "one_way", "breakable", "crumbling", "platform", "ladder", "track")


def tile_of(game: Game, role: str) -> str | None:
    """The legend's first tile with this role."""
    return next((tile.char for tile in game.legend if tile.role == role), None)


def key_of(game: Game, door: Tile) -> Tile | None:
    """Keys go by name where they can, as `gold_key` does with `gold_door`, and else by the legend's order."""
    keys = [tile for tile in game.legend if tile.role in ("key", "switch")]
    doors = [tile for tile in game.legend if tile.role == "door" and not tile.link]
    named = {each: key for each in doors for key in keys if key.name == each.name.replace("door", "key")}
    if named or not keys or door not in doors:
        return named.get(door)
    return keys[doors.index(door) % len(keys)]


class Terrain:
    """Its arrays are flat, so that a step in any direction adds a number to a cell."""

    def __init__(self, game: Game, level: Level, world: World, body_height: int = 1) -> None:
        assert level.start
        self.game, self.level = game, level
        grids = level.grids[:1] if game.grids_are == "overlays" else level.grids
        is_cubic = game.grids_are == "layers"
        size = np.array([len(grids), *(max(grid.shape[axis] for grid in grids) for axis in (0, 1))])
        self._margin = np.array([2, 2, 2] if is_cubic else [0, _MARGIN, _MARGIN])
        self.shape = tuple((size + 2 * self._margin).tolist())
        self.tiles = self._tiles(grids, size).ravel()
        """Characters, and 0 where the player can't go at all."""
        row, layer = self.shape[2], self.shape[1] * self.shape[2]
        self.steps = [way * step for step in (1, row, layer)[: 2 + is_cubic] for way in (1, -1)]
        self.up = {"": 0, "+y": -row, "-z": layer}[game.down]
        """The step against gravity, or 0 without any."""
        low, high = game.body(world) if game.body and game.down else ((0, 0, 0), (0, 0, 0))
        self._columns = range(min(max(1, ceil((high[0] - low[0] - 1) / game.scale)), _MARGIN - 2))
        self.body_height = min(body_height, int(self._margin.max()) - 1)
        self.body = np.array([x + y * self.up for x, y in product(self._columns, range(self.body_height))])
        """From the cell of the player's feet to each cell that its body covers."""
        self.solid, self.hazard = self.having(BLOCKING_ROLE), self.having("hazard")
        self.blocked = self.solid | self.hazard
        self.start = self._above_ground(level.start)

    def _tiles(self, grids: tuple[NDArray[np.uint8], ...], size: NDArray[np.int64]) -> NDArray[np.uint8]:
        tiles = np.zeros(self.shape, np.uint8)
        if self.game.down:
            around = [
                slice(margin - (f"-{axis}" in self.game.open_sides) * max(margin - 1, 0), margin + length)
                for axis, margin, length in zip("zyx", self._margin, size, strict=True)
            ]
            beyond = [f"+{axis}" in self.game.open_sides for axis in "zyx"]
            tiles[tuple(slice(s.start, s.stop + more) for s, more in zip(around, beyond, strict=True))] = (
                EMPTY
            )
        first, top, left = self._margin
        for z, grid in enumerate(grids, first):
            tiles[z, top : top + grid.shape[0], left : left + grid.shape[1]] = grid
        return tiles

    def _above_ground(self, mark: Point) -> int:
        """In cubes, a mark may be given on the ground under it."""
        cell = self.cell(mark)
        return cell + self.up * int(self.solid[cell])

    def cell(self, point: Point) -> int:
        return int(np.ravel_multi_index(tuple(self._margin + point[::-1]), self.shape))

    def point(self, cell: int) -> Point:
        return Point(*(np.unravel_index(cell, self.shape) - self._margin)[::-1].tolist())

    def height(self, cell: int) -> int:
        point = self.point(cell)
        return {"": 0, "+y": -point.y, "-z": point.z}[self.game.down]

    def tile(self, cell: int) -> Tile:
        return next(tile for tile in self.game.legend if ord(tile.char) == self.tiles[cell])

    def cells_at(self, results: NDArray[Any]) -> Cells:
        """The cell of the player's feet at the end of each episode."""
        positions = np.stack([results[axis] for axis in "xyz"], axis=-1).astype(float)
        points = self.game.cells_at(positions)[:, ::-1] + self._margin
        cells = np.asarray(np.ravel_multi_index(tuple(points.T), self.shape, mode="clip"))
        # The middle of a tall body is some rows above its feet.
        for _ in range(self.body_height // 2):
            cells = np.where(self.footing[cells], cells, (cells - self.up) % len(self.tiles))
        return cells

    def having(self, *roles: str) -> Mask:
        chars = [ord(tile.char) for tile in self.game.legend if tile.role in roles]
        return np.asarray(np.isin(np.arange(256), chars)[self.tiles])

    def covered(self, values: NDArray[Any]) -> NDArray[Any]:
        """For a body in each cell, the sum of the values that it covers."""
        return np.asarray(np.sum([np.roll(values, -offset) for offset in self.body], axis=0))

    @cached_property
    def has_room(self) -> Mask:
        """Where the body lies wholly within the space that the player can use."""
        return np.asarray(self.covered(self.tiles == 0) == 0)

    @cached_property
    def footing(self) -> Mask:
        """Where the body fits, and needn't fall."""
        fits: Mask = self.has_room & (self.covered(self.blocked) == 0)
        if not self.up:
            return fits
        held = np.roll(self.having(*_FLOORS), self.up) | self.having(*_FOOTHOLDS)
        return np.asarray(fits & np.any([np.roll(held, -column) for column in self._columns], axis=0))

    @cached_property
    def goals(self) -> Cells:
        """The cells that win, or the coins where taking them all does."""
        level, needs_goal = self.level, self.game.needs_goal
        if self.takes_every_coin or (needs_goal and not needs_goal(self.game.settings_of(level))):
            return np.flatnonzero(self.having("coin"))
        marked = np.array([self._above_ground(level.goal)] if level.goal else [], np.intp)
        return np.append(np.flatnonzero(self.having("exit")), marked)

    @property
    def takes_every_coin(self) -> bool:
        return not (self.level.goal or tile_of(self.game, "exit"))

    @cached_property
    def links(self) -> Cells:
        """Pairs of cells that a teleport or a door between maps joins, as two rows."""
        linked = (tile for tile in self.game.legend if tile.link or tile.role == "teleport")
        ends = [np.flatnonzero(self.tiles == ord(tile.char)) for tile in linked]
        pairs = [np.stack([cells[:-1], cells[1:]]) for cells in ends]
        return np.hstack([np.zeros((2, 0), np.intp), *pairs])

    def neighbours(self, among: Mask) -> Cells:
        """Each pair of these cells that share a side or are linked, once, as two rows."""
        cells = np.flatnonzero(among)
        pairs = np.hstack([self.links, *(np.stack([cells, cells + step]) for step in self.steps[::2])])
        return pairs[:, among[pairs].all(axis=0)]

    def regions(self, barred: Mask) -> NDArray[np.int32]:
        """A number for each cell, which those share that something small could fly between."""
        first, second = self.neighbours((self.tiles != 0) & ~barred)
        graph = coo_array((np.ones(len(first), bool), (first, second)), shape=(len(barred), len(barred)))
        return np.asarray(csgraph.connected_components(graph, directed=False)[1])

    @cached_property
    def locked(self) -> Mask:
        """The doors whose keys are missing, or lie behind walls or doors that stay locked."""
        doors = [tile for tile in self.game.legend if ord(tile.char) in self.tiles.tobytes()]
        keys = {ord(door.char): ord(key.char) for door in doors if (key := key_of(self.game, door))}
        while keys:
            regions = self.regions(self.solid | np.isin(self.tiles, list(keys)))
            found = set(np.unique(self.tiles[regions == regions[self.start]]).tolist())
            if found.isdisjoint(keys.values()):
                break
            keys = {door: key for door, key in keys.items() if key not in found}
        return np.isin(self.tiles, list(keys))
