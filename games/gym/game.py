"""A `Game` for a registered environment."""

import math
from contextlib import closing
from dataclasses import dataclass
from functools import cache

from gpagents.games.contract import Game
from gpagents.games.gym import gymnasium, spaces, world
from gpagents.games.gym.fleet import Fleet, reporting
from gpagents.games.gym.pool import Pool
from gpagents.games.gym.spaces import Translation
from gpagents.games.gym.words import Variant, words_of
from gpagents.games.hints import SearchHints
from gpagents.games.records import dtype_of, record
from gpagents.games.settings import Setting, Settings
from gpagents.games.state import World
from gpagents.levels.model import Level

_TREE_BYTES = 2**27
"""Reserved for each world, and taken from the system only as the tree grows."""
_EPISODE_BYTES = 2**25
_DEFAULT_TIME_LIMIT = 1000
_FRAME_COST = 200
_USUAL_SIZE, _LARGEST_SIZE, _NODES_A_WEIGHT = 80, 500, 4
"""The size cap leaves room for each axis to be a weighted sum of the whole observation."""

BINS = Setting("bins", 0, "Values in each dimension of a Box action; 0 picks 5, 3 or 2.", 0, 4096)
THRESHOLD = Setting("threshold", 0.0, "The mean return that wins.", -1e12, 1e12)


@dataclass(frozen=True, eq=False, kw_only=True)
class _GymGame(Game):
    translation: Translation

    def __post_init__(self) -> None:
        super().__post_init__()
        # All environments share one world, and so one compilation.
        self.world.__name__ = "gym"

    def build(self, level: Level) -> World:
        made, ends = super().build(level), [end for ends in self.translation.axis_limits for end in ends]
        made.rules.axis_limits[: len(ends)] = ends
        return made


def translation_of(game: Game) -> Translation | None:
    """None for a game that isn't an environment."""
    return game.translation if isinstance(game, _GymGame) else None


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
        translation = spaces.translate_actions(env.action_space, int(variant.bins or 0), place)
        seen = spaces.sample(env, time_limit)
        vocabulary, translation = words_of(variant, env, translation, seen)
    threshold = float(
        variant.threshold or (math.inf if spec.reward_threshold is None else spec.reward_threshold)
    )
    gain, width = threshold - seen.mean_return, seen.observations.shape[1]
    axes, node_bytes = len(vocabulary.axes), dtype_of(world.Node).itemsize + 8 * width

    def prepare(level: Level, settings: Settings) -> world.World:
        rules = record(
            world.Rules,
            time_limit=settings["time_limit"],
            varies=True,
            threshold=threshold,
            random_return=seen.mean_return,
            return_scale=gain if 0 < gain < math.inf else max(1, abs(seen.mean_return)),
        )
        room = max(_TREE_BYTES // (node_bytes + 8 * axes), 8 * settings["time_limit"])
        made = world.new_world(rules, translation, room, width)
        Fleet(pool, translation, made)
        return made

    return _GymGame(
        description=_description(spec.id, threshold),
        vocabulary=vocabulary,
        translation=translation,
        settings=(
            Setting(
                "time_limit",
                time_limit,
                "Steps in an episode.",
                1,
                max(time_limit, _EPISODE_BYTES // node_bytes),
            ),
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
        hints=SearchHints(
            program_size=min(max(_USUAL_SIZE, _NODES_A_WEIGHT * width * axes), _LARGEST_SIZE),
            reflex_steps=dict.fromkeys(("lisp", "basic"), axes if vocabulary.binned_actions else 1),
        ),
        view="gpagents.games.gym.view",
    )
