"""What every method of search over networks has in common."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np

from gpagents.evolution.method import Batch, Problem, Scores
from gpagents.games.settings import Settings
from gpagents.networks.brain import pack
from gpagents.networks.genes import Genomes
from gpagents.networks.interface import Interface
from gpagents.networks.network import Network

_LEAST_GAIN = 1e-9


def _interface_for(problem: Problem) -> Interface:
    vocabulary, sensors = problem.game.vocabulary, problem.sensors
    if problem.settings.sensors is None and isinstance(problem.ancestor, Network):
        sensors = problem.ancestor.interface.sensors
    elif problem.settings.sensors is None and vocabulary.network_inputs:
        sensors = vocabulary.pick_sensors(vocabulary.network_inputs)
    return Interface(vocabulary, sensors)


class NetworkSearch(ABC):
    """Scores one pool of genomes after another, and starts afresh when they stop getting better."""

    episodes = 4
    pool: Genomes

    def __init__(self, problem: Problem, settings: Settings) -> None:
        self.problem, self.settings = problem, settings
        self.chance = np.random.default_rng(problem.settings.seed)
        self.interface = _interface_for(problem)
        self.ancestor: Network | None = None
        self.decide_every = problem.settings.decide_every or problem.game.network_pace
        if isinstance(problem.ancestor, Network):
            self.ancestor = problem.ancestor.with_sensors(self.interface.sensors)
            self.interface = self.ancestor.interface
            self.decide_every = problem.settings.decide_every or self.ancestor.decide_every
        self._record, self._age, self._age_at_record = float(np.finfo(float).min), 0, 0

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
            species=self.species(),
        )

    def tell(self, scores: Scores) -> None:
        best = float(scores.fitness.mean(0).max())
        self._age += 1
        if best > self._record + _LEAST_GAIN:
            self._record, self._age_at_record = best, self._age
        # A start that kept gaining for long has earned as long again.
        patience = self.settings["restart"] and max(self.settings["restart"], self._age_at_record)
        if patience and self._age - self._age_at_record >= patience:
            self._record, self._age, self._age_at_record = float(np.finfo(float).min), 0, 0
            self.start()
        else:
            self.breed(scores)

    def save(self) -> dict[str, Any]:
        return {
            "chance": self.chance.bit_generator.state,
            "record": [self._record, self._age, self._age_at_record],
        }

    def load(self, saved: dict[str, Any]) -> None:
        self.chance.bit_generator.state = saved["chance"]
        record, age, age_at_record = saved["record"]
        self._record, self._age, self._age_at_record = float(record), int(age), int(age_at_record)
