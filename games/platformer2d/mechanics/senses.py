"""The mechanics' sensors. Each states what is on the screen, or what the player has."""

import numpy as np

from gpagents.games.compiling import as_int, compiled, out_of_line
from gpagents.games.platformer2d.cells import across, beside
from gpagents.games.platformer2d.mechanics.dash import can_dash
from gpagents.games.platformer2d.mechanics.dropping import is_on_ledge
from gpagents.games.platformer2d.movers import platform_at, zone_of
from gpagents.games.platformer2d.senses import Sensor
from gpagents.games.platformer2d.world import (
    BREAKABLE,
    COIN,
    COIN_TAKEN,
    CRUMBLING,
    DOOR,
    FAR,
    KEY,
    SIGHT,
    SOLID,
    SPRING,
    TELEPORT,
    Kind,
    World,
    by_world,
)
from gpagents.games.shared.platforming import SHIFT, TILE

_FIRST_DX, _FIRST_DY, _FIRST_KEY = Sensor.SPRING_DX.value, Sensor.SPRING_DY.value, Sensor.HAS_GOLD_KEY.value
_THINGS = (SPRING, KEY, TELEPORT, COIN, Kind.BLOCK.value, Kind.SAW.value)
"""In the order of their sensors: the bits of four tiles, then two kinds of mover."""
_TILES = 4
_NOTHING_NEAR = 4 * FAR


@compiled
def _nearest_tile(w: World, bit: int) -> tuple[int, int, int]:
    """How far off it is, then how far right of the player its middle is, and how far up its underside."""
    s, rules = w.s, w.rules
    row, column = divmod(s.cell, rules.width)
    best = _NOTHING_NEAR, 0, 0
    for y in range(max(row - SIGHT, 0), min(row + SIGHT + 1, len(w.tiles) // rules.width)):
        for x in range(max(column - SIGHT + 1, 0), min(column + SIGHT, rules.width)):
            cell = np.uint64(y * rules.width + x)
            if w.tiles[cell] & bit and not w.marks.values[cell] & COIN_TAKEN:
                dx = (x << SHIFT) - TILE // 2 - s.x
                dy = s.y + rules.half_height - ((y + 1 - rules.sky) << SHIFT)
                if abs(dx) + abs(dy) < best[0] and (bit != TELEPORT or w.labels[cell] >= 0):
                    best = abs(dx) + abs(dy), dx, dy
    return best


@compiled
def _nearest_mover(w: World, kind: int) -> tuple[int, int, int]:
    """The same for the nearest point of a block's top, or of a saw's underside."""
    s, zone, best = w.s, zone_of(w), (_NOTHING_NEAR, 0, 0)
    for entry in range(w.zones[np.uint64(zone)], w.zones[np.uint64(zone + 1)]):
        index = as_int(w.zones[np.uint64(entry)])
        mover = w.movers[np.uint64(index)]
        if mover.kind == kind:
            x, y = platform_at(w, index, s.frame)
            dx = min(max(s.x, x - mover.half_width), x + mover.half_width) - s.x
            dy = s.y + w.rules.half_height - y
            if max(abs(dx), abs(dy)) < FAR and abs(dx) + abs(dy) < best[0]:
                best = abs(dx) + abs(dy), dx, dy
    return best


@compiled
def _sense_nearest(w: World, sensor: int) -> float:
    which = (sensor - _FIRST_DX) % len(_THINGS)
    thing = _THINGS[which]
    away, dx, dy = _nearest_tile(w, thing) if which < _TILES else _nearest_mover(w, thing)
    if away == _NOTHING_NEAR or (thing == COIN and not w.rules.coins_to_win):
        return _sense_nothing(w, sensor)
    return (dx * w.s.facing if sensor < _FIRST_DY else dy) / TILE


@compiled
def _ceiling_bits(w: World) -> int:
    """Of the first row overhead that has a solid cell, within three tiles."""
    for up in range(3):
        bits = across(w, w.s.y - w.rules.half_height - 1 - up * TILE)
        if bits & SOLID:
            return bits
    return 0


@compiled
def _sense_nothing(w: World, sensor: int) -> float:
    """What each reads on a level without its mechanic."""
    return float(SIGHT if sensor < _FIRST_DY else 0)


@out_of_line
def _sense(w: World, sensor: int) -> float:
    s, rules = w.s, w.rules
    if sensor < _FIRST_KEY:
        return _sense_nearest(w, sensor)
    if sensor <= Sensor.HAS_RED_KEY:
        return s.keys >> (sensor - _FIRST_KEY) & 1
    if sensor <= Sensor.BREAKABLE_AHEAD:
        ahead = beside(w, s.x + s.facing * (rules.half_width + TILE - 1) - (s.facing < 0))
        return ahead & (DOOR if sensor == Sensor.DOOR_AHEAD else BREAKABLE) != 0
    if sensor == Sensor.BREAKABLE_ABOVE:
        return _ceiling_bits(w) & BREAKABLE != 0
    if sensor == Sensor.ON_CRUMBLING:
        return s.on_ground and not s.riding and across(w, s.y + rules.half_height) & CRUMBLING != 0
    if sensor == Sensor.ON_LEDGE:
        return rules.drop_through and is_on_ledge(w)
    if sensor == Sensor.AT_TELEPORT:
        return s.in_teleport
    if sensor == Sensor.THROWN:
        return s.thrown and s.rise > 0
    if sensor == Sensor.AIR_JUMPS_LEFT:
        return rules.air_jumps - s.air_jumps_used
    if sensor == Sensor.ON_WALL:
        return s.wall_side != 0
    if sensor == Sensor.CAN_DASH:
        return can_dash(w)
    if sensor == Sensor.IN_DASH:
        return s.dash_left > 0
    return max(rules.coins_to_win - s.score, 0.0)


sense_mechanics = by_world(_sense_nothing, lambda w, sensor: _sense(w, sensor))
