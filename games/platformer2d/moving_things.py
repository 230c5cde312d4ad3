"""Enemies and platforms, for replays on the map."""

from collections.abc import Iterator

import numpy as np

from gpagents.games.drawing.moving_things import MovingThings, Thing
from gpagents.games.platformer2d.art.figures import figure
from gpagents.games.platformer2d.movers import enemy_at, platform_at
from gpagents.games.platformer2d.placing import territories
from gpagents.games.platformer2d.world import Kind, World
from gpagents.games.shared.platforming import TILE

_TILES = {Kind.PLATFORM: "=", Kind.BLOCK: "%", Kind.SAW: "x"}
_FIGURES = {Kind.PLANT: "plant", Kind.CANNON: "shot"}
_WALKERS = "eywY"


def _near(w: World, reach: int) -> Iterator[Thing]:
    left, right, top, bottom = territories(np.asarray(w.movers))
    away = np.max([left - w.s.x, w.s.x - right, top - w.s.y, w.s.y - bottom], axis=0)
    for index in np.flatnonzero(away <= reach * TILE).tolist():
        mover = w.movers[index]
        kind, half = Kind(mover.kind), int(mover.half_width)
        if kind in (Kind.PLATFORM, Kind.BLOCK):
            (x, y), height = platform_at(w, index, w.s.frame), max(TILE, mover.height)
        else:
            x, underside, height, _ = enemy_at(w, index, w.s.frame)
            y = underside - height
        if height and y < w.rules.bottom:
            tile = _TILES.get(kind) or _WALKERS[int(mover.spiky) + 2 * int(mover.winged)]
            look = figure(_FIGURES[kind]) if kind in _FIGURES else tile
            yield Thing(index, look, (x - half) / TILE, y / TILE, 2 * half / TILE, height / TILE)


MOVING_THINGS = MovingThings("".join([*_TILES.values(), _WALKERS]).encode(), _near)
