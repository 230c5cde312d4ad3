"""Maps of walls and grass alone: mazes, rooms and caves. Each is returned as its open cells."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from gpagents.levels.model import Mask

Room = tuple[int, int]


def maze(random: Generator, side: int) -> Mask:
    """Winding corridors from one to three cells wide. Some mazes have a few loops."""
    corridor = int(random.choice([1, 1, 2, 3]))
    return _lattice(random, side, corridor, corridor, loops=float(random.choice([0, 0.1])))


def rooms(random: Generator, side: int) -> Mask:
    """Square rooms with narrow doorways, and many ways round."""
    size = int(random.integers(3, max(4, min(10, side // 3))))
    return _lattice(random, side, size, doorway=1, loops=random.uniform(0.3, 0.8))


def caves(random: Generator, side: int) -> Mask:
    """Wide open ground between outcrops and single rocks. Parts of it may be sealed off."""
    landscape = smooth_noise(random, side, side)
    outcrops = landscape < np.quantile(landscape, random.uniform(0.05, 0.35))
    rocks = random.random((side, side)) < random.choice([0, 0, 0.1])
    return np.asarray(~(outcrops | rocks))


def smooth_noise(random: Generator, width: int, height: int) -> NDArray[np.int64]:
    """Rolling hills. Whole numbers keep them the same on every platform."""
    passes = 10
    hills = random.integers(0, 1000, (height + passes, width + passes))
    for _ in range(passes):
        hills = hills[1:, 1:] + hills[1:, :-1] + hills[:-1, 1:] + hills[:-1, :-1]
    return hills


def _lattice(random: Generator, side: int, size: int, doorway: int, loops: float) -> Mask:
    """Rooms of `size` cells a side, all joined, with a share `loops` of the other walls opened too."""
    pitch = size + 1
    count = max(2, side // pitch)
    inside = np.arange(count * pitch + 1) % pitch != 0
    cells = np.outer(inside, inside)
    joined = set(_spanning_tree(random, count))
    for room in np.ndindex(count, count):
        y, x = room
        for other, view, across, along in (((y, x + 1), cells.T, x, y), ((y + 1, x), cells, y, x)):
            if max(other) < count and ((room, other) in joined or random.random() < loops):
                first = along * pitch + 1 + int(random.integers(size - doorway + 1))
                view[(across + 1) * pitch, first : first + doorway] = True
    return cells


def _spanning_tree(random: Generator, count: int) -> Iterator[tuple[Room, Room]]:
    """Pairs of neighbours, upper or left one first, from a random depth-first walk."""
    trail, seen = [(0, 0)], {(0, 0)}
    while trail:
        y, x = room = trail[-1]
        around = ((y, x + 1), (y + 1, x), (y, x - 1), (y - 1, x))
        if fresh := [
            other for other in around if other not in seen and 0 <= min(other) <= max(other) < count
        ]:
            other = fresh[random.integers(len(fresh))]
            yield min(room, other), max(room, other)
            seen.add(other)
            trail.append(other)
        else:
            trail.pop()
