"""NEAT on the double pole with velocities, beside the 3,600 evaluations of Stanley and Miikkulainen."""

from pathlib import Path
from statistics import mean, median
from typing import Any

import gpagents
from benchmarks.common import searched

_GAME = str(Path(__file__).parents[1] / "examples" / "double_pole.py")


def measure(runs: range = range(20), **options: Any) -> None:
    levels = gpagents.load_levels("double_pole", game=_GAME)
    searches = [searched(levels, 1, agent="neat", seed=seed, **options) for seed in runs]
    counts = [search.tally.evaluations for search in searches]
    print(
        f"{options.get('method', 'auto'):<8} balanced "
        f"{sum(search.champion.wins_all_levels for search in searches)} of "
        f"{len(runs)}; evaluations: mean {mean(counts):,.0f}, median {median(counts):,.0f}, "
        f"most {max(counts):,}; {mean(search.tally.seconds for search in searches):.2f} s a run",
        flush=True,
    )


def main() -> None:
    measure()
    measure(method="classic")
    measure(method="random", evaluations=50_000)
