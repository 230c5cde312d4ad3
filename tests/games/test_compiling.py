"""The cache of compiled code follows edits, and survives whatever happens to its files."""

import os
import subprocess
import sys

import pytest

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
import json, sys
from gpagents.games.compiling import frame_kernel
from game.rules import Tiny, step

@frame_kernel
def play(w):
    return step(w)

print(*(play(Tiny(json.loads(speed))) for speed in sys.argv[1:]))
"""


@pytest.fixture
def start(tmp_path):
    (tmp_path / "game").mkdir()
    (tmp_path / "loop.py").write_text(LOOP)

    def start(*speeds, factor=2, cache="cache", **options):
        if factor:
            (tmp_path / "game" / "rules.py").write_text(RULES.format(factor=factor))
        environment = {**os.environ, "NUMBA_CACHE_DIR": cache, "XDG_CACHE_HOME": cache, "HOME": cache}
        command, pipe = [sys.executable, "-B", "loop.py", *speeds], subprocess.PIPE
        return subprocess.Popen(
            command, cwd=tmp_path, env=environment, stdout=pipe, stderr=pipe, text=True, **options
        )

    return start


def finish(process):
    """What it printed, and whether it compiled."""
    printed, logged = process.communicate()
    assert process.returncode == 0, logged
    return printed.strip(), "Compiling" in logged


def test_the_cache_is_used_until_a_game_file_is_edited(start):
    answers = [finish(start("7", factor=factor)) for factor in (2, 2, 3)]
    assert answers == [("14", True), ("14", False), ("21", True)]


def test_an_edit_in_a_subpackage_of_a_game_counts_too(start, tmp_path):
    (tmp_path / "game" / "parts").mkdir()
    (tmp_path / "game" / "__init__.py").touch()
    for factor in (2, 3):
        (tmp_path / "game" / "parts" / "__init__.py").write_text(f"FACTOR = {factor}")
        (tmp_path / "game" / "rules.py").write_text(
            f"from game.parts import FACTOR{RULES.format(factor='FACTOR')}"
        )
        assert finish(start("7", factor=None)) == (str(7 * factor), True)


def test_processes_that_compile_at_once_do_not_mix_up_their_entries(start, tmp_path):
    both = [start("7"), start("0.25", factor=None)]
    assert [finish(process)[0] for process in both] == ["14", "0.5"]
    assert len(list(tmp_path.rglob("*.nbc"))) == 2
    assert finish(start("0.25", "7")) == ("0.5 14", False)


@pytest.mark.parametrize("damaged", ["*.nbi", "*.nbc"])
def test_a_file_that_a_power_cut_left_short_is_made_again(start, tmp_path, damaged):
    finish(start("7"))
    (path,) = tmp_path.rglob(damaged)
    os.truncate(path, 20)
    assert finish(start("7"))[0] == "14"
    assert path.stat().st_size > 20


def test_it_works_with_nowhere_to_write(start, tmp_path):
    (tmp_path / "__pycache__").touch()
    assert finish(start("7", cache=str(tmp_path / "loop.py" / "cache"))) == ("14", True)


def test_it_works_on_a_full_disk(start, tmp_path):
    resource = pytest.importorskip("resource")
    assert (
        finish(start("7", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))))[0]
        == "14"
    )
    assert not list(tmp_path.rglob("*.nb*"))
