"""What the player senses: named facts for programs, and eleven 5x5 grids for networks."""

from enum import IntEnum

from gpagents.games.castle.legend import GOLD, KINDS, SILVER, Kind
from gpagents.games.castle.player import is_wanted
from gpagents.games.castle.weapons import in_sights
from gpagents.games.castle.world import (
    FOOTPRINTS,
    NOBODY,
    OCCUPANT,
    STEPS,
    UNIT,
    World,
    centre_of,
    facing,
    gap_to,
    item_at,
    kind_for_player,
    relative,
)
from gpagents.games.compiling import as_int, compiled
from gpagents.games.marks import get_mark
from gpagents.games.vocabulary import Word, Words

ITEM_RANGE = 6
FAR = 64
"""The reading of `enemy_distance` with nobody in view."""
GRID_SIDE = 5
GRID_CELLS = GRID_SIDE**2
_STRAIGHT = 5
"""A cell is straight ahead within one unit to the side for this many ahead: about 11 degrees."""


class Sensor(Words):
    """Up to `ENEMY_VISIBLE` in threes (ahead, left, right), which `sense` relies on."""

    WALL_AHEAD = Word("The cell ahead can't be entered or opened.")
    WALL_LEFT = Word("The cell on the left can't be entered or opened.")
    WALL_RIGHT = Word("The cell on the right can't be entered or opened.")
    DOOR_AHEAD = Word("A door that the player can open is ahead.")
    DOOR_LEFT = Word("A door that the player can open is on the left.")
    DOOR_RIGHT = Word("A door that the player can open is on the right.")
    EXIT_AHEAD = Word("An exit is the cell ahead.")
    EXIT_LEFT = Word("An exit is the cell on the left.")
    EXIT_RIGHT = Word("An exit is the cell on the right.")
    VISITED_AHEAD = Word("The player has stood on the cell ahead.")
    VISITED_LEFT = Word("The player has stood on the cell on the left.")
    VISITED_RIGHT = Word("The player has stood on the cell on the right.")
    FRESHEST_AHEAD = Word("The player faces the middle of the least visited neighbouring cell.", assist=True)
    FRESHEST_LEFT = Word("Facing the least visited neighbouring cell takes a turn to the left.", assist=True)
    FRESHEST_RIGHT = Word(
        "Facing the least visited neighbouring cell takes a turn to the right.", assist=True
    )
    ENEMY_AHEAD = Word("The nearest enemy in view is in the sights.", assist=True)
    ENEMY_LEFT = Word("Aiming at the nearest enemy in view takes a turn to the left.", assist=True)
    ENEMY_RIGHT = Word("Aiming at the nearest enemy in view takes a turn to the right.", assist=True)
    COMPASS_AHEAD = Word("The exit is somewhere ahead.", group="compass")
    COMPASS_LEFT = Word("The exit is somewhere to the left.", group="compass")
    COMPASS_RIGHT = Word("The exit is somewhere to the right.", group="compass")
    ITEM_AHEAD = Word("Something that the player would pick up lies within six cells straight ahead.")
    ITEM_LEFT = Word("The same, to the left.")
    ITEM_RIGHT = Word("The same, to the right.")
    KEY_AHEAD = Word("A key lies within six cells straight ahead.", group="items")
    KEY_LEFT = Word("A key lies within six cells to the left.", group="items")
    KEY_RIGHT = Word("A key lies within six cells to the right.", group="items")
    AMMO_AHEAD = Word("Ammunition lies within six cells straight ahead.", group="items")
    AMMO_LEFT = Word("Ammunition lies within six cells to the left.", group="items")
    AMMO_RIGHT = Word("Ammunition lies within six cells to the right.", group="items")
    HEALTH_AHEAD = Word("Food or first aid lies within six cells straight ahead.", group="items")
    HEALTH_LEFT = Word("Food or first aid lies within six cells to the left.", group="items")
    HEALTH_RIGHT = Word("Food or first aid lies within six cells to the right.", group="items")
    GUN_AHEAD = Word("A gun lies within six cells straight ahead.", group="items")
    GUN_LEFT = Word("A gun lies within six cells to the left.", group="items")
    GUN_RIGHT = Word("A gun lies within six cells to the right.", group="items")
    TREASURE_AHEAD = Word("Treasure lies within six cells straight ahead.", group="items")
    TREASURE_LEFT = Word("Treasure lies within six cells to the left.", group="items")
    TREASURE_RIGHT = Word("Treasure lies within six cells to the right.", group="items")
    ENEMY_VISIBLE = Word("An enemy is in view, on any side.")
    ENEMY_DISTANCE = Word("Cells to the nearest enemy in view; 64 with none.", 0, 12)
    HEALTH = Word("Health left.", 0, 100, 10)
    AMMO = Word("Rounds left.", 0, 40, 4)
    HAS_AMMO = Word("The player holds a loaded gun, not the knife.")
    HAS_GOLD_KEY = Word("The player has the gold key.")
    HAS_SILVER_KEY = Word("The player has the silver key.")
    HURT = Word("The player was hit in the last half second.")
    BLOCKED = Word("The player tried to move in the last frame, and got under half of the way.")
    MOVED_FORWARD = Word("The player moved forward in the last quarter second.")
    MOVED_BACK = Word("The player moved backward in the last quarter second.")
    TURNED_LEFT = Word("The player turned left in the last quarter second.")
    TURNED_RIGHT = Word("The player turned right in the last quarter second.")


class Grid(IntEnum):
    """The pickups have the numbers of their kinds."""

    FLOOR = 0
    EXIT = 1
    KEY = 2
    AMMO = 3
    HEALTH = 4
    GUN = 5
    TREASURE = 6
    WALL = 7
    DOOR = 8
    ENEMY = 9
    VISITED = 10


