"""The `detail` sensors: more of what a person sees on the screen. None of them looks ahead in time."""

import numpy as np

from gpagents.games.compiling import as_int, compiled
from gpagents.games.platformer2d import senses
from gpagents.games.platformer2d.cells import cell_at
from gpagents.games.platformer2d.looking import column_at, distance_to, sight_of
from gpagents.games.platformer2d.mechanics.senses import sense_mechanics
from gpagents.games.platformer2d.movers import enemy_at
from gpagents.games.platformer2d.senses import Sensor
from gpagents.games.platformer2d.world import Kind, World
from gpagents.games.shared.platforming import FRAME_RATE, TILE, approach
from gpagents.games.state import NEVER

_HALF = TILE // 2
_HIGHEST_LEDGE = 4
_VIEWS = {
    Sensor.ENEMY_NEAR: (-3, 4, -1, 4),
    Sensor.ENEMY_HIGH: (1, 6, -1, 9),
    Sensor.ENEMY_LOW: (3, 6, -3, 0),
    Sensor.SPIKY_LOW: (2, 10, -NEVER, 3),
    Sensor.SPIKY_BELOW: (-6, 3, -NEVER, 0),
}
"""In half tiles, where each sensor's view begins and ends: forwards, then upwards."""
_BACKS, _FRONTS, _BOTTOMS, _TOPS = np.array([_VIEWS[sensor] for sensor in sorted(_VIEWS)]).T.copy()


@compiled
def _cell_ahead(w: World, length: int) -> int:
    # The arrays end with one column of wall on either side of the level.
    x = min(max(w.s.x + length * w.s.facing, -TILE), (w.rules.width - 2) * TILE)
    return cell_at(w.rules, x, w.s.y + w.rules.foot)


@compiled
def _is_gap(w: World, cell: int) -> bool:
    column = column_at(w, cell)
    return column.floor >= 0 and not column.safe


@compiled
def _floor_ends(w: World) -> bool:
    s = w.s
    below = column_at(w, s.cell)
    for cells in range(1, 3):
        if not below.safe or distance_to(w, cells) >= 3 * _HALF:
            break
        ahead = column_at(w, s.cell + cells * s.facing)
        if ahead.floor != below.floor or not ahead.safe:
            return ahead.floor >= below.floor
    return False


@compiled
def _is_on_flat(w: World) -> bool:
    s, sight = w.s, sight_of(w)
    if not s.on_ground or sight.edge == 0 or distance_to(w, as_int(sight.wall)) - w.rules.half_width < TILE:
        return False
    last = _cell_ahead(w, 9 * _HALF)
    for cells in range(abs(last - s.cell) + 1):
        cell = s.cell + cells * s.facing
        for _ in range(_HIGHEST_LEDGE):
            cell -= w.rules.width
            column = column_at(w, max(cell, 0))
            if column.floor == 0 and column.safe:
                return False
    return True


@compiled
def _is_in_view(sensor: int, forwards: int, upwards: int, spiky: bool, shows: bool) -> bool:
    """Whether a sensor reports an enemy that is so many half tiles ahead and higher."""
    index = np.uint64(sensor - Sensor.ENEMY_NEAR)
    is_abreast = (forwards >= _BACKS[index]) & (forwards < _FRONTS[index])
    is_level = (upwards >= _BOTTOMS[index]) & (upwards < _TOPS[index])
    is_of_the_kind = (spiky | (sensor < Sensor.SPIKY_LOW)) & (shows | (sensor != Sensor.ENEMY_HIGH))
    return bool(is_abreast & is_level & is_of_the_kind)


@compiled
def _sense_enemies(w: World, sensor: int) -> bool:
    s = w.s
    for slot in range(s.enemies_near):
        index = as_int(s.near[slot].mover)
        enemy = w.movers[np.uint64(index)]
        x, y, height, _ = enemy_at(w, index, s.frame)
        if not height and enemy.kind != Kind.PLANT:
            continue
        # A large body measures as if it were a tile in size, from the side or the top that is nearer.
        forwards, upwards = (x - s.x) * s.facing, s.y + w.rules.half_height - y
        forwards = approach(forwards, 0, w.rules.bulk)
        upwards -= min(max(upwards, 0), 2 * w.rules.foot)
        if _is_in_view(sensor, forwards // _HALF, upwards // _HALF, enemy.spiky, height > 0):
            return True
    return False


@compiled
def sense(w: World, sensor: int) -> float:
    """Any of the game's sensors. The details end with those of enemies, and the mechanics' follow them."""
    s = w.s
    if sensor < Sensor.VERTICAL_SPEED:
        return senses.sense(w, sensor)
    if sensor >= Sensor.SPRING_DX:
        return sense_mechanics(w, sensor)
    if sensor >= Sensor.ENEMY_NEAR:
        return _sense_enemies(w, sensor)
    if sensor == Sensor.VERTICAL_SPEED:
        return s.rise * FRAME_RATE / TILE
    if sensor == Sensor.OVER_GAP:
        return not column_at(w, s.cell).safe
    if sensor == Sensor.FLOOR_ENDS:
        return _floor_ends(w)
    if sensor == Sensor.BRINK_AHEAD:
        return _is_gap(w, _cell_ahead(w, 2 * TILE)) and not _is_gap(w, _cell_ahead(w, TILE))
    return _is_on_flat(w)
