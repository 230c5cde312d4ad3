"""What moves in the walls, and what passes between them: doors, push-walls, sight and sound."""

from gpagents.games.castle.legend import EMPTY, GOLD_KEY, KINDS, PUSH_WALL, STONE, Kind
from gpagents.games.castle.world import (
    CHANGED,
    DROPPED,
    HEARD,
    OCCUPANT,
    OPENED,
    SEALED,
    SHUT,
    STEPS,
    STRIDE,
    UNIT,
    UNIT_BITS,
    World,
    door_gap,
    room_of,
    tile_at,
)
from gpagents.games.compiling import compiled
from gpagents.games.marks import get_mark, set_mark

PUSH_SPEED = 4
PUSH_CELLS = 2


@compiled
def open_door(w: World, cell: int) -> None:
    """Start a door opening from where it stands, or keep it open for longer."""
    frame, rules = w.s.frame, w.rules
    if get_mark(w.marks, SHUT + cell) - frame < rules.door_time:
        set_mark(w.marks, OPENED + cell, max(1, frame - door_gap(w, cell)))
    shut = frame + rules.door_hold + 2 * rules.door_time
    set_mark(w.marks, SHUT + cell, shut)
    for direction in range(0, 8, 2):
        set_mark(w.marks, SEALED + room_of(w, cell + STEPS[direction]), shut)


@compiled
def is_sealed_off(w: World, room: int, frames: int) -> bool:
    """Whether the player is elsewhere, and all the room's doors have been shut for so many frames."""
    return get_mark(w.marks, SEALED + room) + frames < w.s.frame and room != room_of(w, w.s.cell)


@compiled
def push_wall(w: World, cell: int, direction: int) -> bool:
    """Start the wall on `cell` towards the next one, if that is free. It never buries a key or an exit."""
    s, beyond = w.s, cell + STEPS[direction]
    tile = tile_at(w, beyond)
    free = beyond != s.cell and (KINDS[tile] == Kind.FLOOR or Kind.KEY < KINDS[tile] < Kind.PROP)
    if (
        not free
        or get_mark(w.marks, OCCUPANT + beyond) > 0
        or get_mark(w.marks, DROPPED + beyond) == GOLD_KEY
    ):
        return False
    s.push_from, s.push_onto = EMPTY if tile_at(w, cell) == PUSH_WALL else s.push_onto, tile
    set_mark(w.marks, CHANGED + cell, STONE)
    set_mark(w.marks, CHANGED + beyond, STONE)
    s.push_cell, s.push_direction, s.push_offset = cell, direction, 0
    return True


@compiled
def slide_wall(w: World) -> None:
    s = w.s
    s.push_offset += PUSH_SPEED
    if s.push_offset >= UNIT:
        left, s.push_cell = s.push_cell, 0
        set_mark(w.marks, CHANGED + left, s.push_from)
        s.push_cells -= 1
        if s.push_cells > 0:
            push_wall(w, left + STEPS[s.push_direction], s.push_direction)


@compiled
def can_see(w: World, x: int, y: int) -> bool:
    """Whether the line from the player to a point crosses no wall, and no door that is over half shut."""
    s, cell = w.s, w.s.cell
    dx, dy = abs(x - s.x), abs(y - s.y)
    step_x, step_y = 1 if x > s.x else -1, STRIDE if y > s.y else -STRIDE
    # In half units from the middle of the player's own unit, so that the line never starts on a border.
    to_x, to_y = 2 * ((~s.x if x > s.x else s.x) % UNIT) + 1, 2 * ((~s.y if y > s.y else s.y) % UNIT) + 1
    lead = to_x * dy - to_y * dx
    crossings = abs((x >> UNIT_BITS) - (s.x >> UNIT_BITS)) + abs((y >> UNIT_BITS) - (s.y >> UNIT_BITS))
    for _ in range(crossings - 1):
        cell += step_x if lead < 0 else step_y
        lead += 2 * UNIT * (dy if lead < 0 else -dx)
        kind = KINDS[tile_at(w, cell)]
        if kind > Kind.DOOR or (kind == Kind.DOOR and 2 * door_gap(w, cell) < w.rules.door_time):
            return False
    return True


@compiled
def spread_noise(w: World) -> None:
    """Mark as hearing a shot the player's room, and every room that open doors join to it."""
    frame, heard = w.s.frame, w.marks.values
    set_mark(w.marks, HEARD + w.cells[w.s.cell].room, frame)
    spreading = True
    while spreading:
        spreading = False
        for door in range(w.rules.door_count):
            cell = w.rules.doors[door]
            if heard[SHUT + cell] > frame:
                for direction in range(0, 8, 2):
                    doorway = HEARD + w.cells[cell].room
                    beside = HEARD + w.cells[cell + STEPS[direction]].room
                    if beside != HEARD and (heard[doorway] == frame) != (heard[beside] == frame):
                        set_mark(w.marks, beside if heard[doorway] == frame else doorway, frame)
                        spreading = True
