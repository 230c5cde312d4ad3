"""What ten times the input costs: CPU time and peak memory, each size in a process of its own."""

import os
import statistics
import tempfile
import time
from collections.abc import Callable
from contextlib import chdir

from benchmarks.common.process import in_new_process, peak_memory

Times = dict[str, float]
"""Milliseconds of CPU, by the name of an action."""


def milliseconds(action: Callable[[], object], repeats: int = 1) -> float:
    """The median, with the work of all threads."""
    times = []
    for _ in range(repeats):
        began = time.process_time()
        action()
        times.append(1000 * (time.process_time() - began))
    return statistics.median(times)


def _measure(scenario: Callable[[int], Times], size: int) -> Times:
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        times = scenario(size)
    return {**times, "peak memory, MB": peak_memory() / 2**20}


def side_by_side(title: str, scenario: Callable[[int], Times], usual: int, large: int) -> None:
    """`large` should make ten times the input of `usual`. A first go, which may compile, is dropped."""
    os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"
    _, first, second = (
        in_new_process(_measure, scenario, size, imports=()) for size in (usual, usual, large)
    )
    print(f"\n{title + ', ms of CPU':44}{usual:>10,}{large:>10,}{'ratio':>8}")
    for name, cost in first.items():
        print(f"  {name:42}{cost:10,.1f}{second[name]:10,.1f}{second[name] / cost:8.1f}", flush=True)
