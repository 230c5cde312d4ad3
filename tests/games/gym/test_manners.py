"""What Gymnasium lets an environment do, and what it asks of whoever makes one."""

import gc
import subprocess
import sys

import numpy as np
import pytest

import gpagents
from gpagents.games.gym.game import gym_game

gymnasium = pytest.importorskip("gymnasium")


@pytest.fixture
def copies(monkeypatch, tmp_path):
    """Every copy that is made of an environment which spoils its action and shares its observation."""
    made, buffer = [], np.zeros(1, np.float32)

    class Spoiler(gymnasium.Env):
        observation_space = action_space = gymnasium.spaces.Box(-1, 1, (1,))

        def __init__(self):
            self.closings = 0
            made.append(self)

        def reset(self, *, seed=None, options=None):
            super().reset(seed=seed)
            buffer[0] = self.side = self.np_random.choice([-1, 1])
            return buffer, {}

        def step(self, action):
            assert not self.closings
            action *= 0.5
            buffer[0] = self.side
            return buffer, float(action[0] * self.side), False, False, {}

        def close(self):
            self.closings += 1

    monkeypatch.chdir(tmp_path)
    (tmp_path / "follow.lisp").write_text("(if (> obs0 0) act4 act0)")
    gymnasium.register("Spoiler-v0", Spoiler, max_episode_steps=6, reward_threshold=2.9)
    yield made
    del gymnasium.registry["Spoiler-v0"]
    gym_game.cache_clear()


def test_an_environment_may_change_its_action_and_reuse_its_observation(copies):
    results = gpagents.run("follow.lisp", "gym:Spoiler-v0", seeds=20).results
    assert {result.score for result in results} == {3}


def test_few_copies_are_made_and_each_is_closed_once(copies):
    gpagents.run("follow.lisp", "gym:Spoiler-v0", seeds=200)
    gc.collect()
    assert {env.closings for env in copies} == {1}
    assert len(copies) <= 9


def test_a_copy_still_in_use_is_closed_at_exit():
    code = """
import gymnasium
from gpagents.games.gym.pool import Pool
pool = Pool("CartPole-v1")
pool.take().close = lambda: print("closed")
"""
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "closed\n"
