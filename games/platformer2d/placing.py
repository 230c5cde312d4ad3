"""Finds a level's enemies and platforms, works out their paths, and lists them by zone."""

from math import isqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpagents.errors import InputError
from gpagents.games.platformer2d.terrain import (
    Steps,
    Tiles,
    has,
    over,
    steps_down,
    steps_left,
    steps_right,
    steps_up,
)
from gpagents.games.platformer2d.world import (
    FAR,
    FLOOR,
    HAZARD,
    SOLID,
    ZONE_HEIGHT_SHIFT,
    ZONE_WIDTH_SHIFT,
    Kind,
    Mover,
    Rules,
)
from gpagents.games.records import dtype_of
from gpagents.games.settings import Settings
from gpagents.games.shared.platforming import SHIFT, TILE, speed, units
from gpagents.games.shared.zones import list_by_zone, listings
from gpagents.levels.model import Grid, Level, Mask, Point

Movers = NDArray[Any]
"""An array of `Mover`, read by column."""
Cells = NDArray[np.intp]

MAX_MOVER_TILES = 100_000
_MOST_LISTINGS = 5_000_000
"""Of a mover in a zone. Within `MAX_MOVER_TILES`, only very long drops and tracks come near this."""
_MOVES = np.isin(np.arange(256), list(b"eywYTC=%x"))


def _put(rules: Rules, kind: Kind, rows: NDArray[np.intp], columns: NDArray[np.intp]) -> Movers:
    movers = np.zeros(len(rows), dtype_of(Mover))
    movers["kind"], movers["half_width"] = kind, rules.enemy_size // 2
    movers["x"] = movers["low"] = (columns - 1) * TILE + TILE // 2
    movers["y"] = movers["floor"] = (rows - rules.sky + 1) * TILE
    return movers


