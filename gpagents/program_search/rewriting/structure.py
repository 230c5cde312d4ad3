"""Putting statements, loops and routines into a program, which each language does in its own way."""

from itertools import chain
from random import Random

from gpagents.languages.limits import MAX_ROUTINES
from gpagents.languages.operators import Op
from gpagents.languages.tokens import (
    arity_of,
    is_statement,
    op_of,
    split_trees,
    subtree_end,
    token,
    value_of,
    with_op,
    with_value,
    word_of,
)
from gpagents.program_search.alphabet import Phrase
from gpagents.program_search.variation.listings import is_jump, moved_target

_LONGEST_RUN = 4
"""Of the lines or steps that become a loop or a routine."""
_LINE_LOOPS = {Op.WHILE: (Op.WHILE_LINE, Op.WEND), Op.REPEAT: (Op.REPEAT_LINE, Op.NEXT)}


def places_of_ops(tokens: Phrase, *ops: int) -> list[int]:
    return [at for at, code in enumerate(tokens) if op_of(code) in ops]


def replaced(tokens: Phrase, at: int, subtree: Phrase) -> Phrase:
    return tokens[:at] + subtree + tokens[subtree_end(tokens, at) :]


class TreeStructure:
    def __init__(self, random: Random) -> None:
        self._random = random

    def _statement(self, tokens: Phrase) -> tuple[int, Phrase]:
        at = self._random.choice(
            [at for at, code in enumerate(tokens) if is_statement(code) and op_of(code) != Op.DEFINE]
        )
        return at, tokens[at : subtree_end(tokens, at)]

    def with_statement(self, tokens: Phrase, new: Phrase) -> Phrase:
        at, old = self._statement(tokens)
        pair = self._random.choice((new + old, old + new))
        return replaced(tokens, at, (token(Op.SEQUENCE, value=2), *pair))

    def with_loop(self, tokens: Phrase, head: Phrase) -> Phrase:
        """`head` is a Lisp-like loop's token and its condition, if it has one."""
        at, old = self._statement(tokens)
        return replaced(tokens, at, (with_value(head[0], 1 + (len(head) > 1)), *head[1:], *old))

    def without_loop(self, tokens: Phrase) -> Phrase:
        if not (loops := places_of_ops(tokens, Op.WHILE, Op.REPEAT)):
            return tokens
        at = self._random.choice(loops)
        is_while = op_of(tokens[at]) == Op.WHILE
        body = subtree_end(tokens, at + 1) if is_while else at + 1
        return (*tokens[:at], token(Op.SEQUENCE, value=arity_of(tokens[at]) - is_while), *tokens[body:])

    def with_routine(self, tokens: Phrase) -> Phrase:
        """A subtree becomes a routine, which is also called from a second place."""
        at, old = self._statement(tokens)
        taken = {word_of(tokens[root]) for root in places_of_ops(tokens, Op.DEFINE)}
        number = min(set(range(len(taken) + 1)) - taken)
        if len(old) < 3 or number >= MAX_ROUTINES:
            return tokens
        call = (token(Op.CALL, number),)
        return (token(Op.DEFINE, number, 1), *old, *self.with_statement(replaced(tokens, at, call), call))

    def with_call(self, tokens: Phrase) -> Phrase:
        calls = places_of_ops(tokens, Op.CALL)
        return self.with_statement(tokens, (tokens[self._random.choice(calls)],)) if calls else tokens


def _with_lines(lines: list[Phrase], first: int, end: int, new: list[Phrase]) -> list[Phrase]:
    """With `new` in place of the lines from `first` up to `end`, and every jump still on its target."""

    def moved(code: int) -> int:
        return with_value(code, moved_target(value_of(code), first, end, len(new))) if is_jump(code) else code

    return [
        tuple(map(moved, line)) if is_jump(line[-1]) else line
        for line in (*lines[:first], *new, *lines[end:])
    ]


class ListingStructure:
    def __init__(self, random: Random) -> None:
        self._random = random

    def _run(self, tokens: Phrase) -> tuple[list[Phrase], int, int]:
        lines = split_trees(tokens)
        first = self._random.randrange(len(lines))
        return lines, first, min(first + self._random.randint(1, _LONGEST_RUN), len(lines))

    def with_statement(self, tokens: Phrase, new: Phrase) -> Phrase:
        lines, at, _ = self._run(tokens)
        return tuple(chain(*_with_lines(lines, at, at, [new])))

    def with_loop(self, tokens: Phrase, head: Phrase) -> Phrase:
        (lines, first, end), (opener, closer) = self._run(tokens), _LINE_LOOPS[Op(op_of(head[0]))]
        lines = _with_lines(lines, end, end, [(token(closer),)])
        return tuple(chain(*_with_lines(lines, first, first, [(with_op(head[0], opener), *head[1:])])))

    def without_loop(self, tokens: Phrase) -> Phrase:
        lines, opened, loops = split_trees(tokens), [], []
        for number, line in enumerate(lines):
            if op_of(line[0]) in (Op.WHILE_LINE, Op.REPEAT_LINE):
                opened.append(number)
            elif op_of(line[0]) in (Op.WEND, Op.NEXT) and opened:
                loops.append((number, opened.pop()))
        for number in self._random.choice(loops) if loops else ():
            lines = _with_lines(lines, number, number + 1, [])
        return tuple(chain(*lines)) or tokens

    def with_routine(self, tokens: Phrase) -> Phrase:
        """A run of lines moves behind the program, and is also called from a second place."""
        lines, first, end = self._run(tokens)
        run = lines[first:end]
        if len(run) < 2 or any(is_jump(line[-1]) for line in run):
            return tokens
        if op_of(lines[-1][0]) not in (Op.GOTO, Op.RETURN, Op.END):
            lines.append((token(Op.GOTO),))
        lines = _with_lines(lines, first, end, [(token(Op.GOSUB, value=len(lines)),)])
        at = self._random.randrange(len(lines))
        lines = _with_lines(lines, at, at, [lines[first]])
        return tuple(chain(*lines, *run, [token(Op.RETURN)]))

    def with_call(self, tokens: Phrase) -> Phrase:
        calls = places_of_ops(tokens, Op.GOSUB)
        return self.with_statement(tokens, (tokens[self._random.choice(calls)],)) if calls else tokens
