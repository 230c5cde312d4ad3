"""Plays versions of one route, and counts the work."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpagents.agents import brain_of
from gpagents.engine.arena import Arena, Case
from gpagents.engine.episode import Episode
from gpagents.engine.runner import Results, Stopped, frames_spent
from gpagents.games.state import NEVER, NO_ACTION, Outcome
from gpagents.languages.operators import Op
from gpagents.languages.program import Program
from gpagents.languages.tokens import token
from gpagents.simplifier.landmarks.moves import NO_ACT, Move, Readings, program_of

_LONGEST = 36_000
"""A route of more frames than this counts as not winning, and so is left as it is."""
_FRAMES_A_MOVE = 30
"""What writing and linking a move costs, in frames."""
_SLOWER, _SPARE_FRAMES = 1.25, 120
"""A version may take so much longer than the route did."""


class Replay(NamedTuple):
    """One episode, by decision. The positions have one more row, for the end."""

    held: NDArray[np.int64]
    actions: NDArray[np.int64]
    positions: NDArray[np.float64]
    """In cells."""


class RouteTrials:
    def __init__(self, route: Program, arena: Arena, case: Case) -> None:
        self.route, self.arena, self.case = route, arena, case
        self.work = 0
        """In frames, so that it is the same on every machine."""
        brain = brain_of([route])
        # Ending stuck episodes early is far quicker, but only fair if the route never looks stuck.
        hurried, result = (arena.play(brain, 1, [case], one, allowance=_LONGEST)[0, 0] for one in (0, NEVER))
        self._patience = NEVER if hurried["outcome"] == Outcome.STUCK.value else 0
        self.is_won, self.frames = bool(result["outcome"] == Outcome.WON.value), int(result["frames"])

    @staticmethod
    def _allowance(frames: int) -> int:
        return int(_SLOWER * frames) + _SPARE_FRAMES

    def play(self, versions: Sequence[Sequence[Move]], cases: Sequence[Case], frames: int = 0) -> Results:
        """`results[case, version]`, for as long as a slow version may take over so many of the frames."""
        brain = brain_of([program_of(moves, self.route) for moves in versions])
        allowance = self._allowance(frames or self.frames)
        results = self.arena.play(brain, len(versions), cases, self._patience, allowance=allowance)
        self.work += int(frames_spent(results).sum()) * self.arena.game.frame_cost
        self.work += _FRAMES_A_MOVE * sum(map(len, versions))
        return results

    def winners(self, versions: Sequence[Sequence[Move]]) -> list[int]:
        if not versions:
            return []
        return list(np.flatnonzero(self.play(versions, [self.case])[0]["outcome"] == Outcome.WON.value))

    def _episode(self, program: Program) -> Episode:
        level, seed, _ = self.case
        return Episode(self.arena.levels[level], brain_of([program]), seed, self.arena.world(level))

    def replay(self, program: Program) -> Replay:
        episode, pace = self._episode(program), program.decide_every
        start = [episode.world.s.x, episode.world.s.y, episode.world.s.z]
        trail = episode.record(self._allowance(self.frames))
        path = np.vstack([start, np.column_stack([trail[axis] for axis in "xyz"])]) / episode.game.scale
        turns = trail[::pace]
        actions = [
            NO_ACT if action == NO_ACTION else token(Op.ACT, action, argument)
            for action, argument in zip(turns["action"].tolist(), turns["argument"].tolist(), strict=True)
        ]
        positions = np.vstack([path[:-1:pace], path[-1]])
        return Replay(turns["held"].astype(np.int64), np.array(actions, np.int64), positions)

    def readings(self, program: Program) -> Readings:
        episode = self._episode(program)
        rows = [episode.sensors()]
        while not episode.over and episode.frame < self._allowance(self.frames):
            if self.arena.should_stop():
                raise Stopped
            episode.advance(program.decide_every)
            rows.append(episode.sensors())
        return np.array(rows)
