"""Smaller and rounder versions of a program. They are only proposals: playing decides which are kept."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import chain, islice

from gpagents.languages.operators import OPERATORS, Field, Op
from gpagents.languages.program import MAX_WAIT, Program
from gpagents.languages.tokens import (
    MAX_DIGITS,
    alike_but_for_number,
    arity_of,
    constant_of,
    constant_token,
    is_number,
    is_plain,
    is_statement,
    op_of,
    parent_of,
    split_trees,
    subtree_end,
    token,
    value_of,
    with_constant,
    word_of,
)
from gpagents.program_search import scripts
from gpagents.program_search.variation.listings import moved_target
from gpagents.simplifier.algebra import folded
from gpagents.simplifier.forms import sound
from gpagents.simplifier.listings import JUMPS, LOOP_ENDS, loop_ends, spliced
from gpagents.simplifier.unused import BLOCKS, recounted

Run = Sequence[tuple[int, ...]]
"""Statements that follow one another, each as its tokens."""

_RUN_LENGTHS = (128, 32, 16, 8, 6, 5, 4, 3, 2, 1)
_MOST_HOISTED = 24
_BOLD_DIGITS = (2, 3, 4)
_NEGLIGIBLE = 1000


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


def _simpler_operands(tree: Sequence[int]) -> Iterator[Sequence[int]]:
    """A condition or a number as one of its own operands, or without one of them."""
    code, parts = tree[0], split_trees(tree[1:])
    if op_of(code) != Op.RELATION:
        yield from parts
    if OPERATORS[op_of(code)].value == Field.COUNT and len(parts) > 2:
        head = recounted(code, len(parts) - 1)
        yield from ((head, *chain(*parts[:at], *parts[at + 1 :])) for at in range(len(parts)))
    if op_of(code) == Op.SUBTRACT and len(parts) == 2:
        yield (recounted(code, 1), *parts[1])
    if is_number(code) and op_of(code) != Op.CONSTANT:
        yield (constant_token(0),)


def _operand_edits(program: Program, at: int) -> Iterator[Sequence[int]]:
    tokens, first = program.tokens, at
    while not is_statement(tokens[parent := parent_of(tokens, first)]):
        first = parent
    end, last = subtree_end(tokens, at), subtree_end(tokens, first)
    for option in (*_simpler_operands(tokens[at:end]), *[tokens[at:end]] * (at == first)):
        operand = (*tokens[first:at], *option, *tokens[end:last])
        yield [*tokens[:first], *folded(operand, program), *tokens[last:]]


def _listing_edits(program: Program, at: int) -> Iterator[Sequence[int]]:
    tokens = program.tokens
    line, lines = sum(map(is_statement, tokens[:at])), split_trees(tokens[at:])
    jumps = [index for index, code in enumerate(tokens) if op_of(code) in JUMPS]
    for length, run in _run_edits(program, lines):
        if count := line + len(lines) - length + len(run):
            edited = list(tokens)
            for index in jumps:
                target = moved_target(value_of(tokens[index]), line, line + length, len(run))
                edited[index] = token(op_of(tokens[index]), value=target % count)
            edited[at : at + sum(map(len, lines[:length]))] = chain(*run)
            yield edited
    if op_of(tokens[at]) in LOOP_ENDS:
        end = loop_ends(whole := split_trees(tokens))[line]
        yield spliced(whole, {line: (end + 1 - line, ())})
        yield spliced(whole, {line: (1, ()), end: (1, ())})


def _tree_edits(program: Program, at: int) -> Iterator[Sequence[int]]:
    tree = program.tokens
    parent, end, op = parent_of(tree, at), subtree_end(tree, at), op_of(tree[at])
    if op == Op.DEFINE:
        yield _inlined(tree, at, end)
        return
    if parent >= 0 and (outer := Op(op_of(tree[parent]))) in BLOCKS:
        following = split_trees(tree[at : subtree_end(tree, parent)])
        edits = list(_run_edits(program, following))
        if op in BLOCKS:
            edits.append((1, split_trees(tree[at + 1 : end])[BLOCKS[Op(op)] :]))
        for length, run in edits:
            if (count := arity_of(tree[parent]) - length + len(run)) > BLOCKS[outer]:
                head = [recounted(tree[parent], count)] if count > 1 or outer != Op.SEQUENCE else []
                after = at + sum(map(len, following[:length]))
                yield [*tree[:parent], *head, *tree[parent + 1 : at], *chain(*run), *tree[after:]]
    inner = islice((index for index in range(at + 1, end) if is_statement(tree[index])), _MOST_HOISTED)
    options = [tree[index : subtree_end(tree, index)] for index in inner]
    if op in (Op.WHILE, Op.REPEAT):
        steps = split_trees(tree[at + 1 : end])[BLOCKS[Op(op)] :]
        options.append((token(Op.SEQUENCE, value=len(steps)), *chain(*steps)))
    if op == Op.IF and op_of(tree[at + 1]) == Op.NOT:
        condition, yes, no = split_trees(tree[at + 1 : end])
        options.append((tree[at], *condition[1:], *no, *yes))
    yield from ([*tree[:at], *option, *tree[end:]] for option in options)


def _inlined(tree: Sequence[int], at: int, end: int) -> Sequence[int]:
    """With the steps of the routine at `at` in place of its calls, unless that is plainly longer."""
    call, count = token(Op.CALL, word_of(tree[at])), arity_of(tree[at])
    body = [*[token(Op.SEQUENCE, value=count)] * (count > 1), *tree[at + 1 : end]]
    if tree.count(call) > 2 and len(body) > 2:
        return tree
    return [one for code in (*tree[:at], *tree[end:]) for one in (body if code == call else [code])]


def reductions(program: Program, at: int) -> list[Sequence[int]]:
    """Versions of the program, as tokens, with something removed or shortened at index `at`."""
    if op_of(program.tokens[at]) == Op.MOVE:
        return []
    statement_edits = _tree_edits if program.language == "lisp" else _listing_edits
    edits = statement_edits if is_statement(program.tokens[at]) else _operand_edits
    return sound(list(edits(program, at)), program.vocabulary)


def _has_constant(code: int) -> bool:
    return OPERATORS[op_of(code)].value == Field.CONSTANT


def _rounded(code: int, digits: int) -> int:
    """The token with its constant, if it has one, cut to so many significant digits."""
    if not _has_constant(code):
        return code
    return with_constant(code, constant_of(constant_token(float(constant_of(code)), digits)))


def bold_roundings(tokens: Sequence[int]) -> Iterator[list[int]]:
    """With all constants rounded at once, boldest first: at first, those far below the largest become 0."""
    sizes = {code: abs(constant_of(code)) for code in set(tokens) if op_of(code) == Op.CONSTANT}
    largest = max(sizes.values(), default=0)
    tiny = {code for code, size in sizes.items() if size * _NEGLIGIBLE < largest}
    for digits in _BOLD_DIGITS if any(map(_has_constant, set(tokens))) else ():
        yield [constant_token(0) if code in tiny else _rounded(code, digits) for code in tokens]
        yield [_rounded(code, digits) for code in tokens]


def roundings(code: int) -> list[int]:
    """The token with a rounder number, roundest first."""
    if _has_constant(code):
        tokens = [with_constant(code, Decimal(0)), *(_rounded(code, n) for n in range(1, MAX_DIGITS))]
        if op_of(code) == Op.CONSTANT and 0.5 < abs(constant_of(code)) < 2:
            tokens.insert(1, with_constant(code, Decimal(1).copy_sign(constant_of(code))))
    elif op_of(code) == Op.WAIT:
        tokens = [_wait(max(unit, unit * round(value_of(code) / unit)))[0] for unit in (10, 5, 1)]
    else:
        return []
    return list(dict.fromkeys(tokens[: tokens.index(code)] if code in tokens else tokens))
