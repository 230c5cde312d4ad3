"""Rolling repeated steps into loops and routines. The work grows in line with the program's length."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from gpagents.languages.limits import MAX_ROUTINES, MAX_WAIT
from gpagents.languages.operators import Op
from gpagents.languages.program import Program
from gpagents.languages.tokens import (
    arity_of,
    is_plain,
    nodes_of,
    op_of,
    split_trees,
    token,
    value_of,
    word_of,
)
from gpagents.simplifier.listings import JUMPS, Line, spliced
from gpagents.simplifier.unused import BLOCKS, recounted

_LONGEST = 12
"""The most steps in a loop or a routine."""
_LEAST_SAVING = 3
"""A routine is one more word for the reader to learn, so it must save this much."""


class _Row(NamedTuple):
    """Steps that always run one after another."""

    steps: list[Line]
    places: list[int]
    """Of each step: the index of its line, or in a Lisp-like program that of its first token."""
    parent: int = -1


class Repeat(NamedTuple):
    """Steps that stand in several places, each given as a row and an index into it."""

    saving: int
    body: tuple[Line, ...]
    uses: tuple[tuple[int, int], ...]
    passes: int = 0
    """Of a loop. A routine has none."""


def _is_straight(code: int) -> bool:
    """A call doesn't count, since routines made of routines are hard to follow."""
    return is_plain(code) or op_of(code) in (Op.SET, Op.SET_AXIS, Op.ACT_BY, Op.WAIT_UNTIL)


def _listing_rows(tokens: Sequence[int]) -> list[_Row]:
    lines, rows = split_trees(tokens), [_Row([], [])]
    targets = {value_of(code) % len(lines) for code in tokens if op_of(code) in JUMPS}
    for at, line in enumerate(lines):
        if _is_straight(line[0]) and op_of(lines[at - 1][0]) != Op.CHECK:
            if at in targets or rows[-1].places[-1:] != [at - 1]:
                rows.append(_Row([], []))
            rows[-1].steps.append(line)
            rows[-1].places.append(at)
    return rows


def _tree_rows(tokens: Sequence[int]) -> list[_Row]:
    """Of steps that hold no other step, so that no row lies inside another."""
    rows: list[_Row] = []
    ends = list(range(1, len(tokens) + 1))
    for at in reversed(range(len(tokens))):
        op, row = op_of(tokens[at]), _Row([], [], at)
        for _ in range(arity_of(tokens[at])):
            child, ends[at] = ends[at], ends[ends[at]]
            if op in BLOCKS and _is_straight(tokens[child]):
                row.steps.append(tuple(tokens[child : ends[child]]))
                row.places.append(child)
            elif row.steps:
                rows.append(row)
                row = _Row([], [], at)
        rows += [row] if row.steps else []
    return rows[::-1]


