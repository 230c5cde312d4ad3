"""Finds a level's enemies and platforms, works out their paths, and lists them by zone."""

from math import isqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpagents.errors import InputError
from gpagents.games.platformer2d.terrain import (
    Steps,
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
from gpagents.games.shared.platforming import SHIFT, TILE, units
from gpagents.games.shared.zones import list_by_zone, listings
from gpagents.levels.model import Grid

Movers = NDArray[Any]
"""An array of `Mover`, read by column."""

MAX_MOVER_TILES = 100_000
_MOST_LISTINGS = 5_000_000
"""Of a mover in a zone. Within `MAX_MOVER_TILES`, only very long drops and tracks come near this."""
_MOVES = np.isin(np.arange(256), list(b"eywYTC="))


def _put(rules: Rules, kind: Kind, rows: NDArray[np.intp], columns: NDArray[np.intp]) -> Movers:
    movers = np.zeros(len(rows), dtype_of(Mover))
    movers["kind"], movers["half_width"] = kind, rules.enemy_size // 2
    movers["x"] = movers["low"] = (columns - 1) * TILE + TILE // 2
    movers["y"] = movers["floor"] = (rows - rules.sky + 1) * TILE
    return movers


def _walkers(chars: Grid, tiles: Grid, rules: Rules, settings: Settings) -> Movers:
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


def _plants(chars: Grid, tiles: Grid, rules: Rules) -> Movers:
    solid = has(tiles, SOLID)
    rows, columns = np.nonzero(over(chars == ord("T")) & ~solid)
    plants = _put(rules, Kind.PLANT, rows, columns)
    wide = solid[rows + 1, columns + 1] & (columns + 2 < chars.shape[1])
    plants["x"] = plants["low"] = plants["x"] + wide * (TILE // 2)
    plants["spiky"], plants["patience"] = True, rules.plant_frames
    # Neighbouring plants are out of step with each other.
    plants["phase"] = columns * 37 % rules.plant_frames
    return plants


def _cannons(chars: Grid, tiles: Grid, rules: Rules, settings: Settings) -> Movers:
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


def _longest_beside(steps: Steps, first: NDArray[np.intp], size: NDArray[np.intp]) -> Steps:
    """For each run of `size` cells from the flat index `first`, the most of its `steps`."""
    return np.maximum.reduceat(steps.ravel(), np.column_stack([first, first + size]).ravel())[::2]


def _platforms(chars: Grid, rules: Rules) -> Movers:
    deck, width = chars == ord("="), chars.shape[1]
    first, after_last = np.flatnonzero(np.diff(deck.ravel(), prepend=False)).reshape(-1, 2).T
    platforms = _put(rules, Kind.PLATFORM, first // width - 1, first % width)
    if len(platforms):
        size, off_track, off_lift = after_last - first, chars != ord("~"), chars != ord("|")
        left, right = steps_left(off_track).ravel()[first - 1], steps_right(off_track).ravel()[after_last]
        upright = left + right == 0
        before = np.where(upright, _longest_beside(steps_up(off_lift), first - width, size), left)
        after = np.where(upright, _longest_beside(steps_down(off_lift), first + width, size), right)
        platforms["x"] += (size - 1) * TILE // 2
        platforms["half_width"], platforms["upright"] = size * TILE // 2, upright
        platforms["low"] = np.where(upright, platforms["y"], platforms["x"]) - before * TILE
        platforms["length"], platforms["phase"] = (before + after) * TILE, before * TILE
        platforms["patience"] = 2 * platforms["length"].astype(np.int64) // rules.platform_speed
    return platforms


def movers_of(label: str, chars: Grid, tiles: Grid, rules: Rules, settings: Settings) -> Movers:
    """Platforms come first, so that the player has landed before enemies are met."""
    if (count := np.count_nonzero(_MOVES[chars])) > MAX_MOVER_TILES:
        raise InputError(
            label, f"has {count:,} tiles of enemies and platforms", f"Keep to {MAX_MOVER_TILES:,}."
        )
    parts = [
        _platforms(chars, rules),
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
        np.where(upright, low + length, movers["floor"]),
    )


def zones_of(label: str, movers: Movers, rules: Rules, rows: int) -> NDArray[np.int32]:
    """See `World.zones`. A mover matters wherever the player could wake it or sense it."""
    left, right, top, bottom = territories(movers)
    x, y = movers["x"].astype(np.int64), movers["y"].astype(np.int64)
    wake, sight = np.isin(movers["kind"], (Kind.WALKER, Kind.CANNON)) * rules.wake_distance, FAR + TILE
    tall = movers["hop"] + rules.plant_height + TILE
    sideways = np.minimum(left - sight, x - wake), np.maximum(right + sight, x + wake)
    upwards = np.minimum(top - tall - sight, y - wake), np.maximum(bottom + sight, y + wake)
    left, right = (np.clip(edge >> SHIFT, 0, rules.width - 1) >> ZONE_WIDTH_SHIFT for edge in sideways)
    top, bottom = (np.clip((edge >> SHIFT) + rules.sky, 0, rows - 1) >> ZONE_HEIGHT_SHIFT for edge in upwards)
    if listings((left, right), (top, bottom)).sum() > _MOST_LISTINGS:
        cause = "its enemies and platforms cover too much ground together"
        raise InputError(label, cause, "Use fewer, stand enemies on floors, or shorten the tracks.")
    return list_by_zone((left, right), (top, bottom), rules.zones_across, (rows >> ZONE_HEIGHT_SHIFT) + 1)
