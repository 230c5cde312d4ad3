"""The way to the exit, through keys and doors, and the rooms in which shots are heard."""

import numpy as np
from numpy.typing import NDArray

from gpagents.games.castle.legend import AMOUNTS, GOLD, KINDS, SILVER, Kind
from gpagents.games.castle.world import CELLS, STEPS, World
from gpagents.games.compiling import kernel
from gpagents.levels.model import Level

UNREACHABLE = -1
KEY_SETS = (GOLD | SILVER) + 1


@kernel
def spread(distance: NDArray[np.int64], needs: NDArray[np.int64], gives: NDArray[np.int64]) -> None:
    """Fill in what is unknown of `distance[cell, keys held]`, outward from what is known.

    `needs` holds the keys that it takes to enter each cell, and `gives` those found there.
    """
    steps = distance.reshape(CELLS * KEY_SETS)
    queue = np.empty(len(steps), np.int64)
    waiting = np.zeros(len(steps), np.bool_)
    settled = np.zeros(len(steps), np.bool_)
    head = tail = 0
    for node in range(len(steps)):
        if steps[node] != UNREACHABLE:
            queue[tail], waiting[node], settled[node] = node, True, True
            tail += 1
    while head < tail:
        node = queue[head % len(queue)]
        head += 1
        waiting[node] = False
        cell, after = node // KEY_SETS, node % KEY_SETS
        for keys in range(KEY_SETS):
            if keys | gives[cell] != after or needs[cell] & ~keys:
                continue
            for direction in range(0, 8, 2):
                origin = cell + STEPS[direction]
                before = origin * KEY_SETS + keys
                nearer = steps[before] == UNREACHABLE or steps[before] > steps[node] + 1
                if nearer and not settled[before] and needs[origin] & ~keys == 0:
                    steps[before] = steps[node] + 1
                    if not waiting[before]:
                        queue[tail % len(queue)], waiting[before] = before, True
                        tail += 1


@kernel
def number_rooms(kinds: NDArray[np.int64], rooms: NDArray[np.int64]) -> None:
    """From 1; walls keep 0. Push-walls are hollow, and let sound through."""
    stack = np.empty(CELLS, np.int64)
    count = 0
    for first in range(CELLS):
        if rooms[first] or kinds[first] == Kind.WALL or kinds[first] == Kind.SWITCH:
            continue
        count += 1
        rooms[first], stack[0], size = count, first, 0 if kinds[first] == Kind.DOOR else 1
        while size:
            size -= 1
            cell = stack[size]
            for direction in range(0, 8, 2):
                beside = cell + STEPS[direction]
                if not rooms[beside] and (kinds[beside] < Kind.DOOR or kinds[beside] == Kind.PUSH_WALL):
                    rooms[beside], stack[size] = count, beside
                    size += 1


def winning_cells(tiles: NDArray[np.uint8], any_side: bool) -> NDArray[np.bool_]:
    """Victory tiles, and the cells from which a switch can be thrown."""
    kinds = KINDS[tiles]
    beside = [np.roll(kinds == Kind.SWITCH, step) for step in STEPS[:: 2 if any_side else 4]]
    standable = (kinds < Kind.PROP) | (kinds == Kind.DOOR) | (kinds == Kind.PUSH_WALL)
    winning: NDArray[np.bool_] = (kinds == Kind.VICTORY) | (np.any(beside, axis=0) & standable)
    return winning


def measure(tiles: NDArray[np.uint8], bosses: list[int], any_side: bool) -> NDArray[np.int64]:
    """Steps to the exit by cell and keys held. Push-walls count only from where there is no other way."""
    kinds, amounts = KINDS[tiles], AMOUNTS[tiles]
    gives = np.where(kinds == Kind.KEY, amounts, 0)
    gives[bosses] |= GOLD
    # No set of keys holds the bit that walls ask for.
    needs = np.where(kinds == Kind.DOOR, amounts, KEY_SETS * (kinds >= Kind.PROP))
    distance = np.full((CELLS, KEY_SETS), UNREACHABLE)
    distance[winning_cells(tiles, any_side)] = 0
    spread(distance, needs, gives)
    spread(distance, np.where(kinds == Kind.PUSH_WALL, 0, needs), gives)
    return distance


def nearest_exit(tiles: NDArray[np.uint8], start: int, any_side: bool) -> int:
    """The cell that the compass points at: secret exits count only where there is no other."""
    kinds, exits = KINDS[tiles], np.flatnonzero(winning_cells(tiles, any_side))
    distance = np.full((CELLS, KEY_SETS), UNREACHABLE)
    distance[start, 0] = 0
    spread(distance, KEY_SETS * ((kinds >= Kind.PROP) & (kinds != Kind.DOOR)), np.zeros(CELLS, np.int64))
    return int(min(exits, key=lambda cell: (distance[cell, 0] < 0, distance[cell, 0]), default=start))


def walk_length(w: World) -> int:
    """The shortest walk from the start to the exit, in cells, or UNREACHABLE."""
    return int(w.cells[w.rules.start].distance[0])


def why_impossible(level: Level, w: World) -> str | None:
    # A boss may be shot from where there is no walking to him.
    if walk_length(w) != UNREACHABLE or w.rules.boss_wins:
        return None
    if not np.isin(KINDS[np.asarray(w.cells)["tile"]], (Kind.SWITCH, Kind.VICTORY)).any():
        return "it has no exit switch and no victory tile"
    for keys, name in ((GOLD, "gold key"), (SILVER, "silver key"), (GOLD | SILVER, "two keys")):
        if w.cells[w.rules.start].distance[keys] != UNREACHABLE:
            return f"the way to the exit takes the {name}, which the player can't get"
    return "the exit is walled off from the start"
