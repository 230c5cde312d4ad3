"""The search for a win that keeps clear of certain cells, such as those of an importer's caveats.

It runs on a copy of the level in which those cells are deadly, or walls. Enemies may act differently there,
and a body may brush a deadly cell, so a win counts only once it is replayed on the level itself.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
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
from gpagents.levels.model import EMPTY, Grid, Level, Origin
from gpagents.methods import open_search
from gpagents.playtesting.dependence import Footprint

_BEYOND = 12
"""What stands for everything past a side of the map: more cells than any jump carries."""
_SHORTEST_TRY = 0.05
_MOST_TRIED_ALONE = 20


class Win(NamedTuple):
    agent: Agent
    footprint: Footprint
    hindrances: list[Caveat]


def size_of(level: Level) -> Cells:
    """The width and height of its largest grids, and their number."""
    height, width = np.max([grid.shape for grid in level.grids], axis=0)
    return np.array([width, height, len(level.grids)], np.int64)


def open_ends(game: Game) -> Cells:
    """Whether the player can leave the map: a row for the low ends of x, y and z, and one for the high."""
    # A user's game seldom declares its sides, but a player who falls can mostly jump above the top row.
    sides = {*game.open_sides, *["-y"] * (game.down == "+y")} - {"-z"}
    return np.array([[sign + axis in sides for axis in "xyz"] for sign in "-+"], np.int64)


def _painted(game: Game, level: Level, cells: Cells, char: int) -> Level:
    """A copy with `char` in the cells. One past an open side stands for all there, and the copy grows."""
    size = size_of(level)
    cells = cells.clip(-1, size)
    marks = [mark for mark in (level.start, level.goal) if mark]
    for mark in marks:
        cells = cells[(cells != mark).any(axis=1)]
    before, after = _BEYOND * open_ends(game) * [(cells < 0).any(axis=0), (cells == size).any(axis=0)]

    def layer(z: int) -> Grid:
        grid = level.grids[z] if z < size[2] else np.zeros((0, 0), np.uint8)
        shape = size[1::-1] if game.grids_are == "layers" else np.array(grid.shape)
        grid = np.pad(
            grid, np.column_stack([before[1::-1], shape - grid.shape + after[1::-1]]), constant_values=EMPTY
        )
        chosen = np.zeros(shape + 2, bool)
        x, y, _ = cells[cells[:, 2] == min(z, size[2])].T
        chosen[y.clip(max=shape[0]) + 1, x.clip(max=shape[1]) + 1] = True
        rows, columns = (
            (np.arange(grid.shape[axis]) - before[1 - axis]).clip(-1, shape[axis]) + 1 for axis in (0, 1)
        )
        grid[chosen[np.ix_(rows, columns)]] = char
        return grid

    right, down, _ = before.tolist()
    start, goal = (at and at._replace(x=at.x + right, y=at.y + down) for at in (level.start, level.goal))
    grids = tuple(map(layer, range(size[2] + after[2])))
    return replace(level, grids=grids, start=start, goal=goal, origin=Origin(level.origin.address))


def _without_cut_links(game: Game, level: Level, copy: Level) -> Level:
    """A teleport or a door that has lost one of its ends loses the others too."""
    was, now = (b"".join(grid.tobytes() for grid in each.grids) for each in (level, copy))
    linked = [ord(tile.char) for tile in game.legend if tile.link]
    cut = [char for char in linked if now.count(char) < was.count(char)]
    return replace(
        copy, grids=tuple(np.where(np.isin(grid, cut), np.uint8(EMPTY), grid) for grid in copy.grids)
    )


def _filled(game: Game, level: Level, cells: Cells, roles: Sequence[str]) -> tuple[Level, World] | None:
    """A copy with the first of `roles` that the game has in those cells. None if it can't be played."""
    if chars := [ord(tile.char) for role in roles for tile in game.legend if tile.role == role]:
        copy = _painted(game, level, cells, chars[0])
        with suppress(InputError):
            return copy, game.build(copy)
        copy = _without_cut_links(game, level, copy)
        with suppress(InputError):
            return copy, game.build(copy)
    return None


def _is_impossible(game: Game, copy: tuple[Level, World] | None) -> bool:
    return bool(copy and game.why_impossible and game.why_impossible(*copy))


def bar_the_way(game: Game, level: Level, cells: Cells) -> bool:
    """Whether it is plain without a search that no win keeps clear of these."""
    return _is_impossible(game, _filled(game, level, cells, [BLOCKING_ROLE]))


@dataclass(frozen=True)
class Detours:
    game: Game
    level: Level
    replay: Callable[[Agent], Footprint]
    seed: int
    jobs: int | None
    deadline: Deadline

    def around(
        self, forbidden: Cells, trespass: Callable[[Footprint], Cells], frames: int | None = None
    ) -> Iterator[tuple[Agent, Footprint]]:
        """The replay of each win on a copy, up to one for which `trespass` gives no more cells to forbid.

        Each search gets so many `frames`, or else the time that is left.
        """
        margin = forbidden[:0]
        for attempt in count():
            if self.deadline.is_set() or (not frames and self.deadline.seconds_left < _SHORTEST_TRY):
                return
            seconds = None if frames else self.deadline.seconds_left * (0.25 if len(margin) else 1)
            settings = SearchSettings(
                agent="basic",
                seconds=seconds,
                frames=frames,
                seed=(self.seed + attempt) % 2**31,
                # A route reads no sensors, so it does the same on the level itself.
                tuning={"auto": {"reflexes": "no"}},
            )
            if (agent := self._win(np.concatenate([forbidden, margin]), settings)) is None:
                if not len(margin):
                    return
                margin = margin[:0]  # It may have closed the only way.
                continue
            yield agent, (footprint := self.replay(agent))
            if footprint.won:
                if not len(more := trespass(footprint)):
                    return
                margin = np.concatenate([margin, more])

    def _win(self, cells: Cells, settings: SearchSettings) -> Agent | None:
        copy = _filled(self.game, self.level, cells, ["hazard", BLOCKING_ROLE])
        if not copy or _is_impossible(self.game, copy):
            return None
        with open_search(
            [copy[0]], settings, self.jobs, only_seed=self.seed, stop=self.deadline, prepared={0: copy[1]}
        ) as search:
            champion = search.run(stop=self.deadline)
        return champion.agent if champion.wins_all_levels else None


def _avoidable(game: Game, level: Level, first: Win, deadline: Deadline) -> list[Caveat]:
    def is_unavoidable(caveat: Caveat) -> bool:
        if first.footprint.begins_in(caveat):
            return True
        is_quick = len(first.hindrances) <= _MOST_TRIED_ALONE and not deadline.is_set()
        return is_quick and bar_the_way(game, level, cells_in([caveat]))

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
    forbidden = cells_in(avoided)
    if not first.footprint.hindrances(avoided) or bar_the_way(game, level, forbidden):
        return first
    detours = Detours(game, level, lambda agent: replay(agent).footprint, seed, jobs, deadline)
    for agent, footprint in detours.around(forbidden, lambda footprint: footprint.touching_from(forbidden)):
        if footprint.won:
            found = Win(agent, footprint, footprint.hindrances(level.origin.caveats))
            if not footprint.hindrances(avoided):
                return found
            best = min(best, found, key=lambda win: len(win.hindrances))
    return best
