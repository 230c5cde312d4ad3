"""A `Game` for a registered environment."""

import math
from contextlib import closing
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from gpagents.errors import InputError
from gpagents.games.contract import Game
from gpagents.games.custom.declaration import check_vocabulary
from gpagents.games.gym import gymnasium, spaces, world
from gpagents.games.gym.fleet import Fleet, reporting
from gpagents.games.gym.pool import Pool
from gpagents.games.hints import SearchHints
from gpagents.games.marks import new_marks
from gpagents.games.records import dtype_of, record, records
from gpagents.games.settings import Setting, Settings
from gpagents.games.vocabulary import Vocabulary, Word
from gpagents.levels.model import Level

_TREE_BYTES = 2**28
"""Reserved for each world, and taken from the system only as the tree grows."""
_DEFAULT_TIME_LIMIT = 1000
_FRAME_COST = 200

_NAMES = {
    "Acrobot": ("cos1,sin1,cos2,sin2,spin1,spin2", "torque_negative,torque_none,torque_positive"),
    "CartPole": ("cart_position,cart_velocity,pole_angle,pole_velocity", "push_left,push_right"),
    "MountainCar": ("position,velocity", "push_left,coast,push_right"),
    "MountainCarContinuous": ("position,velocity", ""),
    "Pendulum": ("cos,sin,spin", ""),
}
"""Default names for the sensors and actions of Gymnasium's own classic control tasks."""

BINS = Setting("bins", 0, "Values in each dimension of a Box action; 0 picks 5, 3 or 2.", 0, 4096)
THRESHOLD = Setting("threshold", 0.0, "The mean return that wins.", -1e12, 1e12)


class Variant(NamedTuple):
    """The settings that change an environment's words or what wins it, and so are part of the game's name."""

    env_id: str
    sensors: str = ""
    actions: str = ""
    bins: str = ""
    threshold: str = ""

    @property
    def name(self) -> str:
        chosen = "&".join(
            f"{key}={value}" for key, value in self._asdict().items() if value and key != "env_id"
        )
        return f"gym:{self.env_id}{'?' * bool(chosen)}{chosen}"


class _GymGame(Game):
    def __post_init__(self) -> None:
        super().__post_init__()
        # All environments share one world, and so one compilation.
        self.world.__name__ = "gym"


def _names(kind: str, given: str, prefix: str, count: int) -> list[str]:
    names = given.split(",") if given else [f"{prefix}{index}" for index in range(count)]
    if len(names) != count:
        raise InputError(
            kind, f"`{kind}` has {len(names)} names, not {count}", "Give one for each, with commas."
        )
    return names


def _vocabulary(variant: Variant, env: Any, actions: list[Any], seen: spaces.Sample) -> Vocabulary:
    is_classic = str(env.spec.entry_point).startswith("gymnasium.envs.classic_control")
    sensor_names, action_names = _NAMES.get(env.spec.name, ("", "")) if is_classic else ("", "")
    width = seen.observations.shape[1]
    sensors = _names("sensors", variant.sensors or sensor_names, "obs", width)
    names = _names("actions", variant.actions or action_names, "act", len(actions))
    keys = {2: ("left", "right"), 3: ("left", "down", "right")}.get(len(actions), tuple("1234567890"))
    vocabulary = Vocabulary(
        variant.name,
        spaces.sensors_of(env.observation_space, sensors, seen),
        actions=tuple(
            Word(f"Send the action {action}.", key="".join(keys[index : index + 1]), name=name)
            for index, (name, action) in enumerate(zip(names, actions, strict=True))
        ),
    )
    check_vocabulary(vocabulary)
    return vocabulary


def _description(env_id: str, threshold: float) -> str:
    goal = f"a mean return of {threshold:g} wins" if threshold < math.inf else "it has no reward threshold"
    return f"Gymnasium's {env_id}: {goal}. --set also takes `sensors`, `actions`, `bins` and `threshold`."


@cache
def gym_game(variant: Variant) -> Game:
    spec, place = gymnasium().spec(variant.env_id), f"gym:{variant.env_id}"
    time_limit = spec.max_episode_steps or _DEFAULT_TIME_LIMIT
    pool = Pool(spec.id)
    with reporting(spec.id), closing(pool):
        env = pool.take()
        spaces.check_spaces(env, place)
        actions = spaces.actions_of(env.action_space, int(variant.bins or 0), place)
        seen = spaces.sample(env, time_limit)
    threshold = float(
        variant.threshold or (math.inf if spec.reward_threshold is None else spec.reward_threshold)
    )
    gain, width = threshold - seen.mean_return, seen.observations.shape[1]
    capacity = _TREE_BYTES // (dtype_of(world.Node).itemsize + 8 * width)

    def prepare(level: Level, settings: Settings) -> world.World:
        rules = record(
            world.Rules,
            time_limit=settings["time_limit"],
            varies=True,
            threshold=threshold,
            random_return=seen.mean_return,
            return_scale=gain if 0 < gain < math.inf else max(1, abs(seen.mean_return)),
            resting_action=len(actions) // 2 if env.action_space.shape else 0,
            first_state=getattr(env.observation_space, "start", 0),
            width=width,
        )
        room = world.BUCKETS + max(capacity, 8 * settings["time_limit"])
        made = world.World(
            record(world.State), rules, new_marks(), records(world.Node, room), np.zeros((room, width))
        )
        Fleet(pool, actions, made)
        return made

    return _GymGame(
        description=_description(spec.id, threshold),
        vocabulary=_vocabulary(variant, env, actions, seen),
        settings=(
            Setting("time_limit", time_limit, "Steps in an episode.", 1, max(time_limit, capacity // 8)),
        ),
        world=world.World,
        prepare=prepare,
        reset=world.reset,
        step=world.step,
        sense=world.sense,
        frame_rate=max(1, round(env.metadata.get("render_fps") or 30)),
        terms=world.TERMS,
        frame_cost=_FRAME_COST,
        winning_mean=threshold,
        hints=SearchHints(program_size=20),
        view="gpagents.games.gym.view",
    )
