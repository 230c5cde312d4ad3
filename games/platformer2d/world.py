"""The records and arrays of a 2D platformer level. Lengths are in `TILE` units, and y runs downwards."""

from collections.abc import Callable
from enum import IntEnum
from typing import Annotated, Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from gpagents.games.compiling import F, by_reference, resolve_by_class
from gpagents.games.marks import Marks
from gpagents.games.records import Int8, Int32, Record
from gpagents.games.shared.platforming import TILE, Jumper, JumpRules
from gpagents.games.vocabulary import Word, Words

# What a cell is, as bits. FLOOR is whatever can be landed on; BUSY is within a cell of something to touch.
# A straight fall from a cell that is OVER_DANGER ends in a pit or a hazard.
SOLID, FLOOR, LADDER, HAZARD, COIN, GOAL, BUSY, OVER_DANGER = (1 << bit for bit in range(8))
# Doors and blocks are SOLID and FLOOR as well, until they have gone: see `tile_now`.
SPRING, KEY, DOOR, TELEPORT, BREAKABLE, CRUMBLING = (1 << bit for bit in range(8, 14))
STRONG = 1 << 14
"""Of a SPRING."""
CHANGING = DOOR | BREAKABLE | CRUMBLING
# A cell's mark. A key is taken as a coin is. The bits from ERA_SHIFT up say in which era it was stood on.
COIN_TAKEN, STOOD_ON, BROKEN = 1, 2, 4
ERA_SHIFT = 3
KEY_COLOURS = ("gold", "blue", "red")
"""In the order of their bits."""
MOST_ARRIVALS = 18
FASTEST = TILE - TILE // 32
"""A frame's longest move. It is under a tile, so that nothing can pass through one."""

SIGHT = 8
"""Tiles. Sensors read this for anything further off."""
FAR = SIGHT * TILE
OUT_OF_SIGHT = 100
MOST_NEAR = 12
"""Sensors consider this many of the nearest enemies. The rules consider them all."""
ZONE_WIDTH_SHIFT, ZONE_HEIGHT_SHIFT = 2, 4


class Control(Words):
    LEFT = Word("Run left.", key="left,a")
    RIGHT = Word("Run right.", key="right,d")
    JUMPING = Word("Jump: higher the longer it is held. Each jump needs a new press.", key="space,z")
    UP = Word("Climb up a ladder, or enter a teleport.", key="up,w", needs="ladder teleport_by=up")
    DOWN = Word(
        "Climb down a ladder, drop through a ledge, or break the block underfoot.",
        key="down,s",
        needs="ladder drop_through break_by=touch",
    )
    DASHING = Word(
        "Dash the way ahead. Each dash needs a new press.",
        key="x,left shift",
        needs="dash_distance",
        optional=True,
    )


class Kind(IntEnum):
    WALKER = 0
    PLANT = 1
    CANNON = 2
    PLATFORM = 3
    BLOCK = 4
    SAW = 5


class Mover(Record):
    """An enemy or a platform. Where it is follows from the time, so it needs no updating while far away."""

    kind: Int32
    spiky: bool
    winged: bool
    x: Int32
    y: Int32
    """Its middle and its underside, where the level puts it; for a platform or a block, its top."""
    half_width: Int32
    height: Int32
    """Of a block."""
    speed: Int32
    """Of whatever runs on a track."""
    low: Int32
    length: Int32
    """Its path runs from `low` to `low + length`: along y if it is `upright`, and otherwise along x."""
    upright: bool
    phase: Int32
    """How far along its cycle it starts."""
    floor: Int32
    drop_frames: Int32
    """A walker put in the air first drops to its floor."""
    hop: Int32
    patience: Int32
    """Frames that it may be worth waiting for."""


class Near(Record):
    """An enemy that sensors consider, and where it was at the last look."""

    mover: Int32
    x: Int32


class Sight(Record):
    """What lies one way from a cell, in cells."""

    wall: Int8
    wall_height: Int8
    edge: Int8
    gap: Int8
    landing: Int8
    landing_height: Int8
    hazard: Int8


class Column(Record):
    """What lies below and above a cell, in cells."""

    floor: Int8
    """0 where the player can stand, and -1 in a solid cell."""
    safe: bool
    """Whether a straight fall ends on a floor, rather than in a pit or a hazard."""
    ceiling: Int8


class Stop(Record):
    """A coin on the tour that progress follows when taking them all is what wins."""

    cell: int
    table: int
    """Where the distances to it begin in `World.distance`; `NO_TABLE` leaves only the straight line."""
    leg: int
    """Steps from the coin before."""


NO_TABLE = -1


