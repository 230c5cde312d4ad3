"""What the player clears, found by playing made-up courses with a level's settings.

A course is a row of ever harder obstacles of one kind, and search gets as far along it as the rules allow.
"""

from collections.abc import Callable, Hashable
from dataclasses import replace

import numpy as np

from gpagents.engine.clock import Stop
from gpagents.errors import InputError
from gpagents.games.contract import Game
from gpagents.games.legend import BLOCKING_ROLE
from gpagents.games.settings import TIME_LIMIT
from gpagents.levels.model import EMPTY, Level, Origin, Point
from gpagents.playtesting.diagnosing.attempts import Searcher
from gpagents.playtesting.diagnosing.edits import with_time_limit
from gpagents.playtesting.diagnosing.terrain import Terrain, tile_of
from gpagents.playtesting.diagnosing.ways import Ways

Column = tuple[int, int | None, int | None]
"""Heights above the start's floor: of the ground, of a hazard in place of its top, and of a ceiling."""
Obstacle = Callable[[int, int], tuple[list[Column], int]]
"""From a size and the height of the ground before it: its columns, and the height of the ground after it."""

_SIZES_A_COURSE, _LARGEST = 6, 48
_RUN_UP, _HEADROOM, _DEPTH, _WIDTH_IN_CUBES = 14, 16, 10, 3
_TALLEST = 5
_PATIENCE = 80
_PIT = -(2**20)
_MOST_REMEMBERED = 1000

_cleared: dict[Hashable, int] = {}
"""By game, settings and course. The levels of one project mostly share all three."""


class Clearance:
    """Each measure stops once it has reached `most`. It is 0 for a game that can't play such a course."""

    def __init__(self, game: Game, level: Level, jobs: int | None, stop: Stop) -> None:
        self._game, self._level = game, level
        # With a seed and a budget of its own, a measure is the same whether or not it was remembered.
        self._searcher = Searcher(0, jobs, stop)
        settings = game.settings_of(level).items()
        self._physics = game, tuple(each for each in settings if each[0] != TIME_LIMIT.name)

    def height(self, most: int) -> int:
        """The highest step."""
        return self._largest("height", lambda size, ground: ([], ground + size), most)

    def width(self, most: int, rise: int = 0, hazards: int | None = None) -> int:
        """The widest gap whose far side is `rise` higher. It may hold `hazards`, up to that height."""

        def gap(size: int, ground: int) -> tuple[list[Column], int]:
            column = (_PIT, None, None) if hazards is None else (ground + hazards, ground + hazards, None)
            return [column] * size, ground + rise

        return self._largest(("width", rise, hazards), gap, most)

    def body_height(self) -> int:
        """The lowest tunnel."""

        def tunnel(size: int, ground: int) -> tuple[list[Column], int]:
            return [(ground, None, ground + _TALLEST - size)] * 2, ground

        passed = self._game.down and self._cleared("body", tunnel, range(1, _TALLEST))
        return _TALLEST - passed if passed else 1

    def _largest(self, name: Hashable, obstacle: Obstacle, most: int) -> int:
        size = 0
        while size < min(most, _LARGEST) and size % _SIZES_A_COURSE == 0:
            more = self._cleared(name, obstacle, range(size + 1, size + 1 + _SIZES_A_COURSE))
            if not more:
                break
            size += more
        return max(size, most) if size == _LARGEST else size

    def _cleared(self, name: Hashable, obstacle: Obstacle, sizes: range) -> int:
        """How many of these the player gets past, in turn."""
        key = self._physics, name, sizes
        if key not in _cleared:
            if len(_cleared) >= _MOST_REMEMBERED:
                _cleared.clear()
            columns: list[Column] = [(0, None, None)] * _RUN_UP
            ends = []
            for size in sizes:
                more, ground = obstacle(size, columns[-1][0])
                # A body that is stopped by the obstacle may already stand in the first column after it.
                ends.append(len(columns) + len(more) + 1)
                columns += more + [(ground, None, None)] * _RUN_UP
            furthest = self._furthest(self._course(columns))
            _cleared[key] = sum(end <= furthest for end in ends)
        return _cleared[key]

    def _course(self, columns: list[Column]) -> Level:
        game, grounds = self._game, [ground for ground, _, _ in columns if ground != _PIT]
        solid, hazard, coin = (ord(tile_of(game, role) or ".") for role in (BLOCKING_ROLE, "hazard", "coin"))
        heights = np.arange(min(grounds) - _DEPTH, max(grounds) + _HEADROOM) + 1
        side = np.full((len(heights), len(columns)), EMPTY, np.uint8)
        for x, (ground, burning, ceiling) in enumerate(columns):
            side[heights <= ground, x] = solid
            if burning is not None:
                side[heights == burning, x] = hazard
            if ceiling is not None:
                side[heights > ceiling, x] = solid
        marks = [(x, columns[x][0] + 1 - int(heights[0])) for x in (2, len(columns) - 3)]
        # Some settings make coins the goal.
        side[marks[1][::-1]] = coin
        if game.down == "+y":
            grids = [side[::-1].copy()]
            start, goal = (Point(x, len(side) - 1 - row) for x, row in marks)
        else:
            grids = [np.tile(row, (_WIDTH_IN_CUBES, 1)) for row in side]
            start, goal = (Point(x, _WIDTH_IN_CUBES // 2, row) for x, row in marks)
        course = replace(self._level, grids=tuple(grids), start=start, goal=goal, origin=Origin())
        return with_time_limit(course, int(TIME_LIMIT.high))

    def _furthest(self, course: Level) -> int:
        """The last column that the player stands in."""
        try:
            world = self._game.build(course)
            terrain = Terrain(self._game, course, world)
            attempt = self._searcher.attempt(course, world, Ways(terrain, terrain.goals), _PATIENCE)
        except InputError:
            return 0
        if attempt.won:
            return int(course.grids[0].shape[1])
        stood = np.flatnonzero(attempt.reached & terrain.footing)
        return terrain.point(max(stood, key=lambda cell: cell % terrain.shape[2], default=terrain.start)).x
