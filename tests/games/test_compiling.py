"""Numba's own cache watches one file, and would run a game's old rules after an edit."""

import os
import subprocess
import sys

RULES = """
from typing import NamedTuple
from gpagents.games.compiling import compiled

class Tiny(NamedTuple):
    speed: int

@compiled
def step(w):
    return w.speed * {factor}
"""
LOOP = """
from gpagents.games.compiling import frame_kernel
from game.rules import Tiny, step

@frame_kernel
def play(w):
    return step(w)

print(play(Tiny(7)))
"""


def test_the_cache_is_used_until_a_game_file_is_edited(tmp_path):
    (tmp_path / "game").mkdir()
    (tmp_path / "loop.py").write_text(LOOP)

    def play(factor):
        (tmp_path / "game" / "rules.py").write_text(RULES.format(factor=factor))
        environment = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        done = subprocess.run(
            [sys.executable, "-B", "loop.py"], cwd=tmp_path, env=environment, capture_output=True, check=True
        )
        return int(done.stdout), b"Compiling" in done.stderr

    assert [play(2), play(2), play(3)] == [(14, True), (14, False), (21, True)]
