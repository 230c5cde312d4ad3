"""The one bytecode, and the linker that makes it from the tokens of either language.

Each token becomes the instruction of the same index, so a program's spans are the bytecode's too. An
instruction names its successors, so `if`, `progn`, `and`, `check` and the like are never run. An arithmetic
operator runs after its operands. The end of a loop's pass and the moves of a `choose` need instructions of
their own, and those follow the tokens' instructions.
"""

import math
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpagents.games.compiling import as_int, compiled, kernel
from gpagents.games.records import Int8, Int16, Int32, Record, dtype_of
from gpagents.languages.choosing import RANK_OF_A_WIN
from gpagents.languages.limits import MAX_DEPTH, MAX_NESTING, MAX_ROUTINES
from gpagents.languages.operators import CHOICES, Op
from gpagents.languages.tokens import (
    Relation,
    arity_of,
    is_condition,
    is_number,
    op_of,
    places_of,
    reads_sensor,
    relation_of,
    value_of,
    word_of,
)

PASS_END = 62
"""The instruction after a pass of a Lisp-like loop, or of the whole program. No token has this number."""
MOVE_START, MOVE_END = 60, 61
"""A `choose` leads to a row of instructions: one that points at each move, and then one that ends them."""
FIRST_OPERAND = -1


_CHOICES = sum(1 << op for op in CHOICES)
_RUN_FIRST = _CHOICES | 1 << Op.WHILE | 1 << Op.REPEAT
_CALLS = 1 << Op.CALL | 1 << Op.GOSUB | 1 << Op.MOVE


class Instruction(Record):
    low: float
    high: float
    """A test holds when its reading is from `low` to `high`. A constant is in `low`.

    A `choose` imagines no more moves once it has one whose rank is at most `low`.
    """
    yes: Int32
    no: Int32
    """The next instruction: `yes`, unless this is a test that fails. A call returns to `no`."""
    word: Int32
    value: Int32
    source: Int32
    """The index of its token."""
    slot: Int16
    """For a number, how deep it lies in its expression. For a statement, how many loops are around it."""
    op: Int8
    merge: Int8
    """For a number: the operator that takes it in, or FIRST_OPERAND."""
    yes_steps: Int8
    no_steps: Int8
    """What taking each way out costs of the frame's steps: 1 where it ends a line or sets something."""
    no_is_taken: bool
    """Whether it is a test. Only the linker reads this."""
    chooses: bool
    """On the instruction of a program's first token: whether the program has a `choose`."""


INSTRUCTION = dtype_of(Instruction)


class Fault(IntEnum):
    """Why a run of tokens is no program, though each token is sound."""

    NONE = 0
    INCOMPLETE = 1
    UNOPENED_LOOP = 2
    UNCLOSED_LOOP = 3
    BAD_ROUTINE = 4
    """It is undefined, or defined twice or inside something else."""
    TOO_DEEP = 5
    """Also what a routine that calls itself comes to."""


@compiled
def runs_first(code: int) -> bool:
    """Whether a token's tree is entered at the token itself. Any other begins with its first operand."""
    return arity_of(code) == 0 or _RUN_FIRST >> op_of(code) & 1 != 0


@compiled
def _lead(instruction: Instruction, yes: int, yes_steps: int, no: int, no_steps: int) -> None:
    instruction.yes, instruction.yes_steps = yes, yes_steps
    instruction.no, instruction.no_steps = no, no_steps


@compiled
def _set_range(test: Instruction, code: int) -> None:
    relation = Relation.GREATER.value if test.op == Op.SENSOR else relation_of(code)
    constant = test.low if test.op == Op.THRESHOLD else 0.0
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
        test.yes, test.no, test.yes_steps, test.no_steps = test.no, test.yes, test.no_steps, test.yes_steps


@compiled
def _lead_children(
    code: Any, tokens: Any, at: int, ends: Any, firsts: Any, is_line: bool, extra: int
) -> None:
    """Tell the children of the node `at` where to go when they finish. `extra` ends a pass or a move."""
    node, child = code[at], at + 1
    op, is_loop = node.op, node.op == Op.WHILE or node.op == Op.REPEAT
    while child < ends[at]:
        after, own, is_first = ends[child], code[child], child == at + 1
        following = firsts[after] if after < ends[at] else extra if is_loop else at
        yes, yes_steps, no, no_steps = (
            as_int(node.yes),
            as_int(node.yes_steps),
            as_int(node.no),
            as_int(node.no_steps),
        )
        own.slot = node.slot + is_loop
        if is_number(tokens[child]):
            own.slot = node.slot + 1 if is_number(tokens[at]) else 0
            own.merge = FIRST_OPERAND if is_first else Op.SUBTRACT.value if op == Op.RELATION else op
            yes, yes_steps = following, 0
        elif _CHOICES >> op & 1:
            yes, yes_steps = extra, 1
        elif op == Op.NOT:
            yes, yes_steps, no, no_steps = no, no_steps, yes, yes_steps
        elif op == Op.WAIT_UNTIL:
            yes_steps, no, no_steps = int(is_line), at, 0
        elif is_first and op == Op.IF:
            yes, yes_steps, no, no_steps = following, 0, firsts[ends[after]], 0
        elif is_first and op == Op.WHILE:
            yes, yes_steps, no, no_steps = following, 0, yes, 0
        elif is_loop or op == Op.DEFINE or (op == Op.SEQUENCE and after < ends[at]):
            yes, yes_steps = following, 1
        elif op == Op.AND and after < ends[at]:
            yes, yes_steps = following, 0
        elif op == Op.OR and after < ends[at]:
            no, no_steps = following, 0
        _lead(own, yes, yes_steps, no, no_steps)
        child = after


