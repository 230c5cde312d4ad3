"""The slip that a command is given."""

import logging

from gpagents.evolution.settings import search_settings
from gpagents.games.contract import Game


def checked_slip(slip: float | None, game: Game) -> float:
    """The slip to play under. In a game without held controls that is 0, with a warning if it was more."""
    chance = search_settings({"slip": slip}).slip or 0
    if chance and not game.vocabulary.controls:
        message = "%s has no held controls, so nothing can slip: going on without --slip."
        logging.getLogger("gpagents").warning(message, game.name)
        return 0
    return chance
