"""What several benchmarks need: the outside data, one core, and a search in memory."""

import multiprocessing
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from gpagents.evolution.search import Search
from gpagents.evolution.settings import search_settings
from gpagents.levels.model import Level

DATA = Path(os.environ.get("GPAGENTS_DATA", Path(__file__).parents[3] / "shared" / "data"))


def data(name: str) -> Path:
    if not (DATA / name).exists():
        raise SystemExit(f"This benchmark needs {DATA / name}; set GPAGENTS_DATA to the data's folder.")
    return DATA / name


@contextmanager
def one_core() -> Iterator[None]:
    """Keeps this process, and any that it starts, on one core. Linux only."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def in_new_process(function: Callable[..., Any], *arguments: object, timeout: float | None = None) -> Any:
    """Call `function` in a process that has imported the package and done nothing else."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["benchmarks.common", "gpagents.converting", "gpagents.programs"])
    with context.Pool(1) as pool:
        return pool.apply_async(function, arguments).get(timeout)


def peak_memory() -> int:
    """This process's most resident bytes. `ru_maxrss` would start at its parent's. Linux only."""
    return 1024 * int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0])


def searched(levels: Sequence[Level], jobs: int | None = None, **options: Any) -> Search:
    """A search that has run to its end, without a run folder or simplifying."""
    with Search(levels, search_settings(options), jobs) as search:
        search.run()
    return search
