"""Sound reasons why nobody can win, from the start or from where the walker stands."""

import heapq

import numpy as np

from gpagents.games.compiling import as_int, kernel
from gpagents.games.pathfinder.legend import CHANCE_FOOD, FOOD, WALL
from gpagents.games.pathfinder.world import UNREACHABLE, World, blocks, through
from gpagents.levels.model import Level, Mask


@kernel
def least_stamina(w: World, start: int) -> int:
    """What the cheapest way to the exit costs before its last step, which wins even without stamina."""
    done = np.zeros(len(w.tiles), np.bool_)
    waiting = [(0, start)]
    while waiting:
        spent, cell = heapq.heappop(waiting)
        if done[cell]:
            continue
        done[cell] = True
        for heading in range(4):
            entered = cell + w.rules.neighbours[heading]
            if not blocks(w.rules, w.tiles[entered], w.tiles[cell]):
                if through(w, entered) == w.rules.goal:
                    return spent
                heapq.heappush(
                    waiting, (spent + as_int(w.rules.costs[w.tiles[entered]]), through(w, entered))
                )
    return 0


def _cut_off(w: World, cell: int, where: str) -> str | None:
    water = "" if w.rules.sealed == WALL else ", as water can't be entered from land"
    return f"the exit is walled off from {where}{water}" if w.distance[cell] == UNREACHABLE else None


def _starving(w: World, cell: int, stamina: int, is_uneaten: Mask | bool) -> str | None:
    rules = w.rules
    if not rules.hunger:
        return None
    meals = np.count_nonzero(((w.tiles == FOOD) | (w.tiles == CHANCE_FOOD)) & is_uneaten)
    most = int(stamina + meals * rules.food_value)
    if most > int(w.distance[cell]) * int(max(rules.costs)) or most > (least := least_stamina(w, cell)):
        return None
    there_is = f"there is {most}" + " with all the food" * bool(meals)
    return f"stamina runs out: the cheapest way to the exit takes {least + 1}, and {there_is}"


def why_impossible(level: Level, w: World) -> str | None:
    rules, start = w.rules, int(w.rules.start)
    if w.distance[start] > min(rules.max_moves, rules.time_limit):
        return f"the exit is {w.distance[start]} steps away, more than the level allows"
    # What the ground of an imported map costs is only assumed.
    return _cut_off(w, start, "the start") or (
        None if level.origin.imported else _starving(w, start, rules.stamina, True)
    )


def why_lost(level: Level, w: World) -> str | None:
    cell, is_uneaten = int(w.s.cell), w.marks.values[: len(w.tiles)] == 0
    return _cut_off(w, cell, "here") or _starving(w, cell, w.s.stamina, is_uneaten)
