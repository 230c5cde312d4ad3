"""The playtest report: one self-contained page that leads with what to fix."""

from collections.abc import Sequence

from gpagents.pages import render
from gpagents.playtesting.results import Playtested
from gpagents.wording import percent


def report_page(results: Sequence[Playtested], seed: int = 0) -> str:
    """`seed` is the playtest's, on which its programs are replayed."""
    # This loads pygame, which playtesting alone doesn't need.
    from gpagents.playtesting.report.entries import entry_of
    from gpagents.playtesting.report.marks import HEAT_SCALE

    entries = [entry_of(result, number, seed) for number, result in enumerate(results, 1)]
    return render(
        "playtest.html",
        entries=entries,
        by_urgency=sorted((entry for entry in entries if entry.advice), key=lambda entry: entry.urgency),
        heat_scale=HEAT_SCALE,
        percent=percent,
    )
