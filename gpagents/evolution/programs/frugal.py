"""Reflex programs for games whose frames are dear, such as Gymnasium's."""

import os

from gpagents.evolution.programs.lexicase import Lexicase


class Frugal(Lexicase):
    population_size = int(os.environ.get("FP", 100))
    episodes = int(os.environ.get("FE", 4))
