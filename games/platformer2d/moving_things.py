"""Enemies and platforms, for replays on the map."""

from collections.abc import Callable, Iterable
from types import SimpleNamespace
from typing import Any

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


def _plain(record: Any) -> Any:
    """A copy whose fields Python reads many times faster than a NumPy record's."""
    return SimpleNamespace(**dict(zip(record.dtype.names, record.item(), strict=True)))


def _thing(w: World, index: int, frame: int) -> Thing | None:
    mover = w.movers[index]
    kind, half = Kind(mover.kind), mover.half_width
    if kind in (Kind.PLATFORM, Kind.BLOCK):
        (x, y), height = platform_at(w, index, frame), max(TILE, mover.height)
    else:
        x, underside, height, _ = enemy_at(w, index, frame)
        y = underside - height
    if not height or y >= w.rules.bottom:
        return None
    tile = _TILES.get(kind) or _WALKERS[mover.spiky + 2 * mover.winged]
    look = figure(_FIGURES[kind]) if kind in _FIGURES else tile
    return Thing(index, look, (x - half) / TILE, y / TILE, 2 * half / TILE, height / TILE)


def _watch(w: World, reach: int) -> Callable[[], Iterable[Thing]]:
    movers: Any = list(map(_plain, np.asarray(w.movers)))
    left, right, top, bottom = territories(np.asarray(w.movers))
    w = w._replace(rules=_plain(w.rules), movers=movers)

    def near() -> Iterable[Thing]:
        x, y, frame = w.s.x, w.s.y, int(w.s.frame)
        away = np.maximum(np.maximum(left - x, x - right), np.maximum(top - y, y - bottom))
        return filter(
            None, (_thing(w, index, frame) for index in np.flatnonzero(away <= reach * TILE).tolist())
        )

    return near


MOVING_THINGS = MovingThings("".join([*_TILES.values(), _WALKERS]).encode(), _watch)
