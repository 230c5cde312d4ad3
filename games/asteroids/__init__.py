"""Asteroids: a ship with inertia clears a wrapping field of rocks that split when shot."""

from gpagents.games.asteroids import generator, rules, senses, world
from gpagents.games.contract import Game
from gpagents.games.hints import SearchHints
from gpagents.games.vocabulary import Vocabulary

GAME = Game(
    description="Shoot every rock, and every piece of one, without being hit.",
    vocabulary=Vocabulary("asteroids", senses.SENSORS, controls=rules.Control.declared()),
    settings=world.SETTINGS,
    scale=world.PIXEL,
    terms=rules.TERMS,
    world=world.World,
    prepare=world.prepare,
    reset=rules.reset,
    step=rules.step,
    sense=senses.sense,
    generate=generator.generate,
    hints=SearchHints(reflex_steps={"basic": 4}),
    view="gpagents.games.asteroids.view",
)
