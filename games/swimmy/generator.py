"""Swimmy's generator: harder courses have narrower gaps, closer together and further apart in height."""

from gpagents.games.shared.pipes import generate_course
from gpagents.levels.model import Level

# At the hard end the fish can still just swim from the lowest gap to the highest.
_RAMPS = {"gap": (220, 80), "spacing": (460, 380), "heights": (14, 22)}


def generate(seed: int, difficulty: float) -> Level:
    return generate_course("swimmy", seed, difficulty, _RAMPS)
