import json
import random
import sys
from pathlib import Path

import numpy as np
import pygame
import pytest

import gpagents
from gpagents.agents import brain_of, parse_agent
from gpagents.engine.arena import Arena, Case
from gpagents.engine.episode import Episode
from gpagents.errors import InputError
from gpagents.games import choose_game, get_game, source_of
from gpagents.games.drawing.view import view_of
from gpagents.games.gym import game as gym_games
from gpagents.games.gym.fleet import fleet_of
from gpagents.languages.machine import pack
from gpagents.loading import load_level
from gpagents.testing import random_program

gymnasium = pytest.importorskip("gymnasium")
spaces = gymnasium.spaces

TAXI = max(name for name in gymnasium.registry if name.startswith("Taxi-"))
BALANCER = "(if (> pole_velocity 0) push_right push_left)"


class Echo(gymnasium.Env):
    """Rewards the sum of what it is sent."""

    def __init__(self, observations=None, actions=None, noise=lambda: 0):
        self.observation_space = observations or spaces.Box(-np.inf, np.inf, (2, 1))
        self.action_space, self.noise = actions or spaces.Discrete(3, start=-1), noise

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        return self.step(0)[0], {}

    def step(self, action):
        observation = np.array([[self.np_random.normal(0, 30)], [self.noise()]], np.float32)
        return observation, np.sum(action), False, False, {}


@pytest.fixture(autouse=True)
def in_a_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def echo():
    def register(**options):
        gymnasium.register("Echo-v0", lambda: Echo(**options), max_episode_steps=10, reward_threshold=10)
        return "gym:Echo-v0"

    yield register
    del gymnasium.registry["Echo-v0"]
    gym_games.gym_game.cache_clear()


def run(source, level, **options):
    Path("agent.lisp").write_text(source)
    return gpagents.run("agent.lisp", level, **options)


def balancing(**options):
    level = load_level("gym:CartPole-v1")
    return Episode(level, brain_of([parse_agent(BALANCER, ".lisp", get_game(level.game))]), **options)


def test_the_score_is_the_return_in_gymnasium_itself():
    env, expected = gymnasium.make("CartPole-v1"), []
    for seed in range(5, 10):
        (observation, _), total, over = env.reset(seed=seed), 0, False
        while not over:
            observation, reward, terminated, truncated, _ = env.step(int(observation[3] > 0))
            total, over = total + reward, terminated or truncated
        expected.append(total)
    played = run(BALANCER, "gym:CartPole-v1", seed=5, seeds=5)
    assert [result.score for result in played.results] == expected
    assert ({result.outcome for result in played.results}, played.solved) == ({"lost"}, 0)


@pytest.mark.parametrize("tree_bytes", [2**27, 40_000])
def test_results_depend_on_neither_the_batch_nor_what_is_remembered(tree_bytes, monkeypatch):
    monkeypatch.setattr(gym_games, "_TREE_BYTES", tree_bytes)
    gym_games.gym_game.cache_clear()
    level, chance = load_level("gym:CartPole-v1"), random.Random(0)
    programs = [random_program(get_game(level.game).vocabulary, "lisp", chance).tokens for _ in range(40)]
    cases = [Case(0, seed) for seed in range(6)]
    with Arena([level], jobs=2) as arena:
        together = arena.play(pack(programs), len(programs), cases)["score"]
    for index in range(0, len(programs), 4):
        with Arena([level]) as arena:
            assert (
                arena.play(pack([programs[index]]), 1, cases[::-1])["score"][::-1, 0] == together[:, index]
            ).all()
    gym_games.gym_game.cache_clear()


def test_an_episode_can_be_stepped_and_rewound_and_asks_each_step_once():
    whole, episode = balancing(seed=3), balancing(seed=3)
    whole.advance(500)
    episode.advance(20)
    bookmark = episode.save()
    while not episode.over:
        episode.advance()
    episode.restore(bookmark)
    episode.advance(500)
    assert episode.frame == whole.frame == fleet_of(episode.world).steps - 1
    episode.restore(bookmark)
    for _ in range(40):
        episode.press(action=0)
    assert episode.over and episode.frame < whole.frame


def test_discrete_spaces_are_numbered_from_their_start_and_actions_repeat(echo):
    assert run("(prog2 act2 (wait 99))", echo()).solved == 1
    assert run("(prog2 (wait 3) act2)", "gym:Echo-v0").results[0].score == -3 + 7


def test_an_unbounded_box_gets_a_range_from_random_play(echo):
    wide, still = choose_game(echo()).vocabulary.sensors
    assert (wide.name, wide.bounds, wide.step, still.bounds) == ("obs0", (-100, 100), 1, (-1, 1))


