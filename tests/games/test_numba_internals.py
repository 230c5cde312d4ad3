"""Stock Numba takes over, with the same results, when a release changes a private part that we use."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

TOP = Path(__file__).parents[2]
SCRIPT = """
import numba, numpy as np
from numba.core import caching, codegen, cpu
{change}
import gpagents.engine.clock
from gpagents.games.compiling import as_int, frame_kernel
from gpagents.games.numba_internals import UNAVAILABLE
from gpagents.games.numba_internals.addresses import claim

@frame_kernel
def count(counter):
    return as_int(claim(counter)) * 10 + claim(counter)

print(count(np.array([4])), *sorted(UNAVAILABLE))
"""
CHANGES = {
    "": "",
    "_nrt addresses": "del cpu.CPUTargetOptions.__mro__[1]._nrt",
    "caching": "caching.IndexDataCacheFile._data_name = lambda self, number, new=0: f'{number}.nbc'",
    "pieces": "del codegen.JITCodeLibrary",
    "pieces ": "codegen.JITCodeLibrary = type('Changed', (), {})",
    "addresses": "import llvmlite.ir; llvmlite.ir.IRBuilder.inttoptr = None",
    "events": "import sys; sys.modules['numba.core.event'] = None",
}


@pytest.mark.parametrize("lost", CHANGES)
def test_a_changed_part_is_replaced_by_stock_numba(lost, tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT.format(change=CHANGES[lost]))
    environment = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path)}
    printed = subprocess.check_output([sys.executable, "script.py"], cwd=tmp_path, env=environment, text=True)
    assert printed.split() == ["45", *lost.split()]


def test_no_other_folder_uses_private_parts():
    users = {
        path.parent.name
        for folder in ("gpagents", "games", "languages", "levels", "editor")
        for path in (TOP / folder).rglob("*.py")
        if re.search(r"numba\.core|\b_nrt\b|@intrinsic|llvmlite", path.read_text(encoding="utf-8"))
    }
    assert users == {"numba_internals"}


def test_a_game_plays_alike_on_stock_numba(tmp_path):
    script = """
import gpagents
agent = gpagents.parse_agent("(if food_ahead move_forward turn_left)", game="ant")
print(gpagents.run(agent, "ant/").results)"""
    changed = "from numba.core import cpu; " + CHANGES["_nrt addresses"]
    environment = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path)}
    stock = subprocess.check_output([sys.executable, "-c", changed + script], env=environment)
    assert b"EpisodeResult" in stock and stock == subprocess.check_output([sys.executable, "-c", script])
