"""What each part of `auto` is worth on single levels that random search doesn't win, beside `classic`."""

import statistics
import sys
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from typing import Any

from benchmarks.common import data, searched
from gpagents.engine.arena import default_jobs
from gpagents.games import game_names, get_game
from gpagents.levels.model import Level
from gpagents.loading import load_levels

SECONDS, SEEDS = 20, 5
VARIANTS: dict[str, dict[str, Any]] = {
    "auto": {},
    "auto, routes alone": {"tuning": {"auto": {"reflexes": "no"}}},
    "classic": {"method": "classic"},
    "auto, archive alone": {"tuning": {"auto": {"routes": "no"}}},
    "climb": {"method": "climb"},
}


def falls_to_chance(level: Level) -> bool:
    return searched([level], 1, agent="basic", method="random", evaluations=100_000).champion.wins_all_levels


def seconds_to_win(run: tuple[Level, int, str, float]) -> float:
    level, seed, variant, limit = run
    tally = searched([level], 1, agent="basic", seed=seed, seconds=limit, **VARIANTS[variant]).tally
    return limit if tally.won_seconds is None else max(tally.won_seconds, 1e-3)


def main(others_limit: float = SECONDS) -> None:
    """An unfinished run counts as its limit, so a shorter one for the others understates auto's lead."""
    built_in = [f"{name}/" for name in game_names() if get_game(name).legend]
    levels = load_levels([data("mario/original"), *built_in])
    with ProcessPoolExecutor(default_jobs()) as cores:
        hard = [
            level for level, easy in zip(levels, cores.map(falls_to_chance, levels), strict=True) if not easy
        ]
        print(f"{len(hard)} of {len(levels)} levels: {', '.join(level.name for level in hard)}\n")
        print("| Method | Limit | Runs won | Geometric mean |\n|---|---|---|---|")
        for variant in VARIANTS:
            limit = SECONDS if variant == "auto" else others_limit
            seeds = range(SEEDS if variant in ("auto", "classic") else 1)
            times = list(cores.map(seconds_to_win, product(hard, seeds, [variant], [limit])))
            won, mean = sum(seconds < limit for seconds in times), statistics.geometric_mean(times)
            print(f"| {variant} | {limit:g} s | {won} of {len(times)} | {mean:.2f} s |", flush=True)


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))
