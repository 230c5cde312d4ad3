"""CPU time and peak memory of preparing, judging and generating levels, each row ten times the last."""

import time
import tracemalloc
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from gpagents.commands.generate import generate
from gpagents.engine.arena import Arena
from gpagents.games import game_names, get_game
from gpagents.games.pathfinder.mazes import maze
from gpagents.levels.model import EMPTY, Grid, Level, Point

SQUARES, CUBES, COLUMNS, CASTLES = (51, 162, 512), (55, 119, 256), (100, 1000, 10_000), (6, 20, 64)
_LEAST_SECONDS = 0.2
"""Quicker jobs are repeated for this long."""


def walled(solid: NDArray[np.bool_]) -> Grid:
    return np.where(solid, np.uint8(ord("#")), np.uint8(EMPTY))


def labyrinth(side: int) -> Level:
    cells = maze(np.random.default_rng(1), side)
    return Level("pathfinder", "maze", (walled(~cells),), Point(1, 1), Point(len(cells) - 2, len(cells) - 2))


def strewn(game: str, tiles: bytes, side: int) -> Level:
    """Random tiles, with marks in opposite corners."""
    grid = np.random.default_rng(0).choice(np.frombuffer(tiles, np.uint8), (side, side))
    grid[:2, :2] = grid[-2:, -2:] = EMPTY
    return Level(game, "strewn", (grid,), Point(0, 0), Point(side - 1, side - 1))


def course(columns: int) -> Level:
    """Generated courses, end to end."""
    parts = generate("platformer2d", columns // 100, difficulty=0.8)
    grid = np.hstack([part.grids[0] for part in parts])[:, :columns]
    return replace(parts[0], grids=(grid,), goal=Point(columns - 1, 0))


def cubes(solid: NDArray[np.bool_], goal_height: int = 1) -> Level:
    block, last = walled(solid), len(solid) - 1
    block[0] = ord("#")
    block[1:, 0, 0] = block[1:, -1, -1] = EMPTY
    return Level("platformer3d", "cubes", tuple(block), Point(0, 0, 1), Point(last, last, goal_height))


def hills(side: int) -> Level:
    z, y, x = np.ogrid[:side, :side, :side]
    return cubes(z < side * (0.4 + 0.1 * np.sin(x / 40) * np.cos(y / 50)))


def noise(one_in: int, hanging: bool, side: int) -> Level:
    """A goal on the floor is the most work for measuring routes, and one out of reach for `impossible`."""
    solid = np.random.default_rng(0).integers(one_in, size=(side,) * 3, dtype=np.uint8) == 0
    solid[-5:] = False
    return cubes(solid, goal_height=side - 1 if hanging else 1)


SERIES: dict[str, tuple[Callable[[int], Level], Sequence[int]]] = {
    "pathfinder, maze": (labyrinth, SQUARES),
    "pathfinder, field": (partial(strewn, "pathfinder", b"....:~f#"), SQUARES),
    "ant": (partial(strewn, "ant", b"...f"), SQUARES),
    "platformer2d, course": (course, COLUMNS),
    "platformer2d, crowded": (partial(strewn, "platformer2d", b"." * 70 + b"####-H^oewTC=~|"), SQUARES),
    "platformer3d, hills": (hills, CUBES),
    "platformer3d, 10% noise": (partial(noise, 10, False), CUBES),
    "platformer3d, 50% noise, goal out of reach": (partial(noise, 2, True), CUBES),
    "castle": (partial(strewn, "castle", b"." * 30 + b"#####DPayY"), CASTLES),
}


def cost(job: Callable[[], object]) -> tuple[float, int]:
    """Seconds and bytes, from separate runs, since tracing slows Python down."""
    began, runs = time.process_time(), 0
    while (seconds := time.process_time() - began) < _LEAST_SECONDS:
        job()
        runs += 1
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds / runs, peak


def row(title: str, jobs: Iterable[Callable[[], object]]) -> None:
    cells, before = [], None
    for job in jobs:
        if not before:
            job()
        seconds, peak = cost(job)
        growth = f" (x{seconds / before[0]:.1f}, x{peak / max(before[1], 1):.1f})" if before else ""
        cells.append(f"{seconds * 1000:,.2f} ms, {peak / 1e6:.1f} MB{growth}")
        before = seconds, peak
    print(f"| {title} | {' | '.join(cells)} |", flush=True)


def levels(title: str) -> None:
    make, sizes = SERIES[title]
    made = [make(size) for size in sizes]
    game = get_game(made[0].game)
    row(f"{title}, {sizes[0]} to {sizes[-1]:,}", (partial(game.build, level) for level in made))
    if why := game.why_impossible:
        row("... is it impossible?", (partial(why, level, game.build(level)) for level in made))


def scenarios() -> None:
    """Each has its own field of distances, and the arena keeps only the latest."""
    level = labyrinth(SQUARES[-1])
    free = np.argwhere(level.grids[0] == EMPTY)[:, ::-1]
    ends = np.random.default_rng(0).choice(free, (7000, 2)).tolist()
    routes = [replace(level, start=Point(*start), goal=Point(*goal)) for start, goal in ends]

    def prepare(count: int) -> None:
        with Arena(routes[:count], jobs=1) as arena:
            for index in range(count):
                arena.world(index)

    row("70 to 7,000 scenarios of a 512 x 512 maze", (partial(prepare, count) for count in (70, 700, 7000)))


def main() -> None:
    print("| Job | Usual | Ten times | A hundred times |\n|---|---|---|---|")
    for title in SERIES:
        levels(title)
    scenarios()
    for name in game_names():
        row(f"generating 2 to 200 of {name}", (partial(generate, name, count) for count in (2, 20, 200)))
