"""What the pathfinder's walker can sense: its neighbours, its own footprints and its stamina."""

import numpy as np

from gpagents.games.compiling import compiled
from gpagents.games.pathfinder.rules import has_food
from gpagents.games.pathfinder.world import World, blocks, is_door, point_of
from gpagents.games.shared.walking import step_x, step_y
from gpagents.games.vocabulary import Word, Words


class Sensor(Words):
    """In threes (ahead, left, right), which `sense` relies on."""

    WALL_AHEAD = Word("A wall is ahead.")
    WALL_LEFT = Word("A wall is on the left.")
    WALL_RIGHT = Word("A wall is on the right.")
    FRESHEST_AHEAD = Word("The cell ahead is open, and no open neighbour was visited less.", assist=True)
    FRESHEST_LEFT = Word("The cell on the left is open, and no open neighbour was visited less.", assist=True)
    FRESHEST_RIGHT = Word(
        "The cell on the right is open, and no open neighbour was visited less.", assist=True
    )
    FOOD_AHEAD = Word("Food is ahead.")
    FOOD_LEFT = Word("Food is on the left.")
    FOOD_RIGHT = Word("Food is on the right.")
    DOOR_AHEAD = Word("A door is ahead.")
    DOOR_LEFT = Word("A door is on the left.")
    DOOR_RIGHT = Word("A door is on the right.")
    EXIT_AHEAD = Word("The exit is the cell ahead.")
    EXIT_LEFT = Word("The exit is the cell on the left.")
    EXIT_RIGHT = Word("The exit is the cell on the right.")
    COST_AHEAD = Word("The stamina that a step ahead costs; 0 at a wall.", 0, 8)
    COST_LEFT = Word("The stamina that a step to the left costs; 0 at a wall.", 0, 8)
    COST_RIGHT = Word("The stamina that a step to the right costs; 0 at a wall.", 0, 8)
    VISITS_AHEAD = Word("How often the walker has stood on the cell ahead.", 0, 4)
    VISITS_LEFT = Word("How often the walker has stood on the cell on the left.", 0, 4)
    VISITS_RIGHT = Word("How often the walker has stood on the cell on the right.", 0, 4)
    COMPASS_AHEAD = Word("The exit is on this map, somewhere ahead.", group="compass")
    COMPASS_LEFT = Word("The exit is on this map, somewhere to the left.", group="compass")
    COMPASS_RIGHT = Word("The exit is on this map, somewhere to the right.", group="compass")
    STAMINA = Word("Stamina left.", 0, 100, 5)


_TURNS = np.resize([0, -1, 1], len(Sensor))
"""From the walker's heading to the way that each sensor looks."""


@compiled
def _exit_lies(w: World, heading: int) -> bool:
    x, y, z = point_of(w.rules, w.rules.goal)
    return z == w.s.z and (x - w.s.x) * step_x(heading) + (y - w.s.y) * step_y(heading) > 0


@compiled
def sense(w: World, sensor: int) -> float:
    heading = (w.s.heading + _TURNS[np.uint64(sensor)]) & 3
    cell = w.s.cell + w.rules.neighbours[heading]
    tile, visits = w.tiles[np.uint64(cell)], w.marks.values[np.uint64(cell)]
    is_wall = blocks(w.rules, tile, w.tiles[np.uint64(w.s.cell)])
    if sensor <= Sensor.WALL_RIGHT:
        return is_wall
    if sensor <= Sensor.FRESHEST_RIGHT:
        return bool((not is_wall) & (visits == w.s.fewest_visits))
    if sensor <= Sensor.FOOD_RIGHT:
        return has_food(w, cell)
    if sensor <= Sensor.DOOR_RIGHT:
        return is_door(tile)
    if sensor <= Sensor.EXIT_RIGHT:
        return bool(cell == w.rules.goal)
    if sensor <= Sensor.COST_RIGHT:
        return 0.0 if is_wall else float(w.rules.costs[tile])
    if sensor <= Sensor.VISITS_RIGHT:
        return float(visits)
    if sensor <= Sensor.COMPASS_RIGHT:
        return w.rules.compass and _exit_lies(w, heading)
    return float(w.s.stamina)
