"""Which of a designer's limits a level breaks."""

from typing import NamedTuple

from gpagents.levels.limits import LIMITS, spelt_limit
from gpagents.levels.model import Level, Point
from gpagents.playtesting.findings import Finding


class BrokenLimit(NamedTuple):
    name: str
    limit: float
    found: float | None
    """None if the figure couldn't be measured, which doesn't pass either."""
    cells: list[Point]

    def __str__(self) -> str:
        limit = f"{self.name} = {spelt_limit(self.limit)}"
        if self.found is None:
            return f"the limit {limit} couldn't be checked"
        return f"breaks the limit {limit} with {self.found:.12g}"


class _Figure(NamedTuple):
    value: float | None
    """None where there is nothing to measure, as with the windows of a level without jumps."""
    cells: list[Point]
    is_final: bool
    """False if more work might have found a worse value."""


def limits_of(level: Level) -> dict[str, float]:
    """The limits in force: the level's own, and else its folder's."""
    given = {**level.origin.folder_limits, **level.limits}
    return {name: value for name in LIMITS if (value := given.get(name)) is not None}


def _figures(finding: Finding) -> dict[str, _Figure]:
    survey, is_won = finding.survey, finding.verdict == "beatable"
    is_whole = is_won and survey.complete
    is_rated = is_whole and survey.difficulty is not None
    # Part of a survey may miss the easy route, so its window and its difficulty show nothing either way.
    tightest = survey.tightest if is_rated else None
    difficulty = _Figure(survey.difficulty if is_rated else None, [], is_rated)
    lost = [*survey.coins_at_a_cost, *survey.coins_missed] if is_won else []
    trapped = [cell for trap in survey.traps for cell in trap.cells]
    flagged = [cell for flag in finding.flags for cell in flag.cells]
    return {
        "max_traps": _Figure(len(survey.traps), trapped, is_whole),
        "min_window": _Figure(
            tightest.frames if tightest else None, [tightest.at] if tightest else [], is_rated
        ),
        "min_difficulty": difficulty,
        "max_difficulty": difficulty,
        "max_flags": _Figure(len(finding.flags), flagged, is_whole),
        "max_lost_coins": _Figure(len(lost), lost, is_whole and not survey.coins_not_looked_for),
    }


def broken_limits(level: Level, finding: Finding) -> list[BrokenLimit]:
    figures, broken = _figures(finding), []
    for name, limit in limits_of(level).items():
        value, cells, is_final = figures[name]
        if value is not None and (value < limit if name.startswith("min") else value > limit):
            broken.append(BrokenLimit(name, limit, value, cells))
        elif not is_final:
            broken.append(BrokenLimit(name, limit, None, []))
    return broken
