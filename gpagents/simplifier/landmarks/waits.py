"""What each move of a route could wait for, and how well that reads."""

import math
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpagents.games.contract import Game
from gpagents.simplifier.landmarks.moves import NO_ACT, Move, Readings, Test

# How badly each kind of wait reads.
_LANDMARK, _PLACE, _SHORT_WAIT, _SIGN, _MEASURE, _LONG_WAIT = 0, 1, 0.9, 3, 3.5, 5
_SECOND_PART, _A_FRAME_OFF = 1.5, 0.05
_SPACINGS = {Decimal(1): 0, Decimal("0.5"): 0.3, Decimal("0.1"): 0.9, Decimal("0.01"): 2.5}
"""A threshold is a multiple of one of these. The finer ones read worse."""
_CREEPING = 0.02
"""In cells a frame. At such a speed a place is a poor landmark, since the player may stop short of it."""
_FEW_FRAMES, _LONGEST_JUMP = 3, 40
_SPARE_FRAMES = 60


class Wording(NamedTuple):
    """One way to write a move."""

    cost: float
    moves: tuple[Move, ...]


def _crossing(sensor: int, before: NDArray[np.float64], now: float) -> Iterator[tuple[float, Test]]:
    """The roundest threshold that a sensor passes only now, if there is one."""
    for way in (1, -1):
        furthest = float((way * before).max())
        for spacing, cost in _SPACINGS.items() if furthest < way * now < 1e6 and furthest > -1e6 else ():
            level = math.ceil(way * now / float(spacing) - 1) * spacing
            if furthest <= float(level) < way * now:
                yield cost, Test(sensor, way > 0, way * level + 0)
                break


class Waits:
    """For a route of timed moves, given what the sensors read along it."""

    def __init__(self, moves: Sequence[Move], readings: Readings, game: Game, sensors: Sequence[int]) -> None:
        self._moves, self._readings, self._words = moves, readings, game.vocabulary.sensors
        self.starts = [0, *accumulate(move.frames for move in moves)]
        usable = [one for one in sensors if not (self._words[one].assist or self._words[one].expensive)]
        numbers = [one for one in usable if self._words[one].numeric]
        self._places = [one for one in numbers if self._words[one].name in ("x", "y", "z")]
        self._measures = [one for one in numbers if one not in self._places]
        self._signs = [one for one in usable if not self._words[one].numeric]
        self._landmarks = [one for one in self._signs if self._words[one].name in game.hints.landmarks]

    def of(self, index: int, shift: int = 0) -> list[Wording]:
        """The wordings that end a move `shift` frames later than it did, best first."""
        move, start = self._moves[index], self.starts[index]
        if index == len(self._moves) - 1:
            return [] if shift else [Wording(0, (self._last(),))]
        frames = move.frames + shift
        if frames < 1 or start + frames >= len(self._readings):
            return [Wording(0, ())] * (frames == 0 and not move.acts)
        move = move._replace(frames=frames)
        found = [Wording(self._timed_cost(index, frames), (move,))]
        if frames > move.acts:
            seen = self._readings[start + move.acts : start + frames + 1]
            found += [Wording(cost, (move._replace(until=until),)) for cost, until in self._tests(seen)]
            found += self._after_landmarks(move, seen)
        off = _A_FRAME_OFF * abs(shift) * (1 + (shift > 0))
        return sorted((Wording(cost + off, moves) for cost, moves in found), key=lambda one: one.cost)

    def _timed_cost(self, index: int, frames: int) -> float:
        """A count of frames is right for a moment, and for how long a jump is held."""
        moves, start = self._moves, self.starts[index]
        pressed = moves[index].held & ~(moves[index - 1].held if index else 0)
        on_landmark = np.asarray(self._readings[start : start + frames + 1, self._landmarks].any(axis=1))
        takes_off = on_landmark[:2].any() and not on_landmark[2:].any()
        is_jump = takes_off and pressed & ~moves[index + 1].held and frames <= _LONGEST_JUMP
        return _SHORT_WAIT if is_jump or frames <= _FEW_FRAMES else _LONG_WAIT

    def _tests(self, seen: Readings) -> Iterator[tuple[float, tuple[Test, ...]]]:
        """Those that hold in the last of these rows, and in no other."""
        before, now = seen[:-1], seen[-1]
        is_new = ((before > 0) != (now > 0)).all(axis=0)
        for sensor in (one for one in self._signs if is_new[one]):
            is_landmark = sensor in self._landmarks and now[sensor] > 0
            cost = _LANDMARK if is_landmark else _SIGN + (now[sensor] <= 0)
            yield cost, (Test(sensor, bool(now[sensor] > 0)),)
        is_beyond = (now > before.max(axis=0)) | (now < before.min(axis=0))
        for sensor in (one for one in self._measures if is_beyond[one]):
            for cost, test in _crossing(sensor, before[:, sensor], now[sensor]):
                yield _MEASURE + cost, (test,)
        for sensor in self._places:
            column, speed = before[:, sensor], abs(now[sensor] - before[-1, sensor])
            base = _PLACE + _CREEPING / max(speed, _CREEPING / _LONG_WAIT) + 0.5 * self._places.index(sensor)
            for cost, test in _crossing(sensor, column, now[sensor]):
                yield base + cost, (test,)
            for landmark in self._landmarks:
                if now[landmark] > 0 and (held := before[:, landmark] > 0).any() and not held.all():
                    for cost, test in _crossing(sensor, column[held], now[sensor]):
                        yield base + cost + _SECOND_PART, (Test(landmark), test)

    def _after_landmarks(self, move: Move, seen: Readings) -> Iterator[Wording]:
        """Waiting for a landmark on the way, and counting frames from there."""
        for landmark in self._landmarks:
            if 0 < (reached := int((seen[:, landmark] > 0).argmax())) < len(seen) - 1:
                rest = len(seen) - 1 - reached
                first = move._replace(frames=move.frames - rest, until=(Test(landmark),))
                cost = _SECOND_PART + _SHORT_WAIT if rest <= _FEW_FRAMES else _LONG_WAIT - _A_FRAME_OFF
                yield Wording(cost, (first, Move(move.held, NO_ACT, rest)))

    def _last(self) -> Move:
        """It waits for a place just past the win, since a program that ends would start again."""
        move, seen = self._moves[-1], self._readings[self.starts[-2] :]
        ways = {sensor: seen[-1, sensor] - seen[0, sensor] for sensor in self._places}
        sensor = max(ways, key=lambda one: abs(ways[one]), default=None)
        if sensor is None or abs(ways[sensor]) < 1:
            is_done = move.acts and len(seen) <= 2
            return move._replace(frames=1 if is_done else (len(seen) // _SPARE_FRAMES + 2) * _SPARE_FRAMES)
        way = 1 if ways[sensor] > 0 else -1
        beyond = way * (math.floor((way * seen[:, sensor]).max()) + 1)
        return move._replace(until=(Test(sensor, way > 0, Decimal(beyond)),))
