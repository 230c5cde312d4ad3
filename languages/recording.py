"""A run of controls as a BASIC-like program that replays it exactly."""

from collections.abc import Sequence

from gpagents.errors import InputError
from gpagents.games.state import NO_ACTION, Controls
from gpagents.games.vocabulary import Vocabulary
from gpagents.languages.operators import Op
from gpagents.languages.program import MAX_TOKENS, MAX_WAIT, Program
from gpagents.languages.tokens import token


def program_of_run(frames: Sequence[Controls], vocabulary: Vocabulary, header: Sequence[str] = ()) -> Program:
    """The program that gives these controls, one a frame, and then ends."""
    before = [0, *(controls.held for controls in frames)]
    changes = [_changes(held, controls) for held, controls in zip(before, frames, strict=False)]
    steps = max([1, *map(len, changes)])
    tokens: list[int] = []
    idle = 0
    for controls, change in zip(frames, changes, strict=True):
        if change:
            _idle(tokens, idle)
            tokens += change
            idle = 0
        if controls.action != NO_ACTION or len(change) == steps:
            continue
        # The frame is still open. A wait closes it; without waits, jumps to the next line use it up.
        if vocabulary.waits:
            idle += 1
        else:
            tokens += [token(Op.GOTO, value=len(tokens) + 1 + step) for step in range(steps - len(change))]
    _idle(tokens, idle)
    tokens.append(token(Op.END))
    if len(tokens) > MAX_TOKENS:
        cause = f"needs {len(tokens):,} instructions, and a program may have {MAX_TOKENS:,}"
        raise InputError("the run", cause, "Save a shorter run.")
    return Program("basic", vocabulary, tuple(tokens), steps, header=tuple(header))


def _changes(held: int, controls: Controls) -> list[int]:
    """The instructions that lead from `held` to `controls`. An action ends its frame, so it comes last."""
    changed = held ^ controls.held
    tokens = [
        token(Op.START if controls.held >> control & 1 else Op.STOP, control)
        for control in range(changed.bit_length())
        if changed >> control & 1
    ]
    if controls.action != NO_ACTION:
        tokens.append(token(Op.ACT, controls.action, controls.argument))
    return tokens


def _idle(tokens: list[int], frames: int) -> None:
    tokens += [token(Op.WAIT, value=min(MAX_WAIT, left)) for left in range(frames, 0, -MAX_WAIT)]
