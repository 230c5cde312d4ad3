"""Evaluations a second on the Santa Fe trail, against the textbook ant on plain DEAP."""

import runpy
import tempfile
import time
from pathlib import Path

import numpy as np

import gpagents
from benchmarks.common import data, one_core, plain_deap


def main() -> None:
    trail = gpagents.load_level(data("ant/ecj/santafe.trl"))
    food = {(x, y) for y, x in np.argwhere(trail.grids[0] == ord("f")).tolist()}
    with one_core(), tempfile.TemporaryDirectory() as folder:
        peer = plain_deap.evaluations_a_second(food, len(trail.grids[0]))
        print(f"{'plain DEAP':<10}{peer:9,.0f} a second")
        gpagents.evolve(trail, out=Path(folder, "warm"), evaluations=500)
        example = runpy.run_path(str(Path(__file__).parents[1] / "examples" / "deap_ant.py"))["evolve"]
        began = time.perf_counter()
        evaluations = sum(sum(example(trail, 20, seed)[1].select("nevals")) for seed in range(3))
        rate = evaluations / (time.perf_counter() - began)
        print(f"{'toolbox':<10}{rate:9,.0f} a second, in the same algorithm: {rate / peer:.1f} x")
        for method, budget in (("auto", 300_000), ("classic", 30_000)):
            began = time.perf_counter()
            evolved = gpagents.evolve(
                trail, out=Path(folder, method), method=method, evaluations=budget, keep_going=True, jobs=1
            )
            rate = evolved.evaluations / (time.perf_counter() - began)
            print(f"{method:<10}{rate:9,.0f} a second, with saving and simplifying: {rate / peer:.1f} x")
