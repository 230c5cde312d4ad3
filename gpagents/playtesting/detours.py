"""The search for a win that keeps clear of an importer's caveats.

It runs on a copy of the level in which their cells are deadly, or walls. Enemies may act differently there,
and a body may brush a deadly cell, so a win counts only once it is replayed on the level itself.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count
from typing import NamedTuple

import numpy as np

from gpagents.agents import Agent
from gpagents.engine.clock import Deadline
from gpagents.errors import InputError
from gpagents.evolution.settings import SearchSettings
from gpagents.games.contract import Game
from gpagents.games.legend import BLOCKING_ROLE
from gpagents.games.state import World
from gpagents.levels.caveats import Caveat, Cells, cells_in
from gpagents.levels.model import EMPTY, Level, Origin
from gpagents.methods import open_search
from gpagents.playtesting.dependence import Footprint

_ROWS_ABOVE = 12
"""What stands for everything above the map: more rows than any jump rises."""
_SHORTEST_TRY = 0.05
_MOST_TRIED_ALONE = 20


class Win(NamedTuple):
    agent: Agent
    footprint: Footprint
    hindrances: list[Caveat]


def _filled(game: Game, level: Level, cells: Cells, roles: Sequence[str]) -> tuple[Level, World] | None:
    """A copy with the first of `roles` that the game has in those cells. None if it can't be played."""
    chars = [ord(tile.char) for role in roles for tile in game.legend if tile.role == role]
    if not chars:
        return None
    is_roofed = game.grids_are == "maps" and "-y" in game.open_sides and (cells[:, 1] < 0).any()
    above = _ROWS_ABOVE if is_roofed else 0
    marks = [mark for mark in (level.start, level.goal) if mark]
    for mark in marks:
        cells = cells[(cells != mark).any(axis=1)]
    grids = [np.pad(grid, ((above, 0), (0, 0)), constant_values=EMPTY) for grid in level.grids]
    for z, grid in enumerate(grids):
        x, y, _ = cells[(cells[:, 2] == z) & (cells[:, 0] >= 0) & (cells[:, 0] < grid.shape[1])].T
        inside = (y >= 0) & (y + above < len(grid))
        grid[y[inside] + above, x[inside]] = grid[:above, x[y < 0]] = chars[0]
    start, goal = (mark and mark._replace(y=mark.y + above) for mark in (level.start, level.goal))
    copy = replace(level, grids=tuple(grids), start=start, goal=goal, origin=Origin(level.origin.address))
    with suppress(InputError):
        return copy, game.build(copy)
    return None


def _bar_the_way(game: Game, level: Level, caveats: Sequence[Caveat]) -> bool:
    """Whether it is plain without a search that no win keeps clear of these."""
    walled = _filled(game, level, cells_in(caveats), [BLOCKING_ROLE])
    return bool(walled and game.why_impossible and game.why_impossible(*walled))


def _avoidable(game: Game, level: Level, first: Win, deadline: Deadline) -> list[Caveat]:
    def is_unavoidable(caveat: Caveat) -> bool:
        if first.footprint.begins_in(caveat):
            return True
        is_quick = len(first.hindrances) <= _MOST_TRIED_ALONE and not deadline.is_set()
        return is_quick and _bar_the_way(game, level, [caveat])

    unavoidable = set(filter(is_unavoidable, first.hindrances))
    return [each for each in level.origin.caveats if each.may_hinder and each not in unavoidable]


def clearest_win(
    game: Game,
    level: Level,
    first: Win,
    replay: Callable[[Agent], Win],
    seed: int,
    jobs: int | None,
    deadline: Deadline,
) -> Win:
    """Of `first` and the wins found by `deadline`, the one that depends on the fewest caveats."""
    best, avoided = first, _avoidable(game, level, first, deadline)
    if not first.footprint.hindrances(avoided) or _bar_the_way(game, level, avoided):
        return first
    forbidden = cells_in(avoided)
    margin = forbidden[:0]
    for attempt in count():
        copy = _filled(game, level, np.concatenate([forbidden, margin]), ["hazard", BLOCKING_ROLE])
        if deadline.seconds_left < _SHORTEST_TRY or deadline.is_set() or not (copy or len(margin)):
            break
        found = None
        if copy:
            # A route reads no sensors, so it does the same on the level itself.
            settings = SearchSettings(
                agent="basic",
                seconds=deadline.seconds_left * (0.25 if len(margin) else 1),
                seed=(seed + attempt) % 2**31,
                tuning={"auto": {"reflexes": "no"}},
            )
            with open_search(
                [copy[0]], settings, jobs, only_seed=seed, stop=deadline, prepared={0: copy[1]}
            ) as search:
                champion = search.run(stop=deadline)
            found = replay(champion.agent) if champion.wins_all_levels else None
        if found is None:
            margin = margin[:0]  # It may have closed the only way.
        elif found.footprint.won:
            best = min(best, found, key=lambda win: len(win.hindrances))
            if not found.footprint.hindrances(avoided):
                return found
            margin = np.concatenate([margin, found.footprint.touching_from(forbidden)])
    return best
