"""The castle: a first-person maze shooter, with doors, keys and guards between the player and the exit."""

from gpagents.games.castle import (
    distances,
    generator,
    legend,
    player,
    prepare,
    progress,
    rules,
    senses,
    settings,
    world,
)
from gpagents.games.contract import Game
from gpagents.games.hints import SearchHints
from gpagents.games.vocabulary import Vocabulary

GAME = Game(
    description="Fight through a castle in the first person, find the keys and throw the exit switch.",
    vocabulary=Vocabulary(
        "castle",
        senses.SENSORS,
        player.Button.declared(),
        player.Action.declared(),
        network_inputs=senses.NETWORK_INPUTS,
    ),
    settings=settings.SETTINGS,
    legend=legend.LEGEND,
    max_grids=2,
    grids_are="overlays",
    has_goal=True,
    marks=("start",),
    scale=world.UNIT,
    terms=progress.TERMS,
    world=world.World,
    prepare=prepare.prepare,
    reset=rules.reset,
    step=rules.step,
    sense=senses.sense,
    generate=generator.generate,
    why_impossible=distances.why_impossible,
    coin_marks=prepare.treasure_marks,
    body=lambda _: ((-player.RADIUS, -player.RADIUS, 0), (player.RADIUS, player.RADIUS, 0)),
    physics=("difficulty", "health", "ammo", "enemy_damage"),
    hints=SearchHints(
        network_pace=5,
        program_size=50,
        reflex_steps={"lisp": 32, "basic": 16},
        # These are enough to explore and to fight, and search finds out how far sooner without the rest.
        reflex_sensors=(
            "freshest_ahead",
            "freshest_left",
            "freshest_right",
            "enemy_ahead",
            "enemy_left",
            "enemy_right",
            "enemy_visible",
            "has_ammo",
        ),
        # Steering and aiming take several small turns, but `rotate_x` is one word among nineteen.
        reflex_words={"rotate_x": 20, "fire": 4, "forward": 4, "use": 2, "run": 2},
        # A clumsy fighter wins most generated levels, so they can't show who would survive a harder one.
        # The short clock ends the episodes of slow explorers early.
        handicap={
            "vary": "yes",
            "enemy_damage": "500",
            "enemy_speed": "200",
            "guard_health": "50",
            "start_time": "600",
            "explore_time": "45",
            "progress_time": "0",
        },
        most_episodes=3,
        # Imagining is dear in long episodes, and the exit lies far beyond its reach.
        look_ahead_share=0.25,
        classic_fitness=progress.classic_fitness,
    ),
    view="gpagents.games.castle.view",
)
