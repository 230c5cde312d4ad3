"""Two threads beside one, on the same search over many levels."""

import time
from collections.abc import Sequence
from contextlib import ExitStack
from statistics import median

import gpagents
from benchmarks.common import data
from gpagents.evolution.settings import search_settings
from gpagents.levels.model import Level
from gpagents.methods import open_search

ROUNDS, SECONDS_A_ROUND = 9, 0.8
AGENTS = {
    "mario/train": ("lisp", "basic", "neat"),
    "pathfinder": ("lisp", "neat"),
    "platformer3d": ("lisp",),
    "castle": ("lisp",),
    "ant": ("lisp",),
}
"""Games stand for 200 generated levels."""


def speed_up(levels: Sequence[Level], agent: str) -> tuple[float, float]:
    """And how many cores the two threads keep busy, which doesn't depend on what else the host is doing.

    The searches take turns at the same generations, so that a slow spell of the machine hits both.
    """
    settings = search_settings({"agent": agent, "frames": 10**12, "keep_going": True, "look_ahead": False})
    ratios, busy = [], []
    with ExitStack() as searches:
        one, two = (
            searches.enter_context(open_search(levels, settings, jobs)).generations() for jobs in (1, 2)
        )
        for _ in range(ROUNDS):
            began, generations = time.perf_counter(), 0
            while (alone := time.perf_counter() - began) < SECONDS_A_ROUND:
                next(one)
                generations += 1
            used = time.process_time()
            for _ in range(generations):
                next(two)
            together = time.perf_counter() - began - alone
            ratios.append(alone / together)
            busy.append((time.process_time() - used) / together)
    return median(ratios), median(busy)


def main() -> None:
    for name, agents in AGENTS.items():
        levels = gpagents.load_levels(data(name)) if "/" in name else gpagents.generate(name, 200)
        for agent in agents:
            ratio, busy = speed_up(levels, agent)
            print(f"{name:14}{agent:7}{ratio:.2f} times as fast, with {busy:.2f} cores busy", flush=True)
