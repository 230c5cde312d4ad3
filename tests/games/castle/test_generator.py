from dataclasses import replace

import numpy as np
import pytest

from gpagents.games.castle import GAME


def with_walls_for(level, tiles):
    grid = level.grids[0]
    return replace(level, grids=(np.where(np.isin(grid, list(tiles)), ord("#"), grid).astype(np.uint8),))


@pytest.mark.parametrize("door", [b"Y", b"Z"])
def test_no_loop_leads_round_a_locked_door(door):
    levels = [level for seed in range(20) if door[0] in (level := GAME.generate(seed, 0.9)).grids[0]]
    assert len(levels) > 15
    for level in levels:
        walled = with_walls_for(level, door)
        assert GAME.why_impossible(walled, GAME.build(walled))


def test_rooms_are_joined_by_corridors_and_by_halls():
    grids = [GAME.generate(seed, 0.5).grids[0] for seed in range(20)]
    # Plots meet on every twelfth line, which only corridors and halls cross.
    widths = [(grid[12, :12] == ord(".")).sum() for grid in grids]
    assert {1, 3} <= set(widths)
