"""Beatable pathfinder levels: a mix of fields, mazes, rooms and caves of several sizes."""

import numpy as np
from numpy.random import Generator

from gpagents.games.pathfinder import mazes
from gpagents.games.pathfinder.fields import field, proportions
from gpagents.games.pathfinder.legend import WALL
from gpagents.games.shared.walking import Heading
from gpagents.levels.model import EMPTY, Level, Mask, Point

KINDS = ("field", "maze", "rooms", "caves")
_MOVES_A_CELL = 5
"""A quarter of the usual allowance: a walker that dawdles on these small maps would fail on larger ones."""


def generate(seed: int, difficulty: float, kind: str | None = None) -> Level:
    """One of the `KINDS`, which seeds take in turn unless one is named. Only fields have hunger."""
    random = np.random.default_rng(seed)
    kind = kind or KINDS[seed % len(KINDS)]
    side = int(random.integers(9 + round(14 * difficulty), 16 + round(48 * difficulty)))
    settings = {"facing": Heading(int(random.integers(4))).name.lower()}
    if kind == "field":
        grid, start, goal = field(random, side, max(8, side * 2 // 3), proportions(difficulty))
    else:
        cells = {"maze": mazes.maze, "rooms": mazes.rooms, "caves": mazes.caves}[kind](random, side)
        cells, start, goal = _mark(random, cells)
        grid = np.where(cells, EMPTY, WALL).astype(np.uint8)
        settings |= {"hunger": "no", "max_moves": str(_MOVES_A_CELL * np.count_nonzero(cells))}
    return Level("pathfinder", f"{kind}-{seed}", (grid,), start, goal, settings)


def _mark(random: Generator, cells: Mask) -> tuple[Mask, Point, Point]:
    """The largest connected part, with a start anywhere and an exit in the half furthest from it."""
    from scipy.ndimage import label  # slow to load, and playing never needs it

    parts, _ = label(cells)
    largest = parts == 1 + np.bincount(parts.ravel())[1:].argmax()
    spots = np.argwhere(largest)[:, ::-1]
    start = random.choice(spots)
    by_distance = np.argsort(np.abs(spots - start).sum(axis=1), kind="stable")
    goal = spots[random.choice(by_distance[len(spots) // 2 :])]
    return largest, Point(*start.tolist()), Point(*goal.tolist())
