"""Smaller and rounder versions of a program. They are only proposals: playing decides which are kept."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import chain

from gpagents.languages.operators import Op
from gpagents.languages.program import MAX_WAIT, Program
from gpagents.languages.tokens import (
    alike_but_for_number,
    arity_of,
    constant_of,
    is_condition,
    is_plain,
    op_of,
    parent_of,
    relation_of,
    split_trees,
    subtree_end,
    threshold,
    token,
    value_of,
    word_of,
)
from gpagents.program_search import scripts
from gpagents.program_search.variation.listings import moved_target

Run = Sequence[tuple[int, ...]]
"""Statements that follow one another, each as its tokens."""

_RUN_LENGTHS = (128, 32, 16, 8, 6, 5, 4, 3, 2, 1)
_MOST_HOISTED = 24


def _wait(frames: int) -> tuple[int, ...]:
    return (token(Op.WAIT, value=min(frames, MAX_WAIT)),)


def without_repeats(statements: Sequence[int]) -> list[int]:
    """Replace each start of a held control, and each stop of a released one, by a wait. Merge waits."""
    held: set[int] = set()
    tidy: list[int] = []
    for code in statements:
        if op_of(code) in (Op.START, Op.STOP):
            if (word_of(code) in held) == (op_of(code) == Op.START):
                code = _wait(1)[0]
            else:
                held ^= {word_of(code)}
        if tidy and op_of(code) == op_of(tidy[-1]) == Op.WAIT:
            code = _wait(value_of(tidy.pop()) + value_of(code))[0]
        tidy.append(code)
    return tidy


def _run_edits(program: Program, run: Run) -> Iterator[tuple[int, Run]]:
    """Ways to shorten the start of a run: how many statements to remove, and what replaces them."""
    vocabulary, steps_per_frame = program.vocabulary, program.steps_per_frame
    plain = [one[0] for one in run[: _RUN_LENGTHS[0]]]
    plain = plain[: next((at for at, code in enumerate(plain) if not is_plain(code)), len(plain))]
    yield len(run), []
    for length in (length for length in _RUN_LENGTHS if length <= len(run)):
        if length < len(run):
            yield length, []
        if 1 < length <= len(plain) and vocabulary.waits and vocabulary.controls:
            frames = max(2, scripts.duration(plain[:length], steps_per_frame))
            yield length, [_wait(frames)]
            for kept in {code for code in plain[:length] if op_of(code) != Op.WAIT} if 2 < length < 6 else ():
                yield length, [(kept,), _wait(frames - 1)]
                yield length, [_wait(frames - 1), (kept,)]
    if len(plain) > 1 and op_of(plain[0]) == Op.ACT and alike_but_for_number(plain[0], plain[1]):
        word, total = vocabulary.actions[word_of(plain[0])], value_of(plain[0]) + value_of(plain[1])
        if word.numeric and word.bounds[0] <= total <= word.bounds[1]:
            merged = (token(Op.ACT, word_of(plain[0]), total),)
            yield 2, [merged]
            if len(plain) > 2 and op_of(plain[2]) == Op.WAIT:
                yield 3, [merged, _wait(value_of(plain[2]) + 1)]


def _simpler_conditions(condition: Sequence[int]) -> Iterator[tuple[int, ...]]:
    for part in split_trees(condition[1:]):
        yield part
        yield from (
            (condition[0], *simpler) for simpler in _simpler_conditions(part) if op_of(condition[0]) == Op.NOT
        )
    if op_of(condition[0]) in (Op.AND, Op.OR) and len(parts := split_trees(condition[1:])) > 2:
        head = token(op_of(condition[0]), value=len(parts) - 1)
        yield from ((head, *chain(*parts[:at], *parts[at + 1 :])) for at in range(len(parts)))


def _listing_edits(program: Program, at: int) -> Iterator[Sequence[int]]:
    tokens = program.tokens
    if is_condition(tokens[at]):
        return
    line, lines = sum(not is_condition(code) for code in tokens[:at]), split_trees(tokens[at:])
    edits = list(_run_edits(program, lines))
    if op_of(tokens[at]) == Op.CHECK:
        edits += [(1, [(tokens[at], *simpler)]) for simpler in _simpler_conditions(lines[0][1:])]
    jumps = [index for index, code in enumerate(tokens) if op_of(code) == Op.GOTO]
    for length, run in edits:
        if count := line + len(lines) - length + len(run):
            edited = list(tokens)
            for index in jumps:
                target = moved_target(value_of(tokens[index]), line, line + length, len(run))
                edited[index] = token(Op.GOTO, value=target % count)
            edited[at : at + sum(map(len, lines[:length]))] = chain(*run)
            yield edited


def _tree_edits(program: Program, at: int) -> Iterator[Sequence[int]]:
    tree = program.tokens
    parent, end = parent_of(tree, at), subtree_end(tree, at)
    if parent >= 0 and op_of(tree[parent]) == Op.SEQUENCE:
        following = split_trees(tree[at : subtree_end(tree, parent)])
        for length, run in _run_edits(program, following):
            if count := arity_of(tree[parent]) - length + len(run):
                head = [token(Op.SEQUENCE, value=count)] if count > 1 else []
                after = at + sum(map(len, following[:length]))
                yield [*tree[:parent], *head, *tree[parent + 1 : at], *chain(*run), *tree[after:]]
    if is_condition(tree[at]):
        options: list[Sequence[int]] = list(_simpler_conditions(tree[at:end]))
    else:
        inner = [index for index in range(at + 1, end) if not is_condition(tree[index])]
        options = [tree[index : subtree_end(tree, index)] for index in inner[:_MOST_HOISTED]]
    if op_of(tree[at]) == Op.IF and op_of(tree[at + 1]) == Op.NOT:
        condition, yes, no = split_trees(tree[at + 1 : end])
        options.append([tree[at], *condition[1:], *no, *yes])
    yield from ([*tree[:at], *option, *tree[end:]] for option in options)


def reductions(program: Program, at: int) -> Iterator[Sequence[int]]:
    """Versions of the program, as tokens, with something removed or shortened at index `at`."""
    return (_tree_edits if program.language == "lisp" else _listing_edits)(program, at)


def roundings(code: int) -> list[int]:
    """The token with a rounder number, roundest first."""
    if op_of(code) == Op.THRESHOLD:
        constant = constant_of(code)
        rounder = [Decimal(0), *(round(constant, places) for places in range(-2, 9))]
        tokens = [threshold(word_of(code), relation_of(code), value) for value in rounder]
    elif op_of(code) == Op.WAIT:
        tokens = [_wait(max(unit, unit * round(value_of(code) / unit)))[0] for unit in (10, 5, 1)]
    else:
        return []
    return list(dict.fromkeys(tokens[: tokens.index(code)] if code in tokens else tokens))
