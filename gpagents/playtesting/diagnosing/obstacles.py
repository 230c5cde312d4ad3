"""What stops the player on a way: its name, and the repairs that are worth trying."""

from collections.abc import Iterable, Sequence
from itertools import takewhile
from math import dist
from typing import NamedTuple

import numpy as np

from gpagents.games.legend import BLOCKING_ROLE
from gpagents.levels.model import EMPTY
from gpagents.playtesting.diagnosing.edits import is_inside
from gpagents.playtesting.diagnosing.terrain import Terrain, key_of, tile_of
from gpagents.playtesting.findings import Edit

Repair = list[Edit]

_ENEMY_RANGE, _MOST_ENEMIES = 8, 3
"""Of the enemies within so many cells, so many are tried for the one that bars the way."""


class Obstacle(NamedTuple):
    kind: str
    cause: str
    cells: Sequence[int]
    repairs: list[Repair]
    """Those that a designer would prefer come first."""
    is_plain: bool = True
    """Whether the level's shape explains why search stops here. If not, it may only need more time."""


def place(terrain: Terrain, cell: int) -> str:
    return terrain.level.spelt(terrain.point(cell))


def named(terrain: Terrain, cell: int) -> str:
    return f"the {terrain.tile(cell).name.replace('_', ' ')} at {place(terrain, cell)}"


def putting(terrain: Terrain, cells: Iterable[int], tile: str | None) -> Repair:
    """No edits at all if the legend lacks the tile, or if any cell is outside the level or holds a mark."""
    level, points = terrain.level, [terrain.point(cell) for cell in dict.fromkeys(cells)]
    marks = () if tile == chr(EMPTY) else (level.start, level.goal)
    fits = all(is_inside(level, point) and point not in marks for point in points)
    return [Edit(point, tile) for point in points] if tile and fits else []


def clearing(terrain: Terrain, cells: Iterable[int]) -> Repair:
    return putting(terrain, cells, chr(EMPTY))


def building(terrain: Terrain, cells: Sequence[int]) -> Repair:
    """Solid tiles, which may take the place of hazards and coins but of nothing else."""
    is_free = all(
        terrain.tiles[cell] and terrain.tile(cell).role in ("empty", "hazard", "coin") for cell in cells
    )
    return putting(terrain, cells, tile_of(terrain.game, BLOCKING_ROLE)) if is_free else []


def in_the_way(terrain: Terrain, way: Sequence[int]) -> list[int]:
    """The walls and hazards that a body on this way passes through."""
    cells = np.add.outer(np.array(way, np.intp), terrain.body).ravel()
    return list(dict.fromkeys(cells[terrain.blocked[cells]].tolist()))


def sealed(terrain: Terrain, way: Sequence[int], seal: Sequence[int], target: str) -> Obstacle:
    """A way that goes through walls or hazards. The `seal` is empty if something small could go round."""
    cells = in_the_way(terrain, way)
    at, repairs = place(terrain, cells[0]), [clearing(terrain, cells)]
    if len(seal):
        what = "hazards seal" if terrain.hazard[cells[0]] else "a wall seals"
        return Obstacle("sealed", f"{what} {target} off at {at}", seal, repairs)
    bodies = np.add.outer(np.array(way, np.intp), terrain.body)
    if len(terrain.body) > 1 and not terrain.blocked[bodies].all(axis=1).any():
        body = next(body for body in bodies if terrain.blocked[body].any())
        hole = body[~terrain.blocked[body]].tolist()
        width = len(terrain.body) // terrain.body_height
        needs = f"{terrain.body_height} high" + f" and {width} wide" * (width > 1)
        cause = f"the hole at {place(terrain, hole[0])} is too small: the player needs one {needs}"
        return Obstacle("hole", cause, hole, repairs)
    return Obstacle("unknown", f"no way was found past {named(terrain, cells[0])}", cells, repairs, False)


def locked(terrain: Terrain, way: Sequence[int], door: int) -> Obstacle:
    """The repair is a key on the last empty cell of the way to the door."""
    key = key_of(terrain.game, terrain.tile(door))
    assert key
    name, keys = key.name.replace("_", " "), np.flatnonzero(terrain.tiles == ord(key.char))
    why = f"no way was found to {named(terrain, int(keys[0]))}" if len(keys) else f"there is no {name}"
    before = takewhile(lambda cell: door not in cell + terrain.body, way)
    spots = [cell for cell in before if terrain.tiles[cell] == EMPTY and terrain.footing[cell]]
    repairs = [putting(terrain, [cell], key.char) for cell in spots[:-3:-1]]
    cause = f"{named(terrain, door)} stays locked, as {why}"
    return Obstacle("key", cause, [door, *keys.tolist()], repairs, bool(terrain.locked[door]))


def hunger(terrain: Terrain, way: Sequence[int], reason: str | None) -> Obstacle:
    """Food does most good where stamina is lowest. `reason` is the game's own, if it has one."""
    cause = reason or f"the player starves after {place(terrain, way[0])}"
    near = [way[0], *(way[0] + step for step in terrain.steps)]
    spots = [cell for cell in near if terrain.footing[cell] and not terrain.having("food", "door")[cell]]
    repairs = [putting(terrain, [cell], tile_of(terrain.game, "food")) for cell in spots[:3]]
    return Obstacle("stamina", cause, way[:1], repairs, bool(reason))


def bad_start(terrain: Terrain) -> Obstacle:
    cause = f"the start at {place(terrain, terrain.start)} has no safe ground under it"
    return Obstacle("start", cause, [terrain.start], [building(terrain, [terrain.start - terrain.up])])


def unexplained(terrain: Terrain, way: Sequence[int]) -> Obstacle:
    """The suspects are whatever lies next on the way, and the nearest enemies."""
    here = terrain.point(way[0])
    enemies = {
        cell: dist(here, terrain.point(cell)) for cell in np.flatnonzero(terrain.having("enemy")).tolist()
    }
    nearest = sorted((cell for cell in enemies if enemies[cell] <= _ENEMY_RANGE), key=enemies.__getitem__)
    suspects = [[cell] for cell in nearest[:_MOST_ENEMIES]]
    for index, cell in enumerate(way[1:3], 1):
        if terrain.tile(cell).role not in ("empty", "coin", "exit", "enemy"):
            same = terrain.tiles[way[index:]] == terrain.tiles[cell]
            suspects.insert(0, list(way[index : index + int(np.append(same, False).argmin())]))
            break
    cause = f"no way was found on from {place(terrain, way[0])}, and the tiles there don't say why"
    return Obstacle("unknown", cause, way[:1], [clearing(terrain, cells) for cells in suspects], False)
