"""How much of the engine's own rate `gpagents.evaluate` reaches, on populations of 500 and one core."""

import time
from collections.abc import Callable
from functools import partial

import gpagents
from gpagents.agents import brain_of
from gpagents.engine.arena import Arena, Case
from gpagents.evolution.settings import search_settings
from gpagents.methods import open_search

POPULATION = 500


def least_seconds(*calls: Callable[[], object]) -> list[float]:
    """The calls take turns, so that a busy machine slows them alike."""
    least = [float("inf")] * len(calls)
    for _ in range(9):
        for index, call in enumerate(calls):
            began = time.thread_time()
            call()
            least[index] = min(least[index], time.thread_time() - began)
    return least


def main() -> None:
    sets = {
        "ant/winding": gpagents.load_levels("ant/winding"),
        "10 pathfinder levels": gpagents.generate("pathfinder", 10),
    }
    for name, levels in sets.items():
        options = {"method": "classic", "population": POPULATION, "evaluations": 3000, "keep_going": True}
        with open_search(levels, search_settings(options), 1) as search:
            search.run()
            batch = search.method.ask()
            agents = [batch.agent(index) for index in range(batch.size)]
        with Arena(levels, 1) as arena:
            cases = [Case(level) for level in range(len(levels))]
            play = partial(arena.play, brain_of(agents), len(agents), cases)
            frames = int(play()["frames"].sum())
            engine, ours = least_seconds(play, partial(gpagents.evaluate, agents, levels, jobs=1))
        rates = f"engine {frames / engine / 1e6:5.1f}M frames/s, evaluate {frames / ours / 1e6:5.1f}M"
        print(f"{name:<22}{rates}: {engine / ours:.0%}", flush=True)
