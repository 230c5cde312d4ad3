"""Flappy's generator: harder courses have narrower gaps, closer together and further apart in height."""

from gpagents.games.shared.pipes import generate_course
from gpagents.levels.model import Level

# At the hard end a gap still holds one whole flap, and there is time to fall from the highest to the lowest.
_RAMPS = {"gap": (220, 160), "spacing": (480, 400), "heights": (12, 20)}


def generate(seed: int, difficulty: float) -> Level:
    return generate_course("flappy", seed, difficulty, _RAMPS)
