"""Playtesting for people: traps and windows against exhaustive search, and how difficulty ranks levels."""

import argparse
import subprocess
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path
from statistics import median

from scipy.stats import spearmanr

from benchmarks.common import data
from benchmarks.common.exhaustive import random_levels, window_by_brute_force, winning_and_lost_cells
from benchmarks.common.series import SERIES, surveyed
from gpagents.games import get_game
from gpagents.levels.model import Point

FIRST_SEED = 11000
"""Lower seeds were used for tuning."""


def _regions(cells: set[Point]) -> list[set[Point]]:
    """Cells that touch, at a side or a corner, are one trap."""
    regions: list[set[Point]] = []
    for cell in sorted(cells):
        near = [
            each for each in regions if any(max(abs(cell.x - x), abs(cell.y - y)) <= 1 for x, y, _ in each)
        ]
        regions = [each for each in regions if each not in near] + [{cell}.union(*near)]
    return regions


def traps(game: str, count: int, seed: int) -> None:
    truths = ((level, *winning_and_lost_cells(level)) for level in random_levels(game, seed))
    false = found = total = 0
    for level, winning, lost in islice((truth for truth in truths if truth[1]), count):
        listed = {cell for trap in surveyed(level, 1).traps for cell in trap.cells}
        false += len(listed & winning)
        found += sum(bool(region & listed) for region in _regions(lost))
        total += len(_regions(lost))
    print(
        f"{game}, {count} levels: {found} of {total} traps found; {false} cells that can win were listed",
        flush=True,
    )


def windows() -> None:
    pairs = [
        (surveyed(level).tightest.frames, window_by_brute_force(level)) for level in SERIES["wider gaps"]
    ]
    print(
        "windows of gaps 2 to 9 wide, and by brute force:",
        ", ".join(f"{ours} ({true})" for ours, true in pairs),
    )


def series() -> None:
    for name, levels in SERIES.items():
        print(f"{name}:", *(surveyed(level).difficulty for level in levels), flush=True)


def ranking(game: str, count: int, seed: int) -> None:
    asked = [index / (count - 1) for index in range(count)]
    found = [
        surveyed(get_game(game).generate(seed + index, each)).difficulty for index, each in enumerate(asked)
    ]
    print(
        f"{game}, {count} generated levels: rank correlation {spearmanr(asked, found).statistic:.2f}",
        flush=True,
    )


def _timed(level: Path, out: Path) -> tuple[float, float]:
    """Seconds to the first word of the verdict, and to the end of the whole command."""
    began = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, "-m", "gpagents", "playtest", level, "--out", out], stdout=subprocess.PIPE
    ) as process:
        process.stdout.read(1)
        verdict = time.perf_counter() - began
        process.stdout.read()
    return verdict, time.perf_counter() - began


def speed() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder, levels = Path(name), sorted(Path(data("mario/original")).glob("*.txt"))
        _timed(levels[0], folder / "compiling")
        verdicts, wholes = zip(*(_timed(level, folder / level.stem) for level in levels), strict=True)
        for what, times in (("verdict", verdicts), ("whole", wholes)):
            print(f"Mario's originals, {what}: median {median(times):.1f} s, slowest {max(times):.1f} s")
        rows, long = levels[0].read_text().splitlines(), folder / "long.txt"
        plain = [row.replace("M", "-").replace("F", "-") for row in rows]
        long.write_text(
            "\n".join(
                one.replace("F", "-") + 8 * other + one.replace("M", "-")
                for one, other in zip(rows, plain, strict=True)
            )
        )
        print(
            f"the first, 10 times as long: {_timed(long, folder / 'long')[1]:.1f} s against {wholes[0]:.1f} s"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", default=["windows", "series", "traps", "ranking", "speed"])
    parser.add_argument("--games", nargs="+", default=["platformer2d", "pathfinder"])
    parser.add_argument("--levels", type=int, default=100)
    parser.add_argument("--seed", type=int, default=FIRST_SEED)
    options = parser.parse_args()
    for name in options.parts:
        if name in ("windows", "series", "speed"):
            {"windows": windows, "series": series, "speed": speed}[name]()
        else:
            for game in options.games:
                {"traps": traps, "ranking": ranking}[name](game, options.levels, options.seed)


if __name__ == "__main__":
    main()
