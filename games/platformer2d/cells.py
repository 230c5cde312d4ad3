"""Finding cells, and what they hold now: at a point, along a side of the body, or under all of it."""

from typing import NamedTuple

import numpy as np

from gpagents.games.compiling import as_int, compiled
from gpagents.games.platformer2d.world import BREAKABLE, BROKEN, CHANGING, DOOR, Rules, World, by_world
from gpagents.games.shared.platforming import SHIFT


@compiled
def cell_at(rules: Rules, x: int, y: int) -> int:
    return rules.origin + (y >> SHIFT) * rules.width + (x >> SHIFT)


@compiled
def tile_at(w: World, x: int, y: int) -> int:
    return int(w.tiles[np.uint64(cell_at(w.rules, x, y))])


@compiled
def crumbling_since(w: World, cell: int) -> int:
    """The frame in which a crumbling block began to give way; 0 if it is whole."""
    first = as_int(w.marks.values[np.uint64(w.rules.crumble_marks + cell)])
    regrow = w.rules.regrow_frames
    return 0 if regrow and w.s.frame >= first + w.rules.crumble_frames + regrow else first


def _fixed_tile(w: World, cell: int) -> int:
    return as_int(w.tiles[np.uint64(cell)])


def _changing_tile(w: World, cell: int) -> int:
    """A cell's bits. Those of an open door, or of a block that has broken or crumbled, are air's."""
    bits = as_int(w.tiles[np.uint64(cell)])
    if not bits & CHANGING:
        return bits
    if bits & DOOR:
        is_gone = w.s.keys & w.labels[np.uint64(cell)] != 0
    elif bits & BREAKABLE:
        is_gone = w.marks.values[np.uint64(cell)] & BROKEN != 0
    else:
        is_gone = 0 < crumbling_since(w, cell) <= w.s.frame - w.rules.crumble_frames
    return 0 if is_gone else bits


tile_now = by_world(_fixed_tile, _changing_tile)


def _bits_at_ends(w: World, first: int, last: int, stride: int) -> int:
    return tile_now(w, first) | tile_now(w, last)


def _bits_between(w: World, first: int, last: int, stride: int) -> int:
    bits = 0
    while first <= last:
        bits, first = bits | tile_now(w, first), first + stride
    return bits


_bits_along = by_world(_bits_at_ends, _bits_between)
"""The bits of the cells of a row or a column that the body spans: two at most, without mechanics."""


@compiled
def beside(w: World, x: int) -> int:
    """The bits of the cells that the player's height spans at `x`."""
    rules, top = w.rules, w.s.y - w.rules.half_height
    return _bits_along(w, cell_at(rules, x, top), cell_at(rules, x, top + rules.body_height - 1), rules.width)


@compiled
def across(w: World, y: int) -> int:
    """The bits of the cells that the player's width spans at `y`."""
    rules, x = w.rules, w.s.x
    return _bits_along(
        w, cell_at(rules, x - rules.half_width, y), cell_at(rules, x + rules.half_width - 1, y), 1
    )


class Box(NamedTuple):
    """A rectangle of cells."""

    first: int
    columns: int
    cells: int


@compiled
def body_box(rules: Rules, x: int, y: int) -> Box:
    """The cells that the body overlaps when its middle is here."""
    left, top = x - rules.half_width, y - rules.half_height
    columns = ((x + rules.half_width - 1) >> SHIFT) - (left >> SHIFT) + 1
    rows = ((y + rules.half_height - 1) >> SHIFT) - (top >> SHIFT) + 1
    return Box(cell_at(rules, left, top), columns, columns * rows)


@compiled
def cell_in(rules: Rules, box: Box, index: int) -> int:
    row, column = divmod(np.uint32(index), np.uint32(box.columns))
    return box.first + int(row) * rules.width + int(column)
