"""Playing a Gymnasium environment: scouts run ahead of the episodes and grow the tree that those will walk.

A row of scouts moves in lockstep over a vector of environments. One compiled call lets them all decide, and
takes each as far as the tree is known; then every step that is missing is asked of an environment, once.
"""

from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from gpagents.engine.brains import Brain, begin, decide
from gpagents.engine.rollout import Result, Start
from gpagents.engine.runner import NO_TRAIL, EpisodeRunner, Results, Snapshot, Stopped, Trail, bytes_of
from gpagents.games.compiling import compiled, frame_kernel
from gpagents.games.gym.fleet import fleet_of
from gpagents.games.gym.world import BUCKETS, UNSEEN, State, World, action_for, child_of
from gpagents.games.records import Record, dtype_of, record
from gpagents.games.state import Outcome, scramble
from gpagents.languages.counting import Counted, uncounted

_SCOUTS = 8


class Scout(Record):
    busy: bool
    """If so, it waits for the child that `wanted` leads to from `node`."""
    node: int
    wanted: int
    seed: int
    action: int
    frame: int
    last_frame: int


class Survey(Record):
    """The state of one scouting of some episodes, which all start alike."""

    start: int
    node: int
    action: int
    frame: int
    """These three as at the start, unless that is a reset."""
    episodes_begun: int
    linked: int
    grown: int
    """The nodes from `linked` up to `grown` are new."""


@compiled
def _copy(source: NDArray[np.uint8], target: NDArray[np.uint8]) -> None:
    for byte in range(len(source)):
        target[byte] = source[byte]


@compiled
def _set_out(w: World, survey: Survey, scout: Scout, episode: Result) -> None:
    scout.busy, scout.node, scout.wanted = True, survey.node, -1
    scout.action, scout.frame = survey.action, survey.frame
    if survey.start == Start.RESET:
        scout.seed, scout.wanted = episode.seed, scramble(episode.seed)
        scout.node, scout.action, scout.frame = scout.wanted % BUCKETS, w.rules.resting_action, 0
    scout.last_frame = min(w.rules.time_limit, scout.frame + episode.allowance)


@compiled
def _walk(w: World, brain: Brain, scout: Scout) -> None:
    """Go on until the episode ends or the tree does."""
    while True:
        if scout.wanted >= 0:
            child = child_of(w, scout.node, scout.wanted)
            if child == UNSEEN:
                return
            scout.node = child
        if w.nodes[scout.node].ending != Outcome.PLAYING or scout.frame >= scout.last_frame:
            scout.busy = False
            return
        if scout.frame % brain.decide_every == 0:
            w.s.node = scout.node
            scout.action = action_for(decide(brain, w), scout.action)
        scout.wanted = scout.action
        scout.frame += 1


@frame_kernel
def scout_ahead(
    w: World,
    brain: Brain,
    memory: NDArray[np.uint8],
    survey: Survey,
    episodes: list[Result],
    scouts: list[Scout],
    memories: NDArray[np.uint8],
) -> None:
    """`memory` is the bytes of the brain's own, which each scout's row of `memories` takes in turn."""
    for new in range(survey.linked, survey.grown):
        parent = w.nodes[w.nodes[new].parent]
        w.nodes[new].next_sibling, parent.first_child = parent.first_child, new
    survey.linked = survey.grown
    for index in range(len(scouts)):
        scout = scouts[index]
        _copy(memories[index], memory)
        while scout.busy or survey.episodes_begun < len(episodes):
            if not scout.busy:
                episode = episodes[survey.episodes_begun]
                survey.episodes_begun += 1
                _set_out(w, survey, scout, episode)
                if survey.start != Start.AS_IT_STANDS:
                    begin(brain, episode.agent, 0)
            _walk(w, brain, scout)
            if scout.busy:
                break
        _copy(memory, memories[index])


class GymRunner(EpisodeRunner):
    def play(
        self,
        results: Results,
        start: Start | Snapshot = Start.RESET,
        trail: Trail = NO_TRAIL,
        counter: NDArray[np.int64] | None = None,
    ) -> None:
        """Environments are played by one thread, which therefore takes every episode."""
        w = cast(World, self.world)
        fleet = fleet_of(w)
        # A lot fills at most a quarter of the tree's room, and starts with at least half of it free.
        lot = max(1, (len(w.nodes) - BUCKETS) // (4 * (w.rules.time_limit + 1)))
        for first in range(0, len(results), lot):
            if start is Start.RESET and 2 * fleet.size > len(w.nodes) + BUCKETS:
                fleet.forget(w)
            self._scout(results[first : first + lot], start)
            super().play(results[first : first + lot], start, trail)
        if counter is not None:
            counter[0] = len(results)

    def _scout(self, results: Results, start: Start | Snapshot) -> None:
        # What the scouts run must stay out of a debugger's counts.
        twin = EpisodeRunner(
            self.world, uncounted(self.brain) if isinstance(self.brain, Counted) else self.brain
        )
        w, memory = cast(World, twin.world), bytes_of(twin.brain.memory)
        fleet = fleet_of(w)
        mode, state = (Start.SNAPSHOT, start.state) if isinstance(start, Snapshot) else (start, self.state)
        s = cast(State, state.view(dtype_of(State))[0])
        survey = record(Survey, start=mode, node=s.node, action=s.action, frame=s.frame)
        scouts: Any = np.zeros(min(_SCOUTS, len(results)), dtype_of(Scout))
        memories = np.tile(bytes_of(self.brain.memory), (len(scouts), 1))
        needs = scouts[["busy", "node", "wanted", "seed"]]
        while True:
            scout_ahead(w, twin.brain, memory, survey, cast(list[Result], results), scouts, memories)
            wanted = {(node, action): seed for busy, node, action, seed in needs.tolist() if busy}
            if not wanted:
                return
            if self.should_stop():
                raise Stopped
            survey.linked = fleet.size
            fleet.grow(w, wanted)
            survey.grown = fleet.size
