"""Karel-Hard: mean scores on unseen starts, beside the published means on training starts.

`python -m benchmarks.karel --help` lists the options.
"""

import argparse
import logging
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from statistics import mean, median
from typing import NamedTuple

import gpagents

_GAME = str(Path(__file__).parents[1] / "examples" / "karel.py")
PUBLISHED = {"doorkey": (0.84, 0.48), "onestroke": (0.95, 0.92), "seeder": (1.0, 0.95), "snake": (0.65, 0.39)}
"""By Carvalho, Tjhia and Lelis (2024), without and with `crashable`."""
_AGENTS = ("lisp", "basic", "neat")
_FIRST_UNSEEN, _UNSEEN = 400_000_000, 100
"""No search with a seed below 40,000 plays these starts, even in its exam."""


class Measure(NamedTuple):
    score: float
    size: int
    evaluations: int
    seconds: float


def measure(task: str, agent: str, seed: int, seconds: float, crashable: bool) -> Measure:
    level = gpagents.load_level(f"karel/{task}", game=_GAME, settings={"crashable": str(crashable)})
    with tempfile.TemporaryDirectory() as folder:
        evolved = gpagents.evolve(level, out=Path(folder, "run"), agent=agent, seed=seed, seconds=seconds)
    played = gpagents.run(evolved.champion, level, seed=_FIRST_UNSEEN, seeds=_UNSEEN)
    score = mean(result.score for result in played.results)
    return Measure(score, evolved.size, evolved.evaluations, evolved.seconds)


def main(arguments: Sequence[str] = ()) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=60, help="for each search")
    parser.add_argument("--tasks", nargs="+", choices=PUBLISHED, default=list(PUBLISHED))
    parser.add_argument("--agents", nargs="+", choices=_AGENTS, default=_AGENTS)
    parser.add_argument("--seeds", nargs="+", type=int, default=[0, 1, 2], help="one search for each")
    parser.add_argument("--crashable", action="store_true")
    options = parser.parse_args(arguments)
    print("| Task | Agent | Median | Worst | Published | Largest size | Evaluations | Seconds |")
    print("|---" * 8 + "|")
    for task in options.tasks:
        for agent in options.agents:
            runs = [measure(task, agent, seed, options.seconds, options.crashable) for seed in options.seeds]
            scores, sizes, evaluations, seconds = zip(*runs, strict=True)
            print(
                f"| {task} | {agent} | {median(scores):.3f} | {min(scores):.3f} "
                f"| {PUBLISHED[task][options.crashable]:.2f} | {max(sizes)} "
                f"| {median(evaluations):,.0f} | {median(seconds):.1f} |",
                flush=True,
            )
    print(
        f"\nOurs are means on {_UNSEEN} unseen starts; evaluations and seconds are medians. The published "
        "means are on the 16 training starts,\nafter a million programs, in a language without memory that "
        "runs once. The most that `onestroke` gives is 0.972."
    )


if __name__ == "__main__":
    logging.getLogger("gpagents").setLevel(logging.ERROR)
    main(sys.argv[1:])
