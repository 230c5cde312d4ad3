"""Smaller and rounder versions of a program. They are only proposals: playing decides which hold."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import chain

from gpagents.evolution.programs import scripts
from gpagents.evolution.programs.genome import Genome, Individual
from gpagents.evolution.programs.listings import Listings
from gpagents.evolution.programs.trees import Trees, end_of, parent_of
from gpagents.languages.program import MAX_WAIT
from gpagents.languages.tokens import (
    Op,
    constant_of,
    op_of,
    relation_of,
    split_trees,
    threshold,
    token,
    value_of,
    word_of,
)

Run = Sequence[tuple[int, ...]]
"""Statements that follow one another, each as its tokens."""

_RUN_LENGTHS = (128, 32, 16, 8, 6, 5, 4, 3, 2, 1)
_MOST_HOISTED = 24


def _wait(frames: int) -> tuple[int, ...]:
    return (token(Op.WAIT, value=min(frames, MAX_WAIT)),)


def without_repeats(statements: Sequence[int]) -> list[int]:
    """The script with waits in place of starting what is held and stopping what isn't."""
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


def _run_edits(genome: Genome, run: Run, steps_per_frame: int) -> Iterator[tuple[int, Run]]:
    """Ways to shorten the start of a run: how many statements go, and what stands in their place."""
    vocabulary = genome.alphabet.vocabulary
    plain = [one[0] for one in run[: _RUN_LENGTHS[0]]]
    plain = plain[: next((at for at, code in enumerate(plain) if op_of(code) > Op.WAIT), len(plain))]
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
    if len(plain) > 1 and op_of(plain[0]) == Op.ACT and plain[0] - plain[1] & 0xFFFFFFFF == 0:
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


def _listing_edits(genome: Listings, listing: Individual, at: int, steps: int) -> Iterator[Individual]:
    nodes = genome.alphabet.nodes
    edits = list(_run_edits(genome, listing[at:], steps))
    if listing[at][0].op == Op.CHECK:
        edits += [(1, [(listing[at][0], *simpler)]) for simpler in _simpler_conditions(listing[at][1:])]
    for length, lines in edits:
        if lines or length < len(listing):
            smaller = genome.clone(listing)
            genome.splice(smaller, at, at + length, [tuple(nodes[code] for code in line) for line in lines])
            yield smaller


def _tree_edits(genome: Trees, tree: Individual, at: int, steps: int) -> Iterator[Individual]:
    def grafted(start: int, end: int, tokens: Sequence[int]) -> Individual:
        smaller = genome.clone(tree)
        genome.graft(smaller, start, end, [genome.alphabet.nodes[code] for code in tokens])
        return smaller

    node, parent, end = tree[at], parent_of(tree, at), end_of(tree, at)
    if parent >= 0 and tree[parent].op == Op.SEQUENCE:
        last = end_of(tree, parent)
        following = split_trees(tree[at:last])
        for length, run in _run_edits(genome, following, steps):
            if count := tree[parent].arity - length + len(run):
                head = [token(Op.SEQUENCE, value=count)] if count > 1 else []
                after = at + sum(map(len, following[:length]))
                yield grafted(parent, last, [*head, *tree[parent + 1 : at], *chain(*run), *tree[after:last]])
    elif parent >= 0 and tree[parent].op in (Op.AND, Op.OR):
        genome.prune(smaller := genome.clone(tree), at)
        yield smaller
    if node.arity:
        yield grafted(at, end, tree[at:end])
        inner = [index for index in range(at + 1, end) if tree[index].ret is node.ret]
        yield from (grafted(at, end, tree[index : end_of(tree, index)]) for index in inner[:_MOST_HOISTED])
    if node.op == Op.IF and tree[at + 1].op == Op.NOT:
        condition, yes, no = split_trees(tree[at + 1 : end])
        yield grafted(at, end, [node, *condition[1:], *no, *yes])


def reductions(genome: Genome, individual: Individual, at: int, steps_per_frame: int) -> Iterator[Individual]:
    """Versions with less at node or line `at`."""
    if isinstance(genome, Trees):
        return _tree_edits(genome, individual, at, steps_per_frame)
    assert isinstance(genome, Listings)
    return _listing_edits(genome, individual, at, steps_per_frame)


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
