"""A voxel level as the rules see it: one run of cells with a margin of air, inside a closed fence."""

from enum import IntEnum
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpagents.games.compiling import as_int, by_reference, compiled
from gpagents.games.marks import Marks
from gpagents.games.records import Int32, Record
from gpagents.games.shared.platforming import SHIFT, TILE, Jumper, JumpRules, units

RADIUS = units(0.3)
HEIGHT = units(0.9)
"""The player is a box, whose position is the middle of its feet. It fits through a hole of one cube."""

SIDE_MARGIN = 3
LOW_MARGIN = 4
DEATH_DEPTH = -2 * TILE

# What a cell is, as bits.
SOLID, OPAQUE, FENCE, BURNS, HOLDS_COIN = (1 << bit for bit in range(5))
# Cells in which an enemy may be touched, and sensed. Anywhere else enemies cost no time.
PATROLLED, WATCHED = 1 << 5, 1 << 6


class Ground(IntEnum):
    """What a walker meets in a cell that has no spot beneath it."""

    PIT = -1
    FIRE = -2
    STEP = -3
    WALL = -4


NO_SPOT = -1


class Spot(Record):
    """An empty cell on top of a cube: somewhere to stand."""

    cell: Int32
    x: Int32
    y: Int32
    z: Int32
    sees_goal: bool
    by_a_patrol: bool
    """Whether one of its exits ends on an enemy's track."""
    exits: Annotated[list[Int32], 4]
    """By quarter turn from east: the spot that a walk, a step, a drop or an easy jump leads to."""
    distance: Int32
    """To the goal, for fitness only."""


class Enemy(Record):
    """It shuttles along x or y from (x, y, z), so the frame alone says where it is."""

    x: int
    y: int
    z: int
    along_x: bool
    length: int
    head_start: int


class Rules(JumpRules):
    row: int
    layer: int
    origin: int
    """Cells to the next y and the next z, and the cell at 0,0,0."""
    start: int
    """A spot."""
    goal_x: int
    goal_y: int
    goal_z: int
    """Where a player standing in the goal would be."""
    has_route: bool
    progress_a_step: float
    route_frames: float
    """About how long the shortest route takes."""
    speed: int
    heading: int
    sight: int
    compass: bool
    enemy_speed: int
    districts_a_row: int
    first_coin_mark: int
    first_enemy_mark: int


class State(Jumper):
    heading: int
    """Degrees from 0 to 359, clockwise as drawn from the x axis."""
    east: int
    south: int
    forwards: int
    """The stride that the heading and the controls make, and whether it goes forwards (1) or back (-1)."""
    spot: int
    """The latest footprint."""
    spots_seen: int
    last_discovery: int
    """The frame that last reached a new spot."""
    walked: int
    """Frames spent walking."""
    askew: int
    """Those spent walking sideways, and twice those spent walking backwards."""


@by_reference
class World(NamedTuple):
    s: State
    rules: Rules
    marks: Marks
    """Visits to each spot, then the coins taken, then the frame at which each enemy was stomped."""
    cells: NDArray[np.uint8]
    ground: NDArray[np.int32]
    """For each cell, the spot that a body there drops onto, or else a `Ground`."""
    spots: list[Spot]
    coins: NDArray[np.int64]
    """Their cells, in order."""
    enemies: list[Enemy]
    districts: NDArray[np.int32]
    """Entries d and d + 1 bound the stretch of this same array that lists the enemies near district d."""


def coordinates(rules: Rules, cells: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
    z, within = np.divmod(cells, int(rules.layer))
    y, x = np.divmod(within, int(rules.row))
    return x - SIDE_MARGIN, y - SIDE_MARGIN, z - LOW_MARGIN


@compiled
def cell_at(rules: Rules, x: int, y: int, z: int) -> int:
    return rules.origin + (x >> SHIFT) + (y >> SHIFT) * rules.row + (z >> SHIFT) * rules.layer


@compiled
def has(w: World, cell: int, bits: int) -> bool:
    return bool(w.cells[np.uint64(cell)] & bits != 0)


@compiled
def ground_at(w: World, x: int, y: int) -> int:
    """At the height of the player's feet: the spot below x, y, or else a `Ground`."""
    return int(as_int(w.ground[np.uint64(cell_at(w.rules, x, y, w.s.z))]))


@compiled
def footprint(w: World) -> Spot:
    return w.spots[np.uint64(w.s.spot)]


@compiled
def middle(index: int) -> int:
    """The position of the middle of a row or column."""
    return index * TILE + TILE // 2


@compiled
def crosses(edge: int, length: int) -> bool:
    """Whether a length of under a cube, either way from `edge`, ends in another row of cells."""
    return (edge ^ edge + length) >> SHIFT != 0


@compiled
def side_is_solid(w: World, corner: int, along: int, across: int) -> bool:
    """Whether a side of the body meets a cube. Its other corners are these many cells from the first."""
    near = w.cells[np.uint64(corner)] | w.cells[np.uint64(corner + along)]
    far = w.cells[np.uint64(corner + across)] | w.cells[np.uint64(corner + across + along)]
    return bool((near | far) & SOLID != 0)


@compiled
def overhang(position: int) -> int:
    """Along x or y: 1 if the body lies in two rows of cells, and otherwise 0."""
    return as_int(crosses(position - RADIUS, 2 * RADIUS - 1))


@compiled
def slice_is_solid(w: World, x: int, y: int, z: int) -> bool:
    """Whether a body at x, y meets a cube at the height z."""
    corner = cell_at(w.rules, x - RADIUS, y - RADIUS, z)
    return side_is_solid(w, corner, overhang(x), overhang(y) * w.rules.row)


@compiled
def is_blocked(w: World, x: int, y: int) -> bool:
    """Whether the player, moved to x, y, would be in a cube."""
    return slice_is_solid(w, x, y, w.s.z) | slice_is_solid(w, x, y, w.s.z + HEIGHT - 1)
