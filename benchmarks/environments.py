"""Gymnasium's classic tasks: evolved programs on unseen seeds, and our frame rate beside SyncVectorEnv's."""

import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import mean

import gymnasium

import gpagents
from benchmarks.common import searched
from gpagents.games import get_game
from gpagents.games.gym.fleet import fleet_of

TASKS = ("CartPole-v1", "MountainCar-v0", "Acrobot-v1")
_WIDTH, _STEPS = 64, 300


def solve(tasks: Sequence[str] = TASKS, seeds: Sequence[int] = (0,), seconds: float | None = None) -> None:
    for task in tasks:
        level = f"gym:{task}"
        for seed in seeds:
            with tempfile.TemporaryDirectory() as folder:
                began, cpu = time.perf_counter(), time.process_time()
                evolved = gpagents.evolve(level, out=Path(folder, "run"), seed=seed, seconds=seconds)
                took = f"{time.perf_counter() - began:.0f} s ({time.process_time() - cpu:.0f} s of CPU)"
            unseen = mean(result.score for result in gpagents.run(evolved.champion, level, seeds=100).results)
            needed = get_game(level).winning_mean
            print(
                f"{task:<15} seed {seed}: {evolved.size:2} nodes, mean {unseen:.1f} for {needed:g}, {took}",
                flush=True,
            )


def _vector_rate(task: str) -> float:
    envs = gymnasium.make_vec(task, _WIDTH, vectorization_mode="sync", disable_env_checker=True)
    envs.reset(seed=0)
    actions, began = [envs.action_space.sample() for _ in range(_STEPS)], time.process_time()
    for action in actions:
        envs.step(action)
    return _WIDTH * _STEPS / (time.process_time() - began)


def rates() -> None:
    for task in TASKS:
        levels = gpagents.load_levels(f"gym:{task}")
        searched(levels, evaluations=200, episodes=1)
        began = time.process_time()
        search = searched(levels, jobs=1, frames=500_000, keep_going=True)
        rate = search.arena.frames / (time.process_time() - began)
        asked = fleet_of(search.arena.world(0)).steps / search.arena.frames
        print(
            f"{task:<15}{rate:9,.0f} frames a second in search, {asked:.0%} asked of the environment: "
            f"{rate / _vector_rate(task):.1f} x SyncVectorEnv with no agent"
        )


def main() -> None:
    rates()
    solve()
