"""Turning a checked level into the arrays that the rules read."""

from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from gpagents.errors import InputError
from gpagents.games.marks import new_marks
from gpagents.games.platformer3d.enemies import DISTRICT, MAX_ENEMIES
from gpagents.games.platformer3d.layout import Block, block_of, landed_start, with_marks_lifted
from gpagents.games.platformer3d.leaps import Physics, rays
from gpagents.games.platformer3d.legend import COIN, ENEMY, GLASS, LAVA, SOLIDS
from gpagents.games.platformer3d.patrols import lay_patrols, list_districts
from gpagents.games.platformer3d.routes import UNREACHABLE, measure_routes, survey
from gpagents.games.platformer3d.world import (
    BURNS,
    FENCE,
    HOLDS_COIN,
    LOW_MARGIN,
    OPAQUE,
    SIDE_MARGIN,
    SOLID,
    Enemy,
    Rules,
    Spot,
    State,
    World,
    cell_at,
    coordinates,
    middle,
)
from gpagents.games.records import record, records
from gpagents.games.settings import Settings, time_limit
from gpagents.games.shared.platforming import TILE, jump_rules, speed
from gpagents.levels.model import Level, Point

# The default time limit is enough to walk over every spot several times, as exploring by footprints does.
_SPARE_FRAMES = 1200
_WALKS_A_SPOT = 6
_MANY_SPOTS = 500_000
"""With more, routes leave out oblique jumps, which cost most of the time and memory of a survey."""

_BITS = np.zeros(256, np.uint8)
_BITS[list(SOLIDS)] = SOLID | OPAQUE
_BITS[[GLASS, LAVA, COIN]] = SOLID, BURNS, HOLDS_COIN


def _cells_of(block: Block) -> NDArray[np.uint8]:
    cells = np.frombuffer(bytearray(block.data).translate(_BITS.tobytes()), np.uint8).reshape(block.shape)
    cells[[0, -1]] = cells[:, [0, -1]] = cells[:, :, [0, -1]] = SOLID | FENCE
    return cells.ravel()


def coin_marks(level: Level, w: World) -> dict[Point, tuple[int, int]]:
    cells = np.column_stack(coordinates(w.rules, w.coins)).tolist()
    return {Point(*cell): (w.rules.first_coin_mark + index, -1) for index, cell in enumerate(cells)}


def _aim(rules: Rules, cells: NDArray[np.uint8]) -> int:
    """The lowest cell from which a player reaches up to the goal."""
    goal = cell_at(rules, rules.goal_x, rules.goal_y, rules.goal_z)
    return int(goal if cells[goal - rules.layer] & (SOLID | BURNS) else goal - rules.layer)


def _spots_of(rules: Rules, cells: NDArray[np.uint8], aim: int) -> list[Spot]:
    """The cell `aim` counts as a spot even in mid-air, so that routes lead to a goal that hangs."""
    layer = rules.layer
    stands = (cells[layer:] & (SOLID | BURNS) == 0) & (cells[:-layer] & (SOLID | FENCE) == SOLID)
    stands[aim - layer] = not cells[aim] & BURNS
    found = (np.flatnonzero(stands) + layer).astype(np.int32)
    spots = records(Spot, len(found))
    table = cast(NDArray[Any], spots)
    table["cell"] = found
    table["x"], table["y"], table["z"] = coordinates(rules, found)
    return spots


def _rules_of(level: Level, settings: Settings) -> Rules:
    assert level.goal
    return record(
        Rules,
        **jump_rules(settings),
        goal_x=middle(level.goal.x),
        goal_y=middle(level.goal.y),
        goal_z=level.goal.z * TILE,
        speed=speed(settings["speed"]),
        enemy_speed=speed(settings["enemy_speed"]),
        heading=settings["heading"] % 360,
        sight=settings["sight"] * TILE,
        compass=settings["compass"],
    )


def _distances(w: World, aim: int, physics: Physics) -> NDArray[np.int32]:
    links = survey(w, physics.climb, *rays(physics, oblique=len(w.spots) <= _MANY_SPOTS))
    distances = np.full(len(w.spots), UNREACHABLE, np.int32)
    if w.ground[aim] >= 0:
        measure_routes(w.spots, int(w.ground[aim]), *links, distances)
    return distances


def _grade_progress(w: World, distance: NDArray[np.int32], goal: Point) -> None:
    """Spots with no known route come after all the others, in order of their straight distance."""
    spots, lost = cast(NDArray[Any], w.spots), distance == UNREACHABLE
    w.rules.has_route = not lost[w.rules.start]
    straight = sum(np.abs(spots[axis][lost] - np.int32(at)) for axis, at in zip("xyz", goal, strict=True))
    distance[lost] = distance[~lost].max(initial=1) + straight
    spots["distance"] = distance
    w.rules.progress_a_step = 1 / distance[w.rules.start]
    w.rules.route_frames = int(distance[w.rules.start]) * TILE / w.rules.speed


def prepare(level: Level, settings: Settings) -> World:
    level = with_marks_lifted(level)
    assert level.goal
    start, rules = landed_start(level), _rules_of(level, settings)
    physics = Physics.of(rules)
    block = block_of(level, LOW_MARGIN, physics.climb + 4, SIDE_MARGIN)
    rules.row, rules.layer = block.shape[2], block[0].size
    rules.origin = LOW_MARGIN * rules.layer + SIDE_MARGIN * (rules.row + 1)
    rules.districts_a_row = rules.row // DISTRICT + 1
    coins, homes = np.flatnonzero(block == COIN), np.flatnonzero(block == ENEMY)
    if len(homes) > MAX_ENEMIES:
        raise InputError(level.label, f"has {len(homes):,} enemies", f"Keep to {MAX_ENEMIES:,}.")
    cells = _cells_of(block)
    del block
    aim = _aim(rules, cells)
    spots = _spots_of(rules, cells, aim)
    rules.first_coin_mark, rules.first_enemy_mark = len(spots), len(spots) + len(coins)
    rules.varies = settings["vary_enemies"] and len(homes) > 0
    rules.time_limit = time_limit(settings, _SPARE_FRAMES + _WALKS_A_SPOT * len(spots) * TILE // rules.speed)
    marks, ground = new_marks(rules.first_enemy_mark + len(homes)), np.empty(len(cells), np.int32)
    enemies, no_districts = records(Enemy, len(homes)), np.zeros(0, np.int32)
    w = World(record(State), rules, marks, cells, ground, spots, coins, enemies, no_districts)
    distances = _distances(w, aim, physics)
    rules.start = ground[cell_at(rules, start.x * TILE, start.y * TILE, start.z * TILE)]
    _grade_progress(w, distances, level.goal)
    lay_patrols(w, homes, settings["patrol"])
    return w._replace(districts=list_districts(w))
