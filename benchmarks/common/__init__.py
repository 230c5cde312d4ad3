"""What several benchmarks need: the outside data, one core, and a search in memory."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import psutil

if TYPE_CHECKING:
    from gpagents.evolution.search import Search
    from gpagents.levels.model import Level

DATA = Path(os.environ.get("GPAGENTS_DATA", Path(__file__).parents[3] / "shared" / "data"))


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


def searched(levels: Sequence["Level"], jobs: int | None = None, **options: Any) -> "Search":
    """A search that has run to its end, without a run folder or simplifying."""
    # Imported here, or they would count in the cost of every command that `cost_of` measures.
    from gpagents.evolution.settings import search_settings
    from gpagents.methods import open_search

    with open_search(levels, search_settings(options), jobs) as search:
        search.run()
    return search
