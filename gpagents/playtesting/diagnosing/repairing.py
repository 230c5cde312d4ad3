"""Repairs a level one obstacle at a time, until search wins it."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gpagents.agents import Agent
from gpagents.engine.clock import Stop
from gpagents.engine.runner import Stopped
from gpagents.errors import InputError
from gpagents.games import get_game
from gpagents.games.settings import TIME_LIMIT
from gpagents.games.state import World
from gpagents.levels.model import Level
from gpagents.playtesting.diagnosing.attempts import BRIEF, THOROUGH, Attempt, Searcher
from gpagents.playtesting.diagnosing.edits import repaired, with_time_limit
from gpagents.playtesting.diagnosing.frontier import Frontier, FrontierFinder, goals_left
from gpagents.playtesting.diagnosing.measuring import Clearance
from gpagents.playtesting.diagnosing.obstacles import Obstacle, Repair, named
from gpagents.playtesting.diagnosing.terrain import Terrain
from gpagents.playtesting.diagnosing.ways import Ways
from gpagents.playtesting.findings import Diagnosis, Finding
from gpagents.training.provenance import with_header

MAX_CELLS, MAX_OBSTACLES = 2_000_000, 20
"""In one level."""
_GENERATIONS, _GENERATIONS_A_CELL = 1500, 3
"""The budget, which grows with the level's longest side."""
_MOST_FRONTIERS, _MOST_REPAIRS = 3, 5
"""Frontiers tried in vain for one obstacle, and repairs tried at one frontier."""
_SPARE_FRAMES = 50_000
"""Obstacles are looked for with this much more time, so that the clock isn't taken for one."""
_QUICKER_WINS = 4


class _Break(NamedTuple):
    obstacle: Obstacle
    repair: Repair


