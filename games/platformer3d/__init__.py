"""The 3D platformer: run and jump through a world of cubes to the goal."""

from gpagents.games.contract import Game
from gpagents.games.hints import SearchHints
from gpagents.games.platformer3d import generator, impossible, layout, legend, preparing, rules, senses, world
from gpagents.games.shared.platforming import TILE
from gpagents.games.vocabulary import Vocabulary
from gpagents.levels.model import MAX_GRIDS, Level


class VoxelGame(Game):
    def check(self, level: Level) -> None:
        """Marks may be given on the top cube of a stack as well as in the cell above it."""
        super().check(layout.with_marks_lifted(level))


GAME = VoxelGame(
    description="Run and jump through a world of cubes to the goal.",
    vocabulary=Vocabulary(
        "platformer3d", senses.Sensor.declared(), rules.Control.declared(), rules.Action.declared()
    ),
    settings=legend.SETTINGS,
    legend=legend.LEGEND,
    max_grids=MAX_GRIDS + 1,
    grids_are="layers",
    has_goal=True,
    down="-z",
    marks=("start", "goal"),
    scale=TILE,
    terms=rules.TERMS,
    world=world.World,
    prepare=preparing.prepare,
    reset=rules.reset,
    step=rules.step,
    sense=senses.sense,
    generate=generator.generate,
    coin_marks=preparing.coin_marks,
    why_impossible=impossible.why_impossible,
    why_lost=impossible.why_lost,
    # One unit more on every side takes in what the player stands on or leans against.
    body=lambda _: ((-world.RADIUS - 1, -world.RADIUS - 1, -1), (world.RADIUS, world.RADIUS, world.HEIGHT)),
    stands=rules.stands,
    open_sides=("-x", "+x", "-y", "+y", "-z", "+z"),
    physics=("jump_height", "speed", "gravity"),
    hints=SearchHints(reflex_sensors=("-assists",), landmarks=("on_ground",)),
    view="gpagents.games.platformer3d.view",
)
