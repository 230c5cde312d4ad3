"""One program for many levels, scored on levels that it never saw. It takes 12 minutes."""

import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

import gpagents
from benchmarks.common import DATA, data
from gpagents.levels.model import Level


def small_scenarios() -> list[Level]:
    levels = gpagents.load_levels(sorted(data("movingai").glob("*.scen")))
    return [level for level in levels if max(level.grids[0].shape) <= 64]


def report(
    name: str, train: Sequence[Level], tests: Mapping[str, Sequence[Level]], seconds: int, folder: str
) -> None:
    evolved = gpagents.evolve(train, seconds=seconds, out=Path(folder, "runs", name))
    unseen = ", ".join(
        f"{key} {gpagents.run(evolved.agent, one).solved} of {len(one)}" for key, one in tests.items()
    )
    print(
        f"{name}, {evolved.seconds:.0f} s: {evolved.size} nodes;",
        f"train {evolved.solved} of {evolved.levels}; {unseen}",
    )
    print(evolved.source.replace(str(DATA), "DATA"), flush=True)


def main(names: Sequence[str] = ("pathfinder", "mario", "platformer3d")) -> None:
    with tempfile.TemporaryDirectory() as folder:
        if "pathfinder" in names:
            report(
                "pathfinder",
                gpagents.generate("pathfinder", 200),
                {"MovingAI": small_scenarios()},
                60,
                folder,
            )
        if "mario" in names:
            train, test, original = (
                gpagents.load_levels(data(f"mario/{part}")) for part in ("train", "test", "original")
            )
            report("mario", train, {"test": test, "original": original}, 300, folder)
        if "platformer3d" in names:
            train, test = (gpagents.generate("platformer3d", 200, seed=seed) for seed in (0, 1))
            report("platformer3d", train, {"unseen": test}, 300, folder)


if __name__ == "__main__":
    main(sys.argv[1:])
