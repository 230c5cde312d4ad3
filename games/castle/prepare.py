"""From a level's grids and settings to the records that the rules read."""

from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from gpagents.errors import InputError
from gpagents.games.castle.distances import measure, nearest_exit, number_rooms, walk_length
from gpagents.games.castle.legend import (
    DIFFICULTIES,
    DIRECTIONS,
    EMPTY,
    KINDS,
    ORDERS,
    RECRUITS,
    STONE,
    VICTORY,
    Breed,
    Kind,
    Mode,
    Order,
    Weapon,
)
from gpagents.games.castle.progress import BOSS_STEPS
from gpagents.games.castle.settings import TRAITS
from gpagents.games.castle.world import (
    ALL_MARKS,
    CELLS,
    FOOTPRINTS,
    MARGIN,
    MAX_DOORS,
    MAX_ENEMIES,
    MAX_SIDE,
    NOBODY,
    STEPS,
    STRIDE,
    UNIT,
    BreedRules,
    Cell,
    Enemy,
    Rules,
    State,
    World,
    centre_of,
)
from gpagents.games.marks import new_marks
from gpagents.games.records import record, records
from gpagents.games.settings import Settings, time_limit
from gpagents.levels.model import Level, Point

Layer = NDArray[np.uint8]
"""A tile for each cell of the framed map."""

_AS_GIVEN = (
    *("health", "ammo", "walk_speed", "run_speed", "turn_speed", "door_time", "door_hold"),
    *("enemy_damage", "compass", "progress_time", "explore_time"),
)


def cell_of(point: Point) -> int:
    return (point.y + MARGIN) * STRIDE + point.x + MARGIN


