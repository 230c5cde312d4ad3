"""How long commands take to answer, and how long each game takes to compile."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from gpagents.games import game_names
from gpagents.loading import load_levels

FIRST_WINS = ("platformer2d/meadow", "platformer2d/springboard")
"""The second has mechanics, which are compiled apart."""


def seconds(*arguments: object, cache: Path, until: str = "") -> float:
    """To the command's end, or to the first line that holds `until`. The command always runs to its end."""
    began = time.perf_counter()
    command = [sys.executable, "-m", "gpagents", *map(str, arguments)]
    environment = {**os.environ, "NUMBA_CACHE_DIR": str(cache)}
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, env=environment, text=True
    ) as process:
        seen = [time.perf_counter() for line in process.stdout or () if until and until in line]
    if process.returncode or (until and not seen):
        raise SystemExit(f"This failed: {' '.join(command)}")
    return (seen[0] if until else time.perf_counter()) - began


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        cache = folder / "cache"
        print(f"--help: {min(seconds('--help', cache=cache) for _ in range(5)):.2f} s")
        for level in FIRST_WINS:
            own = folder / Path(level).name
            first = seconds("evolve", level, "--out", own / "run", cache=own / "cache", until="First win")
            print(f"first win of {level}, from an empty cache: {first:.1f} s", flush=True)
        print("\n| Game | First `evolve` | `run`, compiled |\n|---|---|---|")
        for game in ("platformer2d", *(game for game in game_names() if game != "platformer2d")):
            level, out = load_levels(f"{game}/")[0].label, folder / game
            first = seconds("evolve", level, "--evaluations", 10, "--no-simplify", "--out", out, cache=cache)
            later = min(seconds("run", out / "champion.lisp", level, cache=cache) for _ in range(2))
            print(f"| {game} | {first:.1f} s | {later:.2f} s |", flush=True)
