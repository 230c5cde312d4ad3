import pytest

from gpagents.engine.episode import Episode
from gpagents.levels.format import parse_level


def _level(*layers, **settings):
    """Layers from the bottom, each with its rows separated by spaces."""
    lines = ["game = platformer3d", *(f"{name} = {value}" for name, value in settings.items())]
    for layer in layers:
        lines += ["[grid]", *layer.split()]
    return parse_level("\n".join(lines), "test.level")


class Play(Episode):
    def hold(self, names, frames):
        controls = [word.name for word in self.game.vocabulary.controls]
        for _ in range(frames):
            self.press(sum(1 << controls.index(name) for name in names.split()))
        return self

    def turn(self, degrees):
        self.press(0, 0, degrees)
        return self

    @property
    def at(self):
        return tuple(round(self.world.s[axis] / self.game.scale, 2) for axis in "xyz")

    def senses(self, name):
        return self.sensors()[self.game.vocabulary.sensor_ids[name]]


@pytest.fixture(scope="session")
def level():
    return _level


@pytest.fixture(scope="session")
def play():
    return lambda *layers, seed=0, **settings: Play(_level(*layers, **settings), seed=seed)
