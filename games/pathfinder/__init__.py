"""The pathfinder: a turn-based walk to the exit, over tiring ground and through doors between maps."""

from gpagents.games.contract import Game
from gpagents.games.hints import SearchHints
from gpagents.games.pathfinder import classic, generator, impossible, legend, rules, senses, world
from gpagents.games.shared.walking import Action
from gpagents.games.vocabulary import Vocabulary

GAME = Game(
    description="Walk to the exit, a cell at a time, without starving.",
    vocabulary=Vocabulary("pathfinder", senses.Sensor.declared(), actions=Action.declared()),
    settings=legend.SETTINGS,
    legend=legend.LEGEND,
    max_grids=64,
    has_goal=True,
    marks=("start", "goal"),
    frame_rate=12,
    terms=rules.TERMS,
    world=world.World,
    prepare=world.prepare,
    reset=rules.reset,
    step=rules.step,
    sense=senses.sense,
    generate=generator.generate,
    why_impossible=impossible.why_impossible,
    why_lost=impossible.why_lost,
    physics=("hunger", "stamina", "wading"),
    hints=SearchHints(classic_fitness=classic.classic_fitness),
    view="gpagents.games.pathfinder.view",
)