class Roller:
    """Finds the repeats of one program, and writes it with some of them rolled up."""

    def __init__(self, program: Program) -> None:
        self._program, self._is_tree = program, program.language == "lisp"
        self._rows = (_tree_rows if self._is_tree else _listing_rows)(program.tokens)
        takes_argument = program.vocabulary.takes_argument
        self._sizes = {
            step: sum(nodes_of(code, takes_argument) for code in step) if self._is_tree else 1
            for step in {step for row in self._rows for step in row.steps}
        }

    def _size(self, steps: Sequence[Line]) -> int:
        return sum(map(self._sizes.__getitem__, steps))

    def loops(self) -> list[Repeat]:
        """Loops that don't overlap, and together save the most."""
        return [loop for index, row in enumerate(self._rows) for loop in self._loops_in(index, row.steps)]

    def _loops_in(self, row: int, steps: Sequence[Line]) -> Iterator[Repeat]:
        savings, choices = [0] * (len(steps) + 1), dict[int, Repeat]()
        # For each length of a body: for how many steps from here each equals the one a body later.
        matches = [0] * (_LONGEST + 1)
        for at in reversed(range(len(steps))):
            savings[at] = savings[at + 1]
            for length in range(1, min(_LONGEST + 1, len(steps) - at)):
                matches[length] = (matches[length] + 1) * (steps[at] == steps[at + length])
                if (passes := min(matches[length] // length + 1, MAX_WAIT)) > 1:
                    body = tuple(steps[at : at + length])
                    saving = (passes - 1) * self._size(body) - 2
                    total = saving + savings[at + passes * length]
                    # On a tie the earlier loop wins, and then the shorter body.
                    if saving > 0 and total >= savings[at] + (at in choices):
                        savings[at], choices[at] = total, Repeat(saving, body, ((row, at),), passes)
        at = 0
        while at < len(steps):
            if loop := choices.get(at):
                yield loop
            at += loop.passes * len(loop.body) if loop else 1

    def routines(self) -> list[Repeat]:
        """The routines that would pay, best first. They may overlap."""
        found: list[Repeat] = []
        starts = [(index, at) for index, row in enumerate(self._rows) for at in range(len(row.steps))]
        for length in range(2, _LONGEST + 1):
            places: dict[tuple[Line, ...], list[tuple[int, int]]] = defaultdict(list)
            for row, at in starts:
                if len(body := tuple(self._rows[row].steps[at : at + length])) == length:
                    places[body].append((row, at))
            shared = {body: some for body, some in places.items() if len(some) > 1}
            starts = sorted(chain(*shared.values()))
            for body, some in shared.items():
                uses = some[:1]
                for row, at in some[1:]:
                    uses += [(row, at)] * ((row, at - length) >= uses[-1])
                size = self._size(body)
                if (saving := len(uses) * (size - 1) - size - 2) >= _LEAST_SAVING:
                    found.append(Repeat(saving, body, tuple(uses)))
        return sorted(found, key=lambda routine: -routine.saving)

    def versions(self, repeats: Sequence[Repeat]) -> list[Sequence[int]]:
        """The program with some loops, or with one routine.

        The new lines of a BASIC-like program take steps, so its first version takes them from nearby waits.
        """
        if self._is_tree:
            return [self._tree(repeats)]
        return [self._listing(repeats, keeps_time) for keeps_time in (True, False)]

    def _tree(self, repeats: Sequence[Repeat]) -> Sequence[int]:
        tokens = self._program.tokens
        parts = [[code] for code in tokens]
        defined = {word_of(code) for code in tokens if op_of(code) == Op.DEFINE}
        if (routine := min(set(range(len(defined) + 1)) - defined)) >= MAX_ROUTINES:
            return tokens
        definition: list[int] = []
        counts = {row.parent: arity_of(tokens[row.parent]) for row in self._rows}
        for _, body, uses, passes in repeats:
            steps = list(chain(*body))
            if not passes:
                definition = [token(Op.DEFINE, routine, len(body)), *steps]
            new = [token(Op.REPEAT, passes, len(body)), *steps] if passes else [token(Op.CALL, routine)]
            for row, at in uses:
                start, length = self._rows[row].places[at], len(steps) * (passes or 1)
                parts[start : start + length] = [new, *[[]] * (length - 1)]
                counts[self._rows[row].parent] -= len(body) * (passes or 1) - 1
        for parent, count in counts.items():
            is_alone = count == 1 and op_of(tokens[parent]) == Op.SEQUENCE
            parts[parent] = [] if is_alone else [recounted(tokens[parent], count)]
        return [*definition, *chain(*parts)]

    def _listing(self, repeats: Sequence[Repeat], keeps_time: bool) -> Sequence[int]:
        lines = split_trees(self._program.tokens)
        splices: dict[int, tuple[int, Sequence[Line]]] = {}
        owed: Counter[int] = Counter()
        taken: set[int] = set()
        for _, body, uses, passes in repeats:
            # A loop's `next` is paid for at one end of its steps, and a call at both ends.
            pays_last = keeps_time and _is_long_wait(body[-1])
            pays_first = keeps_time and _is_long_wait(body[0]) and not (passes and pays_last)
            steps = list(body)
            steps[0] = _hastened(steps[0], pays_first)
            steps[-1] = _hastened(steps[-1], pays_last)
            if passes:
                new = [(token(Op.REPEAT_LINE, passes),), *steps, (token(Op.NEXT),)]
            else:
                if op_of(lines[-1][0]) not in (Op.GOTO, Op.END, Op.RETURN) or op_of(lines[-2][0]) == Op.CHECK:
                    lines.append((token(Op.GOTO),))
                new = [(token(Op.GOSUB, value=len(lines)),)]
                lines += [*steps, (token(Op.RETURN),)]
            length = len(body) * (passes or 1)
            for row, at in uses:
                places = self._rows[row].places
                splices[start := places[at]] = length, new
                taken.update(range(start, start + length))
                owed[start - 1] += at > 0 and not pays_first
                owed[start + length] += at + length < len(places) and not pays_last
        for at in (+owed).keys() - taken if keeps_time else ():
            splices[at] = 1, [_hastened(lines[at], owed[at])]
        return spliced(lines, splices)


def _is_long_wait(line: Line) -> bool:
    return op_of(line[0]) == Op.WAIT and value_of(line[0]) > 1


def _hastened(line: Line, frames: int) -> Line:
    """A wait that is shorter by so many frames, as far as it can be."""
    return (token(Op.WAIT, value=max(1, value_of(line[0]) - frames)),) if _is_long_wait(line) else line
