"""Comments that say where each stretch of a route is and what it passes, from the level's own tiles."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, product

import numpy as np
from numpy.typing import NDArray

from gpagents.games.contract import Game
from gpagents.games.legend import BLOCKING_ROLE
from gpagents.games.state import World
from gpagents.languages.program import Program
from gpagents.levels.model import Level
from gpagents.simplifier.landmarks.moves import Move

Positions = NDArray[np.float64]
"""Rows of x, y and z, in cells."""
Cell = tuple[int, int, int]

_COMMENT = re.compile(
    r"(?:(?:, )?[xyz] -?\d+(?: to -?\d+)?)+(?:: (?:over|past|up to|down to|to the goal)\b.*)?"
)
_FEWEST_MOVES, _MOST_MOVES, _CELLS = 2, 6, 10
"""A stretch ends on firm ground after so many moves or cells, and anywhere after twice as many moves."""
_FLOORS = (BLOCKING_ROLE, "one_way", "ladder")
_PIT = "pit"
_DANGERS = (_PIT, "hazard")
_THINGS = {
    "hazard": ("a hazard", "a hazard"),
    "ladder": ("a ladder", "a ladder"),
    "door": ("a door", "{} doors"),
    "key": ("a key", "{} keys"),
    "coin": ("a coin", "{} coins"),
    "treasure": ("a treasure", "{} treasures"),
    # Enemies move, and a tile shows only where one was put.
    "enemy": ("where an enemy starts", "where {} enemies start"),
}
"""By role: one cell of it, and several."""


def without_places(program: Program) -> Program:
    """Once a route is edited or given another level, such comments may no longer be true."""
    comments = {
        at: (*(text for text in texts[:-1] if not _COMMENT.fullmatch(text)), *texts[-1:])
        for at, texts in program.comments.items()
    }
    return replace(program, comments={at: one for at, one in comments.items() if any(one)})


def _listed(parts: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


class Guide:
    """Describes the stretches of one route, in order."""

    def __init__(self, game: Game, level: Level, world: World) -> None:
        self._roles = {ord(tile.char): tile.role for tile in game.legend}
        self._grids = level.grids[:1] if game.grids_are == "overlays" else level.grids
        self._axes = "xyz" if len(self._grids) > 1 else "xy"
        self._vertical = "xyz".index(game.down[1]) if game.down else None
        self._step = 1 if game.down == "+y" else -1
        self._depth = max(map(len, self._grids), default=0) if game.down == "+y" else 0
        low, high = np.array(game.body(world) if game.body else np.zeros((2, 3))) / game.scale
        self._to_middle = np.array((*(game.middle or (0, 0)), 0))
        low, high = low - self._to_middle, high - self._to_middle
        if self._vertical is not None:
            low[self._vertical] = high[self._vertical] = 0
        self._corners = np.unique(list(product(*zip(low, high, strict=True))), axis=0)
        self._passed: set[Cell] = set()

    def _role(self, cell: Cell) -> str:
        x, y, z = cell
        is_inside = 0 <= z < len(self._grids) and 0 <= y < len(self._grids[z])
        return self._roles[self._grids[z][y, x]] if is_inside and 0 <= x < self._grids[z].shape[1] else ""

    def _fall(self, cell: Cell) -> Iterator[Cell]:
        """The cell, and those below it down to a floor or a hazard."""
        yield cell
        if (axis := self._vertical) is not None and self._role(cell) not in _FLOORS:
            for height in range(cell[axis] + self._step, self._depth if self._step > 0 else -1, self._step):
                yield (below := (cell[0], height, cell[2]) if axis == 1 else (cell[0], cell[1], height))
                if self._role(below) in (*_FLOORS, "hazard"):
                    return

    def _ground(self, cell: Cell) -> str:
        role = self._role([*self._fall(cell)][-1])
        return role if role in (*_FLOORS, "hazard") else _PIT

    def _dangers(self, path: Positions) -> list[str]:
        """Those that the whole body is over at some time."""
        if self._vertical is None or not self._grids:
            return []
        stances = np.unique(np.floor(path[:, None] + self._corners).astype(int), axis=0).tolist()
        grounds = [{self._ground(tuple(corner)) for corner in corners} for corners in stances]
        return [f"a {danger}" for danger in _DANGERS if {danger} in grounds]

    def _things(self, path: Positions) -> list[str]:
        """Those in the cells that the player's middle enters, and enemies below them, each told once."""
        cells = set(map(tuple, np.floor(path).astype(int).tolist()))
        cells |= {below for cell in cells for below in self._fall(cell) if self._role(below) == "enemy"}
        roles = [self._role(cell) for cell in cells - self._passed]
        self._passed |= cells
        counts = {role: roles.count(role) for role in _THINGS}
        return [_THINGS[role][count > 1].format(count) for role, count in counts.items() if count]

    def describe(self, path: Positions, is_last: bool) -> str:
        first, last = np.floor(path[[0, -1]]).astype(int).tolist()
        where = [
            f"{name} {first[axis]}" + f" to {last[axis]}" * (last[axis] != first[axis])
            for axis, name in enumerate(self._axes)
            if axis != self._vertical
        ]
        passed = {"over": self._dangers(path), "past": self._things(path)}
        what = [f"{word} {_listed(parts)}" for word, parts in passed.items() if parts]
        if is_last:
            what.append("to the goal")
        elif (axis := self._vertical) is not None and (drop := (last[axis] - first[axis]) * self._step):
            what.append(f"{'down' if drop > 0 else 'up'} to {'row' if axis == 1 else 'layer'} {last[axis]}")
        return ": ".join(filter(None, [", ".join(where), ", ".join(what)]))

    def comments(self, moves: Sequence[Move], path: Positions, is_firm: NDArray[np.bool_]) -> dict[int, str]:
        """By the index of each stretch's first move. `is_firm` is, like `path`, for each decision."""
        path = path + self._to_middle
        times = np.minimum([0, *accumulate(move.frames for move in moves)], len(path) - 1)
        times[-1], firsts = len(path) - 1, [0]
        for index in range(1, len(moves)):
            count, way = index - firsts[-1], np.ptp(path[times[firsts[-1]] : times[index] + 1], axis=0).max()
            is_long = count >= _MOST_MOVES or (count >= _FEWEST_MOVES and way >= _CELLS)
            if (is_long and is_firm[times[index]]) or count >= 2 * _MOST_MOVES:
                firsts.append(index)
        return {
            first: self.describe(path[times[first] : times[end] + 1], end == len(moves))
            for first, end in zip(firsts, [*firsts[1:], len(moves)], strict=True)
        }
