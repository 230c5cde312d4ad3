"""What several benchmarks need: the outside data, one core, and a search in memory."""

import multiprocessing
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any

import psutil

from gpagents.evolution.search import Search
from gpagents.evolution.settings import search_settings
from gpagents.levels.model import Level

DATA = Path(os.environ.get("GPAGENTS_DATA", Path(__file__).parents[3] / "shared" / "data"))
_PRELOADED = ["benchmarks.common", "gpagents.commands.convert", "gpagents.commands.program_text"]


def data(name: str) -> Path:
    if not (DATA / name).exists():
        raise SystemExit(f"This benchmark needs {DATA / name}; set GPAGENTS_DATA to the data's folder.")
    return DATA / name


@contextmanager
def one_core() -> Iterator[None]:
    """Keeps this process, and any that it starts, on one core."""
    process = psutil.Process()
    if not hasattr(process, "cpu_affinity"):
        raise SystemExit("This benchmark runs on one core, and this system can't keep a process on one.")
    cores = process.cpu_affinity()
    process.cpu_affinity([max(cores)])
    try:
        yield
    finally:
        process.cpu_affinity(cores)


def _preload() -> None:
    for name in _PRELOADED:
        import_module(name)


def in_new_process(function: Callable[..., Any], *arguments: object, timeout: float | None = None) -> Any:
    """Call `function` in a process that has imported the package and done nothing else."""
    context = multiprocessing.get_context("spawn" if sys.platform == "win32" else "forkserver")
    if sys.platform != "win32":
        context.set_forkserver_preload(_PRELOADED)
    with context.Pool(1, _preload) as pool:
        return pool.apply_async(function, arguments).get(timeout)


def searched(levels: Sequence[Level], jobs: int | None = None, **options: Any) -> Search:
    """A search that has run to its end, without a run folder or simplifying."""
    with Search(levels, search_settings(options), jobs) as search:
        search.run()
    return search
