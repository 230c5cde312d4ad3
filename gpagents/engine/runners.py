"""Chooses the `EpisodeRunner` for a built-in game, a user's game or a Gymnasium environment."""

from gpagents.engine.brains import Brain
from gpagents.engine.guarded_runner import GuardedRunner
from gpagents.engine.gym_runner import GymRunner
from gpagents.engine.runner import EpisodeRunner
from gpagents.games.custom.game import GAME_OF_WORLD
from gpagents.games.gym.world import World as GymWorld
from gpagents.games.marks import Marks
from gpagents.games.state import World


def is_plain(world: World) -> bool:
    """Whether its episodes need nothing but the rollout loop."""
    return not isinstance(world, GymWorld) and type(world) not in GAME_OF_WORLD


def open_runner(world: World, brain: Brain, marks: Marks | None = None) -> EpisodeRunner:
    if isinstance(world, GymWorld):
        return GymRunner(world, brain, marks)
    if game := GAME_OF_WORLD.get(type(world)):
        return GuardedRunner(game, world, brain, marks)
    return EpisodeRunner(world, brain, marks)
