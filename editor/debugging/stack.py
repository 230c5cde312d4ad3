"""The calls and loops that are under way, and where a step over one of them ends."""

from typing import NamedTuple

from gpagents.editor.debugging.listing import Listing
from gpagents.languages.bytecode import MOVE_END, MOVE_START, PASS_END
from gpagents.languages.counting import Counted
from gpagents.languages.limits import MAX_DEPTH
from gpagents.languages.operators import Op
from gpagents.languages.program import Program
from gpagents.languages.tokens import op_of
from gpagents.languages.words import spell

_CALLS = (Op.CALL, Op.GOSUB, Op.MOVE)
_ENDS = (PASS_END, MOVE_END, Op.DEFINE, Op.RETURN, Op.NEXT, Op.WEND, Op.GOTO, Op.END)
"""A step over one of these is an ordinary step."""


class StackEntry(NamedTuple):
    """A call or a loop that is under way."""

    name: str
    """As in the source: `leap`, `gosub leap`, `choose leap`, `while` or `repeat 4`."""
    line: int
    """Of the call, or of the loop's head."""
    passes_left: int | None = None
    """Of a `repeat`, after the present one."""

    def __str__(self) -> str:
        return self.name if self.passes_left is None else f"{self.name} ({self.passes_left} left)"


class StepEnd(NamedTuple):
    """A step is over at one of these instructions, unless that is reached in a deeper call."""

    instructions: frozenset[int] = frozenset()
    call_cell: int = 0


def stack_of(program: Program, listing: Listing, brain: Counted, at: int) -> list[StackEntry]:
    """Around the instruction `at`, the outermost first."""
    machine, code, entries = brain.memory, brain.code, []
    cell, own = int(machine.call_cell), code[at]
    loop = int(own.source) if own.op == PASS_END and own.slot else listing.loops[own.source]
    while True:
        while loop is not None:
            is_counted = op_of(program.tokens[loop]) in (Op.REPEAT, Op.REPEAT_LINE)
            passes = int(machine.cells[(cell + int(code[loop].slot) + 1) & MAX_DEPTH])
            entries.append(_entry(program, loop, max(0, passes - 1) if is_counted else None))
            loop = listing.loops[loop]
        if not cell:
            return entries[::-1]
        call = int(machine.cells[cell])
        entries.append(_entry(program, call))
        cell, loop = cell - int(code[call].slot) - 1, listing.loops[call]


def _entry(program: Program, at: int, passes_left: int | None = None) -> StackEntry:
    words = spell(program.tokens[at], program.vocabulary, program.names)
    if op_of(program.tokens[at]) == Op.MOVE:
        words = ("choose", *words)
    if program.labels and at in program.labels.jumps:
        words = (words[0], program.labels.jumps[at])
    return StackEntry(" ".join(words), program.spans[at].line, passes_left)


def end_of_call(brain: Counted) -> StepEnd | None:
    """Where the innermost call returns to, if one is under way."""
    if not (cell := int(brain.memory.call_cell)):
        return None
    call = brain.code[brain.memory.cells[cell]]
    return StepEnd(frozenset({int(call.no)}), max(0, cell - int(call.slot) - 1))


def end_of_step(listing: Listing, brain: Counted) -> StepEnd | None:
    """For the statement that the machine is at, with all its calls and passes. None for one instruction."""
    code, machine = brain.code, brain.memory
    if machine.waiting:
        return StepEnd(frozenset({int(machine.position)}), int(machine.call_cell))
    if code[machine.position].op in _ENDS:
        return None
    tokens = listing.statement_at(int(machine.position))
    extras = (
        at
        for at in range(brain.starts[1], len(code))
        if code[at].slot or code[at].op in (MOVE_START, MOVE_END)
    )
    inside = {*tokens, *(at for at in extras if code[at].source in tokens)}
    # A statement that is the whole program, or that jumps to its own head, ends where it began.
    first, exits = listing.first_instruction(tokens.start), set()
    for own in map(code.__getitem__, inside):
        ways = (
            {int(own.no)} if own.op in _CALLS else {int(own.yes), int(own.no if own.no_is_taken else own.yes)}
        )
        if own.op == Op.RETURN and machine.call_cell:
            ways = {int(code[machine.cells[machine.call_cell]].no)}
        exits |= ways - inside if own.op in (Op.WEND, Op.WAIT_UNTIL) else ways - (inside - {first})
    return StepEnd(frozenset(exits), int(machine.call_cell))
