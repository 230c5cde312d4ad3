"""The tables that progress is read from: distances to the goal, or to each coin of a tour."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpagents.games.platformer2d.arcs import Arc, flying_arcs, player_arcs
from gpagents.games.platformer2d.cells import cell_at
from gpagents.games.platformer2d.distances import UNREACHABLE, Distances, Graph, search_back
from gpagents.games.platformer2d.layout import ALL_KEYS, Layout, Places
from gpagents.games.platformer2d.placing import Movers
from gpagents.games.platformer2d.terrain import has
from gpagents.games.platformer2d.world import COIN, FLOOR, GOAL, NO_TABLE, Stop
from gpagents.games.records import dtype_of

MOST_WORK = 1 << 23
"""Cells, times sets of keys, times arcs, times coins to take. Past this, the estimate gets rougher."""
_FAR = np.iinfo(np.int32).max


class Way(NamedTuple):
    standing: Distances
    passing: Distances
    """As `search_back` gives them."""
    length: int
    """From the start."""


class Estimator:
    """Sets the fields of the rules that have to do with progress."""

    def __init__(self, layout: Layout, movers: Movers) -> None:
        self._layout, self._tiles, self._rules, self._movers = layout, layout.tiles, layout.rules, movers
        rules, useful = layout.rules, layout.useful_keys()
        self._arcs = player_arcs(rules, layout.present)
        self._key_sets = [keys for keys in range(ALL_KEYS + 1) if not keys & ~useful]
        if layout.size * len(self._key_sets) > MOST_WORK:
            self._key_sets = [useful]
        else:
            layers = (self._key_sets.index(keys & useful) for keys in range(ALL_KEYS + 1))
            rules.key_layers[:] = [layer * layout.size for layer in layers]
        self._size = layout.size * len(self._key_sets)
        self._coins = np.flatnonzero(layout.tiles & COIN if rules.coins_to_win else [])

    @cached_property
    def _walking(self) -> Graph:
        return self._layout.graph({keys: self._layout.walking(keys, self._movers) for keys in self._key_sets})

    @cached_property
    def _flying(self) -> Graph:
        return self._layout.graph({keys: self._layout.flying(keys) for keys in self._key_sets})

    @cached_property
    def _first_fall(self) -> Places:
        """A start in mid-air counts from the first place below it that has a distance."""
        layout, width = self._layout, int(self._rules.width)
        row, column = divmod(layout.start, width)
        below = has(self._tiles[row + len(layout.rows) :, column : column + len(layout.columns)], FLOOR).any(
            1
        )
        places = np.arange(layout.start, layout.size, width)[: below.argmax() + 1 if below.any() else None]
        # A body that isn't in line with the cells may have its footing under the other side.
        return places if len(layout.columns) == 1 else np.column_stack([places, places + 1]).ravel()

    def _way(self, graph: Graph, arcs: list[Arc], targets: Places, starts: Places) -> Way | None:
        targets = np.add.outer(np.arange(0, self._size, self._layout.size), targets).ravel()
        standing, passing = search_back(targets[graph.places[targets] != 0], arcs, *graph)
        lengths = standing[starts][standing[starts] != UNREACHABLE]
        return Way(standing, passing, int(lengths[0])) if len(lengths) else None

    def on_foot(self, targets: Places) -> Way | None:
        if len(self._arcs) > 1 and len(self._arcs) * self._size * max(len(self._coins), 1) > MOST_WORK:
            return None
        return self._way(self._walking, self._arcs, targets, self._first_fall)

    def _best_way(self, targets: Places) -> Way | None:
        start = np.array([self._layout.start])
        way = self.on_foot(targets) or self._way(self._flying, flying_arcs(), targets, start)
        self._rules.walled_off |= way is None
        return way

    def _by_feet(self, distance: Distances) -> Distances:
        """For each cell, the least distance of the places that have the player's feet in it."""
        rows, columns = self._layout.rows, self._layout.columns
        if len(rows) * len(columns) > 1:
            distance = np.roll(
                np.where(distance == UNREACHABLE, _FAR, distance), rows[-1] * self._rules.width
            )
            distance = np.minimum.reduce([np.roll(distance, column) for column in columns])
            distance[distance == _FAR] = UNREACHABLE
        return np.where(distance == UNREACHABLE, self._rules.no_distance, distance).astype(np.int32)

    def _to_goal(self) -> Distances:
        """By the best estimate that finds a way from the start: on foot, flying, or in a straight line."""
        rules = self._rules
        if way := self._best_way(self._layout.touching(has(self._tiles, GOAL))):
            rules.start_distance, rules.no_distance = way.length, 2 * way.length + 1
            distance = self._by_feet(way.standing)
        else:
            rows, columns = np.indices(self._tiles.shape, np.int32).reshape(2, -1)
            row, column = divmod(self._cell_of(rules.goal_x, rules.goal_y), int(rules.width))
            distance, rules.key_layers[:] = abs(rows - row) + abs(columns - column), [0] * (ALL_KEYS + 1)
            rules.start_distance = distance[self._cell_of(rules.start_x, rules.start_y)]
        rules.progress_a_step = 1 / (rules.start_distance + 1)
        return distance

    def _cell_of(self, x: int, y: int) -> int:
        """Of the feet of a player whose middle is there."""
        return int(cell_at(self._rules, x, y + self._rules.foot))

    def _to_coins(self) -> tuple[Distances, NDArray[Any]]:
        layout, rules, coins = self._layout, self._rules, self._coins
        tour = np.zeros(len(coins), dtype_of(Stop))
        tour["cell"], tour["table"], tables = coins, NO_TABLE, [np.zeros(0, np.int32)]
        rules.no_distance = _FAR
        rows, columns = np.divmod(np.append(coins, self._cell_of(rules.start_x, rules.start_y)), rules.width)
        if len(coins) * self._size > MOST_WORK:
            rules.walled_off = True
            order = np.append(-1, np.argsort(columns[:-1], kind="stable"))
            legs = abs(np.diff(rows[order])) + abs(np.diff(columns[order]))
        else:
            # From each coin, and lastly from the start, to each coin.
            steps = abs(rows[:, None] - rows[:-1]) + abs(columns[:, None] - columns[:-1])
            at_coins = layout.around(coins)
            for index, targets in enumerate(at_coins):
                if way := self._best_way(targets):
                    tour["table"][index] = (len(tables) - 1) * self._size
                    tables.append(self._by_feet(way.standing))
                    onwards = way.passing[self._size - layout.size + at_coins]
                    steps[:, index] = *np.where(onwards == UNREACHABLE, _FAR, onwards).min(1), way.length
            order = _tour_order(steps)
            legs = steps[order[:-1], order[1:]]
        tour = tour[order[1:]]
        tour["leg"] = np.where(legs == _FAR, rules.width, legs)
        rules.start_distance = tour["leg"].sum()
        return np.concatenate(tables), tour

    def tables(self) -> tuple[Distances, NDArray[Any]]:
        """`World.distance` and `World.tour`."""
        return self._to_coins() if len(self._coins) else (self._to_goal(), np.zeros(0, dtype_of(Stop)))


def _tour_order(steps: NDArray[np.intp]) -> NDArray[np.intp]:
    """The start, then always the nearest coin. Those from which there is no way back come last."""
    out_of_reach = (steps[:-1] == _FAR).sum(1).astype(np.float64)
    order = [-1]
    for _ in out_of_reach:
        order.append(int(np.argmin(out_of_reach * _FAR + steps[order[-1]])))
        out_of_reach[order[-1]] = np.inf
    return np.array(order)
