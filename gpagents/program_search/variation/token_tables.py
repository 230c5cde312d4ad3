"""The tokens that search may write for a game, in tables that compiled code draws from."""

from enum import IntEnum
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from gpagents.games.compiling import allocating, compiled
from gpagents.games.records import Record
from gpagents.games.state import DICE_STEP, scramble
from gpagents.languages.operators import Op
from gpagents.languages.tokens import (
    alike_but_for_number,
    arity_of,
    is_condition,
    is_number,
    op_of,
    subtree_end,
    with_value,
)

Code = NDArray[np.int64]
"""Tokens. Operators return new arrays, and never change the ones that they are given."""

STATEMENT, TEST = 0, 1
ROOM = 2**17
LONGEST_PHRASE = 128


class Style(IntEnum):
    FREE = 0
    RULES = 1
    """A Lisp-like row of rules such as `(if ... start_x stop_x)`, of which mostly the conditions change."""


class TokenTables(Record):
    """One record, not a tuple of arrays: passing a single pointer halves the time to compile."""

    dice: int
    """The state of the random generator."""
    style: int
    statement_families: int
    families: int
    """How many there are, with the statements' first. One family may be listed several times."""
    controls: int
    """The first so many families each start a control, and the next so many stop them."""
    wait_family: int
    """-1 in a game without waits."""
    numeric_token_count: int
    firsts: Annotated[list[int], ROOM]
    counts: Annotated[list[int], ROOM]
    """Where each family stands in `members`."""
    members: Annotated[list[int], ROOM]
    """Where each stands in `phrases`."""
    phrases: Annotated[list[int], ROOM]
    """Whole statements and conditions, end to end. Most are a single token."""
    numeric_tokens: Annotated[list[int], ROOM]
    """Every token that holds a number, with the next larger number beside it."""
    takes_argument: Annotated[list[bool], ROOM]


@compiled
def below(tables: TokenTables, bound: int) -> int:
    tables.dice += DICE_STEP
    return scramble(tables.dice) * bound >> 31


@compiled
def chance(tables: TokenTables, percent: int) -> bool:
    return below(tables, 100) < percent


@compiled
def few(tables: TokenTables) -> int:
    """1 half of the time, and ever more rarely up to 10."""
    return 100 // (10 + below(tables, 91))


@compiled
def can_ask(tables: TokenTables) -> bool:
    return tables.families > tables.statement_families


@compiled
def spot(tables: TokenTables, length: int, focus: int) -> int:
    """An index below `length`: in a long program, half of the time at or shortly before `focus`."""
    if length > 16 and chance(tables, 50):
        return min(max(focus + 2 - few(tables), 0), length - 1)
    return below(tables, length)


@compiled
def can_press(tables: TokenTables) -> bool:
    return tables.controls > 0 and tables.wait_family >= 0


@allocating
def _member(tables: TokenTables, family: int) -> Code:
    start = tables.members[tables.firsts[family] + below(tables, tables.counts[family])]
    phrase, missing = np.empty(LONGEST_PHRASE, np.int64), 1
    for at in range(LONGEST_PHRASE):
        phrase[at] = tables.phrases[start + at]
        missing += arity_of(phrase[at]) - 1
        if not missing:
            break
    return phrase[: at + 1]


@allocating
def drawn(tables: TokenTables, kind: int) -> Code:
    """Drawing a family and then a member gives each word its share, however many constants it takes."""
    first = tables.statement_families if kind == TEST else 0
    last = tables.families if kind == TEST else tables.statement_families
    return _member(tables, first + below(tables, last - first))


@allocating
def tweaked(tables: TokenTables, code: Code, at: int) -> Code:
    """With the number of the first leaf from `at` on nudged, or else another phrase in its place."""
    while arity_of(code[at]) and not is_number(code[at + 1]):
        at += 1
    old = code[at]
    if chance(tables, 70):
        for index in range(tables.numeric_token_count):
            if tables.numeric_tokens[index] == old:
                to = index + few(tables) * (2 * below(tables, 2) - 1)
                if 0 <= to < tables.numeric_token_count and alike_but_for_number(
                    tables.numeric_tokens[to], old
                ):
                    return spliced(code, at, at + 1, alone(tables.numeric_tokens[to]))
    if is_condition(old) and not can_ask(tables):
        return code
    return spliced(code, at, subtree_end(code, at), drawn(tables, int(is_condition(old))))


@allocating
def alone(code: int) -> Code:
    run = np.empty(1, np.int64)
    run[0] = code
    return run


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
def press(tables: TokenTables) -> Code:
    """A control held, or let go, for a while: three changes that are worth little one by one."""
    control, held = below(tables, tables.controls), chance(tables, 70)
    start, stop = _member(tables, control), _member(tables, tables.controls + control)
    wait = _member(tables, tables.wait_family)
    return joined(joined(start if held else stop, wait), stop if held else start)


@allocating
def negated(condition: Code) -> Code:
    return condition[1:] if op_of(condition[0]) == Op.NOT else joined(alone(Op.NOT.value), condition)


@allocating
def widened(tables: TokenTables, condition: Code) -> Code:
    """The condition in an `and` or an `or` with a new test."""
    group = with_value(Op.OR.value if below(tables, 2) else Op.AND.value, 2)
    test = drawn(tables, TEST)
    return joined(joined(alone(group), negated(test) if chance(tables, 35) else test), condition)