class Rules(JumpRules):
    width: int
    origin: int
    """The arrays have a margin around the level; this is the index of the level's cell 0,0."""
    bottom: int
    start_x: int
    start_y: int
    goal_x: int
    goal_y: int
    half_width: int
    half_height: int
    body_height: int
    run_speed: int
    acceleration: int
    air_acceleration: int
    climb_speed: int
    bounce_speed: int
    enemy_size: int
    enemy_speed: int
    hop_frames: int
    wake_distance: int
    plant_frames: int
    plant_height: int
    cannon_frames: int
    shot_speed: int
    platform_speed: int
    enemy_scatter: int
    platform_scatter: int
    closing_speed: int
    """The fastest that the player and any mover can near each other sideways."""
    zones_across: int
    sky: int
    """Rows of margin above the level."""
    mover_marks: int
    """The index of the first mover's marks, which follow the cells'."""
    patience: int
    walled_off: bool
    """Whether no way from the start was found, to the goal or to a coin that must be taken."""
    start_distance: int
    no_distance: int
    """What `World.distance` holds for a cell from which no way was found."""
    key_layers: Annotated[list[int], 1 << len(KEY_COLOURS)]
    """For each set of keys held, where its layer begins in a table of distances."""
    progress_a_step: float
    compass: bool
    has_mechanics: bool
    """Whether the level uses anything in `mechanics/`, or a body over a tile. See `WorldWithMechanics`."""
    tables_hold: bool
    """Whether `sights` and `columns` stay true: they know nothing of a tall body or of cells that change."""
    jump_tiles: int
    has_blocks: bool
    starts_in_teleport: bool
    foot: int
    """How far below the body's middle the point lies whose cell is the player's: 0 up to a tile's height."""
    bulk: int
    """How much further each side of the body reaches than if it were a tile wide."""
    air_jumps: int
    air_jump_speed: int
    wall_jump: bool
    wall_slide_speed: int
    wall_push: int
    dash_distance: int
    dash_speed: int
    drop_through: bool
    spring_speed: int
    strong_spring_speed: int
    teleports_by_up: bool
    arrival_x: Annotated[list[int], MOST_ARRIVALS]
    arrival_y: Annotated[list[int], MOST_ARRIVALS]
    """Where teleports put the middle of the body."""
    breaks_by_touch: bool
    crumble_frames: int
    regrow_frames: int
    crumble_marks: int
    """Add a crumbling cell to this for the mark that holds the frame in which it was first stood on."""
    coins_to_win: int
    """0 unless taking them all is what wins."""


class State(Jumper):
    """`x` and `y` are the middle of the player's body."""

    run: int
    """Speed to the right."""
    facing: int
    """1 for right, -1 for left."""
    cell: int
    ground: int
    """Where the feet last stood."""
    crossing: bool
    """Whether the player has been over a pit or a hazard since."""
    climbing: bool
    riding: bool
    carry_x: int
    carry_y: int
    """How the platform underfoot moves in the coming frame."""
    last_stomp: int
    last_move: int
    """The frame in which the player last came to stand in another cell."""
    last_discovery: int
    """The frame in which the player last stood somewhere new."""
    next_look: int
    """No mover needs a look before this frame."""
    patience: int
    enemies_near: int
    near: Annotated[list[Near], MOST_NEAR]
    platform_dx: int
    air_jumps_used: int
    wall_side: int
    """1 or -1 while the player is in the air beside a wall that it can jump off."""
    sliding: bool
    dash_left: int
    """The length that the present dash has still to cover."""
    has_dashed: bool
    dropping: bool
    thrown: bool
    """Whether the player is rising from a spring."""
    in_teleport: bool
    """Whether the body overlaps a teleport that leads somewhere."""
    keys: int
    """A bit for each colour."""
    era: int
    """Counts what has changed the way ahead: keys, lost blocks, and coins if they are what wins."""
    last_collapse: int
    """The frame in which the last block that was stood on crumbles for good."""
    next_stop: int
    """The coins of `World.tour` before this one are taken."""


@by_reference
class World(NamedTuple):
    s: State
    rules: Rules
    marks: Marks
    """One for each cell, then two for each mover, then one more for each cell if any crumbles."""
    tiles: NDArray[np.uint16]
    labels: NDArray[np.int8]
    """For a key's or a door's cell, its colour's bit. For a teleport's, its index in `arrival_x`, or -1."""
    sights: list[Sight]
    """Two for each cell: leftwards, then rightwards."""
    columns: list[Column]
    movers: list[Mover]
    zones: NDArray[np.int32]
    """The movers that matter in zone `z` are listed in `zones[zones[z] : zones[z + 1]]`."""
    distance: NDArray[np.int32]
    """Steps to the goal, or to each coin of the tour, in a layer for each set of keys. For fitness only."""
    tour: list[Stop]


class WorldWithMechanics(World):
    """Of a level that needs `mechanics/`. Other levels neither compile that code nor run it."""


WorldWithMechanics.__name__ = "platformer2d_with_mechanics"


def by_world(plain: F, with_mechanics: Callable[..., Any]) -> F:
    """A function of a world that is one of these two, by the world's class."""
    functions: dict[type, Callable[..., Any]] = {World: plain, WorldWithMechanics: with_mechanics}

    def either(w: World, *more: Any) -> Any:
        return functions[type(w)](w, *more)

    resolve_by_class(either, functions)
    return cast(F, either)
