"""Open country with hunger: tiles in exact proportions, a path carved by A*, and enough food along it."""

import heapq
from collections.abc import Mapping

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from gpagents.games.pathfinder.legend import FOOD, SETTINGS, TERRAIN, WALL
from gpagents.games.pathfinder.mazes import smooth_noise
from gpagents.levels.model import EMPTY, Grid, Point

_DEFAULTS = {setting.name: setting.default for setting in SETTINGS}
_COSTS = {FOOD: int(_DEFAULTS["grass_cost"])} | {ord(tile.char): cost for tile, cost in TERRAIN}
_CARVING = 12
"""What A* pays to go through a wall, against 1 to 8 for ground."""


def proportions(difficulty: float) -> dict[str, float]:
    """The share of each tile. The rest is grass."""
    return {
        "#": 0.08 + 0.17 * difficulty,
        "f": 0.14 - 0.08 * difficulty,
        "_": 0.12 - 0.06 * difficulty,
        ":": 0.04 + 0.10 * difficulty,
        "%": 0.06 * difficulty,
        "~": 0.02 + 0.08 * difficulty,
    }


def field(
    random: Generator, width: int, height: int, shares: Mapping[str, float]
) -> tuple[Grid, Point, Point]:
    """A map with exactly `round(share * cells)` of each tile, then its start and its exit.

    Tiles are only ever swapped, so making the map beatable leaves their numbers as they were.
    """
    tiles = _scatter(random, width, height, shares)
    start = int(random.integers(height)) * width + int(random.integers(2))
    goal = int(random.integers(1, height + 1)) * width - 1 - int(random.integers(2))
    effort = np.array([_COSTS.get(tile, _CARVING) for tile in tiles.tolist()]) + random.integers(
        0, 4, len(tiles)
    )
    path = _cheapest_path(effort.tolist(), width, start, goal)
    elsewhere = random.permutation(np.setdiff1d(np.arange(len(tiles)), path))

    def bring(tile: int, cell: int) -> None:
        source = elsewhere[tiles[elsewhere] == tile][0]
        tiles[source], tiles[cell] = tiles[cell], tile

    for cell in path:
        if tiles[cell] == WALL or cell in (start, goal):
            bring(EMPTY, cell)
    stamina = most = int(_DEFAULTS["stamina"])
    for cell in path[1:-1]:
        # A quarter of the stamina is kept in hand for detours.
        if stamina - _COSTS[tiles[cell]] < most // 4 and tiles[cell] != FOOD:
            bring(FOOD, cell)
        stamina -= _COSTS[tiles[cell]]
        if tiles[cell] == FOOD:
            stamina = min(most, stamina + int(_DEFAULTS["food_value"]))
    return (
        tiles.reshape(height, width),
        Point(start % width, start // width),
        Point(goal % width, goal // width),
    )


def _scatter(random: Generator, width: int, height: int, shares: Mapping[str, float]) -> NDArray[np.uint8]:
    """Walls and food fall anywhere. Terrain lies in patches, by the height of a random landscape."""
    cells = width * height
    counts = {char: round(share * cells) for char, share in shares.items()}
    loose = np.repeat([WALL, FOOD], [counts.pop("#", 0), counts.pop("f", 0)])
    grass = cells - len(loose) - sum(counts.values())
    counts = {"_": counts.pop("_", 0), ".": grass, **counts}
    tiles = np.empty(cells, np.uint8)
    spots, ground = np.split(random.permutation(cells), [len(loose)])
    tiles[spots] = loose
    downhill = np.argsort(smooth_noise(random, width, height).ravel()[ground], kind="stable")
    tiles[ground[downhill]] = np.repeat([ord(char) for char in counts], list(counts.values()))
    return tiles


def _cheapest_path(effort: list[int], width: int, start: int, goal: int) -> list[int]:
    """A* over a grid in which every cell can be entered, for its `effort` of at least 1."""
    came_from: dict[int, int] = {}
    frontier = [(0, 0, start, start)]
    while goal not in came_from:
        _, spent, cell, before = heapq.heappop(frontier)
        if cell in came_from:
            continue
        came_from[cell] = before
        y, x = divmod(cell, width)
        for to_x, to_y in ((x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)):
            if 0 <= to_x < width and 0 <= (to := to_y * width + to_x) < len(effort) and to not in came_from:
                least_left = abs(to_x - goal % width) + abs(to_y - goal // width)
                heapq.heappush(frontier, (spent + effort[to] + least_left, spent + effort[to], to, cell))
    path = [goal]
    while path[-1] != start:
        path.append(came_from[path[-1]])
    return path[::-1]
