"""A whole playtest of one level: first the verdict, then what a designer should know besides."""

from collections.abc import Callable
from dataclasses import replace
from threading import Event

from gpagents.agents import Agent
from gpagents.engine.clock import Deadline, Schedule, Stop, now
from gpagents.evolution.progress import Progress
from gpagents.games.state import World
from gpagents.levels.model import Level
from gpagents.playtesting.dependence import Footprint
from gpagents.playtesting.diagnosing import diagnose
from gpagents.playtesting.findings import Finding
from gpagents.playtesting.flags import find_flags
from gpagents.playtesting.survey import survey
from gpagents.playtesting.verdicts import DEFAULT_SECONDS, game_with_goal, judge

_DIAGNOSIS_SHARE, _SURVEY_SHARE, _SURVEY_SHARE_WITH_PLACES = 0.75, 0.9, 0.6
"""Of the time that is left. The survey gets what a diagnosis leaves, and the flags what the survey leaves."""
_DETOUR_SHARE, _LEAST_SECONDS = 0.4, 0.01
"""For the search for a way round the caveats that a late win touches."""


def _is_won(level: Level, world: World, finding: Finding, seed: int, stop: Stop) -> bool:
    """A win that depends on caveats is unproven, but has no cause to look for."""
    if finding.agent and finding.caveats and finding.progress >= 1:
        return Footprint(level, world, finding.agent, seed, stop).won or stop.is_set()
    return finding.verdict == "beatable"


def _look_into(
    level: Level, world: World, finding: Finding, seed: int, jobs: int | None, deadline: Deadline
) -> tuple[Finding, Agent | None]:
    """Diagnose and survey a level without a win. Either step may come upon one, which is returned too."""
    time_for_it = deadline.share(_DIAGNOSIS_SHARE if finding.agent else 1)
    diagnosis = diagnose(level, world, finding, seed, jobs, time_for_it)
    finding = replace(finding, diagnosis=diagnosis)
    if diagnosis and diagnosis.kind == "search":
        return finding, diagnosis.proof
    if finding.agent:
        surveyed = survey(level, world, finding.agent, seed, deadline.share(_SURVEY_SHARE))
        finding = replace(finding, survey=surveyed)
    return finding, finding.survey.par


def _judged_from(
    win: Agent, level: Level, world: World, seed: int, jobs: int | None, deadline: Deadline
) -> Finding | None:
    """The verdict that a win gives once its caveats are checked. None if time ran out before its replay."""
    seconds = max(deadline.seconds_left * _DETOUR_SHARE, _LEAST_SECONDS)
    finding = judge(level, world, win, seconds, seed, jobs, Schedule(None, now(), deadline))
    if not _is_won(level, world, finding, seed, deadline):
        return None
    # This win is new, though `judge` was given it as an earlier one.
    return replace(finding, reason=finding.reason.replace("the earlier proof still wins", "won", 1))


def examine(
    level: Level,
    *,
    earlier: Agent | None = None,
    seconds: float = DEFAULT_SECONDS,
    seed: int = 0,
    jobs: int | None = None,
    on_progress: Callable[[Progress], None] | None = None,
    on_verdict: Callable[[Finding], None] | None = None,
    stop: Event | None = None,
) -> Finding:
    """Replay an `earlier` proof or attempt, and search on from it. Levels that vary get `seed`.

    `on_verdict` gets the first search's verdict, and a second one if a later step finds the first win.
    A proof is given as it was found, before it is simplified.
    """
    schedule = Schedule(seconds, began := now(), stop)
    game = game_with_goal(level)
    world = game.build(level)
    tell = on_verdict or (lambda _: None)
    finding = judge(level, world, earlier, seconds, seed, jobs, schedule, on_progress, on_verdict)
    if finding.verdict != "beatable":
        tell(finding)
    deadline = schedule.finishing
    if not _is_won(level, world, finding, seed, deadline):
        finding, win = _look_into(level, world, finding, seed, jobs, deadline)
        if not (won := win and _judged_from(win, level, world, seed, jobs, deadline)):
            return finding
        tell(finding := replace(won, seconds=round(now() - began, 3)))
    assert finding.agent
    share = _SURVEY_SHARE_WITH_PLACES if level.required_places else _SURVEY_SHARE
    surveyed = survey(level, world, finding.agent, seed, deadline.share(share))
    winners = [finding.agent, *filter(None, [surveyed.par])]
    flags = find_flags(game, level, world, winners, seed, jobs, deadline, surveyed.way)
    surveyed = replace(surveyed, complete=surveyed.complete and not deadline.is_set())
    return replace(finding, survey=surveyed, flags=flags)
