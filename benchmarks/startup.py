"""How long commands take to answer, and how long each game takes to compile."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from gpagents.games import game_names
from gpagents.loading import load_levels


def seconds(*arguments: object, cache: Path) -> float:
    began = time.perf_counter()
    command = [sys.executable, "-m", "gpagents", *map(str, arguments)]
    subprocess.run(
        command, check=True, capture_output=True, env={**os.environ, "NUMBA_CACHE_DIR": str(cache)}
    )
    return time.perf_counter() - began


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        cache = folder / "cache"
        print(f"--help: {min(seconds('--help', cache=cache) for _ in range(5)):.2f} s\n")
        print("| Game | First `evolve` | `run`, compiled |\n|---|---|---|")
        for game in ("platformer2d", *(game for game in game_names() if game != "platformer2d")):
            level, out = load_levels(f"{game}/")[0].label, folder / game
            first = seconds("evolve", level, "--evaluations", 10, "--no-simplify", "--out", out, cache=cache)
            later = min(seconds("run", out / "champion.lisp", level, cache=cache) for _ in range(2))
            print(f"| {game} | {first:.1f} s | {later:.2f} s |", flush=True)
