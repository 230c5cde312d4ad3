import numpy as np
import pytest

from gpagents.networks.evolving.population import Population
from gpagents.networks.evolving.settings import neat_settings


@pytest.fixture
def grown():
    """Makes a population with much structure, by generations of random fitness."""

    def grow(frame, generations=25, max_links=1000, **changes):
        chance = np.random.default_rng(1)
        settings = neat_settings(**{"add_node": 0.4, "add_link": 2, "delete_link": 0.05, **changes})
        population = Population(frame, settings, chance, 40, max_links)
        for _ in range(generations):
            population.advance(chance.random(40))
        return population

    return grow
