"""Time to a winning program on Mario's originals, VGLC, and the built-in levels that have grids."""

import statistics
from collections.abc import Sequence

from benchmarks.common import data, searched
from gpagents.games import game_names, get_game
from gpagents.levels.model import Level
from gpagents.loading import load_levels

SECONDS = 20


def report(name: str, levels: Sequence[Level], agent: str) -> None:
    times = {
        level.name: searched([level], agent=agent, seconds=SECONDS).tally.won_seconds for level in levels
    }
    won = [seconds for seconds in times.values() if seconds is not None]
    lost = ", ".join(level for level, seconds in times.items() if seconds is None)
    spread = f"{statistics.median(won):.2f} s | {max(won):.2f} s" if won else "- | -"
    print(f"| {name} | {agent} | {len(won)} of {len(times)} | {spread} | {lost} |", flush=True)


def main() -> None:
    print("| Levels | Agent | Won | Median | Slowest | Lost |\n|---|---|---|---|---|---|")
    sets = {name: load_levels(data(name)) for name in ("mario/original", "vglc")}
    sets |= {f"{name}/": load_levels(f"{name}/") for name in game_names() if get_game(name).legend}
    for name, levels in sets.items():
        for agent in ("basic", "lisp"):
            report(name, levels, agent)
