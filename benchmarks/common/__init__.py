"""What several benchmarks need: the outside data, one core, and a search in memory."""

import os
from collections.abc import Iterator, Sequence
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


def searched(levels: Sequence[Level], jobs: int | None = None, **options: Any) -> Search:
    """A search that has run to its end, without a run folder or simplifying."""
    with Search(levels, search_settings(options), jobs) as search:
        search.run()
    return search
