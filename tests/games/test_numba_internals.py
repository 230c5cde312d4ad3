"""Stock Numba takes over, with the same results, when a release changes a private part that we use."""

import gc
import os
import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import numba
import numpy as np
import pytest

from gpagents.games.compiling import by_reference, out_of_line, rarely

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
    "pieces wholes": "codegen.JITCodeLibrary = type('Changed', (), {})",
    "wholes": "import llvmlite.binding as b; add = b.ModulePassManager.add_refprune_pass\n"
    "b.ModulePassManager.add_refprune_pass = lambda self, flags: add(self, flags)",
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


@by_reference
class Inner(NamedTuple):
    cells: np.ndarray


@by_reference
class Outer(NamedTuple):
    s: int
    marks: Inner


@out_of_line
def _cell(w, index):
    return w.marks.cells[index]


def test_a_tuple_by_reference_is_read_and_its_arrays_are_let_go():
    read = numba.njit(lambda w: (_cell(w, w.s) if rarely(w.s > 0) else -1, w.marks.cells[1:]))
    cells = np.array([5, 6, 7])
    assert not isinstance(numba.typeof(Inner(cells)), numba.types.BaseTuple)
    holders = sys.getrefcount(cells)
    answers = [read(Outer(s, Inner(cells))) for s in (0, 2)]
    assert [(cell, rest.tolist()) for cell, rest in answers] == [(-1, [6, 7]), (7, [6, 7])]
    del answers
    gc.collect()
    assert sys.getrefcount(cells) == holders
