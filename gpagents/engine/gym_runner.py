"""Playing a Gymnasium environment, whose steps are cached in a tree that the rollout loop then follows.

First, several episodes (the scouts) are played side by side to fill in the tree. One compiled call takes each
scout as far as the tree is known. Then an environment computes each missing step, once, and so on.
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
    """A busy scout is waiting for the child of `node` that the action `wanted` leads to."""
    node: int
    wanted: int
    seed: int
    action: int
    frame: int
    last_frame: int


class Scouting(Record):
    """What the scouts share: the start of their episodes, and how far the work has got."""

    start: int
    node: int
    action: int
    frame: int
    """The node, action and frame to start from, unless the start is a reset."""
    episodes_begun: int
    linked: int
    grown: int
    """The nodes from `linked` up to `grown` are new."""


@compiled
def _copy(source: NDArray[np.uint8], target: NDArray[np.uint8]) -> None:
    for byte in range(len(source)):
        target[byte] = source[byte]


@compiled
def _begin_episode(w: World, scouting: Scouting, scout: Scout, episode: Result) -> None:
    scout.busy, scout.node, scout.wanted = True, scouting.node, -1
    scout.action, scout.frame = scouting.action, scouting.frame
    if scouting.start == Start.RESET:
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
    scouting: Scouting,
    episodes: list[Result],
    scouts: list[Scout],
    memories: NDArray[np.uint8],
) -> None:
    """`memory` views the brain's memory. Each scout's row of `memories` is swapped into it in turn."""
    for new in range(scouting.linked, scouting.grown):
        parent = w.nodes[w.nodes[new].parent]
        w.nodes[new].next_sibling, parent.first_child = parent.first_child, new
    scouting.linked = scouting.grown
    for index in range(len(scouts)):
        scout = scouts[index]
        _copy(memories[index], memory)
        while scout.busy or scouting.episodes_begun < len(episodes):
            if not scout.busy:
                episode = episodes[scouting.episodes_begun]
                scouting.episodes_begun += 1
                _begin_episode(w, scouting, scout, episode)
                if scouting.start != Start.AS_IT_STANDS:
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
        # A chunk fills at most a quarter of the tree's room, and starts with at least half of it free.
        chunk = max(1, (len(w.nodes) - BUCKETS) // (4 * (w.rules.time_limit + 1)))
        for first in range(0, len(results), chunk):
            if start is Start.RESET and 2 * fleet.size > len(w.nodes) + BUCKETS:
                fleet.forget(w)
            self._scout(results[first : first + chunk], start)
            super().play(results[first : first + chunk], start, trail)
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
        scouting = record(Scouting, start=mode, node=s.node, action=s.action, frame=s.frame)
        scouts: Any = np.zeros(min(_SCOUTS, len(results)), dtype_of(Scout))
        memories = np.tile(bytes_of(self.brain.memory), (len(scouts), 1))
        needs = scouts[["busy", "node", "wanted", "seed"]]
        while True:
            scout_ahead(w, twin.brain, memory, scouting, cast(list[Result], results), scouts, memories)
            wanted = {(node, action): seed for busy, node, action, seed in needs.tolist() if busy}
            if not wanted:
                return
            if self.should_stop():
                raise Stopped
            scouting.linked = fleet.size
            fleet.grow(w, wanted)
            scouting.grown = fleet.size
