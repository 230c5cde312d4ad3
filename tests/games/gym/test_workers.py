import itertools
import os
import random
import time

import numpy as np
import psutil
import pytest

from gpagents.engine import crew
from gpagents.engine.arena import Arena, Case, Task
from gpagents.engine.runner import Stopped, requests
from gpagents.games import get_game
from gpagents.games.gym import fleet
from gpagents.games.gym.game import gym_game
from gpagents.games.numba_internals.addresses import addresses_work
from gpagents.games.state import Outcome
from gpagents.languages.machine import idler, pack
from gpagents.loading import load_level
from gpagents.testing import random_program

gymnasium = pytest.importorskip("gymnasium")


@pytest.fixture(autouse=True)
def eager(monkeypatch):
    monkeypatch.setattr(crew, "_POLLS_ALONE", 0)
    monkeypatch.setattr(fleet, "POLL_SECONDS", 0)


@pytest.fixture
def shared_pendulum(tmp_path):
    """The tests' own process plays its second episode only once a worker has begun one."""
    parent, mark, resets = os.getpid(), tmp_path / "worker", []

    class Waiting(gymnasium.Wrapper):
        def reset(self, **options):
            if os.getpid() != parent and options["seed"] >= 1000:
                mark.write_text(str(os.getpid()))
            resets.append(os.getpid() == parent and options["seed"] >= 1000)
            for _ in range(6000 * (resets[-1] and sum(resets) == 2)):
                if not mark.exists():
                    time.sleep(0.01)
            return super().reset(**options)

    def make():
        from gymnasium.envs.classic_control import PendulumEnv

        return Waiting(PendulumEnv())

    gymnasium.register("Waiting-v0", make, max_episode_steps=50)
    yield load_level("gym:Waiting-v0"), mark
    del gymnasium.registry["Waiting-v0"]
    gym_game.cache_clear()


def test_workers_share_a_batch_with_the_same_results_and_end_with_the_arena(shared_pendulum):
    if not addresses_work():
        pytest.skip("stock Numba has no shared counter")
    (level, mark), chance = shared_pendulum, random.Random(1)
    brain = pack([random_program(get_game(level.game).vocabulary, "lisp", chance).tokens for _ in range(20)])
    together, alone = (requests(np.arange(20), 1000 + np.arange(20), 40 + np.arange(20)) for _ in range(2))
    with Arena([level], jobs=2) as arena:
        arena.perform(brain, [Task(0, together)])
    assert not psutil.pid_exists(int(mark.read_text()))
    with Arena([level], jobs=1) as arena:
        arena.perform(brain, [Task(0, alone)])
    assert (together == alone).all()
    assert together["frames"].tolist() == [*range(40, 50), *[50] * 10]


def test_a_stop_ends_an_episode_at_once_and_spoils_nothing():
    level, cases, polls = (
        load_level("gym:Pendulum-v1"),
        [Case(0, 1), Case(0, 2), Case(0, 3)],
        itertools.count(),
    )
    with Arena([level], jobs=1) as arena, Arena([level], jobs=1) as fresh:
        arena.should_stop = lambda: next(polls) > 300
        results = arena.play(idler(), 1, cases, or_until_stopped=True)[:, 0]
        assert results["outcome"].tolist() == [Outcome.TIMEOUT, Outcome.PLAYING, Outcome.PLAYING]
        assert 0 < results["frames"][1] < 110
        with pytest.raises(Stopped):
            arena.play(idler(), 1, cases)
        arena.should_stop = lambda: False
        assert (arena.play(idler(), 1, cases) == fresh.play(idler(), 1, cases)).all()


def test_ctrl_c_during_a_step_gets_through_the_compiled_loop():
    polls = itertools.count()

    def interrupt():
        if next(polls) == 50:
            raise KeyboardInterrupt

    with Arena([load_level("gym:Pendulum-v1")], jobs=1) as arena, pytest.raises(KeyboardInterrupt):
        arena.should_stop = interrupt
        arena.play(idler(), 1, [Case(0)])
