"""NEAT on XOR, and its cost in breeding and in evolving swimmy against neat-python's."""

import statistics
import time

import numpy as np

import gpagents
from benchmarks.common import neat_python, one_core, searched
from gpagents.games.vocabulary import Vocabulary, Word
from gpagents.networks.brain import pack, respond
from gpagents.networks.evolving.population import POPULATION, Population
from gpagents.networks.evolving.settings import neat_settings
from gpagents.networks.genes import Frame
from gpagents.networks.interface import Interface

XOR = Interface(Vocabulary("xor", (Word("a"), Word("b")), actions=(Word("a xor b"),)), (0, 1))
PATTERNS, TRUTH = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), np.array([0, 1, 1, 0])
GIVE_UP = 300
"""Generations."""


def xor_evaluations(seed: int) -> int | None:
    """As in the paper: no loops, its fitness, and all four answers right. Generations count whole."""
    population = Population(XOR.frame, neat_settings(recurrent=0), np.random.default_rng(seed))
    for generation in range(1, GIVE_UP + 1):
        answers = respond(pack(population.pool, XOR), PATTERNS)[:, :, 0]
        if ((answers >= 0.5) == TRUTH).all(1).any():
            return generation * POPULATION
        population.advance((4 - abs(answers - TRUTH).sum(1)) ** 2)
    return None


def seconds_a_genome(inputs: int, outputs: int, links: int, generations: int) -> float:
    chance, frame = np.random.default_rng(0), Frame(inputs, inputs + 1 + outputs)
    population = Population(frame, neat_settings(start_links=links), chance)
    began = time.process_time()
    for _ in range(generations):
        population.advance(chance.random(POPULATION))
    return (time.process_time() - began) / generations / POPULATION


def breeding() -> None:
    for inputs, outputs, links, generations in ((8, 4, 32, 30), (275, 9, 24, 30), (275, 9, 2475, 3)):
        start = f"partial_direct {links / inputs / outputs}"
        peer = neat_python.population(inputs, outputs, POPULATION, start)
        theirs = neat_python.seconds_a_genome(peer, generations)
        # Our biases are links, and theirs belong to nodes.
        ours = seconds_a_genome(inputs, outputs, links + outputs, generations)
        print(
            f"Breeding, {inputs:3} inputs, {links:4} links at first: {ours * 1e6:5.1f} µs a genome,"
            f" neat-python {theirs * 1e6:,.0f}: {theirs / ours:.0f} x"
        )


def swimmy(size: int = 50, generations: int = 50) -> None:
    level = gpagents.load_level("swimmy/standard")
    options = {"agent": "neat", "population": size, "keep_going": True}
    searched([level], 1, evaluations=size, **options)
    began = time.process_time()
    frames = searched([level], 1, evaluations=size * generations, **options).tally.frames
    ours = frames / (time.process_time() - began)
    theirs = neat_python.swimmy_frames_a_second(size, generations)
    print(f"Evolving swimmy: {ours:,.0f} frames a second, neat-python {theirs:,.0f}: {ours / theirs:.0f} x")


def main() -> None:
    with one_core():
        solved = [evaluations for seed in range(100) if (evaluations := xor_evaluations(seed))]
        print(
            f"XOR: {len(solved)} of 100 seeds, in {statistics.mean(solved):,.0f} evaluations (paper: 4,755)"
        )
        breeding()
        swimmy()
