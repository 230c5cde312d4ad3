"""Checks of what routes, playtests and look-ahead need of a user's game with a grid and a goal.

A built-in game has tests of its own for these, which know its rules.
"""

import logging
from collections.abc import Iterator, Sequence
from random import Random

import numpy as np
from numpy.typing import NDArray

from gpagents.agents import brain_of
from gpagents.engine.arena import Case
from gpagents.engine.episode import Episode
from gpagents.evolution.settings import SearchSettings
from gpagents.games.contract import Game
from gpagents.games.custom.game import CustomGame
from gpagents.games.custom.tracking import is_tracked
from gpagents.games.state import Outcome
from gpagents.languages.program import Program
from gpagents.levels.model import Level
from gpagents.methods import open_search
from gpagents.playtesting.examining import examine
from gpagents.playtesting.report import report_page
from gpagents.playtesting.results import Playtested
from gpagents.simplifier.landmarks.rewriting import landmark_route
from gpagents.testing.failure import require, showing
from gpagents.testing.play import fidgeting

_LEVELS, _SECONDS = 3, 1
_FRAMES_TO_WIN, _LONGEST_ROUTE = 8_000_000, 20_000
_WALKS, _WALK_FRAMES = 6, 200
_WIDEST_PLACE = 3
"""In cells along an axis."""


def _samples(game: Game, levels: Sequence[Level]) -> Sequence[Level]:
    return levels[:_LEVELS] if isinstance(game, CustomGame) and game.has_goal and game.legend else ()


def _cell(episode: Episode) -> NDArray[np.int64]:
    s = episode.world.s
    return episode.game.cells_at(np.array([s.x, s.y, s.z]))[:2]


def _check_places(episode: Episode, frames: Iterator[None], arrivals: dict[int, NDArray[np.int64]]) -> None:
    """A place may rightly stay the same through a whole jump, so only the arrivals at one are compared."""
    s, label = episode.world.s, episode.level.label
    place, remedy = int(s.place), "Leave it unset, and the kit keeps it"
    for _ in frames:
        if s.place != place and not episode.over:
            place, here = int(s.place), _cell(episode)
            there = arrivals.setdefault(place, here)
            both = " and ".join("{},{}".format(*cell) for cell in (there, here))
            promise = f"`place` tells cells apart, but is {place} at both {both}. {remedy}"
            require(abs(here - there).max() <= _WIDEST_PLACE, label, promise)


def check_places(game: Game, levels: Sequence[Level], random: Random) -> None:
    for level in _samples(game, levels):
        promise = (
            "`reset` puts `w.s.x` and `w.s.y` at the level's start, in cells or in `scale` units to a cell. "
            "A game that keeps its position elsewhere can say has_goal=False"
        )
        require(is_tracked(game) or "start" not in game.marks, game.name, promise)
        with showing(level):
            episode, arrivals = Episode(level), dict[int, NDArray[np.int64]]()
            for _ in range(_WALKS):
                episode.restart()
                _check_places(episode, fidgeting(episode, random, _WALK_FRAMES), arrivals)


def _route(level: Level) -> Program | None:
    """One that wins, in its landmark form if it has one."""
    settings = SearchSettings(
        agent="basic", frames=_FRAMES_TO_WIN, look_ahead=False, tuning={"auto": {"reflexes": "no"}}
    )
    with open_search([level], settings, 1, only_seed=0) as search:
        champion = search.run()
        assert isinstance(champion.agent, Program)
        return landmark_route(champion.agent, search.arena, Case(0, 0)) if champion.wins_all_levels else None


def _check_way(level: Level, route: Program) -> None:
    episode = Episode(level, brain_of([route]))
    s, progress, places, cells = episode.world.s, list[float](), set[int](), list[NDArray[np.int64]]()

    def frames() -> Iterator[None]:
        while not episode.over and episode.frame < _LONGEST_ROUTE:
            progress.append(float(s.progress))
            places.add(int(s.place))
            cells.append(_cell(episode))
            episode.advance()
            yield

    _check_places(episode, frames(), {})
    require(episode.outcome in (Outcome.WON, Outcome.PLAYING), level.label, "a route that won wins again")
    if cells and np.ptp(cells, axis=0).max() > _WIDEST_PLACE:
        promise = (
            f"`progress` rises on the way to the goal, but went from {progress[0]:g} to {progress[-1]:g}. "
            "Leave it unset, and the kit measures it along the path"
        )
        require(progress[-1] > progress[0], level.label, promise)
        promise = "`place` tells cells apart, but never changed. Leave it unset, and the kit keeps it"
        require(len(places) > 1, level.label, promise)


def check_playtest(game: Game, levels: Sequence[Level], random: Random) -> None:
    """A route that wins is a proof, progress rises along it, and the report can be drawn."""
    for level in _samples(game, levels):
        with showing(level):
            if route := _route(level):
                _check_way(level, route)
            else:
                message = "%s: a short search found no win, so `progress` wasn't followed to the goal"
                logging.getLogger("gpagents").warning(message, level.label)
            finding = examine(level, earlier=route, seconds=_SECONDS, jobs=1)
            promise = f"a level that was won isn't impossible because {finding.reason}"
            require(not (route and finding.verdict == "impossible"), level.label, promise)
            report_page([Playtested(level, finding)])
