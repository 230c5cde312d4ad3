"""How reading and writing levels, programs and networks grow with ten times the input.

`python -m benchmarks.reading PATTERN` runs only the rows whose names match. Times are CPU time, the least of
several. Memory is the most that the job allocates, and the last column is a whole process's peak.
"""

import logging
import re
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import gpagents
from benchmarks.common import DATA, inputs
from benchmarks.common.commands import cost_of
from benchmarks.common.process import in_new_process, peak_memory

Job = Callable[[Path], object]
_REPEATS = 10
_ENOUGH_SECONDS = 3.0
"""A slow job is repeated only until it has taken this long."""


def load(path: Path) -> None:
    gpagents.load_levels(path)


def load_with_marks(path: Path) -> None:
    height = 999 * (path.suffix == ".vox")
    gpagents.load_levels(path, start=(0, 0, height), goal=(1, 0, height))


def convert(path: Path) -> None:
    with tempfile.TemporaryDirectory() as out:
        gpagents.convert(path, out)


def load_and_save(path: Path) -> None:
    gpagents.save_agent(gpagents.load_agent(path), path.with_stem("saved"))


MAP = (512**2 // 10, 512**2, 10 * 512**2)
LINES = (500, 5000, 50_000)
ROWS: dict[str, tuple[Callable[[Path, int], Path], tuple[int, ...], Job]] = {
    "load scenarios": (inputs.scenarios, (700, 7000, 70_000), load),
    "load .map, cells": (inputs.movingai_map, MAP, load_with_marks),
    "load .map and suggest marks, cells": (inputs.movingai_map, MAP, load),
    "load .level, cells": (inputs.level, MAP, load),
    "load Mario text, cells": (inputs.mario, MAP, load),
    "load .trl, cells": (inputs.trail, MAP, load),
    "load Tiled zlib, cells": (inputs.tiled_zlib, MAP, load_with_marks),
    "load Tiled CSV, cells": (inputs.tiled_csv, MAP, load_with_marks),
    "load Tiled infinite JSON, cells": (inputs.tiled_chunks, MAP, load_with_marks),
    "load Tiled, objects": (inputs.tiled_objects, (100, 1000, 10_000), load_with_marks),
    "load an LDtk world, bytes": (inputs.ldtk_world, (250_000, 2_500_000, 25_000_000), load_with_marks),
    "load .vox, voxels": (inputs.vox, (56**3, 119**3, 256**3), load_with_marks),
    "load .vox and suggest marks, voxels": (inputs.vox, (56**3, 119**3, 256**3), load),
    "convert Mario text, cells": (inputs.mario, MAP, convert),
    "convert scenarios": (inputs.scenarios, (70, 700, 7000), convert),
    "parse .bas, lines": (inputs.basic, LINES, gpagents.load_agent),
    "parse .lisp, lines": (inputs.lisp, LINES, gpagents.load_agent),
    "fmt .bas, lines": (inputs.basic, LINES, gpagents.fmt),
    "fmt .lisp, lines": (inputs.lisp, LINES, gpagents.fmt),
    "export .bas, lines": (inputs.basic, LINES, gpagents.export),
    "export .lisp, lines": (inputs.lisp, LINES, gpagents.export),
    "load and save a network, links": (inputs.network, (1000, 10_000, 100_000), load_and_save),
}
OUTSIDE = ("movingai/maze512-32-9.map.scen", "movingai", "mario", "tiled/pirate/levels/3.tmx", "vox", "wolf")


class Cost(NamedTuple):
    seconds: float
    allocated: int
    resident: int


def _measure(job: Job, warm_up: Path, path: Path) -> Cost:
    """The other file comes between repeats, so that nothing is remembered of this one."""
    logging.disable(logging.WARNING)
    times: list[float] = []
    while len(times) < _REPEATS and sum(times) < _ENOUGH_SECONDS:
        job(warm_up)
        began = time.process_time()
        job(path)
        times.append(time.process_time() - began)
    resident = peak_memory()
    job(warm_up)
    tracemalloc.start()
    job(path)
    return Cost(min(times), tracemalloc.get_traced_memory()[1], resident)


def _row(name: str, folder: Path) -> str:
    make, sizes, job = ROWS[name]
    costs = []
    warm_up = make(Path(tempfile.mkdtemp(dir=folder)), sizes[0] // 2)
    for size in sizes:
        costs.append(in_new_process(_measure, job, warm_up, make(folder, size)))
    cells = [
        ", ".join(f"{size:,}" for size in sizes),
        ", ".join(f"{cost.seconds * 1000:.1f}" for cost in costs),
        ", ".join(f"{large.seconds / small.seconds:.1f}" for small, large in pairwise(costs)),
        ", ".join(f"{large.allocated / small.allocated:.1f}" for small, large in pairwise(costs)),
        f"{costs[-1].allocated / 2**20:.0f}",
        f"{costs[-1].resident / 2**20:.0f}",
    ]
    return f"| {name} | {' | '.join(cells)} |"


def _command_seconds(*arguments: object) -> float:
    return cost_of(*arguments).seconds


def main(pattern: str = "") -> None:
    chosen = partial(filter, re.compile(pattern).search)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        print("| Job | Sizes | ms | Time ratios | Memory ratios | Largest, MB | Its process, MB |")
        print("|---" * 7 + "|")
        for row in chosen(ROWS):
            print(_row(row, folder), flush=True)

        print("\n| Job | ms |\n|---|---|")
        small = inputs.level(folder, 100)
        outside = {f"load outside {name}": DATA / name for name in OUTSIDE if (DATA / name).exists()}
        for row in chosen(outside):
            print(f"| {row} | {in_new_process(_measure, load, small, outside[row]).seconds * 1000:.0f} |")
        commands = {
            "command `levels`": ["levels"],
            "command `fmt`, 50 lines": ["fmt", inputs.lisp(folder, 50)],
            "command `fmt`, 5,000 lines": ["fmt", inputs.basic(folder, 5000)],
            "command `convert`": ["convert", inputs.mario(folder, 3200), "--out", small, "--force"],
        }
        for row in chosen(commands):
            print(f"| {row} | {min(_command_seconds(*commands[row]) for _ in range(_REPEATS)) * 1000:.0f} |")


if __name__ == "__main__":
    main(*sys.argv[1:2])