def _walkers(chars: Grid, tiles: Tiles, rules: Rules, settings: Settings) -> Movers:
    rows, columns = np.nonzero(np.isin(chars, list(b"eywY")))
    walkers = _put(rules, Kind.WALKER, rows, columns)
    walkers["spiky"] = np.isin(chars[rows, columns], list(b"yY"))
    walkers["winged"] = winged = np.isin(chars[rows, columns], list(b"wY"))
    footing = over(has(tiles, FLOOR))
    drop = steps_down(footing)[rows, columns]
    over_pit = drop > len(tiles)
    # Over a pit, wings keep an enemy where it is, and one without them falls out of the level.
    drop = np.where(over_pit, (len(tiles) - 1 - rows) * ~winged, drop)
    rows = rows + drop
    walkers["floor"] += drop * TILE
    walkers["drop_frames"] = [isqrt(2 * TILE * rows // rules.gravity) for rows in drop.tolist()]
    barred = ~footing | has(tiles, SOLID | HAZARD)
    left, right = (
        np.clip(steps(barred)[rows, columns] - 1, 0, settings["patrol_range"])
        for steps in (steps_left, steps_right)
    )
    walkers["low"] -= left * TILE
    walkers["length"] = (left + right) * TILE
    walkers["phase"] = 2 * walkers["length"] - left * TILE
    headroom = steps_up(has(tiles, SOLID)) - 1
    for i in np.flatnonzero(winged):
        room = int(headroom[rows[i], columns[i] - left[i] : columns[i] + right[i] + 1].min())
        walkers["hop"][i] = min(units(settings["enemy_hop"]), room * TILE)
    return walkers


def _plants(chars: Grid, tiles: Tiles, rules: Rules) -> Movers:
    solid = has(tiles, SOLID)
    rows, columns = np.nonzero(over(chars == ord("T")) & ~solid)
    plants = _put(rules, Kind.PLANT, rows, columns)
    wide = solid[rows + 1, columns + 1] & (columns + 2 < chars.shape[1])
    plants["x"] = plants["low"] = plants["x"] + wide * (TILE // 2)
    plants["spiky"], plants["patience"] = True, rules.plant_frames
    # Neighbouring plants are out of step with each other.
    plants["phase"] = columns * 37 % rules.plant_frames
    return plants


def _cannons(chars: Grid, tiles: Tiles, rules: Rules, settings: Settings) -> Movers:
    rows, columns = np.nonzero(chars == ord("C"))
    cannons = _put(rules, Kind.CANNON, rows, columns)
    if len(cannons):
        solid = has(tiles, SOLID)
        left = np.minimum(steps_left(solid)[rows, columns - 1], settings["shot_range"])
        right = np.minimum(steps_right(solid)[rows, columns + 1], settings["shot_range"])
        cannons["low"] -= left * TILE
        cannons["length"] = (left + right) * TILE
        cannons["y"] -= (TILE - rules.enemy_size) // 2
    return cannons


def _longest_beside(steps: Steps, first: Cells, size: Cells) -> Steps:
    """For each run of `size` cells from the flat index `first`, the most of its `steps`."""
    return np.maximum.reduceat(steps.ravel(), np.column_stack([first, first + size]).ravel())[::2]


def _on_tracks(
    kind: Kind, chars: Grid, rules: Rules, pace: int, corners: Mask, wide: Cells, tall: Cells
) -> Movers:
    """Rectangles with these top left corners. Each takes the longest `~` at its sides, or else `|`."""
    (rows, columns), (height, width) = np.nonzero(corners), chars.shape
    movers = _put(rules, kind, rows - 1, columns)
    if len(movers):
        off_track, off_lift = chars != ord("~"), chars != ord("|")
        left = _longest_beside(steps_left(off_track).T, (columns - 1) * height + rows, tall)
        right = _longest_beside(steps_right(off_track).T, (columns + wide) * height + rows, tall)
        up = _longest_beside(steps_up(off_lift), (rows - 1) * width + columns, wide)
        down = _longest_beside(steps_down(off_lift), (rows + tall) * width + columns, wide)
        movers["upright"] = upright = left + right == 0
        before, after = np.where(upright, up, left), np.where(upright, down, right)
        movers["x"] += (wide - 1) * TILE // 2
        movers["half_width"], movers["speed"] = wide * TILE // 2, pace
        movers["low"] = np.where(upright, movers["y"], movers["x"]) - before * TILE
        movers["length"], movers["phase"] = (before + after) * TILE, before * TILE
        movers["patience"] = 2 * movers["length"].astype(np.int64) // pace
    return movers


def _platforms(chars: Grid, rules: Rules) -> Movers:
    deck = chars == ord("=")
    corners = deck & ~np.roll(deck, 1, axis=1)
    wide = np.flatnonzero(deck & ~np.roll(deck, -1, axis=1)) - np.flatnonzero(corners) + 1
    return _on_tracks(Kind.PLATFORM, chars, rules, rules.platform_speed, corners, wide, np.ones_like(wide))


def _blocks(level: Level, chars: Grid, rules: Rules) -> Movers:
    block = chars == ord("%")
    if not block.any():
        return np.zeros(0, dtype_of(Mover))
    left, above = np.roll(block, 1, axis=1), np.roll(block, 1, axis=0)
    in_square = np.sum([block, left, above, np.roll(left, 1, axis=0)], axis=0, dtype=np.int8)
    for row, column in np.argwhere(in_square == 3)[:1].tolist():
        place = level.cell_place(Point(column - 1, row - int(rules.sky)))
        raise InputError(place, "this patch of `%` isn't a rectangle", "Fill it in, or part it in two.")
    corners = block & ~left & ~above
    wide, tall = (steps(~block)[corners].astype(np.intp) for steps in (steps_right, steps_down))
    blocks = _on_tracks(Kind.BLOCK, chars, rules, rules.platform_speed, corners, wide, tall)
    blocks["height"] = tall * TILE
    return blocks


def _saws(chars: Grid, rules: Rules, settings: Settings) -> Movers:
    cells = chars == ord("x")
    one = np.ones(np.count_nonzero(cells), np.intp)
    saws = _on_tracks(Kind.SAW, chars, rules, speed(settings["saw_speed"]), cells, one, one)
    saws["spiky"], saws["half_width"] = True, rules.enemy_size // 2
    # Like any enemy, a saw is placed by its underside.
    down = (TILE + rules.enemy_size) // 2
    saws["y"] = saws["floor"] = saws["y"] + down
    saws["low"] += down * saws["upright"]
    return saws


def movers_of(level: Level, chars: Grid, tiles: Tiles, rules: Rules, settings: Settings) -> Movers:
    """Platforms come first, so that the player has landed before enemies are met."""
    if (count := np.count_nonzero(_MOVES[chars])) > MAX_MOVER_TILES:
        raise InputError(
            level.label, f"has {count:,} tiles of enemies and platforms", f"Keep to {MAX_MOVER_TILES:,}."
        )
    parts = [
        _platforms(chars, rules),
        _blocks(level, chars, rules),
        _saws(chars, rules, settings),
        _walkers(chars, tiles, rules, settings),
        _plants(chars, tiles, rules),
        _cannons(chars, tiles, rules, settings),
    ]
    return np.concatenate(parts).view(dtype_of(Mover))


def territories(movers: Movers) -> tuple[NDArray[np.int64], ...]:
    """The left, right, top and bottom of where each mover's underside goes, hops apart."""
    x, y, low, length = (movers[name].astype(np.int64) for name in ("x", "y", "low", "length"))
    upright = movers["upright"]
    return (
        np.where(upright, x, low) - movers["half_width"],
        np.where(upright, x, low + length) + movers["half_width"] - 1,
        np.where(upright, low, y),
        np.where(upright, low + length, movers["floor"]) + movers["height"],
    )


def zones_of(label: str, movers: Movers, rules: Rules, rows: int) -> NDArray[np.int32]:
    """See `World.zones`. A mover matters wherever the player could wake it or sense it."""
    left, right, top, bottom = territories(movers)
    x, y = movers["x"].astype(np.int64), movers["y"].astype(np.int64)
    wake, sight = np.isin(movers["kind"], (Kind.WALKER, Kind.CANNON)) * rules.wake_distance, FAR + TILE
    sight += 2 * TILE * (max(rules.half_width, rules.half_height) > TILE // 2)
    tall = movers["hop"] + rules.plant_height + TILE
    sideways = np.minimum(left - sight, x - wake), np.maximum(right + sight, x + wake)
    upwards = np.minimum(top - tall - sight, y - wake), np.maximum(bottom + sight, y + wake)
    left, right = (np.clip(edge >> SHIFT, 0, rules.width - 1) >> ZONE_WIDTH_SHIFT for edge in sideways)
    top, bottom = (np.clip((edge >> SHIFT) + rules.sky, 0, rows - 1) >> ZONE_HEIGHT_SHIFT for edge in upwards)
    if listings((left, right), (top, bottom)).sum() > _MOST_LISTINGS:
        cause = "its enemies and platforms cover too much ground together"
        raise InputError(label, cause, "Use fewer, stand enemies on floors, or shorten the tracks.")
    return list_by_zone((left, right), (top, bottom), rules.zones_across, (rows >> ZONE_HEIGHT_SHIFT) + 1)
