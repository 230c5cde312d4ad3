"""Generated levels, each broken by one wall or gap: how many get the true cause and a proved repair."""

import re
import statistics
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import count, islice
from random import Random
from typing import NamedTuple

import numpy as np

from benchmarks.common import DATA
from gpagents.agents import brain_of
from gpagents.engine.clock import Deadline, Schedule, now
from gpagents.engine.episode import Episode
from gpagents.games import get_game
from gpagents.games.state import NEVER, Outcome
from gpagents.levels.model import EMPTY, Grid, Level, Mask
from gpagents.loading import load_levels
from gpagents.playtesting.diagnosing import diagnose, repaired
from gpagents.playtesting.findings import Diagnosis
from gpagents.playtesting.verdicts import judge

FIRST_SEED = 5000
"""Seeds under 1000 were used for tuning."""
FIRST_SEARCH, BACKSTOP = 0.2, 60
MOST_TILES = 3
SOLID = ord("#")
JUMP_WIDTH, JUMP_HEIGHT = 9, 4
"""Whole tiles, with the 2D platformer's default settings."""


class Broken(NamedTuple):
    level: Level
    kinds: tuple[str, ...]
    """The causes that are true of it."""
    size: str
    """What a gap's or a wall's cause must say."""
    where: Mask
    """The cells that were changed, as `[z, y, x]`."""


def _floors(grid: Grid) -> np.ndarray:
    """For each column, the row of the ground's top if only air and coins are above it, or else -1."""
    top = (~np.isin(grid, list(b".o"))).argmax(axis=0)
    return np.where((grid == SOLID).sum(axis=0) == len(grid) - top, top, -1)


def _level_ground(level: Level, random: Random) -> tuple[int, int] | None:
    """A column with level ground on both sides, and the row of that ground."""
    assert level.start and level.goal
    floors = _floors(level.grids[0])
    columns = range(level.start.x + 4, level.goal.x - 3)
    flat = [x for x in columns if floors[x] > 0 and (floors[x - 2 : x + 2] == floors[x]).all()]
    return (x := random.choice(flat), int(floors[x])) if flat else None


def break_side_view(level: Level, random: Random) -> Broken | None:
    """Put in the columns of a gap, a wall, or a wall up to a closed ceiling."""
    if not (spot := _level_ground(level, random)):
        return None
    assert level.goal
    (x, floor), grid, settings = spot, level.grids[0], dict(level.settings)
    column = np.full(len(grid), EMPTY, np.uint8)
    kind = random.choice(("gap", "gap", "gap", "wall", "wall", "sealed"))
    if kind == "gap":
        width = random.randint(JUMP_WIDTH + 1, 2 * JUMP_WIDTH)
        size = f"is {width} wide, and the jump clears {JUMP_WIDTH}"
    else:
        width, height = (
            random.randint(1, 3),
            floor if kind == "sealed" else random.randint(JUMP_HEIGHT + 1, floor),
        )
        column[floor - height :] = SOLID
        size = f"is {height} high, and the jump clears {JUMP_HEIGHT}" * (kind == "wall")
        settings |= {"ceiling": "closed"} if kind == "sealed" else {}
    grid = np.insert(grid, [x] * width, column[:, None], axis=1)
    where = np.zeros((1, *grid.shape), np.bool_)
    where[..., x : x + width] = True
    goal = level.goal._replace(x=level.goal.x + width)
    return Broken(replace(level, grids=(grid,), goal=goal, settings=settings), (kind,), size, where)


