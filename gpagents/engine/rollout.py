"""The compiled loop that plays episodes, for every game and every kind of agent."""

from enum import IntEnum
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from gpagents.engine.brains import Brain, begin, decide, position
from gpagents.games.compiling import compiled, frame_kernel
from gpagents.games.marks import set_mark, wipe_marks
from gpagents.games.numba_internals import addresses
from gpagents.games.records import Int32, Record
from gpagents.games.state import (
    MAX_TERMS,
    NEVER,
    NO_ACTION,
    BaseState,
    Controls,
    Outcome,
    World,
    reset,
    scramble,
    sense,
    step,
)

NO_EPISODE = -1
_FRAMES_A_START = 8
"""Each start is charged as this many frames, so that a call also pauses among episodes of no frames."""


class Start(IntEnum):
    RESET = 0
    SNAPSHOT = 1
    AS_IT_STANDS = 2


class Result(Record):
    """One episode. The first five fields say what to play, and the loop fills in the others."""

    agent: int
    seed: int
    allowance: int
    """The most frames to play now. An episode that uses them up is left `PLAYING`."""
    patience: int
    """From this frame on, an episode that is past the game's deadline ends as stuck."""
    world: int
    """The address of a pinned world to play on, or 0 for the one that the loop is given."""
    outcome: int
    time_limit: int
    first_frame: int
    frames: int
    """Simulated for this result, which began after `first_frame`."""
    score: float
    x: float
    y: float
    z: float
    progress: float
    """The most that was reached at a safe place, and 1 for a win."""
    best_place: int
    best_position: int
    """The agent's position when progress last rose."""
    place: int
    """The last safe place, then the progress, reserve and frame at which it was reached."""
    place_progress: float
    place_reserve: float
    place_frame: int
    reserve: float
    tally: Annotated[list[float], MAX_TERMS]


class Cursor(Record):
    """A thread's position in a batch. The loop pauses after `frames_left`, so that Python can see Ctrl-C."""

    episode: int
    """The one that is under way, or NO_EPISODE."""
    frames_left: int


class Moment(Record):
    """A frame of a trail: the agent's position before it, its controls, and where that left the player."""

    x: float
    y: float
    z: float
    position: Int32
    held: Int32
    action: Int32
    argument: Int32


@compiled
def _note_place(s: BaseState, result: Result) -> None:
    result.place, result.place_progress = s.place, s.progress
    result.place_reserve, result.place_frame = s.reserve, s.frame


@compiled
def _open_result(w: World, result: Result) -> None:
    s = w.s
    _note_place(s, result)
    result.progress, result.best_place, result.best_position = s.progress, s.place, 0
    result.first_frame, result.time_limit = s.frame, w.rules.time_limit


@compiled
def _play(w: World, brain: Brain, result: Result, trail: list[Moment], cursor: Cursor) -> None:
    s, first, patience, at = w.s, result.first_frame, result.patience, 0
    last, resumed = min(w.rules.time_limit, first + result.allowance), s.frame
    pause = min(last, resumed + cursor.frames_left)
    while s.outcome == Outcome.PLAYING and s.frame < pause:
        if len(trail):
            at = position(brain, result.agent)
        if brain.decide_every == 1 or s.frame % brain.decide_every == 0:
            controls = decide(brain, w)
        else:
            controls = Controls(s.held, NO_ACTION, 0)
        s.frame, s.sensor_notes = s.frame + 1, 0
        step(w, controls)
        s.held = controls.held
        if s.place != result.place and s.outcome == Outcome.PLAYING:
            _note_place(s, result)
        if s.progress > result.progress:
            result.progress, result.best_place = s.progress, s.place
            result.best_position = position(brain, result.agent)
        if s.frame - first <= len(trail):
            moment = trail[s.frame - first - 1]
            moment.x, moment.y, moment.z, moment.position = s.x, s.y, s.z, at
            moment.held, moment.action, moment.argument = controls
        if s.frame > s.deadline and s.frame >= patience and s.outcome == Outcome.PLAYING:
            s.outcome = Outcome.STUCK
    if s.outcome == Outcome.PLAYING and s.frame >= w.rules.time_limit:
        s.outcome = Outcome.TIMEOUT
    if s.outcome == Outcome.WON:
        result.progress = 1.0
    result.outcome, result.frames, result.score = s.outcome, s.frame - first, s.score
    result.x, result.y, result.z, result.reserve = s.x, s.y, s.z, s.reserve
    for term in range(MAX_TERMS):
        result.tally[term] = s.tally[term]
    cursor.frames_left -= s.frame - resumed + _FRAMES_A_START
    if s.outcome != Outcome.PLAYING or s.frame >= last:
        cursor.episode = NO_EPISODE


@frame_kernel
def rollout(
    given: World,
    brain: Brain,
    state: NDArray[np.uint8],
    start: int,
    saved_state: NDArray[np.uint8],
    saved_marks: NDArray[np.int32],
    results: list[Result],
    trail: list[Moment],
    counter: NDArray[np.int64],
    cursor: Cursor,
) -> bool:
    """Play episodes of `results` until the cursor's frames are used up, or none is left, which returns True.

    `state` is the memory of `given.s`, and `counter` holds the index of the next episode that no thread has
    taken. `given` and `brain` are left as they stand, so that the next call can go on with the same episode.
    """
    while cursor.frames_left > 0:
        is_new = cursor.episode == NO_EPISODE
        episode = addresses.claim(counter) if is_new else cursor.episode
        if episode >= len(results):
            return True
        result, cursor.episode = results[episode], episode
        w = addresses.world_at(result.world, given) if result.world else given
        if is_new and start != Start.AS_IT_STANDS:
            wipe_marks(w.marks)
            if start == Start.RESET:
                for byte in range(len(state)):
                    state[byte] = 0
                w.s.random = scramble(result.seed) << 20 if w.rules.varies else 0
                w.s.deadline = NEVER
                reset(w)
            else:
                for byte in range(len(state)):
                    state[byte] = saved_state[byte]
                for mark in range(len(saved_marks)):
                    set_mark(w.marks, saved_marks[mark, 0], saved_marks[mark, 1])
            begin(brain, result.agent, w.s.held)
        if is_new:
            _open_result(w, result)
        _play(w, brain, result, trail, cursor)
    return False


rollout.cache_key = addresses.addresses_work


@frame_kernel
def read_sensors(w: World, readings: Any) -> None:
    for sensor in range(len(readings)):
        readings[sensor] = sense(w, sensor)
    w.s.sensor_notes = 0
