"""Fits the mechanics to a level: their settings in the rules' units, the start, and where teleports lead."""

from collections.abc import Iterable
from math import ceil

import numpy as np
from numpy.typing import NDArray

from gpagents.errors import InputError
from gpagents.games.legend import worded
from gpagents.games.platformer2d.cells import body_box, cell_in
from gpagents.games.platformer2d.legend import TELEPORTS
from gpagents.games.platformer2d.terrain import Tiles, has
from gpagents.games.platformer2d.world import (
    CHANGING,
    COIN,
    CRUMBLING,
    FASTEST,
    KEY,
    SOLID,
    SPRING,
    TELEPORT,
    Rules,
)
from gpagents.games.settings import Settings
from gpagents.games.shared.platforming import FRAME_RATE, SHIFT, TILE, launch_speed, speed, units
from gpagents.levels.model import Grid, Level, Mask, Point

Cell = tuple[int, int]
"""A row and a column of the arrays."""

_COLOURS = np.zeros(256, np.int8)
_COLOURS[list(b"klmKLM")] = 1, 2, 4, 1, 2, 4
_SPRINGS = {"s": "spring_height", "z": "strong_spring_height"}
MAX_TELEPORT_TILES = 10_000


def air_jump_height(settings: Settings) -> float:
    return float(settings["air_jump_height"] or settings["jump_height"])


def more_sky(level: Level, settings: Settings) -> int:
    """The rows above the level that springs, air jumps and a tall body need, besides those of a jump."""
    spring = max(settings[name] * (ord(char) in level.grids[0]) for char, name in _SPRINGS.items())
    return int(ceil(spring + settings["air_jumps"] * air_jump_height(settings) + settings["body_height"]) - 1)


