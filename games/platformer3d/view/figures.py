"""What moves in a frame, and what the sensors touch, as vertices."""

from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from gpagents.games.platformer3d.enemies import enemy_position
from gpagents.games.platformer3d.senses import TURNS, Sensor, exit_towards, feeler, sense
from gpagents.games.platformer3d.view import models
from gpagents.games.platformer3d.view.camera import Vector
from gpagents.games.platformer3d.world import World, coordinates, ground_at
from gpagents.games.shared.platforming import FRAME_RATE, TILE
from gpagents.games.state import Outcome

Parts = list[NDArray[Any]]

MIDDLE = np.array([0.5, 0.5, 0])
"""From a cell's corner to where a figure in it stands."""
_MOST_FIGURES = 150
_SQUASHED_FRAMES = 30
_SHADOW = (0, 0, 0, 80)
_FELT = {
    Sensor.WALL_AHEAD: (240, 60, 60, 255),
    Sensor.STEP_AHEAD: (255, 214, 40, 255),
    Sensor.LANDING_AHEAD: (60, 220, 240, 255),
    Sensor.GAP_AHEAD: (230, 70, 230, 255),
}


def feet_of(w: World) -> Vector:
    return np.array([w.s.x / TILE, w.s.y / TILE, w.s.z / TILE])


def nearest(places: NDArray[Any], eye: Vector) -> NDArray[np.intp]:
    """Which of many figures are worth drawing."""
    return np.argsort(np.linalg.norm(places - eye, axis=1))[:_MOST_FIGURES]


def player(w: World) -> NDArray[Any]:
    s = w.s
    if s.outcome == Outcome.KILLED:
        return models.PLAYER.at(feet_of(w), s.heading, height=0.5, tint=(255, 110, 100, 255))
    walking = bool(s.east or s.south)
    stride = np.sin(s.walked * w.rules.speed / TILE * 3.2) * walking if s.on_ground else 1.1
    return models.PLAYER.at(feet_of(w), s.heading, stride, height=1 + 0.5 * max(s.rise, 0) / TILE)


def player_shadow(w: World) -> Parts:
    below = ground_at(w, w.s.x, w.s.y)
    return [models.DISC.at([*feet_of(w)[:2], w.spots[below].z], tint=_SHADOW)] if below >= 0 else []


def coins_left(w: World) -> NDArray[Any]:
    taken = w.marks.values[w.rules.first_coin_mark : w.rules.first_enemy_mark]
    return np.column_stack(coordinates(w.rules, w.coins[taken == 0]))


def coins(cells: NDArray[Any], eye: Vector, seconds: float) -> NDArray[Any]:
    places = cells[nearest(cells, eye)] + MIDDLE
    phase = places.sum(axis=1)
    places[:, 2] += 0.05 * np.sin(3 * seconds + phase)
    return models.COIN.at(places, heading=160 * seconds + 40 * phase)


def enemies(w: World, eye: Vector) -> tuple[NDArray[Any], NDArray[Any]]:
    """Their bodies and their shadows. A stomped one lies flat for a moment."""
    table, frame, poses = cast(NDArray[Any], w.enemies), int(w.s.frame), []
    for index in nearest(np.column_stack([table[axis] for axis in "xyz"]) / TILE, eye).tolist():
        stomped = int(w.marks.values[w.rules.first_enemy_mark + index])
        if not stomped or frame < stomped + _SQUASHED_FRAMES:
            (x, y), (next_x, next_y) = (enemy_position(w, index, (stomped or frame) + on) for on in (0, 1))
            heading = np.degrees(np.arctan2(next_y - y, next_x - x))
            poses.append((x / TILE, y / TILE, table["z"][index] / TILE, heading, stomped > 0))
    places, headings, flat = np.hsplit(np.reshape(poses, (-1, 5)), [3, 4])
    waddle = np.sin(frame / FRAME_RATE * 12) * (1 - flat)
    bodies = models.ENEMY.at(places, headings, waddle, 1 + 0.05 * waddle - 0.75 * flat)
    return bodies, models.DISC.at(places, tint=_SHADOW)


def goal(cell: Vector, seconds: float) -> NDArray[Any]:
    return models.GOAL.at(cell + MIDDLE + (0, 0, 0.06 * np.sin(2 * seconds)), heading=45 * seconds)


def sensed(w: World) -> Parts:
    """A bead for each feeler, coloured by what it meets; footprints; the freshest ways; the goal's line."""
    spots, feet, parts = cast(NDArray[Any], w.spots), feet_of(w), []
    trodden = w.marks.log[1 : w.marks.log[0] + 1][-1000:]
    trodden = trodden[trodden < len(spots)]
    footprints = np.column_stack([spots[axis][trodden] for axis in "xyz"]) + MIDDLE
    tints = np.tile((20, 40, 90, 0), (len(trodden), 1))
    tints[:, 3] = np.minimum(50 + 40 * w.marks.values[trodden], 220)
    parts.append(models.FOOTPRINT.at(footprints, 45, tint=tints))
    for side, turn in enumerate(TURNS):
        bearing = w.s.heading + turn
        felt = (colour for kind, colour in _FELT.items() if sense(w, kind + side))
        x, y = feeler(w, side)
        parts.append(models.BEAD.at([x / TILE, y / TILE, feet[2] + 0.3], tint=next(felt, (255,) * 4)))
        if sense(w, Sensor.FRESHEST_AHEAD + side):
            way = w.spots[exit_towards(w, bearing)]
            parts.append(models.PAD.at(MIDDLE + np.array([way.x, way.y, way.z]), tint=(90, 255, 130, 110)))
    if sense(w, Sensor.GOAL_VISIBLE):
        there = np.array([w.rules.goal_x, w.rules.goal_y, w.rules.goal_z]) / TILE
        line = np.linspace(feet, there, int(2 * np.linalg.norm(there - feet)) + 2)[1:-1]
        parts.append(models.BEAD.at(line + np.array([0, 0, 0.45]), height=0.4, tint=(255, 246, 150, 170)))
    return parts
