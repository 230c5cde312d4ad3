"""Programs as flat runs of tokens in prefix order, each packed in one integer.

A Lisp-like program is one tree. A BASIC-like program is a row of trees, one for each line, where only
`check` has children. Parsers, search, the simplifier and the linker all work on this one form.
"""

from array import array
from collections.abc import Sequence
from decimal import Decimal
from enum import IntEnum
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpagents.games.compiling import compiled


class Op(IntEnum):
    START = 0  # word: a control
    STOP = 1
    LIGHT_ON = 2  # word: a light
    LIGHT_OFF = 3
    ACT = 4  # word: an action; value: its argument
    WAIT = 5  # value: frames
    GOTO = 6  # value: the index of a line
    END = 7
    SENSOR = 8  # word: a yes/no sensor
    LIGHT = 9
    THRESHOLD = 10  # word: a number sensor, in `relation` to the constant value / 10**places
    COMPARE = 11  # word: a number sensor, in `relation` to the sensor in value
    NOT = 12
    AND = 13  # value: the number of children
    OR = 14
    CHECK = 15
    IF = 16
    SEQUENCE = 17  # value: the number of children


class Relation(IntEnum):
    LESS = 0
    AT_MOST = 1
    GREATER = 2
    AT_LEAST = 3
    EQUAL = 4
    UNEQUAL = 5


Tokens = Sequence[int] | NDArray[np.int64]


class Bundle(NamedTuple):
    """Many programs in one array: program i is `tokens[starts[i] : starts[i + 1]]`."""

    tokens: NDArray[np.int64]
    starts: NDArray[np.int64]

    def program(self, index: int) -> list[int]:
        return list(self.tokens[self.starts[index] : self.starts[index + 1]].tolist())


def bundle(programs: Sequence[Sequence[int]]) -> Bundle:
    tokens = np.frombuffer(array("q", list(chain.from_iterable(programs))), np.int64)
    return Bundle(tokens, np.cumsum([0, *map(len, programs)], dtype=np.int64))


MAX_DIGITS = 9
"""Of a constant, both in all and after the point."""


def token(op: int, word: int = 0, value: int = 0, relation: int = 0, places: int = 0) -> int:
    return int(op | relation << 5 | places << 8 | word << 12 | value << 32)


def threshold(sensor: int, relation: int, constant: Decimal) -> int:
    """A sensor against a constant of at most MAX_DIGITS digits. Equal constants give equal tokens."""
    places = max(0, -int(constant.normalize().as_tuple().exponent))
    return token(Op.THRESHOLD, sensor, int(constant.scaleb(places)), relation, places)


@compiled
def op_of(code: int) -> int:
    return code & 31


@compiled
def relation_of(code: int) -> int:
    return code >> 5 & 7


@compiled
def places_of(code: int) -> int:
    return code >> 8 & 15


@compiled
def word_of(code: int) -> int:
    return code >> 12 & 0xFFFFF


@compiled
def value_of(code: int) -> int:
    return code >> 32


def constant_of(code: int) -> Decimal:
    return Decimal(value_of(code)).scaleb(-places_of(code))


@compiled
def arity_of(code: int) -> int:
    op = op_of(code)
    if op < Op.NOT:
        return 0
    if op == Op.NOT or op == Op.CHECK:
        return 1
    return 3 if op == Op.IF else value_of(code)


@compiled
def nodes_of(code: int, takes_argument: Any) -> int:
    """Every word and number in Lisp-like source is a node, so `(> stamina 20)` is three."""
    op = op_of(code)
    if op == Op.THRESHOLD or op == Op.COMPARE:
        return 3
    if op == Op.ACT:
        return 2 if takes_argument[word_of(code)] else 1
    return 2 if op == Op.WAIT or op == Op.LIGHT_ON or op == Op.LIGHT_OFF else 1


@compiled
def is_condition(code: int) -> bool:
    return op_of(code) >= Op.SENSOR and op_of(code) <= Op.OR


@compiled
def parent_of(tokens: Tokens, child: int) -> int:
    """-1 for a root."""
    waiting = 0
    for at in range(child - 1, -1, -1):
        waiting += arity_of(tokens[at]) - 1
        if waiting >= 0:
            return at
    return -1


@compiled
def subtree_end(tokens: Tokens, start: int) -> int:
    """The index after the last token of the tree that begins at `start`."""
    missing = 1
    while missing:
        missing += arity_of(tokens[start]) - 1
        start += 1
    return start


def split_trees(tokens: Sequence[int]) -> list[tuple[int, ...]]:
    """A row of trees taken apart: the lines of a BASIC-like program, or the children of a node."""
    trees, start = [], 0
    while start < len(tokens):
        end = subtree_end(tokens, start)
        trees.append(tuple(tokens[start:end]))
        start = end
    return trees