@compiled
def _list_moves(code: Any, at: int, ends: Any, firsts: Any, row: int) -> None:
    """Fill in the row of a `choose`, from the index `row`."""
    choose, move = code[at], at + 1
    for index in range(row, row + choose.value + 1):
        own, is_end = code[index], move == ends[at]
        own.op, own.source, own.no_is_taken = MOVE_END if is_end else MOVE_START, at, not is_end
        own.yes, own.no = as_int(choose.yes) if is_end else firsts[move], index + 1
        move = move if is_end else ends[move]
    choose.yes, choose.low = row, RANK_OF_A_WIN


@compiled
def _lead_lines(code: Any, tokens: Any, lines: Any, count: int, firsts: Any, open_loops: Any) -> int:
    """Tell each root where to go. Returns the index of a line whose loop lacks an end or a start, or -1."""
    depth = 0
    for line in range(count):
        own, root = code[lines[line]], tokens[lines[line]]
        yes, no = firsts[lines[(line + 1) % count]], firsts[lines[(line + 2) % count]]
        own.slot = depth
        if own.op == Op.GOTO or own.op == Op.GOSUB:
            yes, no = firsts[lines[value_of(root) % count]], yes
        elif own.op == Op.RETURN:
            yes = firsts[lines[0]]
        elif own.op == Op.WHILE_LINE or own.op == Op.REPEAT_LINE:
            open_loops[depth] = line
            depth += 1
        elif own.op == Op.WEND or own.op == Op.NEXT:
            depth -= 1
            opener = code[lines[open_loops[max(depth, 0)] if depth >= 0 else line]]
            if opener.op != (Op.WHILE_LINE if own.op == Op.WEND else Op.REPEAT_LINE):
                return int(lines[line])
            own.slot, opener.no, no = depth + 1, yes, yes
            yes = firsts[opener.source] if own.op == Op.WEND else as_int(opener.yes)
        _lead(own, yes, 1, no, 1)
    return int(lines[open_loops[depth - 1]]) if depth else -1


@compiled
def _deepest_call(code: Any, first: int, last: int, extras: int, end: int, depths: Any, pending: Any) -> int:
    """Follow every way through a program. Returns a call that can lie over MAX_DEPTH deep, or -1."""
    count = 0
    for at in range(first, last + end - extras):
        at = at if at < last else at - last + extras
        depths[at], pending[count] = 0, at
        count += 1
    # An instruction that is pending has a depth from 0, and any other has -1 less its depth.
    while count:
        count -= 1
        at = pending[count]
        own, depth = code[at], depths[at]
        depths[at] = -1 - depth
        is_call = _CALLS >> as_int(own.op) & 1 != 0
        takes_cell = is_call or own.op == Op.REPEAT_LINE
        if (
            takes_cell or own.op == Op.NEXT or own.op == PASS_END
        ) and depth + own.slot + takes_cell > MAX_DEPTH:
            return int(own.source)
        is_end = own.op == Op.RETURN or own.op == Op.DEFINE or own.op == Op.END
        for way in range(0 if is_end else 1 + (is_call or own.no_is_taken)):
            to = as_int(own.no if way else own.yes)
            deeper = depth + (own.slot + 1) * (is_call and way == 0)
            if deeper > max(depths[to], -1 - depths[to]):
                if depths[to] < 0:
                    pending[count] = to
                    count += 1
                depths[to] = deeper
    return -1


