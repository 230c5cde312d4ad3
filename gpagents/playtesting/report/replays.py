"""Replays on a level's map: the player in every frame, and what moves or vanishes near it."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import pygame

from gpagents.agents import Agent, brain_of
from gpagents.engine.episode import Episode
from gpagents.engine.runner import Trail
from gpagents.games.drawing.moving_things import moving_things_of
from gpagents.games.state import Outcome, World
from gpagents.levels.caveats import cells_where
from gpagents.levels.model import EMPTY, Level, Mask, Point
from gpagents.pages.timeline import deltas, present_moment, timeline
from gpagents.playtesting.advice import Advice
from gpagents.playtesting.diagnosing.edits import repaired
from gpagents.playtesting.findings import Finding, Way
from gpagents.playtesting.report.pictures import Pictures

UNITS = 32
"""Of the page's positions, in a cell."""
_MOST_FRAMES, _MOST_MOMENTS = 1_000_000, 30_000
_LOOKS_A_SECOND, _MOST_LOOKS = 8, 2000
"""A look notes what moves or has vanished. That is slow, so the page fills in the frames between."""
_REACH = 36
"""In cells from the player."""
MAX_TRAPS = 10
_SECONDS_BEFORE_A_TRAP, _SECONDS_AFTER_A_WAY = 6, 2
_BODY_WITHOUT_A_BOX = (-0.35, -0.35, 0.35, 0.35)


class _Subject(NamedTuple):
    name: str
    agent: Agent
    way: Way
    """If the program doesn't win, the replay ends soon after this does."""
    lead_in: float = math.inf
    """The most seconds to show before that."""


def _subjects(finding: Finding, advice: Sequence[Advice]) -> Iterator[tuple[str, _Subject]]:
    if finding.agent:
        name = "The proof" if finding.verdict == "beatable" else "The best attempt"
        yield "proof", _Subject(name, finding.agent, finding.route)
    if finding.survey.par:
        yield "par", _Subject("The par run", finding.survey.par, [])
    traps = 0
    for item in advice:
        name = item.file.replace("-", " ")
        if item.agent and item.kind == "trap" and (traps := traps + 1) <= MAX_TRAPS:
            yield item.file, _Subject(f"Into {name}", item.agent, item.way, _SECONDS_BEFORE_A_TRAP)
        elif item.agent and item.kind == "repair":
            yield item.file, _Subject("A win after the repair", item.agent, [])
        elif item.agent and item.kind in ("leaves_map", "skips_required"):
            yield item.file, _Subject(f"The route of {name}", item.agent, [])