def break_across(level: Level, random: Random) -> Broken | None:
    """Cut right across the level between its marks: with a wall, or in cubes also with a chasm."""
    assert level.start and level.goal
    block, is_cubic = np.stack(level.grids), level.game == "platformer3d"
    axis = int(abs(level.start.y - level.goal.y) > abs(level.start.x - level.goal.x))
    low, high = sorted((level.start[axis], level.goal[axis]))
    if high - low < 6:
        return None
    at, is_gap = random.randint(low + 2, high - 2), is_cubic and random.random() < 0.5
    width = random.randint(6, 8) if is_gap else random.randint(1, 3)
    if is_cubic:
        # With air all round, a player could swing round the end of a wall that stopped at the level's edge.
        sides = [(0, 3), (0, 0), (0, 0)]
        sides[1 + axis] = (4, 4)
        block = np.pad(block, sides, constant_values=EMPTY)
    where = np.insert(np.zeros(block.shape, np.bool_), [at] * width, True, axis=2 - axis)
    block = np.insert(block, [at] * width, EMPTY if is_gap else SOLID, axis=2 - axis)
    start, goal = (
        mark._replace(
            **{"xy"[axis]: mark[axis] + width * (mark[axis] >= at), "yx"[axis]: mark[1 - axis] + 4 * is_cubic}
        )
        for mark in (level.start, level.goal)
    )
    kinds = ("gap",) if is_gap else ("wall", "sealed")
    return Broken(replace(level, grids=tuple(block), start=start, goal=goal), kinds, "", where)


def generated(game: str, breaking: Callable[[Level, Random], Broken | None], first: int) -> Iterator[Broken]:
    generate = get_game(game).generate
    assert generate
    for seed in count(first):
        if broken := breaking(generate(seed, seed % 5 / 4), Random(seed)):
            yield broken


def is_true(diagnosis: Diagnosis, broken: Broken) -> bool:
    """The cause is one, of the right kind and size, and the cell that it names is one of the break's."""
    named = re.search(r" at (\d+),(\d+)(?:,(\d+))?", diagnosis.cause)
    if not named or "further on" in diagnosis.cause:
        return False
    x, y, z = (int(number or 0) for number in named.groups())
    is_there = bool(broken.where[z : z + 1, y : y + 1, x : x + 1].any())
    return is_there and diagnosis.kind in broken.kinds and diagnosis.cause.endswith(broken.size)


def is_proved(diagnosis: Diagnosis, level: Level) -> bool:
    if not (diagnosis.proof and 0 < len(diagnosis.repair) <= MOST_TILES):
        return False
    episode = Episode(repaired(level, diagnosis.repair), brain_of([diagnosis.proof]))
    episode.advance(NEVER)
    return episode.outcome == Outcome.WON


def diagnosed(cases: Iterable[Broken]) -> Iterator[tuple[Broken, Diagnosis, float]]:
    """With the seconds of CPU that each took. A break that search gets past is no break, and is skipped."""
    for broken in cases:
        level = broken.level
        world = get_game(level.game).build(level)
        finding = judge(level, world, None, FIRST_SEARCH, 0, 1, Schedule(FIRST_SEARCH, now()))
        if finding.progress < 1:
            began = time.process_time()
            diagnosis = diagnose(level, world, finding, 0, 1, Deadline(BACKSTOP))
            if diagnosis and diagnosis.kind != "search":
                yield broken, diagnosis, time.process_time() - began


def report(name: str, cases: Iterable[Broken], most: int) -> None:
    rows = []
    for broken, diagnosis, seconds in islice(diagnosed(cases), most):
        rows.append((is_true(diagnosis, broken), is_proved(diagnosis, broken.level), seconds))
        if not all(rows[-1][:2]):
            print(f"  {broken.level.name}: {diagnosis.cause}; {len(diagnosis.repair)} tiles", flush=True)
    true, proved, times = zip(*rows, strict=True)
    both = sum(all(row[:2]) for row in rows)
    spread = f"{statistics.median(times):.2f} s | {max(times):.2f} s"
    print(f"| {name} | {len(rows)} | {sum(true)} | {sum(proved)} | {both} | {spread} |", flush=True)


def main() -> None:
    print("| Levels | Broken | True cause | Repaired | Both | Median CPU | Slowest |\n" + "|---" * 7 + "|")
    report("platformer2d", generated("platformer2d", break_side_view, FIRST_SEED), 100)
    for game in ("platformer3d", "pathfinder"):
        report(game, generated(game, break_across, FIRST_SEED), 20)
    if (folder := DATA / "mario" / "original").exists():
        cases = (
            break_side_view(level, Random(FIRST_SEED + at)) for at, level in enumerate(load_levels(folder))
        )
        report("Mario's originals", filter(None, cases), 15)
