"""A parsed program by lines of source, as a debugger shows it."""

from collections import defaultdict
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import takewhile

from gpagents.languages.bytecode import runs_first
from gpagents.languages.operators import Op
from gpagents.languages.program import Program
from gpagents.languages.tokens import arity_of, is_statement, op_of, subtree_end

_STACKED = (Op.CALL, Op.GOSUB, Op.MOVE, Op.WHILE, Op.REPEAT, Op.WHILE_LINE, Op.REPEAT_LINE)


class Listing:
    """Lines count from 1. Most nodes are entered at their first leaf."""

    def __init__(self, program: Program) -> None:
        self.entries: dict[int, list[int]] = defaultdict(list)
        """For each line with code: the instructions at which the program enters it."""
        self.kinds: dict[int, Op] = {}
        """For each line with code: what it begins with."""
        self.parents: list[int | None] = []
        self.loops: list[int | None] = []
        """For each token: the head of the innermost loop around it."""
        self._tokens = program.tokens
        self._loop_ends: dict[int, int] = {}
        unfinished: list[int] = []
        unentered: set[int] = set()
        open_loop: int | None = None
        for index, (code, span) in enumerate(zip(program.tokens, program.spans, strict=True)):
            parent, op = unfinished.pop() if unfinished else None, Op(op_of(code))
            self.parents.append(parent)
            self.loops.append(open_loop if parent is None else self._loop_under(parent))
            if op in (Op.WHILE_LINE, Op.REPEAT_LINE):
                open_loop = index
            elif op in (Op.WEND, Op.NEXT) and open_loop is not None:
                self._loop_ends[open_loop], open_loop = index + 1, self.loops[open_loop]
            self.kinds.setdefault(span.line, op)
            if parent is None or program.spans[parent].line != span.line:
                unentered.add(span.line)
            unfinished += [index] * arity_of(code)
            while unentered and runs_first(code):
                self.entries[unentered.pop()].append(index)
        self.entries = dict(self.entries)
        self.has_stack = any(op_of(code) in _STACKED for code in program.tokens)

    def _loop_under(self, parent: int) -> int | None:
        return parent if op_of(self._tokens[parent]) in (Op.WHILE, Op.REPEAT) else self.loops[parent]

    def first_instruction(self, at: int) -> int:
        while not runs_first(self._tokens[at]):
            at += 1
        return at

    def statement_at(self, at: int) -> range:
        """The tokens of the innermost statement: all of a loop, but only the condition of an `if`."""
        while not is_statement(self._tokens[at]) and (parent := self.parents[at]) is not None:
            at = parent
        at += op_of(self._tokens[at]) == Op.IF
        return range(at, self._loop_ends.get(at) or subtree_end(self._tokens, at))


def match_lines(old: Sequence[str], new: Sequence[str]) -> dict[int, int]:
    """For lines of `new` that stand for lines of `old`, changed or not: their number there, from 1."""

    def shared(first: Sequence[str], second: Sequence[str]) -> int:
        return sum(takewhile(bool, map(str.__eq__, first, second)))

    # Edits are mostly in one place, and the matcher is slow on long texts.
    head = shared(old, new)
    tail = shared(old[head:][::-1], new[head:][::-1])
    pairs = {line: line for line in range(1, head + 1)}
    pairs |= {len(new) - back: len(old) - back for back in range(tail)}
    matcher = SequenceMatcher(None, old[head : len(old) - tail], new[head : len(new) - tail])
    for _, old_first, old_end, new_first, new_end in matcher.get_opcodes():
        for was, now in zip(range(old_first, old_end), range(new_first, new_end), strict=False):
            pairs[head + now + 1] = head + was + 1
    return pairs
