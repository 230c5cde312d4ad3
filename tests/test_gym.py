import copy
import pickle
import warnings
from pathlib import Path

import numpy as np
import pytest

from gpagents import run
from gpagents.errors import InputError
from gpagents.games import game_names

gymnasium = pytest.importorskip("gymnasium")
from gymnasium.utils.env_checker import check_env  # noqa: E402

from gpagents.gym import GameEnv  # noqa: E402

EXAMPLES = Path(__file__).parents[1] / "examples"


def play(env, seed, choose):
    env.reset(seed=seed)
    total, over = 0, False
    while not over:
        _, reward, terminated, truncated, info = env.step(choose())
        total, over = total + reward, terminated or truncated
    return total, truncated, info


@pytest.mark.parametrize("game", game_names())
def test_every_game_passes_the_checker_without_a_warning(game):
    env = gymnasium.make(f"gpagents/{game.capitalize()}-v0").unwrapped
    with warnings.catch_warnings():
        warnings.filterwarnings("error", module="gymnasium")
        check_env(env, skip_render_check=game == "platformer3d", skip_close_check=True)


def test_a_users_game_passes_too():
    check_env(GameEnv("double_pole", game=str(EXAMPLES / "double_pole.py")), skip_render_check=True)


@pytest.mark.parametrize("seed", [0, 1])
def test_a_seed_gives_the_episode_that_run_plays(seed, tmp_path):
    (tmp_path / "spin.lisp").write_text("(steps_per_frame 2) (prog2 start_right start_fire)")
    (expected,) = run(tmp_path / "spin.lisp", "asteroids/drift", seed=seed).results
    for reward, total in (("score", expected.score), ("progress", expected.progress + expected.won)):
        env = gymnasium.make("gpagents/Asteroids-v0", level="asteroids/drift", reward=reward)
        earned, _, info = play(env, seed, lambda: np.array([0, 0, 1, 1]))
        assert (earned, info["outcome"]) == (pytest.approx(total), expected.outcome)


def test_the_time_limit_truncates_and_frames_can_be_skipped():
    env, steps = GameEnv("asteroids/pebble", settings={"time_limit": 12}, frame_skip=4), []
    assert play(env, 0, lambda: steps.append(0) or [0] * 4)[1]
    assert len(steps) == 3


def test_sensors_can_be_chosen_and_levels_are_drawn_by_the_seed():
    env = GameEnv(["asteroids/pebble", "asteroids/gravel"], sensors=["rock1_radius"])
    assert {env.reset(seed=seed)[0].item() for seed in range(8)} == {40, 64}


@pytest.mark.parametrize("action", [[0, 0, 0], [0, 0, 0, 2], 1, [0, 0, 0, 0, 1]])
def test_an_action_outside_the_space_is_refused(action):
    with pytest.raises(InputError, match="MultiBinary"):
        GameEnv("asteroids/pebble").step(action)


def test_sensors_may_be_one_text():
    assert GameEnv("asteroids/pebble", sensors="gap, speed").sensor_names == ["speed", "gap"]


@pytest.mark.parametrize(
    ("options", "message"), [({"level": "ant/winding"}, "not of asteroids"), ({"frame_skip": 1.5}, "whole")]
)
def test_options_that_dont_fit_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        gymnasium.make("gpagents/Asteroids-v0", **options)


@pytest.mark.parametrize("game", ["Pathfinder", "Platformer2d"])
@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_goes_on_as_the_original_does(game, duplicate):
    def go_on(env):
        steps = [env.unwrapped.step(move) for move in moves]
        return [(observation.tolist(), *rest) for observation, *rest in steps], env.reset()[0].tolist()

    env = gymnasium.make(f"gpagents/{game}-v0", render_mode="rgb_array")
    env.reset(seed=3)
    env.action_space.seed(3)
    moves = [env.action_space.sample() for _ in range(40)]
    for move in moves[:10]:
        env.step(move)
    picture, twin = env.render(), duplicate(env)
    assert twin.render().shape == picture.shape
    for _ in range(2):
        assert go_on(twin) == (expected := go_on(env))
        assert len({tuple(step[0]) for step in expected[0]}) > 1


def test_sensors_can_be_left_out_of_the_default():
    usual, plain = (GameEnv("pathfinder/zigzag", sensors=names).sensor_names for names in (None, "-assists"))
    assert plain == [name for name in usual if not name.startswith("freshest")] != usual
