"""The built-in levels that NEAT wins within a minute each."""

import gpagents
from benchmarks.common import searched


def main() -> None:
    for game in ("pathfinder", "platformer2d", "platformer3d", "castle"):
        levels, won = gpagents.load_levels(f"{game}/"), 0
        for level in levels:
            search = searched([level], agent="neat", seconds=60)
            tally, champion = search.tally, search.champion
            won += champion.solved
            ending = "won" if champion.solved else f"{champion.results['progress'].mean():.0%}"
            print(
                f"{level.label:<32}{ending:>5}{tally.seconds:7.1f} s{tally.evaluations:11,} tried", flush=True
            )
        print(f"{game}: {won} of {len(levels)}")
