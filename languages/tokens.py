"""Programs as flat runs of tokens in prefix order, each packed in one integer.

A Lisp-like program is one tree, beside a tree for each routine. A BASIC-like program is a row of trees, one
for each line. Parsers, search, the simplifier and the linker all work on this one form.
Only this module knows which bits hold a token's operator, word and value.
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
from gpagents.languages.operators import CHOICES, OPERATORS, Field, Op, Type, mask_of


class Relation(IntEnum):
    LESS = 0
    AT_MOST = 1
    GREATER = 2
    AT_LEAST = 3
    EQUAL = 4
    UNEQUAL = 5


def mirrored(relation: int) -> int:
    """The relation that holds when the sides are swapped."""
    order = (Relation.LESS, Relation.AT_MOST, Relation.AT_LEAST, Relation.GREATER)
    return dict(zip(order, order[::-1], strict=True)).get(Relation(relation), relation)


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


_CONDITIONS = mask_of(lambda operator: operator.type == Type.CONDITION)
_PLAIN = mask_of(lambda operator: operator.is_plain)
_SENSING = mask_of(lambda operator: operator.word == Field.SENSOR)
_COUNTED = mask_of(lambda operator: operator.value == Field.COUNT)
_ONE_OPERAND = mask_of(lambda operator: len(operator.operands) & 1)
_TWO_OPERANDS = mask_of(lambda operator: len(operator.operands) & 2)
_TWO_WORDS = mask_of(lambda operator: len(operator.spelling.split()) >= 2)
_THREE_WORDS = mask_of(lambda operator: len(operator.spelling.split()) >= 3)
_STATEMENTS = mask_of(lambda operator: operator.type == Type.STATEMENT)
_NUMBERS = mask_of(lambda operator: operator.type == Type.NUMBER)
_OP_BITS, _NUMBER_BITS = 1 << 31 | 31, -1 << 32 | 15 << 8
"""From the lowest bit: operator (5), relation (3), places (4), word (19), operator again (1), value."""


def token(op: int, word: int = 0, value: int = 0, relation: int = 0, places: int = 0) -> int:
    return int(with_op(0, op) | relation << 5 | places << 8 | word << 12 | value << 32)


def threshold(sensor: int, relation: int, constant: Decimal) -> int:
    """A sensor against a constant of at most MAX_DIGITS digits. Equal constants give equal tokens."""
    return with_constant(token(Op.THRESHOLD, sensor, relation=relation), constant)


def with_constant(code: int, constant: Decimal) -> int:
    places = max(0, -int(constant.normalize().as_tuple().exponent))
    return code & ~_NUMBER_BITS | places << 8 | int(constant.scaleb(places)) << 32


def constant_token(number: float, digits: int = MAX_DIGITS) -> int:
    """The nearest constant that has so many significant digits, and that a program can hold."""
    number = min(max(number, 1.0 - 10**MAX_DIGITS), 10**MAX_DIGITS - 1.0)
    rounded = min(Decimal(f"{abs(number):.{digits}g}"), Decimal(10**MAX_DIGITS - 1)).copy_sign(
        Decimal(number)
    )
    return with_constant(token(Op.CONSTANT), round(rounded, MAX_DIGITS))


@compiled
def op_of(code: int) -> int:
    return code & 31 | code >> 26 & 32


@compiled
def relation_of(code: int) -> int:
    return code >> 5 & 7


@compiled
def places_of(code: int) -> int:
    return code >> 8 & 15


@compiled
def word_of(code: int) -> int:
    return code >> 12 & 0x7FFFF


@compiled
def value_of(code: int) -> int:
    return code >> 32


def constant_of(code: int) -> Decimal:
    return Decimal(value_of(code)).scaleb(-places_of(code))


@compiled
def with_op(code: int, op: int) -> int:
    return code & ~_OP_BITS | op & 31 | (op & 32) << 26


@compiled
def with_value(code: int, value: int) -> int:
    """An operator below 32 will do as `code`. For another, use `with_op(0, op)`."""
    return code & 0xFFFFFFFF | value << 32


@compiled
def alike_but_for_number(code: int, other: int) -> bool:
    return (code ^ other) & ~_NUMBER_BITS == 0


@compiled
def arity_of(code: int) -> int:
    op = op_of(code)
    return value_of(code) if _COUNTED >> op & 1 else (_ONE_OPERAND >> op & 1) + 2 * (_TWO_OPERANDS >> op & 1)


@compiled
def nodes_of(code: int, takes_argument: Any) -> int:
    """Every word and number in Lisp-like source is a node, so `(> stamina 20)` is three."""
    op = op_of(code)
    if op == Op.ACT and not takes_argument[word_of(code)]:
        return 1
    return 1 + (_TWO_WORDS >> op & 1) + (_THREE_WORDS >> op & 1)


@compiled
def is_condition(code: int) -> bool:
    return _CONDITIONS >> op_of(code) & 1 != 0


@compiled
def is_statement(code: int) -> bool:
    return _STATEMENTS >> op_of(code) & 1 != 0


@compiled
def is_number(code: int) -> bool:
    return _NUMBERS >> op_of(code) & 1 != 0


@compiled
def is_plain(code: int) -> bool:
    """See `Operator.is_plain`."""
    return _PLAIN >> op_of(code) & 1 != 0


@compiled
def reads_sensor(code: int) -> bool:
    return _SENSING >> op_of(code) & 1 != 0


def operand_types(code: int) -> tuple[Type, ...]:
    operator = OPERATORS[op_of(code)]
    more = value_of(code) - len(operator.operands) if operator.value == Field.COUNT else 0
    return operator.operands + operator.operands[-1:] * more


def late_frames_in(tokens: Sequence[int]) -> int:
    """The header `late_frames`, which each `choose` carries as its word."""
    return max((word_of(code) for code in tokens if op_of(code) in CHOICES), default=0)


def sensors_in(tokens: Sequence[int]) -> set[int]:
    words = {word_of(code) for code in tokens if reads_sensor(code)}
    return words | {value_of(code) for code in tokens if OPERATORS[op_of(code)].value == Field.SENSOR}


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
