"""Gymnasium's control tasks, for each kind of agent: the mean return on the seeds 1000 to 1099.

All but Pendulum need `pip install "gymnasium[box2d,mujoco]"`.
"""

import argparse
import tempfile
import time
from pathlib import Path
from statistics import mean, median

import gpagents

TASKS = {
    "Pendulum-v1": (50, -180),
    "InvertedDoublePendulum-v5": (180, 9100),
    "LunarLander-v3": (300, 200),
    "Swimmer-v5": (300, 340),
    "Hopper-v5": (900, 3000),
}
"""The seconds of search that each gets, and the return to reach."""
_UNSEEN = range(1000, 1100)


def measure(task: str, agent: str, seed: int, seconds: float) -> float:
    level = f"gym:{task}"
    with tempfile.TemporaryDirectory() as folder:
        began = time.perf_counter()
        evolved = gpagents.evolve(level, out=Path(folder, "run"), agent=agent, seed=seed, seconds=seconds)
        took = time.perf_counter() - began
    unseen = gpagents.run(evolved.champion, level, seed=_UNSEEN[0], seeds=len(_UNSEEN))
    score = mean(result.score for result in unseen.results)
    print(
        f"  seed {seed}: {score:.1f}, size {evolved.size}, {evolved.frames:,} frames, {took:.0f} s",
        flush=True,
    )
    return score


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", nargs="+", choices=TASKS, default=list(TASKS))
    parser.add_argument("--agents", nargs="+", default=["lisp", "basic", "neat"])
    parser.add_argument("--seeds", nargs="+", type=int, default=[1, 2, 3])
    parser.add_argument("--seconds", type=float, help="in place of each task's own")
    options = parser.parse_args()
    for task in options.tasks:
        seconds, target = options.seconds or TASKS[task][0], TASKS[task][1]
        for agent in options.agents:
            scores = [measure(task, agent, seed, seconds) for seed in options.seeds]
            figures = f"median {median(scores):.1f}, worst {min(scores):.1f}"
            print(f"{task} {agent}, {seconds:g} s: {figures}; the target is {target}", flush=True)


if __name__ == "__main__":
    main()
