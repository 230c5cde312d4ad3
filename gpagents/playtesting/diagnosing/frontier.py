"""Where the cheapest way to the goal leaves the ground that search has reached, and what lies there."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from gpagents.levels.model import Mask
from gpagents.playtesting.diagnosing import obstacles
from gpagents.playtesting.diagnosing.attempts import Attempt
from gpagents.playtesting.diagnosing.leaps import Leap
from gpagents.playtesting.diagnosing.measuring import Clearance
from gpagents.playtesting.diagnosing.obstacles import Obstacle
from gpagents.playtesting.diagnosing.seals import seal
from gpagents.playtesting.diagnosing.terrain import Cells, Terrain, key_of, tile_of
from gpagents.playtesting.diagnosing.ways import LAST_RESORT, Ways

_CHEAP_DIGGING = 12


class Frontier(NamedTuple):
    obstacle: Obstacle
    ways: Ways
    crossing: list[int]
    """The stretch of the way from the last footing before the obstacle to the first one after it."""

    def is_passed(self, attempt: Attempt) -> bool:
        cells, last = np.flatnonzero(attempt.reached), self.crossing[-1]
        return attempt.won or bool(
            attempt.reached[last] or (self.ways.cost_on_foot(cells) <= self.ways.cost[last]).any()
        )


def goals_left(terrain: Terrain, reached: Mask) -> Cells:
    """Where every coin must be taken, those that the player hasn't been near."""
    goals = terrain.goals
    if terrain.having("coin")[goals].all():
        far = goals[~reached[np.add.outer(goals, [0, *terrain.steps])].any(axis=1)]
        return far if len(far) else goals
    return goals


class FrontierFinder:
    def __init__(
        self, terrain: Terrain, attempt: Attempt, clearance: Clearance, reason: str | None, avoided: list[int]
    ) -> None:
        """`reason` is the game's own for calling the level impossible. No repair worked at `avoided`."""
        self._terrain, self._attempt, self._clearance, self._reason = terrain, attempt, clearance, reason
        self._avoided = np.array(avoided, np.intp)
        # A game that can tell knows better than the legend does, as when an enemy drops a key.
        self._may_be_locked_out = bool(reason or not terrain.game.why_impossible)

    def find(self) -> Frontier | None:
        goals = goals_left(self._terrain, self._attempt.reached)
        is_coin = self._terrain.having("coin")[goals].all()
        return self._towards(goals, "a coin" if is_coin else "the goal", ()) if len(goals) else None

    def _towards(self, targets: Cells, name: str, keys_sought: tuple[str, ...]) -> Frontier | None:
        terrain = self._terrain
        ways = Ways(terrain, targets, _CHEAP_DIGGING if len(self._avoided) else LAST_RESORT, self._avoided)
        stood = np.append(np.flatnonzero(self._attempt.reached & terrain.footing), terrain.start)
        costs = ways.cost_on_foot(stood)
        way = ways.way_from(int(stood[costs.argmin()]) if np.isfinite(costs).any() else terrain.start)
        if not np.isfinite(ways.cost[way[0]]):
            return None
        stops = [0, *(at for at in range(1, len(way) - 1) if terrain.footing[way[at]]), len(way) - 1]
        # Without gravity, only tiles stand in the way, so one repair can take them all.
        for first, last in pairwise(stops) if terrain.up else [(0, len(way) - 1)]:
            crossing = way[first : last + 1]
            if doors := self._doors_on(crossing):
                key = key_of(terrain.game, terrain.tile(doors[0]))
                assert key
                keys = np.flatnonzero(terrain.tiles == ord(key.char))
                if not (terrain.locked[doors[0]] or key.char in keys_sought or len(self._avoided)):
                    return self._towards(keys, f"the {key.name.replace('_', ' ')}", (*keys_sought, key.char))
                return Frontier(
                    obstacles.locked(terrain, way, doors[0]), ways, self._up_to(crossing, doors[0])
                )
            if obstacles.in_the_way(terrain, crossing[1:]):
                cut = seal(terrain, way, targets).tolist()
                return Frontier(obstacles.sealed(terrain, crossing[1:], cut, name), ways, crossing)
            if terrain.up and not (leap := Leap(terrain, crossing, self._clearance)).is_a_step_down:
                return Frontier(leap.obstacle(name), ways, crossing)
        if self._attempt.starved and tile_of(terrain.game, "food"):
            return Frontier(obstacles.hunger(terrain, way, self._reason), ways, way[:2])
        return Frontier(obstacles.unexplained(terrain, way), ways, way[:3])

    def _up_to(self, crossing: list[int], door: int) -> list[int]:
        steps = [door in cell + self._terrain.body for cell in crossing].index(True)
        return crossing[: steps + 1]

    def _doors_on(self, crossing: list[int]) -> list[int]:
        """Those that may be what stops the player. Without gravity, any key that isn't shut in can be had."""
        terrain = self._terrain
        cells = np.add.outer(np.array(crossing[1:], np.intp), terrain.body).ravel()
        doors = cells[terrain.having("door")[cells] & ~self._attempt.reached[cells]].tolist()
        return [
            door
            for door in doors
            if key_of(terrain.game, terrain.tile(door))
            and (self._may_be_locked_out if terrain.locked[door] else terrain.up)
        ]