def test_box_actions_are_binned(echo):
    level = echo(actions=spaces.Box(np.float32([-1, 0]), np.float32([1, 4])))
    assert len(choose_game(level).vocabulary.actions) == 25
    assert run("act1", level, settings={"bins": 3}).results[0].score == 10 * (-1 + 2)
    with pytest.raises(InputError, match=r"plays gym:Echo-v0\?bins=3"):
        run("; game: gym:Echo-v0?bins=3\nact1", level)


def test_an_axis_is_clamped_and_held_and_starts_in_the_middle(echo):
    level = echo(actions=spaces.Box(np.float32([-1, 0]), np.float32([1, 4])))
    assert [axis.bounds for axis in choose_game(level).vocabulary.axes] == [(-1, 1), (0, 4)]
    source = "(progn (set axis0 0.25) (wait 3) (set axis1 99) (wait 99))"
    assert run(source, level).results[0].score == 4 * 2.25 + 6 * 4.25
    assert run("(progn (set axis0 0.25) act0 (wait 99))", level).results[0].score == 2.25 + 9 * -1


@pytest.mark.parametrize(
    ("space", "value", "sent"),
    [
        (spaces.Box(-np.inf, np.inf, (1,)), 500, 500),
        (spaces.Box(0, np.inf, (1, 1)), -3, 0),
        (spaces.Box(-5, 5, (), int), 1.75, 2),
        (spaces.Box(0, 1, (17,)), 0.5, 0.5),
    ],
)
def test_any_box_has_axes(echo, space, value, sent):
    assert run(f"(set axis0 {value})", echo(actions=space)).results[0].score == 10 * sent


def test_an_axis_plays_as_in_gymnasium_itself_and_the_readings_are_kept():
    env, total = gymnasium.make("Pendulum-v1"), 0
    seen = [env.reset(seed=4)[0]]
    for _ in range(200):
        observation, reward, *_ = env.step(np.float32([min(max(0.7 * float(seen[-1][2]), -2), 2)]))
        seen, total = [*seen, observation], total + reward
    level = load_level("gym:Pendulum-v1")
    program = parse_agent("(set torque (* 0.7 spin))", ".lisp", get_game(level.game))
    episode = Episode(level, brain_of([program]), seed=4)
    assert np.array_equal(episode.readings(), seen)
    assert episode.world.s.score == total


def test_taxi_is_decoded_as_gymnasium_decodes_it():
    episode, taxi = Episode(load_level(f"gym:{TAXI}")), gymnasium.make(TAXI).unwrapped
    chosen = list(episode.game.default_sensors(episode.level))
    names = [episode.game.vocabulary.sensors[index].name for index in chosen]
    assert names == ["row", "column", "passenger", "destination"]
    for seed in range(20):
        episode.restart(seed)
        assert episode.sensors()[chosen].tolist() == list(taxi.decode(taxi.reset(seed=seed)[0]))
    assert np.array_equal(episode.sensors(), episode.readings()[0])


def test_a_discrete_observation_is_a_number_and_a_flag_for_each_state():
    episode = Episode(load_level("gym:FrozenLake-v1", settings={"sensors": "tile"}))
    sensed = dict(zip(episode.game.vocabulary.sensor_ids, episode.sensors(), strict=True))
    assert (len(sensed), sensed["tile"], sensed["tile_0"], sensed["tile_1"]) == (19, 0, 1, 0)


def test_a_program_carries_its_users_names_with_it():
    names = {"sensors": "X, v, a, w", "actions": "l,r"}
    evolved = gpagents.evolve(
        "gym:cartpole-V1", settings=names, evaluations=30, population=10, simplify=False
    )
    assert evolved.champion.game == "gym:CartPole-v1?sensors=x,v,a,w&actions=l,r"
    assert gpagents.fmt(evolved.agent) == evolved.source
    assert gpagents.resume(evolved.agent.parent, evaluations=40).evaluations == 40
    own = run("; game: gym:CartPole-v1?sensors=x,v,a,w&actions=l,r\n(if (> w 0) r l)", "gym:CartPole-v1")
    assert own.results == run(BALANCER, "gym:CartPole-v1").results


def test_the_threshold_can_be_set_and_goes_by_the_mean():
    scores = [result.score for result in run(BALANCER, "gym:CartPole-v1", seeds=4).results]
    for margin, solved in ((0, 1), (1, 0)):
        settings = {"threshold": np.mean(scores) + margin}
        assert run(BALANCER, "gym:CartPole-v1", seeds=4, settings=settings).solved == solved


