"""Turns a level and its settings into a world, and tells when nobody could win it."""

from math import ceil
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from gpagents.errors import InputError
from gpagents.games.contract import Offset
from gpagents.games.marks import new_marks
from gpagents.games.platformer2d import fitting, terrain
from gpagents.games.platformer2d.distances import UNREACHABLE, flying_distances, walking_distances
from gpagents.games.platformer2d.placing import movers_of, zones_of
from gpagents.games.platformer2d.world import (
    COIN_TAKEN,
    CRUMBLING,
    FLOOR,
    OVER_DANGER,
    SOLID,
    ZONE_WIDTH_SHIFT,
    Column,
    Mover,
    Rules,
    Sight,
    State,
    World,
    cell_at,
)
from gpagents.games.records import record
from gpagents.games.settings import Settings, time_limit
from gpagents.games.shared.platforming import (
    FRAME_RATE,
    TILE,
    acceleration,
    jump_rules,
    launch_speed,
    speed,
    units,
)
from gpagents.levels.model import Grid, Level, Point

MAX_CELLS = 2048 * 2048
_SPEEDS = ("run_speed", "climb_speed", "enemy_speed", "shot_speed", "platform_speed")
_LENGTHS = ("enemy_size", "wake_distance", "plant_height", "enemy_scatter", "platform_scatter")
# The default time limit: this many seconds, and this many times what the way takes at full speed.
_SPARE_SECONDS, _DAWDLING = 20, 6


