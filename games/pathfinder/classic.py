"""The pathfinder's fitness in the classic recipe, which knows straight lines and nothing of walls."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpagents.games.pathfinder.legend import FIRST_DOOR, LAST_DOOR
from gpagents.games.pathfinder.world import World, point_of, through
from gpagents.games.state import Outcome

_A_LITTLE = 0.1
"""Of full stamina, so that starving doesn't divide by zero."""
_FOOD_BONUS = 0.5
"""What a piece of food is worth, in cells of distance at full stamina."""


def classic_fitness(w: World, results: NDArray[Any]) -> NDArray[np.float64]:
    """Higher is better: minus the distance over the stamina left, plus a bonus for food. Wins rank first."""
    stamina = results["reserve"] / w.rules.stamina + _A_LITTLE
    trying = _FOOD_BONUS * results["score"] - _distances(w, results) / stamina
    winning = _FOOD_BONUS * len(w.tiles) + 1 / (1 + results["frames"])
    return np.asarray(np.where(results["outcome"] == Outcome.WON, winning, trying))


def _distances(w: World, results: NDArray[Any]) -> NDArray[np.float64]:
    """From where each episode ended to the exit, in straight lines from door to door."""
    doors = np.flatnonzero((w.tiles >= FIRST_DOOR) & (w.tiles <= LAST_DOOR)).tolist()
    entrances = np.array([point_of(w.rules, cell) for cell in (w.rules.goal, *doors)])
    exits = np.array(
        [point_of(w.rules, cell) for cell in (w.rules.goal, *(through(w, door) for door in doors))]
    )

    def lines(points: NDArray[Any]) -> NDArray[np.float64]:
        """From each point to each entrance. No line leads to another map, which so counts as far off."""
        x, y, z = np.moveaxis(points[..., None, :] - entrances, -1, 0)
        return np.where(z == 0, np.hypot(x, y), len(w.tiles))

    between = lines(exits)
    onward = between[:, 0]
    for _ in doors:
        onward = (between + onward).min(axis=1)
    ends = np.stack([results[axis] for axis in "xyz"], axis=-1)
    return np.asarray((lines(ends) + onward).min(axis=-1))
