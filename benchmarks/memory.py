"""The memory of default searches that go on for ten minutes, each on one thread."""

import tempfile
import time
from pathlib import Path

import psutil

from benchmarks.common import data
from benchmarks.common.commands import start

MINUTES = 10


def main() -> None:
    runs = {
        "mario/train": [data("mario/train")],
        "one level, routes": ["castle/warlord", "--agent", "basic", "--keep-going"],
        "neat": ["platformer3d/", "--agent", "neat", "--keep-going", "--slip", 0],
    }
    with tempfile.TemporaryDirectory() as folder:
        processes = [
            start(
                "evolve", *run, "--seconds", 2 * 60 * MINUTES, "--jobs", 1, "--out", Path(folder, str(index))
            )
            for index, run in enumerate(runs.values())
        ]
        peaks = [[0.0] * MINUTES for _ in runs]
        try:
            for second in range(60 * MINUTES):
                time.sleep(1)
                for row, process in zip(peaks, processes, strict=True):
                    megabytes = psutil.Process(process.pid).memory_info().rss / 2**20
                    row[second // 60] = max(row[second // 60], megabytes)
        finally:
            for process in processes:
                process.kill()
                process.communicate()
    for name, row in zip(runs, peaks, strict=True):
        print(f"{name:20} the most MB in each minute:", *map(round, row))
