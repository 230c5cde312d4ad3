"""Whole commands on a usual input and on ten times as much: processor time and peak memory."""

import re
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

import gpagents
from benchmarks.common.commands import cost_of
from benchmarks.common.inputs import written

Command = Callable[[int], list[object]]
"""Given 1 or 10, it writes any files that it needs and returns its arguments."""

WALKER = "(if wall_ahead turn_right (if freshest_ahead move_forward turn_left))"


def _field(folder: Path, side: int, scenarios: int) -> Path:
    """A MovingAI map with scattered blocks, and scenarios between its free cells."""
    random, path = np.random.default_rng(side), folder / f"field-{side}-{scenarios}.scen"
    blocked = random.random((side, side)) < 0.25
    blocked[::2], blocked[:, 0] = False, False
    rows = "\n".join("".join(row) for row in np.where(blocked, "@", "."))
    (folder / f"{side}.map").write_text(f"type octile\nheight {side}\nwidth {side}\nmap\n{rows}\n")
    ends = [[0, 0, side - 1, side - 2], *(random.integers(side // 2, size=(scenarios - 1, 4)) * 2).tolist()]
    lines = ["\t".join(map(str, [0, f"{side}.map", side, side, *cells, 0])) for cells in ends]
    return written(path, "\n".join(["version 1", *lines]))


def _course(folder: Path, columns: int) -> Path:
    """A level in Mario's letters, with a gap, a wall or an enemy every few steps."""
    random, grid = np.random.default_rng(columns), np.full((16, columns), "-")
    grid[14:], grid[13, 1], grid[13, -2] = "X", "M", "F"
    for x in range(12, columns - 12, 11):
        match random.integers(3):
            case 0:
                grid[14:, x : x + random.integers(2, 7)] = "-"
            case 1:
                grid[14 - random.integers(1, 5) : 14, x : x + 2] = "#"
            case 2:
                grid[13, x] = "y"
    return written(folder / f"course-{columns}.txt", "\n".join(map("".join, grid)))


def _padded(folder: Path, lines: int, suffix: str) -> Path:
    """A winner of `pathfinder/first-steps`, after many turns on the spot."""
    turns = np.random.default_rng(0).choice(["turn_left\nturn_right", "turn_right\nturn_left"], lines // 2)
    text = "\n".join(
        [*turns, *(step for run in (6, 3, 4) for step in [*["move_forward"] * run, "turn_right"])]
    )
    return written(folder / f"padded{suffix}", f"(progn {text})" if suffix == ".lisp" else text)


def _generated(folder: Path, game: str, count: int) -> Path:
    if not (folder / f"{game}-{count}").exists():
        gpagents.generate(game, count, out=folder / f"{game}-{count}")
    return folder / f"{game}-{count}"


def _commands(folder: Path) -> Iterator[tuple[str, Command]]:
    out = ["--out", folder / "out", "--force"]
    unsteadied = ["--slip", 0, *out]
    walker, side = written(folder / "walker.lisp", WALKER), {1: 162, 10: 512}
    yield "run, 700 scenarios on 512x512", lambda n: ["run", walker, _field(folder, 512, 700 * n)]
    yield (
        "run, 1,000 seeds",
        lambda n: ["run", written(folder / "a.bas", "flap\nwait 17"), "flappy/", "--seeds", 1000 * n],
    )
    for agent in ("lisp", "basic", "neat", "mlp"):
        search = ["--agent", agent, "--keep-going", *out]
        yield (
            f"evolve {agent}, population 1,000",
            lambda n, search=search: [
                "evolve",
                "ant/",
                "--population",
                1000 * n,
                "--evaluations",
                10_000 * n,
                *search,
            ],
        )
    for agent in ("lisp", "basic", "neat"):
        search = ["--agent", agent, "--evaluations", 20_000, *out]
        yield (
            f"evolve {agent}, a 162x162 map",
            lambda n, search=search: ["evolve", _field(folder, side[n], 1), *search],
        )
    yield (
        "evolve, 700 scenarios on 512x512",
        lambda n: ["evolve", _field(folder, 512, 700 * n), "--seconds", 5, *out],
    )
    yield (
        "evolve, 200 platformer levels",
        lambda n: [
            "evolve",
            _generated(folder, "platformer2d", 200 * n),
            "--evaluations",
            10_000,
            *unsteadied,
        ],
    )
    for agent in ("lisp", "basic"):
        search = ["--agent", agent, *unsteadied]
        yield (
            f"evolve {agent} to a win, 1,000 columns",
            lambda n, search=search: ["evolve", _course(folder, 1000 * n), *search],
        )
    for suffix in (".lisp", ".bas"):
        yield (
            f"simplify {suffix}, 500 lines",
            lambda n, suffix=suffix: [
                "simplify",
                _padded(folder, 500 * n, suffix),
                "pathfinder/first-steps",
                "--set",
                "max_moves=9000",
            ],
        )
    yield (
        "playtest, 1,000 columns",
        lambda n: ["playtest", _course(folder, 1000 * n), "--out", tempfile.mkdtemp(dir=folder)],
    )
    yield (
        "playtest, 4 levels",
        lambda n: [
            "playtest",
            _generated(folder, "platformer2d", 4 * n),
            "--jobs",
            1,
            "--out",
            tempfile.mkdtemp(dir=folder),
        ],
    )
    yield (
        "compare, 2 seeds",
        lambda n: [
            "compare",
            "pathfinder/",
            "--seeds",
            2 * n,
            "--frames",
            10**6,
            "--jobs",
            1,
            "--out",
            tempfile.mkdtemp(dir=folder),
        ],
    )


def main(only: str = "") -> None:
    print(f"{'':42}{'usual':>16}{'ten times':>16}{'ratios':>12}")
    with tempfile.TemporaryDirectory() as folder:
        for name, command in _commands(Path(folder)):
            if re.search(only, name):
                # The first go may have had to compile.
                small = min(cost_of(*command(1))[:2] for _ in range(2))
                large = cost_of(*command(10))[:2]
                costs = "".join(
                    f"{seconds:7.1f} s{megabytes:4.0f} MB" for seconds, megabytes in (small, large)
                )
                print(f"{name:42}{costs}{large[0] / small[0]:6.1f}{large[1] / small[1]:6.1f}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