def _grid_word(grid: Grid, row: int, column: int) -> Word:
    ahead, right = 2 - row, column - 2
    parts = [(ahead, "ahead", "behind"), (right, "right", "left")]
    where = ", ".join(f"{abs(n)} {more if n > 0 else less}" for n, more, less in parts if n) or "underfoot"
    name = grid.name.lower()
    return Word(f"The {name} grid: {where}.", group="grids", name=f"grid_{name}_{row}_{column}")


FIRST_GRID = len(Sensor)
SENSORS = (
    *Sensor.declared(),
    *(_grid_word(grid, *divmod(spot, GRID_SIDE)) for grid in Grid for spot in range(GRID_CELLS)),
)
NETWORK_INPUTS = ("grids", "blocked", "moved_forward", "moved_back", "turned_left", "turned_right")
_NEIGHBOUR_GRIDS = (Grid.WALL.value, Grid.DOOR.value, Grid.EXIT.value, Grid.VISITED.value)


@compiled
def _shows(w: World, grid: int, cell: int, direction: int) -> bool:
    if grid == Grid.VISITED:
        return get_mark(w.marks, FOOTPRINTS + cell) > 0
    if grid == Grid.ENEMY:
        return get_mark(w.marks, OCCUPANT + cell) > 0
    if Grid.KEY <= grid <= Grid.TREASURE:
        return bool(KINDS[item_at(w, cell)] == grid)
    kind = kind_for_player(w, cell, direction)
    if grid == Grid.FLOOR:
        return kind < Kind.PROP
    if grid == Grid.EXIT:
        return kind == Kind.SWITCH or kind == Kind.VICTORY
    return kind == (Kind.WALL if grid == Grid.WALL else Kind.DOOR)


@compiled
def _item_lies(w: World, direction: int, wanted: int) -> bool:
    """A `wanted` kind below `KEY` stands for anything of use."""
    for distance in range(1, ITEM_RANGE + 1):
        kind = KINDS[item_at(w, w.s.cell + distance * STEPS[direction])]
        if kind >= Kind.PROP:
            break
        if kind == wanted if wanted >= Kind.KEY else is_wanted(w, kind):
            return True
    return False


@compiled
def _bearing(w: World, family: int, side: int) -> bool:
    """Whether the freshest cell, the foe or the exit lies on that side of the player's exact heading."""
    s = w.s
    if family == Sensor.FRESHEST_AHEAD:
        x, y = centre_of(s.freshest)
    elif family == Sensor.ENEMY_AHEAD and s.foe != NOBODY:
        x, y = as_int(s.enemies[s.foe].x), as_int(s.enemies[s.foe].y)
    elif family == Sensor.COMPASS_AHEAD and w.rules.compass:
        x, y = w.rules.exit_x, w.rules.exit_y
    else:
        return False
    ahead, right = relative(s, x, y)
    if family == Sensor.COMPASS_AHEAD:
        return ahead > 0 if side == 0 else right < 0 if side == 1 else right > 0
    faced = in_sights(ahead, right) if family == Sensor.ENEMY_AHEAD else abs(right) * _STRAIGHT <= ahead
    return side == (0 if faced else 1 if right < 0 else 2)


@compiled
def _about_player(w: World, sensor: int) -> float:
    s = w.s
    if sensor == Sensor.ENEMY_VISIBLE:
        return s.foe != NOBODY
    if sensor == Sensor.ENEMY_DISTANCE:
        return FAR if s.foe == NOBODY else gap_to(s, s.enemies[s.foe]) // UNIT
    if sensor == Sensor.HEALTH:
        return s.health
    if sensor == Sensor.AMMO:
        return s.ammo
    if sensor == Sensor.HAS_AMMO:
        return s.ammo > 0
    if sensor == Sensor.HAS_GOLD_KEY:
        return s.keys & GOLD != 0
    if sensor == Sensor.HAS_SILVER_KEY:
        return s.keys & SILVER != 0
    if sensor == Sensor.BLOCKED:
        return s.blocked
    if sensor == Sensor.HURT:
        return s.hurt > s.frame
    if sensor == Sensor.MOVED_FORWARD:
        return s.advanced > s.frame
    if sensor == Sensor.MOVED_BACK:
        return s.retreated > s.frame
    return (s.turned_left if sensor == Sensor.TURNED_LEFT else s.turned_right) > s.frame


@compiled
def sense(w: World, sensor: int) -> float:
    ahead = facing(w.s)
    if sensor >= FIRST_GRID:
        grid, spot = (sensor - FIRST_GRID) // GRID_CELLS, (sensor - FIRST_GRID) % GRID_CELLS
        cell = (
            w.s.cell + (2 - spot // GRID_SIDE) * STEPS[ahead] + (spot % GRID_SIDE - 2) * STEPS[ahead + 2 & 7]
        )
        # The grids show a switch from every side.
        direction = 0
    elif sensor >= Sensor.ENEMY_VISIBLE:
        return float(_about_player(w, sensor))
    else:
        side = sensor % 3
        family = sensor - side
        direction = ahead + (0, -2, 2)[side] & 7
        if family >= Sensor.ITEM_AHEAD:
            return _item_lies(w, direction, Kind.KEY + (family - Sensor.KEY_AHEAD) // 3)
        if family >= Sensor.FRESHEST_AHEAD:
            return _bearing(w, family, side)
        cell, grid = w.s.cell + STEPS[direction], _NEIGHBOUR_GRIDS[family // 3]
    return _shows(w, grid, cell, direction)
