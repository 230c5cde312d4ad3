"""The kind of table that each kind of game is played on."""

from gpagents.engine.brains import Brain
from gpagents.engine.guarding import GuardedTable
from gpagents.engine.scouting import ScoutedTable
from gpagents.engine.table import Table
from gpagents.games.custom.game import GAME_OF_WORLD
from gpagents.games.gym.world import World as GymWorld
from gpagents.games.marks import Marks
from gpagents.games.state import World


def is_plain(world: World) -> bool:
    """Whether its episodes need nothing but the rollout loop."""
    return not isinstance(world, GymWorld) and type(world) not in GAME_OF_WORLD


def open_table(world: World, brain: Brain, marks: Marks | None = None) -> Table:
    if isinstance(world, GymWorld):
        return ScoutedTable(world, brain, marks)
    if game := GAME_OF_WORLD.get(type(world)):
        return GuardedTable(game, world, brain, marks)
    return Table(world, brain, marks)