@kernel
def link(
    tokens: NDArray[np.int64], starts: NDArray[np.int64], entries: NDArray[np.int64]
) -> list[Instruction]:
    """The code of many programs, where program i is `tokens[starts[i]:starts[i + 1]]`.

    `entries` gets the first instruction of each. For one that is no program it gets a negative number
    instead, which `fault_in` explains.
    """
    size = len(tokens) + len(entries)
    for token in tokens:
        size += op_of(token) == Op.WHILE or op_of(token) == Op.REPEAT
        size += (value_of(token) + 1) * (_CHOICES >> op_of(token) & 1)
    code: Any = np.zeros(size, INSTRUCTION)
    ends, firsts, lines = np.empty(size, np.int64), np.empty(size, np.int64), np.empty(size, np.int64)
    scratch, routines = np.empty(size, np.int64), np.zeros(MAX_ROUTINES, np.int64)
    extra = len(tokens)
    for program in range(len(entries)):
        first, last, extras = starts[program], starts[program + 1], extra
        fault, where = Fault.INCOMPLETE.value * (first == last), first
        has_calls = has_free_steps = False
        for at in range(last - 1, first - 1, -1):
            own, token, end = code[at], tokens[at], at + 1
            own.op, own.word, own.value, own.source = op_of(token), word_of(token), value_of(token), at
            own.low = value_of(token) / 10 ** places_of(token)
            for _ in range(arity_of(token)):
                if end == last:
                    fault = Fault.INCOMPLETE.value
                    break
                end = ends[end]
            ends[at] = end
            firsts[at] = at if end == at + 1 or runs_first(token) else firsts[at + 1]
            has_calls |= _CALLS >> op_of(token) & 1 != 0
            has_free_steps |= own.op == Op.WAIT_UNTIL or own.op == Op.WHILE or own.op == Op.CALL

        count, at = 0, first
        while at < last:
            if code[at].op != Op.DEFINE:
                lines[count] = at
                count += 1
            elif routines[code[at].word] > first:
                fault, where = Fault.BAD_ROUTINE.value, at
            else:
                routines[code[at].word] = at + 1
                code[at].yes = code[at].no = at
            at = ends[at]
        if not fault and not count:
            fault = Fault.INCOMPLETE.value
        unmatched = -1 if fault else _lead_lines(code, tokens, lines, count, firsts, scratch)
        if unmatched >= 0:
            is_end = code[unmatched].op == Op.WEND or code[unmatched].op == Op.NEXT
            fault, where = Fault.UNOPENED_LOOP.value if is_end else Fault.UNCLOSED_LOOP.value, unmatched
        if not fault and count == 1 and has_free_steps:
            code[extra].op, code[extra].source = PASS_END, lines[0]
            code[extra].yes = code[extra].no = firsts[lines[0]]
            code[lines[0]].yes = code[lines[0]].no = extra
            extra += 1

        root_end = first
        for at in range(first, first if fault else last):
            own, is_root = code[at], at == root_end
            root_end = ends[at] if is_root else root_end
            moves = own.value * (_CHOICES >> as_int(own.op) & 1)
            _lead_children(code, tokens, at, ends, firsts, is_root, extra + moves)
            if moves:
                _list_moves(code, at, ends, firsts, extra)
                code[first].chooses, extra = True, extra + moves + 1
            if own.op == Op.MOVE:
                own.yes, own.no, own.yes_steps = firsts[lines[own.value % count]], own.yes, 0
            if own.op == Op.WHILE or own.op == Op.REPEAT:
                end_of_pass = code[extra]
                end_of_pass.op, end_of_pass.source, end_of_pass.slot = PASS_END, at, own.slot + 1
                end_of_pass.value, end_of_pass.no_is_taken = own.op == Op.REPEAT, True
                end_of_pass.yes, end_of_pass.no, own.yes_steps = firsts[at + 1], own.yes, 0
                extra += 1
            if own.op == Op.CALL and routines[own.word] > first:
                own.yes, own.no, own.yes_steps, own.no_steps = firsts[routines[own.word] - 1], own.yes, 0, 0
            elif own.op == Op.CALL or (own.op == Op.DEFINE and not is_root):
                fault, where = Fault.BAD_ROUTINE.value, at
            elif own.op == Op.WHILE or own.op == Op.REPEAT or own.op == Op.WAIT_UNTIL:
                own.yes = firsts[at + 1]
            elif own.op == Op.RELATION or (reads_sensor(tokens[at]) and own.op != Op.READING):
                _set_range(own, tokens[at])
            own.no_is_taken = is_condition(tokens[at]) or own.op == Op.NEXT
            if own.slot > (MAX_NESTING if is_number(tokens[at]) else MAX_DEPTH):
                fault, where = Fault.TOO_DEEP.value, at
        entry = firsts[lines[0]] if count else 0
        if has_calls and not fault:
            where = _deepest_call(code, first, last, extras, extra, scratch, lines)
            fault = Fault.TOO_DEEP.value * (where >= 0)
        entries[program] = -(fault + 8 * (where - first)) if fault else entry
    return code  # type: ignore[no-any-return]


def fault_in(entry: int) -> tuple[Fault, int]:
    """What `link` found wrong with a program, and the index of the token where it did."""
    at, fault = divmod(max(0, -entry), 8)
    return Fault(fault), at
