from pathlib import Path

import pytest

import gpagents
from gpagents.games import choose_game
from gpagents.games.custom import loading
from gpagents.games.custom.game import KNOWN


@pytest.fixture(scope="module")
def lane():
    """Makes a level of lane.py from its one row."""
    choose_game(Path(__file__).with_name("lane.py"))
    yield lambda row, frames=2000: gpagents.parse_level(
        f"game = lane\ntime_limit = {frames}\n[grid]\n{row}", "lane.level"
    )
    KNOWN.clear()
    loading.SOURCES.clear()
