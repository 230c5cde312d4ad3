"""A pathfinder level as arrays: all its maps in one run of cells, each map inside a ring of wall."""

from functools import lru_cache
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpagents.errors import InputError
from gpagents.games.compiling import as_int, by_reference, compiled, kernel
from gpagents.games.legend import worded
from gpagents.games.marks import Marks, new_marks
from gpagents.games.pathfinder.legend import CHANCE_FOOD, DOORS, FIRST_DOOR, LAST_DOOR, TERRAIN, WALL, WATER
from gpagents.games.records import Int16, record
from gpagents.games.settings import Settings, time_limit
from gpagents.games.shared.walking import FRAMES_A_MOVE, Heading, Walker, WalkRules
from gpagents.levels.model import MAX_CELLS, Level, Point

MOVES_A_CELL = 20
UNREACHABLE = -1

# Play happens on a table's own marks, so the thousands of scenarios of one map can share these.
_blank_marks = lru_cache(4)(new_marks)


class Rules(WalkRules):
    width: int
    map_cells: int
    """Of one map with its ring of wall."""
    neighbours: Annotated[list[int], 4]
    """From a cell to its neighbour, by heading."""
    door_sums: Annotated[list[int], 10]
    """The sum of the two cells of each pair of doors, which gives either from the other."""
    costs: Annotated[list[Int16], 128]
    """By tile."""
    sealed: int
    """The tile that can be entered only from its like: water without `wading`, and otherwise just wall."""
    start: int
    goal: int
    heading: int
    hunger: bool
    compass: bool
    stamina: int
    food_value: int
    start_distance: int
    progress_a_step: float


class State(Walker):
    cell: int
    stamina: int
    meals: int
    """Stands for how many meals there were, and where the last one was."""
    fewest_visits: int
    """To any open neighbour."""
    cells_seen: int
    last_discovery: int
    """The move that last reached a new cell."""


@by_reference
class World(NamedTuple):
    s: State
    rules: Rules
    marks: Marks
    """How often the walker has stood on each cell."""
    tiles: NDArray[np.uint8]
    distance: NDArray[np.int32]
    """Steps to the exit, through doors. For fitness only."""


@compiled
def is_door(tile: int) -> bool:
    return FIRST_DOOR <= tile <= LAST_DOOR


@compiled
def blocks(rules: Rules, tile: int, underfoot: int) -> bool:
    """Whether `tile` stops a step from a cell of the tile `underfoot`."""
    return (tile == WALL) | ((tile == rules.sealed) & (underfoot != tile))


@compiled
def through(w: World, cell: int) -> int:
    """Where a step onto `cell` ends: on the twin of a door, and otherwise right there."""
    tile = w.tiles[cell]
    return int(w.rules.door_sums[tile - FIRST_DOOR] - cell) if is_door(tile) else cell


@compiled
def point_of(rules: Rules, cell: int) -> tuple[int, int, int]:
    within = cell % rules.map_cells
    return within % rules.width - 1, within // rules.width - 1, cell // rules.map_cells


@kernel
def measure_distances(w: World) -> None:
    """Ring by ring from the exit. Keeping just two rings touches far less memory than a queue would."""
    ring, outer = np.empty(len(w.tiles), np.int32), np.empty(len(w.tiles), np.int32)
    ring[0], w.distance[w.rules.goal] = w.rules.goal, 0
    size, steps = 1, 0
    while size:
        found, steps = 0, steps + 1
        for index in range(size):
            entrance = through(w, as_int(ring[index]))
            for heading in range(4):
                before = np.uint64(entrance + w.rules.neighbours[heading])
                # Without a branch, which a maze would keep guessing wrong.
                stopped = (w.tiles[before] == WALL) | blocks(w.rules, w.tiles[entrance], w.tiles[before])
                is_new = (not stopped) & (w.distance[before] == UNREACHABLE)
                w.distance[before] += is_new * (steps - UNREACHABLE)
                outer[np.uint64(found)] = before
                found += is_new
        ring, outer, size = outer, ring, found


def _tiles_of(level: Level) -> NDArray[np.uint8]:
    height, width = (2 + max(grid.shape[axis] for grid in level.grids) for axis in (0, 1))
    if len(level.grids) * height * width > 2 * MAX_CELLS:
        raise InputError(level.label, "its maps are too large together", "Use fewer or smaller maps.")
    tiles = np.full((len(level.grids), height, width), WALL, np.uint8)
    for z, grid in enumerate(level.grids):
        tiles[z, 1 : 1 + grid.shape[0], 1 : 1 + grid.shape[1]] = grid
    return tiles


def _pair_doors(level: Level, tiles: NDArray[np.uint8], rules: Rules) -> None:
    doors = np.flatnonzero((tiles >= FIRST_DOOR) & (tiles <= LAST_DOOR))
    for tile in set(tiles[doors].tolist()):
        cells = doors[tiles[doors] == tile]
        if len(cells) != 2:
            raise InputError(
                level.cell_place(Point(*point_of(rules, int(cells[-1])))),
                *worded(DOORS.alone if len(cells) == 1 else DOORS.crowded, chr(tile), len(cells)),
            )
        rules.door_sums[tile - FIRST_DOOR] = int(cells.sum())


def prepare(level: Level, settings: Settings) -> World:
    assert level.start and level.goal
    maps = _tiles_of(level)
    tiles, width = maps.ravel(), maps.shape[2]
    start, goal = (z * maps[0].size + (y + 1) * width + x + 1 for x, y, z in (level.start, level.goal))
    max_moves = settings["max_moves"] or MOVES_A_CELL * int(np.count_nonzero(tiles != WALL))
    rules = record(
        Rules,
        time_limit=time_limit(settings, FRAMES_A_MOVE * max_moves),
        varies=CHANCE_FOOD in tiles,
        max_moves=max_moves,
        width=width,
        map_cells=maps[0].size,
        neighbours=[1, width, -1, -width],
        costs=settings["grass_cost"],
        sealed=WALL if settings["wading"] else WATER,
        start=start,
        goal=goal,
        heading=Heading[settings["facing"].upper()],
        **{name: settings[name] for name in ("hunger", "compass", "stamina", "food_value")},
    )
    for tile, _ in TERRAIN:
        rules.costs[ord(tile.char)] = settings[f"{tile.name}_cost"]
    _pair_doors(level, tiles, rules)
    distance = np.full(len(tiles), UNREACHABLE, np.int32)
    world = World(record(State), rules, _blank_marks(len(tiles)), tiles, distance)
    measure_distances(world)
    rules.start_distance = distance[start]
    rules.progress_a_step = 1 / distance[start] if distance[start] > 0 else 0
    return world
