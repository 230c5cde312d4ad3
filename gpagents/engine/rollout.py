"""The compiled loop that plays episodes, for every game and every kind of agent."""

from enum import IntEnum
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from gpagents.engine.brains import Brain, begin, decide, position
from gpagents.games.compiling import compiled, frame_kernel, rarely
from gpagents.games.imagining import count_frame, is_imagining
from gpagents.games.marks import set_mark, wipe_marks
from gpagents.games.numba_internals import addresses
from gpagents.games.records import Int8, Int32, Record
from gpagents.games.state import (
    DICE_STEP,
    MAX_TERMS,
    NEVER,
    NO_ACTION,
    NOT_YET,
    BaseState,
    Controls,
    Outcome,
    World,
    play_frame,
    reset,
    scramble,
    sense,
)

NO_EPISODE = -1
_FRAMES_A_START = 8
"""Each start is charged as this many frames, so that a call also pauses among episodes of no frames."""
_MOST_IMAGINED, _FRAMES_OF_GRACE = 100, 200
"""Search gives up on an episode that imagines over so many frames for each real one, as on a stuck one."""


class Start(IntEnum):
    RESET = 0
    SNAPSHOT = 1
    AS_IT_STANDS = 2


class Result(Record):
    """One episode. The first six fields say what to play, and the loop fills in the others."""

    agent: int
    seed: int
    allowance: int
    """The most frames to play now. An episode that uses them up is left `PLAYING`."""
    patience: int
    """From this frame on, an episode that is past the game's deadline ends as stuck."""
    slip: float
    """The chance, in each frame, that the held controls stay as they were."""
    world: int
    """The address of a pinned world to play on, or 0 for the one that the loop is given."""
    outcome: int
    time_limit: int
    first_frame: int
    frames: int
    """Simulated for this result, which began after `first_frame`."""
    imagined: int
    """Frames simulated besides those, to look ahead."""
    moments: int
    """The rows of the trail that the last call filled in."""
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
    move: Int8
    follower: Int8
    attempt: Int8
    """Which path an imagined frame lies on: see `choosing.Choice`."""


@compiled
def _note_place(s: BaseState, result: Result) -> None:
    result.place, result.place_progress = s.place, s.progress
    result.place_reserve, result.place_frame = s.reserve, s.frame


@compiled
def _open_result(w: World, result: Result) -> None:
    s = w.s
    _note_place(s, result)
    result.progress, result.best_place, result.best_position = s.progress, s.place, 0
    result.first_frame, result.time_limit, result.imagined, result.moments = s.frame, w.rules.time_limit, 0, 0


@compiled
def _slips(w: World, result: Result) -> bool:
    """Whether a change of the held controls fails in this frame."""
    past = w.marks.past
    if is_imagining(w):
        if past.late_changes & 1 and past.slipped < past.late_frames:
            past.slipped += 1
            return True
        past.slipped, past.late_changes = 0, past.late_changes >> 1 | (past.late_changes & 1) << 1
        return False
    # The low bits keep these dice apart from the game's own, real or imagined, whatever the seed.
    return scramble((scramble(result.seed) << 21 | 2) + w.s.frame * DICE_STEP) < result.slip * 2**31


@compiled
def _note_moment(w: World, moment: Moment, at: int, controls: Controls) -> None:
    past = w.marks.past
    moment.x, moment.y, moment.z, moment.position = w.s.x, w.s.y, w.s.z, at
    moment.held, moment.action, moment.argument = controls
    moment.move, moment.follower, moment.attempt = past.move, past.follower, past.attempt


@compiled
def _end_imagined_frame(w: World) -> None:
    s, past = w.s, w.marks.past
    count_frame(w)
    if s.outcome == Outcome.PLAYING:
        if rarely(s.frame >= w.rules.time_limit):
            s.outcome = Outcome.TIMEOUT
        elif rarely(s.frame > past.last_frame) or rarely(past.frames >= past.most_frames):
            s.outcome = Outcome.STUCK


