"""The timing of straight-line programs, which run each statement once and in order."""

from collections.abc import Iterator, Sequence

from gpagents.languages.operators import Op
from gpagents.languages.tokens import is_plain, op_of, token, value_of

_WAIT, _ACT = Op.WAIT.value, Op.ACT.value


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


def opening(tokens: Sequence[int]) -> tuple[int, ...]:
    """The statements that a program runs before its first condition or jump."""
    statements = []
    for code in tokens:
        if is_plain(code):
            statements.append(code)
        elif op_of(code) != Op.SEQUENCE:
            break
    return tuple(statements)
