"""What a built-in game checks and draws beyond its declarations.

Each such game has a script here under its name. The script takes its tiles and limits from the game's own
tables, through the function below, and knows them as `GAME.rules`.
"""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np


def _chars(codes: Iterable[int]) -> str:
    return "".join(map(chr, codes))


def _platformer2d() -> dict[str, Any]:
    from gpagents.games.platformer2d import preparing, terrain, world
    from gpagents.games.shared.platforming import TILE

    tiles = terrain.tiles_of(np.arange(128, dtype=np.uint8)[np.newaxis], None)
    return {
        "solids": _chars(np.flatnonzero(terrain.has(tiles, world.SOLID))),
        "coins": _chars(np.flatnonzero(terrain.has(tiles, world.COIN))),
        "unitsInTile": TILE,
        "mostCells": preparing.MAX_CELLS,
    }


def _platformer3d() -> dict[str, Any]:
    from gpagents.games.platformer3d.legend import LAVA, SOLIDS

    return {"solids": _chars(SOLIDS), "lava": chr(LAVA)}


def _castle() -> dict[str, Any]:
    from gpagents.games.castle import legend, world

    return {
        "obstacles": _chars(np.flatnonzero(legend.KINDS >= legend.Kind.PROP)),
        "doors": _chars(np.flatnonzero(legend.KINDS == legend.Kind.DOOR)),
        "notGround": _chars([*legend.RECRUITS, *legend.ORDERS]),
        "enemies": {
            name: _chars(code for code, recruit in legend.RECRUITS.items() if recruit.difficulty <= rank)
            for rank, name in enumerate(legend.DIFFICULTIES)
        },
        "mostSide": world.MAX_SIDE,
        "mostEnemies": world.MAX_ENEMIES,
        "mostDoors": world.MAX_DOORS,
    }


RULES: dict[str, Callable[[], dict[str, Any]]] = {
    "ant": dict,
    "platformer2d": _platformer2d,
    "platformer3d": _platformer3d,
    "castle": _castle,
}
