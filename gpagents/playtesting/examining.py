"""A whole playtest of one level: first the verdict, then what a designer should know besides."""

from collections.abc import Callable
from dataclasses import replace
from threading import Event

from gpagents.agents import Agent
from gpagents.engine.clock import Schedule, Stop, now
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


def _is_won(level: Level, world: World, finding: Finding, seed: int, stop: Stop) -> bool:
    """A win that depends on caveats is unproven, but has no cause to look for."""
    if finding.agent and finding.caveats and finding.progress >= 1:
        return Footprint(level, world, finding.agent, seed, stop).won or stop.is_set()
    return finding.verdict == "beatable"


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
    """Replay an `earlier` proof or attempt, and search on from it. Levels that vary get `seed`."""
    schedule = Schedule(seconds, now(), stop)
    game = game_with_goal(level)
    world = game.build(level)
    finding = judge(level, world, earlier, seconds, seed, jobs, schedule, on_progress)
    if on_verdict:
        on_verdict(finding)
    deadline = schedule.finishing
    is_won = _is_won(level, world, finding, seed, deadline)
    if not is_won:
        time_for_it = deadline.share(_DIAGNOSIS_SHARE if finding.agent else 1)
        finding = replace(finding, diagnosis=diagnose(level, world, finding, seed, jobs, time_for_it))
    if not finding.agent:
        return finding
    share = 1 if not is_won else _SURVEY_SHARE_WITH_PLACES if level.required_places else _SURVEY_SHARE
    surveyed = survey(level, world, finding.agent, seed, jobs, deadline.share(share))
    if is_won:
        winners = [finding.agent, *filter(None, [surveyed.par])]
        finding = replace(finding, flags=find_flags(game, level, world, winners, seed, jobs, deadline))
        surveyed = replace(surveyed, complete=surveyed.complete and not deadline.is_set())
    return replace(finding, survey=surveyed)