@compiled
def _play(w: World, brain: Brain, result: Result, trail: list[Moment], cursor: Cursor) -> None:
    """Real frames and imagined ones take the same way through here. It never pauses in imagined ones."""
    s, past, first, at = w.s, w.marks.past, result.first_frame, 0
    last, resumed = min(w.rules.time_limit, first + result.allowance), s.frame + past.frames
    pause, imagined_before, noted = resumed + cursor.frames_left, past.frames - result.imagined, 0
    # These are worked out again only after imagining, so that an ordinary frame has little to test.
    stop, until_decision = min(last, pause - past.frames), -s.frame % brain.decide_every
    always_special = (len(trail) > 0) | (result.slip > 0)
    is_special = always_special | is_imagining(w)
    while True:
        if rarely(s.outcome != Outcome.PLAYING) or rarely(s.frame >= stop):
            if not is_imagining(w):
                break
            if s.outcome != Outcome.PLAYING:
                until_decision = 0
        if rarely(is_special) and len(trail):
            at = position(brain, result.agent)
        if until_decision:
            held, action, argument = s.held_meant, NO_ACTION, 0
            until_decision -= 1
        else:
            held, action, argument = decide(brain, w)
            if rarely(action == NOT_YET):
                stop, until_decision = min(last, pause - past.frames), -s.frame % brain.decide_every
                is_special = always_special | is_imagining(w)
                continue
            s.held_meant, until_decision = held, brain.decide_every - 1
        if rarely(is_special) and held != s.held and _slips(w, result):
            held = s.held
        controls = Controls(held, action, argument)
        play_frame(w, controls)
        if rarely(is_special):
            # A trail holds the real frames, or the imagined ones if no real one is asked for.
            row = noted if is_imagining(w) else s.frame - first - 1
            if rarely(row < len(trail)) and is_imagining(w) == (result.allowance == 0):
                _note_moment(w, trail[row], at, controls)
                noted += 1
                result.moments = noted
            if is_imagining(w):
                _end_imagined_frame(w)
                continue
        if rarely(s.place != result.place) and s.outcome == Outcome.PLAYING:
            _note_place(s, result)
        if rarely(s.progress > result.progress):
            result.progress, result.best_place = s.progress, s.place
            result.best_position = position(brain, result.agent)
        if rarely(s.frame > s.deadline) or rarely(past.frames != imagined_before):
            stop = min(last, pause - past.frames)
            is_wasteful = past.frames - imagined_before > _MOST_IMAGINED * (s.frame + _FRAMES_OF_GRACE)
            gives_up = (s.frame > s.deadline) | is_wasteful
            if gives_up & (s.frame >= result.patience) & (s.outcome == Outcome.PLAYING):
                s.outcome = Outcome.STUCK
    if s.outcome == Outcome.PLAYING and s.frame >= w.rules.time_limit:
        s.outcome = Outcome.TIMEOUT
    if s.outcome == Outcome.WON:
        result.progress = 1.0
    result.outcome, result.frames, result.score = s.outcome, s.frame - first, s.score
    result.x, result.y, result.z, result.reserve = s.x, s.y, s.z, s.reserve
    for term in range(MAX_TERMS):
        result.tally[term] = s.tally[term]
    result.imagined = past.frames - imagined_before
    cursor.frames_left -= s.frame + past.frames - resumed + _FRAMES_A_START
    if s.outcome != Outcome.PLAYING or s.frame >= last:
        cursor.episode = NO_EPISODE


@frame_kernel
def rollout(
    given: World,
    brain: Brain,
    start: int,
    saved_state: NDArray[np.int64],
    saved_marks: NDArray[np.int32],
    results: list[Result],
    trail: list[Moment],
    counter: NDArray[np.int64],
    cursor: Cursor,
) -> bool:
    """Play episodes of `results` until the cursor's frames are used up, or none is left, which returns True.

    `counter` holds the index of the next episode that no thread has taken. `given` and `brain` are left as
    they stand, so that the next call can go on with the same episode.
    """
    state = given.marks.state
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
                for word in range(len(state)):
                    state[word] = 0
                w.s.random = scramble(result.seed) << 20 if w.rules.varies else 0
                w.s.deadline = NEVER
                reset(w)
            else:
                for word in range(len(state)):
                    state[word] = saved_state[word]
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
    notes = w.s.sensor_notes
    for sensor in range(len(readings)):
        readings[sensor] = sense(w, sensor)
    w.s.sensor_notes = notes
