"""Two threads beside one, on the same search over many levels."""

import tempfile
from pathlib import Path
from statistics import median

import gpagents
from benchmarks.common import data
from benchmarks.common.commands import cost_of

ROUNDS = 3
FRAMES = {
    "mario/train": {"lisp": 150e6, "basic": 150e6, "neat": 30e6},
    "pathfinder": {"lisp": 200e6, "basic": 300e6, "neat": 20e6},
    "platformer3d": {"lisp": 120e6, "neat": 15e6},
    "castle": {"lisp": 40e6},
    "ant": {"lisp": 200e6},
}
"""Games stand for 200 generated levels."""


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for name, budgets in FRAMES.items():
            levels = data(name) if "/" in name else Path(folder, name)
            if "/" not in name:
                gpagents.generate(name, 200, out=levels)
            for agent, frames in budgets.items():
                search = ["evolve", levels, "--agent", agent, "--frames", int(frames), "--keep-going"]
                search += ["--no-simplify", "--out", Path(folder, "run"), "--force"]
                pairs = [
                    [cost_of(*search, "--jobs", jobs).printed["seconds"] for jobs in (1, 2)]
                    for _ in range(ROUNDS)
                ]
                alone, ratio = median(one for one, _ in pairs), median(one / two for one, two in pairs)
                print(
                    f"{name:14}{agent:7}{alone:5.1f} s on one thread; two are {ratio:.2f} times as fast",
                    flush=True,
                )
