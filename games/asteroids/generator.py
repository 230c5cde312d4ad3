"""Levels from one slow rock up to the standard field. Rising difficulty is the curriculum."""

import random

from gpagents.games.asteroids.world import SETTINGS
from gpagents.levels.model import Level

_STANDARD = {setting.name: float(setting.default) for setting in SETTINGS}
_SLOWEST = 0.4


def generate(seed: int, difficulty: float) -> Level:
    """Difficulty 1 is the standard level. Below it the seed trades the rocks' number against their speed."""
    lean = random.Random(seed).uniform(-1, 1) * difficulty * (1 - difficulty)
    settings = {
        "rocks": round(1 + (_STANDARD["rocks"] - 1) * (difficulty + lean)),
        "splits": min(round(_STANDARD["splits"]), int(4 * difficulty + 0.5)),
        "rock_speed": round(_SLOWEST + (_STANDARD["rock_speed"] - _SLOWEST) * (difficulty - lean), 2),
    }
    return Level(
        "asteroids", f"field-{seed}", settings={name: str(value) for name, value in settings.items()}
    )
