"""A route as a list of moves, and as a program again."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpagents.languages.operators import Op
from gpagents.languages.program import Program
from gpagents.languages.tokens import Relation, threshold, token

NO_ACT = token(Op.END)
"""In place of an action's token."""
Readings = NDArray[np.float64]
"""`[decision, sensor]`: what the program would read at each of its turns."""
_LEAST_STEPS = 8


class Test(NamedTuple):
    """Whether a sensor is above, or else below, a level. Without a level: whether it says yes, or else no."""

    sensor: int
    is_above: bool = True
    level: Decimal | None = None

    def holds(self, readings: Readings) -> NDArray[np.bool_]:
        level = 0.5 if self.level is None else float(self.level)
        return readings[:, self.sensor] > level if self.is_above else readings[:, self.sensor] < level

    def tokens(self) -> tuple[int, ...]:
        if self.level is None:
            return (*[token(Op.NOT)] * (not self.is_above), token(Op.SENSOR, self.sensor))
        return (threshold(self.sensor, Relation.GREATER if self.is_above else Relation.LESS, self.level),)


class Move(NamedTuple):
    """Hold these controls, do any action, and wait until all the tests hold, or else out the frames."""

    held: int
    action: int
    frames: int
    """Decisions, where the program has `decide_every`. An action takes the first."""
    until: tuple[Test, ...] = ()

    @property
    def acts(self) -> bool:
        return self.action != NO_ACT


def timed_moves(held: NDArray[np.int64], actions: NDArray[np.int64]) -> list[Move]:
    """From the controls at each decision."""
    starts = np.flatnonzero((np.diff(held, prepend=-1) != 0) | (actions != NO_ACT))
    lengths = np.diff(starts, append=len(held))
    return list(map(Move, held[starts].tolist(), actions[starts].tolist(), lengths.tolist()))


def as_played(moves: Iterable[Move], readings: Readings) -> list[Move]:
    """With the frames that each took. Those that took none go, or the next would undo their presses."""
    played: list[Move] = []
    now, end = 0, len(readings) - 1
    for move in moves:
        frames = move.frames
        if move.until:
            ahead = readings[now + move.acts : end]
            holds = np.logical_and.reduce([test.holds(ahead) for test in move.until])
            frames = move.acts + int(np.append(holds, True).argmax())
        if frames and now < end:
            last = played[-1] if played else None
            if last and last.held == move.held and not (last.until or move.until or move.acts):
                played[-1] = last._replace(frames=last.frames + frames)
            else:
                played.append(move._replace(frames=frames))
        now += frames
    return played


@lru_cache(4096)
def _statements(before: int, move: Move) -> tuple[int, ...]:
    changes = ((Op.STOP, before & ~move.held), (Op.START, move.held & ~before))
    presses = [token(op, bit) for op, bits in changes for bit in range(bits.bit_length()) if bits >> bit & 1]
    if move.until:
        joint = [token(Op.AND, value=len(move.until))] * (len(move.until) > 1)
        wait = [token(Op.WAIT_UNTIL), *joint, *chain(*(test.tokens() for test in move.until))]
    else:
        wait = [token(Op.WAIT, value=move.frames - move.acts)] * (move.frames > move.acts)
    return (*presses, *[move.action] * move.acts, *wait)


@lru_cache(4096)
def _count(before: int, move: Move) -> int:
    return (before ^ move.held).bit_count() + move.acts + bool(move.until or move.frames > move.acts)


def pieces_of(moves: Sequence[Move], language: str) -> list[tuple[int, ...]]:
    """The tokens that open the program, and then those of each move."""
    befores = [0, *(move.held for move in moves)]
    steps = sum(map(_count, befores, moves))
    opening = (token(Op.SEQUENCE, value=steps),) if language == "lisp" and steps > 1 else ()
    return [opening, *map(_statements, befores, moves)]


def program_of(moves: Sequence[Move], like: Program) -> Program:
    """It has enough steps in a frame to see a landmark and make all of a move's presses at once."""
    steps = max(_LEAST_STEPS, len(like.vocabulary.controls) + 2)
    tokens = tuple(chain.from_iterable(pieces_of(moves, like.language)))
    return Program(like.language, like.vocabulary, tokens, steps, like.decide_every, header=like.header)