def _rules_of(level: Level, settings: Settings) -> Rules:
    assert level.start
    goal = level.goal or level.start
    height, width = level.grids[0].shape
    # Even a bounce off a hopping enemy on the top row stays under the top of the arrays.
    sky = ceil(max(settings["jump_height"], settings["bounce_height"] + settings["enemy_hop"] + 1)) + 3
    sky += fitting.more_sky(level, settings)
    rules = record(
        Rules,
        width=width + 2,
        sky=sky,
        origin=sky * (width + 2) + 1,
        zones_across=((width + 2) >> ZONE_WIDTH_SHIFT) + 1,
        bottom=height * TILE,
        half_width=units(settings["body_width"] / 2),
        half_height=units(settings["body_height"] / 2),
        plant_frames=round(settings["plant_seconds"] * FRAME_RATE),
        compass=settings["compass"] and settings["finish"] != "coins",
        **jump_rules(settings),
        **{name: speed(settings[name]) for name in _SPEEDS},
        **{name: units(settings[name]) for name in _LENGTHS},
        **{name: acceleration(settings[name]) for name in ("acceleration", "air_acceleration")},
    )
    rules.start_x, rules.goal_x = (mark.x * TILE + TILE // 2 for mark in (level.start, goal))
    rules.start_y, rules.goal_y = ((mark.y + 1) * TILE - rules.half_height for mark in (level.start, goal))
    rules.body_height = 2 * rules.half_height
    rules.bounce_speed = launch_speed(settings["bounce_height"], rules.gravity)
    # Wings make for a slower arc than a jump's.
    rules.hop_frames = max(2, 3 * launch_speed(settings["enemy_hop"], rules.gravity) // rules.gravity)
    flight = settings["shot_range"] * TILE // rules.shot_speed + 1
    rules.cannon_frames = max(round(settings["cannon_seconds"] * FRAME_RATE), flight)
    rules.closing_speed = rules.run_speed + max(rules.enemy_speed, rules.shot_speed)
    rules.patience = FRAME_RATE + 3 * TILE // min(rules.run_speed, rules.climb_speed)
    return rules


def _distances(tiles: Grid, movers: NDArray[Any], rules: Rules) -> NDArray[np.int32]:
    """By the best estimate that finds a way from the start: on foot, else flying, else in a straight line."""
    start = cell_at(rules, rules.start_x, rules.start_y)
    below = terrain.over(terrain.has(tiles, FLOOR)).ravel()[start :: rules.width]
    distance = walking_distances(tiles, movers, rules)
    # A start in mid-air counts from the first place below it that has a distance.
    fall = distance[start :: rules.width][: below.argmax() + 1 if below.any() else None]
    if fall.max() == UNREACHABLE:
        distance = flying_distances(tiles)
        rules.walled_off = distance[start] == UNREACHABLE
        if rules.walled_off:
            rows, columns = np.indices(tiles.shape, np.int32).reshape(2, -1)
            row, column = divmod(int(cell_at(rules, rules.goal_x, rules.goal_y)), int(rules.width))
            distance = abs(rows - row) + abs(columns - column)
        fall = distance[start : start + 1]
    rules.start_distance = fall[fall != UNREACHABLE][0]
    rules.progress_a_step = 1 / (rules.start_distance + 1)
    return np.where(distance == UNREACHABLE, 2 * rules.start_distance + 1, distance).astype(np.int32)


def prepare(level: Level, settings: Settings) -> World:
    if level.grids[0].size > MAX_CELLS:
        raise InputError(level.label, "is too large", f"Keep a platformer2d level to {MAX_CELLS:,} cells.")
    rules = _rules_of(level, settings)
    chars = terrain.with_margin(level.grids[0], rules.sky)
    goal = None
    if level.goal and settings["finish"] != "coins":
        goal = slice(None) if settings["finish"] == "column" else level.goal.y + rules.sky, level.goal.x + 1
    tiles = terrain.tiles_of(chars, goal)
    if settings["ceiling"] == "closed":
        tiles[: rules.sky] |= SOLID
    labels = fitting.fit_mechanics(level, settings, chars, tiles, rules)
    columns = terrain.columns_of(tiles)
    tiles[~columns["safe"]] |= OVER_DANGER
    sights = terrain.sights_of(tiles, columns, int(settings["jump_height"]))
    movers = movers_of(level, chars, tiles, rules, settings)
    distance = _distances(tiles, movers, rules) if goal else np.zeros(tiles.size, np.int32)
    # Nothing should get this high, and the lid makes certain that nothing leaves the arrays.
    tiles[0] |= SOLID
    rules.mover_marks = tiles.size
    rules.crumble_marks = tiles.size + 2 * len(movers)
    on_tracks = movers["speed"] > 0
    rules.varies = bool(np.where(on_tracks, rules.platform_scatter, rules.enemy_scatter).any())
    way = max(rules.start_distance, rules.width) * TILE // min(rules.run_speed, 2 * rules.climb_speed)
    waits = int(movers["patience"].sum())
    rules.time_limit = time_limit(settings, _SPARE_SECONDS * FRAME_RATE + _DAWDLING * way + waits)
    return World(
        record(State),
        rules,
        new_marks(rules.crumble_marks + tiles.size * bool(terrain.has(tiles, CRUMBLING).any())),
        tiles.ravel(),
        labels.ravel(),
        cast(list[Sight], sights.ravel()),
        cast(list[Column], columns.ravel()),
        cast(list[Mover], movers),
        zones_of(level.label, movers, rules, len(tiles)),
        distance,
    )


def why_impossible(level: Level, w: World) -> str | None:
    if w.rules.walled_off:
        return "the goal is walled off from the start"
    across = abs(w.rules.goal_x - w.rules.start_x) - TILE
    if across > w.rules.time_limit * (w.rules.run_speed + w.rules.platform_speed):
        return f"the goal is too far away to reach in {w.rules.time_limit} frames"
    return None


def body(w: World) -> tuple[Offset, Offset]:
    """With one unit more on every side, for what it stands on or leans against."""
    across, down = int(w.rules.half_width), int(w.rules.half_height)
    return (-across - 1, -down - 1, 0), (across, down, 0)


def coin_marks(level: Level, w: World) -> dict[Point, tuple[int, int]]:
    coins = np.argwhere(level.grids[0] == ord("o")).tolist()
    return {Point(x, y): (int(cell_at(w.rules, x * TILE, y * TILE)), COIN_TAKEN) for y, x in coins}
