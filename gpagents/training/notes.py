"""What a user should know of a champion besides its wins."""

from gpagents.training.interface import Evolved
from gpagents.wording import help_taken, with_slip

_STEADY_ENOUGH = 0.8
"""A champion that wins a smaller share of its episodes with slips is said not to be steady."""


def champion_notes(evolved: Evolved) -> list[str]:
    """Sentences on its steadiness, look-ahead and assists."""
    notes, wins_all = [], evolved.solved == evolved.levels
    if evolved.steadiness:
        slip, won, episodes = evolved.steadiness
        plain = "" if wins_all else f" {evolved.solved:,} of {evolved.levels:,}"
        notes.append(
            f"Wins{plain} without slips, and {won:,} of {episodes:,} unseen episodes{with_slip(slip)}."
        )
        if wins_all and won < _STEADY_ENOUGH * episodes:
            notes.append(
                "The champion isn't steady: it depends on exact timing. "
                "Try --keep-going with a larger budget, another --seed, or a smaller --slip."
            )
    notes += help_taken("The champion", evolved.looks_ahead, evolved.assists)
    flags = ["--no-look-ahead"] * evolved.looks_ahead + ["--sensors=-assists"] * bool(evolved.assists)
    return notes + [f"To do without, evolve with {' '.join(flags)}."] * bool(flags)
