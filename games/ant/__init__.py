"""The artificial ant, as in the literature: three actions, one sensor, and a trail of food to eat."""

from gpagents.games.ant import generator, legend, rules
from gpagents.games.contract import Game
from gpagents.games.hints import SearchHints
from gpagents.games.shared.walking import Action
from gpagents.games.vocabulary import Vocabulary

GAME = Game(
    description="Eat a broken trail of food before the moves run out.",
    vocabulary=Vocabulary("ant", rules.Sensor.declared(), actions=Action.declared(), lights=0, waits=False),
    settings=legend.SETTINGS,
    legend=legend.LEGEND,
    frame_rate=20,
    world=rules.World,
    prepare=rules.prepare,
    reset=rules.reset,
    step=rules.step,
    sense=rules.sense,
    generate=generator.generate,
    hints=SearchHints(classic_fitness=lambda _, results: results["score"]),
    view="gpagents.games.ant.view",
)
