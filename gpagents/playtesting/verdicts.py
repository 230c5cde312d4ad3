"""The verdict on one level."""

from collections.abc import Callable
from dataclasses import dataclass
from threading import Event
from typing import Literal

import numpy as np

from gpagents.agents import Agent, brain_of
from gpagents.engine.clock import Schedule, Stop, now
from gpagents.engine.episode import Episode
from gpagents.errors import InputError
from gpagents.evolution.progress import Progress
from gpagents.evolution.provenance import claim, with_header
from gpagents.evolution.search import Generation, Search
from gpagents.evolution.settings import search_settings
from gpagents.evolution.standing import finished
from gpagents.games import get_game
from gpagents.games.contract import Game
from gpagents.levels.guesses import qualified
from gpagents.levels.model import Level, Point
from gpagents.playtesting.survey import Survey, cells_of, survey
from gpagents.simplifier.shrinking import shrink
from gpagents.wording import percent

DEFAULT_SECONDS = 20.0
Verdict = Literal["beatable", "impossible", "unproven"]

_ROUTE_POINTS = 4000


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    reason: str
    agent: Agent | None
    """The proof, or for an unproven level the best attempt."""
    progress: float
    furthest: Point | None
    """The last safe cell of that agent's furthest reach."""
    route: list[tuple[float, float, float]]
    """Its way there, in cells."""
    survey: Survey
    seconds: float
    """Spent on the search for a proof."""


def game_with_goal(level: Level) -> Game:
    game = get_game(level.game, level.label)
    if not game.has_goal:
        remedy = "Playtest levels of a game with a goal, or use `gpagents evolve`."
        raise InputError(level.label, f"{game.name} has no goal to reach", remedy)
    return game


def _way_of(
    episode: Episode, progress: float, frames: int, stop: Stop
) -> tuple[Point, list[tuple[float, float, float]]]:
    """Where an agent gets to `progress`, or else ends, and the positions on its way there."""
    stride, s, scale = max(1, frames // _ROUTE_POINTS), episode.world.s, episode.game.scale
    positions = [(s.x, s.y, s.z)]
    while not episode.over and episode.frame < frames and s.progress < progress and not stop.is_set():
        episode.advance(stride)
        positions.append((s.x, s.y, s.z))
    last = np.array(positions[-1], [(axis, float) for axis in "xyz"])
    route = [(x / scale, y / scale, z / scale) for x, y, z in np.array(positions, float).tolist()]
    return Point(*cells_of(episode.level, scale, last).tolist()), route


def examine(
    level: Level,
    *,
    earlier: Agent | None = None,
    seconds: float = DEFAULT_SECONDS,
    seed: int = 0,
    jobs: int | None = None,
    on_progress: Callable[[Progress], None] | None = None,
    stop: Event | None = None,
) -> Finding:
    """Replay an `earlier` proof or attempt, and search on from it. Levels that vary get `seed`."""
    game, schedule = game_with_goal(level), Schedule(seconds, now(), stop)
    world = game.build(level)
    if game.why_impossible and (reason := game.why_impossible(level, world)):
        return Finding("impossible", qualified(reason, level), None, 0, None, [], Survey({}, 0, [], 1), 0)

    def observe(generation: Generation) -> None:
        if on_progress and generation.search.tally.generation % 16 == 1:
            on_progress(generation.search.progress(generation))

    settings = search_settings({"agent": "basic", "seconds": seconds, "seed": seed})
    with Search(
        [level], settings, jobs, earlier, only_seed=seed, stop=schedule.searching, prepared={0: world}
    ) as search:
        best = search.run(observe, schedule.searching)
        if best.agent is not earlier:
            tidying = schedule.finishing.share(0.3)
            search.arena.should_stop = tidying.is_set
            best = shrink(best, search.judge, search.problem.sensors, tidying.share(0.8), thorough=False)
            best = finished(best, search.judge.fitness)
    result = search.judge.worst_result(best)
    episode = Episode(level, brain_of([best.agent]), seed, world)
    furthest, route = _way_of(
        episode, np.inf if result.won else result.progress, result.frames, schedule.finishing.share(0.3)
    )
    on_seed = f" on seed {seed}" if world.rules.varies else ""
    if result.won:
        how = "the earlier proof still wins" if best.agent is earlier else "won"
        reason = f"{how}{on_seed} in {result.frames:,} frames"
    else:
        cell, share = ",".join(map(str, level.coordinates(furthest))), max(result.progress, 0)
        reason = (
            f"no win{on_seed} in {seconds:g} s; the furthest point was {cell}, {percent(share)} of the way"
        )
    return Finding(
        "beatable" if result.won else "unproven",
        reason,
        with_header(best.agent, claim(best, [level], f"seed {seed}" if on_seed else "")),
        result.progress,
        furthest,
        route,
        survey(level, seed, jobs, stop, schedule.finishing.seconds_left, best, world),
        round(search.tally.seconds, 3),
    )
