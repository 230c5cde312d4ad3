"""The pathfinder's rules: walking, doors, food and hunger."""

import numpy as np

from gpagents.games.compiling import compiled
from gpagents.games.contract import Term
from gpagents.games.marks import set_mark
from gpagents.games.pathfinder.legend import CHANCE_FOOD, FOOD
from gpagents.games.pathfinder.world import World, blocks, is_door, point_of, through
from gpagents.games.shared.walking import Action, spend_move, step_x, step_y, turn
from gpagents.games.state import NEVER, Controls, Outcome, scramble

TERMS = (Term("food", "Pieces of food eaten."), Term("cells", "Different cells stood on."))
FOOD_EATEN, CELLS_SEEN = range(len(TERMS))

# Search gives up on a walker that stands this many frames, or that finds no new cell in this many moves
# for each cell it has seen: crossing known ground is how mazes get solved.
_STANDING = 48
_WANDERING = 8


@compiled
def has_food(w: World, cell: int) -> bool:
    tile = w.tiles[np.uint64(cell)]
    grows = tile == FOOD or (tile == CHANCE_FOOD and scramble(w.s.random + cell) & 1 == 1)
    return bool(grows and w.marks.values[np.uint64(cell)] == 0)


@compiled
def _fewest_visits_around(w: World, cell: int) -> int:
    fewest, underfoot = NEVER, w.tiles[np.uint64(cell)]
    for heading in range(4):
        beside = np.uint64(cell + w.rules.neighbours[heading])
        fewest = min(fewest, w.marks.values[beside] + NEVER * blocks(w.rules, w.tiles[beside], underfoot))
    return fewest


@compiled
def _stand_on(w: World, cell: int) -> None:
    s, rules = w.s, w.rules
    visits = w.marks.values[np.uint64(cell)]
    if visits == 0:
        if has_food(w, cell):
            s.stamina = min(s.stamina + rules.food_value, rules.stamina)
            s.score += 1
            s.meals = int(s.score) << 48 ^ cell << 26
            s.tally[FOOD_EATEN] = s.score
        s.cells_seen += 1
        s.tally[CELLS_SEEN] = s.cells_seen
        s.last_discovery = s.moves
    set_mark(w.marks, cell, visits + 1)
    s.cell, s.reserve = cell, s.stamina
    s.place, s.fewest_visits = cell ^ s.meals, _fewest_visits_around(w, cell)
    s.progress = (rules.start_distance - w.distance[np.uint64(cell)]) * rules.progress_a_step
    if s.moves - s.last_discovery <= _STANDING + _WANDERING * s.cells_seen:
        s.deadline = s.frame + _STANDING
    if cell == rules.goal:
        s.outcome = Outcome.WON
    elif s.stamina <= 0:
        s.stamina, s.reserve, s.outcome = 0, 0, Outcome.STARVED


@compiled
def reset(w: World) -> None:
    s = w.s
    s.x, s.y, s.z = point_of(w.rules, w.rules.start)
    s.heading, s.stamina = w.rules.heading, w.rules.stamina
    _stand_on(w, w.rules.start)


@compiled
def _walk(w: World) -> None:
    s = w.s
    cell = s.cell + w.rules.neighbours[s.heading & 3]
    tile = w.tiles[np.uint64(cell)]
    if blocks(w.rules, tile, w.tiles[np.uint64(s.cell)]):
        return
    if w.rules.hunger:
        s.stamina -= w.rules.costs[tile]
    s.x += step_x(s.heading)
    s.y += step_y(s.heading)
    if is_door(tile):
        set_mark(w.marks, cell, w.marks.values[cell] + 1)
        cell = through(w, cell)
        s.x, s.y, s.z = point_of(w.rules, cell)
    _stand_on(w, cell)


@compiled
def step(w: World, controls: Controls) -> None:
    if controls.action == Action.MOVE_FORWARD:
        _walk(w)
    else:
        turn(w.s, controls.action)
    spend_move(w.s, w.rules, controls.action)
