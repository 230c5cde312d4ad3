"""Castles of rooms, halls and loops. Each key lies on the near side of its door, so there is a way out."""

from dataclasses import dataclass
from itertools import product
from random import Random

import numpy as np

from gpagents.games.castle.legend import DIRECTIONS, EMPTY, STONE
from gpagents.levels.model import Grid, Level, Point

_PLOT = 12
"""Each room lies within a square plot of this side, and covers the plot's middle."""
_MIDDLE = _PLOT // 2
_WALLS = b"##%=&"
_LOCKS = (("Y", "y"), ("Z", "z"))
_CELLS_A_SQUAD = 25
"""A larger room than this holds more enemies in proportion."""

Plot = tuple[int, int]


@dataclass(eq=False)
class _Room:
    rows: range
    columns: range
    parent: "_Room | None"
    depth: int
    is_locked: bool = False

    def way_back(self) -> "list[_Room]":
        """This room and those between it and the start."""
        return [self, *(self.parent.way_back() if self.parent else [])]

    def locks(self) -> "list[_Room]":
        return [room for room in self.way_back() if room.is_locked]


class _Builder:
    def __init__(self, seed: int, difficulty: float) -> None:
        self.random, self.difficulty = Random(seed), difficulty
        self.side = 2 + round(3 * difficulty)
        self.grid: Grid = np.full((self.side * _PLOT + 1,) * 2, STONE, np.uint8)
        self.rooms: dict[Plot, _Room] = {}
        self.doors: list[tuple[int, int]] = []
        """The door into each room but the first, in the rooms' order."""

    def add_room(self, plot: Plot, parent: _Room | None) -> _Room:
        rows, columns = (
            range(middle - self.random.randint(1, 4), middle + self.random.randint(1, 4) + 1)
            for middle in (at * _PLOT + _MIDDLE for at in plot)
        )
        walls = self.grid[rows.start - 1 : rows.stop + 1, columns.start - 1 : columns.stop + 1]
        walls[:] = self.random.choice(_WALLS)
        walls[1:-1, 1:-1] = EMPTY
        self.rooms[plot] = _Room(rows, columns, parent, parent.depth + 1 if parent else 0)
        return self.rooms[plot]

    def grow(self) -> None:
        """Join a room on a free plot to a recent one, by a straight corridor that ends in a door."""
        ways = [
            (plot, (plot[0] + dy, plot[1] + dx))
            for plot in self.rooms
            for dy, dx in ((0, 1), (1, 0), (0, -1), (-1, 0))
            if 0 <= plot[0] + dy < self.side and 0 <= plot[1] + dx < self.side
            if (plot[0] + dy, plot[1] + dx) not in self.rooms
        ]
        old, new = self.random.choice(ways[-6:])
        self.add_room(new, self.rooms[old])
        self.doors.append(self.dig(old, new, self.random.randint(-1, 1)))
        self.grid[self.doors[-1]] = ord("D")

    def dig(self, old: Plot, new: Plot, aside: int) -> tuple[int, int]:
        """Dig from one room to the next, and return the cell that was the second one's wall."""
        dy, dx = new[0] - old[0], new[1] - old[1]
        y, x = old[0] * _PLOT + _MIDDLE + aside * dx, old[1] * _PLOT + _MIDDLE + aside * dy
        while not (y + dy in self.rooms[new].rows and x + dx in self.rooms[new].columns):
            y, x = y + dy, x + dx
            if not (y in self.rooms[old].rows and x in self.rooms[old].columns):
                self.grid[y, x] = EMPTY
        return y, x

    def put(self, room: _Room, tiles: str) -> None:
        """Put one of `tiles` on a free cell of the room, if it has one."""
        if free := [cell for cell in product(room.rows, room.columns) if self.grid[cell] == EMPTY]:
            self.grid[self.random.choice(free)] = ord(self.random.choice(tiles))

    def add_exit(self, room: _Room) -> None:
        """The last room is a dead end, so three of its walls are whole."""
        sides = product((room.columns.start - 1, room.columns.stop), room.rows)
        x, y = self.random.choice([(x, y) for x, y in sides if self.grid[y, x] in _WALLS])
        self.grid[y, x] = ord("X")

    def add_locks(self, last: _Room) -> None:
        rooms = list(self.rooms.values())
        path = last.way_back()[:-1]
        count = min(len(path), int(2.5 * self.difficulty + self.random.random() / 2))
        for index, (door, key) in zip(self.random.sample(range(len(path)), count), _LOCKS, strict=False):
            path[index].is_locked = True
            self.grid[self.doors[rooms.index(path[index]) - 1]] = ord(door)
            self.put(self.random.choice([room for room in rooms if path[index] not in room.way_back()]), key)

    def add_loops(self, last: _Room) -> None:
        """Join more neighbours by doors or wide halls, but only those that lie behind the same locks."""
        for (plot, room), (dy, dx) in product(self.rooms.items(), ((0, 1), (1, 0))):
            beside = plot[0] + dy, plot[1] + dx
            other = self.rooms.get(beside)
            if not other or last in (room, other) or room.locks() != other.locks():
                continue
            luck = self.random.random()
            if luck < 0.25:
                for aside in (-1, 0, 1):
                    self.dig(plot, beside, aside)
            elif luck < 0.5 and other.parent is not room and room.parent is not other:
                self.grid[self.dig(plot, beside, self.random.randint(-1, 1))] = ord("D")

    def furnish(self, room: _Room) -> None:
        breeds = "gggd" + "gos"[: round(3 * self.difficulty)]
        squads = max(1, len(room.rows) * len(room.columns) / _CELLS_A_SQUAD) if room.parent else 0
        for _ in range(round(squads * self.random.uniform(0.3, 1 + 2 * self.difficulty))):
            self.put(room, breeds)
        for tiles, chance in (("1124", 0.5), ("5567", 0.5)) if room.parent else ():
            if self.random.random() < chance:
                self.put(room, tiles)
        for tiles, chance in (("a", 0.6), ("hh+", 0.5), ("$$ubk", 0.4), ("m", 0.08), ("!!_", 0.8)):
            if self.random.random() < chance:
                self.put(room, tiles)
        # Each piece of furniture stands clear of the walls and of the others, so it can't block a way.
        piece, share = self.random.choice(b"OQT"), self.random.random() * bool(room.parent)
        for cell in product(room.rows[1:-1:2], room.columns[1:-1:2]):
            if self.grid[cell] == EMPTY and self.random.random() < share:
                self.grid[cell] = piece


def generate(seed: int, difficulty: float) -> Level:
    builder = _Builder(seed, difficulty)
    random, side = builder.random, builder.side
    first = builder.add_room((random.randrange(side), random.randrange(side)), None)
    for _ in range(round(side * side * random.uniform(0.6, 0.8))):
        builder.grow()
    start = Point(random.choice(first.columns), random.choice(first.rows))
    builder.grid[start.y, start.x] = ord("!")
    last = max(builder.rooms.values(), key=lambda room: room.depth)
    builder.add_exit(last)
    builder.add_locks(last)
    builder.add_loops(last)
    for room in builder.rooms.values():
        builder.furnish(room)
    builder.grid[start.y, start.x] = EMPTY
    settings = {"facing": random.choice(DIRECTIONS[::2])}
    return Level("castle", f"castle-{seed}", (builder.grid,), start, settings=settings)
