"""The one bytecode, and the linker that makes it from the tokens of either language.

Each token becomes the instruction of the same index, so a program's spans are the bytecode's too. An
instruction names its successors, which lead straight to the next leaf: `if`, `progn`, `and`, `check` and
the like are never run.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpagents.games.compiling import compiled, kernel
from gpagents.games.records import Int16, Int32, Record
from gpagents.languages.operators import Op
from gpagents.languages.tokens import (
    Relation,
    arity_of,
    op_of,
    places_of,
    reads_sensor,
    relation_of,
    value_of,
    word_of,
)


class Instruction(Record):
    low: float
    high: float
    """A test holds when its reading is from `low` to `high`."""
    yes: Int32
    no: Int32
    """The next instruction: `yes`, unless this is a test that fails."""
    word: Int32
    value: Int32
    op: Int16
    yes_steps: Int16
    no_steps: Int16
    """What taking each way out costs of the frame's steps: 1 where it ends a line or sets something."""


@compiled
def _lead(instruction: Instruction, yes: int, yes_steps: int, no: int, no_steps: int) -> None:
    instruction.yes, instruction.yes_steps = yes, yes_steps
    instruction.no, instruction.no_steps = no, no_steps


@compiled
def _set_range(test: Instruction, code: int) -> None:
    constant = value_of(code) / 10 ** places_of(code) if test.op == Op.THRESHOLD else 0.0
    relation = Relation.GREATER.value if test.op == Op.SENSOR else relation_of(code)
    test.low, test.high = constant, constant
    if relation == Relation.LESS or relation == Relation.AT_MOST:
        test.low = -math.inf
    if relation == Relation.GREATER or relation == Relation.AT_LEAST:
        test.high = math.inf
    if relation == Relation.LESS:
        test.high = math.nextafter(constant, -math.inf)
    if relation == Relation.GREATER:
        test.low = math.nextafter(constant, math.inf)
    if relation == Relation.UNEQUAL:
        _lead(test, test.no, test.no_steps, test.yes, test.yes_steps)


@compiled
def _lead_children(code: list[Instruction], at: int, ends: Any, leaves: Any) -> None:
    """Tell the children of the node `at` where to go when they finish."""
    node, child = code[at], at + 1
    while child < ends[at]:
        after = ends[child]
        if node.op == Op.NOT:
            _lead(code[child], node.no, node.no_steps, node.yes, node.yes_steps)
        elif node.op == Op.IF and child == at + 1:
            _lead(code[child], leaves[after], 0, leaves[ends[after]], 0)
        elif node.op == Op.IF or after == ends[at]:
            _lead(code[child], node.yes, node.yes_steps, node.no, node.no_steps)
        elif node.op == Op.OR:
            _lead(code[child], node.yes, node.yes_steps, leaves[after], 0)
        else:
            _lead(code[child], leaves[after], int(node.op == Op.SEQUENCE), node.no, node.no_steps)
        child = after


@kernel
def link(
    tokens: NDArray[np.int64], starts: NDArray[np.int64], code: list[Instruction], entries: NDArray[np.int64]
) -> None:
    """Fill `code` and `entries` for many programs, where program i is `tokens[starts[i]:starts[i + 1]]`."""
    ends = np.empty(len(tokens), np.int64)
    leaves = np.empty(len(tokens), np.int64)
    lines = np.empty(len(tokens), np.int64)
    for program in range(len(entries)):
        first, last = starts[program], starts[program + 1]
        if first == last:
            raise ValueError("a program is empty")
        for at in range(last - 1, first - 1, -1):
            end = at + 1
            for _ in range(arity_of(tokens[at])):
                if end == last:
                    raise ValueError("a node of a program lacks children")
                end = ends[end]
            ends[at] = end
            leaves[at] = at if end == at + 1 else leaves[at + 1]

        count, at = 0, first
        while at < last:
            lines[count], at = at, ends[at]
            count += 1
        for line in range(count):
            root = tokens[lines[line]]
            following = value_of(root) if op_of(root) == Op.GOTO else line + 1
            yes, no = lines[following % count], lines[(line + 2) % count]
            _lead(code[lines[line]], leaves[yes], 1, leaves[no], 1)

        entries[program] = leaves[first]
        for at in range(first, last):
            instruction = code[at]
            instruction.op = op_of(tokens[at])
            instruction.word, instruction.value = word_of(tokens[at]), value_of(tokens[at])
            if arity_of(tokens[at]):
                _lead_children(code, at, ends, leaves)
            elif reads_sensor(tokens[at]):
                _set_range(instruction, tokens[at])
