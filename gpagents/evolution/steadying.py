"""Steadying: after its first win, a search goes on for a champion that also wins when presses slip."""

from gpagents.evolution.progress import Tally
from gpagents.evolution.settings import SearchSettings
from gpagents.evolution.standing import Standing
from gpagents.games.contract import Game
from gpagents.languages.program import Program

DEFAULT_SLIP = 0.25
_STEADY, SHORT = 0.97, 60
"""Agents that win this share of their episodes with slips, at no more than this size, count as equal."""
_FAIRLY_STEADY = 0.88
"""A short agent that wins this share beats any long one, such as a route."""
_COST_OF_SIZE, _DEAREST_SIZE = 0.001, 110
"""Agents that aren't equal are marked down for their size, up to a limit."""
_FRAMES, _EVALUATIONS = 380_000_000, 400_000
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


def worth(standing: Standing) -> float:
    """How well an agent does under slips, up to 1. It is 0 where there were none."""
    if standing.steadiness is None:
        return 0
    is_short = standing.size <= SHORT or not isinstance(standing.agent, Program)
    if is_short and standing.steadiness >= _STEADY:
        return 1
    marked_down = standing.steadiness - _COST_OF_SIZE * min(standing.size, _DEAREST_SIZE)
    return (marked_down + (is_short and standing.steadiness >= _FAIRLY_STEADY)) / 2


def is_over(tally: Tally) -> bool:
    def has_passed(frames: int | None, evaluations: int | None, most_frames: int, most: int) -> bool:
        if frames is None or evaluations is None:
            return False
        return tally.frames >= frames + most_frames or tally.evaluations >= evaluations + most

    return has_passed(tally.won_frames, tally.won_evaluations, _FRAMES, _EVALUATIONS) or has_passed(
        tally.steady_frames, tally.steady_evaluations, _POLISH_FRAMES, _POLISH_EVALUATIONS
    )