class _Repairer:
    def __init__(self, level: Level, world: World, seed: int, jobs: int | None, stop: Stop) -> None:
        self._game, self._level, self._world = get_game(level.game, level.label), level, world
        self._limit = int(world.rules.time_limit)
        is_fitted = not self._game.settings_of(level).get(TIME_LIMIT.name)
        self._unhurried = level if is_fitted else with_time_limit(level, self._limit + _SPARE_FRAMES)
        budget = _GENERATIONS + _GENERATIONS_A_CELL * max(level.grids[0].shape)
        self._searcher = Searcher(seed, jobs, stop, budget)
        self._clearance = Clearance(self._game, level, jobs, stop)
        self._terrain = Terrain(self._game, level, world)
        self._breaks: list[_Break] = []
        self.diagnosis: Diagnosis | None = None
        """The best so far, which stands if the work is stopped."""

    def _edited(self, breaks: list[_Break], level: Level | None = None) -> tuple[Level, World]:
        level = repaired(level or self._unhurried, [edit for each in breaks for edit in each.repair])
        return level, self._game.build(level)

    def _report(self, breaks: list[_Break], proof: Agent | None = None) -> None:
        # Hunger is one cause, however many meals it takes.
        firsts = {each.kind if each.kind == "stamina" else each.cause: each for each, _ in breaks[::-1]}
        causes = [each for each, _ in breaks if any(each is first for first in firsts.values())]
        self.diagnosis = Diagnosis(
            causes[0].kind,
            "; further on, ".join(each.cause for each in causes),
            [self._terrain.point(cell) for cell in dict.fromkeys(c for each in causes for c in each.cells)],
            [edit for each in breaks for edit in each.repair] if proof else [],
            proof and with_header(proof, f"Wins 1 of 1 level: {self._level.name}, once it is repaired"),
        )

    def run(self, finding: Finding) -> None:
        level, world = self._edited([])
        build = self._clearance.build()
        terrain = self._terrain = Terrain(self._game, level, world, build)
        attempt = Attempt(finding.agent, np.zeros(len(terrain.tiles), np.bool_))
        if not len(terrain.goals):
            return
        # Without gravity, a seal shows in the tiles alone.
        if finding.agent or terrain.up:
            attempt = self._searcher.attempt(level, world, Ways(terrain, terrain.goals), BRIEF, attempt)
        avoided: list[int] = []
        failures = 0
        while not attempt.won:
            reason = self._game.why_impossible and self._game.why_impossible(level, world)
            frontier = FrontierFinder(terrain, attempt, self._clearance, reason or None, avoided).find()
            if not frontier or failures == _MOST_FRONTIERS or len(self._breaks) == MAX_OBSTACLES:
                return
            if not failures:
                first = frontier.obstacle
            elif first.is_plain and not frontier.obstacle.is_plain:
                # It is only another way round the first obstacle.
                frontier = frontier._replace(obstacle=first._replace(repairs=frontier.obstacle.repairs))
            # Beyond a repair, a wall may only look too high because nobody has tried the spring before it.
            is_doubtful = not frontier.obstacle.is_plain or bool(self._breaks and terrain.up)
            needs_longer = is_doubtful and attempt.patience < THOROUGH
            if not failures and (not needs_longer if self._breaks else first.kind != "unknown"):
                self._report([*self._breaks, _Break(first, [])])
            if needs_longer:
                attempt = self._searcher.attempt(level, world, frontier.ways, THOROUGH, attempt)
            elif passed := self._pass(frontier, attempt):
                attempt, avoided, failures = passed, [], 0
                level, world = self._edited(self._breaks)
                terrain = Terrain(self._game, level, world, build)
            else:
                avoided, failures = avoided + frontier.crossing[1:], failures + 1
        self._prove(attempt, Ways(terrain, goals_left(terrain, attempt.reached)))

    def _pass(self, frontier: Frontier, earlier: Attempt) -> Attempt | None:
        """Keep the smallest repair with which search gets past the obstacle."""
        obstacle = frontier.obstacle
        repairs = sorted(dict.fromkeys(tuple(repair) for repair in obstacle.repairs if repair), key=len)
        trials = [(repair, BRIEF) for repair in repairs[:_MOST_REPAIRS]]
        # The smallest repair gets a second, longer try before any larger one gets its first.
        trials += [(repair, THOROUGH) for repair in repairs[:1]]
        for repair, patience in sorted(trials, key=lambda trial: len(trial[0])):
            # A game may refuse an edit, such as one that leaves the start no room.
            with suppress(InputError):
                edited = self._edited([*self._breaks, _Break(obstacle, list(repair))])
                attempt = self._searcher.attempt(*edited, frontier.ways, patience, earlier)
                if frontier.is_passed(attempt):
                    if obstacle.kind == "unknown":
                        # The repair has shown which of the suspects it was.
                        cells = [self._terrain.cell(edit.at) for edit in repair]
                        cause = f"no way was found past {named(self._terrain, cells[0])}"
                        obstacle = obstacle._replace(cause=cause, cells=cells)
                    self._breaks.append(_Break(obstacle, list(repair)))
                    return attempt
        return None

    def _prove(self, win: Attempt, ways: Ways) -> None:
        """From a win with time to spare to one under the level's own limit, without needless repairs."""
        breaks = self._breaks
        if win.frames > int(self._edited(breaks, self._level)[1].rules.time_limit):
            win = self._hurry(win, ways)
            if win.frames > self._limit:
                return
        self._report_win(breaks, win)
        for spare in breaks[::-1] if len(breaks) > 1 else []:
            others = [each for each in breaks if each is not spare]
            shorter = self._searcher.attempt(*self._edited(others, self._level), ways, BRIEF, win)
            if shorter.won:
                breaks, win = others, shorter
                self._report_win(breaks, win)

    def _report_win(self, breaks: list[_Break], win: Attempt) -> None:
        if breaks:
            self._report(breaks, win.agent)
        else:
            self.diagnosis = Diagnosis(
                "search", "the search was too short: a longer one wins", proof=win.agent
            )

    def _hurry(self, win: Attempt, ways: Ways) -> Attempt:
        """The quickest win that some searches under shorter limits find."""
        level, too_few = self._edited(self._breaks)[0], self._limit - 1
        is_certain = self._game.why_impossible and self._game.why_impossible(self._level, self._world)
        for tries in range(_QUICKER_WINS + 1):
            verb = "is" if is_certain and not self._breaks else "seems"
            cause = f"the time limit of {self._limit:,} frames {verb} too short: a win takes {win.frames:,}"
            self._report([*self._breaks, _Break(Obstacle("time", cause, [], []), [])])
            if win.frames <= self._limit or tries == _QUICKER_WINS:
                break
            frames = (too_few + win.frames) // 2 if tries else self._limit
            hurried = with_time_limit(level, frames)
            attempt = self._searcher.attempt(
                hurried, self._game.build(hurried), ways, BRIEF, replace(win, agent=None)
            )
            win, too_few = (attempt, too_few) if attempt.won else (win, frames)
        return win


def diagnose(
    level: Level, world: World, finding: Finding, seed: int, jobs: int | None, deadline: Stop
) -> Diagnosis | None:
    """For a finding without a win. None for a level without a grid and a start, or of over `MAX_CELLS`.

    Unless `deadline` cuts the work short, one finding always gets the same answer.
    """
    if not (level.start and 0 < sum(grid.size for grid in level.grids) <= MAX_CELLS):
        return None
    repairer = _Repairer(level, world, seed, jobs, deadline)
    with suppress(Stopped):
        repairer.run(finding)
    if repairer.diagnosis:
        return repairer.diagnosis
    if not finding.furthest:
        return Diagnosis("unknown", finding.reason)
    cause = f"no way was found on from {level.spelt(finding.furthest)}, and the tiles there don't say why"
    return Diagnosis("unknown", cause, [finding.furthest])
