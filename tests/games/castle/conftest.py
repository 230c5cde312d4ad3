import pytest

from gpagents.engine.episode import Episode
from gpagents.games.castle import GAME
from gpagents.games.castle.player import Action, Button
from gpagents.levels.model import Level, Point, grid_of


def level_of(*rows, orders=(), **settings):
    y = next(y for y, row in enumerate(rows) if "S" in row)
    grids = [grid_of([row.replace("S", ".") for row in rows]), *([grid_of(orders)] if orders else [])]
    typed = {name: str(value) for name, value in settings.items()}
    return Level("castle", "test", tuple(grids), Point(rows[y].index("S"), y), settings=typed)


class Player(Episode):
    @property
    def s(self):
        return self.world.s

    @property
    def spot(self):
        return self.s.x // 256, self.s.y // 256

    def hold(self, buttons, frames):
        for _ in range(frames):
            self.press(sum(1 << Button[name.upper()] for name in buttons.split()))
        return self

    def rotate(self, degrees):
        self.press(0, Action.ROTATE_X, degrees)
        return self

    def senses(self, prefix=""):
        """The names of the sensors that read more than zero."""
        pairs = zip(GAME.vocabulary.sensors, self.sensors(), strict=True)
        return {word.name for word, reading in pairs if reading and word.name.startswith(prefix)}


@pytest.fixture
def level():
    return level_of


@pytest.fixture
def play():
    """A player in a level of these rows. Outside them is wall."""
    return lambda *rows, seed=0, **settings: Player(level_of(*rows, **settings), seed=seed)
