from pathlib import Path

import pytest

from gpagents.games import game_names
from gpagents.levels.model import Level, grid_of
from gpagents.testing import CHECKS, ContractError, check_game


@pytest.mark.parametrize("check", CHECKS)
@pytest.mark.parametrize("game", game_names())
def test_contract(game, check):
    check_game(game, checks=[check])


def check_faulty_game(fault):
    level = Level("faulty", "lane", (grid_of(["..."]),), settings={"fault": str(fault)})
    check_game(Path(__file__).with_name("faulty.py"), level)


def test_a_sound_game_of_a_user_passes():
    check_faulty_game(0)


@pytest.mark.parametrize(
    ("fault", "promise"),
    [
        (1, "sensing changes nothing"),
        (2, "must be 0 or 1"),
        (3, "out of bounds"),
        (4, "progress is at most 1"),
        (5, "a write to `w.marks` can't be undone"),
    ],
)
def test_a_broken_promise_is_named(fault, promise):
    with pytest.raises(ContractError, match=promise):
        check_faulty_game(fault)