def point_of(cell: int) -> Point:
    return Point(cell % STRIDE - MARGIN, cell // STRIDE - MARGIN)


def sort_tiles(level: Level) -> tuple[Layer, Layer, Layer]:
    """The ground, the enemies and their orders. Any tile may be in either grid; the second is on top."""
    height, width = level.grids[0].shape
    if max(height, width) > MAX_SIDE:
        raise InputError(level.label, f"is {width} x {height}", f"Keep it within {MAX_SIDE} x {MAX_SIDE}.")
    layers = np.full((3, STRIDE, STRIDE), EMPTY, np.uint8)
    layers[0] = STONE
    inside = layers[:, MARGIN : MARGIN + height, MARGIN : MARGIN + width]
    inside[0] = EMPTY
    for grid in level.grids:
        if grid.shape[0] > height or grid.shape[1] > width:
            raise InputError(level.label, "its second grid is larger than its first", "Make them one size.")
        ys, xs = np.nonzero(grid != EMPTY)
        tiles = grid[ys, xs]
        inside[np.isin(tiles, list(RECRUITS)) + 2 * np.isin(tiles, list(ORDERS)), ys, xs] = tiles
    ground, recruits, orders = layers.reshape(3, CELLS)
    return ground, recruits, orders


def _require_floor(level: Level, ground: Layer, point: Point, what: str) -> int:
    height, width = level.grids[0].shape
    where = f"{what} at {point.x},{point.y}"
    if not (0 <= point.x < width and 0 <= point.y < height):
        raise InputError(level.label, f"{where} is outside the level", "Move it onto open floor.")
    if KINDS[ground[cell_of(point)]] >= Kind.PROP:
        raise InputError(
            level.label, f"{where} is in a wall, a door or furniture", "Move it onto open floor."
        )
    return cell_of(point)


def _default_order(ground: Layer, cell: int, breed: Breed) -> Order:
    """An enemy without orders faces the longest open line. Dogs roam."""

    def open_cells(direction: int) -> int:
        return int(np.argmax(KINDS[ground[cell :: STEPS[direction]]] >= Kind.DOOR))

    return Order(
        Mode.PATROLLING if breed == Breed.DOG else Mode.STANDING, max(range(0, 8, 2), key=open_cells)
    )


def _post_enemies(level: Level, settings: Settings, rules: Rules, layers: tuple[Layer, Layer, Layer]) -> None:
    ground, recruits, orders = layers
    for breed, traits in TRAITS.items():
        values = traits._asdict() | {"health": settings[f"{breed.name.lower()}_health"]}
        for speed in ("patrol_speed", "chase_speed"):
            values[speed] = max(1, values[speed] * settings["enemy_speed"] // 100)
        rules.breeds[breed] = record(BreedRules, **values)
    difficulty = DIFFICULTIES.index(settings["difficulty"])
    present = [code for code, recruit in RECRUITS.items() if recruit.difficulty <= difficulty]
    cells = np.flatnonzero(np.isin(recruits, present)).tolist()
    if len(cells) > MAX_ENEMIES:
        raise InputError(level.label, f"has {len(cells)} enemies", f"Keep to {MAX_ENEMIES} at most.")
    rules.enemy_count = len(cells)
    for index, cell in enumerate(cells):
        x, y = centre_of(cell)
        _require_floor(level, ground, point_of(cell), "the enemy")
        breed = RECRUITS[recruits[cell]].breed
        order = ORDERS.get(orders[cell]) or _default_order(ground, cell, breed)
        health = rules.breeds[breed].health
        rules.enemies[index] = record(
            Enemy, x=x, y=y, cell=cell, breed=breed, health=health, **order._asdict()
        )


def _map_cells(ground: Layer, recruits: Layer, orders: Layer, distance: NDArray[np.int64]) -> list[Cell]:
    cells = records(Cell, CELLS)
    columns = cast(NDArray[Any], cells)
    rooms = np.zeros(CELLS, np.int64)
    number_rooms(KINDS[ground], rooms)
    columns["tile"], columns["room"], columns["distance"], columns["turn"] = ground, rooms, distance, -1
    for code, order in ORDERS.items():
        if order.mode == Mode.STANDING:
            columns["turn"][(orders == code) & (recruits == EMPTY)] = order.direction
    return cells


def _count_things(level: Level, ground: Layer, rules: Rules) -> None:
    kinds = KINDS[ground]
    doors = np.flatnonzero(kinds == Kind.DOOR)
    if len(doors) > MAX_DOORS:
        raise InputError(level.label, f"has {len(doors)} doors", f"Keep to {MAX_DOORS} at most.")
    rules.door_count, rules.doors[: len(doors)] = len(doors), doors.tolist()
    rules.floor_count = int(np.count_nonzero((kinds < Kind.PROP) | (kinds == Kind.PUSH_WALL))) + len(doors)
    rules.item_count = int(np.count_nonzero((kinds >= Kind.KEY) & (kinds <= Kind.TREASURE)))


def _plan_journey(w: World, ground: Layer, bosses: list[int]) -> None:
    rules, length = w.rules, walk_length(w)
    needs_boss = rules.boss_wins or (
        bool(bosses) and measure(ground, [], rules.any_side)[rules.start, 0] != length
    )
    rules.key_bearer = bosses[0] if needs_boss else NOBODY
    rules.journey = max(0, length) + BOSS_STEPS * int(needs_boss)
    rules.exit_x, rules.exit_y = centre_of(nearest_exit(ground, rules.start, rules.any_side))


def treasure_marks(level: Level, w: World) -> dict[Point, tuple[int, int]]:
    """Whoever has stood on a treasure has taken it."""
    cells = np.flatnonzero(KINDS[np.asarray(w.cells)["tile"]] == Kind.TREASURE).tolist()
    return {point_of(cell): (FOOTPRINTS + cell, -1) for cell in cells}


def prepare(level: Level, settings: Settings) -> World:
    assert level.start
    ground, recruits, orders = layers = sort_tiles(level)
    if level.goal:
        ground[_require_floor(level, ground, level.goal, "the goal")] = VICTORY
    rules = record(
        Rules,
        start=_require_floor(level, ground, level.start, "the start"),
        angle=45 * DIRECTIONS.index(settings["facing"]),
        weapon=Weapon[settings["weapon"].upper()],
        any_side=settings["switch_sides"] == "any",
        sight=settings["sight"] * UNIT,
        varies=settings["vary"],
        start_time=time_limit(settings, settings["start_time"]),
        **{name: settings[name] for name in _AS_GIVEN},
    )
    _count_things(level, ground, rules)
    _post_enemies(level, settings, rules, layers)
    bosses = [i for i in range(rules.enemy_count) if rules.enemies[i].breed == Breed.BOSS]
    posts, aims = [rules.enemies[boss].cell for boss in bosses], ground.copy()
    rules.boss_wins = settings["boss_wins"] and bool(bosses)
    if rules.boss_wins:
        aims[posts] = VICTORY  # For measuring only: the way leads to a boss as to an exit.
    distance = measure(aims, posts, rules.any_side)
    world = World(record(State), rules, new_marks(ALL_MARKS), _map_cells(ground, recruits, orders, distance))
    _plan_journey(world, aims, bosses)
    earnable = rules.journey * rules.progress_time + rules.floor_count * rules.explore_time
    rules.time_limit = time_limit(settings, rules.start_time + earnable)
    return world