class Replays:
    """Those of one level, which share its images."""

    def __init__(self, level: Level, pictures: Pictures, seed: int) -> None:
        self._level, self._game, self._view, self._seed = level, pictures.game, pictures.view, seed
        self._moving = moving_things_of(self._game)
        self._world: World | None = None
        self._homes = [
            Point(x, y, z)
            for z, grid in enumerate(level.grids)
            for x, y, _ in cells_where(np.isin(grid, list(self._moving.tiles))).tolist()
        ]
        self.vanishing: set[Point] = set()
        """The cells whose tile is away at some time in some replay."""
        self.looks: dict[str | pygame.Surface, int] = {}
        """The number of each image that a replay uses."""

    def of(self, finding: Finding, advice: Sequence[Advice]) -> dict[str, dict[str, Any]]:
        replays = {}
        for key, subject in _subjects(finding, advice) if self._level.grids else ():
            edits = finding.diagnosis.repair if key == "repair" and finding.diagnosis else []
            level = repaired(self._level, edits) if edits else self._level
            episode = Episode(level, brain_of([subject.agent]), self._seed, None if edits else self._world)
            self._world = self._world if edits else episode.world
            replays[key] = self._replay(episode, subject, [at for at, _ in edits])
        return replays

    def _replay(self, episode: Episode, subject: _Subject, edited: list[Point]) -> dict[str, Any]:
        game = self._game
        trail = np.concatenate([present_moment(episode), episode.record(_MOST_FRAMES)])
        end = episode.frame if episode.outcome == Outcome.WON else self._end_of(trail, subject.way)
        first = int(max(0, end - subject.lead_in * game.frame_rate))
        last = min(len(trail) - 1, end + _SECONDS_AFTER_A_WAY * game.frame_rate)
        episode.restart()
        surroundings = self._surroundings(episode, first, last, edited)
        frames = _spaced(first, last, 1, _MOST_MOMENTS)
        moments, middle = trail[frames], game.to_middle
        places = {
            axis: deltas((moments[axis] / game.scale + middle[n]) * UNITS) for n, axis in enumerate("xyz")
        }
        return {
            "name": subject.name,
            "units": UNITS,
            "body": self._body(episode.world),
            **timeline(episode, frames, moments),
            **places,
            **surroundings,
        }

    def _end_of(self, trail: Trail, way: Way) -> int:
        """The frame in which a way ends, or else the last in which the player moves."""
        positions = np.stack([trail[axis] for axis in "xyz"], 1) / self._game.scale
        there = np.flatnonzero((abs(positions - (way[-1] if way else np.nan)) < 1e-3).all(1))
        # A way has at most one position for each frame, so earlier visits to its end aren't its end.
        if len(there := there[there >= len(way) - 1]):
            return int(there[0])
        return int(np.flatnonzero((positions != positions[-1]).any(1)).max(initial=0))

    def _body(self, w: World) -> Sequence[float]:
        """Its left, top, right and bottom, in cells from its middle."""
        game = self._game
        if not game.body:
            return _BODY_WITHOUT_A_BOX
        return [
            round(corner[n] / game.scale - game.to_middle[n], 2) for corner in game.body(w) for n in (0, 1)
        ]

    def _surroundings(self, episode: Episode, first: int, last: int, edited: list[Point]) -> dict[str, Any]:
        """Plays the episode to the frame `last`."""
        stride = max(1, self._game.frame_rate // _LOOKS_A_SECOND)
        frames, w = _spaced(first, last, stride, _MOST_LOOKS), episode.world
        away = [np.zeros(grid.shape, bool) for grid in self._level.grids]
        near = self._moving.watch(w, _REACH)
        always = {*self._homes, *edited}
        changes, things = [(0, *cell, 1) for cell in sorted(always)], []
        for frame in frames:
            episode.advance(frame - episode.frame)
            changes += [
                (frame, *cell, is_away) for cell, is_away in self._changes(w, away) if cell not in always
            ]
            things.append(
                [
                    [number, self.looks.setdefault(look, len(self.looks)), *(round(n * UNITS) for n in box)]
                    for number, look, *box in near()
                ]
            )
        self.vanishing.update(Point(x, y, z) for _, x, y, z, _ in changes)
        return {"changes": changes, "looks": deltas(frames), "things": things if any(things) else []}

    def _changes(self, w: World, away: list[Mask]) -> Iterator[tuple[Point, int]]:
        """The cells near the player whose tile has gone (1) or come back (0). It updates `away`."""
        x, y = (max(0, int(at / self._game.scale) - _REACH) for at in (w.s.x, w.s.y))
        z = int(w.s.z) if self._game.grids_are == "maps" else 0
        part = slice(y, y + 2 * _REACH), slice(x, x + 2 * _REACH)
        now = (self._view.tiles(w, z, *part) == EMPTY) & (self._level.grids[z][part] != EMPTY)
        if (changed := now != away[z][part]).any():
            away[z][part] = now
            for down, across in np.argwhere(changed).tolist():
                yield Point(x + across, y + down, z), int(now[down, across])


def _spaced(first: int, last: int, least_stride: int, most: int) -> list[int]:
    """Evenly spaced frames, with both ends."""
    return [*range(first, last, max(least_stride, math.ceil((last - first) / most))), last]
