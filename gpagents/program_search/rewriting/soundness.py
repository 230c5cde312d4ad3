"""What a well-typed run of tokens must also keep to, if it is to print and parse as itself."""

from collections.abc import Collection, Sequence
from itertools import chain
from typing import Any

import numpy as np

from gpagents.games.vocabulary import Vocabulary
from gpagents.languages.bytecode import fault_in, link
from gpagents.languages.operators import CHOICES, OPERATORS, Op, mask_of
from gpagents.languages.program import MAX_NESTING, Names
from gpagents.languages.tokens import (
    Bundle,
    Relation,
    arity_of,
    bundle,
    constant_of,
    is_statement,
    late_frames_in,
    mirrored,
    op_of,
    relation_of,
    split_trees,
    threshold,
    token,
    value_of,
    word_of,
)

_LOOPS = (Op.WHILE, Op.REPEAT, Op.WHILE_LINE, Op.WEND, Op.REPEAT_LINE, Op.NEXT)
_LINKED = (*_LOOPS, Op.DEFINE, Op.CALL, Op.GOSUB, Op.CHOOSE_LINE)
_RESPELT = frozenset({Op.RELATION, Op.ACT_BY, Op.DEFINE, *CHOICES})
_DOUBTFUL = _RESPELT.union(_LINKED)
"""These may fail to link, or have another spelling."""
_SHORTENED = ((Op.RELATION, 2, 1 << Op.READING | 1 << Op.CONSTANT), (Op.ACT_BY, 1, 1 << Op.CONSTANT))
_NESTING = mask_of(lambda operator: operator.operands)


def needs_a_look(programs: Bundle, forbidden: Collection[int]) -> list[int]:
    """The programs that may be unsound. Most have no loop, routine or expression, and so can't be."""
    tokens: Any = programs.tokens
    if not len(tokens):
        return []
    ops: Any = op_of(tokens)
    doubtful = sum(1 << op for op in {*_DOUBTFUL, *forbidden})
    is_doubted = doubtful >> ops & 1
    # A relation or a computed action has a shorter spelling only if its operands are leaves.
    for op, operands, leaves in _SHORTENED:
        if op not in forbidden:
            found = np.flatnonzero(ops == op)
            is_doubted[found] = leaves >> ops[found + 1] & leaves >> ops[found + operands] & 1
    weights = is_doubted * MAX_NESTING + (_NESTING >> ops & 1)
    return list(np.flatnonzero(np.add.reduceat(weights, programs.starts[:-1]) >= MAX_NESTING).tolist())


def is_doubtful(tokens: Sequence[int]) -> bool:
    return not _DOUBTFUL.isdisjoint(map(op_of, tokens))


def mended(listing: list[int]) -> list[int]:
    """With a jump to the next line in place of each line that keeps it from linking."""
    entries = np.empty(1, np.int64)
    while True:
        link(*bundle([listing]), entries)
        fault, at = fault_in(int(entries[0]))
        if not fault:
            return listing
        lines, line = split_trees(listing), sum(map(is_statement, listing[: at + 1])) - 1
        # A line that lies too deep is at fault through the last loop that was opened before it.
        while op_of(lines[line][0]) not in _LINKED:
            line -= 1
        lines[line] = (token(Op.GOTO, value=(line + 1) % len(lines)),)
        listing = list(chain.from_iterable(lines))


def is_too_deep(tokens: Sequence[int]) -> bool:
    depths: list[int] = []
    for code in tokens if len(tokens) > MAX_NESTING else ():
        depth = depths.pop() if depths else 1
        if depth > MAX_NESTING:
            return True
        depths += [depth + 1] * arity_of(code)
    return False


def canonical(tokens: Sequence[int], vocabulary: Vocabulary) -> list[int]:
    """As the parser would give them, and without routines that nothing calls."""
    if _RESPELT.isdisjoint(map(op_of, tokens)):
        return list(tokens)
    # Crossover may bring together two programs' choices, and a program has only one `late_frames`.
    result, at, late_frames = [], 0, late_frames_in(tokens)
    while at < len(tokens):
        code = tokens[at]
        op, short = op_of(code), None
        if op in CHOICES:
            code = token(op, late_frames, value_of(code))
        elif op == Op.RELATION:
            short = _comparison(Relation(relation_of(code)), tokens[at + 1], tokens[at + 2], vocabulary)
        elif op == Op.ACT_BY and op_of(tokens[at + 1]) == Op.CONSTANT:
            low, high = vocabulary.actions[word_of(code)].bounds
            argument = min(max(round(constant_of(tokens[at + 1])), np.ceil(low)), np.floor(high))
            short = token(Op.ACT, word_of(code), int(argument))
        result.append(code if short is None else short)
        at += 1 if short is None else 1 + arity_of(code)
    return _without_idle_routines(result) if Op.DEFINE in map(op_of, result) else result


def _comparison(relation: Relation, left: int, right: int, vocabulary: Vocabulary) -> int | None:
    """The single token that compares these two leaves, if there is one."""
    reads = [
        op_of(code) == Op.READING and vocabulary.sensors[word_of(code)].numeric for code in (left, right)
    ]
    if all(reads):
        return token(Op.COMPARE, word_of(left), word_of(right), relation)
    if reads[0] and op_of(right) == Op.CONSTANT:
        return threshold(word_of(left), relation, constant_of(right))
    if reads[1] and op_of(left) == Op.CONSTANT:
        return threshold(word_of(right), mirrored(relation), constant_of(left))
    return None


def _without_idle_routines(tokens: list[int]) -> list[int]:
    called = {word_of(code) for code in tokens if op_of(code) == Op.CALL}
    trees = (
        tree for tree in split_trees(tokens) if op_of(tree[0]) != Op.DEFINE or word_of(tree[0]) in called
    )
    kept = list(chain.from_iterable(trees))
    return _without_idle_routines(kept) if len(kept) < len(tokens) else kept


def names_in(tokens: Sequence[int], names: Names) -> Names:
    """Those of an ancestor's names that still apply. A variable that is never set can't be named."""
    if not names:
        return names
    given = {
        (OPERATORS[op_of(code)].word, word_of(code)) for code in tokens if op_of(code) in (Op.SET, Op.DEFINE)
    }
    return {key: name for key, name in names.items() if key in given}
