"""A castle as records, and the questions that rules and senses ask about its cells."""

from typing import Annotated, NamedTuple

import numpy as np

from gpagents.games.castle.legend import AMOUNTS, EMPTY, KINDS, Breed, Kind
from gpagents.games.compiling import as_int, by_reference, compiled
from gpagents.games.marks import Marks, get_mark
from gpagents.games.records import Int8, Int16, Record
from gpagents.games.shared.angles import seen_facing
from gpagents.games.state import BaseRules, BaseState

UNIT_BITS = 8
UNIT = 1 << UNIT_BITS
"""Of position, in a cell."""
MAX_SIDE = 64
MAX_ENEMIES = 150
MAX_DOORS = 512
NOBODY = -1
_TILE_BITS = len(KINDS) - 1
"""Masking a tile with this tells the compiler that it is no negative index."""

# Every map lies in one frame of wall, thick enough for the 5x5 grids to need no checks at its edge.
MARGIN = 2
STRIDE = MAX_SIDE + 2 * MARGIN
CELLS = STRIDE * STRIDE

STEP_X = np.array([1, 1, 0, -1, -1, -1, 0, 1])
STEP_Y = np.roll(STEP_X, 2)
STEPS = STEP_X + STRIDE * STEP_Y
"""From a cell to its neighbour, by direction. Even directions run along the grid."""

_FACINGS = (np.arange(360) + 45) // 90 * 2 % 8

# The layers of the marks. Add a cell to find how often it was entered, the tile that replaced its own, what
# was dropped there, the enemy that claims it (counted from 1), and the frames at which its door began to
# open and will be shut; add a room for the last frame in which a shot was heard there, and the frame at
# which the last of its doors will be shut.
FOOTPRINTS, CHANGED, DROPPED, OCCUPANT, OPENED, SHUT, HEARD, SEALED, ALL_MARKS = range(0, 9 * CELLS, CELLS)


class Cell(Record):
    tile: Int8
    turn: Int8
    """The direction that patrols take from here, or -1."""
    room: Int16
    """Rooms end at walls and doors, and each door is a room of its own."""
    distance: Annotated[list[Int16], 4]
    """Steps to the exit, by the keys held. For fitness only."""


class Enemy(Record):
    x: Int16
    y: Int16
    cell: Int16
    """The one that it stands on or is walking to, which no other enemy may enter."""
    health: Int16
    timer: Int8
    breed: Int8
    mode: Int8
    direction: Int8
    shots: Int8
    """Left in this burst."""
    in_view: bool
    """Whether nothing stood between it and the player when it last looked."""


class BreedRules(Record):
    """See `settings.Traits`."""

    health: int
    patrol_speed: int
    chase_speed: int
    reaction: int
    windup: int
    burst: int
    interval: int
    marksman: bool
    points: int


class Rules(BaseRules):
    start: int
    angle: int
    health: int
    ammo: int
    weapon: int
    walk_speed: int
    run_speed: int
    turn_speed: int
    door_time: int
    door_hold: int
    any_side: bool
    """Whether exit switches also work from the north and the south."""
    sight: int
    enemy_damage: int
    compass: bool
    start_time: int
    progress_time: int
    explore_time: int
    exit_x: int
    exit_y: int
    journey: int
    """What `progress.steps_left` gives at the start."""
    key_bearer: int
    """The boss who has the only gold key or whose death wins, or NOBODY."""
    boss_wins: bool
    floor_count: int
    item_count: int
    enemy_count: int
    door_count: int
    breeds: Annotated[list[BreedRules], len(Breed)]
    enemies: Annotated[list[Enemy], MAX_ENEMIES]
    doors: Annotated[list[Int16], MAX_DOORS]


