"""Two threads on one search, beside two separate processes that each do the same search on one thread."""

import time
from collections.abc import Iterator
from contextlib import ExitStack
from statistics import median

from loky import ProcessPoolExecutor

import gpagents
from benchmarks.common import data
from gpagents.evolution.settings import search_settings
from gpagents.methods import open_search

ROUNDS, SECONDS_A_ROUND, WARM_UP_GENERATIONS = 7, 0.4, 10
AGENTS = {
    "mario/train": ("lisp", "basic", "neat"),
    "pathfinder": ("lisp", "neat"),
    "platformer3d": ("lisp",),
    "castle": ("lisp",),
    "ant": ("lisp",),
}
"""Games stand for 200 generated levels."""

_open = ExitStack()
_generations: Iterator[None] = iter(())


def _begin(name: str, agent: str, jobs: int) -> None:
    """Replace this process's search. Its first generations prepare the levels, and aren't timed."""
    global _generations
    _open.close()
    levels = gpagents.load_levels(data(name)) if "/" in name else gpagents.generate(name, 200)
    settings = search_settings({"agent": agent, "frames": 10**12, "keep_going": True, "look_ahead": False})
    _generations = _open.enter_context(open_search(levels, settings, jobs)).generations()
    _seconds_for(WARM_UP_GENERATIONS)


def _seconds_for(generations: int) -> float:
    began = time.perf_counter()
    for _ in range(generations):
        next(_generations)
    return time.perf_counter() - began


def share_of(processes: list[ProcessPoolExecutor], name: str, agent: str) -> tuple[float, float]:
    """The threads' work a second as a share of the processes', and how many cores the threads keep busy.

    They take turns at the same generations, so that a slow spell of the machine hits both.
    """
    _begin(name, agent, len(processes))
    for beginning in [process.submit(_begin, name, agent, 1) for process in processes]:
        beginning.result()
    shares, busy = [], []
    for _ in range(ROUNDS):
        seconds, generations, used = 0.0, 0, time.process_time()
        while seconds < SECONDS_A_ROUND:
            seconds, generations = seconds + _seconds_for(1), generations + 1
        busy.append((time.process_time() - used) / seconds)
        turns = [process.submit(_seconds_for, generations) for process in processes]
        shares.append(1 / seconds / sum(1 / turn.result() for turn in turns))
    return median(shares), median(busy)


def main() -> None:
    with ProcessPoolExecutor(1) as one, ProcessPoolExecutor(1) as other, _open:
        for name, agents in AGENTS.items():
            for agent in agents:
                share, busy = share_of([one, other], name, agent)
                print(
                    f"{name:14}{agent:7}{share:.0%} of two processes, with {busy:.2f} cores busy", flush=True
                )
