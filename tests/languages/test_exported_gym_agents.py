from random import Random

import numpy as np
import pytest

import gpagents
from gpagents.agents import brain_of
from gpagents.engine.episode import Episode
from gpagents.games import get_game
from gpagents.testing import random_program
from tests.languages.runtimes import RUNTIMES, assert_play_alike, frame_of, random_network

gymnasium = pytest.importorskip("gymnasium")
FRAMES = 25


class Grid(gymnasium.Env):
    """Takes a grid of whole numbers, and shows it back."""

    action_space = gymnasium.spaces.Box(-3, 4, (2, 1), np.int32)
    observation_space = gymnasium.spaces.Box(-3, 4, (2, 1), np.int32)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        return np.ones((2, 1), np.int32), {}

    def step(self, action):
        return action[::-1].copy(), float(action[0, 0] - 9 * action[1, 0]), False, False, {}


class Dial(Grid):
    """Its states and actions don't start at 0."""

    action_space = observation_space = gymnasium.spaces.Discrete(3, start=-1)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        return 1, {}

    def step(self, action):
        return -action, float(action), False, False, {}


@pytest.fixture(scope="module", autouse=True)
def registered():
    for env in (Grid, Dial):
        gymnasium.register(f"Exported{env.__name__}-v0", env, max_episode_steps=FRAMES)
    yield
    for env in (Grid, Dial):
        del gymnasium.registry[f"Exported{env.__name__}-v0"]


def agents_and_episodes(name):
    level, random = gpagents.load_levels(name)[0], Random(name)
    game = get_game(level.game)
    words, world = game.vocabulary, game.build(level)
    agents = [random_program(words, language, random) for language in ("lisp", "basic") * 3]
    for agent in (*agents, random_network(words, random), random_network(words, random, True)):
        yield agent, Episode(level, brain_of([agent]), 7, world)


@pytest.mark.parametrize(
    "env_id", ["CartPole-v1", "Pendulum-v1", "FrozenLake-v1", "ExportedGrid-v0", "ExportedDial-v0"]
)
def test_python_drives_the_environment_as_gpagents_does(env_id):
    env = gymnasium.make(env_id)
    for agent, episode in agents_and_episodes(f"gym:{env_id}"):
        module = {}
        exec(gpagents.export(agent), module)
        exported, (observation, _), total = module["Agent"](), env.reset(seed=7), 0.0
        while not episode.over and episode.frame < FRAMES:
            action = exported.action(observation)
            assert env.action_space.contains(action)
            observation, reward, *_ = env.step(action)
            episode.advance()
            total += float(reward)
            assert total == episode.world.s.score
            assert np.ravel(observation).tolist() == episode.sensors()[: np.size(observation)].tolist()


@pytest.mark.parametrize("language", RUNTIMES)
def test_actions_set_the_axes_in_every_language(language, tmp_path):
    scripts, expected = [], []
    for agent, episode in agents_and_episodes("gym:Pendulum-v1"):
        rows, frames = [], []
        for _ in range(FRAMES):
            rows.append(episode.sensors().tolist())
            controls = episode.record(1)[["held", "action", "argument"]].tolist()[0]
            frames.append(frame_of(agent.vocabulary, *controls, episode.world.s.axis_values[:1].tolist()))
        scripts.append((agent, rows))
        expected.append(frames)
    assert_play_alike(language, tmp_path, scripts, expected)