class State(BaseState):
    x: int
    y: int
    cell: int
    angle: int
    """Degrees clockwise from east."""
    health: int
    ammo: int
    gun: int
    """The best one found."""
    keys: int
    ready_at: int
    """The frame from which the weapon can be used again."""
    foe: int
    """The nearest enemy in view, or NOBODY."""
    hunters: int
    """Living enemies that know of the player."""
    freshest: int
    """The neighbouring cell with the fewest footprints."""
    blocked: bool
    running: bool
    # Recent events, each as the frame until which it counts as recent.
    advanced: int
    retreated: int
    turned_left: int
    turned_right: int
    hurt: int
    # The push-wall that is sliding: from which cell (0 for none), which way, how far, and the cells to go.
    push_cell: int
    push_direction: int
    push_offset: int
    push_cells: int
    push_from: int
    push_onto: int
    """The tiles beneath it on its two cells."""
    clock: int
    """The frame at which time runs out."""
    fewest_steps: int
    last_discovery: int
    cells_seen: int
    pickups: int
    kills: int
    attacks: int
    hits: int
    enemies: Annotated[list[Enemy], MAX_ENEMIES]


@by_reference
class World(NamedTuple):
    s: State
    rules: Rules
    marks: Marks
    cells: list[Cell]


@compiled
def cell_at(x: int, y: int) -> int:
    return ((y >> UNIT_BITS) + MARGIN) * STRIDE + (x >> UNIT_BITS) + MARGIN


@compiled
def centre_of(cell: int) -> tuple[int, int]:
    return (cell % STRIDE - MARGIN) * UNIT + UNIT // 2, (cell // STRIDE - MARGIN) * UNIT + UNIT // 2


@compiled
def facing(s: State) -> int:
    """The direction along the grid that is nearest to the player's heading."""
    return int(_FACINGS[np.uint64(s.angle)])


@compiled
def relative(s: State, x: int, y: int) -> tuple[int, int]:
    """How far a point lies ahead of the player, and how far to the right."""
    return seen_facing(s.angle, x - s.x, y - s.y)


@compiled
def gap_to(s: State, enemy: Enemy) -> int:
    """The distance along the axis on which it is greater, as all ranges here are measured."""
    return max(abs(enemy.x - s.x), abs(enemy.y - s.y))


@compiled
def tile_at(w: World, cell: int) -> int:
    changed = get_mark(w.marks, CHANGED + cell)
    return (changed or w.cells[np.uint64(cell)].tile) & _TILE_BITS


@compiled
def room_of(w: World, cell: int) -> int:
    return as_int(w.cells[np.uint64(cell)].room)


@compiled
def item_at(w: World, cell: int) -> int:
    """What was dropped on a cell, or else its tile."""
    dropped = get_mark(w.marks, DROPPED + cell)
    return dropped & _TILE_BITS if dropped > EMPTY else tile_at(w, cell)


@compiled
def door_gap(w: World, cell: int) -> int:
    """From 0, shut, to `door_time`, open. It follows from the frame, so doors cost nothing as they slide."""
    opened, shut = get_mark(w.marks, OPENED + cell), get_mark(w.marks, SHUT + cell)
    return max(0, min(w.s.frame - opened, shut - w.s.frame, w.rules.door_time))


@compiled
def is_clear(w: World, cell: int) -> bool:
    """Whether a body fits on the cell right now."""
    kind = KINDS[tile_at(w, cell)]
    return bool(kind < Kind.PROP or (kind == Kind.DOOR and door_gap(w, cell) == w.rules.door_time))


@compiled
def kind_for_player(w: World, cell: int, direction: int) -> int:
    """A cell's kind, but `WALL` for all that looks like one or that a player heading that way can't use."""
    tile = tile_at(w, cell)
    kind = KINDS[tile]
    if kind == Kind.DOOR:
        usable = AMOUNTS[tile] & ~w.s.keys == 0
    elif kind == Kind.SWITCH:
        usable = w.rules.any_side or direction & 3 == 0
    else:
        usable = kind < Kind.PROP
    return int(kind) if usable else Kind.WALL.value
