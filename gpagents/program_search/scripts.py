"""The timing of straight-line programs, which run each statement once and in order."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice, takewhile

from gpagents.languages.operators import Op
from gpagents.languages.tokens import is_plain, op_of, split_trees, subtree_end, token, value_of, word_of

_WAIT, _ACT = Op.WAIT.value, Op.ACT.value
_LONGEST_OPENING = 50_000


def frame_ends(statements: Sequence[int], steps_per_frame: int) -> Iterator[tuple[int, int]]:
    """For each statement that ends a frame: the index after it, and the frames that have then passed."""
    frames = steps = 0
    for index, code in enumerate(statements, 1):
        steps += 1
        op = op_of(code)
        if op in (_WAIT, _ACT) or steps == steps_per_frame:
            frames, steps = frames + (value_of(code) if op == _WAIT else 1), 0
            yield index, frames


def duration(statements: Sequence[int], steps_per_frame: int) -> int:
    return max((frames for _, frames in frame_ends(statements, steps_per_frame)), default=0)


def cut(statements: Sequence[int], frames: int, steps_per_frame: int) -> tuple[int, ...]:
    """Statements that do the same as these for exactly `frames` frames, idling if these end sooner."""
    passed = 0
    for end, passed in frame_ends(statements, steps_per_frame):
        if passed == frames:
            return tuple(statements[:end])
        if passed > frames:
            shorter = value_of(statements[end - 1]) - (passed - frames)
            return (*statements[: end - 1], token(Op.WAIT, value=shorter))
    return (*statements, token(Op.WAIT, value=frames - passed))


def opening(tokens: Sequence[int], takes_a_step: int | None = None) -> tuple[int, ...]:
    """What a program runs before any condition, `goto` or `choose`, loops and calls written out.

    `takes_a_step` stands in for each BASIC-like line that only begins or ends a loop or a call.
    """
    trees = split_trees(tokens)
    routines = {word_of(tree[0]): tree for tree in trees if op_of(tree[0]) == Op.DEFINE}
    lines = [tree for tree in trees if op_of(tree[0]) != Op.DEFINE]
    run = chain.from_iterable(_written_out(line, routines) for line in _lines_run(lines, takes_a_step))
    return tuple(takewhile(is_plain, islice(run, max(len(tokens), _LONGEST_OPENING))))


def _lines_run(lines: Sequence[Sequence[int]], takes_a_step: int | None) -> Iterator[Sequence[int]]:
    at, pending = 0, list[tuple[int, int]]()
    for _ in range(len(lines) + _LONGEST_OPENING):
        if at == len(lines):
            return
        line, at = lines[at], at + 1
        op = op_of(line[0])
        if op in (Op.REPEAT_LINE, Op.GOSUB):
            pending.append((at, word_of(line[0])))
            at = value_of(line[0]) % len(lines) if op == Op.GOSUB else at
        elif op in (Op.NEXT, Op.RETURN) and pending:
            start, passes = pending.pop()
            pending += [(start, passes - 1)] * (passes > 1)
            at = start if passes > 1 or op == Op.RETURN else at
        else:
            yield line
            continue
        yield () if takes_a_step is None else (takes_a_step,)


def _written_out(tokens: Sequence[int], routines: Mapping[int, Sequence[int]]) -> Iterator[int]:
    for at, code in (rest := enumerate(tokens)):
        if op_of(code) == Op.CALL:
            yield from _written_out(routines[word_of(code)][1:], routines)
        elif op_of(code) == Op.REPEAT:
            body = [one for _, one in islice(rest, subtree_end(tokens, at) - at - 1)]
            for _ in range(word_of(code)):
                yield from _written_out(body, routines)
        elif op_of(code) != Op.SEQUENCE:
            yield code
