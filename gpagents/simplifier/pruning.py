"""Simplifying a network: taking out the links that it can do without."""

from collections.abc import Iterator

import numpy as np

from gpagents.evolution.judging import Judge
from gpagents.evolution.standing import Standing
from gpagents.networks.brain import pack
from gpagents.networks.genes import Genome, pool_of
from gpagents.networks.network import Network
from gpagents.simplifier.checker import ChangeChecker

_PRUNE_FRAMES = 20_000_000
"""The budget, in frames."""


def prunings(original: Standing, network: Network, judge: Judge) -> Iterator[Network]:
    """Ever smaller networks that are as good. Weak links go first, in runs that halve down to one link."""
    interface, pace = network.interface, network.decide_every
    checker: ChangeChecker[Genome] = ChangeChecker(
        original, judge, lambda genomes: pack(pool_of(genomes), interface, pace)
    )
    run = max(1, network.size // 2)
    while run:
        size, kept = network.size, 0
        while kept < network.size and checker.work < _PRUNE_FRAMES:
            genome = network.genome()
            pruned = np.delete(genome, np.argsort(abs(genome["weight"]), kind="stable")[kept : kept + run])
            if list(checker.passing([pruned])):
                network = Network.expressed_by(pruned, interface, pace)
                yield network
            else:
                kept += run
        if run > 1 or network.size == size:
            run //= 2
