"""The 2D platformer: run, jump and climb to the goal, past pits, hazards and enemies."""

from gpagents.games.contract import Game
from gpagents.games.hints import SearchHints
from gpagents.games.platformer2d import details, generator, legend, movers, preparing, rules, senses, world
from gpagents.games.platformer2d.challenges import MECHANICS
from gpagents.games.platformer2d.impossible import why_impossible, why_lost
from gpagents.games.shared.platforming import FRAME_RATE, TILE
from gpagents.games.vocabulary import Vocabulary

_SUPERSEDED = """
    collide_left collide_right edge_ahead gap_ahead ceiling_above wall_height landing_distance gap_dy
    enemy_ahead enemy_behind enemy_below spiky_ahead enemy_distance enemy_dy
"""
"""Sensors that add little to the `detail` ones. With fewer, search meets each good pair of tests sooner."""

GAME = Game(
    description="Run, jump and climb to the goal, past pits, hazards and enemies.",
    vocabulary=Vocabulary("platformer2d", senses.Sensor.declared(), controls=world.Control.declared()),
    settings=legend.SETTINGS,
    legend=legend.LEGEND,
    has_goal=True,
    down="+y",
    marks=("start", "goal"),
    needs_goal=lambda settings: settings["finish"] != "coins",
    scale=TILE,
    frame_rate=FRAME_RATE,
    terms=movers.TERMS,
    world=world.World,
    other_worlds=(world.WorldWithMechanics,),
    prepare=preparing.prepare,
    reset=rules.reset,
    step=rules.step,
    sense=details.sense,
    generate=generator.generate,
    mechanics=MECHANICS,
    coin_marks=preparing.coin_marks,
    why_impossible=why_impossible,
    why_lost=why_lost,
    body=preparing.body,
    stands=rules.stands,
    open_sides=("-y",),
    physics=("jump_height", "run_speed", "gravity", "body_width", "body_height"),
    hints=SearchHints(
        program_size=80,
        variation={"enemy_scatter": "2", "platform_scatter": "2"},
        reflex_steps={"lisp": 2, "basic": 8},
        reflex_pace=2,
        reflex_sensors=("default", "detail", *(f"-{name}" for name in _SUPERSEDED.split())),
        network_pace=4,
        landmarks=("on_ground",),
    ),
    view="gpagents.games.platformer2d.view",
)
