"""The `detail` sensors: more of what a person sees on the screen. None of them looks ahead in time."""

import numpy as np

from gpagents.games.compiling import as_int, compiled
from gpagents.games.platformer2d import senses
from gpagents.games.platformer2d.looking import column_at, distance_to, sight_at
from gpagents.games.platformer2d.mechanics.senses import sense_mechanics
from gpagents.games.platformer2d.movers import enemy_at
from gpagents.games.platformer2d.senses import Sensor
from gpagents.games.platformer2d.world import FAR, SIGHT, World, cell_at
from gpagents.games.shared.platforming import FRAME_RATE, TILE

_HIGHEST_FLOOR = 4
_UNDERNEATH = 3 * TILE // 2
"""How far to either side an enemy still counts as underneath."""


@compiled
def _floor_dy(w: World, tiles: int) -> float:
    # The arrays end with one column of wall on either side of the level.
    x = min(max(w.s.x + tiles * TILE * w.s.facing, -TILE), (w.rules.width - 2) * TILE)
    cell, up = cell_at(w.rules, x, w.s.y + w.rules.foot), 0
    column = column_at(w, cell)
    if column.floor >= 0:
        return float(max(-column.floor, 1 - SIGHT) if column.safe else -SIGHT)
    while up < _HIGHEST_FLOOR and (cell < 0 or column_at(w, cell).floor < 0):
        cell, up = cell - w.rules.width, up + 1
    return float(up)


@compiled
def _brink_distance(w: World) -> float:
    s = w.s
    for cells in range(SIGHT):
        cell = s.cell + cells * s.facing
        column = column_at(w, cell)
        if column.floor < 0:
            break
        if column.safe:
            gap = sight_at(w, cell).gap
            return min(distance_to(w, cells + int(gap)), FAR) / TILE
    return float(SIGHT)


@compiled
def _sense_enemies(w: World, sensor: int) -> float:
    s = w.s
    nearest, spiky_below = FAR, False
    for slot in range(s.enemies_near):
        index = as_int(s.near[slot].mover)
        x, y, height, _ = enemy_at(w, index, s.frame)
        forwards, upwards = (x - s.x) * s.facing, s.y + w.rules.half_height - y
        if not height:
            continue
        if forwards >= 0 and -TILE < upwards < TILE + 2 * w.rules.foot:
            nearest = min(nearest, forwards)
        if upwards < 0 and abs(forwards) < _UNDERNEATH + w.rules.bulk and w.movers[np.uint64(index)].spiky:
            spiky_below = True
    return spiky_below if sensor == Sensor.SPIKY_BELOW else nearest / TILE


@compiled
def sense(w: World, sensor: int) -> float:
    """Any of the game's sensors. The details end with those of enemies, and the mechanics' follow them."""
    s = w.s
    if sensor < Sensor.VERTICAL_SPEED:
        return senses.sense(w, sensor)
    if sensor >= Sensor.SPRING_DX:
        return sense_mechanics(w, sensor)
    if sensor >= Sensor.LEVEL_ENEMY_DISTANCE:
        return _sense_enemies(w, sensor)
    if sensor == Sensor.VERTICAL_SPEED:
        return s.rise * FRAME_RATE / TILE
    if sensor == Sensor.OVER_GAP:
        return not column_at(w, s.cell).safe
    if sensor == Sensor.PAST_GAP:
        return s.crossing and column_at(w, s.cell).safe
    if sensor == Sensor.BRINK_DISTANCE:
        return _brink_distance(w)
    return _floor_dy(w, 2 if sensor == Sensor.FLOOR_DY_2 else 6)
