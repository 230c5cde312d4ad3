"""Steady champions for single levels: Mario's originals, and the built-in levels of both platformers.

A level counts if its champion wins without slips, and 80% of 200 unseen episodes at a slip of 0.25.
"""

import argparse
import statistics
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import gpagents
from benchmarks.common import data
from gpagents.levels.model import Level

STEADY = 0.8
_NO_LIMIT = 10_000
"""Seconds. Steadying ends by its count of frames, so a busy machine gives the same champions."""


def evolved(level: Level, agent: str, seed: int, jobs: int | None) -> tuple[gpagents.Evolved, float]:
    with tempfile.TemporaryDirectory() as folder:
        began, out = time.perf_counter(), Path(folder, "run")
        result = gpagents.evolve(level, agent=agent, seed=seed, seconds=_NO_LIMIT, out=out, jobs=jobs)
        return result, time.perf_counter() - began


def rate(result: gpagents.Evolved) -> float:
    return result.solved * result.steadiness.won / result.steadiness.episodes if result.steadiness else 0


def report(name: str, levels: Sequence[Level], agent: str, seed: int, jobs: int | None) -> None:
    results, seconds = zip(*(evolved(level, agent, seed, jobs) for level in levels), strict=True)
    shaky = [
        f"{level.name} {rate(one):.0%}"
        for level, one in zip(levels, results, strict=True)
        if rate(one) < STEADY
    ]
    cells = (
        *(name, agent, seed, f"{len(levels) - len(shaky)} of {len(levels)}"),
        sum(rate(one) >= 0.95 for one in results),
        sum(one.looks_ahead for one in results),
        f"{statistics.median(one.size for one in results):g}",
        f"{statistics.median(one.first_win_seconds or _NO_LIMIT for one in results):.2f} s",
        f"{statistics.median(seconds):.1f} s, {max(seconds):.1f} s",
        ", ".join(shaky),
    )
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.steady", description=__doc__)
    parser.add_argument("--sets", nargs="+", default=["mario/original", "platformer2d/", "platformer3d/"])
    parser.add_argument("--agents", nargs="+", default=["lisp", "basic"])
    parser.add_argument("--seeds", nargs="+", type=int, default=[0, 1, 2])
    parser.add_argument("--jobs", type=int)
    given = parser.parse_args()
    print(
        "| Levels | Agent | Seed | Steady | At 95% | Look ahead | Size | First win | In all, slowest | Shaky |"
    )
    print("|---" * 10 + "|")
    for seed in given.seeds:
        for name in given.sets:
            levels = gpagents.load_levels(data(name) if name.startswith("mario") else name)
            for agent in given.agents:
                report(name, levels, agent, seed, given.jobs)


if __name__ == "__main__":
    main()
