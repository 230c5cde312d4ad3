"""The compiled form of a game's alphabet, and the drawing of random tokens from it."""

from enum import IntEnum
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from gpagents.games.compiling import allocating, compiled
from gpagents.games.records import Record
from gpagents.games.state import DICE_STEP, scramble
from gpagents.languages.tokens import Op, is_condition

Code = NDArray[np.int64]
"""Tokens. Operators return new arrays, and never change the ones that they are given."""

STATEMENT, TEST, NONE = 0, 1, -1
_NUMBER_BITS = -1 << 32 | 15 << 8
"""The bits of a token that hold its number."""


ROOM = 2**17


class Style(IntEnum):
    FREE = 0
    CLASSIC = 1
    """One-point crossover and 2% point mutation."""
    RULES = 2
    """A Lisp-like row of rules such as `(if ... start_x stop_x)`, of which mostly the conditions change."""


class Letters(Record):
    """One record, not a tuple of arrays: passing a single pointer halves the time to compile."""

    dice: int
    style: int
    statement_families: int
    families: int
    """How many there are, with the statements' first. One family may be listed several times."""
    controls: int
    """The first so many families each start a control, and the next so many stop them."""
    wait_family: int
    """-1 in a game without waits."""
    rungs: int
    firsts: Annotated[list[int], ROOM]
    counts: Annotated[list[int], ROOM]
    """Where each family stands in `members`."""
    members: Annotated[list[int], ROOM]
    ladder: Annotated[list[int], ROOM]
    """Every token that holds a number, with the next larger number beside it."""
    takes_argument: Annotated[list[bool], ROOM]


@compiled
def below(letters: Letters, bound: int) -> int:
    letters.dice += DICE_STEP
    return scramble(letters.dice) * bound >> 31


@compiled
def chance(letters: Letters, percent: int) -> bool:
    return below(letters, 100) < percent


@compiled
def few(letters: Letters) -> int:
    """1 half of the time, and ever more rarely up to 10."""
    return 100 // (10 + below(letters, 91))


@compiled
def with_value(op: int, value: int) -> int:
    return op | value << 32


@compiled
def can_ask(letters: Letters) -> bool:
    return letters.families > letters.statement_families


@compiled
def spot(letters: Letters, length: int, focus: int) -> int:
    """An index below `length`: in a long program, half of the time at or shortly before `focus`."""
    if length > 16 and chance(letters, 50):
        return min(max(focus + 2 - few(letters), 0), length - 1)
    return below(letters, length)


@compiled
def can_press(letters: Letters) -> bool:
    return letters.controls > 0 and letters.wait_family >= 0


@compiled
def _member(letters: Letters, family: int) -> int:
    return letters.members[letters.firsts[family] + below(letters, letters.counts[family])]


@allocating
def leaf(letters: Letters, kind: int) -> int:
    """Drawing a family and then a member gives each word its share, however many constants it takes."""
    first = letters.statement_families if kind == TEST else 0
    last = letters.families if kind == TEST else letters.statement_families
    return _member(letters, first + below(letters, last - first))


@allocating
def tweaked(letters: Letters, code: int) -> int:
    """A leaf with its number nudged, or else another leaf of the same type."""
    if chance(letters, 70):
        for at in range(letters.rungs):
            if letters.ladder[at] == code:
                to = at + few(letters) * (2 * below(letters, 2) - 1)
                if 0 <= to < letters.rungs and (letters.ladder[to] ^ code) & ~_NUMBER_BITS == 0:
                    return letters.ladder[to]
    return leaf(letters, int(is_condition(code))) if can_ask(letters) or not is_condition(code) else code


@allocating
def run_of(first: int, second: int, third: int) -> Code:
    """One to three tokens, leaving out a NONE at the end."""
    run = np.empty(3, np.int64)
    run[0], run[1], run[2] = first, second, third
    return run[: 1 + (second != NONE) + (third != NONE)]


@allocating
def alone(code: int) -> Code:
    return run_of(code, NONE, NONE)


@allocating
def spliced(code: Code, at: int, end: int, piece: Code) -> Code:
    result = np.empty(len(code) - (end - at) + len(piece), np.int64)
    for index in range(at):
        result[index] = code[index]
    for index in range(len(piece)):
        result[at + index] = piece[index]
    for index in range(end, len(code)):
        result[index - end + at + len(piece)] = code[index]
    return result


@allocating
def joined(first: Code, second: Code) -> Code:
    return spliced(first, len(first), len(first), second)


@allocating
def press(letters: Letters) -> Code:
    """A control held, or let go, for a while: three changes that are worth little one by one."""
    control, held = below(letters, letters.controls), chance(letters, 70)
    start, stop = _member(letters, control), _member(letters, letters.controls + control)
    wait = _member(letters, letters.wait_family)
    return run_of(start if held else stop, wait, stop if held else start)


@allocating
def widened(letters: Letters, condition: Code) -> Code:
    """The condition in an `and` or an `or` with a new test."""
    group = with_value(Op.AND.value + below(letters, 2), 2)
    test = leaf(letters, TEST)
    negated = chance(letters, 35)
    head = run_of(group, Op.NOT.value if negated else test, test if negated else NONE)
    return joined(head, condition)
