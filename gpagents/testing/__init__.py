"""The contract suite: what every game must do, built in or a user's own. It needs no test framework.

A user's game always has its array bounds checked. For a built-in one, set NUMBA_BOUNDSCHECK=1.
"""

import logging
from collections.abc import Sequence
from pathlib import Path
from random import Random

import numba

from gpagents.games import choose_game, game_names, outside_levels
from gpagents.games.contract import Game
from gpagents.games.custom.game import CustomGame
from gpagents.levels.builtin import builtin_levels
from gpagents.levels.options import LevelSources
from gpagents.loading import load_levels
from gpagents.testing import declarations, goals, play
from gpagents.testing.failure import ContractError, made_up
from gpagents.testing.random_programs import random_program
from gpagents.testing.samples import plain_level, scrambled

__all__ = ["CHECKS", "ContractError", "check_game", "random_program", "scrambled"]

CHECKS = {
    "vocabulary": declarations.check_vocabulary,
    "legend": declarations.check_legend,
    "level_format": declarations.check_level_format,
    "generator": declarations.check_generator,
    "imagining": play.check_imagining,
    "determinism": play.check_determinism,
    "snapshots": play.check_snapshots,
    "slips": play.check_slips,
    "limits": play.check_limits,
    "sensors": play.check_sensors,
    "random_programs": play.check_random_programs,
    "view": play.check_view,
    "map": play.check_map,
    "places": goals.check_places,
    "playtest": goals.check_playtest,
}


def check_game(
    game: Game | str | Path, levels: LevelSources = (), checks: Sequence[str] = tuple(CHECKS), seed: int = 0
) -> None:
    """Raise `ContractError` at the first promise that the game breaks.

    It is tried on `levels`, or else its own, and on some that its generator makes. Without any,
    it is tried in an empty room.
    """
    game = game if isinstance(game, Game) else choose_game(game)
    if game.name in game_names() and not numba.config.BOUNDSCHECK:
        logging.getLogger("gpagents").warning("Set NUMBA_BOUNDSCHECK=1 to check array bounds too.")
    if levels:
        samples = load_levels(levels, game=game.name)
    elif isinstance(game, CustomGame):
        samples = list(game.levels)
    else:
        samples = [*(outside_levels(game.name) or builtin_levels(game.name))]
    if game.generate:
        calls = [(seed + index, index / 2) for index in range(3)]
        samples += [made_up(game.generate(*call), f"by generate{call}") for call in calls]
    samples = samples or [plain_level(game)]
    for name in checks:
        CHECKS[name](game, samples, Random(seed))
