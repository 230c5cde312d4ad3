"""Koza's effort on the Santa Fe trail, over 100 seeds, and the size of the simplified winners."""

import math
import statistics

from benchmarks.common import data, searched
from gpagents.loading import load_levels
from gpagents.simplifier.shrinking import shrink

RUNS = 100


def effort(evaluations_to_win: list[int], runs: int) -> int:
    """The fewest evaluations, over independent runs cut off at the best length, for a 99% chance of a win."""
    return min(
        spent * (1 if solved >= 0.99 * runs else math.ceil(math.log(0.01) / math.log(1 - solved / runs)))
        for solved, spent in enumerate(sorted(evaluations_to_win), 1)
    )


def main() -> None:
    trail = load_levels(data("ant/ecj/santafe.trl"))
    evaluations, seconds, sizes = [], [], []
    for seed in range(RUNS):
        search = searched(trail, jobs=1, seed=seed, seconds=5)
        if search.champion.solved:
            evaluations.append(search.tally.evaluations)
            seconds.append(search.tally.seconds)
            sizes.append(shrink(search.champion, search.judge, search.problem.sensors).size)
    print(
        f"solved {len(sizes)} of {RUNS};",
        f"median {statistics.median(seconds):.2f} s, slowest {max(seconds):.2f} s",
    )
    print(f"effort {effort(evaluations, RUNS):,}; mean evaluations {statistics.mean(evaluations):,.0f}")
    print(f"nodes: median {statistics.median(sizes)}, smallest {min(sizes)}")
