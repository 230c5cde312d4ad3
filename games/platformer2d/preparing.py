"""Turns a level and its settings into a world."""

from math import ceil
from typing import cast

import numpy as np

from gpagents.errors import InputError
from gpagents.games.contract import Offset
from gpagents.games.marks import new_marks
from gpagents.games.platformer2d import fitting, terrain
from gpagents.games.platformer2d.cells import cell_at
from gpagents.games.platformer2d.estimating import Estimator
from gpagents.games.platformer2d.layout import Layout
from gpagents.games.platformer2d.placing import movers_of, zones_of
from gpagents.games.platformer2d.world import (
    COIN_TAKEN,
    CRUMBLING,
    OVER_DANGER,
    SOLID,
    ZONE_WIDTH_SHIFT,
    Column,
    Mover,
    Rules,
    Sight,
    State,
    Stop,
    World,
    WorldWithMechanics,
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
from gpagents.levels.model import Level, Point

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
    distance, tour = Estimator(Layout(tiles, labels, rules), movers).tables()
    # Nothing should get this high, and the lid makes certain that nothing leaves the arrays.
    tiles[0] |= SOLID
    rules.mover_marks = tiles.size
    rules.crumble_marks = tiles.size + 2 * len(movers)
    on_tracks = movers["speed"] > 0
    rules.varies = bool(np.where(on_tracks, rules.platform_scatter, rules.enemy_scatter).any())
    way = max(rules.start_distance, rules.width) * TILE // min(rules.run_speed, 2 * rules.climb_speed)
    waits = int(movers["patience"].sum())
    rules.time_limit = time_limit(settings, _SPARE_SECONDS * FRAME_RATE + _DAWDLING * way + waits)
    return (WorldWithMechanics if rules.has_mechanics else World)(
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
        cast(list[Stop], tour),
    )


def body(w: World) -> tuple[Offset, Offset]:
    """With one unit more on every side, for what it stands on or leans against."""
    across, down = int(w.rules.half_width), int(w.rules.half_height)
    return (-across - 1, -down - 1, 0), (across, down, 0)


def coin_marks(level: Level, w: World) -> dict[Point, tuple[int, int]]:
    coins = np.argwhere(level.grids[0] == ord("o")).tolist()
    return {Point(x, y): (int(cell_at(w.rules, x * TILE, y * TILE)), COIN_TAKEN) for y, x in coins}
