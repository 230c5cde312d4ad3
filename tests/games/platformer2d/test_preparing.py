import numpy as np
import pytest

from gpagents.errors import InputError
from gpagents.games.platformer2d import GAME
from gpagents.levels.model import Level, Point


def test_coin_marks_tell_which_coins_were_taken(play):
    game = play("...o. S.o.. #####").hold("right", 60)
    marks = GAME.coin_marks(game.level, game.world)
    taken = {coin[:2]: bool(game.world.marks.values[mark] & bits) for coin, (mark, bits) in marks.items()}
    assert taken == {(3, 0): False, (2, 1): True}


def test_a_huge_level_is_refused():
    grid = np.full((3000, 3000), ord("."), np.uint8)
    with pytest.raises(InputError, match="too large"):
        GAME.build(Level("platformer2d", "huge", (grid,), Point(0, 0), Point(5, 5)))


@pytest.mark.parametrize(
    ("height", "rows", "message"), [(400, 400, "tiles of enemies"), (2000, 200, "too much ground")]
)
def test_more_enemies_than_memory_allows_are_refused(height, rows, message):
    grid = np.full((height, 400), ord("."), np.uint8)
    grid[:rows] = ord("e")
    with pytest.raises(InputError, match=message):
        GAME.build(Level(GAME.name, "horde", (grid,), Point(0, 0), Point(1, 0)))
