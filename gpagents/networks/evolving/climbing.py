"""Hill climbing and random search, over layered networks (`mlp`) and over NEAT's genomes."""

from abc import abstractmethod
from itertools import pairwise
from typing import Any, cast

import numpy as np

from gpagents.errors import InputError
from gpagents.evolution.method import Problem, Scores
from gpagents.evolution.state import Stored
from gpagents.networks.evolving.base import NetworkSearch
from gpagents.networks.evolving.breeding import Breeder
from gpagents.networks.evolving.neat import tuned_neat
from gpagents.networks.evolving.settings import MLP
from gpagents.networks.genes import (
    Gene,
    Genome,
    Genomes,
    StoredPool,
    genome_of,
    pool_of,
    restored_pool,
    stored_pool,
)
from gpagents.networks.storage import MAX_LINKS

_BROOD = 16
_MOST_GENES = 20_000_000
"""The limit for a whole generation, which bounds its memory."""


class Climber(NetworkSearch):
    """Plays a parent and its mutants on the same episodes, and keeps the best mutant if it is no worse.

    With `--method random`, every generation is drawn afresh instead.
    """

    @property
    def size(self) -> int:
        return self.problem.settings.population or _BROOD

    @abstractmethod
    def newcomers(self) -> Genomes: ...

    @abstractmethod
    def family(self, parent: Genome) -> Genomes:
        """The parent, then its mutants."""

    def start(self) -> None:
        self.pool = self.family(self.ancestor.genome()) if self.ancestor else self.newcomers()

    def breed(self, scores: Scores) -> None:
        if self.problem.settings.method == "random":
            self.pool = self.newcomers()
        else:
            last_of_the_best = self.size - 1 - int(scores.fitness.mean(0)[::-1].argmax())
            self.pool = self.family(self.pool.genome(last_of_the_best))

    @property
    def _stored_pool(self) -> Stored[StoredPool]:
        return stored_pool(self.pool)

    @_stored_pool.setter
    def _stored_pool(self, stored: StoredPool) -> None:
        self.pool = restored_pool(stored, self.interface.frame, self.size)


class Mlp(Climber):
    """The links never change: they are full layers, or those of the network given by `--from`."""

    keeps_structure = True

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem, problem.settings.tuned("mlp", MLP))
        self._shape = self.ancestor.genome() if self.ancestor else self._layers()
        most = min(problem.settings.max_size or MAX_LINKS, _MOST_GENES // self.size)
        if len(self._shape) > most:
            raise InputError(
                "--agent mlp",
                f"the network has {len(self._shape):,} links, and there is room for {most:,}",
                "Lower --sensors, --population or `hidden` in [mlp], or raise --max-size.",
            )
        self.start()

    def _layers(self) -> Genome:
        frame, width = self.interface.frame, self.settings["hidden"]
        firsts = [frame.first_hidden + layer * width for layer in range(self.settings["layers"])]
        layers = [range(frame.bias), *(range(first, first + width) for first in firsts), frame.outputs]
        links = [
            (source, target)
            for before, after in pairwise(layers)
            for source in (*before, frame.bias)
            for target in after
        ]
        sources, targets = np.transpose(links)
        return genome_of(sources, targets, 0)

    def _redrawn(self, parent: Genome, chosen: Any) -> Genomes:
        genes = np.tile(parent, (self.size, 1))
        genes["weight"][chosen] = self.chance.normal(0, self.settings["weight_spread"], chosen.sum())
        return Genomes(cast(list[Gene], genes.ravel()), np.arange(self.size + 1) * len(parent))

    def newcomers(self) -> Genomes:
        return self._redrawn(self._shape, np.ones((self.size, len(self._shape)), bool))

    def family(self, parent: Genome) -> Genomes:
        draws = self.chance.random((self.size, len(parent)))
        chosen = draws <= np.maximum(self.settings["redraw"], draws.min(1, keepdims=True, initial=1))
        chosen[0] = False
        return self._redrawn(parent, chosen)


class NeatClimber(Climber):
    """NEAT's mutations without its population, species or crossover: what NEAT has to beat."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem, tuned_neat(problem))
        max_links, inherited = problem.settings.max_size, self.ancestor.size if self.ancestor else 0
        self._breeder = Breeder(self.interface.frame, self.settings, self.chance, max_links, inherited)
        self.start()

    def newcomers(self) -> Genomes:
        minimal = self._breeder.minimal_networks(self.size)
        matings = self._breeder.copies(self.size, self.size)
        return self._breeder.breed(minimal, matings._replace(mutated=~matings.mutated))

    def family(self, parent: Genome) -> Genomes:
        parents = pool_of([parent])
        # With one line of descent, a node's number needs to be new only to the parent.
        self._breeder.next_node = self.interface.frame.first_hidden
        self._breeder.note_nodes(parents)
        return self._breeder.breed(parents, self._breeder.copies(1, self.size))
