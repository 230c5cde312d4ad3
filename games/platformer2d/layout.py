"""A level as the search for distances sees it: where the player's body fits, and how it gets about.

The body is taken as the smallest box of whole cells that it always covers, and a place is the cell of that
box's top left corner. There is a layer of places for each set of keys held.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from gpagents.games.platformer2d.arcs import (
    BY_WALL,
    FOOTING,
    FREE,
    FROM_ABOVE,
    FROM_BELOW,
    FROM_LEFT,
    FROM_RIGHT,
    ON_SPRING,
)
from gpagents.games.platformer2d.cells import cell_at
from gpagents.games.platformer2d.distances import Graph
from gpagents.games.platformer2d.placing import Movers, territories
from gpagents.games.platformer2d.terrain import PIT_ROWS, Tiles, has
from gpagents.games.platformer2d.world import (
    BREAKABLE,
    CRUMBLING,
    DOOR,
    FLOOR,
    HAZARD,
    KEY,
    KEY_COLOURS,
    LADDER,
    SOLID,
    SPRING,
    TELEPORT,
    Kind,
    Rules,
)
from gpagents.games.shared.platforming import SHIFT, TILE
from gpagents.levels.model import Grid, Mask

Places = NDArray[np.intp]

KEYS = {1 << bit: colour for bit, colour in enumerate(KEY_COLOURS)}
ALL_KEYS = sum(KEYS)
_ANY_WAY = FREE | FROM_BELOW | FROM_LEFT | FROM_RIGHT | FROM_ABOVE
_FRAGILE = BREAKABLE | CRUMBLING


def any_at(mask: Mask, rows: Sequence[int], columns: Sequence[int]) -> Mask:
    """The cells that have a true one at any of these offsets."""
    for axis, offsets in enumerate((rows, columns)):
        if tuple(offsets) != (0,):
            source, mask = mask.swapaxes(0, axis), np.zeros_like(mask)
            for offset in offsets:
                shifted = source[max(offset, 0) : len(source) + min(offset, 0)]
                mask.swapaxes(0, axis)[max(-offset, 0) :][: len(shifted)] |= shifted
    return mask


class Layout:
    def __init__(self, tiles: Tiles, labels: NDArray[np.int8], rules: Rules, tiny: bool = False) -> None:
        """`tiny` puts a body of one cell in place of the player's."""
        self.tiles, self.rules, self.size, self._labels = tiles, rules, tiles.size, labels
        self.present = int(np.bitwise_or.reduce(tiles, axis=None))
        halves = (rules.half_height, rules.half_width)
        self.rows, self.columns = (range(1 if tiny else -(-2 * int(half) // TILE)) for half in halves)
        self.start = self._place_of(rules.start_x, rules.start_y)

    def _place_of(self, x: int, y: int) -> int:
        """Of a standing body whose middle is there."""
        rules = self.rules
        return int(cell_at(rules, x - rules.half_width, y + rules.foot - self.rows[-1] * TILE))

    def coloured(self, kind: int, keys: int) -> Mask:
        """The keys or the doors of some colours."""
        if not self.present & kind:
            return np.zeros(self.tiles.shape, np.bool_)
        of_colour: Mask = self._labels.reshape(self.tiles.shape) & keys != 0
        return has(self.tiles, kind) & of_colour

    def useful_keys(self) -> int:
        """Those that the level has, and has a door for."""
        colours = KEYS if self.present & DOOR else ()
        return sum(key for key in colours if all(self.coloured(kind, key).any() for kind in (KEY, DOOR)))

    def _covering(self, mask: Mask) -> Mask:
        return any_at(mask, self.rows, self.columns)

    def touching(self, mask: Mask) -> Places:
        """The places in which the body covers any of these cells."""
        return np.flatnonzero(self._covering(mask))

    def around(self, cells: Places) -> Places:
        """For each of these cells, a row of the places in which the body covers it."""
        offsets = [row * int(self.rules.width) + column for row in self.rows for column in self.columns]
        return np.maximum(np.subtract.outer(cells, offsets), 0)

    def _fitting(self, barred: Mask) -> Mask:
        fits = ~self._covering(barred)
        fits[0] = fits[-PIT_ROWS:] = False
        return fits

    def _unlocked(self, keys: int) -> Tiles:
        return self.tiles * ~self.coloured(DOOR, keys) if keys else self.tiles

    def flying(self, keys: int) -> Grid:
        """For something that only lasting walls stop. No player can get anywhere that it can't."""
        walls = self._unlocked(keys) & (SOLID | _FRAGILE) == SOLID
        return self._fitting(walls) * np.uint8(_ANY_WAY | FOOTING)

    def walking(self, keys: int, movers: Movers) -> Grid:
        tiles, rules, rows, columns = self._unlocked(keys), self.rules, self.rows, self.columns
        places = np.full(tiles.shape, _ANY_WAY, np.uint8)
        pushed = BREAKABLE if rules.breaks_by_touch else 0
        holding = SOLID if rules.drop_through else FLOOR
        firm_floor = tiles & (holding | LADDER | CRUMBLING | pushed) == holding
        places[any_at(firm_floor, rows[-1:], columns)] ^= FROM_ABOVE
        if self.present & _FRAGILE:
            firm_side = has(tiles, _FRAGILE & ~pushed)
            places[any_at(has(tiles, CRUMBLING), rows[:1], columns)] ^= FROM_BELOW
            places[any_at(firm_side, rows, columns[-1:])] ^= FROM_LEFT
            places[any_at(firm_side, rows, columns[:1])] ^= FROM_RIGHT
        floor = has(tiles, FLOOR) | self._decks(movers)
        places[any_at(floor, [len(rows)], columns) | self._covering(has(tiles, LADDER))] |= FOOTING
        if rules.wall_jump:
            grips = has(tiles, SOLID)
            grips[:, 0] = grips[:, -1] = False
            places[any_at(grips, rows, (-1, len(columns)))] |= BY_WALL
        if self.present & SPRING:
            places[self._covering(has(tiles, SPRING))] |= ON_SPRING
        return places * self._fitting((tiles & (SOLID | _FRAGILE) == SOLID) | has(tiles, HAZARD))

    def _decks(self, movers: Movers) -> Mask:
        """The cells that the top of a moving platform or block passes through."""
        decks, sky = np.zeros(self.tiles.shape, np.bool_), self.rules.sky
        carriers = movers[(movers["kind"] == Kind.PLATFORM) | (movers["kind"] == Kind.BLOCK)]
        *edges, bottoms = territories(carriers)
        edges.append(bottoms - carriers["height"])
        for left, right, top, bottom in zip(*(edge >> SHIFT for edge in edges), strict=True):
            decks[top + sky : bottom + sky + 1, left + 1 : right + 2] = True
        return decks

    def _teleports(self) -> list[tuple[Places, int]]:
        """The places that set a teleport off, and where it leads."""
        if not self.present & TELEPORT:
            return []
        arrivals = np.where(has(self.tiles, TELEPORT), self._labels.reshape(self.tiles.shape), -1)
        xs, ys = self.rules.arrival_x, self.rules.arrival_y
        return [
            (self.touching(arrivals == index), self._place_of(xs[index], ys[index]))
            for index in range(arrivals.max() + 1)
        ]

    def graph(self, layers: dict[int, Grid], reverse: bool = False) -> Graph:
        """Joins the places for some sets of keys, by keys and teleports. `reverse` turns those round."""
        offsets = {keys: index * self.size for index, keys in enumerate(layers)}
        places = np.concatenate([layer.ravel() for layer in layers.values()])
        pairs: list[tuple[Places, Places]] = []
        for ways_in, arrival in self._teleports():
            pairs += [(at + ways_in, np.full_like(ways_in, at + arrival)) for at in offsets.values()]
        for key in KEYS if len(layers) > 1 else ():
            at_key = self.touching(self.coloured(KEY, key))
            lacking = [keys for keys in layers if not keys & key and keys | key in layers]
            pairs += [(offsets[keys] + at_key, offsets[keys | key] + at_key) for keys in lacking]
        first_link, links = np.zeros(len(places) + 1, np.int32), np.zeros(0, np.int32)
        if pairs:
            ends = np.hstack(pairs)
            froms, tos = ends[:, places[ends[0]] != 0][:: -1 if reverse else 1]
            first_link[1:] = np.bincount(tos, minlength=len(places)).cumsum()
            links = froms[np.argsort(tos, kind="stable")].astype(np.int32)
        return Graph(places, int(self.rules.width), first_link, links)
