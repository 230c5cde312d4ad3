"""Takes the needless presses out of a timed route, and leaves room between a press and its undoing."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from gpagents.simplifier.landmarks.moves import NO_ACT, Move, timed_moves
from gpagents.simplifier.landmarks.trials import Replay, RouteTrials

Controls = NDArray[np.int64]
"""Two rows: the held controls and the action at each decision."""

_TIDY_FRAMES = 5_000_000
_PASSES = 3
_BRIEF = 4
"""A press or a release that lasts fewer frames than this can be lost to slips."""
_SHORTER = (30, 60, 120)
"""The frames to which a long wait is tried cut."""
_SOONER = (12, 6, 3)
"""The frames by which a brief release is tried earlier."""


def _starts(controls: Controls) -> list[int]:
    held, actions = controls
    return list(np.flatnonzero((np.diff(held, prepend=0) != 0) | (actions != NO_ACT)).tolist())


def _edited(controls: Controls, row: int, start: int, end: int, values: int | NDArray[np.int64]) -> Controls:
    edited = controls.copy()
    edited[row, start:end] = values
    return edited


def _flipped(controls: Controls, bit: int, start: int, end: int) -> Controls:
    return _edited(controls, 0, start, end, controls[0, start:end] ^ bit)


def _length(flags: NDArray[np.int64]) -> int:
    """Of the run of equal values with which these begin."""
    return int(np.append(flags != flags[:1], True).argmax())


def _bits(held: int) -> list[int]:
    return [1 << control for control in range(held.bit_length()) if held >> control & 1]


def _changes(controls: Controls, at: int) -> Iterator[tuple[int, int]]:
    """The bit of each control that changes at this decision, and when it changes back."""
    held = controls[0]
    for bit in _bits(int(held[at] ^ (held[at - 1] if at else 0))):
        yield bit, at + _length(held[at:] & bit)


def _plainer(controls: Controls, at: int) -> Iterator[Controls]:
    """Without a press and its undoing or an action or two, with two moves as one, or with less idling."""
    held, actions = controls
    for bit, end in _changes(controls, at):
        yield _flipped(controls, bit, at, end)
        # Two controls may cancel each other, as left and right do.
        for other in _bits(int(held[at]) & ~bit) if held[at] & bit else ():
            both = bit | other
            yield _flipped(controls, both, at, at + _length(held[at:] & both))
    if actions[at] != NO_ACT:
        for last in np.flatnonzero(actions[at : at + _BRIEF] != NO_ACT)[1::-1]:
            yield _edited(controls, 1, at, at + last + 1, NO_ACT)
    if (end := at + _length(held[at:])) < len(held) and any(_changes(controls, at)):
        yield _edited(controls, 0, at, end, held[end])
        if at:
            yield _edited(controls, 0, at, end, held[at - 1])
        for frames in (frames for frames in _SHORTER if 2 * frames < end - at):
            yield np.delete(controls, slice(at + frames, end), axis=1)


def _roomier(controls: Controls, at: int) -> Iterator[Controls]:
    """With a brief press held for longer, or a brief release begun earlier."""
    held = controls[0]
    for bit, end in _changes(controls, at):
        if end - at >= _BRIEF or end == len(held):
            continue
        if held[at] & bit:
            if (more := min(2 * _BRIEF - (end - at), _length(held[end:] & bit) // 2)) > 0:
                yield _flipped(controls, bit, end, end + more)
        else:
            most = _length(held[:at][::-1] & bit) // 2
            for sooner in dict.fromkeys(min(frames, most) for frames in _SOONER if most):
                yield _flipped(controls, bit, at - sooner, at)


def _moves(controls: Controls, trials: RouteTrials) -> list[Move]:
    """The last one lasts, so that a version that wins later doesn't start again."""
    *moves, last = timed_moves(*controls)
    return [*moves, last._replace(frames=last.frames + trials.frames)]


def tidied(replay: Replay, trials: RouteTrials) -> list[Move]:
    """A timed route that still wins. Edits go from the end, where they can't upset what comes before."""
    controls, last = np.stack([replay.held, replay.actions]), trials.work + _TIDY_FRAMES
    for edits, passes in ((_plainer, _PASSES), (_roomier, 1)):
        for _ in range(passes):
            before = controls
            for at in reversed(_starts(controls)):
                versions = list(edits(controls, at)) if trials.work < last else []
                for winner in trials.winners([_moves(one, trials) for one in versions])[:1]:
                    controls = versions[winner]
            if controls is before:
                break
    return _moves(controls, trials)
