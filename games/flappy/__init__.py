"""Flappy: a falling bird flaps through the gaps between pipes."""

from gpagents.games.contract import Game
from gpagents.games.flappy import generator, rules, senses
from gpagents.games.hints import SearchHints
from gpagents.games.shared.pipes import PIXEL
from gpagents.games.vocabulary import Vocabulary

GAME = Game(
    description="Flap a falling bird through the gaps between pipes.",
    vocabulary=Vocabulary(
        "flappy",
        senses.Sensor.declared(),
        actions=rules.Action.declared(),
        network_inputs=("pipe_dx", "lower_pipe_dy"),
    ),
    settings=rules.SETTINGS,
    scale=PIXEL,
    terms=rules.TERMS,
    world=rules.World,
    prepare=rules.prepare,
    reset=rules.reset,
    step=rules.step,
    sense=senses.sense,
    generate=generator.generate,
    hints=SearchHints(program_size=15, reflex_steps={"basic": 4}),
    view="gpagents.games.flappy.view",
)