def _read_settings(settings: Settings, rules: Rules) -> None:
    rules.foot = max(rules.half_height - TILE // 2, 0)
    rules.bulk, rules.jump_tiles = max(rules.half_width - TILE // 2, 0), int(settings["jump_height"])
    rules.air_jumps, rules.wall_jump = settings["air_jumps"], settings["wall_jump"]
    rules.air_jump_speed = launch_speed(air_jump_height(settings), int(rules.gravity))
    rules.wall_slide_speed, rules.wall_push = (
        speed(settings["wall_slide_speed"]),
        speed(settings["wall_push"]),
    )
    rules.dash_distance, rules.dash_speed = units(settings["dash_distance"]), speed(settings["dash_speed"])
    rules.drop_through = settings["drop_through"]
    rules.spring_speed = launch_speed(settings["spring_height"], int(rules.gravity))
    rules.strong_spring_speed = launch_speed(settings["strong_spring_height"], int(rules.gravity))
    rules.teleports_by_up = settings["teleport_by"] == "up"
    rules.breaks_by_touch = settings["break_by"] == "touch"
    rules.crumble_frames = max(round(settings["crumble_seconds"] * FRAME_RATE), 1)
    rules.regrow_frames = ceil(settings["regrow_seconds"] * FRAME_RATE)


def _standing_room(walls: Mask, rules: Rules, cells: Iterable[Cell]) -> tuple[int, int] | None:
    """The body's middle with its feet in the first of `cells` that has room, nudged aside if need be."""
    half, height = int(rules.half_width), int(rules.body_height)
    for row, column in cells:
        middle, feet = column * TILE + TILE // 2, (row + 1) * TILE
        rows = walls[(feet - height) >> SHIFT : row + 1]
        # The nearest place that fits is the middle, or has one side of the body against a cell's edge.
        against = [(column + edge) * TILE + side * half for edge in range(-4, 6) for side in (-1, 1)]
        for x in sorted([middle, *against], key=lambda x: abs(x - middle)):
            first, last = (x - half) >> SHIFT, (x + half - 1) >> SHIFT
            if 0 <= first <= column <= last and not rows[:, first : last + 1].any():
                return x - TILE, feet - height // 2 - int(rules.sky) * TILE
    return None


def _refusal(level: Level, rules: Rules, cell: Cell, cause: str, remedy: str) -> InputError:
    return InputError(level.cell_place(Point(cell[1] - 1, cell[0] - int(rules.sky))), cause, remedy)


def _no_room(level: Level, rules: Rules, cell: Cell, what: str) -> InputError:
    size = f"{2 * rules.half_width / TILE:.3g} by {rules.body_height / TILE:.3g} tiles"
    remedy = "Clear the tiles around it, move it, or lower `body_width` and `body_height`."
    return _refusal(level, rules, cell, f"the player's body, of {size}, doesn't fit at {what}", remedy)


def _patches(mask: Mask) -> list[list[Cell]]:
    """The groups of true cells that share sides."""
    cells = [(row, column) for row, column in np.argwhere(mask).tolist()]
    left, patches = set(cells), []
    for first in cells:
        if first in left:
            left.remove(first)
            patches.append([first])
            for row, column in patches[-1]:
                near = left & {(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)}
                left -= near
                patches[-1] += sorted(near)
    return patches


def _link_teleports(level: Level, chars: Grid, walls: Mask, rules: Rules, labels: NDArray[np.int8]) -> None:
    arrivals = 0
    for digit in "123456789":
        ends = _patches(chars == ord(digit))
        exits = [end for end in ends if any(chars[row - 1, column] == ord("@") for row, column in end)]
        if len(exits) > 1:
            raise _refusal(level, rules, exits[1][0], *worded(TELEPORTS.second_exit, digit, len(ends)))
        if len(ends) == 1:
            raise _refusal(level, rules, ends[0][0], *worded(TELEPORTS.alone, digit, 1))
        if len(ends) > 2 and not exits:
            raise _refusal(level, rules, ends[2][0], *worded(TELEPORTS.crowded, digit, len(ends)))
        labels[chars == ord(digit)] = -1
        for end in exits or ends:
            middle = sum(column for _, column in end) / len(end)
            lowest_first = sorted(end, key=lambda cell: (-cell[0], abs(cell[1] - middle)))
            if not (room := _standing_room(walls, rules, lowest_first)):
                raise _no_room(level, rules, lowest_first[0], f"teleport {digit}")
            rules.arrival_x[arrivals], rules.arrival_y[arrivals] = room
            for other in ends:
                if other is not end:
                    labels[tuple(np.transpose(other))] = arrivals
            arrivals += 1


def fit_mechanics(
    level: Level, settings: Settings, chars: Grid, tiles: Tiles, rules: Rules
) -> NDArray[np.int8]:
    """Fill in the mechanics' part of `rules`, and return `World.labels`."""
    assert level.start
    _read_settings(settings, rules)
    present, blocks = int(np.bitwise_or.reduce(tiles, axis=None)), chars == ord("%")
    walls, start = has(tiles, SOLID) | blocks, (level.start.y + int(rules.sky), level.start.x + 1)
    if not (room := _standing_room(walls, rules, [start])):
        raise _no_room(level, rules, start, "the start")
    rules.start_x, rules.start_y = room
    if settings["finish"] == "coins":
        rules.coins_to_win = int(np.count_nonzero(has(tiles, COIN)))
        if not rules.coins_to_win:
            cause, remedy = (
                "`finish = coins`, but the level has no coins",
                "Add some as `o`, or finish otherwise.",
            )
            raise InputError(level.setting_place("finish"), cause, remedy)
    labels = _COLOURS[chars] if present & (KEY | CHANGING | TELEPORT) else np.zeros(0, np.int8)
    if present & TELEPORT:
        if (count := np.count_nonzero(has(tiles, TELEPORT))) > MAX_TELEPORT_TILES:
            raise InputError(
                level.label, f"has {count:,} tiles of teleports", f"Keep to {MAX_TELEPORT_TILES:,}."
            )
        _link_teleports(level, chars, walls, rules, labels)
        box = body_box(rules, *room)
        under = [cell_in(rules, box, index) for index in range(box.cells)]
        rules.starts_in_teleport = any(
            tiles.flat[cell] & TELEPORT and labels.flat[cell] >= 0 for cell in under
        )
    if present & CRUMBLING:
        rules.patience += rules.crumble_frames + rules.regrow_frames
    if rules.wall_jump or rules.dash_distance or (chars == ord("x")).any():
        fastest = max(rules.wall_push * rules.wall_jump, rules.dash_speed * (rules.dash_distance > 0))
        rules.closing_speed += max(fastest - rules.run_speed, 0) + speed(settings["saw_speed"])
    rules.tables_hold = not (rules.foot or present & CHANGING)
    rules.has_blocks = bool(blocks.any())
    rules.closing_speed += 2 * rules.platform_speed * rules.has_blocks
    rules.has_mechanics = bool(
        present & (SPRING | KEY | CHANGING | TELEPORT)
        or any((rules.air_jumps, rules.wall_jump, rules.dash_distance, rules.drop_through))
        or any((rules.has_blocks, rules.coins_to_win))
        or any((rules.foot, rules.bulk))
        or max(rules.jump_speed, rules.bounce_speed) > FASTEST
    )
    return labels
