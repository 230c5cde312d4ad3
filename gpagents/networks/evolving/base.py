"""What every method of search over networks has in common."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from gpagents.evolution.method import Batch, Problem, Scores
from gpagents.evolution.restarts import Restarts
from gpagents.evolution.state import Stored
from gpagents.games.gym.game import translation_of
from gpagents.games.settings import Settings
from gpagents.networks.brain import pack
from gpagents.networks.genes import Genomes
from gpagents.networks.interface import Interface
from gpagents.networks.network import Network

_LEAST_GAIN = 1e-9


def _interface_for(problem: Problem) -> Interface:
    vocabulary, sensors = problem.game.vocabulary, problem.sensors
    names = problem.settings.sensors
    if names is None and isinstance(problem.ancestor, Network):
        sensors = problem.ancestor.interface.sensors
    elif usual := vocabulary.pick_sensors(vocabulary.network_inputs):
        chosen = usual if names is None else vocabulary.pick_sensors(filter(str.strip, names), usual)
        sensors = tuple(
            one for one in chosen if problem.settings.look_ahead or not vocabulary.sensors[one].expensive
        )
    has_bins = bool(vocabulary.axes and translation_of(problem.game))
    optional = problem.game.optional_in_use(vocabulary.controls, problem.arena.levels)
    return Interface(vocabulary, sensors, has_bins and not vocabulary.binned_actions, optional)


class NetworkSearch(ABC):
    """Scores one pool of genomes after another, and starts afresh when they stop getting better."""

    episodes = 4
    pool: Genomes
    chance: Stored[np.random.Generator]
    _restarts: Stored[Restarts]

    def __init__(self, problem: Problem, settings: Settings) -> None:
        self.problem, self.settings = problem, settings
        self.chance = np.random.default_rng(problem.settings.seed)
        self.interface = _interface_for(problem)
        self.ancestor: Network | None = None
        self.decide_every = problem.settings.decide_every or problem.game.hints.network_pace
        if isinstance(problem.ancestor, Network):
            self.ancestor = problem.ancestor.with_sensors(
                self.interface.sensors, self.interface.optional_controls
            )
            self.interface = self.ancestor.interface
            self.decide_every = problem.settings.decide_every or self.ancestor.decide_every
        self._restarts = Restarts()

    @abstractmethod
    def start(self) -> None:
        """Make a first `pool`."""

    @abstractmethod
    def breed(self, scores: Scores) -> None:
        """Make the next `pool`."""

    def species(self) -> Sequence[int]:
        return ()

    def ask(self) -> Batch:
        pool = self.pool
        return Batch(
            pack(pool, self.interface, self.decide_every),
            len(pool.starts) - 1,
            lambda index: Network.expressed_by(pool.genome(index), self.interface, self.decide_every),
            sizes=np.diff(pool.starts),
            species=self.species(),
        )

    def tell(self, scores: Scores) -> None:
        best = float(scores.fitness.mean(0).max())
        if self._restarts.is_due(best, self.settings["restart"] or math.inf, _LEAST_GAIN):
            self.start()
        else:
            self.breed(scores)
