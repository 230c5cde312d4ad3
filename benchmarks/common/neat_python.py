"""neat-python as a peer: its settings, the cost of its breeding, and swimmy in plain Python."""

import random
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import neat

_NUMBERS = {"init_mean": 0, "init_stdev": 1, "min_value": -30, "max_value": 30}
_MUTATING = {"mutate_power": 0.5, "mutate_rate": 0.8, "replace_rate": 0.1}
_FIXED = {"init_mean": 1, "init_stdev": 0, "mutate_power": 0, "mutate_rate": 0, "replace_rate": 0}


def population(inputs: int, outputs: int, size: int, start: str = "full_direct") -> Any:
    """With the rates of its own XOR example."""
    traits = {"weight": _NUMBERS | _MUTATING, "bias": _NUMBERS | _MUTATING, "response": _NUMBERS | _FIXED}
    traits |= {
        "activation": {"default": "sigmoid", "options": "sigmoid", "mutate_rate": 0},
        "aggregation": {"default": "sum", "options": "sum", "mutate_rate": 0},
        "enabled": {"default": True, "mutate_rate": 0.01},
        "conn": {"add_prob": 0.5, "delete_prob": 0.5},
        "node": {"add_prob": 0.2, "delete_prob": 0.2},
        "num": {"inputs": inputs, "outputs": outputs, "hidden": 0},
        "compatibility": {"disjoint_coefficient": 1, "weight_coefficient": 0.5},
    }
    genome = {f"{trait}_{key}": value for trait in traits for key, value in traits[trait].items()}
    sections = {
        "NEAT": {
            "pop_size": size,
            "fitness_criterion": "max",
            "fitness_threshold": 0,
            "no_fitness_termination": True,
            "reset_on_extinction": True,
            "seed": 0,
        },
        "DefaultGenome": genome | {"feed_forward": True, "initial_connection": start},
        "DefaultSpeciesSet": {"compatibility_threshold": 3},
        "DefaultStagnation": {"species_fitness_func": "max", "max_stagnation": 20, "species_elitism": 2},
        "DefaultReproduction": {"elitism": 2, "survival_threshold": 0.2},
    }
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "config")
        path.write_text(
            "".join(
                f"[{name}]\n" + "".join(f"{key} = {value}\n" for key, value in section.items())
                for name, section in sections.items()
            )
        )
        parts = (neat.DefaultGenome, neat.DefaultReproduction, neat.DefaultSpeciesSet, neat.DefaultStagnation)
        return neat.Population(neat.Config(*parts, str(path)))


def seconds_a_genome(peer: Any, generations: int) -> float:
    """Of reproduction and speciation, under random fitness."""
    scored = 0

    def score(genomes: list[tuple[int, Any]], _: Any) -> None:
        nonlocal scored
        scored += len(genomes)
        for _, genome in genomes:
            genome.fitness = random.random()

    began = time.process_time()
    peer.run(score, generations)
    return (time.process_time() - began) / scored


def _swim(activate: Callable[[tuple[float, ...]], list[float]], gaps: list[float]) -> tuple[int, float]:
    """The frames and the shaping of one episode of `swimmy/standard`."""
    y, pipe_x, passed, frames, shaping = 300, 800, 0, 0, 0
    while passed < 50:
        output = activate((y / 600, max(0, pipe_x) / 800, gaps[passed] / 600))[0]
        y += -6 if output < 1 / 3 else 3 if output < 2 / 3 else 6
        pipe_x, frames = pipe_x - 5, frames + 1
        if pipe_x < 0:
            pipe_x, passed = pipe_x + 400, passed + 1
        misses = abs(y - gaps[passed]) > 61
        if (misses and pipe_x < 120) or not 14 <= y <= 586:
            break
        shaping += 15 if pipe_x < 120 else -(misses and pipe_x <= 345)
    return frames, shaping


def swimmy_frames_a_second(size: int, generations: int) -> float:
    played = 0

    def score(genomes: list[tuple[int, Any]], config: Any) -> None:
        nonlocal played
        gaps = [157.5 + 15 * random.randrange(20) for _ in range(51)]
        for _, genome in genomes:
            frames, shaping = _swim(neat.nn.FeedForwardNetwork.create(genome, config).activate, gaps)
            genome.fitness, played = frames / 4081 + 0.00002 * shaping, played + frames

    peer, began = population(3, 1, size), time.process_time()
    peer.run(score, generations)
    return played / (time.process_time() - began)
