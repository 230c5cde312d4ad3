"""Frames a second on one core, with the interpreter and evolved, sensing populations."""

import time
from collections.abc import Sequence

from benchmarks.common import data, one_core
from benchmarks.common.yardstick import yardstick
from gpagents.agents import brain_of
from gpagents.engine.arena import Case
from gpagents.evolution.settings import search_settings
from gpagents.games import game_names, get_game
from gpagents.languages.tokens import sensors_in
from gpagents.levels.model import Level
from gpagents.loading import load_levels
from gpagents.methods import open_search


def frame_rate(levels: Sequence[Level], look_ahead: bool = False, **switches: str) -> tuple[float, float]:
    """Of the programs that sense, in a population evolved on these levels; and their mean size.

    Imagined frames count.
    """
    settings = search_settings(
        {"evaluations": 8000, "keep_going": True, "look_ahead": look_ahead, "tuning": {"auto": switches}}
    )
    with open_search(levels, settings, jobs=1) as search:
        search.run()
        batch = search.method.ask()
        programs = [agent for agent in map(batch.agent, range(batch.size)) if sensors_in(agent.tokens)]
        brain, arena = brain_of(programs), search.arena
        rates = []
        for part in range(3):
            cases = [Case(level, 1) for level in range(part, len(levels), 3)]
            frames, began = arena.frames, time.perf_counter()
            arena.play(brain, len(programs), cases, patience=0)
            rates.append((arena.frames - frames) / (time.perf_counter() - began))
    return sorted(rates)[1], sum(program.size for program in programs) / len(programs)


def main() -> None:
    sets = {"mario/test": load_levels(data("mario/test"))}
    for name in game_names():
        if generate := get_game(name).generate:
            sets[f"{name}, generated"] = [generate(seed, 0.5) for seed in range(45)]
    with one_core():
        peer = yardstick()
        print(f"{'gymnax FourRooms':<26}{peer / 1e6:6.1f}M")
        rows = [(name, levels, False) for name, levels in sets.items()]
        rows.insert(1, ("mario/test, choose", sets["mario/test"], True))
        for name, levels, look_ahead in rows:
            lexicase = "no" if look_ahead else "yes"
            rate, size = frame_rate(levels, look_ahead, racing="no", rules="no", lexicase=lexicase)
            print(
                f"{name:<26}{rate / 1e6:6.1f}M  {rate / peer:4.1f} x  (programs of {size:.0f} nodes)",
                flush=True,
            )
