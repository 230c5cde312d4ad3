import pytest

from gpagents.games import game_names
from gpagents.testing import CHECKS, check_game


@pytest.mark.parametrize("check", CHECKS)
@pytest.mark.parametrize("game", game_names())
def test_contract(game, check):
    check_game(game, checks=[check])
