"""How well the player is doing: progress, the clock and the terms of fitness. No sensor reads any of it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpagents.games.castle.legend import GOLD, Mode
from gpagents.games.castle.settings import MAX_AMMO
from gpagents.games.castle.world import CELLS, NOBODY, SHUT, STEPS, UNIT, State, World, cell_at, facing
from gpagents.games.compiling import as_int, compiled
from gpagents.games.contract import Term
from gpagents.games.marks import get_mark
from gpagents.games.state import Outcome

TERMS = (
    Term("pickups", "The share of the level's items picked up."),
    Term("kills", "The share of the enemies killed.", 0.5),
    Term("accuracy", "The share of shots and stabs that hit."),
    Term("ammunition", "Rounds left, as a share of the most that can be carried."),
    Term("explored", "The share of the floor stood on.", 0.45),
)
PICKUPS, KILLS, ACCURACY, AMMUNITION, EXPLORED = range(len(TERMS))

BOSS_STEPS = 60
"""Killing the boss who has the key counts as this many steps of the way."""

# Search gives up on a player who stays this many frames on a cell, or who finds nothing new in this many
# frames for each cell seen: crossing known ground is how keys get to their doors.
_STANDING = 150
_WANDERING = 30

# What search takes a round, a better gun and an enemy on the player's heels to be worth in health.
_ROUND, _GUN, _HUNTER = 1.0, 15.0, 12.0


@compiled
def steps_left(w: World) -> int:
    """To the exit, by way of the keys that it takes and the boss who holds one."""
    s = w.s
    steps = as_int(w.cells[s.cell].distance[s.keys])
    if w.rules.key_bearer == NOBODY or (s.keys & GOLD != 0 and not w.rules.boss_wins):
        return steps
    boss = s.enemies[w.rules.key_bearer]
    if boss.mode != Mode.DEAD:
        return steps + BOSS_STEPS * boss.health // w.rules.breeds[boss.breed].health
    # The key lies where he fell, which no table made in advance can know.
    onward = w.cells[cell_at(as_int(boss.x), as_int(boss.y))].distance[s.keys | GOLD]
    return onward + (abs(boss.x - s.x) + abs(boss.y - s.y)) // UNIT


@compiled
def keep_going(s: State, discovered: bool) -> None:
    """Put off the moment at which search gives the episode up."""
    if discovered:
        s.last_discovery = s.frame
    if s.frame - s.last_discovery <= _STANDING + _WANDERING * s.cells_seen:
        s.deadline = s.frame + _STANDING


@compiled
def _place(w: World) -> int:
    """The cell, the keys, whether the way ahead is opening, and the key bearer's health."""
    s = w.s
    opening = s.push_cell != 0 or get_mark(w.marks, SHUT + s.cell + STEPS[facing(s)]) > s.frame
    boss = 0
    if w.rules.key_bearer != NOBODY:
        bearer = s.enemies[w.rules.key_bearer]
        boss = -(-15 * bearer.health // w.rules.breeds[bearer.breed].health)
    return s.cell + CELLS * (s.keys + 4 * opening + 8 * boss)


@compiled
def take_stock(w: World) -> None:
    s, rules = w.s, w.rules
    steps = steps_left(w)
    if 0 <= steps < s.fewest_steps:
        s.clock += (s.fewest_steps - steps) * rules.progress_time
        s.fewest_steps = steps
        keep_going(s, steps >= 0)
    s.place = _place(w)
    # Throwing the switch is the last step, so standing beside it falls short of a win.
    s.progress = (rules.journey - steps) / (rules.journey + 1) if steps >= 0 else 0.0
    s.reserve = s.health + _ROUND * s.ammo + _GUN * s.gun - _HUNTER * s.hunters
    s.tally[PICKUPS] = s.pickups / max(1, rules.item_count)
    s.tally[KILLS] = s.kills / max(1, rules.enemy_count)
    s.tally[ACCURACY] = s.hits / max(1, s.attacks)
    s.tally[AMMUNITION] = s.ammo / MAX_AMMO
    s.tally[EXPLORED] = s.cells_seen / rules.floor_count
    if s.outcome == Outcome.WON:
        s.progress = 1.0
    elif s.outcome == Outcome.PLAYING and s.frame >= s.clock:
        s.outcome = Outcome.TIMEOUT


def classic_fitness(w: World, results: NDArray[Any]) -> NDArray[np.float64]:
    """Nearness to the exit in a straight line; winners rank by speed, and getting stuck costs a cell."""
    distance = np.hypot(results["x"] - w.rules.exit_x, results["y"] - w.rules.exit_y) / UNIT
    stuck = results["outcome"] == Outcome.STUCK
    speed = 2 - results["frames"] / w.rules.time_limit
    return np.asarray(np.where(results["outcome"] == Outcome.WON, speed, -distance - stuck), np.float64)
