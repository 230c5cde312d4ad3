"""A whole playtest of one level: first the verdict, then what a designer should know besides."""

from collections.abc import Callable
from dataclasses import replace
from threading import Event

from gpagents.agents import Agent
from gpagents.engine.clock import Schedule, now
from gpagents.evolution.progress import Progress
from gpagents.levels.model import Level
from gpagents.playtesting.findings import Finding
from gpagents.playtesting.survey import survey
from gpagents.playtesting.verdicts import DEFAULT_SECONDS, game_with_goal, judge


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
    world = game_with_goal(level).build(level)
    finding = judge(level, world, earlier, seconds, seed, jobs, schedule, on_progress)
    if on_verdict:
        on_verdict(finding)
    if finding.agent:
        finding = replace(finding, survey=survey(level, world, finding.agent, seed, jobs, schedule.finishing))
    return finding
