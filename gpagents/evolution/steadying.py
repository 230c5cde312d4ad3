"""Steadying: after its first win, a search goes on for a champion that also wins when presses slip."""

from gpagents.evolution.progress import Tally
from gpagents.evolution.settings import SearchSettings
from gpagents.games.contract import Game

DEFAULT_SLIP = 0.25
STEADY = 0.97
"""Agents that win this share of their episodes with slips count as equally steady."""
_FRAMES, _EVALUATIONS = 450_000_000, 400_000
"""Steadying ends at either of these."""
_POLISH_FRAMES, _POLISH_EVALUATIONS = 80_000_000, 40_000
"""Or so soon after there is a steady champion, in which time a plainer one may turn up."""


def slip_of(settings: SearchSettings, game: Game, is_plain: bool) -> float:
    """The slip to steady under, or 0. Only a plain search gets one by default: not the user's own method
    or fitness, which ask for something else.
    """
    if not game.vocabulary.controls or game.winning_mean is not None:
        return 0
    return DEFAULT_SLIP * is_plain if settings.slip is None else settings.slip


def is_over(tally: Tally) -> bool:
    def has_passed(frames: int | None, evaluations: int | None, most_frames: int, most: int) -> bool:
        if frames is None or evaluations is None:
            return False
        return tally.frames >= frames + most_frames or tally.evaluations >= evaluations + most

    return has_passed(tally.won_frames, tally.won_evaluations, _FRAMES, _EVALUATIONS) or has_passed(
        tally.steady_frames, tally.steady_evaluations, _POLISH_FRAMES, _POLISH_EVALUATIONS
    )