@pytest.mark.parametrize(
    ("level", "settings", "message"),
    [
        ("gym:CartPol-v1", {}, "Did you mean `gym:CartPole-v1`"),
        ("gym:", {}, "has no environment"),
        ("gym:Blackjack-v1", {}, "observations are Tuple, not Box or Discrete"),
        ("gym:no_such_module:A-v0", {}, "can't be imported"),
        ("gym:CartPole-v1", {"sensors": "a,b"}, "--set: `sensors` has 2 names, not 4"),
        ("gym:CartPole-v1", {"sensors": "a,b,c,if"}, "word of the languages"),
        ("gym:CartPole-v1", {"sensors": "a,b,c,d&bins=2"}, "can't name a word"),
        ("gym:CartPole-v1", {"sensor": "a"}, "Did you mean `sensors`"),
        ("gym:Pendulum-v1", {"bins": "1"}, "2 or more"),
    ],
)
def test_what_cannot_be_played_is_refused(level, settings, message):
    with pytest.raises(InputError, match=message):
        load_level(level, settings=settings)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"actions": spaces.MultiBinary(2)}, "actions are MultiBinary"),
        ({"actions": spaces.Box(0, 1, (25,))}, "the limit is 24"),
        ({"observations": spaces.Box(0, 255, (96, 96, 3))}, "pixels"),
        ({"noise": lambda: 1 / 0}, "failed with ZeroDivisionError"),
    ],
)
def test_unsuitable_environments_are_refused(echo, options, message):
    with pytest.raises(InputError, match=message):
        load_level(echo(**options))


def test_an_environment_that_ignores_its_seed_is_caught(echo):
    with pytest.raises(InputError, match="gave a different episode"):
        gpagents.evolve(echo(noise=random.random), evaluations=100)


def test_only_a_typed_name_imports_a_module(monkeypatch, tmp_path):
    Path("trap.py").write_text(
        "import gymnasium\ngymnasium.register('Trap-v0', 'gymnasium.envs.classic_control:CartPoleEnv')"
    )
    monkeypatch.setattr(sys, "path", sys.path[:])
    Path("a.level").write_text("game = gym:trap:Trap-v0")
    for source, level in (("act0", "a.level"), ("; game: gym:trap:Trap-v0\nact0", "gym:CartPole-v1")):
        with pytest.raises(InputError, match="has no environment"):
            run(source, level)
    assert "trap" not in sys.modules
    game = get_game(load_level("gym:trap:Trap-v0").game)
    assert (game.name, source_of(game)) == ("gym:Trap-v0", "gym:trap:Trap-v0")


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "gymnasium", None)
    with pytest.raises(InputError, match=r'pip install "gpagents\[gym\]"'):
        load_level("gym:CartPole-v1")


def test_the_view_shows_the_step_that_the_episode_is_at():
    episode = balancing()
    view, pictures = view_of(episode.game, episode.level), []
    for frames in (40, 90, 40):
        episode.restart()
        episode.advance(frames)
        view.draw(surface := pygame.Surface(view.size), episode.world)
        pictures.append(pygame.surfarray.array2d(surface)[:, 60:].tobytes())
    assert pictures[0] == pictures[2] != pictures[1]


@pytest.mark.parametrize(
    ("outputs", "same"),
    [(["set torque"], "(set torque 0)"), ([f"do act{index}" for index in range(5)], "act0")],
)
def test_a_network_drives_the_axes_or_else_the_bins(outputs, same):
    header = {"format": "gpagents-network", "version": 1, "game": "gym:Pendulum-v1", "decide_every": 1}
    text = json.dumps({**header, "sensors": ["spin"], "outputs": outputs, "hidden": 0, "links": []})
    Path("net.json").write_text(text)
    assert gpagents.run("net.json", "gym:Pendulum-v1").results == run(same, "gym:Pendulum-v1").results
    Path("net.json").write_text(text.replace("[]", json.dumps([["(bias)", outputs[-1], 9]])))
    score = gpagents.run("net.json", "gym:Pendulum-v1").results[0].score
    assert score == pytest.approx(run("(set torque 2)", "gym:Pendulum-v1").results[0].score)


def test_our_own_environment_offers_axes_as_a_box():
    from gpagents.gym import GameEnv

    ours, theirs = GameEnv("gym:Pendulum-v1", reward="score"), gymnasium.make("Pendulum-v1")
    assert ours.action_space == theirs.action_space
    ours.reset(seed=2), theirs.reset(seed=2)
    assert ours.step([0.5])[0].tolist() == theirs.step(np.float32([0.5]))[0].tolist()
    with pytest.raises(InputError, match="can't be"):
        ours.step([np.nan])
