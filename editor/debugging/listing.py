"""A parsed program by lines of source, as a debugger shows it."""

from collections import defaultdict
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import takewhile

from gpagents.languages.operators import Op
from gpagents.languages.program import Program
from gpagents.languages.tokens import arity_of, op_of


class Listing:
    """Lines count from 1. Only leaves ever run, so a node is entered at its first leaf."""

    def __init__(self, program: Program) -> None:
        self.entries: dict[int, list[int]] = defaultdict(list)
        """For each line with code: the instructions at which the program enters it."""
        self.kinds: dict[int, Op] = {}
        """For each line with code: what it begins with."""
        self.parents: list[int | None] = []
        unfinished: list[int] = []
        unentered: set[int] = set()
        for index, (code, span) in enumerate(zip(program.tokens, program.spans, strict=True)):
            parent = unfinished.pop() if unfinished else None
            self.parents.append(parent)
            self.kinds.setdefault(span.line, Op(op_of(code)))
            if parent is None or program.spans[parent].line != span.line:
                unentered.add(span.line)
            unfinished += [index] * arity_of(code)
            while unentered and not arity_of(code):
                self.entries[unentered.pop()].append(index)
        self.entries = dict(self.entries)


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
