import pytest

from gpagents.engine.episode import Episode
from gpagents.games.platformer2d import GAME
from gpagents.games.platformer2d.estimating import Estimator
from gpagents.games.platformer2d.layout import Layout
from gpagents.games.platformer2d.world import GOAL, Control
from gpagents.games.shared.platforming import TILE
from gpagents.levels.format import parse_level


def _level(rows, **settings):
    """`rows` are separated by spaces. Without a `G`, the goal is put behind a wall on the right."""
    rows = rows.split()
    if not any("G" in row for row in rows):
        rows = [row + ("#G" if row_number == len(rows) - 1 else "##") for row_number, row in enumerate(rows)]
    header = ["game = platformer2d", *(f"{name} = {value}" for name, value in settings.items())]
    return parse_level("\n".join([*header, "[grid]", *rows]), "test.level")


class Player(Episode):
    def hold(self, names, frames):
        for _ in range(frames):
            self.press(sum(1 << Control[name.upper()] for name in names.split()))
        return self

    def until(self, names, done):
        while not (self.over or done(self)):
            self.hold(names, 1)
        return self

    @property
    def x(self):
        return self.world.s.x / TILE

    @property
    def feet(self):
        return (self.world.s.y + self.world.rules.half_height) / TILE

    def __getitem__(self, sensor):
        return self.sensors()[self.game.vocabulary.sensor_ids[sensor]]


def _has_a_way(level):
    """Whether the estimate finds a way on foot, to the goal or to every coin that must be taken."""
    w = GAME.build(level)
    layout = Layout(w.tiles.reshape(-1, w.rules.width), w.labels, w.rules)
    targets = [*layout.around(w.tour["cell"])] or [layout.touching(layout.tiles & GOAL != 0)]
    return all(map(Estimator(layout, w.movers).on_foot, targets))


@pytest.fixture(scope="session")
def has_a_way():
    return _has_a_way


@pytest.fixture(scope="session")
def level():
    return _level


@pytest.fixture(scope="session")
def play():
    return lambda rows, seed=0, **settings: Player(_level(rows, **settings), seed=seed)
